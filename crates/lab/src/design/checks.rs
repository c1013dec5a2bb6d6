//! How an experiment follows a check, and what it says of it.

use bottomwell_document::{Result, bail};
use bottomwell_results::{Check, Kind, Length, Metric, Relation, rows::Checked};

use super::Experiment;
use crate::{
    measure::{CheckResult, Estimator, Method, is_of_skills},
    play::SampleUnit,
};

impl Experiment {
    /// Reads a metric's name, as it applies to the variant with this index.
    pub(crate) fn metric(&self, name: &str, variant: usize) -> Result<Metric> {
        if self.kind.is_quick_audit() {
            bail!(
                "a quick audit plays too few games for a verdict, so it cannot be checked",
                help = "leave out `quick`"
            );
        }
        if let (true, Ok(metric @ Metric::Audit(_))) = (self.kind.is_audit(), name.parse()) {
            return Ok(metric);
        }
        let unit = match self.kind {
            Kind::Skills { runs: Some(runs), .. } if is_of_skills(name) => {
                SampleUnit::Career(Length::Runs(runs))
            }
            _ => self.unit(),
        };
        self.variants[variant].metric(name, unit)
    }

    /// The estimator for a check, with its variants at the positions that `position` gives.
    pub(crate) fn estimator(&self, check: &Check, position: impl Fn(usize) -> usize) -> Result<Estimator> {
        let metric_of = |index: usize| self.metric(&check.metric, index);
        let metric = metric_of(check.variant)?;
        if let Some((other, _)) = check.against {
            metric_of(other)?;
        }
        if matches!(metric, Metric::Audit(_)) && (check.every || check.against.is_some()) {
            bail!(
                "`{metric}` is a finding about one variant, so `every`, `relative_to` and `minus` cannot apply to it"
            );
        }
        if check.every && (Method::of(&metric) != Method::Ratio || matches!(metric, Metric::Skill(..))) {
            let name = &check.metric;
            bail!("`{name}` is a figure of all the games together, so `every` cannot apply to it");
        }
        let against = check.against.map(|(other, relation)| (position(other), relation));
        let estimator = Estimator::new(metric, position(check.variant), against);
        Ok(if check.every { estimator.with_every(check.bounds) } else { estimator })
    }

    /// A check's row of the result.
    pub(crate) fn checked(&self, check: &Check, reading: CheckResult) -> Checked {
        let against = |(other, relation): (usize, Relation)| {
            format!("{} {}", relation.words(), self.variants[other].label)
        };
        let in_career = reading.game.and_then(|(_, in_career)| in_career);
        let context = check.context.iter().map(|context| format!("in the context `{context}`"));
        let notes: Vec<_> = context.chain([reading.note]).filter(|note| !note.is_empty()).collect();
        Checked {
            variant: self.variants[check.variant].label.clone(),
            check: check.name.clone(),
            value: reading.estimate,
            min: check.bounds.min.unwrap_or(f64::NAN),
            max: check.bounds.max.unwrap_or(f64::NAN),
            verdict: reading.verdict,
            experiment: self.name.clone(),
            metric: check.metric.clone(),
            against: check.against.map(against).unwrap_or_default(),
            games_needed: reading.needed,
            note: notes.join("; "),
            seed: reading.game.map(|(seed, _)| seed),
            campaign: in_career.map(|(campaign, _)| campaign),
            run: in_career.map(|(_, run)| run),
        }
    }
}
