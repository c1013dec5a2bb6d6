//! Bounds on each single game or row.

use bottomwell_results::{Bounds, Metric, Relation};

use super::{VariantRuns, terms::value_in};
use crate::play::SampleUnit;

#[derive(Clone, Debug)]
pub(super) struct PerRunBounds {
    bounds: Bounds,
    pub(super) seen: u64,
    pub(super) failed: u64,
    /// The value that is furthest outside the bounds, or nearest to them.
    pub(super) worst: f64,
    /// Where the bounds first failed, and with what value.
    pub(super) first_failure: Option<(String, f64)>,
}

impl PerRunBounds {
    pub(super) fn new(bounds: Bounds) -> Self {
        Self { bounds, seen: 0, failed: 0, worst: f64::NAN, first_failure: None }
    }

    /// Takes in each run of one unit, or the whole career if the metric is of a whole one.
    pub(super) fn add(
        &mut self,
        metric: &Metric,
        own: VariantRuns<'_>,
        other: Option<(VariantRuns<'_>, Relation)>,
        unit: SampleUnit,
        number: u64,
    ) {
        let size = if metric.is_of_careers() { own.runs.len().max(1) } else { 1 };
        for start in (0..own.runs.len()).step_by(size) {
            let value_of = |side: VariantRuns<'_>| match side.runs.get(start..start + size) {
                _ if metric.is_of_careers() => value_in(metric, side),
                Some(runs) => value_in(metric, VariantRuns { runs, ..side }),
                // A career of so many minutes may have fewer runs than the one that it is set against.
                None => f64::NAN,
            };
            let value = match other {
                None => value_of(own),
                Some((other, Relation::Ratio)) => value_of(own) / value_of(other),
                Some((other, Relation::Difference)) => value_of(own) - value_of(other),
            };
            let seed = own.runs[start].seed;
            self.add_value(value, || match unit {
                SampleUnit::Row { from } => format!("seed {seed}, row {}", from.saturating_add(number)),
                SampleUnit::Career(_) => format!("seed {seed} (campaign {number}, run {})", start + 1),
                SampleUnit::Game => format!("seed {seed}"),
            });
        }
    }

    fn add_value(&mut self, value: f64, place: impl FnOnce() -> String) {
        if value.is_nan() {
            return;
        }
        if self.seen == 0 || self.outside(value) > self.outside(self.worst) {
            self.worst = value;
        }
        self.seen += 1;
        if self.outside(value) > 0.0 {
            self.failed += 1;
            self.first_failure.get_or_insert_with(|| (place(), value));
        }
    }

    /// How far a value is outside the bounds; below 0 if it is within them.
    fn outside(&self, value: f64) -> f64 {
        let below = self.bounds.min.map_or(f64::NEG_INFINITY, |min| min - value);
        let above = self.bounds.max.map_or(f64::NEG_INFINITY, |max| value - max);
        below.max(above)
    }
}
