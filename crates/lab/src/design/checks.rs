//! How an experiment follows a check, and what it says of it.

use bottomwell_document::{Result, bail};
use bottomwell_results::{Check, Metric, Relation, rows::Checked};

use super::Experiment;
use crate::measure::{CheckResult, Estimator, Method};

impl Experiment {
    /// Refuses a check that cannot be made.
    pub(crate) fn check_possible(&self, check: &Check) -> Result<()> {
        for variant in check.variants() {
            self.study.check_metric(&check.metric, &self.variants[variant], self.unit)?;
        }
        let metric = &check.metric.metric;
        if matches!(metric, Metric::Audit(_)) && (check.every || check.against.is_some()) {
            bail!(
                "`{metric}` is a finding about one variant, so `every`, `relative_to` and `minus` cannot apply to it"
            );
        }
        if check.every && (Method::of(metric) != Method::Ratio || metric.is_of_skills()) {
            let name = &check.metric.name;
            bail!("`{name}` is a figure of all the games together, so `every` cannot apply to it");
        }
        Ok(())
    }

    /// The estimator for a check on its own variants.
    pub(crate) fn estimator(&self, check: &Check) -> Result<Estimator> {
        self.check_possible(check)?;
        let estimator = Estimator::new(check.metric.metric.clone(), check.variant, check.against)
            .allowing_for_open_waits();
        Ok(if check.every { estimator.with_every(check.bounds) } else { estimator })
    }

    /// A check's row of the result.
    pub(crate) fn checked(&self, check: &Check, reading: CheckResult) -> Checked {
        let against = |(other, relation): (usize, Relation)| {
            format!("{} {}", relation.words(), self.variants[other].label)
        };
        let place = reading.game.and_then(|game| game.place);
        let context = check.context.iter().map(|context| format!("in the context `{}`", context.name()));
        let notes: Vec<_> = context.chain([reading.note]).filter(|note| !note.is_empty()).collect();
        Checked {
            variant: self.variants[check.variant].label.clone(),
            check: check.name.clone(),
            value: reading.estimate,
            min: check.bounds.min.unwrap_or(f64::NAN),
            max: check.bounds.max.unwrap_or(f64::NAN),
            verdict: reading.verdict,
            experiment: self.name.clone(),
            metric: check.metric.name.clone(),
            against: check.against.map(against).unwrap_or_default(),
            games_needed: reading.needed,
            note: notes.join("; "),
            seed: reading.game.map(|game| game.seed),
            campaign: place.map(|place| place.campaign),
            run: place.map(|place| place.run),
        }
    }
}
