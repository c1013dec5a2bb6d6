//! What a result was asked, and what each of its experiments is for.

use serde::{Deserialize, Serialize};

use crate::{
    Length, NamedMetric, Table,
    rows::{SkillLimits, Verdict},
};

/// What a result answers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Question {
    /// What do these variants come to, and do the checks hold?
    #[default]
    Measure,
    /// Can players break the design? It is judged without any check.
    Audit,
    /// What changes from the old design to the new one?
    Comparison,
    /// Which costs give a purchase every so often? The answer is in `prices.csv`.
    Price {
        /// The runs or minutes that are wanted from one purchase to the next.
        every: f64,
        /// Whether those are minutes.
        in_minutes: bool,
        /// The ids of the paid skills that the policy never buys, which keep their costs.
        unpriced: Vec<String>,
    },
    /// Which values meet a plan's checks?
    Tune {
        /// Whether some were found.
        met: bool,
        /// How many candidates were tried.
        trials: usize,
        /// What each check came to with the values that the search started from.
        before: Vec<Reading>,
        /// How the search went. Results of before version 5 have that only among their notes.
        #[serde(default)]
        search: Option<Box<TuneSearch>>,
    },
    /// How did people play, beside the crowd?
    Playtest,
}

/// How a search for values went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TuneSearch {
    /// How many keys it was free to change.
    pub keys: usize,
    /// How many of those some trial changed.
    pub moved: usize,
    /// Whether it used all the trials that it was allowed.
    pub ran_out: bool,
    /// On how many other samples the values that it chose were played.
    pub samples: u64,
    /// On how many of those they passed.
    pub passed: u64,
    /// Whether they passed with room to spare.
    pub has_room: bool,
    /// If they passed without: a check that they did not pass on some sample. For the nearest miss: a check that finds
    /// fault with some skills.
    pub let_down: Option<UnmetCheck>,
    /// What each change is for. Checks are named as `trials.csv` names them.
    pub reasons: Vec<Reason>,
    /// The checks of the nearest miss that no change of one key brought nearer to passing.
    pub beyond_numbers: Vec<UnmetCheck>,
    /// The fewest checks that each passed in some trial, and never all in one. It is empty if there are no such.
    pub conflict: Vec<String>,
    /// Whether it was audited for exploits that the first design lacks, besides the plan's own checks.
    pub was_audited: bool,
    /// The changes that would have helped the nearest miss, and were not made.
    pub refusals: Vec<Refusal>,
}

/// Some keys that a search changed for one purpose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    /// The keys.
    pub keys: Vec<String>,
    /// What they were changed for.
    #[serde(flatten)]
    pub purpose: Purpose,
}

/// What a search changed a key for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// The check of this name.
    Check(String),
    /// To shut this tactic, which the other changes would make an exploit.
    Exploit(crate::rows::TacticKind),
}

/// A check that does not pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnmetCheck {
    /// Its name.
    pub check: String,
    /// The skills, walls and rewards that it finds at fault, if it counts such.
    pub at_fault: Vec<String>,
}

/// A change that a search would not make.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// A key, or a pattern of keys.
    pub key: String,
    /// Why not.
    pub objection: Objection,
}

/// What is wrong with a design that the plan's checks do not show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Objection {
    /// A tactic is an exploit, and surely more of one than it was.
    OpensExploit {
        /// The tactic.
        tactic: crate::rows::TacticKind,
    },
    /// A check passes only since careers now end before they get as far as they did.
    HidesFailure {
        /// Its name.
        check: String,
    },
}

/// What a check came to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// Its value, if it had one.
    pub value: Option<f64>,
    /// Its verdict.
    pub verdict: Verdict,
}

/// The kind of an experiment, with its options. Only that kind's own study and subject look inside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Kind {
    /// Single runs.
    Sweep,
    /// Careers.
    Campaign,
    /// Earth rows of one seed, with no play.
    Rows,
    /// Searches for the ways in which players would break a design.
    Audit(AuditOptions),
    /// Single runs with and without each skill.
    Skills(SkillsOptions),
    /// Play with each of some numbers nudged.
    Sensitivity(SensitivityOptions),
    /// Recorded careers, beside those of the crowd.
    Playtest,
}

impl Kind {
    /// Where a skill's worth gets out of line.
    pub fn skill_limits(&self) -> SkillLimits {
        if let Self::Skills(options) = self { options.limits } else { SkillLimits::USUAL }
    }

    /// Whether its single games start with loadouts of its own choosing, and not with their variants'.
    pub fn chooses_loadouts(&self) -> bool {
        matches!(self, Self::Skills(_))
    }

    /// The length of any careers that it plays beside its single games.
    pub fn side_careers(&self) -> Option<Length> {
        if let Self::Skills(options) = self { options.runs.map(Length::Runs) } else { None }
    }
}

/// The options of an audit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AuditOptions {
    /// Whether it looks only for exploits, and only briefly.
    pub quick: bool,
    /// The milestone that an order of purchases should get to soonest. With none, it should earn most.
    pub goal: Option<String>,
    /// The table of each search that it leaves out, since no check reads it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Table>,
}

/// The options of valuing skills.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkillsOptions {
    /// Where a skill's worth gets out of line.
    #[serde(flatten)]
    pub limits: SkillLimits,
    /// The runs of the careers that value each skill where it is bought, if any are played.
    pub runs: Option<u64>,
}

/// The options of a study of sensitivity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SensitivityOptions {
    /// The metric that is watched.
    pub metric: NamedMetric,
    /// The keys that are nudged.
    pub keys: Vec<String>,
    /// By what share.
    pub step: f64,
}
