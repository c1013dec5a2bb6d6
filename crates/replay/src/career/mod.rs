//! A whole career: its runs, and what was bought between them.

mod amendments;
mod read;
mod record;
mod rerun;
mod verify;
mod write;

use bottomwell_core::{CareerState, Input, Progress, Ruleset, SkillTree};
use serde_json::json;

pub(crate) use self::read::parse;
pub use self::{
    amendments::{Grant, Rebalancing},
    record::CareerRecorder,
    rerun::{CareerRerun, RerunError},
    verify::{CareerDivergence, Cause},
};
use crate::{Outcome, Replay, check::Check, replay::MODEL};

/// A player's runs and purchases, with the rules and the skill tree that they were made under.
///
/// It stores no run's skills, buffs or broken walls. [Verifying](Career::verify) derives them from the runs before, so
/// none can be invented. A [`CareerRecorder`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Career {
    /// What tells it from other careers. A longer copy of it has the same.
    pub id: String,
    /// Who played it.
    pub player: String,
    /// Anything that the player has to say.
    pub remark: Option<String>,
    seed: u64,
    rules: Ruleset,
    tree: SkillTree,
    from: Progress,
    runs: Vec<CareerRun>,
    /// In order. None comes before the first run.
    rebalancings: Vec<Rebalancing>,
    /// In order.
    grants: Vec<Grant>,
    meta: serde_json::Map<String, serde_json::Value>,
}

/// One run of a career, and what came after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CareerRun {
    inputs: Vec<(u64, Input)>,
    end_ms: u64,
    checks: Option<Vec<Check>>,
    /// How it came out.
    pub result: Outcome,
    /// The ids of the skills that were bought after it.
    pub bought: Vec<String>,
    /// The real time until the next run.
    pub pause_ms: u64,
}

impl Career {
    /// The `format` of its file.
    pub const FORMAT: &str = "bottomwell-career";
    /// The latest version of the format. A career is written as the earliest that can hold it.
    pub const VERSION: u32 = 2;
    /// The most runs in a career.
    pub const MAX_RUNS: usize = 10_000;
    /// The most inputs in all its runs. One run may have [`Replay::MAX_INPUTS`].
    pub const MAX_INPUTS: usize = 2_000_000;
    /// The most purchases, together with the skills, walls and buffs that it begins with.
    pub const MAX_PURCHASES: usize = 5_000;
    /// The most changes of design in a career that is read or saved.
    pub const MAX_REBALANCINGS: usize = 1_000;
    /// The most grants in a career that is read or saved.
    pub const MAX_GRANTS: usize = 100_000;
    /// The most bytes in a career that is read or saved.
    pub const MAX_BYTES: u64 = 64 << 20;

    /// A career with no runs yet, and with no id or player. Its first run is played on `seed`, and each later one on
    /// the next.
    pub fn new(rules: &Ruleset, tree: &SkillTree, from: Progress, seed: u64) -> Self {
        Self {
            id: String::new(),
            player: String::new(),
            remark: None,
            seed,
            rules: rules.clone(),
            tree: tree.clone(),
            from,
            runs: Vec::new(),
            rebalancings: Vec::new(),
            grants: Vec::new(),
            meta: serde_json::Map::new(),
        }
    }

    /// The version that it is written as: 2 if it has a change of design or a grant, and otherwise 1.
    pub fn version(&self) -> u32 {
        if self.rebalancings.is_empty() && self.grants.is_empty() { 1 } else { 2 }
    }

    /// The note `meta.model`: which model played the whole of it, and how that shopped.
    pub fn model(&self) -> Option<&serde_json::Value> {
        self.meta.get(MODEL)
    }

    /// Sets that note, or takes it away.
    pub fn set_model(&mut self, model: Option<serde_json::Value>) {
        match model {
            Some(model) => self.meta.insert(MODEL.into(), model),
            None => self.meta.shift_remove(MODEL),
        };
    }

    /// The same career with the remark and the notes of another, such as one that it replaces.
    #[must_use]
    pub fn with_notes_of(self, other: &Self) -> Self {
        Self { remark: other.remark.clone(), meta: other.meta.clone(), ..self }
    }

    /// The seed of its first run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The rules that it began with.
    pub fn rules(&self) -> &Ruleset {
        &self.rules
    }

    /// The skills that were for sale when it began.
    pub fn tree(&self) -> &SkillTree {
        &self.tree
    }

    /// The progress that it began with, unless that is none. Verifying takes it on trust.
    pub fn head_start(&self) -> Option<&Progress> {
        let Progress { money, unlocked, broken_walls, buffs, .. } = &self.from;
        let has_skills = unlocked.iter().any(|id| id != SkillTree::START);
        (*money > 0 || has_skills || !broken_walls.is_empty() || !buffs.is_empty()).then_some(&self.from)
    }

    /// The progress that it began with.
    pub fn first_progress(&self) -> &Progress {
        &self.from
    }

    /// Its runs, as they were recorded.
    pub fn runs(&self) -> &[CareerRun] {
        &self.runs
    }

    /// Whether it is another copy of a career, with all that has and perhaps more: later runs, changes or grants.
    /// What a player can still change does not count: their name, their remark, and the last run's purchases and pause.
    pub fn begins_with(&self, earlier: &Self) -> bool {
        let beginning = |it: &Self| (it.id.clone(), it.seed, it.from.clone());
        let has_run = |(index, run): (usize, &CareerRun)| {
            self.runs.get(index).is_some_and(|own| {
                let is_last = index + 1 == earlier.runs.len();
                (is_last || own.bought == run.bought) && own.inputs == run.inputs && own.end_ms == run.end_ms
            })
        };
        beginning(self) == beginning(earlier)
            && (&self.rules, &self.tree) == (&earlier.rules, &earlier.tree)
            && self.rebalancings.starts_with(&earlier.rebalancings)
            && self.grants.starts_with(&earlier.grants)
            && earlier.runs.iter().enumerate().all(has_run)
    }

    /// Where it stands before its first run.
    fn first_state(&self) -> CareerState {
        CareerState::new(&self.rules, &self.tree, self.from.clone(), self.seed)
    }

    /// One of its runs as a replay, given where the runs before it have led.
    fn replay(&self, state: &CareerState, index: usize) -> Replay {
        let run = &self.runs[index];
        Replay {
            setup: state.next_setup(),
            start: None,
            meta: json!({ "player": self.player, "career": self.id, "run": index + 1 }),
            inputs: run.inputs.clone(),
            end_ms: run.end_ms,
            checks: run.checks.clone(),
            result: Some(run.result.clone()),
            flaw: None,
        }
    }

    /// Refuses it if it would be past a limit with `runs`, `inputs` and `purchases` more.
    fn check_room(&self, [runs, inputs, purchases]: [usize; 3]) -> Result<(), String> {
        let Progress { unlocked, broken_walls, buffs, .. } = &self.from;
        let at_start = unlocked.len() + broken_walls.len() + buffs.len();
        let total = |count: fn(&CareerRun) -> usize| self.runs.iter().map(count).sum::<usize>();
        let limits = [
            ("runs", runs + self.runs.len(), Self::MAX_RUNS),
            ("inputs", inputs + total(|run| run.inputs.len()), Self::MAX_INPUTS),
            ("purchases", purchases + at_start + total(|run| run.bought.len()), Self::MAX_PURCHASES),
            ("changes of design", self.rebalancings.len(), Self::MAX_REBALANCINGS),
            ("grants", self.grants.len(), Self::MAX_GRANTS),
        ];
        match limits.into_iter().find(|(_, count, most)| count > most) {
            Some((what, _, most)) => Err(format!("a career may have at most {most} {what}")),
            None => Ok(()),
        }
    }
}
