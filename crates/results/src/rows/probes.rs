//! What skills are worth, and which numbers matter.

use crate::{Columns, Estimate, Row, columns::words};

words! {
    /// What else is owned when a skill is valued.
    Context {
        /// Only its prerequisites.
        First = "first",
        /// Everything that does not need it.
        Last = "last",
    }
}

words! {
    /// How a skill's gain stands to its cost.
    SkillVerdict {
        Sound = "",
        Dead = "dead",
        Runaway = "runaway",
    }
}

/// A row of `skills.csv`.
#[derive(Clone, Debug, Default)]
pub struct SkillValue {
    pub skill: String,
    pub cost: u64,
    pub context: Context,
    pub metric: String,
    pub gain: Estimate,
    pub payback_runs: f64,
    pub without: f64,
    pub verdict: SkillVerdict,
    pub capped_by: String,
}

impl Row for SkillValue {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("skill", &mut self.skill);
        columns.whole("cost", &mut self.cost);
        columns.word("context", &mut self.context);
        columns.text("metric", &mut self.metric);
        columns.estimate("gain", &mut self.gain);
        columns.number("payback_runs", &mut self.payback_runs);
        columns.number("without", &mut self.without);
        columns.word("verdict", &mut self.verdict);
        columns.text("capped_by", &mut self.capped_by);
    }
}

/// A number moved one way. Neither field has a value if the rules refuse the move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nudge {
    pub value: f64,
    pub difference: Estimate,
}

/// A row of `sensitivity.csv`.
#[derive(Clone, Debug, Default)]
pub struct Sensitivity {
    pub rank: u64,
    pub key: String,
    pub value: f64,
    pub metric: String,
    pub base: f64,
    pub effect: f64,
    pub changed: Option<bool>,
    pub down: Nudge,
    pub up: Nudge,
}

impl Row for Sensitivity {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.whole("rank", &mut self.rank);
        columns.text("key", &mut self.key);
        columns.number("value", &mut self.value);
        columns.text("metric", &mut self.metric);
        columns.number("base", &mut self.base);
        columns.number("effect", &mut self.effect);
        columns.flag("changed", &mut self.changed);
        columns.number("down_value", &mut self.down.value);
        columns.estimate("down_diff", &mut self.down.difference);
        columns.number("up_value", &mut self.up.value);
        columns.estimate("up_diff", &mut self.up.difference);
    }
}
