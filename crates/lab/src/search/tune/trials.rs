//! The designs that a search has tried, and what their checks came to.
//!
//! Checks are read in **groups**, each of which needs games of its own. So a design that is soon seen to be poor costs
//! only the games of one group.

use std::collections::HashMap;

use bottomwell_document::Result;
use bottomwell_results::{AuditMeasure, Check, Metric, Seeds, rows::Verdict};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::space::{Point, Space};
use crate::{
    design::Scrutiny,
    job::Job,
    measure::CheckResult,
    plan::Plan,
    play::{Harness, seeds},
    search::proposal::edited,
    stats::Estimate,
};

/// What progress is counted in.
pub(super) const UNIT: &str = "trials at most";
/// Progress is told after at most this many designs.
const DESIGNS_AT_ONCE: usize = 32;

/// What one check came to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Reading {
    pub(super) estimate: Estimate,
    pub(super) verdict: Verdict,
    pub(super) note: String,
    /// What the search follows, with about the interval that a whole reading would have.
    pub(super) guide: Estimate,
    pub(super) needs_longer_careers: bool,
}

impl Reading {
    /// A whole reading would have an interval `narrower` times as wide as this result's.
    pub(super) fn of(result: CheckResult, narrower: f64) -> Self {
        let CheckResult { estimate, verdict, note, guide, needs_longer_careers, .. } = result;
        Self {
            estimate,
            verdict,
            note,
            guide: guide.unwrap_or(estimate.widened(narrower)),
            needs_longer_careers,
        }
    }
}

/// One reading of one group of checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sitting {
    pub(super) group: usize,
    pub(super) scrutiny: Scrutiny,
    /// Counted from the plan's own.
    pub(super) sample: u64,
}

/// One design that has been tried.
pub(super) struct Trial {
    pub(super) point: Point,
    /// Whether its data is allowed, and its games are within the limits.
    pub(super) is_valid: bool,
    pub(super) readings: HashMap<Sitting, Vec<Reading>>,
}

pub(super) struct Trials<'a> {
    pub(super) plan: &'a Plan,
    /// The plan as it stands.
    pub(super) job: Job,
    /// Those of its checks.
    pub(super) names: Vec<String>,
    pub(super) space: Space,
    /// Each is some indices of the job's checks.
    pub(super) groups: Vec<Vec<usize>>,
    /// For each check, its group and its position in that.
    homes: Vec<(usize, usize)>,
    pub(super) all: Vec<Trial>,
    by_point: HashMap<Point, usize>,
    /// The most designs that may be tried.
    pub(super) budget: usize,
    /// How many of those are kept for later.
    pub(super) reserve: usize,
    pub(super) harness: &'a Harness<'a>,
    /// A digest of all that a reading depends on, besides its design and its sitting.
    inputs: u128,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        job: Job,
        space: Space,
        budget: usize,
        harness: &'a Harness<'a>,
    ) -> Self {
        let games_of = |check: &Check| {
            let metric = &check.metric.metric;
            let search = if let Metric::Audit(measure) = metric { Some(*measure) } else { None };
            // One set of careers shows both the skills that are traps and those that are dead.
            let search =
                search.map(|it| if it == AuditMeasure::DeadSkills { AuditMeasure::Traps } else { it });
            (check.experiment, check.variants().collect_vec(), search, metric.is_of_skills())
        };
        let games = job.checks().iter().map(games_of).collect_vec();
        let groups = games
            .iter()
            .unique()
            .map(|own| games.iter().positions(|it| it == own).collect_vec())
            .collect_vec();
        let mut homes = vec![(0, 0); games.len()];
        for (group, checks) in groups.iter().enumerate() {
            checks.iter().enumerate().for_each(|(position, &check)| homes[check] = (group, position));
        }
        let manifest = job.manifest();
        let inputs = xxhash_rust::xxh3::xxh3_128(serde_json::json!(manifest).to_string().as_bytes());
        let names = manifest.check_names();
        let (all, by_point) = Default::default();
        Self { plan, job, names, space, groups, homes, all, by_point, budget, reserve: 0, harness, inputs }
    }

    pub(super) fn group_of(&self, check: usize) -> usize {
        self.homes[check].0
    }

    pub(super) fn get(&self, point: &Point) -> Option<&Trial> {
        self.by_point.get(point).map(|&index| &self.all[index])
    }

    /// Whether a design may be proposed, as far as is known.
    pub(super) fn may_be_valid(&self, point: &Point) -> bool {
        self.space.keeps_lists_rising(point) && self.get(point).is_none_or(|trial| trial.is_valid)
    }

    pub(super) fn has_run_out(&self) -> bool {
        self.all.len() + self.reserve >= self.budget
    }

    /// What a check came to for a design. None if that has not been read, or cannot be.
    pub(super) fn reading(
        &self,
        point: &Point,
        check: usize,
        scrutiny: Scrutiny,
        sample: u64,
    ) -> Option<&Reading> {
        let (group, position) = self.homes[check];
        let trial = self.get(point).filter(|trial| trial.is_valid)?;
        Some(&trial.readings.get(&Sitting { group, scrutiny, sample })?[position])
    }

    /// The closest reading of a check that a design has had, on the earliest sample that has one.
    pub(super) fn best_reading<'t>(&self, trial: &'t Trial, check: usize) -> Option<&'t Reading> {
        let (group, position) = self.homes[check];
        let own = trial.readings.iter().filter(|(sitting, _)| sitting.group == group && trial.is_valid);
        let best = own.max_by_key(|(sitting, _)| (sitting.scrutiny, std::cmp::Reverse(sitting.sample)));
        best.map(|(_, readings)| &readings[position])
    }

    pub(super) fn plan_at(&self, point: &Point) -> Plan {
        edited(self.plan, &self.space.edits(point))
    }

    /// The seeds of an experiment in a sample, as many as some scrutiny takes.
    pub(super) fn seeds(&self, experiment: usize, scrutiny: Scrutiny, sample: u64) -> Seeds {
        let experiment = self.job.experiment(experiment);
        let (own, fewest) = (experiment.seeds.count(), if experiment.unit.is_career() { 6 } else { 24 });
        let count = match scrutiny {
            Scrutiny::Glance => (own / 16).max(fewest),
            Scrutiny::Look => (own / 4).max(2 * fewest),
            Scrutiny::Whole if sample == 0 => return experiment.seeds.clone(),
            Scrutiny::Whole => own,
        };
        seeds::another(&experiment.seeds, sample, count.min(own))
    }

    /// How many times as wide as a whole reading's the intervals of a group are, at some scrutiny.
    pub(super) fn roughness(&self, group: usize, scrutiny: Scrutiny) -> f64 {
        let experiment = self.job.checks()[self.groups[group][0]].experiment;
        let [all, some] = [Scrutiny::Whole, scrutiny].map(|it| self.seeds(experiment, it, 0).count() as f64);
        (all / some).sqrt()
    }

    /// Holds some sittings of some designs, on every thread. A new design is left out once the budget is spent.
    pub(super) fn play(&mut self, requests: impl IntoIterator<Item = (Point, Vec<Sitting>)>) -> Result<()> {
        let mut wanted: Vec<(usize, Vec<Sitting>)> = Vec::new();
        for (point, sittings) in requests {
            if self.get(&point).is_none() && !self.has_run_out() {
                self.by_point.insert(point.clone(), self.all.len());
                self.all.push(Trial { point: point.clone(), is_valid: true, readings: HashMap::new() });
            }
            let Some(&index) = self.by_point.get(&point) else { continue };
            let is_new = |sitting: &Sitting| {
                !self.all[index].readings.contains_key(sitting)
                    && !wanted.iter().any(|(other, sittings)| *other == index && sittings.contains(sitting))
            };
            let new = sittings.into_iter().unique().filter(is_new).collect_vec();
            if self.all[index].is_valid && !new.is_empty() {
                wanted.push((index, new));
            }
        }
        for batch in wanted.chunks(DESIGNS_AT_ONCE) {
            let read =
                |(index, sittings): &(usize, Vec<Sitting>)| self.read(&self.all[*index].point, sittings);
            let read: Vec<_> = batch.par_iter().with_max_len(1).map(read).collect::<Result<_>>()?;
            for ((index, sittings), readings) in batch.iter().zip(read) {
                let trial = &mut self.all[*index];
                if trial.readings.is_empty() {
                    self.harness.count(UNIT)?;
                }
                trial.is_valid &= readings.is_some();
                trial.readings.extend(sittings.iter().copied().zip(readings.into_iter().flatten()));
            }
        }
        Ok(())
    }

    /// Takes one step of the search for a design, in a harness that may be used beside others.
    pub(super) fn step<T: Serialize + serde::de::DeserializeOwned>(
        &self,
        point: &Point,
        what: impl std::fmt::Debug,
        work: impl FnOnce(&Harness<'_>) -> Result<T>,
    ) -> Result<T> {
        self.harness.check_running()?;
        let edits = self.space.edits(point).iter().map(|edit| edit.assignment.to_toml()).collect_vec();
        self.harness.step((self.inputs, edits, what), || work(&self.harness.apart()))
    }

    /// What some sittings come to. None if the design is not allowed.
    fn read(&self, point: &Point, sittings: &[Sitting]) -> Result<Option<Vec<Vec<Reading>>>> {
        self.step(point, sittings, |harness| {
            let Ok((job, _)) = Job::resolve(&self.plan_at(point)) else { return Ok(None) };
            sittings.par_iter().with_max_len(1).map(|&sitting| self.hold(&job, sitting, harness)).collect()
        })
    }

    fn hold(&self, job: &Job, sitting: Sitting, harness: &Harness<'_>) -> Result<Option<Vec<Reading>>> {
        let checks =
            self.groups[sitting.group].iter().map(|&check| self.job.checks()[check].clone()).collect_vec();
        let read = |scrutiny| {
            job.read_checks(
                &checks,
                &self.seeds(checks[0].experiment, scrutiny, sitting.sample),
                None,
                scrutiny,
                harness,
            )
        };
        let Some(mut results) = read(sitting.scrutiny)? else { return Ok(None) };
        // A whole audit stops playing a tactic once that is surely an exploit, so a look tells better how large it is.
        let is_of_tactics = checks[0].metric.metric == Metric::Audit(AuditMeasure::Advantage);
        if is_of_tactics
            && sitting.scrutiny == Scrutiny::Whole
            && results.iter().all(|it| it.verdict == Verdict::Fail)
        {
            for (result, look) in results.iter_mut().zip(read(Scrutiny::Look)?.into_iter().flatten()) {
                if look.verdict == Verdict::Fail {
                    result.guide = look.guide;
                }
            }
        }
        let narrower = 1.0 / self.roughness(sitting.group, sitting.scrutiny);
        Ok(Some(results.into_iter().map(|result| Reading::of(result, narrower)).collect()))
    }
}
