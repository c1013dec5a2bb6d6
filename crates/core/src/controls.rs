//! From a keyboard and a real clock to a game's timed inputs.

use alloc::{collections::VecDeque, vec::Vec};

use crate::{Event, Game, Input, Listener};

/// How held keys repeat, in milliseconds. An interval of 0 counts as 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyRepeat {
    /// From pressing left or right to its first repeat.
    pub delay_ms: u64,
    /// Between later repeats of left or right.
    pub shift_ms: u64,
    /// Between soft drops.
    pub soft_drop_ms: u64,
}

impl Default for KeyRepeat {
    fn default() -> Self {
        Self { delay_ms: 170, shift_ms: 50, soft_drop_ms: 40 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Change {
    Press(Input),
    Release(Input),
    ReleaseAll,
}

/// What is next to be done. Of things that are due at one time, the earlier in this list comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Buffered,
    Change,
    Shift,
    SoftDrop,
}

/// A piece that came by itself cannot be hard-dropped for this long, since nobody could yet have seen it.
const UNSEEN_MS: u64 = 100;

/// Hears when a piece last came by itself: after a clear, or after the one before had locked where it lay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Arrival(Option<u64>);

impl Listener for Arrival {
    fn hears_keys(&self) -> bool {
        false
    }

    fn event(&mut self, at: u64, event: Event) {
        if let Event::Spawned { .. } = event {
            self.0 = Some(at);
        }
    }
}

/// Held keys, and a clock that pauses, for one run.
///
/// Tell it of each key as that goes down and up, and call [`Controls::update`] once a frame. Its times are
/// milliseconds of any real clock. Each press and each repeat reaches the game at its own time, so the frame rate makes
/// no difference to play.
///
/// - Left, right and the soft drop repeat while they are held. Of left and right, the later one counts.
/// - A key that is pressed during the pause of a clear waits for the next piece.
/// - A hard drop does not wait, and so does nothing then. Nor does it in the first 100 ms of a piece that came after a
///   pause, or after one that locked by itself. It was meant for the piece before.
/// - A press that would do nothing is never made, so a recording has none.
///
/// It is a part of the state of play, so a rollback must save and restore it beside the game.
///
/// ```
/// use bottomwell_core::{Controls, Game, Input, KeyRepeat, Loadout, Rules, Setup};
///
/// let mut game = Game::new(Setup::new(&Rules::default().check()?, Loadout::default(), 42));
/// let mut controls = Controls::new(&game, 5_000, KeyRepeat::default());
///
/// controls.press(5_010, Input::Left);
/// controls.update(5_200, &mut game, &mut ());
/// assert_eq!(game.piece().unwrap().x, 1); // from column 3, at 10 ms and at 180 ms
///
/// controls.pause(5_210);
/// controls.update(60_000, &mut game, &mut ());
/// assert_eq!(game.now(), 210);
/// # Ok::<(), bottomwell_core::Invalid>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Controls {
    repeat: KeyRepeat,
    /// The latest real time that it has been told, and the game's time then.
    real_ms: u64,
    game_ms: u64,
    is_paused: bool,
    /// What has happened since the last update, each at the game's time.
    changes: VecDeque<(u64, Change)>,
    /// The keys that are down, in the order of their presses.
    held: Vec<Input>,
    /// Presses that wait for a piece.
    buffered: VecDeque<Input>,
    next_shift: Option<u64>,
    next_soft_drop: Option<u64>,
    arrival: Arrival,
}

impl Controls {
    /// Starts the clock, from where a game stands at this real time.
    pub fn new(game: &Game, real_ms: u64, repeat: KeyRepeat) -> Self {
        Self {
            repeat,
            real_ms,
            game_ms: game.now(),
            is_paused: false,
            changes: VecDeque::new(),
            held: Vec::new(),
            buffered: VecDeque::new(),
            next_shift: None,
            next_soft_drop: None,
            arrival: Arrival(None),
        }
    }

    /// A key went down. Nothing comes of it if it is down already, so a system's own repeats can be passed on.
    pub fn press(&mut self, real_ms: u64, input: Input) {
        self.note(real_ms, Change::Press(input));
    }

    /// A key came up.
    pub fn release(&mut self, real_ms: u64, input: Input) {
        self.note(real_ms, Change::Release(input));
    }

    /// Stops the game's clock, and ignores keys until it is resumed. Every key counts as released, since a window that
    /// has lost its focus is not told when one is.
    pub fn pause(&mut self, real_ms: u64) {
        self.note(real_ms, Change::ReleaseAll);
        self.is_paused = true;
    }

    /// Starts the game's clock again.
    pub fn resume(&mut self, real_ms: u64) {
        self.tick(real_ms);
        self.is_paused = false;
    }

    /// Whether the game's clock is stopped.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Brings the game up to a real time, with every press and repeat that is due by then.
    pub fn update(&mut self, real_ms: u64, game: &mut Game, listener: &mut impl Listener) {
        self.tick(real_ms);
        while let Some((at, due)) = self.next_due(game).filter(|&(at, _)| at <= self.game_ms) {
            // A game that is further on than this refuses to go back, and takes the key at its own time.
            let _ = game.advance_with(at, &mut (&mut *listener, &mut self.arrival));
            if let Some(input) = self.take(at, due, game)
                && game.clone().apply(game.now(), input) == Ok(true)
            {
                let _ = game.apply_with(game.now(), input, listener);
            }
        }
        let _ = game.advance_with(self.game_ms, &mut (listener, &mut self.arrival));
        if game.end().is_some() {
            self.changes.clear();
        }
    }

    /// A real time that is earlier than the last counts as that.
    fn tick(&mut self, real_ms: u64) {
        if !self.is_paused {
            self.game_ms = self.game_ms.saturating_add(real_ms.saturating_sub(self.real_ms));
        }
        self.real_ms = self.real_ms.max(real_ms);
    }

    fn note(&mut self, real_ms: u64, change: Change) {
        self.tick(real_ms);
        if !self.is_paused {
            self.changes.push_back((self.game_ms, change));
        }
    }

    fn next_due(&self, game: &Game) -> Option<(u64, Due)> {
        let piece_at = game.next_spawn().unwrap_or(game.now());
        let all = [
            (self.buffered.front().map(|_| piece_at), Due::Buffered),
            (self.changes.front().map(|&(at, _)| at), Due::Change),
            (self.next_shift, Due::Shift),
            (self.next_soft_drop, Due::SoftDrop),
        ];
        all.into_iter().filter_map(|(at, due)| Some((at?, due))).min().filter(|_| game.end().is_none())
    }

    /// Takes what is due off its list, and gives the input that it makes, if any.
    fn take(&mut self, at: u64, due: Due, game: &Game) -> Option<Input> {
        match due {
            Due::Buffered => self.buffered.pop_front(),
            Due::Change => {
                let (_, change) = self.changes.pop_front()?;
                self.change(at, change, game);
                None
            }
            Due::Shift => {
                self.next_shift = at.checked_add(self.repeat.shift_ms.max(1));
                self.shift()
            }
            Due::SoftDrop => {
                self.next_soft_drop = at.checked_add(self.repeat.soft_drop_ms.max(1));
                Some(Input::SoftDrop)
            }
        }
    }

    fn change(&mut self, at: u64, change: Change, game: &Game) {
        let shift = self.shift();
        match change {
            Change::Press(input) if self.held.contains(&input) => {}
            Change::Press(input) => {
                self.held.push(input);
                let has_just_come = self.arrival.0.is_some_and(|since| at.saturating_sub(since) < UNSEEN_MS);
                if input != Input::HardDrop || game.piece().is_some() && !has_just_come {
                    self.buffered.push_back(input);
                }
            }
            Change::Release(input) => self.held.retain(|&held| held != input),
            Change::ReleaseAll => self.held.clear(),
        }
        if self.shift() != shift {
            self.next_shift = self.shift().and(at.checked_add(self.repeat.delay_ms.max(1)));
        }
        let soft_drop = self.next_soft_drop.or(at.checked_add(self.repeat.soft_drop_ms.max(1)));
        self.next_soft_drop = soft_drop.filter(|_| self.held.contains(&Input::SoftDrop));
    }

    /// The later of left and right, if one is down.
    fn shift(&self) -> Option<Input> {
        self.held.iter().copied().rfind(|input| matches!(input, Input::Left | Input::Right))
    }
}
