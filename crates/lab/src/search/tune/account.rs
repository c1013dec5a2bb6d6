//! What a search came to: its table, its balance file and its account in words.

use bottomwell_balance::{ADDED_NAMES, BY_ID};
use bottomwell_document::{Assignment, Error, Result, Value, printable};
use bottomwell_results::{Columns, Csv, Row, decimal, rows::Verdict};

use super::{
    Stage, Trial, Tuned, Tuning,
    dial::{Choice, Dial, Route},
};
use crate::measure::Reading;

/// The account names at most this many pairs of checks that were never met together.
const MOST_PAIRS: usize = 10;

/// A row of `trials.csv`.
#[derive(Clone)]
struct TrialRow {
    trial: u64,
    /// Each key with its value.
    values: Vec<(String, String)>,
    stage: String,
    change: f64,
    shortfall: f64,
    /// Each check with its value and its verdict.
    checks: Vec<(String, f64, String)>,
}

impl Row for TrialRow {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.whole("trial", &mut self.trial);
        for (key, value) in &mut self.values {
            columns.text(key, value);
        }
        columns.text("stage", &mut self.stage);
        columns.number("change", &mut self.change);
        columns.number("shortfall", &mut self.shortfall);
        for (name, value, verdict) in &mut self.checks {
            columns.number(name, value);
            columns.text(&format!("{name}: verdict"), verdict);
        }
    }
}

/// A key that a trial has changed.
struct Change<'a> {
    dial: &'a Dial,
    choice: &'a Choice,
    assignment: &'a Assignment,
}

impl Trial {
    fn passes(&self, check: usize) -> bool {
        self.readings.get(check).is_some_and(|reading| reading.verdict == Verdict::Pass)
    }
}

impl Tuning<'_> {
    pub(super) fn finish(self) -> Result<Tuned> {
        let best = *self.ranked().first().ok_or_else(|| Error::new("no candidate could be played"))?;
        let met = best.stage == Stage::Confirmed;
        let changes = self.changes(best);

        let mut plan = self.plan_at(&best.point);
        for (spec, seeds) in plan.specs.iter_mut().zip(best.confirming_seeds.iter().flatten()) {
            spec.seeds = seeds.clone();
            spec.precision = None;
        }
        let as_flag = |change: &Change<'_>| {
            let (key, value) = change.assignment.to_toml();
            format!("{key}={value}")
        };
        let sets: Vec<_> =
            changes.iter().filter(|change| change.dial.route == Route::Flag).map(as_flag).collect();
        Ok(Tuned {
            met,
            toml: balance_file(met, &changes, !sets.is_empty()),
            needs_file: sets.len() < changes.len(),
            sets,
            trials: self.table(),
            account: self.account(best, &changes),
            plan,
        })
    }

    fn changes<'s>(&'s self, trial: &'s Trial) -> Vec<Change<'s>> {
        let choices = self.dials.iter().zip(self.choices(&trial.point));
        choices
            .filter_map(|(dial, choice)| Some(Change { dial, choice, assignment: choice.change.as_ref()? }))
            .collect()
    }

    fn check_name(&self, index: usize) -> String {
        let check = &self.job.checks()[index];
        if self.job.checks().iter().filter(|other| other.name == check.name).count() == 1 {
            return check.name.clone();
        }
        format!("{} [{}]", check.name, self.job.experiment(check.experiment).variants[check.variant].label)
    }

    fn table(&self) -> Csv {
        let names: Vec<_> = (0..self.job.checks().len()).map(|index| self.check_name(index)).collect();
        let row = |(number, trial): (u64, &Trial)| {
            let check = |(index, name): (usize, &String)| match trial.readings.get(index) {
                Some(reading) => (name.clone(), reading.estimate.value, reading.verdict.name().into()),
                None => (name.clone(), f64::NAN, String::new()),
            };
            let values = self.dials.iter().zip(self.choices(&trial.point));
            TrialRow {
                trial: number,
                values: values.map(|(dial, choice)| (dial.key.clone(), choice.label.clone())).collect(),
                stage: trial.stage.name().into(),
                change: trial.distance,
                shortfall: trial.shortfall,
                checks: names.iter().enumerate().map(check).collect(),
            }
        };
        let mut csv = Csv::header(row((0, &self.trials[0])));
        for mut row in (1..).zip(&self.trials).map(row) {
            csv.row(&mut row);
        }
        csv
    }

    fn account(&self, best: &Trial, changes: &[Change<'_>]) -> String {
        let count = self.trials.len();
        let mut lines = Vec::new();
        if best.stage != Stage::Confirmed {
            lines.push(format!("None of {count} trials met every check."));
            lines.extend(self.misses(best));
            lines.push("The nearest miss:".into());
            if changes.is_empty() {
                lines.push("  today's numbers".into());
            }
        } else if changes.is_empty() {
            lines.push("Today's numbers already meet every check, confirmed on another sample.".into());
        } else {
            lines.push(format!("The smallest change found in {count} trials that meets every check, confirmed on another sample:"));
        }
        for Change { dial, choice, .. } in changes {
            lines.push(format!("  {}: {} -> {}", dial.key, dial.choices[dial.today].label, choice.label));
        }
        lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
    }

    /// Which checks no trial met, and which pairs no trial met together.
    fn misses(&self, nearest: &Trial) -> Vec<String> {
        let was_met = |checks: &[usize]| {
            self.trials.iter().any(|trial| checks.iter().all(|&check| trial.passes(check)))
        };
        let (met, unmet): (Vec<_>, Vec<_>) =
            (0..self.job.checks().len()).partition(|&check| was_met(&[check]));
        let mut lines = Vec::new();
        for check in unmet {
            let name = self.check_name(check);
            lines.push(format!(
                "  no trial met \"{name}\"; the nearest value was {}",
                self.nearest_value(check)
            ));
        }
        let pairs = met
            .iter()
            .enumerate()
            .flat_map(|(nth, &second)| met[..nth].iter().map(move |&first| [first, second]));
        let apart: Vec<_> = pairs.filter(|pair| !was_met(pair)).collect();
        for pair in apart.iter().take(MOST_PAIRS) {
            let [first, second] = pair.map(|check| self.check_name(check));
            lines.push(format!("  \"{first}\" and \"{second}\" were each met, but by no one trial together"));
        }
        if apart.len() > MOST_PAIRS {
            lines.push(format!("  the same goes for {} more pairs", apart.len() - MOST_PAIRS));
        }
        if lines.is_empty() {
            let missed = met.iter().filter(|&&check| !nearest.passes(check));
            let missed: Vec<_> = missed.map(|&check| format!("\"{}\"", self.check_name(check))).collect();
            lines.push(format!(
                "  every two checks were met together; the nearest trial missed {}",
                missed.join(", ")
            ));
        }
        lines
    }

    fn nearest_value(&self, check: usize) -> String {
        let shortfall = |reading: &Reading| reading.shortfall(self.job.checks()[check].bounds, 1.0);
        let readings = self.trials.iter().filter_map(|trial| trial.readings.get(check));
        let nearest = readings.min_by(|a, b| shortfall(a).total_cmp(&shortfall(b)));
        nearest
            .map(|reading| reading.estimate.value)
            .filter(|value| value.is_finite())
            .map_or("none".into(), decimal)
    }
}

fn balance_file(met: bool, changes: &[Change<'_>], needs_flags: bool) -> String {
    let heading = match (met, needs_flags) {
        (true, false) => "# Meets every check of the plan.",
        (true, true) => {
            "# These values meet the plan's checks, but as a file they are not enough: use the command that `tune` printed."
        }
        (false, _) => "# The nearest miss: this does NOT meet every check of the plan.",
    };
    let mut text = format!("{heading}\n");
    for change in changes.iter().filter(|change| !matches!(change.assignment.value.value, Value::Null)) {
        let (key, value) = change.assignment.to_toml();
        text += &format!("{key} = {value}\n");
    }
    // Without this, a file's player of such a name would be a new one.
    let is_changed = |name: &&str| {
        changes
            .iter()
            .any(|it| it.assignment.identity(&BY_ID).starts_with(&["players".into(), (*name).into()]))
    };
    for name in ADDED_NAMES.into_iter().filter(is_changed) {
        text += &format!("players.{name}.like = \"{name}\"\n");
    }
    text
}
