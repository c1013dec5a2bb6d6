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

use super::{Batch, Study, UnitRuns};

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
}

impl Default for LiveSource {
    fn default() -> Self {
        Self::until(Arc::default())
    }
}

impl Source for LiveSource {
    fn next(&mut self, study: &Study<'_>, cells: Range<u64>) -> Result<Vec<UnitRuns>> {
        self.next_by(study, cells, &|cells| study.play(cells))
    }

    fn stop_flag(&self) -> StopFlag {
        self.stop.clone()
    }
}

impl LiveSource {
    /// One that can be cancelled from another thread, by setting `stop`.
    pub fn until(stop: Arc<AtomicBool>) -> Self {
        Self { turn: Duration::from_millis(60), stop: StopFlag(stop) }
    }

    /// Shares one turn's cells out to `play`: games and careers singly, and rows in stretches.
    pub(super) fn next_by(
        &mut self,
        study: &Study<'_>,
        cells: Range<u64>,
        play: &(dyn Fn(Range<u64>) -> Result<Vec<UnitRuns>> + Sync),
    ) -> Result<Vec<UnitRuns>> {
        const LONGEST_TURN: Duration = Duration::from_millis(500);
        let deadline = Instant::now() + self.turn;
        self.turn = LONGEST_TURN.min(2 * self.turn);

        // Reading on in a shaft costs far less than finding a row.
        let stride = if study.unit.is_played() { 1 } else { 512 };
        let unclaimed = AtomicU64::new(cells.start);
        let work = |_| {
            let mut played = Vec::new();
            while Instant::now() < deadline || unclaimed.load(Ordering::Relaxed) == cells.start {
                let first = unclaimed.fetch_add(stride, Ordering::Relaxed);
                if first >= cells.end {
                    break;
                }
                if let Err(stopped) = self.stop.check() {
                    return vec![(first, Err(stopped))];
                }
                played.push((first, play(first..cells.end.min(first + stride))));
            }
            played
        };
        let workers = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
        let mut played: Vec<_> = workers.flat_map_iter(work).collect();
        played.sort_by_key(|(first, _)| *first);

        let mut made = Vec::new();
        for (_, cells) in played {
            made.extend(cells?);
        }
        Ok(made)
    }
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
