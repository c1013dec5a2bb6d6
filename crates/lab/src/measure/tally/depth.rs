//! What each earth row held, over all the runs that revealed it.

use bottomwell_results::rows::Depth;

use super::Spread;
use crate::{
    play::{RowFact, RowTotals, Run, SampleUnit},
    stats::{Estimate, student},
};

#[derive(Clone, Copy, Default)]
struct RowTally {
    totals: RowTotals,
    ore_squares: u64,
    coin_squares: u64,
}

#[derive(Default)]
pub(super) struct DepthTally(Vec<RowTally>);

impl DepthTally {
    pub(super) fn add(&mut self, run: &Run) {
        if self.0.len() < run.rows.len() {
            self.0.resize(run.rows.len(), RowTally::default());
        }
        for (tally, &facts) in self.0.iter_mut().zip(&run.rows) {
            tally.totals.add(facts);
            tally.ore_squares += facts.get(RowFact::Ore).pow(2);
            tally.coin_squares += facts.get(RowFact::Coins).pow(2);
        }
    }

    pub(super) fn rows(&self, spread: &Spread, unit: SampleUnit) -> Vec<Depth> {
        (0..).zip(&self.0).map(|(row, tally)| tally.row(row, spread, unit)).collect()
    }
}

impl RowTally {
    fn row(&self, row: u64, spread: &Spread, unit: SampleUnit) -> Depth {
        let total = |fact: RowFact| self.totals[fact] as f64;
        let n = total(RowFact::Revealed);
        let per_row = |fact: RowFact, squares: u64| {
            let mean = total(fact) / n;
            if unit.is_career() {
                // The runs of one career are not independent.
                return Estimate::without_interval(mean);
            }
            student(mean, (squares as f64 / n - mean * mean).max(0.0) / (n - 1.0), n)
        };
        Depth {
            row,
            revealed: self.totals[RowFact::Revealed],
            revealed_rate: n / spread.runs as f64,
            mined_rate: spread.share(self.totals[RowFact::Mined]),
            ore_per_row: per_row(RowFact::Ore, self.ore_squares),
            coins_per_row: per_row(RowFact::Coins, self.coin_squares),
            holes_per_row: total(RowFact::Holes) / n,
            continuity: total(RowFact::Continues) / total(RowFact::Follows),
            patched_rate: total(RowFact::Patched) / n,
            aligned_rate: total(RowFact::Aligned) / total(RowFact::Follows),
        }
    }
}
