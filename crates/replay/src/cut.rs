//! The game at a lock of a replay, and a part of a replay as one of its own.

use std::ops::{Bound, RangeBounds};

use bottomwell_core::{End, Event, Game, Listener};

use crate::{Error, Replay, VerifyError, start::Start};

/// The game as one lock left it, and how many inputs it had had by then.
pub(crate) struct Boundary {
    game: Game,
    inputs: usize,
}

impl Boundary {
    pub(crate) fn lock(&self) -> u64 {
        self.game.stats().pieces
    }
}

/// Keeps the boundary after each lock that `is_wanted`.
struct Boundaries<F> {
    is_wanted: F,
    inputs: usize,
    found: Vec<Boundary>,
}

impl<F: Fn(u64) -> bool> Listener for Boundaries<F> {
    fn event(&mut self, _: u64, event: Event) {
        self.inputs += usize::from(matches!(event, Event::Pressed { .. }));
    }

    fn settled(&mut self, game: &Game) {
        if (self.is_wanted)(game.stats().pieces) {
            self.found.push(Boundary { game: game.clone(), inputs: self.inputs });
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
        let (mut found, last) = self.boundaries(|number| number == lock);
        let game = found.pop()?.game;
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
        let (ends, ended) = self.boundaries(|lock| lock == first.saturating_sub(1) || lock == last);
        let own = self.first_lock()..=ended.stats().pieces;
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

        let after = |lock: u64| ends.iter().find(|boundary| boundary.lock() == lock);
        Ok(self.between(after(first - 1), if last < *own.end() { after(last) } else { None }))
    }

    /// Plays it. Gives the boundary after each lock that `is_wanted`, and the ended game.
    pub(crate) fn boundaries(&self, is_wanted: impl Fn(u64) -> bool) -> (Vec<Boundary>, Game) {
        let mut boundaries = Boundaries { is_wanted, inputs: 0, found: Vec::new() };
        let ended = self.play(&mut boundaries);
        (boundaries.found, ended)
    }

    /// The part of it between two of its boundaries. None stands for its own beginning, or its own end.
    pub(crate) fn between(&self, from: Option<&Boundary>, to: Option<&Boundary>) -> Self {
        let inputs = from.map_or(0, |it| it.inputs)..to.map_or(self.inputs.len(), |it| it.inputs);
        let mut cut = Self {
            setup: self.setup.clone(),
            start: from.map(|it| Start(Box::new(it.game.clone()))).or_else(|| self.start.clone()),
            meta: self.meta.clone(),
            inputs: self.inputs[inputs].into(),
            end_ms: to.map_or(self.end_ms, |it| it.game.now()),
            checks: None,
            result: if to.is_some() { None } else { self.result.clone() },
            flaw: None,
        };
        if from.is_some() || to.is_some() {
            cut.set_model(None);
        }
        if let Some(last) = to.map(Boundary::lock) {
            cut.set_note("cut", &format!("only locks {} to {last} of a longer game", cut.first_lock()));
        }
        let fresh = cut.clone().refreshed(false);
        // Timers with no delay can lock more pieces in the millisecond of the last lock, and those are kept too.
        let count = if to.is_some() { fresh.checks.as_ref().map_or(0, Vec::len) } else { usize::MAX };
        let skipped = (cut.first_lock() - self.first_lock()) as usize;
        let recorded =
            self.checks.as_ref().map(|checks| checks.iter().skip(skipped).take(count).cloned().collect());
        Self { checks: recorded.or(fresh.checks), result: cut.result.or(fresh.result), ..cut }
    }
}
