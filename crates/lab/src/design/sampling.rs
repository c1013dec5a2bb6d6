//! Which games to play, and how many. Flags and plans both say it through this.

use bottomwell_document::{Result, error};
use bottomwell_results::{Length, Seeds};

use super::{Precision, Remarks, Spec};
use crate::{
    limits::MAX_GAMES,
    play::{SampleUnit, seeds},
};

/// What was given; the rest stays as it was.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "each field is the flag, or the plan's key, of the same name")]
pub struct Sampling {
    pub seed: Option<u64>,
    pub seeds: Option<Seeds>,
    pub games: Option<u64>,
    pub campaigns: Option<u64>,
    pub count: Option<u64>,
    pub runs: Option<u64>,
    pub minutes: Option<u64>,
    pub policy: Vec<String>,
    pub precision: Option<Precision>,
    pub max_games: Option<u64>,
}

impl Sampling {
    /// Refuses what cannot go together. `spelt` gives a key as its reader wrote it.
    pub fn check(&self, settles: bool, spelt: fn(&str) -> String) -> Result<()> {
        let counts = [("games", self.games), ("campaigns", self.campaigns), ("count", self.count)];
        let count = counts.into_iter().find(|(_, given)| given.is_some()).map(|(key, _)| key);
        let refuse = |key: &str, does: &str, other: &str| {
            Err(error!("{} {does}, so it cannot go with {}", spelt(key), spelt(other)))
        };
        if self.runs.is_some() && self.minutes.is_some() {
            return refuse("minutes", "says how long a career is", "runs");
        }
        if self.seeds.is_some() {
            let others = [
                ("games", self.games.is_some()),
                ("seed", self.seed.is_some()),
                ("precision", self.precision.is_some()),
            ];
            if let Some((other, _)) = others.into_iter().find(|(_, given)| *given) {
                return refuse("seeds", "names the games outright", other);
            }
        }
        if let Some(count) = count
            && self.precision.is_some()
        {
            return refuse("precision", "chooses how many to play", count);
        }
        match self.max_games {
            Some(_) if self.precision.is_none() && !settles => {
                Err(error!("{} needs {}, or a plan that settles", spelt("max_games"), spelt("precision")))
            }
            Some(most) if !(2..=MAX_GAMES).contains(&most) => {
                Err(error!("{} must be from 2 to {MAX_GAMES}", spelt("max_games")))
            }
            _ => Ok(()),
        }
    }

    /// The length of a career, if one is given.
    pub fn length(&self) -> Option<Length> {
        self.runs.map(Length::Runs).or(self.minutes.map(Length::Minutes))
    }

    /// Lays over an experiment whatever suits its kind.
    pub fn apply(&self, spec: &mut Spec) {
        // An aside stays quick, whatever is asked of the experiments beside it.
        if spec.study.terms().is_aside {
            spec.seeds = Seeds::Sample {
                seed: self.seed.unwrap_or(seeds::sample_number(&spec.seeds)),
                count: spec.seeds.count(),
            };
            return;
        }
        if let (SampleUnit::Career(_), Some(length)) = (spec.unit, self.length()) {
            (spec.unit, spec.is_length_given) = (SampleUnit::Career(length), true);
        }
        if spec.unit.is_career() && !self.policy.is_empty() {
            spec.policies = self.policy.clone();
        }
        let (count, listed) = match spec.unit {
            SampleUnit::Game => (self.games, self.seeds.clone()),
            SampleUnit::Career(_) => (self.campaigns, None),
            SampleUnit::Row { .. } => (self.count, None),
        };
        if count.is_some() || listed.is_some() {
            spec.precision = None;
        }
        if count.is_some() || self.seed.is_some() {
            let seed = self.seed.unwrap_or(seeds::sample_number(&spec.seeds));
            spec.seeds = Seeds::Sample { seed, count: count.unwrap_or(spec.seeds.count()) };
        }
        spec.seeds = listed.unwrap_or(spec.seeds.clone());
        if spec.study.terms().takes_precision {
            spec.precision = self.precision.clone().or(spec.precision.take());
        }
        spec.max_games = self.max_games.or(spec.max_games);
    }

    /// A warning for each flag that suits none of these experiments.
    pub fn idle_flags(&self, specs: &[Spec]) -> Remarks {
        let has = |is_kind: fn(SampleUnit) -> bool| {
            specs.iter().any(|spec| !spec.study.terms().is_aside && is_kind(spec.unit))
        };
        let of_games = [("--games", self.games.is_some()), ("--seeds", self.seeds.is_some())];
        let of_careers = [
            ("--campaigns", self.campaigns.is_some()),
            ("--runs", self.runs.is_some()),
            ("--minutes", self.minutes.is_some()),
            ("--policy", !self.policy.is_empty()),
        ];
        let mut remarks = Remarks::default();
        for (flags, is_used, why) in [
            (&of_games[..], has(|unit| unit == SampleUnit::Game), "no experiment plays single games"),
            (&of_careers[..], has(SampleUnit::is_career), "no experiment plays careers"),
        ] {
            for (flag, _) in flags.iter().filter(|(_, given)| *given && !is_used) {
                remarks.warn(format!("{flag} has no effect: {why}"));
            }
        }
        remarks
    }
}
