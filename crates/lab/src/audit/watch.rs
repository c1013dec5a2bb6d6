//! Progress and cancelling, for searches that play on many threads at once.

use std::sync::atomic::{AtomicU64, Ordering};

use bottomwell_document::Result;

use crate::play::{Policy, Run, RunCache, Source, StopFlag, Variant, seeds};

pub(crate) struct Watch<'a> {
    stop: StopFlag,
    pub(super) cache: RunCache,
    games: AtomicU64,
    /// It is told how many games have been played. An error from it ends the search.
    listener: &'a (dyn Fn(u64) -> Result<()> + Sync),
}

impl<'a> Watch<'a> {
    pub(crate) fn new(source: &dyn Source, listener: &'a (dyn Fn(u64) -> Result<()> + Sync)) -> Self {
        Self { stop: source.stop_flag(), cache: source.cache(), games: AtomicU64::new(0), listener }
    }

    /// Counts one more game, and gives an error if the search is to stop.
    pub(super) fn count_game(&self) -> Result<()> {
        self.stop.check()?;
        (self.listener)(self.games.fetch_add(1, Ordering::Relaxed) + 1)
    }

    /// Plays the career of a variant's player that starts on a seed, until it `is_over`.
    pub(super) fn career(
        &self,
        variant: &Variant,
        policy: &Policy,
        first_seed: u64,
        is_over: impl Fn(&[Run]) -> bool,
    ) -> Result<Vec<Run>> {
        let mut stopped = Ok(());
        let must_end = |runs: &[Run]| {
            stopped = self.count_game();
            stopped.is_err() || is_over(runs)
        };
        let mut player = variant.new_player(0, &self.cache)?;
        let career = variant.career_of(&mut player, policy, seeds::from_first(first_seed), must_end, |_| ());
        stopped.and(career)
    }
}
