//! The search for the smallest change that meets a plan's checks.
//!
//! It explores each key alone and some random mixes, then climbs from the best so far in strides
//! that double, which carries it over plateaus.

mod account;
mod dial;
mod trial;

use std::collections::HashSet;

use bottomwell_document::{Diagnostic, Result};
use bottomwell_results::Csv;

use self::{
    dial::{Choice, Dial},
    trial::{Stage, Trial},
};
use crate::{
    design::{BuiltIn, Plan},
    job::Job,
    play::{Luck, Source},
};

const RANDOM_MIXES: u64 = 24;
/// Confirmations are played on the samples from this one on.
const CONFIRMING_SAMPLE: u64 = 1000;

/// An index into the choices of each key.
type Point = Vec<usize>;

/// What `tune` found.
pub struct Tuned {
    /// Whether the change meets every check, on the plan's sample and on another.
    pub met: bool,
    /// The change, or the nearest miss, as a balance file.
    pub toml: String,
    /// The `KEY=VALUE`s of it that `run` needs by `--set`, as the file would not do.
    pub sets: Vec<String>,
    /// Whether `run` needs the file for any of it.
    pub needs_file: bool,
    /// `trials.csv`.
    pub trials: Csv,
    /// The account for the terminal.
    pub account: String,
    /// The plan with the change, on the sample that confirmed it.
    pub plan: Plan,
}

/// A search of a plan's `[tune]` ranges.
pub struct Tuning<'a> {
    plan: &'a Plan,
    built_in: &'a BuiltIn,
    /// The plan as it stands.
    job: Job,
    dials: Vec<Dial>,
    trials: Vec<Trial>,
    seen: HashSet<Point>,
    budget: usize,
}

impl<'a> Tuning<'a> {
    /// A search that tries at most `budget` candidates. `job` is the plan, resolved.
    pub fn new(plan: &'a Plan, job: &Job, built_in: &'a BuiltIn, budget: usize) -> Result<Self> {
        if plan.tunable.is_empty() || job.checks().is_empty() {
            let help = r#"add a [[check]], and a [tune] table such as "walls.roots.hp" = "8..20""#;
            return Err(Diagnostic::new("tuning needs checks to meet and keys that may change")
                .help(help)
                .into());
        }
        let dials =
            plan.tunable.iter().map(|range| Dial::new(range, plan, built_in)).collect::<Result<_>>()?;
        Ok(Self { plan, built_in, job: job.clone(), dials, trials: Vec::new(), seen: HashSet::new(), budget })
    }

    /// Whatever decides its games besides its plan's manifest.
    pub fn settings(&self) -> Vec<String> {
        let mut settings = self.job.settings();
        settings.push(format!("{} trials", self.budget));
        for dial in &self.dials {
            settings.extend(dial.choices.iter().map(|choice| format!("{}={}", dial.key, choice.label)));
        }
        settings
    }

    /// Searches. `progress` is told how many trials are done.
    pub fn run(mut self, source: &mut dyn Source, progress: &dyn Fn(u64)) -> Result<Tuned> {
        self.job.choose_counts(source)?;
        for point in self.first_points() {
            self.try_point(point, source, progress)?;
        }
        self.climb(source, progress)?;
        self.finish()
    }

    fn today(&self) -> Point {
        self.dials.iter().map(|dial| dial.today).collect()
    }

    fn choices<'s>(&'s self, point: &'s Point) -> impl Iterator<Item = &'s Choice> {
        self.dials.iter().zip(point).map(|(dial, &index)| &dial.choices[index])
    }

    fn distance(&self, point: &Point) -> f64 {
        self.choices(point).map(|choice| choice.distance).sum()
    }

    /// The confirmed trial with the smallest change comes first, or else the nearest miss.
    fn ranked(&self) -> Vec<&Trial> {
        let mut ranked: Vec<_> = self.trials.iter().filter(|trial| trial.stage != Stage::Invalid).collect();
        let rank = |trial: &Trial| (trial.stage != Stage::Confirmed, trial.shortfall, trial.distance);
        ranked.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        ranked
    }

    /// Today's numbers, each key alone, and some mixes: the smallest changes first.
    fn first_points(&self) -> Vec<Point> {
        let today = self.today();
        let mut points = vec![today.clone()];
        for (i, dial) in self.dials.iter().enumerate() {
            let last = dial.choices.len() - 1;
            points.extend((0..=4).map(|quarter| moved(&today, i, last * quarter / 4)));
        }
        let mut noise = Luck::Tuning.of(0);
        for mix in 0..RANDOM_MIXES {
            let roll = |(i, dial): (u64, &Dial)| {
                noise.rolls(mix << 16 | i, [dial.choices.len() as u32; 4])[0] as usize
            };
            points.push((0..).zip(&self.dials).map(roll).collect());
        }
        points.sort_by(|a, b| self.distance(a).total_cmp(&self.distance(b)));
        points.truncate(self.budget.div_ceil(2));
        points
    }

    /// Tries the neighbours of the best few trials, starting again whenever there is a new best.
    fn climb(&mut self, source: &mut dyn Source, progress: &dyn Fn(u64)) -> Result<()> {
        loop {
            let starts: Vec<_> = self.ranked().iter().take(4).map(|trial| trial.point.clone()).collect();
            let neighbours: Vec<_> = starts.iter().flat_map(|start| self.neighbours(start)).collect();
            let before = self.trials.len();
            for point in neighbours {
                self.try_point(point, source, progress)?;
                if self.ranked()[0].point != starts[0] {
                    break;
                }
            }
            if self.trials.len() == before {
                return Ok(());
            }
        }
    }

    fn neighbours(&self, from: &Point) -> Vec<Point> {
        let keys = 0..from.len();
        let steps = |key: usize, stride: usize| {
            [from[key].saturating_sub(stride), (from[key] + stride).min(self.dials[key].choices.len() - 1)]
        };
        let mut points: Vec<_> = keys.clone().map(|key| moved(from, key, self.dials[key].today)).collect();
        for stride in [1, 2, 4, 8, 16, 64, 256] {
            points.extend(keys.clone().flat_map(|key| steps(key, stride).map(|to| moved(from, key, to))));
        }
        // Trades: give back some of one key's change, and take some of another's.
        for giver in keys.clone().filter(|&key| from[key] != self.dials[key].today) {
            let today = self.dials[giver].today;
            let one_back = if from[giver] > today { from[giver] - 1 } else { from[giver] + 1 };
            for taker in keys.clone().filter(|&key| key != giver) {
                for given_back in [one_back, today].map(|back| moved(from, giver, back)) {
                    let targets = [1, 2, 4].into_iter().flat_map(|stride| steps(taker, stride));
                    points.extend(targets.map(|to| moved(&given_back, taker, to)));
                }
            }
        }
        points
    }

    fn try_point(&mut self, point: Point, source: &mut dyn Source, progress: &dyn Fn(u64)) -> Result<()> {
        let distance = self.distance(&point);
        let beats_it = |trial: &Trial| trial.stage == Stage::Confirmed && trial.distance <= distance + 1e-9;
        if self.trials.iter().any(beats_it)
            || self.trials.len() >= self.budget
            || !self.seen.insert(point.clone())
        {
            return Ok(());
        }
        let samples_used = self.trials.iter().filter(|trial| trial.confirming_seeds.is_some()).count();
        let trial = self.run_trial(point, CONFIRMING_SAMPLE + samples_used as u64, source)?;
        self.trials.push(trial);
        progress(self.trials.len() as u64);
        Ok(())
    }
}

fn moved(point: &Point, dial: usize, to: usize) -> Point {
    let mut point = point.clone();
    point[dial] = to;
    point
}
