//! One metric of one variant, alone or set against another, followed as the batches come.

use std::{f64::consts::SQRT_2, ops::ControlFlow};

use bottomwell_document::Result;
use bottomwell_results::{Bounds, Relation};
use rayon::prelude::*;

use super::{Mapping, Metric, Ratio, VariantRuns, per_run_bounds::PerRunBounds};
use crate::{
    play::{Batch, Source, Study},
    stats::{self, Counts, Estimate, Incidence, NEVER, Sums},
};

#[derive(Clone, Debug)]
pub(crate) struct Estimator {
    metric: Metric,
    /// What is measured on the other side, if that is not the same.
    other_metric: Option<Metric>,
    variant: usize,
    against: Option<(usize, Relation)>,
    sums: Sums,
    /// For each side, if the metric is a wall's median.
    times: [Incidence; 2],
    /// For each side, if the metric is a milestone's percentile.
    counts: [Counts; 2],
    /// The runs in each unit.
    runs: u64,
    pub(super) every: Option<PerRunBounds>,
}

/// Plays every unit of a study for some estimators alone.
pub(crate) fn measure(
    study: &Study<'_>,
    source: &mut dyn Source,
    estimators: &mut [Estimator],
) -> Result<()> {
    let mut take = |batch: &Batch| {
        Estimator::add_to_all(estimators, study, batch);
        Ok(ControlFlow::Continue(()))
    };
    study.stream(source, 0..study.seeds.count(), &mut take).map(drop)
}

impl Estimator {
    pub(crate) fn new(metric: Metric, variant: usize, against: Option<(usize, Relation)>) -> Self {
        Self {
            metric,
            other_metric: None,
            variant,
            against,
            sums: Sums::default(),
            times: Default::default(),
            counts: Default::default(),
            runs: 1,
            every: None,
        }
    }

    pub(crate) fn of(ratio: Ratio, variant: usize) -> Self {
        Self::new(Metric::Ratio(ratio), variant, None)
    }

    pub(crate) fn difference(metric: Metric, variant: usize, other: usize) -> Self {
        Self::new(metric, variant, Some((other, Relation::Difference)))
    }

    /// The same, also holding each single game or row to some bounds.
    pub(crate) fn with_every(self, bounds: Bounds) -> Self {
        Self { every: Some(PerRunBounds::new(bounds)), ..self }
    }

    pub(crate) fn with_other_metric(self, metric: Metric) -> Self {
        Self { other_metric: Some(metric), ..self }
    }

    /// Whether it is of the runs in which a skill pays for itself.
    pub(super) fn is_payback(&self) -> bool {
        matches!(self.metric, Metric::Mapped(_, Mapping::Inverse))
    }

    /// Whether it values a skill.
    pub(super) fn is_of_a_skill(&self) -> bool {
        matches!(self.metric.ratio(), Some(Ratio::Worth(_) | Ratio::Return(_)))
    }

    pub(crate) fn add_to_all(estimators: &mut [Self], study: &Study<'_>, batch: &Batch) {
        estimators.par_iter_mut().for_each(|estimator| estimator.add(study, batch));
    }

    fn add(&mut self, study: &Study<'_>, batch: &Batch) {
        self.runs = study.unit.runs();
        for (unit, cells) in batch.units() {
            let own = VariantRuns::of(study, cells, self.variant);
            let other =
                self.against.map(|(index, relation)| (VariantRuns::of(study, cells, index), relation));
            let sides = [own].into_iter().chain(other.map(|(side, _)| side));
            match &self.metric {
                Metric::Ratio(ratio) | Metric::Mapped(ratio, _) => {
                    let other_ratio = self.other_metric.as_ref().and_then(Metric::ratio).unwrap_or(ratio);
                    self.sums
                        .add(ratio.terms(own), other.map_or([0.0; 2], |(side, _)| other_ratio.terms(side)));
                    if let Some(every) = &mut self.every {
                        every.add(ratio, own, other, study.unit, unit);
                    }
                }
                Metric::WallMedian { id, pieces } => {
                    let campaign = study.unit.is_career().then_some(unit);
                    for (side, times) in sides.zip(&mut self.times) {
                        for met in side.encounters(id) {
                            times.add(
                                if *pieces { met.clear_pieces } else { met.clear_ms },
                                met.fate,
                                campaign,
                            );
                        }
                    }
                }
                Metric::When { milestone, minutes, .. } => {
                    for (side, counts) in sides.zip(&mut self.counts) {
                        counts.add(
                            milestone.reached(side).map_or(NEVER, |at| if *minutes { at.ms } else { at.run }),
                        );
                    }
                }
            }
        }
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let of_side = |side: usize| match &self.metric {
            Metric::Ratio(ratio) => self.sums.estimate(ratio.is_share()),
            Metric::Mapped(_, mapping) => mapping.apply(self.sums.estimate_side(side, false)),
            Metric::WallMedian { .. } => self.times[side].median(),
            Metric::When { percent, minutes: true, .. } => {
                in_minutes(self.counts[side].percentile_estimate(*percent))
            }
            Metric::When { percent, .. } => self.counts[side].percentile_estimate(*percent),
        };
        match (&self.metric, self.against) {
            (_, None) => of_side(0),
            (Metric::Ratio(ratio), Some((_, Relation::Ratio))) => self.sums.ratio(ratio.is_share()),
            (Metric::Ratio(ratio), Some((_, Relation::Difference))) => {
                self.sums.difference(ratio.is_share()).0
            }
            (Metric::Mapped(_, mapping), Some((_, Relation::Ratio))) => mapping.apply(self.sums.ratio(false)),
            (_, Some((_, relation))) => stats::against(of_side(0), of_side(1), relation),
        }
    }

    /// If its units were all alike, so that its interval has no width: the interval that allows for
    /// what they can hide. By the rule of three, up to 3 in n could be one step different.
    pub(super) fn estimate_beyond_equal_values(&self) -> Option<Estimate> {
        let Metric::Ratio(ratio) = &self.metric else { return None };
        let Estimate { value, low, high } = self.estimate();
        if low != high {
            return None;
        }
        let units = self.sums.units_with_a_value();
        let mean_ms = self.sums.totals()[1] / (units * self.runs as f64);
        let step = ratio.milliseconds().map_or(1.0, |ms| ms / mean_ms);
        let hidden = 3.0 / units * step;
        let (reach, least) = match self.against {
            None if value < 0.0 => (hidden, f64::NEG_INFINITY),
            None => (hidden, 0.0),
            Some((_, Relation::Ratio)) => (hidden / self.partner(), 0.0),
            Some((_, Relation::Difference)) => (hidden, f64::NEG_INFINITY),
        };
        Some(Estimate { value, low: (value - reach).max(least), high: value + reach })
    }

    /// The value of the variant that it is set against.
    pub(crate) fn partner(&self) -> f64 {
        self.sums.partner()
    }

    /// The p-value of a difference. For percentiles it is read off the interval, as if normal.
    pub(crate) fn p_value(&self) -> f64 {
        if let Some(ratio) = self.metric.ratio() {
            return self.sums.difference(ratio.is_share()).1;
        }
        let Estimate { value, low, high } = self.estimate();
        if value == 0.0 {
            return 1.0;
        }
        let towards_zero = if value > 0.0 { value - low } else { high - value };
        let error = towards_zero / stats::Z;
        statrs::function::erf::erfc(value.abs() / error / SQRT_2)
    }
}

pub(super) fn in_minutes(ms: Estimate) -> Estimate {
    ms.map(|ms| ms * (1.0 / 60_000.0))
}
