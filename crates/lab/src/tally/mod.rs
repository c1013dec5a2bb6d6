//! What is kept of a variant's runs, in memory that does not grow with their number.

mod careers;
mod doubts;
mod stream;
mod tables;
mod walls;

use bottomwell_core::End;
pub(crate) use doubts::doubts;
pub(crate) use stream::Streams;
pub(crate) use tables::write_tables;

use self::{careers::CareerTally, walls::WallTally};
use crate::{
    keep::Keeper,
    metric::Ratio,
    run::{Number, RowFact, Run},
    stats::{Counts, Sums},
    study::{Batch, Study},
};

const LOOT: [RowFact; 2] = [RowFact::Ore, RowFact::Coins];

pub(crate) struct Tally {
    index: usize,
    runs: u64,
    /// Each metric of the summary, paired with the baseline's.
    metrics: Vec<(&'static str, Ratio, Sums)>,
    numbers: [Counts; Number::ALL.len()],
    ends: Vec<Sums>,
    /// The totals of each fact about each earth row.
    depth: Vec<[u64; 9]>,
    /// The sums of squares of each row's ore and coins.
    depth_squares: Vec<[u64; 2]>,
    walls: Vec<WallTally>,
    careers: CareerTally,
    /// Equal for two variants whose every game came out alike.
    fingerprint: u64,
    pub(crate) keeper: Keeper,
}

impl Tally {
    pub(crate) fn new(study: &Study<'_>, index: usize, keeper: Keeper) -> Self {
        let variant = &study.variants[index];
        let played = study.unit.is_played();
        let walls = variant.balance.rules().walls.iter().filter(|_| played);
        Self {
            index,
            runs: 0,
            metrics: Ratio::summary(study.unit)
                .into_iter()
                .map(|(name, ratio)| (name, ratio, Sums::default()))
                .collect(),
            numbers: Default::default(),
            ends: vec![Sums::default(); End::ALL.len()],
            depth: Vec::new(),
            depth_squares: Vec::new(),
            walls: walls.enumerate().map(|(wall, _)| WallTally::new(study, index, wall)).collect(),
            careers: CareerTally::new(variant, study.unit),
            fingerprint: 0,
            keeper,
        }
    }

    pub(crate) fn add(&mut self, study: &Study<'_>, batch: &Batch) {
        let variant = &study.variants[self.index];
        for (unit, cells) in batch.units() {
            let (runs, baseline) = (
                &cells[self.index][..],
                variant.baseline.map(|index| (&study.variants[index], &cells[index][..])),
            );
            for (_, ratio, sums) in &mut self.metrics {
                sums.add(
                    ratio.terms(variant, runs),
                    baseline.map_or([0.0; 2], |(variant, runs)| ratio.terms(variant, runs)),
                );
            }
            for (sums, &end) in self.ends.iter_mut().zip(End::ALL) {
                sums.add(
                    [runs.iter().filter(|run| run.end == end).count() as f64, runs.len() as f64],
                    [0.0; 2],
                );
            }
            let campaign = study.unit.is_career().then_some(unit);
            self.walls.iter_mut().for_each(|wall| wall.add(runs, baseline.map(|it| it.1), campaign));
            self.careers.add(variant, runs);
            for (nth, run) in runs.iter().enumerate() {
                self.add_run(run);
                self.keeper.add((unit, nth), run);
            }
        }
    }

    fn add_run(&mut self, run: &Run) {
        self.runs += 1;
        self.numbers.iter_mut().zip(run.numbers).for_each(|(counts, value)| counts.add(value));
        if self.depth.len() < run.rows.len() {
            self.depth.resize(run.rows.len(), [0; 9]);
            self.depth_squares.resize(run.rows.len(), [0; 2]);
        }
        for ((totals, squares), facts) in self.depth.iter_mut().zip(&mut self.depth_squares).zip(&run.rows) {
            squares
                .iter_mut()
                .zip(LOOT)
                .for_each(|(sum, fact)| *sum += u64::from(facts[fact as usize]).pow(2));
            totals.iter_mut().zip(facts).for_each(|(total, &fact)| *total += u64::from(fact));
        }
        let walls =
            run.meetings.iter().flat_map(|met| [met.hp_left, met.healed, met.timeouts, met.blocked_hits]);
        let all = run
            .numbers
            .into_iter()
            .chain(run.row_totals.map(u64::from))
            .chain(walls)
            .chain([run.career.wallet]);
        self.fingerprint = all.fold(self.fingerprint, |hash, value| {
            (hash.rotate_left(7) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
    }

    pub(crate) fn median_money(&self) -> Option<u64> {
        self.numbers[Number::Money as usize].percentiles([50])[0]
    }
}

/// A column and the two ends of its interval.
fn with_interval(name: &str) -> [String; 3] {
    [name.into(), format!("{name}_ci_low"), format!("{name}_ci_high")]
}
