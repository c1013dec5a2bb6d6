//! The parallel run: all variants on one batch of seeds, then the next batch.

use std::{collections::HashMap, ops::Range};

use bottomwell_core::{Earth, EarthRow};
use bottomwell_document::Result;
use bottomwell_results::Seeds;
use rayon::prelude::*;

use crate::{
    Variant,
    run::{Run, row_facts},
    seeds,
    watch::Watch,
};

/// About this many runs are in memory at once, twice over.
const RUNS_A_BATCH: u64 = 4096;

/// Told of runs as they finish, from any thread.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// What is repeated independently, and so what intervals count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Game,
    Career { runs: u64 },
    Row { from: u64 },
}

impl Unit {
    pub(crate) fn runs(self) -> u64 {
        if let Self::Career { runs } = self { runs } else { 1 }
    }

    pub(crate) fn is_career(self) -> bool {
        matches!(self, Self::Career { .. })
    }

    /// Whether a bot plays it. Rows are only generated.
    pub(crate) fn is_played(self) -> bool {
        !matches!(self, Self::Row { .. })
    }

    /// Refuses variants whose games might not end in good time.
    pub(crate) fn check_bounded(self, variants: &[Variant]) -> Result<()> {
        variants.iter().filter(|_| self.is_played()).try_for_each(|it| it.check_bounded(self.is_career()))
    }

    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Game => "games",
            Self::Career { .. } => "campaigns",
            Self::Row { .. } => "rows",
        }
    }
}

/// Variants to play on the same seeds.
#[derive(Clone, Copy)]
pub(crate) struct Study<'a> {
    pub(crate) variants: &'a [Variant],
    pub(crate) unit: Unit,
    pub(crate) seeds: &'a Seeds,
}

/// The runs of every variant in some consecutive units.
pub(crate) struct Batch {
    pub(crate) units: Range<u64>,
    /// Unit by unit, and within a unit variant by variant.
    pub(crate) cells: Vec<Vec<Run>>,
}

impl Batch {
    /// Each unit's number, with the runs of each variant in it.
    pub(crate) fn units(&self) -> impl Iterator<Item = (u64, &[Vec<Run>])> {
        self.units
            .clone()
            .zip(self.cells.chunks(self.cells.len() / (self.units.end - self.units.start) as usize))
    }
}

/// Where a worker stands in each variant's earth, so that it need not seek for every row.
type Shafts = HashMap<usize, (u64, Earth, Option<EarthRow>)>;

impl Study<'_> {
    pub(crate) fn play(&self, units: Range<u64>, progress: Progress<'_>) -> Result<Vec<Vec<Run>>> {
        let width = self.variants.len();
        let cells = (0..width * (units.end - units.start) as usize).into_par_iter().with_max_len(32);
        let play = |shafts: &mut Shafts, cell: usize| {
            let runs = self.play_unit(cell % width, units.start + (cell / width) as u64, shafts);
            progress(self.unit.runs());
            runs
        };
        // Collecting in two steps keeps rayon on its path that writes each result in place.
        cells.map_init(Shafts::new, play).collect::<Vec<_>>().into_iter().collect()
    }

    fn play_unit(&self, index: usize, unit: u64, shafts: &mut Shafts) -> Result<Vec<Run>> {
        let variant = &self.variants[index];
        match self.unit {
            Unit::Game => Ok(vec![variant.play_game(seeds::of_game(self.seeds, unit))?]),
            Unit::Career { runs } => {
                variant.play_career((0..runs).map(|run| seeds::of_run(self.seeds, unit, run)), |_| ())
            }
            Unit::Row { from } => {
                let (seed, row) = (seeds::sample_number(self.seeds), from.saturating_add(unit));
                let (_, mut earth, above) =
                    shafts.remove(&index).filter(|shaft| shaft.0 == row).unwrap_or_else(|| {
                        let (earth, above) = crate::rows::shaft(&variant.setup(seed), row);
                        (row, earth, above)
                    });
                let this = earth.next();
                shafts.insert(index, (row.wrapping_add(1), earth, this));
                Ok(this.map(|this| Run::of_row(seed, row_facts(this, above))).into_iter().collect())
            }
        }
    }

    /// Makes each batch while the one before is consumed. Batches are consumed in order, so the
    /// result does not depend on the number of threads.
    pub(crate) fn stream(
        &self,
        units: Range<u64>,
        mut make: impl FnMut(Range<u64>) -> Result<Vec<Vec<Run>>> + Send,
        mut consume: impl FnMut(&Batch) -> Result<()> + Send,
    ) -> Result<()> {
        let size = (RUNS_A_BATCH / (self.variants.len().max(1) as u64 * self.unit.runs())).max(1);
        let mut ranges = units.clone().step_by(size as usize).map(|start| start..units.end.min(start + size));
        let mut made: Option<Batch> = None;
        loop {
            let (next, last) = (ranges.next().filter(|_| !self.variants.is_empty()), made.take());
            let (consumed, making) = rayon::join(
                || last.map_or(Ok(()), |batch| consume(&batch)),
                || next.map(|units| make(units.clone()).map(|cells| Batch { units, cells })).transpose(),
            );
            made = consumed.and(making)?;
            if made.is_none() {
                return Ok(());
            }
        }
    }

    /// Plays every unit for some watches alone.
    pub(crate) fn measure(&self, watches: &mut [Watch], progress: Progress<'_>) -> Result<()> {
        let consume = |batch: &Batch| {
            watches.par_iter_mut().for_each(|watch| watch.add(self, batch));
            Ok(())
        };
        self.stream(0..self.seeds.count(), |units| self.play(units, progress), consume)
    }
}
