//! The search for numbers that meet a plan's checks.

mod account;
mod climb;
mod descent;
mod directions;
mod margins;
mod trial;
mod tunable_key;

use std::{cmp::Reverse, collections::HashSet};

use bottomwell_document::{Result, bail, error};

use bottomwell_stack::Tier;

use self::{
    trial::{Stage, Trial},
    tunable_key::{Choice, TunableKey},
};
use crate::{
    job::Job,
    plan::{Plan, TuneEntry},
    play::Harness,
    search::{BalanceSearch, Proposal},
};

/// With more keys than this, their combinations are too many to climb through.
const FEW_KEYS: usize = 6;

/// An index into the choices of each key.
type Point = Vec<usize>;

/// A search of a plan's `[tune]` ranges.
pub struct Tuning<'a> {
    plan: &'a Plan,

    /// The plan as it stands.
    job: Job,
    tunables: Vec<TunableKey>,
    trials: Vec<Trial>,
    seen: HashSet<Point>,
    budget: usize,
}

impl<'a> Tuning<'a> {
    /// A search that tries at most `budget` candidates, or as many as suits its keys. `job` is the plan, resolved.
    pub fn new(plan: &'a Plan, job: &Job, budget: Option<usize>) -> Result<Self> {
        if plan.tunable.is_empty() || job.checks().is_empty() {
            let help = r#"add a [[check]], and a [tune] table such as "walls.roots.hp" = "8..20""#;
            bail!("tuning needs checks to meet and keys that may change", help = help);
        }
        // One experiment's `set` says nothing of the values that the others play.
        let today = plan.specs[0].stack.without(|layer| layer.tier == Tier::PlanSet);
        let ranges = TuneEntry::ranges(&plan.tunable, &today.resolve()?)?;
        let tunables: Vec<_> =
            ranges.iter().map(|range| TunableKey::new(range, plan, &today)).collect::<Result<_>>()?;
        let budget = budget.unwrap_or(if tunables.len() > FEW_KEYS { 600 } else { 150 });
        Ok(Self { plan, job: job.clone(), tunables, trials: Vec::new(), seen: HashSet::new(), budget })
    }
}

impl BalanceSearch for Tuning<'_> {
    const FILE: &'static str = "tuned.toml";
    const TABLE: &'static str = "trials.csv";

    fn settings(&self) -> Vec<String> {
        let mut settings = self.job.settings();
        settings.push(format!("{} trials", self.budget));
        for tunable in &self.tunables {
            settings.extend(tunable.choices.iter().map(|choice| format!("{}={}", tunable.key, choice.label)));
        }
        settings
    }

    fn run(mut self, harness: &Harness<'_>) -> Result<Proposal> {
        self.report(harness);
        self.job.choose_counts(harness)?;
        if self.has_many_keys() {
            self.descend(harness)?;
        } else {
            self.climb(harness)?;
        }
        let best = self.ranked().first().ok_or_else(|| error!("no candidate could be played"))?.point.clone();
        // What is said of these two must agree with a run of the plan, so they play all its games.
        for point in [&best, &self.today()] {
            let is_screened = |trial: &Trial| trial.point == *point && trial.stage == Stage::Screened;
            if let Some(index) = self.trials.iter().position(is_screened) {
                self.trials[index] = self.play_trial(point.clone(), harness)?;
            }
        }
        Ok(self.finish(&best))
    }
}

impl Tuning<'_> {
    fn report(&self, harness: &Harness<'_>) {
        harness.report(self.trials.len() as u64, self.budget as u64, "trials at most");
    }

    fn has_many_keys(&self) -> bool {
        self.tunables.len() > FEW_KEYS
    }

    /// The fresh samples that a candidate must pass on. Many keys can fit one sample's luck.
    fn confirmations(&self) -> u64 {
        if self.has_many_keys() { 3 } else { 1 }
    }

    fn today(&self) -> Point {
        self.tunables.iter().map(|tunable| tunable.today).collect()
    }

    fn choices<'s>(&'s self, point: &'s Point) -> impl Iterator<Item = &'s Choice> {
        self.tunables.iter().zip(point).map(|(tunable, &index)| &tunable.choices[index])
    }

    fn distance(&self, point: &Point) -> f64 {
        self.choices(point).map(|choice| choice.distance).sum()
    }

    /// First is the smallest change that has room, or else the one that passed on most samples, or else the nearest miss.
    fn ranked(&self) -> Vec<&Trial> {
        let mut ranked: Vec<_> = self.trials.iter().filter(|trial| trial.stage != Stage::Invalid).collect();
        let rank = |trial: &Trial| {
            let is_confirmed = trial.stage == Stage::Confirmed;
            let passes = if is_confirmed && !trial.has_room { trial.samples_passed } else { 0 };
            (!trial.has_room, !is_confirmed, Reverse(passes), trial.shortfall, trial.distance)
        };
        ranked.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        ranked
    }
}
