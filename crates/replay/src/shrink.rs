//! The least of a replay that still shows something.

use crate::{Replay, VerifyError};

impl Replay {
    /// The shortest [cut](Replay::cut) that `still_shows` something, and then that without each key that it does not
    /// need. Of equally short cuts it takes the first. If the whole replay does not show it, that comes back unchanged.
    ///
    /// The search takes it that a longer cut shows whatever a part of it does. If that is not so, the answer still shows
    /// it, but a shorter one may exist. A replay that loses a key gets fresh checks.
    ///
    /// ```
    /// use bottomwell_core::{Event, Game, Loadout, Rules, Setup};
    /// use bottomwell_replay::Replay;
    ///
    /// let game = Game::new(Setup::new(&Rules::default().check()?, Loadout::default(), 42));
    /// let replay = Replay::from_keys(game, "left drop right drop cw hold left drop drop")?;
    /// let short = replay.shrink(|it| it.events().any(|it| matches!(it.event, Event::Held { .. })));
    /// assert_eq!((short.first_lock(), short.inputs().len()), (3, 1));
    /// # Ok::<(), bottomwell_core::Invalid>(())
    /// ```
    #[must_use]
    pub fn shrink(&self, mut still_shows: impl FnMut(&Replay) -> bool) -> Self {
        if self.flaw.is_some() || !still_shows(self) {
            return self.clone();
        }
        let cut = self.shortest_cut(&mut still_shows).unwrap_or_else(|| self.clone());
        cut.without_needless_keys(&mut still_shows)
    }

    /// Goes through the cuts that cannot lose a lock at either end, from the first to the last.
    fn shortest_cut(&self, still_shows: &mut impl FnMut(&Replay) -> bool) -> Option<Self> {
        let (boundaries, _) = self.boundaries(|_| true);
        let last = boundaries.len().checked_sub(1)?;
        // The game before a later lock is not the recorded one.
        let last_known = match self.verify() {
            Err(VerifyError::Diverged(found)) => found.lock.map(|lock| (lock - self.first_lock()) as usize),
            _ => None,
        };
        let last_start = last_known.map_or(last, |index| index.min(last));
        let cut = |from: usize, to: usize| {
            self.between(from.checked_sub(1).map(|it| &boundaries[it]), boundaries[..last].get(to))
        };

        let mut best: Option<(usize, usize)> = None;
        let mut from = 0;
        while from <= last_start
            && best.is_none_or(|(from, to)| from < to)
            && let Some(length) = least(last - from, |length| still_shows(&cut(from, from + length)))
        {
            let to = from + length;
            let room = to.min(last_start) - from;
            let too_many = least(room, |dropped| dropped > 0 && !still_shows(&cut(from + dropped, to)));
            from += too_many.map_or(room, |dropped| dropped - 1);
            if best.is_none_or(|(best_from, best_to)| to - from < best_to - best_from) {
                best = Some((from, to));
            }
            from += 1;
        }
        best.map(|(from, to)| cut(from, to))
    }

    /// Leaves out ever shorter stretches of keys, and ends when no single key can go.
    fn without_needless_keys(mut self, still_shows: &mut impl FnMut(&Replay) -> bool) -> Self {
        let mut stretch = self.inputs.len();
        while stretch > 0 {
            let had = self.inputs.len();
            let mut first = 0;
            while first < self.inputs.len() {
                let mut fewer = self.clone();
                fewer.inputs.drain(first..self.inputs.len().min(first + stretch));
                fewer.set_model(None);
                let fewer = fewer.refreshed(self.has_boards());
                if still_shows(&fewer) {
                    self = fewer;
                } else {
                    first += stretch;
                }
            }
            if stretch > 1 || self.inputs.len() == had {
                stretch /= 2;
            }
        }
        self
    }
}

/// The least number up to `most` for which something holds, if it then holds for all greater ones. Small numbers are
/// tried first, since short cuts are quick to play.
fn least(most: usize, mut holds: impl FnMut(usize) -> bool) -> Option<usize> {
    let (mut low, mut high) = (0, 0);
    while !holds(high) {
        if high == most {
            return None;
        }
        (low, high) = (high + 1, most.min(2 * high + 1));
    }
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Some(high)
}
