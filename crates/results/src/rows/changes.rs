//! Values of the balance that were changed.

use serde::{Deserialize, Serialize};

use crate::{Columns, Row};

/// A row of `changes.csv`. Each value is TOML, or empty where the key is absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyChange {
    pub key: String,
    pub old: String,
    pub new: String,
}

impl KeyChange {
    /// Its old value and its new one, as people read them.
    pub fn values(&self) -> [&str; 2] {
        [&self.old, &self.new].map(|value| if value.is_empty() { "(absent)" } else { value })
    }
}

impl Row for KeyChange {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("key", &mut self.key);
        columns.text("old", &mut self.old);
        columns.text("new", &mut self.new);
    }
}

/// A row of `prices.csv`: one rank of one skill.
#[derive(Clone, Debug, Default)]
pub struct Price {
    pub skill: String,
    pub run: f64,
    pub income: f64,
    pub cost: u64,
    pub payback_runs: f64,
    pub rank: u64,
    pub old_cost: u64,
    pub run_p50: f64,
    pub verdict: super::SkillVerdict,
}

impl Row for Price {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("skill", &mut self.skill);
        columns.number("run", &mut self.run);
        columns.number("income", &mut self.income);
        columns.whole("cost", &mut self.cost);
        columns.number("payback_runs", &mut self.payback_runs);
        columns.whole("rank", &mut self.rank);
        columns.whole("old_cost", &mut self.old_cost);
        columns.number("run_p50", &mut self.run_p50);
        columns.word("verdict", &mut self.verdict);
    }
}
