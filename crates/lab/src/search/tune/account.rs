//! What a search came to: its table, its balance file and its account.

use bottomwell_results::{Columns, Csv, Question, Reading, Row, TuneSearch, rows::Verdict};
use itertools::Itertools;

use super::{Point, Stage, Trial, TunableKey, Tuning};
use crate::{
    measure::CheckResult,
    search::{BalanceSearch, Proposal},
};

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

impl Tuning<'_> {
    /// `best` is the point of one of its trials.
    pub(super) fn finish(self, best: &Point) -> Proposal {
        let ranked = self.ranked();
        let trial_at = |point: &Point| ranked.iter().copied().find(|trial| trial.point == *point);
        let best = trial_at(best).unwrap_or(ranked[0]);
        let met = best.stage == Stage::Confirmed;
        let heading = if met {
            "Meets every check of the plan."
        } else {
            "The nearest miss: this does NOT meet every check of the plan."
        };
        let mut proposal = Proposal::new(self.plan, &self.edits_at(&best.point), heading);
        for (spec, seeds) in proposal.plan.specs.iter_mut().zip(best.confirming_seeds.iter().flatten()) {
            spec.seeds = seeds.clone();
            spec.precision = None;
        }
        let reading = |it: &CheckResult| Reading {
            value: Some(it.estimate.value).filter(|value| value.is_finite()),
            verdict: it.verdict,
        };
        let before = trial_at(&self.today()).iter().flat_map(|today| &today.readings).map(reading).collect();
        let search = Some(self.account(best));
        proposal.plan.question = Question::Tune { met, trials: self.trials.len(), before, search };
        let table = self.table();
        proposal.complete = Box::new(move |outcome| outcome.other_tables.push((Self::TABLE, table.clone())));
        proposal
    }

    /// A check's name, with whatever tells it from others of that name.
    fn check_name(&self, index: usize) -> String {
        let check = &self.job.checks()[index];
        let namesakes = || self.job.checks().iter().filter(|other| other.name == check.name);
        let mut apart = Vec::new();
        if namesakes().any(|other| other.metric != check.metric) {
            apart.push(check.metric.name.as_str());
        }
        if namesakes().filter(|other| other.metric == check.metric).count() > 1 {
            apart.push(&self.job.experiment(check.experiment).variants[check.variant].label);
        }
        if apart.is_empty() { check.name.clone() } else { format!("{} [{}]", check.name, apart.join(" in ")) }
    }

    fn table(&self) -> Csv {
        let names: Vec<_> = (0..self.job.checks().len()).map(|index| self.check_name(index)).collect();
        let row = |(number, trial): (u64, &Trial)| {
            let check = |(index, name): (usize, &String)| match trial.readings.get(index) {
                Some(reading) => (name.clone(), reading.estimate.value, reading.verdict.name().into()),
                None => (name.clone(), f64::NAN, String::new()),
            };
            let values = self.tunables.iter().zip(self.choices(&trial.point));
            TrialRow {
                trial: number,
                values: values.map(|(tunable, choice)| (tunable.key.clone(), choice.label.clone())).collect(),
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

    fn account(&self, best: &Trial) -> TuneSearch {
        let was_moved = |&(key, tunable): &(usize, &TunableKey)| {
            self.trials.iter().any(|trial| trial.point[key] != tunable.today)
        };
        let played =
            || self.trials.iter().map(|trial| &trial.readings).filter(|readings| !readings.is_empty());
        let has = |readings: &[CheckResult], check: usize, verdict| {
            readings.get(check).is_some_and(|it| it.verdict == verdict)
        };
        let one_always_fails =
            |checks: &[usize]| played().all(|it| checks.iter().any(|&check| has(it, check, Verdict::Fail)));
        let all = 0..self.job.checks().len();
        let always_fails = |check: &usize| one_always_fails(&[*check]);
        let passed = all.clone().filter(|&check| played().any(|it| has(it, check, Verdict::Pass)));
        let conflict = passed.array_combinations().find(|pair: &[usize; 2]| one_always_fails(pair));
        TuneSearch {
            keys: self.tunables.len(),
            moved: self.tunables.iter().enumerate().filter(was_moved).count(),
            ran_out: self.trials.len() >= self.budget,
            samples: best.samples_passed,
            has_room: best.has_room,
            always_failed: all.filter(always_fails).map(|check| self.check_name(check)).collect(),
            conflict: conflict.map(|pair| pair.map(|check| self.check_name(check))),
        }
    }
}
