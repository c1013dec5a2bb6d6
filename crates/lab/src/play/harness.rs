//! Where runs come from, and how they are handed on in order.

use std::{
    fmt::Debug,
    ops::{ControlFlow, Range},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use bottomwell_document::{Error, Result, error};
use parking_lot::Mutex;
use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::{Batch, Bench, Lineup, Played, RunCache};

/// About this many runs are in memory at once, twice over.
const RUNS_A_BATCH: u64 = 4096;
/// More cells than this keep no thread any busier, and each thread's heap grows with its share of them.
const MAX_CELLS_A_BATCH: u64 = 2048;
/// Play is handed over in turns. They start short, so that a first estimate comes soon.
const FIRST_TURN: Duration = Duration::from_millis(60);
const LONGEST_TURN: Duration = Duration::from_millis(500);

/// Runs that need not be played: those of a journal, of shards, or of recordings.
pub trait Source: Send {
    /// The first of these cells, as far as it has them.
    fn read(&mut self, lineup: &Lineup<'_>, cells: Range<u64>) -> Result<Vec<Played>>;

    /// Takes the cells that had to be played.
    fn keep(&mut self, _cells: &[Played]) -> Result<()> {
        Ok(())
    }

    /// What a step of a search came to, if it has that.
    fn read_step(&self, _key: u128) -> Option<Arc<[u8]>> {
        None
    }

    /// Takes what a step of a search came to.
    fn keep_step(&mut self, _key: u128, _bytes: &[u8]) -> Result<()> {
        Ok(())
    }
}

/// How far some work has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steps {
    /// How many are done.
    pub done: u64,
    /// The most that there will be.
    pub total: u64,
    /// What they are.
    pub unit: &'static str,
}

impl Steps {
    /// The unit of a job's steps.
    pub(crate) const RUNS: &str = "runs";
}

/// What all work runs in. It reads what its source has, plays the rest on every thread, tells of progress, and can be
/// stopped.
pub struct Harness<'a> {
    source: Option<&'a Mutex<dyn Source>>,
    pub(crate) cache: RunCache,
    stop: Arc<AtomicBool>,
    listener: &'a (dyn Fn(Steps) + Sync),
    steps: Mutex<Steps>,
    turn: Mutex<Duration>,
}

impl Default for Harness<'_> {
    fn default() -> Self {
        Self::new(RunCache::for_one_job(), &|_| ())
    }
}

impl<'a> Harness<'a> {
    /// One that plays everything but what `cache` has, and tells `listener` of its progress.
    pub fn new(cache: RunCache, listener: &'a (dyn Fn(Steps) + Sync)) -> Self {
        Self {
            source: None,
            cache,
            stop: Arc::default(),
            listener,
            steps: Mutex::default(),
            turn: FIRST_TURN.into(),
        }
    }

    /// Gives it a source.
    #[must_use]
    pub fn reading(self, source: &'a Mutex<dyn Source>) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Makes its work end with an error once another thread has set `stop`.
    #[must_use]
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// One that stops with it and shares its cache, for games that its source knows nothing of.
    pub(crate) fn apart(&self) -> Harness<'static> {
        Harness::new(self.cache.clone(), &|_| ()).stopped_by(self.stop.clone())
    }

    /// An error if it has been stopped.
    pub(crate) fn check_running(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) { Err(error!("the run was stopped")) } else { Ok(()) }
    }

    /// Tells how far the work has got.
    pub(crate) fn report(&self, done: u64, total: u64, unit: &'static str) {
        let steps = Steps { done, total, unit };
        *self.steps.lock() = steps;
        (self.listener)(steps);
    }

    /// Tells of one more step, if the work is being counted in this unit. An error if it has been stopped.
    pub(crate) fn count(&self, unit: &str) -> Result<()> {
        let mut steps = self.steps.lock();
        if steps.unit == unit {
            steps.done = steps.total.min(steps.done + 1);
            (self.listener)(*steps);
        }
        self.check_running()
    }

    /// Takes one step of a search, unless the cache or the source has what it came to. `inputs` must show all that the
    /// step depends on.
    pub(crate) fn step<T: Serialize + DeserializeOwned>(
        &self,
        inputs: impl Debug,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let key = xxhash_rust::xxh3::xxh3_128(format!("{inputs:?}").as_bytes());
        let known = self.cache.steps.as_ref().and_then(|steps| steps.get(&key));
        let known = known.or_else(|| self.source?.lock().read_step(key));
        if let Some(result) = known.and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            return Ok(result);
        }
        let result = work()?;
        let bytes = postcard::to_stdvec(&result).map_err(Error::new)?;
        if let Some(source) = self.source {
            source.lock().keep_step(key, &bytes)?;
        }
        if let Some(steps) = &self.cache.steps {
            steps.insert(key, bytes.into());
        }
        Ok(result)
    }

    /// Hands every unit of a lineup to `take`, in batches.
    pub(crate) fn stream_all(&self, lineup: &Lineup<'_>, mut take: impl FnMut(&Batch) + Send) -> Result<()> {
        let mut take_and_go_on = |batch: &Batch| {
            take(batch);
            Ok(ControlFlow::Continue(()))
        };
        self.stream(lineup, 0..lineup.seeds.count(), &mut take_and_go_on).map(drop)
    }

    /// Hands some units to `take` in batches, until it breaks. Each batch is made while the one
    /// before is taken. They come in order, so no result depends on their size or on the threads.
    pub(crate) fn stream(
        &self,
        lineup: &Lineup<'_>,
        units: Range<u64>,
        take: &mut (dyn FnMut(&Batch) -> Result<ControlFlow<()>> + Send),
    ) -> Result<ControlFlow<()>> {
        let width = lineup.variants.len();
        let fitting = if lineup.unit.is_played() {
            MAX_CELLS_A_BATCH.min(RUNS_A_BATCH / lineup.unit.size())
        } else {
            RUNS_A_BATCH
        };
        let max_cells = fitting.max(rayon::current_num_threads() as u64);
        let mut unmade = units.start * width as u64..units.end * width as u64;
        let mut next_unit = units.start;
        let mut unfinished = Vec::new();
        let mut ready: Option<Batch> = None;
        while ready.is_some() || !unmade.is_empty() {
            let wanted = unmade.start..unmade.end.min(unmade.start + max_cells);
            let batch = ready.take();
            let (taken, made) = rayon::join(
                || batch.map_or(Ok(ControlFlow::Continue(())), |batch| take(&batch)),
                || if wanted.is_empty() { Ok(Vec::new()) } else { self.read_or_play(lineup, wanted) },
            );
            if taken?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            let made = made?;
            if made.is_empty() {
                break;
            }
            let runs_made = made.len() as u64 * lineup.unit.size();
            unmade.start += made.len() as u64;
            unfinished.extend(made);
            let whole_units = unfinished.len() / width;
            let cells = unfinished.drain(..whole_units * width).collect();
            ready = Some(Batch { first_unit: next_unit, variants: width, cells, runs_made });
            next_unit += whole_units as u64;
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The first of these cells, and as many more as the source has or as one turn can play.
    fn read_or_play(&self, lineup: &Lineup<'_>, cells: Range<u64>) -> Result<Vec<Played>> {
        let Some(source) = self.source else { return self.play_a_turn(lineup, cells) };
        let stored = source.lock().read(lineup, cells.clone())?;
        if !stored.is_empty() {
            return Ok(stored);
        }
        let played = self.play_a_turn(lineup, cells)?;
        source.lock().keep(&played)?;
        Ok(played)
    }

    fn play_a_turn(&self, lineup: &Lineup<'_>, cells: Range<u64>) -> Result<Vec<Played>> {
        let turn = *self.turn.lock();
        *self.turn.lock() = LONGEST_TURN.min(2 * turn);
        let shares_runs = lineup.shares_runs();
        let cache =
            if shares_runs || self.cache.outlasts_a_job() { &self.cache } else { &RunCache::default() };
        lineup.prepare(cells.clone(), cache, || self.check_running())?;
        let deadline = Instant::now() + turn;
        let stride = stride(lineup, shares_runs, cells.end - cells.start);

        let first_claim = cells.start / stride;
        let unclaimed = AtomicU64::new(first_claim);
        let work = |_| {
            let (mut played, mut bench) = (Vec::new(), Bench::default());
            while Instant::now() < deadline || unclaimed.load(Ordering::Relaxed) == first_claim {
                let claim = unclaimed.fetch_add(1, Ordering::Relaxed);
                let own = cells.start.max(claim * stride)..cells.end.min((claim + 1) * stride);
                if own.is_empty() {
                    break;
                }
                let made = self.check_running().and_then(|()| lineup.play(own, cache, &mut bench));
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
}

/// How many of the `cells` a thread claims at once.
fn stride(lineup: &Lineup<'_>, shares_runs: bool, cells: u64) -> u64 {
    /// So much of a turn can be in the hands of one thread.
    const MAX_PIECES: u64 = 200_000;
    /// So many make the cost of a claim small, and take no time that another thread would have to wait.
    const FEW_PIECES: u64 = 1000;
    if !lineup.unit.is_played() {
        // Reading on in a shaft costs far less than finding a row.
        return 512;
    }
    if lineup.variants.iter().any(|variant| !variant.mix.are_all_ours()) {
        return 1;
    }
    let pieces_a_cell = lineup.variants[0].max_pieces(false).max(1).saturating_mul(lineup.unit.size());
    let fair_share = cells / (2 * rayon::current_num_threads() as u64);
    if !shares_runs {
        return (FEW_PIECES / pieces_a_cell).min(fair_share / 8).max(1);
    }
    // Two threads on one seed would each play what the other is about to put in the cache.
    (lineup.variants.len() as u64).min(fair_share).min(MAX_PIECES / pieces_a_cell).max(1)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[derive(Default)]
    struct KeptSteps(HashMap<u128, Arc<[u8]>>);

    impl Source for KeptSteps {
        fn read(&mut self, _: &Lineup<'_>, _: Range<u64>) -> Result<Vec<Played>> {
            Ok(Vec::new())
        }

        fn read_step(&self, key: u128) -> Option<Arc<[u8]>> {
            self.0.get(&key).cloned()
        }

        fn keep_step(&mut self, key: u128, bytes: &[u8]) -> Result<()> {
            self.0.insert(key, bytes.into());
            Ok(())
        }
    }

    #[test]
    fn a_step_is_taken_again_only_with_other_inputs() {
        let (cache, source) = (RunCache::for_many_jobs(), Mutex::new(KeptSteps::default()));
        let cached = || Harness::new(cache.clone(), &|_| ());
        let resumed = || Harness::default().reading(&source);
        for [first, second] in [[cached(), cached()], [resumed(), resumed()]] {
            assert_eq!(first.step("a", || Ok(1)).unwrap(), 1);
            assert_eq!(second.step("a", || Ok(2)).unwrap(), 1);
            assert_eq!(second.step("b", || Ok(3)).unwrap(), 3);
        }
    }
}
