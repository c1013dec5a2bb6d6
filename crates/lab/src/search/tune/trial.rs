//! Trying one candidate.
//!
//! It is first screened on a quarter of the games. Only one that might pass plays them all, and only
//! one that passes is confirmed, on a sample that no other candidate has seen.

use std::collections::BTreeSet;

use bottomwell_document::Result;
use bottomwell_results::{Seeds, rows::Verdict};

use super::{Point, Tuning};
use crate::{
    design::{Experiment, Plan},
    job::Job,
    measure::{Reading, measure},
    play::{Source, Study, seeds},
};

/// A screening plays one in this many of the games, but not fewer than this many.
const SCREENED_SHARE: u64 = 4;
const FEWEST_SCREENED: u64 = 30;

/// How far a candidate got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Invalid,
    Screened,
    Played,
    Unconfirmed,
    Confirmed,
}

impl Stage {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Screened => "screened",
            Self::Played => "played",
            Self::Unconfirmed => "unconfirmed",
            Self::Confirmed => "confirmed",
        }
    }
}

pub(super) struct Trial {
    pub(super) point: Point,
    pub(super) stage: Stage,
    pub(super) distance: f64,
    pub(super) shortfall: f64,
    pub(super) readings: Vec<Reading>,
    /// The seeds of each experiment, if they are not the plan's own.
    pub(super) confirming_seeds: Option<Vec<Seeds>>,
}

impl Trial {
    fn all_are(&self, wanted: impl Fn(Verdict) -> bool) -> bool {
        self.readings.iter().all(|reading| wanted(reading.verdict))
    }
}

impl Tuning<'_> {
    /// The plan with a candidate's values, where the command that repeats it will have them.
    pub(super) fn plan_at(&self, point: &Point) -> Plan {
        let mut plan = self.plan.clone();
        for spec in &mut plan.specs {
            for (dial, choice) in self.dials.iter().zip(self.choices(point)) {
                if let Some(change) = &choice.change {
                    dial.route.lay(change, spec);
                }
            }
        }
        plan
    }

    /// `fresh_sample` is the one to confirm it on, counted from the plan's own.
    pub(super) fn run_trial(
        &self,
        point: Point,
        fresh_sample: u64,
        source: &mut dyn Source,
    ) -> Result<Trial> {
        let mut trial = Trial {
            stage: Stage::Invalid,
            distance: self.distance(&point),
            shortfall: f64::INFINITY,
            readings: Vec::new(),
            confirming_seeds: None,
            point,
        };
        let Ok((mut job, _)) = Job::resolve(&self.plan_at(&trial.point), self.built_in) else {
            return Ok(trial);
        };

        let screening = |experiment: &Experiment| {
            let all = experiment.seeds.count();
            seeds::another(&experiment.seeds, 0, (all / SCREENED_SHARE).max(all.min(FEWEST_SCREENED)))
        };
        self.play(
            &mut trial,
            Stage::Screened,
            &job,
            &self.job.experiments().map(screening).collect::<Vec<_>>(),
            source,
        )?;
        if !trial.all_are(|verdict| verdict != Verdict::Fail) {
            return Ok(trial);
        }

        job.choose_counts(source)?;
        let own: Vec<_> = job.experiments().map(|experiment| experiment.seeds.clone()).collect();
        self.play(&mut trial, Stage::Played, &job, &own, source)?;
        if !trial.all_are(|verdict| verdict == Verdict::Pass) {
            return Ok(trial);
        }

        let fresh: Vec<_> =
            own.iter().map(|seeds| seeds::another(seeds, fresh_sample, seeds.count())).collect();
        self.play(&mut trial, Stage::Unconfirmed, &job, &fresh, source)?;
        trial.confirming_seeds = Some(fresh);
        if trial.all_are(|verdict| verdict == Verdict::Pass) {
            trial.stage = Stage::Confirmed;
        }
        Ok(trial)
    }

    fn play(
        &self,
        trial: &mut Trial,
        stage: Stage,
        job: &Job,
        seeds: &[Seeds],
        source: &mut dyn Source,
    ) -> Result<()> {
        let mut readings = Vec::new();
        for (index, seeds) in seeds.iter().enumerate() {
            readings.extend(read_checks(job, index, seeds, source)?);
        }
        readings.sort_by_key(|(position, _)| *position);
        trial.stage = stage;
        trial.readings = readings.into_iter().map(|(_, reading)| reading).collect();
        let narrower = if stage == Stage::Screened { (SCREENED_SHARE as f64).sqrt() } else { 1.0 };
        let pairs = trial.readings.iter().zip(job.checks());
        trial.shortfall = pairs.map(|(reading, check)| reading.shortfall(check.bounds, narrower)).sum();
        Ok(())
    }
}

/// Plays only the variants of an experiment that are checked. Each reading has its check's position.
fn read_checks(
    job: &Job,
    index: usize,
    seeds: &Seeds,
    source: &mut dyn Source,
) -> Result<Vec<(usize, Reading)>> {
    let experiment = job.experiment(index);
    let mut used = BTreeSet::new();
    for (_, check) in job.checks_of(index) {
        used.insert(check.variant);
        used.extend(check.against.map(|(other, _)| other));
    }
    let position = |variant: usize| used.range(..variant).count();
    let mut watches: Vec<_> =
        job.checks_of(index).map(|(_, check)| experiment.watch(check, position)).collect::<Result<_>>()?;
    let variants: Vec<_> = used.iter().map(|&variant| experiment.variants[variant].clone()).collect();
    measure(&Study { variants: &variants, seeds, ..experiment.study() }, source, &mut watches)?;

    let mut readings = Vec::new();
    for ((position, check), watch) in job.checks_of(index).zip(&watches) {
        readings.push((position, Reading::of(watch, check.bounds, experiment.unit(), seeds.count())));
    }
    Ok(readings)
}
