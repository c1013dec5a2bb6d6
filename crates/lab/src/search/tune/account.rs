//! What a search came to: its tables, its balance file and its account.

use bottomwell_document::Result;
use bottomwell_results::{Columns, Csv, Question, Reading, Row, TuneSearch};
use itertools::Itertools;

use super::{Offer, Search, Tuning, confirm::Confirmation, trials::Trial};
use crate::{
    design::Scrutiny,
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

impl Search<'_> {
    /// Proposes the design that it stands on.
    pub(super) fn conclude(mut self, confirmations: &[Confirmation], offers: &[Offer]) -> Result<Proposal> {
        let ran_out = self.trials.has_run_out();
        self.trials.reserve = 0;
        self.samples.fill(0);
        // Only what was turned down from the design that is proposed is told.
        self.refusals.clear();
        let best = Confirmation::best_of(confirmations);
        let confirmed =
            best.or(confirmations.iter().find(|it| it.point == self.base && self.passes_all(&self.base)));
        let (beyond_numbers, let_down) = match confirmed {
            Some(Confirmation { let_down: None, .. }) => (Vec::new(), None),
            Some(&Confirmation { let_down: Some(check), .. }) => {
                (Vec::new(), self.faults_found()?.or(Some(self.unmet_check(check))))
            }
            None => self.look_into_the_miss()?,
        };
        let reasons = self.find_reasons()?;
        let point = self.base.clone();
        let heading = match best {
            Some(_) => "Meets every check of the plan.",
            None => "The nearest miss: this does NOT meet every check of the plan.",
        };
        let mut proposal = Proposal::new(self.trials.plan, &self.space().edits(&point), heading);
        // Its result is of a sample that it was not chosen on. For a miss that passes on the plan's own, that is the one
        // that let it down.
        for (index, spec) in proposal.plan.specs.iter_mut().enumerate() {
            spec.seeds = self.trials.seeds(index, Scrutiny::Whole, confirmed.map_or(0, |it| it.sample));
            spec.precision = None;
        }
        let today = self.space().today();
        let before = self.checks().filter_map(|check| self.trials.reading(&today, check, Scrutiny::Whole, 0));
        let before = before.map(|it| Reading {
            value: Some(it.estimate.value).filter(|it| it.is_finite()),
            verdict: it.verdict,
        });
        let is_moved = |key: &usize| self.trials.all.iter().any(|trial| trial.point[*key] != today[*key]);
        let account = TuneSearch {
            keys: today.len(),
            moved: (0..today.len()).filter(is_moved).count(),
            ran_out,
            samples: best.map_or(0, |best| best.played),
            passed: best.map_or(0, |best| best.passed),
            has_room: best.is_some_and(Confirmation::has_room),
            let_down,
            reasons,
            beyond_numbers,
            conflict: if best.is_some() { Vec::new() } else { self.conflict(&point) },
            was_audited: point != today && self.audits()?,
            refusals: self.refusals.iter().unique_by(|it| &it.key).cloned().collect(),
        };
        proposal.plan.question = Question::Tune {
            met: best.is_some(),
            trials: self.trials.all.len(),
            before: before.collect(),
            search: Some(Box::new(account)),
        };
        let (table, levers) =
            (self.table(confirmations), offers.iter().map(|it| it.row.clone()).collect_vec());
        proposal.complete = Box::new(move |outcome| {
            outcome.other_tables.push((Tuning::TABLE, table.clone()));
            outcome.levers.clone_from(&levers);
        });
        Ok(proposal)
    }

    fn table(&self, confirmations: &[Confirmation]) -> Csv {
        let row = |(number, trial): (u64, &Trial)| {
            let check = |(index, name): (usize, &String)| match self.trials.best_reading(trial, index) {
                Some(reading) => (name.clone(), reading.estimate.value, reading.verdict.name().into()),
                None => (name.clone(), f64::NAN, String::new()),
            };
            let is_whole = |group: usize| {
                trial.readings.keys().any(|it| it.group == group && it.scrutiny == Scrutiny::Whole)
            };
            let stage =
                match confirmations.iter().filter(|it| it.point == trial.point).map(|it| it.passed).max() {
                    _ if !trial.is_valid => "invalid",
                    Some(0) => "unconfirmed",
                    Some(_) => "confirmed",
                    None if self.groups().all(is_whole) => "played",
                    None => "screened",
                };
            let value = |(index, key): (usize, &super::Key)| {
                (key.name.clone(), self.space().label(&trial.point, index).into())
            };
            TrialRow {
                trial: number,
                values: self.space().keys.iter().enumerate().map(value).collect(),
                stage: stage.into(),
                change: self.space().size(&trial.point),
                shortfall: self.shortfall(&trial.point),
                checks: self.trials.names.iter().enumerate().map(check).collect(),
            }
        };
        let mut csv = Csv::header(row((0, &self.trials.all[0])));
        for mut row in (1..).zip(&self.trials.all).map(row) {
            csv.row(&mut row);
        }
        csv
    }
}
