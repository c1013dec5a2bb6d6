//! Bounds on each single game or row.

use bottomwell_results::{Bounds, Metric, Relation, rows::GameRef};

use super::{VariantRuns, terms::value_in};
use crate::play::{Lineup, SampleUnit};

#[derive(Clone, Debug)]
pub(super) struct PerRunBounds {
    bounds: Bounds,
    pub(super) seen: u64,
    pub(super) failed: u64,
    /// How many values are outside the bounds so far, but have a wait still open that could bring them in.
    pub(super) undecided: u64,
    /// The value that is furthest outside the bounds, or nearest to them.
    pub(super) worst: f64,
    pub(super) first_failure: Option<Failure>,
}

/// A value outside the bounds.
#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub(super) value: f64,
    /// Where it is, in words.
    pub(super) place: String,
    /// Unless it is of a row of earth, or of a whole career.
    pub(super) game: Option<GameRef>,
}

impl PerRunBounds {
    pub(super) fn new(bounds: Bounds) -> Self {
        Self { bounds, seen: 0, failed: 0, undecided: 0, worst: f64::NAN, first_failure: None }
    }

    /// Takes in each run of one unit, or the whole career if the metric is of a whole one.
    pub(super) fn add(
        &mut self,
        metric: &Metric,
        own: VariantRuns<'_>,
        other: Option<(VariantRuns<'_>, Relation)>,
        lineup: &Lineup<'_>,
        number: u64,
    ) {
        let is_of_whole_units = metric.is_of_careers() || !lineup.unit.is_played();
        for start in 0..if is_of_whole_units { 1 } else { own.runs.len() } {
            let value_of = |side: VariantRuns<'_>| match side.runs.get(start..=start) {
                _ if is_of_whole_units => value_in(metric, side),
                Some(runs) => value_in(metric, VariantRuns { runs, ..side }),
                // A career that lasts a number of minutes may have fewer runs than the one that it is set against.
                None => f64::NAN,
            };
            let value = match other {
                None => value_of(own),
                Some((other, Relation::Ratio)) => value_of(own) / value_of(other),
                Some((other, Relation::Difference)) => value_of(own) - value_of(other),
            };
            let could_grow = self.bounds.min.is_some_and(|min| {
                let growth = own.possible_growth(metric);
                value < min
                    && growth > 1.0
                    && (other.is_some() || growth.is_infinite() || value * growth >= min)
            });
            let could_fall = self.bounds.max.is_some_and(|max| value > max)
                && other.is_some_and(|(other, _)| other.possible_growth(metric) > 1.0);
            if could_grow || could_fall {
                self.undecided += 1;
                continue;
            }
            let failure = || {
                let game = (!is_of_whole_units).then(|| lineup.game_ref(number, start, &own.runs[start]));
                let place = match (game, lineup.unit) {
                    (Some(GameRef { seed, place: None }), _) => format!("seed {seed}"),
                    (Some(GameRef { seed, .. }), _) => {
                        format!("seed {seed} (career {number}, run {})", start + 1)
                    }
                    (None, SampleUnit::Row { from }) => {
                        format!("seed {}, row {}", lineup.first_seed(number), from.saturating_add(number))
                    }
                    (None, _) => format!("career {number}"),
                };
                Failure { value, place, game }
            };
            self.add_value(value, failure);
        }
    }

    fn add_value(&mut self, value: f64, failure: impl FnOnce() -> Failure) {
        if value.is_nan() {
            return;
        }
        if self.seen == 0 || self.outside(value) > self.outside(self.worst) {
            self.worst = value;
        }
        self.seen += 1;
        if self.outside(value) > 0.0 {
            self.failed += 1;
            self.first_failure.get_or_insert_with(failure);
        }
    }

    /// How far a value is outside the bounds; below 0 if it is within them.
    fn outside(&self, value: f64) -> f64 {
        let below = self.bounds.min.map_or(f64::NEG_INFINITY, |min| min - value);
        let above = self.bounds.max.map_or(f64::NEG_INFINITY, |max| value - max);
        below.max(above)
    }
}
