//! What a search came to: its table, its balance file and its account in words.

use bottomwell_document::printable;
use bottomwell_results::{
    Columns, Csv, Question, Reading, Row, decimal,
    rows::{KeyChange, Verdict},
};
use itertools::Itertools;

use super::{Point, Stage, Trial, TunableKey, Tuning};
use crate::{
    measure::CheckResult,
    search::{Proposal, Search},
};

/// The account names at most this many checks of a kind, or pairs of them.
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
        proposal.plan.question = Question::Tune { met, trials: self.trials.len(), before };
        proposal.account = self.account(best, &proposal.plan.changes);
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

    fn account(&self, best: &Trial, changes: &[KeyChange]) -> String {
        let count = self.trials.len();
        let confirmed = match best.samples_passed {
            1 => "confirmed on another sample".into(),
            samples => format!("confirmed on {samples} other samples"),
        };
        let mut lines = Vec::new();
        if best.stage == Stage::Confirmed && !best.has_room {
            lines.push("No values were found that have room to spare, so another sample may be unclear. More games or wider bounds would help.".into());
        }
        if best.stage != Stage::Confirmed {
            lines.push(format!(
                "None of {count} trials met every check. That does not show that no values do."
            ));
            lines.push(format!("  {}", self.what_was_tried()));
            lines.extend(self.misses(best));
            lines.push(
                if changes.is_empty() { "The nearest miss is today's numbers." } else { "The nearest miss:" }
                    .into(),
            );
        } else if changes.is_empty() {
            lines.push(format!("Today's numbers already meet every check, {confirmed}."));
        } else if self.has_many_keys() {
            lines.push(format!("A change found in {count} trials that meets every check, {confirmed}:"));
        } else {
            lines.push(format!(
                "The smallest change found in {count} trials that meets every check, {confirmed}:"
            ));
        }
        lines.iter().map(|line| printable(line)).join("\n")
    }

    fn what_was_tried(&self) -> String {
        let was_moved = |&(key, tunable): &(usize, &TunableKey)| {
            self.trials.iter().any(|trial| trial.point[key] != tunable.today)
        };
        let moved = self.tunables.iter().enumerate().filter(was_moved).count();
        let end = if self.trials.len() >= self.budget { "ran out of trials" } else { "found no better step" };
        format!("it moved {moved} of {} keys, and {end}", self.tunables.len())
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
        for &check in unmet.iter().take(MOST_PAIRS) {
            let name = self.check_name(check);
            lines.push(format!(
                "  no trial met \"{name}\"; the nearest value was {}",
                self.nearest_value(check)
            ));
        }
        if unmet.len() > MOST_PAIRS {
            lines.push(format!("  no trial met {} more checks", unmet.len() - MOST_PAIRS));
        }
        let pairs = met
            .iter()
            .enumerate()
            .flat_map(|(nth, &second)| met[..nth].iter().map(move |&first| [first, second]));
        let apart: Vec<_> = pairs.filter(|pair| !may_be_met(pair)).collect();
        for pair in apart.iter().take(MOST_PAIRS) {
            let [first, second] = pair.map(|check| self.check_name(check));
            lines.push(format!("  \"{first}\" and \"{second}\" were each met, but by no one trial together"));
        }
        if apart.len() > MOST_PAIRS {
            lines.push(format!("  the same goes for {} more pairs", apart.len() - MOST_PAIRS));
        }
        let missed = (0..self.job.checks().len()).filter(|&check| !nearest.passes(check));
        let missed: Vec<_> = missed.map(|check| format!("\"{}\"", self.check_name(check))).collect();
        let rest = missed.len().saturating_sub(MOST_PAIRS);
        lines.push(match (missed.len(), rest) {
            (0, _) => {
                "  the nearest trial passes on the plan's own seeds, but was not confirmed on others".into()
            }
            (_, 0) => format!("  the nearest trial missed {}", missed.join(", ")),
            _ => format!("  the nearest trial missed {} and {rest} more", missed[..MOST_PAIRS].join(", ")),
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
