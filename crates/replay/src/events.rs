//! All that happens in a replay, each thing with its lock.

use bottomwell_core::{Event, Game, Listener};

use crate::Replay;

/// One event of a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occurrence {
    /// The lock that it is a part of or leads up to, as [`Replay::cut`] numbers them. The end of the run belongs to the
    /// last lock.
    pub lock: u64,
    /// Its time, in milliseconds.
    pub at: u64,
    /// What happened.
    pub event: Event,
}

struct Collector {
    /// The number of the lock that is next to settle.
    lock: u64,
    found: Vec<Occurrence>,
}

impl Listener for Collector {
    fn event(&mut self, at: u64, event: Event) {
        let lock = if matches!(event, Event::Ended { .. }) { self.lock - 1 } else { self.lock };
        self.found.push(Occurrence { lock, at, event });
    }

    fn settled(&mut self, _: &Game) {
        self.lock = self.lock.saturating_add(1);
    }
}

impl Replay {
    /// Plays it, and gives every event in order.
    ///
    /// ```
    /// use bottomwell_core::{Event, Game, Loadout, Rules, Setup};
    /// use bottomwell_replay::Replay;
    ///
    /// let game = Game::new(Setup::new(&Rules::default().check()?, Loadout::default(), 42));
    /// let replay = Replay::from_keys(game, "drop wait*250 hold drop")?;
    /// let held = replay.events().find(|it| matches!(it.event, Event::Held { .. })).unwrap();
    /// assert_eq!((held.lock, held.at), (2, 250));
    /// # Ok::<(), bottomwell_core::Invalid>(())
    /// ```
    pub fn events(&self) -> impl DoubleEndedIterator<Item = Occurrence> + use<> {
        let mut collector = Collector { lock: self.first_lock(), found: Vec::new() };
        self.play(&mut collector);
        collector.found.into_iter()
    }
}
