//! Trying one candidate.
//!
//! It is first screened on a quarter of the games. Only one that might pass plays them all, and only
//! one that passes is confirmed, on samples that no other candidate has seen. One that is near a bound plays
//! more of those, to show whether it has room to spare.

use bottomwell_document::Result;
use bottomwell_results::{Seeds, rows::Verdict};

use super::{Choice, Point, TunableKey, Tuning};
use crate::{
    design::Experiment,
    job::Job,
    measure::CheckResult,
    plan::Plan,
    play::{Harness, seeds},
    search::proposal::{Edit, edited},
};

/// A screening plays one in this many of the games, but not fewer than this many.
const SCREENED_SHARE: u64 = 4;
const FEWEST_SCREENED: u64 = 30;
/// Confirmations are played on the samples from this one on, counted from the plan's own.
const FIRST_CONFIRMING_SAMPLE: u64 = 1000;

/// A candidate has room if it passes on this many fresh samples in a row. One that is unclear on one sample
/// in eight does so one time in fourteen.
const SAMPLES_FOR_ROOM: u64 = 20;
/// It also has room if each value is this many times its interval's reach from its bounds.
const PLAIN_ROOM: f64 = 3.5;
/// After this many confirmed candidates without room, there is taken to be none.
const MAX_CRAMPED: usize = 12;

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
    pub(super) readings: Vec<CheckResult>,
    /// The seeds of each experiment, if they are not the plan's own.
    pub(super) confirming_seeds: Option<Vec<Seeds>>,
    /// The fresh samples on which it passed.
    pub(super) samples_passed: u64,
    /// Whether it will seldom be unclear on other seeds.
    pub(super) has_room: bool,
}

impl Trial {
    fn new(point: Point, distance: f64) -> Self {
        Self {
            point,
            stage: Stage::Invalid,
            distance,
            shortfall: f64::INFINITY,
            readings: Vec::new(),
            confirming_seeds: None,
            samples_passed: 0,
            has_room: false,
        }
    }

    pub(super) fn passes_all(&self) -> bool {
        self.stage != Stage::Invalid && self.all_are(|verdict| verdict == Verdict::Pass)
    }

    fn all_are(&self, wanted: impl Fn(Verdict) -> bool) -> bool {
        self.readings.iter().all(|reading| wanted(reading.verdict))
    }
}

impl Tuning<'_> {
    /// A candidate's values, each where the command that repeats it will have it.
    pub(super) fn edits_at(&self, point: &Point) -> Vec<Edit> {
        let choices = self.tunables.iter().zip(self.choices(point));
        let edit = |(tunable, choice): (&TunableKey, &Choice)| {
            let old = tunable.choices[tunable.today].label.clone();
            Some(Edit { assignment: choice.change.clone()?, old })
        };
        choices.filter_map(edit).collect()
    }

    pub(super) fn plan_at(&self, point: &Point) -> Plan {
        edited(self.plan, &self.edits_at(point))
    }

    /// Plays a candidate on the plan's own seeds, and no more.
    pub(super) fn play_trial(&self, point: Point, harness: &Harness<'_>) -> Result<Trial> {
        let mut trial = Trial::new(point.clone(), self.distance(&point));
        if let Ok((job, _)) = Job::resolve(&self.plan_at(&point)) {
            let own: Vec<_> = self.job.experiments().map(|experiment| experiment.seeds.clone()).collect();
            self.play(&mut trial, Stage::Played, &job, &own, harness)?;
        }
        Ok(trial)
    }

    /// Screens a candidate, plays it and confirms it, as far as it gets.
    pub(super) fn run_trial(&self, point: Point, harness: &Harness<'_>) -> Result<Trial> {
        let mut trial = Trial::new(point.clone(), self.distance(&point));
        let Ok((mut job, _)) = Job::resolve(&self.plan_at(&trial.point)) else {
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
            harness,
        )?;
        if !trial.all_are(|verdict| verdict != Verdict::Fail) {
            return Ok(trial);
        }

        job.choose_counts(harness)?;
        let own: Vec<_> = job.experiments().map(|experiment| experiment.seeds.clone()).collect();
        self.play(&mut trial, Stage::Played, &job, &own, harness)?;
        if !trial.passes_all() {
            return Ok(trial);
        }
        let earlier = self.trials.iter().filter(|trial| trial.confirming_seeds.is_some()).count() as u64;
        let mut is_plain = true;
        while !trial.has_room {
            let sample = FIRST_CONFIRMING_SAMPLE + earlier * SAMPLES_FOR_ROOM + trial.samples_passed;
            let fresh: Vec<_> =
                own.iter().map(|seeds| seeds::another(seeds, sample, seeds.count())).collect();
            let mut next = Trial {
                samples_passed: trial.samples_passed,
                ..Trial::new(trial.point.clone(), trial.distance)
            };
            self.play(&mut next, Stage::Unconfirmed, &job, &fresh, harness)?;
            next.confirming_seeds = Some(fresh);
            if !next.passes_all() {
                return Ok(if trial.stage == Stage::Confirmed { trial } else { next });
            }
            trial = next;
            trial.samples_passed += 1;
            is_plain &= trial
                .readings
                .iter()
                .zip(job.checks())
                .all(|(it, check)| it.clears(check.bounds, PLAIN_ROOM));
            if trial.samples_passed >= self.confirmations() {
                trial.stage = Stage::Confirmed;
                trial.has_room = is_plain || trial.samples_passed == SAMPLES_FOR_ROOM;
            }
        }
        Ok(trial)
    }

    /// Whether the search for a candidate with room should be given up.
    pub(super) fn is_cramped(&self) -> bool {
        self.trials.iter().filter(|trial| trial.stage == Stage::Confirmed && !trial.has_room).count()
            >= MAX_CRAMPED
    }

    fn play(
        &self,
        trial: &mut Trial,
        stage: Stage,
        job: &Job,
        seeds: &[Seeds],
        harness: &Harness<'_>,
    ) -> Result<()> {
        trial.stage = stage;
        trial.readings = job.read_checks(seeds, harness)?;
        let narrower = if stage == Stage::Screened { (SCREENED_SHARE as f64).sqrt() } else { 1.0 };
        let pairs = trial.readings.iter().zip(job.checks());
        trial.shortfall = pairs.map(|(reading, check)| reading.shortfall(check.bounds, narrower)).sum();
        Ok(())
    }
}
