//! What a search that chooses its own values must not do to meet a check: open an exploit, or end careers before the check
//! can fail.

use bottomwell_document::Result;
use bottomwell_results::{
    AuditMeasure, AuditOptions, Check, Kind, Length, Metric, Objection, Refusal, Table,
    rows::{Exploit, TacticKind, TacticVerdict, Verdict},
};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    search::Search,
    space::{Point, Pull},
    trials::Reading,
};
use crate::{
    design::{Scrutiny, Spec},
    job::Job,
    limits::{MAX_RUNS, times_as_long},
    measure::can_be_open,
    plan::Plan,
    play::{Harness, seeds},
};

/// How far careers get is judged by this many. They get as far as today's if they have this share of their skills and walls.
const CAREERS: u64 = 12;
const AS_FAR: f64 = 0.97;
/// Careers that get less far are played again, this many times as long.
const TIMES_AS_LONG: [u64; 3] = [2, 5, 16];
/// If even the longest have less than this share, a check cannot be said to have been put to the same test.
const NEARLY_AS_FAR: f64 = 0.8;

/// What lies between where a design's careers end and where today's do.
#[derive(Serialize, Deserialize)]
enum FurtherOn {
    /// They get as far.
    Nothing,
    /// They do not get there, however long they go on.
    Unreached,
    /// This is what a check comes to in careers that are long enough.
    Read(Reading),
}

impl Search<'_> {
    fn chooses_values(&self) -> bool {
        self.space().keys.iter().any(|key| key.is_auto)
    }

    /// Whether it audits designs itself, as it does unless the plan has a check on exploits.
    pub(super) fn audits(&self) -> Result<bool> {
        let is_on_exploits = |check: &Check| {
            check.metric.metric == Metric::Audit(AuditMeasure::Advantage) && check.bounds.max.is_some()
        };
        Ok(self.chooses_values()
            && !self.trials.job.checks().iter().any(is_on_exploits)
            && self.tactics_at(&self.space().today())?.is_some())
    }

    /// Whether nothing speaks against the design that some pulls lead to. A pull that is to blame is not tried again.
    pub(super) fn allows(&mut self, point: &Point, pulls: &[Pull]) -> Result<bool> {
        if self.objection_to(point)?.is_none() {
            return Ok(true);
        }
        for &pull in pulls {
            let Some(objection) = self.objection_to(&self.pulled(&[pull]))? else { continue };
            self.closed.insert(pull.way());
            self.refusals.push(Refusal { key: self.space().name(pull.lever), objection });
        }
        Ok(false)
    }

    fn objection_to(&self, point: &Point) -> Result<Option<Objection>> {
        if !self.chooses_values() {
            return Ok(None);
        }
        if let Some(check) = self.hidden_failure(point)? {
            return Ok(Some(Objection::HidesFailure { check: self.trials.names[check].clone() }));
        }
        Ok(self.exploit_opened_by(point)?.map(|tactic| Objection::OpensExploit { tactic }))
    }

    /// The worst exploit that a design has and today's lacks, or has surely less of. None unless it audits designs itself.
    pub(super) fn exploit_opened_by(&self, point: &Point) -> Result<Option<TacticKind>> {
        if !self.audits()? {
            return Ok(None);
        }
        let [before, after] = [&self.space().today(), point].map(|point| self.tactics_at(point));
        let (before, after) = (before?.unwrap_or_default(), after?.unwrap_or_default());
        let opened = before.iter().zip(&after).flat_map(|(before, after)| {
            let is_new = |new: &&Exploit| {
                let mut old = before
                    .iter()
                    .filter(|old| old.tactic == new.tactic && old.verdict != TacticVerdict::Fine);
                new.verdict == TacticVerdict::Exploit
                    && old.all(|old| old.advantage_or_endless().high < new.advantage_or_endless().low)
            };
            after.iter().filter(is_new)
        });
        Ok(opened.min_by(|a, b| a.cmp_best_first(b)).map(|row| row.tactic))
    }

    /// What each tactic comes to for each member of the crowd, under the data of the plan's first experiment. None if that
    /// cannot be audited.
    fn tactics_at(&self, point: &Point) -> Result<Option<Vec<Vec<Exploit>>>> {
        self.trials.step(point, "exploits", |harness| {
            let skipped = vec![Table::Orders, Table::DeadEnds, Table::Rewards];
            let audit = Kind::Audit(AuditOptions { quick: false, goal: None, skipped });
            let mut spec = Spec::new(audit, self.trials.plan_at(point).specs.swap_remove(0).stack);
            spec.seeds = seeds::another(&spec.seeds, 0, CAREERS);
            let Ok((job, _)) = Job::resolve(&Plan::of("", spec)) else { return Ok(None) };
            let figures = job.run(harness)?.outcome.figures.into_iter().flatten();
            Ok(Some(figures.map(|figures| figures.exploits).collect()))
        })
    }

    /// A check on the worst that a career meets, which does not pass today and looks better for a design. Once that design's
    /// careers get as far as today's, the check fails, and most of the gain is gone.
    fn hidden_failure(&self, point: &Point) -> Result<Option<usize>> {
        let today = self.space().today();
        for (index, (check, goal)) in self.trials.job.checks().iter().zip(&self.goals).enumerate() {
            let metric = &check.metric.metric;
            let is_of_the_worst =
                check.bounds.max.is_some() && (can_be_open(metric) || matches!(metric, Metric::Audit(_)));
            let before = self
                .trials
                .reading(&today, index, Scrutiny::Whole, 0)
                .filter(|it| it.verdict != Verdict::Pass);
            let Some((before, now)) = before.zip(self.reading(point, index, Scrutiny::Whole)) else {
                continue;
            };
            if !is_of_the_worst || goal.shortfall(now) >= goal.shortfall(before) {
                continue;
            }
            let has_lost_the_gain = |later: &Reading| {
                now.verdict == Verdict::Pass
                    || goal.shortfall(later) > goal.shortfall(now).midpoint(goal.shortfall(before))
            };
            let is_hidden = match self.further_on(point, check)? {
                FurtherOn::Nothing => false,
                FurtherOn::Unreached => true,
                FurtherOn::Read(later) => later.verdict == Verdict::Fail && has_lost_the_gain(&later),
            };
            if is_hidden {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn further_on(&self, point: &Point, check: &Check) -> Result<FurtherOn> {
        self.trials.step(point, ("further on", check), |harness| {
            let Ok((job, _)) = Job::resolve(&self.trials.plan_at(point)) else {
                return Ok(FurtherOn::Nothing);
            };
            let own = job.experiment(check.experiment).unit.length();
            let todays = progress(&self.trials.job, check, own, harness);
            let gets = |share: f64, length: Length| progress(&job, check, length, harness) >= share * todays;
            if gets(AS_FAR, own) {
                return Ok(FurtherOn::Nothing);
            }
            let longer = TIMES_AS_LONG.map(|times| times_as_long(own, times));
            let length = longer.into_iter().find_or_last(|&length| gets(AS_FAR, length));
            if !length.is_some_and(|length| gets(NEARLY_AS_FAR, length)) {
                return Ok(FurtherOn::Unreached);
            }
            let seeds = self.trials.seeds(check.experiment, Scrutiny::Look, 0);
            let read =
                job.read_checks(std::slice::from_ref(check), &seeds, length, Scrutiny::Look, harness)?;
            let result = read.into_iter().flatten().next();
            Ok(result.map_or(FurtherOn::Nothing, |result| FurtherOn::Read(Reading::of(result, 1.0))))
        })
    }
}

/// How many skills and walls some careers of a check's variant get in all. One that is past a limit gets none.
fn progress(job: &Job, check: &Check, length: Length, harness: &Harness<'_>) -> f64 {
    let experiment = job.experiment(check.experiment);
    let variant = experiment.variants[check.variant].clone().valuing_skills(false);
    let sample = seeds::another(&experiment.seeds, 0, CAREERS);
    let gained = |nth: u64| {
        let career = variant.play_career(seeds::of_career(&sample, nth), length, MAX_RUNS, &harness.cache);
        let standing = career.map(|career| variant.standing_after(&career.runs)).unwrap_or_default();
        standing.skills_owned + standing.walls_broken
    };
    (0..CAREERS).into_par_iter().map(gained).sum::<u64>() as f64
}
