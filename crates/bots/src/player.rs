//! The player's side of a game, and the loop that joins the two.

use std::fmt;

use bottomwell_core::{Game, Input, Listener, Noise, Setup, StraightDrop, TimeError};

use crate::{View, route::Straight};

/// Anything that can play.
pub trait Player {
    /// Plans key presses for the piece in play.
    ///
    /// Keys that are still to come when the piece locks are dropped. If the keys run out first,
    /// the player is asked again. Take any luck from `noise`, indexed by `view.stats().pieces`,
    /// so that paired games stay paired.
    fn play(&mut self, view: &View<'_>, noise: &mut Noise, keys: &mut Keys);
}

/// The key presses that a player plans.
#[derive(Clone, Debug, Default)]
pub struct Keys {
    presses: Vec<(u64, Input)>,
    /// The same keys in brief, if they are known to make a straight drop.
    straight: Option<StraightDrop>,
}

impl Keys {
    /// Presses a key at a time on the game's clock. A time that has passed by then means at once.
    #[inline]
    pub fn press(&mut self, at: u64, input: Input) {
        self.presses.push((at, input));
        self.straight = None;
    }

    /// Each press with its time, in the order in which they were planned.
    pub fn presses(&self) -> &[(u64, Input)] {
        &self.presses
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.presses.clear();
        self.straight = None;
    }

    /// Replaces them with the keys of a straight drop. Those before the hard drop come `key_ms` apart.
    #[inline(always)]
    pub(crate) fn set_straight(&mut self, moves: Straight, first_at: u64, key_ms: u64, last_at: u64) {
        // Writing too many and cutting back takes no branch, which the processor could not guess.
        let press = |nth: usize| (first_at.saturating_add(nth as u64 * key_ms), moves.input(nth));
        self.presses.clear();
        self.presses.extend((0..Straight::USUAL.max(moves.len())).map(press));
        self.presses.truncate(moves.len());
        self.presses.push((last_at, Input::HardDrop));
        self.straight = Some(moves.at(first_at, last_at));
    }

    /// Presses one more key just before the last.
    pub(crate) fn slip_in(&mut self, input: Input) {
        if let Some((at, last)) = self.presses.pop() {
            self.press(at, input);
            self.press(at, last);
        }
    }
}

/// Lets a player play a game: one plan at a time, or frame by frame. Both give the same game.
#[derive(Clone, Debug)]
pub struct Driver {
    noise: Noise,
    keys: Keys,
    stage: Stage,
}

/// How far a plan has been carried out.
#[derive(Clone, Copy, Debug)]
enum Stage {
    Done,
    /// It was made at the time `start`, when `pieces` had locked.
    Pressing {
        next: usize,
        start: u64,
        pieces: u64,
    },
    /// For the game's next timer.
    Waiting,
}

impl Driver {
    /// A driver for this game.
    pub fn new(game: &Game) -> Self {
        Self {
            noise: Noise::new(game.setup().seed(), 0),
            keys: Keys { presses: Vec::with_capacity(32), straight: None },
            stage: Stage::Done,
        }
    }

    /// Asks for one plan, or takes up the one in hand, and carries it out. The game always moves on.
    #[inline]
    pub fn step(
        &mut self,
        game: &mut Game,
        player: &mut (impl Player + ?Sized),
        listener: &mut impl Listener,
    ) {
        self.carry_out(game, u64::MAX, player, listener);
    }

    /// Lets the player play until the clock reads `to`, as an attract mode does once a frame.
    pub fn advance(
        &mut self,
        game: &mut Game,
        to: u64,
        player: &mut (impl Player + ?Sized),
        listener: &mut impl Listener,
    ) -> Result<(), TimeError> {
        while game.end().is_none() && game.now() <= to && self.carry_out(game, to, player, listener) {}
        game.advance_with(to, listener)
    }

    /// What a player would press for the piece in play, without pressing it: a hint. It is empty if there
    /// is no piece.
    pub fn plan(&mut self, game: &Game, player: &mut (impl Player + ?Sized)) -> Keys {
        let mut keys = Keys::default();
        if let Some(view) = View::of(game) {
            player.play(&view, &mut self.noise, &mut keys);
        }
        keys
    }

    /// Goes on with a plan as far as the time `until`. Says whether that finished it.
    #[inline(always)]
    fn carry_out(
        &mut self,
        game: &mut Game,
        until: u64,
        player: &mut (impl Player + ?Sized),
        listener: &mut impl Listener,
    ) -> bool {
        if let Stage::Done = self.stage {
            self.keys.clear();
            if let Some(view) = View::of(game) {
                player.play(&view, &mut self.noise, &mut self.keys);
            }
            self.stage = match self.keys.straight {
                Some(keys) if keys.last_at <= until && game.drop_straight(keys, listener) => {
                    if game.piece().is_none() { Stage::Waiting } else { Stage::Done }
                }
                _ => Stage::Pressing { next: 0, start: game.now(), pieces: game.stats().pieces },
            };
        }
        // No time below is in the past, so none of these calls can fail.
        if let Stage::Pressing { next, start, pieces } = self.stage {
            for (next, &(at, input)) in self.keys.presses.iter().enumerate().skip(next) {
                let at = at.max(game.now());
                while let Some(due) =
                    game.next_timer().filter(|&due| due <= at.min(until) && game.stats().pieces == pieces)
                {
                    let _ = game.advance_with(due, listener);
                }
                if game.stats().pieces != pieces {
                    break;
                }
                if at > until {
                    self.stage = Stage::Pressing { next, start, pieces };
                    return false;
                }
                let _ = game.apply_with(at, input, listener);
            }
            let is_idle = game.piece().is_none() || (game.now(), game.stats().pieces) == (start, pieces);
            self.stage = if is_idle { Stage::Waiting } else { Stage::Done };
        }
        if let (Stage::Waiting, Some(due)) = (self.stage, game.next_timer()) {
            if due > until {
                return false;
            }
            let _ = game.advance_with(due, listener);
        }
        self.stage = Stage::Done;
        true
    }
}

/// The rules have neither a time limit nor a piece limit, so a good player would never finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unbounded;

impl Unbounded {
    /// Refuses a setup that has no limit.
    pub fn check(setup: &Setup) -> Result<(), Self> {
        if setup.deadline().is_none() && setup.rules().timing.piece_limit == 0 { Err(Self) } else { Ok(()) }
    }
}

impl fmt::Display for Unbounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a bot's game needs a limit: set `timing.round_ms` or `timing.piece_limit` above 0")
    }
}

impl std::error::Error for Unbounded {}

/// Plays one whole run and gives the ended game.
pub fn play(
    setup: Setup,
    player: &mut (impl Player + ?Sized),
    listener: &mut impl Listener,
) -> Result<Game, Unbounded> {
    Unbounded::check(&setup)?;
    let mut game = Game::new_with(setup, listener);
    let mut driver = Driver::new(&game);
    while game.end().is_none() {
        driver.step(&mut game, player, listener);
    }
    Ok(game)
}
