//! What stands in the way of a design that does not pass, or does not pass on every sample.

use bottomwell_document::Result;
use bottomwell_results::{Check, Metric, Objection, Refusal, UnmetCheck, rows::Verdict};
use itertools::Itertools;

use super::{
    search::Search,
    space::Point,
    trials::{Sitting, Trial},
};
use crate::design::Scrutiny;

/// Conflicts are looked for among sets of up to this many checks, and among this many sets of each size.
const MAX_IN_CONFLICT: usize = 4;
const MAX_SETS: usize = 20_000;
/// A skill that is of little use is found out on some samples and not on others, so this many are read for it.
const SAMPLES_FOR_FAULTS: u64 = 16;

/// Whether a check counts the skills or walls that an audit finds at fault, and so names them in its note.
fn counts_faults(check: &Check) -> bool {
    matches!(check.metric.metric, Metric::Audit(_)) && check.passes_by_finding_nothing()
}

impl Search<'_> {
    /// The checks that no lever helps from where it stands. Unless those name the skills that are at fault, any check
    /// that does comes second.
    pub(super) fn look_into_the_miss(&mut self) -> Result<(Vec<UnmetCheck>, Option<UnmetCheck>)> {
        let failing = self.checks().filter(|&check| !self.passes(&self.base, check)).collect_vec();
        if !failing.is_empty() {
            self.probe(&failing)?;
        }
        let mut beyond_numbers = Vec::new();
        for check in failing {
            let refused_before = self.refusals.len();
            let would_help = |it: &Refusal| matches!(it.objection, Objection::OpensExploit { .. });
            let is_helped = !self.best_pulls_for(check)?.is_empty()
                || self.refusals[refused_before..].iter().any(would_help);
            if !is_helped && !self.trials.has_run_out() {
                beyond_numbers.push(self.unmet_check(check));
            }
        }
        let are_named = beyond_numbers.iter().any(|unmet| !unmet.at_fault.is_empty());
        Ok((beyond_numbers, if are_named { None } else { self.faults_found()? }))
    }

    /// A check that does not hold where it stands, with whatever that finds at fault.
    pub(super) fn unmet_check(&self, index: usize) -> UnmetCheck {
        let at_fault = match &self.trials.job.checks()[index].metric.metric {
            Metric::Skill(id, _) => vec![format!("`{id}`")],
            _ => self.faults_of(index),
        };
        UnmetCheck { check: self.trials.names[index].clone(), at_fault }
    }

    /// What a check that counts faults names where it stands, on any sample that it has not passed.
    fn faults_of(&self, check: usize) -> Vec<String> {
        if !counts_faults(&self.trials.job.checks()[check]) {
            return Vec::new();
        }
        let sittings = self.trials.get(&self.base).into_iter().flat_map(|trial| trial.readings.keys());
        let readings =
            sittings.filter_map(|it| self.trials.reading(&self.base, check, Scrutiny::Whole, it.sample));
        let notes = readings.filter(|it| it.verdict != Verdict::Pass).map(|it| &it.note);
        notes.flat_map(|note| note.split_terminator(", ")).sorted().dedup().map(String::from).collect()
    }

    /// The first check that finds fault with some skills or walls on one of several samples, with all that any check finds.
    pub(super) fn faults_found(&mut self) -> Result<Option<UnmetCheck>> {
        let counting = self.trials.job.checks().iter().positions(counts_faults).collect_vec();
        let groups = counting.iter().map(|&check| self.trials.group_of(check));
        let sitting = |(group, sample)| Sitting { group, scrutiny: Scrutiny::Whole, sample };
        self.trials.play([(
            self.base.clone(),
            groups.cartesian_product(0..SAMPLES_FOR_FAULTS).map(sitting).collect(),
        )])?;
        let at_fault = counting.iter().flat_map(|&check| self.faults_of(check)).sorted().dedup().collect();
        let first = counting.into_iter().find(|&check| !self.faults_of(check).is_empty());
        Ok(first.map(|check| UnmetCheck { check: self.trials.names[check].clone(), at_fault }))
    }

    /// The fewest checks, with one that the nearest miss does not pass among them, that each passed in some trial and that
    /// no trial was seen to pass together. Without any one of them, some trial passed the rest.
    pub(super) fn conflict(&self, nearest: &Point) -> Vec<String> {
        let verdicts = |trial: &Trial| {
            self.checks().map(|check| Some(self.trials.best_reading(trial, check)?.verdict)).collect_vec()
        };
        let all = self.trials.all.iter().map(verdicts).unique().collect_vec();
        let is_met = |checks: &[usize]| {
            all.iter().any(|it| checks.iter().all(|&check| it[check] == Some(Verdict::Pass)))
        };
        // A check that never failed is in nobody's way.
        let has_failed = |check: usize| all.iter().any(|it| it[check] == Some(Verdict::Fail));
        let contested = self.checks().filter(|&check| is_met(&[check]) && has_failed(check));
        let contested = contested.sorted_by_key(|&check| self.passes(nearest, check)).collect_vec();
        // Each must have been seen not to pass where all the others did.
        let stands_in_the_way = |checks: &[usize], one: usize| {
            all.iter().any(|it| {
                checks
                    .iter()
                    .all(|&check| it[check].is_some_and(|it| (it == Verdict::Pass) != (check == one)))
            })
        };
        let is_conflict = |checks: &Vec<usize>| {
            !self.passes(nearest, checks[0])
                && !is_met(checks)
                && checks.iter().all(|&one| stands_in_the_way(checks, one))
        };
        let mut sets = (2..=MAX_IN_CONFLICT)
            .flat_map(|size| contested.iter().copied().combinations(size).take(MAX_SETS));
        sets.find(is_conflict)
            .into_iter()
            .flatten()
            .sorted()
            .map(|check| self.trials.names[check].clone())
            .collect()
    }
}
