//! What a search came to: its table, its balance file and its account in words.

use bottomwell_document::{Error, Result, Value};
use bottomwell_results::{Rows, decimal};

use super::{Stage, Trial, Tuned, Tuner};
use crate::check::{Reading, Verdict};

impl Tuner<'_> {
    fn check_name(&self, index: usize) -> String {
        let check = &self.job.checks[index];
        let alone = self.job.checks.iter().filter(|other| other.name == check.name).count() == 1;
        if alone {
            check.name.clone()
        } else {
            format!(
                "{} [{}]",
                check.name, self.job.experiments[check.experiment].variants[check.variant].label
            )
        }
    }

    fn table(&self) -> Rows {
        let mut rows = Rows::default();
        let checks = (0..self.job.checks.len())
            .flat_map(|i| [self.check_name(i), format!("{}: verdict", self.check_name(i))]);
        rows.word("trial")
            .texts(self.dials.iter().map(|dial| &dial.key))
            .texts(["stage", "change", "shortfall"])
            .texts(checks)
            .end();
        for (number, trial) in (1..).zip(&self.trials) {
            let stage = ["invalid", "screened", "played", "unconfirmed", "confirmed"][trial.stage as usize];
            rows.whole(number)
                .texts(self.choices(&trial.point).map(|choice| &choice.label))
                .word(stage)
                .number(trial.distance)
                .number(trial.shortfall);
            for reading in (0..self.job.checks.len()).map(|i| trial.readings.get(i)) {
                rows.number(reading.map(|it| it.estimate.value))
                    .word(reading.map_or("", Reading::verdict_name));
            }
            rows.end();
        }
        rows
    }

    /// Which checks no trial met, and which pairs no trial met together.
    fn conflicts(&self, nearest: &Trial) -> Vec<String> {
        let checks = 0..self.job.checks.len();
        let passes =
            |trial: &Trial, i: usize| trial.readings.get(i).is_some_and(|it| it.verdict == Verdict::Pass);
        let ever =
            |wanted: &[usize]| self.trials.iter().any(|trial| wanted.iter().all(|&i| passes(trial, i)));
        let mut lines = Vec::new();
        for i in checks.clone().filter(|&i| !ever(&[i])) {
            let readings = self.trials.iter().filter_map(|trial| trial.readings.get(i));
            let shortfall = |it: &Reading| it.shortfall(self.job.checks[i].bounds, 1.0);
            let best = readings
                .min_by(|a, b| shortfall(a).total_cmp(&shortfall(b)))
                .map(|it| it.estimate.value)
                .filter(|it| it.is_finite());
            lines.push(format!(
                "  no trial met \"{}\"; the nearest value was {}",
                self.check_name(i),
                best.map_or("none".into(), decimal)
            ));
        }
        let pairs = checks
            .clone()
            .flat_map(|i| (0..i).map(move |j| (j, i)))
            .filter(|&(i, j)| ever(&[i]) && ever(&[j]) && !ever(&[i, j]));
        lines.extend(pairs.take(10).map(|(i, j)| {
            format!(
                "  \"{}\" conflicts with \"{}\": each was met, never both",
                self.check_name(i),
                self.check_name(j)
            )
        }));
        if lines.is_empty() {
            let missed: Vec<_> = checks
                .filter(|&i| !passes(nearest, i))
                .map(|i| format!("\"{}\"", self.check_name(i)))
                .collect();
            lines.push(format!(
                "  no two checks conflict alone; the nearest trial missed {}",
                missed.join(", ")
            ));
        }
        lines
    }

    pub(super) fn finish(self) -> Result<Tuned> {
        let best = *self.ranked().first().ok_or_else(|| Error::new("no candidate could be played"))?;
        let (met, count) = (best.stage == Stage::Confirmed, self.trials.len());
        let changes: Vec<_> = self
            .dials
            .iter()
            .zip(self.choices(&best.point))
            .filter_map(|(dial, it)| Some((dial, it, it.change.as_ref()?)))
            .collect();
        let mut lines = match (met, changes.is_empty()) {
            (true, true) => {
                vec!["Today's numbers already meet every check, confirmed on another sample.".into()]
            }
            (true, false) => vec![format!(
                "The smallest change found in {count} trials that meets every check, confirmed on another sample:"
            )],
            (false, _) => [
                vec![format!("None of {count} trials met every check.")],
                self.conflicts(best),
                vec!["The nearest miss:".into()],
            ]
            .concat(),
        };
        lines.extend(changes.iter().map(|(dial, choice, _)| {
            format!("  {}: {} -> {}", dial.key, dial.choices[dial.today].label, choice.label)
        }));
        lines.extend((!met && changes.is_empty()).then(|| "  today's numbers".into()));
        let heading = if met {
            "# Meets every check of the plan."
        } else {
            "# The nearest miss: this does NOT meet every check of the plan."
        };
        let assignments = changes
            .iter()
            .filter(|it| !matches!(it.2.value.value, Value::Null))
            .map(|it| it.2.to_toml() + "\n");
        let account =
            lines.iter().map(|line| bottomwell_document::printable(line)).collect::<Vec<_>>().join("\n");
        let toml = format!("{heading}\n{}", assignments.collect::<String>());
        Ok(Tuned {
            met,
            toml,
            trials: self.table(),
            account,
            plan: self.changed_plan(&best.point, best.sample),
        })
    }
}
