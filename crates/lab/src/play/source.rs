//! Where runs come from, and how they are handed on in order.

use std::{
    ops::{ControlFlow, Range},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use bottomwell_document::{Error, Result};
use rayon::prelude::*;

use super::{Batch, RunCache, Study, UnitRuns};

/// About this many runs are in memory at once, twice over.
const RUNS_A_BATCH: u64 = 4096;

/// Gives a study's runs: by playing them, or from shards or a journal.
pub trait Source: Send {
    /// The first of these cells, and as many more as suits it.
    fn next(&mut self, study: &Study<'_>, cells: Range<u64>) -> Result<Vec<UnitRuns>>;

    /// The flag that cancels it, which also cancels whatever is played beside it.
    fn stop_flag(&self) -> StopFlag {
        StopFlag::default()
    }

    /// The runs that it has kept, for whatever is played beside it.
    fn cache(&self) -> RunCache {
        RunCache::default()
    }
}

/// Once another thread has set this, nothing more is played.
#[derive(Clone, Debug, Default)]
pub struct StopFlag(Arc<AtomicBool>);

impl StopFlag {
    /// An error if it has been set.
    pub(crate) fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(Error::new("the run was stopped")) } else { Ok(()) }
    }
}

/// Plays on every thread, and hands over what it has at least twice a second.
#[derive(Debug)]
pub struct LiveSource {
    /// It starts short, so that a first estimate comes soon.
    turn: Duration,
    stop: StopFlag,
    cache: RunCache,
}

impl Default for LiveSource {
    fn default() -> Self {
        Self::new(Arc::default(), RunCache::for_one_job())
    }
}

impl Source for LiveSource {
    fn next(&mut self, study: &Study<'_>, cells: Range<u64>) -> Result<Vec<UnitRuns>> {
        const LONGEST_TURN: Duration = Duration::from_millis(500);
        let deadline = Instant::now() + self.turn;
        self.turn = LONGEST_TURN.min(2 * self.turn);

        let shares_runs = study.shares_runs();
        let cache =
            if shares_runs || self.cache.outlasts_a_job() { self.cache() } else { RunCache::default() };
        let stride = stride(study, shares_runs, cells.end - cells.start);
        let first_claim = cells.start / stride;
        let unclaimed = AtomicU64::new(first_claim);
        let work = |_| {
            let mut played = Vec::new();
            while Instant::now() < deadline || unclaimed.load(Ordering::Relaxed) == first_claim {
                let claim = unclaimed.fetch_add(1, Ordering::Relaxed);
                let own = cells.start.max(claim * stride)..cells.end.min((claim + 1) * stride);
                if own.is_empty() {
                    break;
                }
                let made = study.play(own, &cache, &self.stop);
                let has_failed = made.is_err();
                played.push((claim, made));
                if has_failed {
                    break;
                }
            }
            played
        };
        let workers = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
        let mut played: Vec<_> = workers.flat_map_iter(work).collect();
        played.sort_by_key(|(claim, _)| *claim);

        let mut made = Vec::new();
        for (_, cells) in played {
            made.extend(cells?);
        }
        Ok(made)
    }

    fn stop_flag(&self) -> StopFlag {
        self.stop.clone()
    }

    fn cache(&self) -> RunCache {
        self.cache.clone()
    }
}

impl LiveSource {
    /// One that keeps its runs in `cache`, and that another thread can cancel by setting `stop`.
    pub fn new(stop: Arc<AtomicBool>, cache: RunCache) -> Self {
        Self { turn: Duration::from_millis(60), stop: StopFlag(stop), cache }
    }
}

/// How many of so many cells a thread claims at once.
fn stride(study: &Study<'_>, shares_runs: bool, cells: u64) -> u64 {
    /// So much of a turn can be in the hands of one thread.
    const MOST_PIECES: u64 = 200_000;
    if !study.unit.is_played() {
        // Reading on in a shaft costs far less than finding a row.
        return 512;
    }
    if !shares_runs || study.variants.iter().any(|variant| variant.mix.externals().next().is_some()) {
        return 1;
    }
    // Two threads on one seed would each play what the other is about to put in the cache.
    let pieces_a_cell = study.variants[0].most_pieces(false).max(1).saturating_mul(study.unit.size());
    let fair_share = cells / (2 * rayon::current_num_threads() as u64);
    (study.variants.len() as u64).min(fair_share).min(MOST_PIECES / pieces_a_cell).max(1)
}

impl Study<'_> {
    /// Hands some units to `take` in batches, until it breaks. Each batch is made while the one
    /// before is taken. They come in order, so no result depends on their size or on the threads.
    pub(crate) fn stream(
        &self,
        source: &mut dyn Source,
        units: Range<u64>,
        take: &mut (dyn FnMut(&Batch) -> Result<ControlFlow<()>> + Send),
    ) -> Result<ControlFlow<()>> {
        let width = self.variants.len();
        let most = (RUNS_A_BATCH / self.unit.size()).max(rayon::current_num_threads() as u64);
        let mut unmade = units.start * width as u64..units.end * width as u64;
        let mut next_unit = units.start;
        let mut unfinished = Vec::new();
        let mut ready: Option<Batch> = None;
        while ready.is_some() || !unmade.is_empty() {
            let wanted = unmade.start..unmade.end.min(unmade.start + most);
            let batch = ready.take();
            let (taken, made) = rayon::join(
                || batch.map_or(Ok(ControlFlow::Continue(())), |batch| take(&batch)),
                || if wanted.is_empty() { Ok(Vec::new()) } else { source.next(self, wanted) },
            );
            if taken?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            let made = made?;
            if made.is_empty() {
                break;
            }
            let runs_made = made.len() as u64 * self.unit.size();
            unmade.start += made.len() as u64;
            unfinished.extend(made);
            let whole_units = unfinished.len() / width;
            let cells = unfinished.drain(..whole_units * width).collect();
            ready = Some(Batch { first_unit: next_unit, variants: width, cells, runs_made });
            next_unit += whole_units as u64;
        }
        Ok(ControlFlow::Continue(()))
    }
}
