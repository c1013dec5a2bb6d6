//! What a search came to: its table, its balance file and its account in words.

use bottomwell_document::{counted, listed, printable};
use bottomwell_results::{Columns, Csv, Question, Reading, Row, decimal, rows::Verdict};
use itertools::Itertools;

use super::{Point, Stage, Trial, TunableKey, Tuning};
use crate::{
    measure::CheckResult,
    search::{BalanceSearch, Proposal},
};

/// The account names at most this many checks of a kind, or pairs of them.
const MAX_PAIRS: usize = 10;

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

impl Trial {
    fn passes(&self, check: usize) -> bool {
        self.readings.get(check).is_some_and(|reading| reading.verdict == Verdict::Pass)
    }

    /// A check that is unclear on the few games of a screening may pass on all of them.
    fn may_pass(&self, check: usize) -> bool {
        let is_open = self.readings.get(check).is_some_and(|reading| reading.verdict == Verdict::Unclear);
        self.passes(check) || is_open && self.stage == Stage::Screened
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
        let account = self.account(best, !proposal.plan.changes.is_empty());
        proposal.account = account.join("\n");
        proposal.plan.question = Question::Tune { met, trials: self.trials.len(), before, account };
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

    /// How the search went. Whether it succeeded is for a report to say.
    fn account(&self, best: &Trial, has_changes: bool) -> Vec<String> {
        if best.stage != Stage::Confirmed {
            let sentences = [self.what_was_tried()].into_iter().chain(self.misses(best));
            return sentences.map(|sentence| printable(&sentence).into()).collect();
        }
        let mut sentences =
            vec![format!("That was confirmed on {}.", counted(best.samples_passed, "other sample"))];
        if has_changes && !self.has_many_keys() {
            sentences
                .push(format!("It is the smallest change found in {}.", counted(self.trials.len(), "trial")));
        }
        if !best.has_room {
            sentences.push("No values were found that have room to spare, so another sample may be unclear. More games or wider bounds would help.".into());
        }
        sentences
    }

    fn what_was_tried(&self) -> String {
        let was_moved = |&(key, tunable): &(usize, &TunableKey)| {
            self.trials.iter().any(|trial| trial.point[key] != tunable.today)
        };
        let moved = self.tunables.iter().enumerate().filter(was_moved).count();
        let end = if self.trials.len() >= self.budget { "ran out of trials" } else { "found no better step" };
        let keys = counted(self.tunables.len(), "key");
        format!("The search moved {moved} of {keys}, and {end}. That does not show that no values would do.")
    }

    /// Which checks no trial met, and which pairs no trial met together.
    fn misses(&self, nearest: &Trial) -> Vec<String> {
        let may_be_met = |checks: &[usize]| {
            self.trials.iter().any(|trial| checks.iter().all(|&check| trial.may_pass(check)))
        };
        let all = || 0..self.job.checks().len();
        let met = all().filter(|&check| self.trials.iter().any(|trial| trial.passes(check))).collect_vec();
        let unmet = all().filter(|&check| !may_be_met(&[check])).collect_vec();
        let mut lines = Vec::new();
        for &check in unmet.iter().take(MAX_PAIRS) {
            let name = self.check_name(check);
            lines
                .push(format!("No trial met “{name}”; the nearest value was {}.", self.nearest_value(check)));
        }
        if unmet.len() > MAX_PAIRS {
            lines.push(format!("No trial met {}.", counted(unmet.len() - MAX_PAIRS, "other check")));
        }
        let pairs = met
            .iter()
            .enumerate()
            .flat_map(|(nth, &second)| met[..nth].iter().map(move |&first| [first, second]));
        let apart: Vec<_> = pairs.filter(|pair| !may_be_met(pair)).collect();
        for pair in apart.iter().take(MAX_PAIRS) {
            let [first, second] = pair.map(|check| self.check_name(check));
            lines.push(format!("“{first}” and “{second}” were each met, but by no one trial together."));
        }
        if apart.len() > MAX_PAIRS {
            lines.push(format!("The same goes for {}.", counted(apart.len() - MAX_PAIRS, "more pair")));
        }
        let missed = all()
            .filter(|&check| !nearest.passes(check))
            .map(|check| format!("“{}”", self.check_name(check)));
        lines.push(match listed(missed, MAX_PAIRS).as_str() {
            "" => "The nearest trial passes on the plan’s own seeds, but was not confirmed on others.".into(),
            names => format!("The nearest trial missed {names}."),
        });
        lines
    }

    fn nearest_value(&self, check: usize) -> String {
        let shortfall = |reading: &CheckResult| reading.shortfall(self.job.checks()[check].bounds, 1.0);
        let readings = self.trials.iter().filter_map(|trial| trial.readings.get(check));
        let nearest = readings.min_by(|a, b| shortfall(a).total_cmp(&shortfall(b)));
        nearest
            .map(|reading| reading.estimate.value)
            .filter(|value| value.is_finite())
            .map_or("none".into(), decimal)
    }
}
