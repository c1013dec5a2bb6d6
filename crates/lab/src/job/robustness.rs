//! How much of a result rests on the model: the same games with weaker players, and with stronger ones.

use bottomwell_document::Result;
use bottomwell_results::{
    Bounds, Check, Figures, NamedMetric, SampleUnit, Seeds,
    rows::{Checked, Robustness},
};
use itertools::Itertools;

use super::JobPart;
use crate::{
    design::{Remarks, Scrutiny},
    limits::times_as_long,
    measure::CheckResult,
    play::Harness,
};

impl JobPart {
    /// Gives each variant its rows of `robustness.csv`. `readings` are those of its checks, on the same `seeds`.
    pub(super) fn add_robustness(
        &self,
        seeds: &Seeds,
        figures: &mut [Figures],
        readings: &[CheckResult],
        harness: &Harness<'_>,
        remarks: &mut Remarks,
    ) -> Result<()> {
        let experiment = &self.experiment;
        if let Some(external) = experiment.variants.iter().flat_map(|variant| variant.mix.externals()).next()
        {
            remarks.note(format!(
                "no weaker or stronger players were tried, since `{}` is not one of ours",
                external.name
            ));
            return Ok(());
        }
        let (mut checks, mut rows) = (Vec::new(), Vec::new());
        for (index, variant) in experiment.variants.iter().enumerate() {
            for (metric, value) in experiment.study.headlines(variant, &figures[index]) {
                rows.push(Robustness { metric: metric.to_string(), value, ..Robustness::default() });
                checks.push(unbounded(index, NamedMetric { name: metric.to_string(), metric }));
            }
        }
        for (check, reading) in self.checks.iter().zip(readings) {
            let Checked { check: name, metric, against, value, verdict, .. } =
                experiment.checked(check, reading.clone());
            let verdict = verdict.name().into();
            rows.push(Robustness {
                metric,
                check: name,
                against,
                value: value.value,
                verdict,
                ..Robustness::default()
            });
            checks.push(check.clone());
        }
        if checks.is_empty() {
            remarks.warn("robustness has no effect here: there is no headline and no check".to_owned());
            return Ok(());
        }
        let [weaker, stronger] = [-1.0, 1.0].map(|sign| {
            self.played_by(sign, &checks)?.read_with_late_arrivals(&rows, seeds, &harness.apart())
        });
        for ((row, check), (weaker, stronger)) in
            rows.into_iter().zip(&checks).zip(weaker?.into_iter().zip(stronger?))
        {
            figures[check.variant].robustness.push(completed(row, [weaker, stronger]));
        }
        figures.iter_mut().for_each(|own| *own = std::mem::take(own).rounded());
        Ok(())
    }

    /// What its checks come to. If a headline's milestone comes in time for the players of the design, as its row says, and
    /// too late for these, it is read again from careers that are twice as long.
    fn read_with_late_arrivals(
        mut self,
        rows: &[Robustness],
        seeds: &Seeds,
        harness: &Harness<'_>,
    ) -> Result<Vec<CheckResult>> {
        let mut readings = self.read_checks(seeds, Scrutiny::Whole, harness)?;
        let is_late = |&nth: &usize| {
            let is_awaited = rows[nth].verdict.is_empty() && self.checks[nth].metric.metric.is_arrival();
            is_awaited && rows[nth].value.is_finite() && readings[nth].estimate.value.is_infinite()
        };
        let late = (0..rows.len()).filter(is_late).collect_vec();
        if !late.is_empty() {
            self.checks = late.iter().map(|&nth| self.checks[nth].clone()).collect();
            self.experiment.unit = SampleUnit::Career(times_as_long(self.experiment.unit.length(), 2));
            // Careers that are past a limit at this length leave the figure unknown.
            let again =
                self.unless_past_a_limit(self.read_checks(seeds, Scrutiny::Whole, harness), harness)?;
            let again = again.unwrap_or_default();
            late.into_iter().zip(again).for_each(|(nth, reading)| readings[nth] = reading);
        }
        Ok(readings)
    }

    /// A copy with other checks, whose players are weaker if `sign` is -1, and stronger if it is 1.
    fn played_by(&self, sign: f64, checks: &[Check]) -> Result<Self> {
        let [pace, wavering] = [Robustness::PACE_PERCENT, Robustness::WAVERING_PERCENT]
            .map(|percent| sign * percent as f64 / 100.0);
        let mut part = Self { checks: checks.into(), ..self.clone() };
        let variants = self.experiment.variants.iter();
        part.experiment.variants = variants
            .map(|it| it.with_players(|profile| profile.scaled(1.0 + pace, 1.0 - wavering)))
            .try_collect()?;
        Ok(part)
    }
}

/// A check that only reads a variant's metric.
fn unbounded(variant: usize, metric: NamedMetric) -> Check {
    Check {
        name: String::new(),
        plan: String::new(),
        experiment: 0,
        variant,
        metric,
        bounds: Bounds { min: None, max: None },
        against: None,
        every: false,
        context: None,
    }
}

fn completed(row: Robustness, others: [CheckResult; 2]) -> Robustness {
    let [weaker, stronger] = others.each_ref().map(|it| it.estimate.value);
    let [weaker_verdict, stronger_verdict] =
        others.map(|it| if row.verdict.is_empty() { String::new() } else { it.verdict.name().into() });
    let values = [row.value, weaker, stronger];
    let is_known = values.iter().all(|value| value.is_finite());
    Robustness {
        weaker,
        stronger,
        low: values.into_iter().fold(f64::NAN, f64::min),
        high: if is_known { values.into_iter().fold(f64::NAN, f64::max) } else { f64::NAN },
        weaker_verdict,
        stronger_verdict,
        ..row
    }
}
