//! Each metric of the summary, paired with the baseline's.

use bottomwell_results::{
    Metric,
    rows::{Comparison, Summary},
};

use super::Spread;
use crate::{
    measure::{VariantRuns, names::is_measured, terms::terms},
    play::SampleUnit,
    stats::Sums,
};

pub(super) struct MetricTally(Vec<(Metric, Sums)>);

impl MetricTally {
    pub(super) fn new(unit: SampleUnit) -> Self {
        Self(Metric::summary().filter(|it| is_measured(unit, it)).map(|it| (it, Sums::default())).collect())
    }

    pub(super) fn add(&mut self, own: VariantRuns<'_>, baseline: Option<VariantRuns<'_>>) {
        for (metric, sums) in &mut self.0 {
            sums.add_dealt(
                own.stratum,
                terms(metric, own),
                baseline.map_or([0.0; 2], |baseline| terms(metric, baseline)),
            );
        }
    }

    pub(super) fn rows(&self, spread: &Spread) -> Vec<Summary> {
        let row = |(metric, sums): &(Metric, Sums)| Summary {
            metric: metric.clone(),
            n: sums.n(),
            mean: sums.estimate(metric.is_share()),
            percentiles: match metric {
                Metric::Mean(number) => spread.of(*number).percentiles([10, 50, 90]),
                _ => [None; 3],
            },
            against_baseline: comparison(sums, metric.is_share()),
        };
        self.0.iter().map(row).collect()
    }
}

/// Whether it is a change is not known until all the experiment's comparisons are.
pub(super) fn comparison(sums: &Sums, is_share: bool) -> Comparison {
    let (difference, p_value) = sums.difference(is_share);
    Comparison { difference, p_value, changed: None }
}
