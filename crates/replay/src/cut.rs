//! The game at a lock of a replay, and a part of a replay as one of its own.

use std::ops::{Bound, RangeBounds};

use bottomwell_core::{End, Event, Game, Listener};

use crate::{Error, Replay, VerifyError, start::Start};

/// Keeps the game as one lock left it, and how many inputs it had had by then.
struct AtLock {
    lock: u64,
    inputs: usize,
    found: Option<(Game, usize)>,
}

impl AtLock {
    fn new(lock: u64) -> Self {
        Self { lock, inputs: 0, found: None }
    }
}

impl Listener for AtLock {
    fn event(&mut self, _: u64, event: Event) {
        self.inputs += usize::from(matches!(event, Event::Pressed { .. }));
    }

    fn settled(&mut self, game: &Game) {
        if game.stats().pieces == self.lock {
            self.found = Some((game.clone(), self.inputs));
        }
    }
}

impl Replay {
    /// The game as a lock left it, before the next piece appears; none if the replay has no such lock. The number
    /// before its [first](Replay::first_lock) gives the game as it begins.
    pub fn game_after_lock(&self, lock: u64) -> Option<Game> {
        if lock == self.first_lock() - 1 {
            return Some(self.begin(&mut ()));
        }
        let mut at = AtLock::new(lock);
        let last = self.play(&mut at);
        let (game, _) = at.found?;
        let has_ended_it =
            last.stats().pieces == lock && matches!(last.end(), Some(End::Buried | End::PieceLimit));
        Some(if has_ended_it { last } else { game })
    }

    /// Some of its locks as a replay of their own, in which they keep their numbers, their times and their recorded
    /// checks. So if it diverges at one of them, the cut does too. If it diverges before them, it cannot be cut.
    pub fn cut(&self, locks: impl RangeBounds<u64>) -> Result<Self, Error> {
        let refuse = |why: String| Err(Error::new(why));
        let first = match locks.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => self.first_lock(),
        };
        let last = match locks.end_bound() {
            Bound::Included(&last) => last,
            Bound::Excluded(after) => after.saturating_sub(1),
            Bound::Unbounded => u64::MAX,
        };
        let mut ends = (AtLock::new(first.saturating_sub(1)), AtLock::new(last));
        let own = self.first_lock()..=self.play(&mut ends).stats().pieces;
        let diverges_at = match self.verify() {
            Err(flawed @ VerifyError::Flawed(_)) => return refuse(flawed.to_string()),
            Err(VerifyError::Diverged(found)) => found.lock,
            _ => None,
        };
        if let Some(lock) = diverges_at.filter(|&lock| lock < first) {
            return refuse(format!(
                "it diverges at lock {lock}, so the game before lock {first} is not known"
            ));
        }
        if own.is_empty() {
            return refuse("it has no locks".into());
        }
        if !own.contains(&first) {
            return refuse(format!("it has no lock {first}, only {} to {}", own.start(), own.end()));
        }
        if last < first {
            return refuse(format!("there are no locks from {first} to {last}"));
        }

        let mut cut = self.clone();
        if let Some((game, inputs)) = ends.1.found.filter(|_| last < *own.end()) {
            cut.inputs.truncate(inputs);
            cut.end_ms = game.now();
            cut.result = None;
            cut.set_note("cut", &format!("only locks {first} to {last} of a longer game"));
        }
        if let Some((game, inputs)) = ends.0.found {
            cut.inputs.drain(..inputs);
            cut.start = Some(Start(Box::new(game)));
        }
        let fresh = cut.clone().refreshed(self.has_boards());
        if let Some(checks) = &mut cut.checks {
            checks.drain(..(first - own.start()) as usize);
            if last < *own.end() {
                checks.truncate(fresh.checks.as_ref().map_or(0, Vec::len));
            }
        }
        Ok(Self { checks: cut.checks.or(fresh.checks), result: cut.result.or(fresh.result), ..cut })
    }
}
