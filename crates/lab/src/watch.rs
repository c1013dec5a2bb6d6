//! One metric of one variant, alone or set against another, followed as the batches come.

use bottomwell_results::{Bounds, Relation};

use crate::{
    Variant,
    metric::{Metric, Ratio, meetings},
    run::Run,
    stats::{Counts, Estimate, Incidence, NEVER, Sums},
    study::{Batch, Study, Unit},
};

#[derive(Clone, Debug)]
pub(crate) struct Watch {
    metric: Metric,
    variant: usize,
    against: Option<(usize, Relation)>,
    pub(crate) sums: Sums,
    times: [Incidence; 2],
    counts: [Counts; 2],
    pub(crate) every: Option<Every>,
}

/// Bounds on each single game or row.
#[derive(Clone, Debug)]
pub(crate) struct Every {
    pub(crate) bounds: Bounds,
    pub(crate) seen: u64,
    pub(crate) failed: u64,
    /// The value that is furthest outside the bounds, or nearest to them, with how far outside.
    pub(crate) worst: Option<(f64, f64)>,
    /// Where the bounds first failed, and with what value.
    pub(crate) first_failure: Option<(String, f64)>,
}

impl Every {
    pub(crate) fn new(bounds: Bounds) -> Self {
        Self { bounds, seen: 0, failed: 0, worst: None, first_failure: None }
    }

    fn add(&mut self, value: f64, place: impl FnOnce() -> String) {
        if value.is_nan() {
            return;
        }
        let below = self.bounds.min.map_or(f64::NEG_INFINITY, |min| min - value);
        let outside = below.max(self.bounds.max.map_or(f64::NEG_INFINITY, |max| value - max));
        self.seen += 1;
        if self.worst.is_none_or(|(_, worst)| outside > worst) {
            self.worst = Some((value, outside));
        }
        if outside > 0.0 {
            self.failed += 1;
            self.first_failure.get_or_insert_with(|| (place(), value));
        }
    }
}

impl Watch {
    pub(crate) fn new(metric: Metric, variant: usize, against: Option<(usize, Relation)>) -> Self {
        Self {
            metric,
            variant,
            against,
            sums: Sums::default(),
            times: Default::default(),
            counts: Default::default(),
            every: None,
        }
    }

    pub(crate) fn of(ratio: Ratio, variant: usize) -> Self {
        Self::new(Metric::Ratio(ratio), variant, None)
    }

    pub(crate) fn difference(metric: Metric, variant: usize, other: usize) -> Self {
        Self::new(metric, variant, Some((other, Relation::Difference)))
    }

    pub(crate) fn add(&mut self, study: &Study<'_>, batch: &Batch) {
        for (unit, cells) in batch.units() {
            let side = |index: usize| (&study.variants[index], &cells[index][..]);
            let (own, other) = (side(self.variant), self.against.map(|(index, _)| side(index)));
            let sides = [own].into_iter().chain(other);
            match &self.metric {
                Metric::Ratio(ratio) => {
                    self.sums.add(
                        ratio.terms(own.0, own.1),
                        other.map_or([0.0; 2], |other| ratio.terms(other.0, other.1)),
                    );
                    if let Some(every) = &mut self.every {
                        check_each(
                            every,
                            ratio,
                            own,
                            other.zip(self.against.map(|it| it.1)),
                            (study.unit, unit),
                        );
                    }
                }
                Metric::WallMedian { id, pieces } => {
                    for ((variant, runs), times) in sides.zip(&mut self.times) {
                        for met in meetings(variant, runs, id) {
                            times.add(
                                if *pieces { met.clear_pieces } else { met.clear_ms },
                                met.fate,
                                study.unit.is_career().then_some(unit),
                            );
                        }
                    }
                }
                Metric::When { milestone, minutes, .. } => {
                    for ((variant, runs), counts) in sides.zip(&mut self.counts) {
                        counts.add(
                            milestone
                                .reached(variant, runs)
                                .map_or(NEVER, |(run, ms)| if *minutes { ms } else { run }),
                        );
                    }
                }
            }
        }
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let side = |side: usize| match &self.metric {
            Metric::Ratio(ratio) => self.sums.estimate(ratio.is_share()),
            Metric::WallMedian { .. } => self.times[side].median(),
            Metric::When { percent, minutes, .. } => self.counts[side]
                .percentile_estimate(*percent)
                .scaled(if *minutes { 1.0 / 60_000.0 } else { 1.0 }),
        };
        match (&self.metric, self.against) {
            (_, None) => side(0),
            (Metric::Ratio(ratio), Some((_, Relation::Ratio))) => self.sums.ratio(ratio.is_share()),
            (Metric::Ratio(ratio), Some((_, Relation::Difference))) => {
                self.sums.difference(ratio.is_share()).0
            }
            (_, Some((_, relation))) => side(0).against(side(1), relation),
        }
    }

    /// The p-value of a difference. For percentiles it is read off the interval, as if normal.
    pub(crate) fn p_value(&self) -> f64 {
        if let Metric::Ratio(ratio) = &self.metric {
            return self.sums.difference(ratio.is_share()).1;
        }
        let Estimate { value, low, high } = self.estimate();
        let error = if value > 0.0 { value - low } else { high - value } / crate::stats::Z;
        if value == 0.0 {
            1.0
        } else {
            statrs::function::erf::erfc(value.abs() / error / std::f64::consts::SQRT_2)
        }
    }
}

type Side<'a> = (&'a Variant, &'a [Run]);

fn check_each(
    every: &mut Every,
    ratio: &Ratio,
    own: Side<'_>,
    other: Option<(Side<'_>, Relation)>,
    (kind, unit): (Unit, u64),
) {
    let size = if ratio.is_per_run() { 1 } else { own.1.len() };
    for start in (0..own.1.len()).step_by(size.max(1)) {
        let value = |(variant, runs): Side<'_>| match ratio.terms(variant, &runs[start..start + size]) {
            [_, 0.0] => f64::NAN,
            [a, b] => a / b,
        };
        let value = match other {
            None => value(own),
            Some((other, Relation::Ratio)) => value(own) / value(other),
            Some((other, Relation::Difference)) => value(own) - value(other),
        };
        every.add(value, || match kind {
            Unit::Row { from } => format!("seed {}, row {}", own.1[start].seed, from.saturating_add(unit)),
            Unit::Career { .. } => format!("seed {} (campaign {unit}, run {})", own.1[start].seed, start + 1),
            Unit::Game => format!("seed {}", own.1[start].seed),
        });
    }
}
