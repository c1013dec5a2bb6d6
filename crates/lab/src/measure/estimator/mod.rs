//! One metric of one variant, alone or set against another, followed as the batches come.

mod open_waits;

use std::f64::consts::SQRT_2;

use bottomwell_document::Result;
use bottomwell_results::{Bounds, Metric, MilestoneMeasure, Number, Relation};
use rayon::prelude::*;

use super::{
    Method, Milestone, VariantRuns,
    milestone::Reached,
    per_run_bounds::PerRunBounds,
    terms::{counted_in, ends_too_soon, milliseconds, terms, values_in, wall_value},
    waits::{AtMost, pool},
};
use crate::{
    play::{self, Appraisal, Batch, Harness, Lineup},
    stats::{self, Arrivals, Estimate, Fate, Incidence, PairedPercentile, Pooled, Sums},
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
    /// For each side, if the metric is a percentile of another.
    values: [Pooled; 2],
    /// For each side, if it allows for what open waits could come to.
    at_most: Option<[AtMost; 2]>,
    /// Both sides together, if the metric is any of those three and is set against another variant.
    pairs: PairedPercentile,
    /// For each side, if the metric is of a skill's income in single games: that with it, paired with that without.
    incomes: [Sums; 2],
    /// The most that the metric could have been in the shortest career whose end may have held it down.
    ceiling: f64,
    /// How many careers ended before the run or the minute that it asks about.
    pub(super) cut_short: u64,
    /// About the runs in each unit.
    runs: u64,
    pub(super) every: Option<PerRunBounds>,
}

/// Plays every unit of a lineup for some estimators alone.
pub(crate) fn measure(
    lineup: &Lineup<'_>,
    harness: &Harness<'_>,
    estimators: &mut [Estimator],
) -> Result<()> {
    harness.stream_all(lineup, |batch| Estimator::add_to_all(estimators, lineup, batch))
}

impl Estimator {
    /// From this many units on, the interval of a mean is taken as it is.
    pub(crate) const ENOUGH: u64 = 30;

    pub(crate) fn new(metric: Metric, variant: usize, against: Option<(usize, Relation)>) -> Self {
        Self {
            metric,
            loadouts: [None; 2],
            variant,
            against,
            sums: Sums::default(),
            times: Default::default(),
            arrivals: Default::default(),
            values: Default::default(),
            at_most: None,
            pairs: PairedPercentile::default(),
            incomes: Default::default(),
            ceiling: f64::INFINITY,
            cut_short: 0,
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

    /// Whether it is of the runs or the minutes in which a skill pays for itself.
    pub(super) fn is_payback(&self) -> bool {
        Method::of(&self.metric) == Method::Inverse
    }

    /// Whether the careers are too short for it to get as far as a bound, though longer ones might.
    pub(super) fn ends_before(&self, bound: f64) -> bool {
        self.against.is_none() && self.ceiling.is_finite() && bound >= self.ceiling
    }

    /// Whether it is of the run or the time in which careers get to a milestone.
    pub(super) fn is_an_arrival(&self) -> bool {
        self.metric.is_arrival()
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

    pub(crate) fn add_to_all(estimators: &mut [Self], lineup: &Lineup<'_>, batch: &Batch) {
        estimators.par_iter_mut().for_each(|estimator| estimator.add(lineup, batch));
    }

    fn add(&mut self, lineup: &Lineup<'_>, batch: &Batch) {
        self.runs = lineup.unit.size();
        let method = Method::of(&self.metric);
        for (unit, cells) in batch.units() {
            let own = VariantRuns::of(lineup, cells, self.variant);
            let other =
                self.against.map(|(index, relation)| (VariantRuns::of(lineup, cells, index), relation));
            let sides = [own].into_iter().chain(other.map(|(side, _)| side));
            self.cut_short += u64::from(sides.clone().any(|side| ends_too_soon(&self.metric, side)));
            self.ceiling = self.ceiling.min(ceiling(self.metric.inner(), own));
            for (side, at_most) in sides.clone().zip(self.at_most.iter_mut().flatten()) {
                at_most.add(&self.metric, side);
            }
            if let (Method::Percentile, Some((other, _))) = (method, other) {
                self.pairs.add([&observed(&self.metric, own), &observed(&self.metric, other)]);
            }
            match (method, &self.metric) {
                (_, Metric::Percentile(inner, _)) => {
                    for (side, values) in sides.zip(&mut self.values) {
                        pool(values, inner, &values_in(inner, side));
                    }
                }
                (_, Metric::Skill(_, measure))
                    if counted_in(*measure) == Appraisal::INCOME && self.loadouts[0].is_some() =>
                {
                    for ((side, loadouts), incomes) in
                        sides.zip(self.loadouts.iter().flatten()).zip(&mut self.incomes)
                    {
                        let without = VariantRuns::of(lineup, cells, loadouts.without);
                        incomes.add_dealt(
                            side.stratum,
                            terms(&Metric::Income, side),
                            terms(&Metric::Income, without),
                        );
                    }
                }
                (Method::Percentile, Metric::Wall(id, measure)) => {
                    let campaign = lineup.unit.is_career().then_some(unit);
                    for (side, times) in sides.zip(&mut self.times) {
                        for met in side.encounters(id) {
                            times.add(wall_value(*measure, met), met.fate, campaign);
                        }
                    }
                }
                (Method::Percentile, Metric::Milestone(id, measure)) => {
                    let when = |at: Reached| {
                        if matches!(measure, MilestoneMeasure::Minutes(_)) { at.ms } else { at.run }
                    };
                    for (side, arrivals) in sides.zip(&mut self.arrivals) {
                        let reached = Milestone::with_id_reached(id, side);
                        arrivals.add(reached.map(when), when(Reached::after(side)));
                    }
                }
                (_, metric) => {
                    let terms_of = |side: VariantRuns<'_>, loadouts: Option<LoadoutPair>| {
                        let Some(LoadoutPair { without, cost }) = loadouts else {
                            return terms(metric, side);
                        };
                        let [with, without] = [side.runs, &cells[without].runs]
                            .map(|runs| runs[0].numbers[Number::RepeatMoney] as f64);
                        [with - without, if method == Method::Inverse { cost as f64 } else { 1.0 }]
                    };
                    let of_other = other.map_or([0.0; 2], |(side, _)| terms_of(side, self.loadouts[1]));
                    self.sums.add_dealt(own.stratum, terms_of(own, self.loadouts[0]), of_other);

                    if let Some(every) = &mut self.every {
                        every.add(metric, own, other, lineup, unit);
                    }
                }
            }
        }
    }

    pub(crate) fn estimate(&self) -> Estimate {
        self.estimate_within(1.0)
    }

    /// With an interval `wider` times the usual.
    pub(super) fn estimate_within(&self, wider: f64) -> Estimate {
        self.reaching_open_waits(self.estimate_as_seen(wider), Some(wider))
    }

    /// With each open wait as far as it got.
    fn estimate_as_seen(&self, wider: f64) -> Estimate {
        let method = Method::of(&self.metric);
        let is_share = self.metric.is_share();
        let is_of_incomes = self.incomes[0].n() > 0;
        let of_side = |side: usize| match (method, &self.metric) {
            _ if is_of_incomes => {
                let cost = self.loadouts[side].filter(|_| method == Method::Inverse).map_or(1, |it| it.cost);
                method.apply(
                    self.incomes[side].difference(false).0.widened(wider).map(|worth| worth / cost as f64),
                )
            }
            (_, Metric::Percentile(_, percent)) => self.values[side].percentile_within(*percent, wider),
            (Method::Ratio, _) if is_share => {
                self.sums.estimate(true).widened(wider).map(|end| end.clamp(0.0, 1.0))
            }
            (Method::Ratio, _) => self.sums.estimate(false).widened(wider),
            (Method::Inverse | Method::Root(_), _) => {
                method.apply(self.sums.estimate_side(side, false).widened(wider))
            }
            (_, Metric::Milestone(_, MilestoneMeasure::Run(percent))) => {
                self.arrivals[side].percentile_within(*percent, wider)
            }
            (_, Metric::Milestone(_, MilestoneMeasure::Minutes(percent))) => {
                self.arrivals[side].percentile_within(*percent, wider).map(play::in_minutes)
            }
            _ => self.times[side].median_within(wider),
        };
        match (method, self.against) {
            (_, None) => of_side(0),
            (_, Some((_, relation))) if is_of_incomes => stats::against(of_side(0), of_side(1), relation),
            (Method::Ratio, Some((_, Relation::Difference))) => {
                self.sums.difference(is_share).0.widened(wider)
            }
            (Method::Percentile, Some((_, relation))) => {
                self.pairs.estimate(percent_of(&self.metric), [0, 1].map(of_side), relation, wider)
            }
            (_, Some((_, Relation::Difference))) => {
                let [own, other] = [0, 1].map(of_side);
                if own.value.is_finite() && other.value.is_finite() && other.value > 0.0 {
                    stats::difference_from_ratio(method.apply(self.sums.ratio(false).widened(wider)), other)
                } else {
                    stats::against(own, other, Relation::Difference)
                }
            }
            (_, Some((_, Relation::Ratio))) => method.apply(self.sums.ratio(is_share).widened(wider)),
        }
    }

    /// If its units were all alike, so that its interval has no width: the interval that allows for
    /// what they can hide. By the rule of three, up to 3 in n could be one step different.
    pub(super) fn estimate_beyond_equal_values(&self, estimate: Estimate, wider: f64) -> Option<Estimate> {
        let Estimate { value, low, high } = estimate;
        if low != high || Method::of(&self.metric) != Method::Ratio || self.sums.n() == 0 {
            return None;
        }
        let units = self.sums.units_with_a_value();
        let mean_ms = self.sums.totals()[1] / (units * self.runs as f64);
        let step = milliseconds(&self.metric).map_or(1.0, |ms| ms / mean_ms);
        let hidden = 3.0 * wider * wider / units * step;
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
    pub(super) fn estimate_beyond_few_values(&self, estimate: Estimate) -> Option<Estimate> {
        let units = self.sums.units_with_a_value();
        let is_a_mean =
            Method::of(&self.metric) == Method::Ratio && !self.metric.is_share() && self.against.is_none();
        let Estimate { value, low, high } = estimate;
        let shift = value.abs() * (1.0 / units - 1.0 / Self::ENOUGH as f64);
        (is_a_mean && units > 0.0 && shift > 0.0 && low < high).then_some(Estimate {
            value,
            low: low - shift,
            high: high + 3.0 * shift,
        })
    }

    /// The value of the variant that it is set against.
    pub(crate) fn partner(&self) -> f64 {
        self.sums.partner()
    }

    /// If the metric is over a time: the mean minutes of a unit of the variant that it is set against.
    pub(crate) fn partner_minutes(&self) -> f64 {
        play::in_minutes(self.sums.partner_mean_divisor())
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

/// Which percentile a metric is, if it is estimated as one.
fn percent_of(metric: &Metric) -> u64 {
    match *metric {
        Metric::Percentile(_, percent)
        | Metric::Milestone(_, MilestoneMeasure::Run(percent) | MilestoneMeasure::Minutes(percent)) => {
            percent
        }
        _ => 50,
    }
}

/// What one game or career adds to a metric that is estimated as a percentile, in that metric's unit.
fn observed(metric: &Metric, side: VariantRuns<'_>) -> Vec<(f64, Fate)> {
    let value = match metric {
        Metric::Wall(id, measure) => {
            return side.encounters(id).map(|met| (wall_value(*measure, met) as f64, met.fate)).collect();
        }
        Metric::Milestone(id, measure) => match (Milestone::with_id_reached(id, side), measure) {
            (None, _) => f64::INFINITY,
            (Some(at), MilestoneMeasure::Minutes(_)) => play::in_minutes(at.ms as f64),
            (Some(at), _) => at.run as f64,
        },
        _ => return values_in(metric.inner(), side).into_iter().map(|value| (value, Fate::Broken)).collect(),
    };
    vec![(value, Fate::Broken)]
}

/// The most that a metric could have been in a career whose end may have held it down; otherwise endless.
fn ceiling(metric: &Metric, career: VariantRuns<'_>) -> f64 {
    let is_still_buying = || Milestone::AllSkills.reached(career).is_none();
    match metric {
        // Longer careers would not be played by someone who quits.
        _ if career.has_quit() => f64::INFINITY,
        Metric::RunsWithNothingLeft => career.runs.len() as f64,
        Metric::LongestPurchaseGap if is_still_buying() => career.runs.len() as f64,
        Metric::LongestPurchaseGapMinutes if is_still_buying() => play::in_minutes(career.end().ms as f64),
        _ => f64::INFINITY,
    }
}
