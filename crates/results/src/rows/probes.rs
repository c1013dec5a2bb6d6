//! What skills are worth, and which numbers matter.

use super::Comparison;
use crate::{
    Columns, Estimate, Metric, Number, Row,
    columns::{Column, row, words},
};

words! {
    /// What else is owned when a skill is valued.
    Context {
        /// Only its prerequisites.
        First = "first",
        /// Everything that does not need it.
        Last = "last",
        /// The skills and walls that careers have when they buy it.
        Career = "career",
    }
}

words! {
    /// How a skill's gain stands to its cost.
    SkillVerdict {
        Sound = "",
        Dead = "dead",
        Runaway = "runaway",
        Trap = "trap",
    }
}

/// Where a skill's worth gets out of line.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct SkillLimits {
    /// A share of income.
    pub dead_below: f64,
    /// Runs to pay back.
    pub runaway_below: f64,
}

impl SkillLimits {
    pub const USUAL: Self = Self { dead_below: 0.01, runaway_below: 2.0 };

    /// Judges a skill that is `worth` so much to an income which is `without` it, and which gives back this share
    /// of its cost in the time of a run. A free one cannot run away.
    pub fn judge(self, worth: Estimate, without: f64, returned: Estimate) -> SkillVerdict {
        if worth.high < 0.0 {
            SkillVerdict::Trap
        } else if worth.high < self.dead_below * without || worth.high == 0.0 {
            SkillVerdict::Dead
        } else if returned.value.is_finite() && returned.low * self.runaway_below > 1.0 {
            SkillVerdict::Runaway
        } else {
            SkillVerdict::Sound
        }
    }
}

/// A row of `skills.csv`.
#[derive(Clone, Debug, Default)]
pub struct SkillValue {
    pub skill: String,
    pub cost: u64,
    pub context: Context,
    pub metric: Metric,
    pub gain: Estimate,
    pub payback_runs: Estimate,
    pub without: f64,
    pub verdict: SkillVerdict,
    pub capped_by: String,
    /// For a free skill: the paid one whose figures these are.
    pub counted_with: String,
    pub worth: Estimate,
    pub runs_saved: Estimate,
    pub purchases: Option<u64>,
    /// Of the share of its cost that it gives back in a minute.
    pub against_baseline: Comparison,
    pub worth_per_min: Estimate,
    pub payback_min: Estimate,
}

impl SkillValue {
    /// The metric whose row stands for a skill.
    pub const METRIC: Metric = Metric::Mean(Number::RepeatMoney);

    /// What it gives back for its cost, if it is paid for and was measured.
    pub fn return_on_cost(&self) -> Option<f64> {
        let share = self.judged_worth()?.value / self.cost as f64;
        (share.is_finite() && self.counted_with.is_empty()).then_some(share)
    }

    /// Whether it was measured and has no verdict, but the sample does not rule out that it is dead.
    pub fn may_be_dead(&self, limits: SkillLimits) -> bool {
        let is_surely_alive =
            |worth: Estimate| worth.low > 0.0 && worth.low >= limits.dead_below * self.without;
        self.verdict == SkillVerdict::Sound
            && self.judged_worth().is_some_and(|worth| !is_surely_alive(worth))
    }
}

impl Row for SkillValue {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("skill", &mut self.skill);
        columns.whole("cost", &mut self.cost);
        columns.word("context", &mut self.context);
        columns.word("metric", &mut self.metric);
        columns.estimate("gain", &mut self.gain);
        columns.number("payback_runs", &mut self.payback_runs.value);
        columns.number("without", &mut self.without);
        columns.word("verdict", &mut self.verdict);
        columns.text("capped_by", &mut self.capped_by);
        columns.interval("payback_runs", &mut self.payback_runs);
        columns.text("counted_with", &mut self.counted_with);
        columns.estimate("worth", &mut self.worth);
        columns.estimate("runs_saved", &mut self.runs_saved);
        columns.optional_whole("purchases", &mut self.purchases);
        self.against_baseline.columns("return_diff", columns);
        columns.estimate("worth_per_min", &mut self.worth_per_min);
        columns.estimate("payback_min", &mut self.payback_min);
    }
}

/// What one rank of a skill came to, where careers buy it.
#[derive(Clone, Debug, Default)]
pub struct RankValue {
    pub skill: String,
    /// From 1.
    pub rank: u64,
    /// Whether any career bought it.
    pub is_bought: bool,
    pub run_p50: f64,
    pub minutes_p50: f64,
    pub payback_runs: f64,
    pub payback_min: f64,
    pub verdict: SkillVerdict,
}

/// A number moved one way. Neither field has a value if the rules refuse the move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nudge {
    pub value: f64,
    pub difference: Estimate,
}

impl Column for Nudge {
    fn hand_over(&mut self, name: &str, columns: &mut Columns<'_>) {
        columns.number(&format!("{name}_value"), &mut self.value);
        columns.estimate(&format!("{name}_diff"), &mut self.difference);
    }
}

row! {
    /// A row of `sensitivity.csv`.
    Sensitivity {
        rank: u64,
        key: String,
        value: f64,
        metric: String,
        base: f64,
        effect: f64,
        changed: Option<bool>,
        down: Nudge,
        up: Nudge,
        /// For a switch: its setting, and the other one that was tried. The difference is that of `up`.
        setting: String,
        switched_to: String,
    }
}
