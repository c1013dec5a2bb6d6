//! A run: its state, its clock, and what can be read from it.

mod checksum;
mod falling;
mod keys;
mod lock;
mod puzzle;
mod snapshot;
mod stats;
mod straight;
mod tools;

use core::fmt;

use serde::{Deserialize, Serialize};

use self::falling::Falling;
pub(crate) use self::stats::is_default;
pub use self::{puzzle::Puzzle, snapshot::Snapshot, stats::Stats, straight::StraightDrop};
use crate::{
    Attack, Board, Earth, End, Event, Input, Listener, Payout, Piece, Placement, Setup, Wall, WallState,
    WallTurn, bag::Dealer, earth::Rubble, hud::Dug,
};

/// A time before the game's clock was given. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimeError {
    /// The time that was given.
    pub at: u64,
    /// The game's clock.
    pub now: u64,
}

impl fmt::Display for TimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ms is in the past: the game's clock is at {} ms", self.at, self.now)
    }
}

impl core::error::Error for TimeError {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    Falling(Falling),
    Spawning { due: u64 },
    Ended(End),
}

/// What the HUD must remember of earlier locks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recent {
    /// The wall's turn at the latest lock, if it had one.
    pub(crate) turn: Option<WallTurn>,
    /// Whether the latest lock activated a wall.
    pub(crate) activated: bool,
    /// The latest attack on the active wall.
    pub(crate) attack: Option<Attack>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) dug: Dug,
}

/// One run of the game. See the [crate's front page](crate) for an example.
///
/// Time is an argument, in milliseconds from the start, and never goes back. Each method that
/// changes the game has a `_with` twin that tells a [`Listener`] what happens.
#[derive(Clone, Debug)]
pub struct Game {
    setup: Setup,
    board: Board,
    dealer: Dealer,
    earth: Earth,
    rubble: Rubble,
    /// The first hole of the row inserted last, which rubble aligns to.
    last_hole: u8,
    now: u64,
    phase: Phase,
    held: Option<Piece>,
    hold_used: bool,
    stats: Stats,
    /// How many of the setup's standing walls this run has broken.
    broken: usize,
    /// The state of the next standing wall, while it is active.
    wall: Option<WallState>,
    pub(crate) recent: Recent,
    /// The size of the clear behind the latest attack. Snapshots do not hold it.
    pub(crate) attacking_lines: Option<u8>,
    /// The piece that ended the run by finding no room. Snapshots do not hold it.
    stuck_piece: Option<Placement>,
}

impl Game {
    /// Starts a run: lays the floor and spawns the first piece at time 0.
    pub fn new(setup: Setup) -> Self {
        Self::new_with(setup, &mut ())
    }

    /// [`Game::new`], heard by a listener.
    pub fn new_with(setup: Setup, listener: &mut impl Listener) -> Self {
        let (board, dealer) = (Board::empty(setup.height()), Dealer::new(setup.seed(), &[], 0));
        let mut game = Self::unstarted(setup, board, dealer, 0);
        for index in 0..game.setup.floor() {
            game.insert_earth(index.into(), listener);
        }
        game.spawn_next(listener);
        game
    }

    fn unstarted(setup: Setup, board: Board, dealer: Dealer, next_row: u64) -> Self {
        Self {
            earth: Earth::from_row(&setup, next_row),
            rubble: Rubble::new(&setup),
            setup,
            board,
            dealer,
            last_hole: 0,
            now: 0,
            phase: Phase::Spawning { due: 0 },
            held: None,
            hold_used: false,
            stats: Stats::default(),
            broken: 0,
            wall: None,
            recent: Recent::default(),
            attacking_lines: None,
            stuck_piece: None,
        }
    }

    /// Runs the timers due by `at`, then presses a key. Says whether the key did anything.
    pub fn apply(&mut self, at: u64, input: Input) -> Result<bool, TimeError> {
        self.apply_with(at, input, &mut ())
    }

    /// [`Game::apply`], heard by a listener.
    #[inline]
    pub fn apply_with(
        &mut self,
        at: u64,
        input: Input,
        listener: &mut impl Listener,
    ) -> Result<bool, TimeError> {
        self.advance_with(at, listener)?;
        if self.end().is_some() {
            return Ok(false);
        }
        listener.event(at, Event::Pressed { input });
        let done = self.press(input, listener);
        // A delay of 0 is due at once; running it here leaves one state for one time.
        self.run_timers(at, listener);
        Ok(done)
    }

    /// Moves the clock to `to`, running each timer that is due at its own time.
    pub fn advance(&mut self, to: u64) -> Result<(), TimeError> {
        self.advance_with(to, &mut ())
    }

    /// [`Game::advance`], heard by a listener.
    #[inline(always)]
    pub fn advance_with(&mut self, to: u64, listener: &mut impl Listener) -> Result<(), TimeError> {
        listener.before(self);
        let quiet_until = self.next_timer().unwrap_or(0).min(self.setup.deadline().unwrap_or(u64::MAX));
        if (self.now..quiet_until).contains(&to) {
            self.now = to;
            return Ok(());
        }
        self.advance_through_timers(to, listener)
    }

    fn advance_through_timers(&mut self, to: u64, listener: &mut impl Listener) -> Result<(), TimeError> {
        if to < self.now && self.end().is_none() {
            return Err(TimeError { at: to, now: self.now });
        }
        let deadline = self.setup.deadline().filter(|&deadline| deadline <= to);
        self.run_timers(deadline.map_or(to, |deadline| deadline - 1), listener);
        if self.end().is_none() {
            self.now = deadline.unwrap_or(to);
            if deadline.is_some() {
                self.finish(End::TimeUp, listener);
            }
        }
        Ok(())
    }

    /// Ends the run now as [`End::Stopped`], unless it has already ended.
    pub fn stop(&mut self) {
        self.stop_with(&mut ());
    }

    /// [`Game::stop`], heard by a listener.
    pub fn stop_with(&mut self, listener: &mut impl Listener) {
        listener.before(self);
        self.run_timers(self.now, listener);
        if self.end().is_none() {
            self.finish(End::Stopped, listener);
        }
    }

    #[inline]
    fn run_timers(&mut self, until: u64, listener: &mut impl Listener) {
        while let Some(due) = self.next_timer().filter(|&due| due <= until) {
            self.now = due;
            self.fire_timer(listener);
        }
    }

    fn finish(&mut self, end: End, listener: &mut impl Listener) {
        self.phase = Phase::Ended(end);
        listener.event(self.now, Event::Ended { end });
    }

    #[cold]
    fn top_out(&mut self, end: End, piece: Placement, listener: &mut impl Listener) {
        self.stuck_piece = Some(piece);
        self.finish(end, listener);
    }

    /// When the next fall, lock or spawn is due; none once the run has ended.
    #[inline]
    pub fn next_timer(&self) -> Option<u64> {
        match self.phase {
            Phase::Falling(Falling { due, .. }) | Phase::Spawning { due } => Some(due),
            Phase::Ended(_) => None,
        }
    }

    /// When the next piece appears, if none is in play and the run goes on.
    pub(crate) fn next_spawn(&self) -> Option<u64> {
        if let Phase::Spawning { due } = self.phase { Some(due) } else { None }
    }

    /// The clock. It stays where it was when the run ended.
    #[inline]
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Why the run ended, if it has.
    #[inline]
    pub fn end(&self) -> Option<End> {
        if let Phase::Ended(end) = self.phase { Some(end) } else { None }
    }

    /// What the run was started from.
    #[inline]
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The board, without the piece in play.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The piece in play; none during the pause after a clear, or once the run has ended.
    #[inline]
    pub fn piece(&self) -> Option<Placement> {
        if let Phase::Falling(falling) = self.phase { Some(falling.at) } else { None }
    }

    /// The piece that ended the run by a block-out or a lock-out. A restored game does not know it.
    pub fn stuck_piece(&self) -> Option<Placement> {
        self.stuck_piece
    }

    /// Where a hard drop would put the piece in play.
    pub fn ghost(&self) -> Option<Placement> {
        self.piece().map(|at| self.board.dropped(at))
    }

    /// The piece in the hold slot.
    #[inline]
    pub fn held(&self) -> Option<Piece> {
        self.held
    }

    /// Whether [`Input::Hold`] would work now.
    #[inline]
    pub fn can_hold(&self) -> bool {
        self.setup.rules().board.hold && !self.hold_used && self.piece().is_some()
    }

    /// The pieces that a player may see ahead, next first.
    #[inline]
    pub fn queue(&self) -> impl ExactSizeIterator<Item = Piece> + use<> {
        self.dealer.upcoming().take(self.setup.rules().board.next_queue as usize)
    }

    /// The running totals.
    #[inline]
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// How many rows of earth and rubble have come in from below. A camera that descends with the digging
    /// follows this: the depth stands still at a wall and falls in a rollback, while rows keep coming.
    pub fn rows_inserted(&self) -> u64 {
        self.stats.max_depth.saturating_add(self.stats.rubble_rows).saturating_add(self.setup.floor().into())
    }

    /// The wall that locks the depth, and its state.
    #[inline]
    pub fn active_wall(&self) -> Option<(&Wall, WallState)> {
        let state = self.wall?;
        Some((self.next_wall()?, state))
    }

    /// The shallowest unbroken wall: the active one, or else the next one ahead.
    #[inline]
    pub fn next_wall(&self) -> Option<&Wall> {
        self.standing_wall(self.broken)
    }

    #[inline]
    pub(crate) fn standing_wall(&self, nth: usize) -> Option<&Wall> {
        self.setup.standing().get(nth).map(|&index| &self.setup.rules().walls[index])
    }

    /// The walls broken in this run, in order.
    pub fn walls_broken(&self) -> impl ExactSizeIterator<Item = &Wall> + DoubleEndedIterator {
        self.setup.standing()[..self.broken].iter().map(|&index| &self.setup.rules().walls[index])
    }

    /// What the run pays if it ends as it stands. [`Progress::settle`](crate::Progress::settle) pays it.
    pub fn payout(&self) -> Payout {
        Payout::of(&self.stats, &self.setup)
    }

    /// What it would pay without the rewards that a career gets only once: those of walls that do not return.
    pub fn repeat_payout(&self) -> Payout {
        Payout::with_rewards_of(self, |wall| wall.returns)
    }
}
