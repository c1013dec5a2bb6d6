//! One metric of one variant, alone or set against another, followed as the batches come.

use std::{f64::consts::SQRT_2, ops::ControlFlow};

use bottomwell_document::Result;
use bottomwell_results::{Bounds, Metric, MilestoneMeasure, Number, Relation};
use rayon::prelude::*;

use super::{
    Method, Milestone, VariantRuns,
    milestone::Reached,
    per_run_bounds::PerRunBounds,
    terms::{milliseconds, terms, wall_value},
};
use crate::{
    play::{Batch, Source, Study},
    stats::{self, Arrivals, Estimate, Incidence, Sums},
};

/// A skill that is valued in single games, rather than where careers buy it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LoadoutPair {
    /// The position of the variant that lacks it.
    pub(crate) without: usize,
    pub(crate) cost: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Estimator {
    metric: Metric,
    /// For each side, if the metric is of a skill that is valued in single games.
    pub(crate) loadouts: [Option<LoadoutPair>; 2],
    variant: usize,
    against: Option<(usize, Relation)>,
    sums: Sums,
    /// For each side, if the metric is a wall's median.
    times: [Incidence; 2],
    /// For each side, if the metric is a milestone's percentile.
    arrivals: [Arrivals; 2],
    /// Whether some career ended with something left to buy, if the metric is the longest gap.
    has_open_gap: bool,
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
    /// From this many units on, the interval of a mean is taken as it is.
    pub(super) const ENOUGH: u64 = 30;

    pub(crate) fn new(metric: Metric, variant: usize, against: Option<(usize, Relation)>) -> Self {
        Self {
            metric,
            loadouts: [None; 2],
            variant,
            against,
            sums: Sums::default(),
            times: Default::default(),
            arrivals: Default::default(),
            has_open_gap: false,
            runs: 1,
            every: None,
        }
    }

    pub(crate) fn difference(metric: Metric, variant: usize, other: usize) -> Self {
        Self::new(metric, variant, Some((other, Relation::Difference)))
    }

    /// Makes it also hold each single game or row to some bounds.
    pub(crate) fn with_every(self, bounds: Bounds) -> Self {
        Self { every: Some(PerRunBounds::new(bounds)), ..self }
    }

    /// Whether it is of the runs in which a skill pays for itself.
    pub(super) fn is_payback(&self) -> bool {
        Method::of(&self.metric) == Method::Inverse
    }

    /// Whether the careers are too short for it to get as far as a bound, though longer ones might.
    pub(super) fn ends_before(&self, bound: f64) -> bool {
        let is_cut_short = self.has_open_gap || self.metric == Metric::RunsWithNothingLeft;
        is_cut_short && self.against.is_none() && bound >= self.runs as f64
    }

    /// Whether it is of the run or the time in which careers get to a milestone.
    pub(super) fn is_an_arrival(&self) -> bool {
        matches!(self.metric, Metric::Milestone(..)) && Method::of(&self.metric) == Method::Percentile
    }

    /// If it is a percentile of arrivals: how many times more careers would tell which side of a bound it is on.
    pub(super) fn times_too_few(&self, bound: f64, is_least: bool) -> Option<f64> {
        let Metric::Milestone(_, MilestoneMeasure::Run(percent)) = self.metric else { return None };
        // Runs are whole, so this asks whether more than `percent` of careers arrive by some run.
        let last_below = if is_least { bound.ceil() - 1.0 } else { bound.floor() };
        let share = self.against.is_none().then(|| self.arrivals[0].share_by(last_below))?;
        let wanted = percent as f64 / 100.0;
        let error = (wanted * (1.0 - wanted) / self.arrivals[0].count() as f64).sqrt();
        Some((stats::Z * error / (share - wanted)).powi(2))
    }

    /// Whether it values a skill.
    pub(super) fn is_of_a_skill(&self) -> bool {
        matches!(self.metric, Metric::Skill(..))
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
            match (Method::of(&self.metric), &self.metric) {
                (Method::Percentile, Metric::Wall(id, measure)) => {
                    let campaign = study.unit.is_career().then_some(unit);
                    for (side, times) in sides.zip(&mut self.times) {
                        for met in side.encounters(id) {
                            times.add(wall_value(*measure, met), met.fate, campaign);
                        }
                    }
                }
                (Method::Percentile, Metric::Milestone(id, measure)) => {
                    let when =
                        |at: Reached| if *measure == MilestoneMeasure::Minutes { at.ms } else { at.run };
                    for (side, arrivals) in sides.zip(&mut self.arrivals) {
                        let reached = Milestone::with_id_reached(id, side);
                        arrivals.add(reached.map(when), when(Reached::after(side.runs)));
                    }
                }
                (method, metric) => {
                    let terms_of = |side: VariantRuns<'_>, loadouts: Option<LoadoutPair>| {
                        let Some(LoadoutPair { without, cost }) = loadouts else {
                            return terms(metric, side);
                        };
                        let [with, without] = [side.runs, &cells[without]]
                            .map(|runs| runs[0].numbers[Number::RepeatMoney] as f64);
                        [with - without, if method == Method::Inverse { cost as f64 } else { 1.0 }]
                    };
                    let of_other = other.map_or([0.0; 2], |(side, _)| terms_of(side, self.loadouts[1]));
                    self.sums.add(terms_of(own, self.loadouts[0]), of_other);
                    self.has_open_gap |=
                        *metric == Metric::LongestPurchaseGap && Milestone::AllSkills.reached(own).is_none();
                    if let Some(every) = &mut self.every {
                        every.add(metric, own, other, study.unit, unit);
                    }
                }
            }
        }
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let method = Method::of(&self.metric);
        let is_share = self.metric.is_share();
        let of_side = |side: usize| match (method, &self.metric) {
            (Method::Ratio, _) => self.sums.estimate(is_share),
            (Method::Inverse | Method::Root(_), _) => method.apply(self.sums.estimate_side(side, false)),
            (_, Metric::Milestone(_, MilestoneMeasure::Run(percent))) => {
                self.arrivals[side].percentile(*percent)
            }
            (_, Metric::Milestone(..)) => in_minutes(self.arrivals[side].percentile(50)),
            _ => self.times[side].median(),
        };
        match (method, self.against) {
            (_, None) => of_side(0),
            (Method::Ratio, Some((_, Relation::Difference))) => self.sums.difference(is_share).0,
            (Method::Percentile, Some((_, relation))) | (_, Some((_, relation @ Relation::Difference))) => {
                stats::against(of_side(0), of_side(1), relation)
            }
            (_, Some((_, Relation::Ratio))) => method.apply(self.sums.ratio(is_share)),
        }
    }

    /// If its units were all alike, so that its interval has no width: the interval that allows for
    /// what they can hide. By the rule of three, up to 3 in n could be one step different.
    pub(super) fn estimate_beyond_equal_values(&self) -> Option<Estimate> {
        let Estimate { value, low, high } = self.estimate();
        if low != high || Method::of(&self.metric) != Method::Ratio {
            return None;
        }
        let units = self.sums.units_with_a_value();
        let mean_ms = self.sums.totals()[1] / (units * self.runs as f64);
        let step = milliseconds(&self.metric).map_or(1.0, |ms| ms / mean_ms);
        let hidden = 3.0 / units * step;
        let (reach, least) = match self.against {
            None if value < 0.0 => (hidden, f64::NEG_INFINITY),
            None => (hidden, 0.0),
            Some((_, Relation::Ratio)) => (hidden / self.partner(), 0.0),
            Some((_, Relation::Difference)) => (hidden, f64::NEG_INFINITY),
        };
        Some(Estimate { value, low: (value - reach).max(least), high: value + reach })
    }

    /// If it is a mean of few units: an interval that allows for a rare one which they may lack. That one is taken
    /// to be as little as nothing, or as much as four times the mean.
    pub(super) fn estimate_beyond_few_values(&self) -> Option<Estimate> {
        let units = self.sums.units_with_a_value();
        let is_a_mean =
            Method::of(&self.metric) == Method::Ratio && !self.metric.is_share() && self.against.is_none();
        let Estimate { value, low, high } = self.estimate();
        let shift = value.abs() * (1.0 / units - 1.0 / Self::ENOUGH as f64);
        (is_a_mean && shift > 0.0 && low < high).then_some(Estimate {
            value,
            low: low - shift,
            high: high + 3.0 * shift,
        })
    }

    /// The value of the variant that it is set against.
    pub(crate) fn partner(&self) -> f64 {
        self.sums.partner()
    }

    /// The p-value of a difference. For percentiles it is read off the interval, as if normal.
    pub(crate) fn p_value(&self) -> f64 {
        if Method::of(&self.metric) != Method::Percentile {
            return self.sums.difference(self.metric.is_share()).1;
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
