//! The player's side of a game, and the loop that joins the two.

use std::fmt;

use bottomwell_core::{Game, Input, Listener, Noise, Setup};

use crate::View;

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
pub struct Keys(pub(crate) Vec<(u64, Input)>);

impl Keys {
    /// Presses a key at a time on the game's clock. A time that has passed by then means at once.
    #[inline]
    pub fn press(&mut self, at: u64, input: Input) {
        self.0.push((at, input));
    }
}

/// Lets a player play a game, one plan at a time.
#[derive(Clone, Debug)]
pub struct Driver {
    noise: Noise,
    keys: Keys,
}

impl Driver {
    /// A driver for this game.
    pub fn new(game: &Game) -> Self {
        Self { noise: Noise::new(game.setup().seed(), 0), keys: Keys(Vec::with_capacity(32)) }
    }

    /// Asks for one plan and carries it out. The game always moves on.
    #[inline]
    pub fn step(
        &mut self,
        game: &mut Game,
        player: &mut (impl Player + ?Sized),
        listener: &mut impl Listener,
    ) {
        let (start, pieces) = (game.now(), game.stats().pieces);
        self.keys.0.clear();
        if let Some(view) = View::of(game) {
            player.play(&view, &mut self.noise, &mut self.keys);
        }
        // No time below is in the past, so none of these calls can fail.
        for &(at, input) in &self.keys.0 {
            let at = at.max(game.now());
            while let Some(due) = game.next_timer().filter(|&due| due <= at && game.stats().pieces == pieces)
            {
                let _ = game.advance_with(due, listener);
            }
            if game.stats().pieces != pieces {
                break;
            }
            let _ = game.apply_with(at, input, listener);
        }
        let idle = game.piece().is_none() || (game.now(), game.stats().pieces) == (start, pieces);
        if let Some(due) = game.next_timer().filter(|_| idle) {
            let _ = game.advance_with(due, listener);
        }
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
