//! What some purchases were worth, a run and a minute.

use bottomwell_results::rows::{Comparison, SkillLimits, SkillVerdict};

use super::summary::comparison;
use crate::{
    measure::Method,
    play::Appraisal,
    stats::{Estimate, Stratum, Sums},
};

/// Their worth in one metric of money.
#[derive(Clone, Debug, Default)]
pub(super) struct Worth {
    /// What a purchase adds, paired with the metric without it.
    added: Sums,
    /// What they add over what they cost, paired with the baseline's.
    returned: Sums,
}

/// The sum of a value over some purchases, and their number.
pub(super) fn mean_terms(purchases: &[&Appraisal], value: impl Fn(&Appraisal) -> f64) -> [f64; 2] {
    [purchases.iter().map(|it| value(it)).sum(), purchases.len() as f64]
}

impl Worth {
    fn add(&mut self, stratum: Stratum, metric: usize, own: &[&Appraisal], baseline: &[&Appraisal]) {
        let returned = |all: &[&Appraisal]| {
            [mean_terms(all, |it| it.worth(metric))[0], mean_terms(all, |it| it.cost as f64)[0]]
        };
        self.added.add_dealt(
            stratum,
            mean_terms(own, |it| it.worth(metric)),
            mean_terms(own, |it| it.means(metric)[1]),
        );
        self.returned.add_dealt(stratum, returned(own), returned(baseline));
    }

    pub(super) fn added(&self) -> Estimate {
        self.added.estimate(false)
    }

    pub(super) fn payback(&self) -> Estimate {
        Method::Inverse.apply(self.returned.estimate(false)).if_finite()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct WorthTally {
    pub(super) per_run: Worth,
    pub(super) per_minute: Worth,
    run_minutes: Sums,
}

impl WorthTally {
    /// Takes in the purchases of one career, and those of the baseline's.
    pub(super) fn add(&mut self, stratum: Stratum, own: &[&Appraisal], baseline: &[&Appraisal]) {
        self.per_run.add(stratum, Appraisal::REPEAT_MONEY, own, baseline);
        self.per_minute.add(stratum, Appraisal::INCOME, own, baseline);
        self.run_minutes.add(mean_terms(own, Appraisal::run_minutes), [0.0; 2]);
    }

    /// How many purchases there were, and what they cost in all.
    pub(super) fn purchases_and_cost(&self) -> [f64; 2] {
        [self.per_run.added.totals()[1], self.per_run.returned.totals()[1]]
    }

    /// The worth that is judged, and how many of its units of time make a run. It is that a minute, unless the
    /// purchases come from a shard of before version 4, which has no times for them.
    fn judged(&self) -> (&Worth, f64) {
        match self.run_minutes.totals() {
            [minutes, _] if minutes.is_nan() => (&self.per_run, 1.0),
            [minutes, purchases] => (&self.per_minute, minutes / purchases),
        }
    }

    pub(super) fn verdict(&self, limits: SkillLimits) -> SkillVerdict {
        let (worth, run) = self.judged();
        let returned = worth.returned.estimate(false).map(|share| share * run);
        limits.judge(worth.added(), worth.added.partner(), returned)
    }

    pub(super) fn against_baseline(&self) -> Comparison {
        comparison(&self.judged().0.returned, false)
    }
}
