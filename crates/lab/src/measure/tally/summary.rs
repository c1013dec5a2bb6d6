//! Each metric of the summary, paired with the baseline's.

use bottomwell_results::rows::{Comparison, Summary};

use super::Spread;
use crate::{
    measure::{Ratio, VariantRuns},
    play::SampleUnit,
    stats::Sums,
};

pub(super) struct MetricTally(Vec<(&'static str, Ratio, Sums)>);

impl MetricTally {
    pub(super) fn new(unit: SampleUnit) -> Self {
        Self(Ratio::summary(unit).into_iter().map(|(name, ratio)| (name, ratio, Sums::default())).collect())
    }

    pub(super) fn add(&mut self, own: VariantRuns<'_>, baseline: Option<VariantRuns<'_>>) {
        for (_, ratio, sums) in &mut self.0 {
            sums.add(ratio.terms(own), baseline.map_or([0.0; 2], |baseline| ratio.terms(baseline)));
        }
    }

    pub(super) fn rows(&self, spread: &Spread) -> Vec<Summary> {
        let row = |(name, ratio, sums): &(&str, Ratio, Sums)| Summary {
            metric: (*name).into(),
            n: sums.n(),
            mean: sums.estimate(ratio.is_share()),
            percentiles: match ratio {
                Ratio::Mean(number) => spread.of(*number).percentiles([10, 50, 90]),
                _ => [None; 3],
            },
            against_baseline: comparison(sums, ratio.is_share()),
        };
        self.0.iter().map(row).collect()
    }
}

/// Whether it is a change is not known until all the experiment's comparisons are.
pub(super) fn comparison(sums: &Sums, is_share: bool) -> Comparison {
    let (difference, p_value) = sums.difference(is_share);
    Comparison { difference, p_value, changed: None }
}
