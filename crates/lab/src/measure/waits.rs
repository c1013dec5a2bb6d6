//! Waits for a purchase, and series of tries at a wall. The last of a career may still be open when that ends.

use bottomwell_results::Metric;

use super::VariantRuns;
use crate::{
    play::{Number, Run, in_minutes},
    stats::{Estimate, Fate, Pooled, Sums},
};

/// A career's pay is judged by this many of its latest runs.
const LATEST_RUNS: usize = 8;
/// An open wait may take this many times the runs that the rest of the price needs at that pay.
const SLOWER: f64 = 1.5;

fn minutes(runs: &[Run]) -> f64 {
    in_minutes(runs.iter().map(Run::span_ms).sum::<u64>() as f64)
}

/// Whether a career may end before a metric's value in it is known.
pub(crate) fn can_be_open(metric: &Metric) -> bool {
    matches!(
        metric.inner(),
        Metric::Tries(_)
            | Metric::PurchaseGap
            | Metric::LongestPurchaseGap
            | Metric::LongestPurchaseGapMinutes
    )
}

impl<'a> VariantRuns<'a> {
    /// The runs up to each visit to the shop that buys something, and then those of a wait that is open.
    fn gaps(self) -> impl Iterator<Item = &'a [Run]> {
        self.split_at_last_purchase().0.split_inclusive(|run| !run.career.bought.is_empty())
    }

    /// The runs that reach a wall up to the one that first breaks it, and whether one does.
    fn tries(self, id: &'a str) -> (usize, bool) {
        let first_break = self.encounters(id).position(|met| met.fate == Fate::Broken);
        first_break.map_or_else(|| (self.encounters(id).count(), false), |nth| (nth + 1, true))
    }

    /// Its values of a metric that [can be open](can_be_open), each as far as it got.
    pub(super) fn waits(self, metric: &'a Metric) -> Vec<f64> {
        let idle_runs = |gap: &[Run]| gap.iter().filter(|run| run.career.bought.is_empty()).count() as f64;
        match metric {
            Metric::Tries(id) => Vec::from_iter(Some(self.tries(id).0 as f64).filter(|tries| *tries > 0.0)),
            Metric::LongestPurchaseGap => vec![self.gaps().map(idle_runs).fold(0.0, f64::max)],
            Metric::LongestPurchaseGapMinutes => vec![self.gaps().map(minutes).fold(0.0, f64::max)],
            _ => self.gaps().map(minutes).collect(),
        }
    }

    /// The same values, with an open one at the most that it could come to.
    fn waits_at_most(self, metric: &'a Metric) -> Vec<f64> {
        let mut values = self.waits(metric);
        let Some(last) = values.last_mut() else { return values };
        let open = self.runs.rsplit(|run| !run.career.bought.is_empty()).next().unwrap_or_default();
        let at_most = match metric {
            Metric::Tries(id) if self.tries(id).1 => 0.0,
            Metric::Tries(_) => f64::INFINITY,
            _ if self.variant.standing_after(self.runs).skills_owned == self.variant.skills_in_all() => 0.0,
            Metric::PurchaseGap if open.is_empty() => 0.0,
            Metric::LongestPurchaseGap => open.len() as f64 + self.most_until_a_purchase().0 - 1.0,
            _ => minutes(open) + self.most_until_a_purchase().1,
        };
        *last = last.max(at_most);
        values
    }

    /// How many times as great its value of a metric could become, once a wait that is open has ended.
    pub(super) fn possible_growth(self, metric: &'a Metric) -> f64 {
        if !can_be_open(metric) {
            return 1.0;
        }
        let [now, at_most] =
            [self.waits(metric), self.waits_at_most(metric)].map(|it| it.iter().sum::<f64>());
        if at_most > now { at_most / now } else { 1.0 }
    }

    /// The most runs, and minutes, that it could take to buy again. Both are endless unless only money is lacking.
    fn most_until_a_purchase(self) -> (f64, f64) {
        let latest = &self.runs[self.runs.len().saturating_sub(LATEST_RUNS)..];
        let pay = latest.iter().map(|run| run.numbers[Number::RepeatMoney] as f64).sum::<f64>()
            / latest.len() as f64;
        let Some((_, price)) = self.variant.awaited(self.member, self.runs).skill else {
            return (f64::INFINITY, f64::INFINITY);
        };
        let lacking = price.saturating_sub(self.variant.standing_after(self.runs).wallet);
        let runs = (SLOWER * lacking as f64 / pay).ceil().max(1.0);
        (runs, runs * minutes(latest) / latest.len() as f64)
    }
}

/// One variant's values of a metric, with each open one at the most that it could come to.
#[derive(Clone, Debug, Default)]
pub(super) struct AtMost {
    sums: Sums,
    values: Pooled,
    /// How many careers have a value that could grow.
    pub(super) open: u64,
    /// The greatest mean of any one career.
    pub(super) greatest: f64,
}

impl AtMost {
    pub(super) fn add(&mut self, metric: &Metric, career: VariantRuns<'_>) {
        let values = career.waits_at_most(metric.inner());
        self.open += u64::from(values != career.waits(metric.inner()));
        let (sum, count) = (values.iter().sum::<f64>(), values.len() as f64);
        self.greatest = self.greatest.max(sum / count);
        if sum.is_finite() {
            self.sums.add_dealt(career.stratum, [sum, count], [0.0; 2]);
        }
        pool(&mut self.values, metric, &values);
    }

    /// With an interval `wider` times the usual.
    pub(super) fn estimate(&self, metric: &Metric, wider: f64) -> Estimate {
        match metric {
            Metric::Percentile(_, percent) => self.values.percentile_within(*percent, wider),
            _ if self.greatest.is_infinite() => Estimate::exactly(f64::INFINITY),
            _ => self.sums.estimate(false).widened(wider),
        }
    }
}

/// Adds what one game or career gives a percentile.
pub(super) fn pool(pooled: &mut Pooled, metric: &Metric, values: &[f64]) {
    if *metric.inner() == Metric::PurchaseGap {
        pooled.add_together(values);
    } else {
        values.iter().for_each(|&value| pooled.add_one(value));
    }
}
