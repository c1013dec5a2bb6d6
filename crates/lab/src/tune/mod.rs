//! The search for the smallest change that meets a plan's checks.
//!
//! A candidate is first screened on a quarter of the games. Only one that might pass plays them all,
//! and only one that passes is confirmed, on a sample that no other candidate has seen. The search
//! explores each key alone and some random mixes, then climbs from the best so far in strides that
//! double, which carries it over plateaus.

mod account;
mod dial;

use std::collections::{BTreeSet, HashSet};

use bottomwell_core::Noise;
use bottomwell_document::{Diagnostic, Result};
use bottomwell_results::Rows;

use self::dial::{Choice, Dial};
use crate::{
    BuiltIn, Experiment, Job, Plan,
    check::{self, Reading, Verdict},
    seeds,
    study::{Progress, Study},
};

const RANDOM_MIXES: u64 = 24;
/// Confirmations are played on the samples from this one on.
const CONFIRMING_SAMPLE: u64 = 1000;

/// An index into the choices of each key.
type Point = Vec<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Invalid,
    Screened,
    Played,
    Unconfirmed,
    Confirmed,
}

struct Trial {
    point: Point,
    stage: Stage,
    distance: f64,
    shortfall: f64,
    readings: Vec<Reading>,
    /// Which sample the readings come from, counted from the plan's own.
    sample: u64,
}

/// What `tune` found.
pub struct Tuned {
    /// Whether the change meets every check, on the plan's sample and on another.
    pub met: bool,
    /// The change, or the nearest miss, as a balance file.
    pub toml: String,
    /// `trials.csv`.
    pub trials: Rows,
    /// The account for the terminal.
    pub account: String,
    /// The plan with the change, on the sample that confirmed it.
    pub plan: Plan,
}

struct Tuner<'a> {
    plan: &'a Plan,
    built_in: &'a BuiltIn,
    job: &'a Job,
    dials: Vec<Dial>,
    trials: Vec<Trial>,
    seen: HashSet<Point>,
    budget: usize,
    progress: Progress<'a>,
}

/// Searches the plan's `[tune]` ranges, trying at most `budget` candidates. `job` is the plan as it stands.
pub fn tune(
    plan: &Plan,
    job: &Job,
    built_in: &BuiltIn,
    budget: usize,
    progress: Progress<'_>,
) -> Result<Tuned> {
    if plan.tunable.is_empty() || job.checks.is_empty() {
        let help = r#"add a [[check]], and a [tune] table such as "walls.roots.hp" = "8..20""#;
        return Err(Diagnostic::new("tuning needs checks to meet and keys that may change")
            .help(help)
            .into());
    }
    let dials = plan.tunable.iter().map(|range| Dial::new(range, plan, built_in)).collect::<Result<_>>()?;
    let mut tuner =
        Tuner { plan, built_in, job, dials, trials: Vec::new(), seen: HashSet::new(), budget, progress };
    tuner.explore()?;
    tuner.climb()?;
    tuner.finish()
}

impl Tuner<'_> {
    fn today(&self) -> Point {
        self.dials.iter().map(|dial| dial.today).collect()
    }

    fn choices<'a>(&'a self, point: &'a Point) -> impl Iterator<Item = &'a Choice> {
        self.dials.iter().zip(point).map(|(dial, &index)| &dial.choices[index])
    }

    fn distance(&self, point: &Point) -> f64 {
        self.choices(point).map(|choice| choice.distance).sum()
    }

    /// The confirmed trial with the smallest change, or else the nearest miss.
    fn ranked(&self) -> Vec<&Trial> {
        let mut ranked: Vec<_> = self.trials.iter().filter(|trial| trial.stage != Stage::Invalid).collect();
        let rank = |it: &Trial| (it.stage != Stage::Confirmed, it.shortfall, it.distance);
        ranked.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        ranked
    }

    fn explore(&mut self) -> Result<()> {
        let mut points = vec![self.today()];
        for (i, dial) in self.dials.iter().enumerate() {
            let last = dial.choices.len() - 1;
            points.extend((0..=4).map(|quarter| moved(&self.today(), i, last * quarter / 4)));
        }
        let mut noise = Noise::new(0, 2);
        for mix in 0..RANDOM_MIXES {
            let roll = |(i, dial): (usize, &Dial)| {
                noise.rolls(mix << 16 | i as u64, [dial.choices.len() as u32; 4])[0] as usize
            };
            points.push(self.dials.iter().enumerate().map(roll).collect());
        }
        points.sort_by(|a, b| self.distance(a).total_cmp(&self.distance(b)));
        points.into_iter().take(self.budget.div_ceil(2)).try_for_each(|point| self.try_point(point))
    }

    /// Tries the neighbours of the best few trials, starting again whenever there is a new best.
    fn climb(&mut self) -> Result<()> {
        loop {
            let starts: Vec<_> = self.ranked().iter().take(4).map(|trial| trial.point.clone()).collect();
            let before = self.trials.len();
            for point in starts.iter().flat_map(|start| self.neighbours(start)).collect::<Vec<_>>() {
                self.try_point(point)?;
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
        let mut points: Vec<_> = (0..from.len()).map(|i| moved(from, i, self.dials[i].today)).collect();
        let steps = |i: usize, stride: usize| {
            [from[i].saturating_sub(stride), (from[i] + stride).min(self.dials[i].choices.len() - 1)]
        };
        for stride in [1, 2, 4, 8, 16, 64, 256] {
            points.extend((0..from.len()).flat_map(|i| steps(i, stride).map(|to| moved(from, i, to))));
        }
        // Trades: give back some of one key's change, and take some of another's.
        for (i, j) in (0..from.len())
            .flat_map(|i| (0..from.len()).map(move |j| (i, j)))
            .filter(|&(i, j)| i != j && from[i] != self.dials[i].today)
        {
            let today = self.dials[i].today;
            for back in [if from[i] > today { from[i] - 1 } else { from[i] + 1 }, today] {
                points.extend(
                    [1, 2, 4]
                        .into_iter()
                        .flat_map(|stride| steps(j, stride))
                        .map(|to| moved(&moved(from, i, back), j, to)),
                );
            }
        }
        points
    }

    fn try_point(&mut self, point: Point) -> Result<()> {
        let distance = self.distance(&point);
        let beaten = self
            .trials
            .iter()
            .any(|trial| trial.stage == Stage::Confirmed && trial.distance <= distance + 1e-9);
        if beaten || self.trials.len() >= self.budget || !self.seen.insert(point.clone()) {
            return Ok(());
        }
        let mut trial = Trial {
            stage: Stage::Invalid,
            distance,
            shortfall: f64::INFINITY,
            readings: Vec::new(),
            sample: 0,
            point,
        };
        if let Ok(experiments) = self.resolve(&trial.point) {
            let fresh =
                CONFIRMING_SAMPLE + self.trials.iter().filter(|trial| trial.sample > 0).count() as u64;
            for (stage, sample, share) in
                [(Stage::Screened, 0, 4), (Stage::Played, 0, 1), (Stage::Unconfirmed, fresh, 1)]
            {
                let Ok(readings) = self.read(&experiments, sample, share) else { break };
                let shortfalls = readings
                    .iter()
                    .zip(&self.job.checks)
                    .map(|(it, check)| it.shortfall(check.bounds, (share as f64).sqrt()));
                let goes_on = readings.iter().all(|it| {
                    it.verdict == Verdict::Pass
                        || (stage == Stage::Screened && it.verdict == Verdict::Unclear)
                });
                trial = Trial { stage, sample, shortfall: shortfalls.sum(), readings, ..trial };
                if !goes_on {
                    break;
                } else if stage == Stage::Unconfirmed {
                    trial.stage = Stage::Confirmed;
                }
            }
        }
        self.trials.push(trial);
        (self.progress)(1);
        Ok(())
    }

    fn changed_plan(&self, point: &Point, sample: u64) -> Plan {
        let mut plan = self.plan.clone();
        for (spec, experiment) in plan.specs.iter_mut().zip(&self.job.experiments) {
            // A tuned file is laid under a plan's own values, so those win here too.
            spec.plan_sets.splice(..0, self.choices(point).filter_map(|choice| choice.change.clone()));
            spec.precision = None;
            spec.seeds = if sample == 0 {
                experiment.seeds.clone()
            } else {
                seeds::another(&experiment.seeds, sample, experiment.seeds.count())
            };
        }
        plan
    }

    fn resolve(&self, point: &Point) -> Result<Vec<Experiment>> {
        self.changed_plan(point, 0).specs.iter().map(|spec| Ok(spec.resolve(self.built_in)?.0)).collect()
    }

    /// Plays only the variants that are checked, on one in `share` of the games.
    fn read(&self, experiments: &[Experiment], sample: u64, share: u64) -> Result<Vec<Reading>> {
        let mut readings = vec![None; self.job.checks.len()];
        for (index, experiment) in experiments.iter().enumerate() {
            let own = self.job.checks_of(index);
            let used: BTreeSet<_> = own
                .iter()
                .flat_map(|(_, check)| check.against.map(|it| it.0).into_iter().chain([check.variant]))
                .collect();
            let position = |variant| used.range(..variant).count();
            let mut watches: Vec<_> = own
                .iter()
                .map(|(_, check)| check::watch(check, experiment, position))
                .collect::<Result<_>>()?;
            let variants: Vec<_> = used.iter().map(|&i| experiment.variants[i].clone()).collect();
            let (unit, all) = (experiment.unit(), experiment.seeds.count());
            unit.check_bounded(&variants)?;
            let seeds = if (sample, share) == (0, 1) {
                experiment.seeds.clone()
            } else {
                seeds::another(&experiment.seeds, sample, (all / share).max(all.min(30)))
            };
            Study { variants: &variants, unit, seeds: &seeds }.measure(&mut watches, &|_| ())?;
            own.iter().zip(&watches).for_each(|((slot, check), watch)| {
                readings[*slot] = Some(Reading::of(watch, check.bounds, experiment))
            });
        }
        Ok(readings.into_iter().flatten().collect())
    }
}

fn moved(point: &Point, dial: usize, to: usize) -> Point {
    let mut point = point.clone();
    point[dial] = to;
    point
}
