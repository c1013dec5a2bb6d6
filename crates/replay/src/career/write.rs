//! A career as JSON, with a few lines for each run.

use std::path::Path;

use bottomwell_core::{Progress, Rules, SkillTree};
use bottomwell_document::{MIB, write_atomically};
use serde_json::{Value as Json, json};

use super::Career;
use crate::{
    Error, Replay,
    write::{block, check_line, inline, input_line, sections, seed_text, table},
};

impl Career {
    /// The text of its file, unless that is past a limit.
    pub fn to_json(&self) -> Result<String, Error> {
        self.check_room([0; 3]).map_err(Error::new)?;
        let rules: &Rules = &self.rules;
        let mut keys = vec![
            ("format", inline(&json!(Self::FORMAT))),
            ("version", self.version().to_string()),
            ("id", inline(&json!(self.id))),
            ("player", inline(&json!(self.player))),
        ];
        keys.extend(self.remark.as_ref().map(|remark| ("remark", inline(&json!(remark)))));
        keys.extend((!self.meta.is_empty()).then(|| ("meta", inline(&json!(self.meta)))));
        keys.push(("seed", seed_text(self.seed)));
        keys.push(("rules", sections(&json!(rules))));
        keys.push(("tree", sections(&tree_data(&self.tree))));
        keys.extend((self.from != Progress::default()).then(|| ("from", inline(&json!(self.from)))));
        keys.extend(self.granted_text(0));
        keys.push(("runs", block("[]", (0..self.runs.len()).map(|index| self.run_text(index)), 1)));
        let text = table(keys, 0) + "\n";
        if text.len() as u64 > Self::MAX_BYTES {
            let mut excess = text.len() - Self::MAX_BYTES as usize;
            let is_dropped = |&index: &usize| {
                let is_too_long = excess > 0;
                excess = excess.saturating_sub(self.run_text(index).len());
                is_too_long
            };
            let fit = self.runs.len() - (0..self.runs.len()).rev().take_while(is_dropped).count();
            let most = Self::MAX_BYTES / MIB;
            return Err(Error::new(format!(
                "a career may have at most {most} MiB; the first {fit} runs would fit"
            )));
        }
        Ok(text)
    }

    /// Writes its file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_atomically(path.as_ref(), self.to_json()?.as_bytes()).map_err(Error)
    }

    fn run_text(&self, index: usize) -> String {
        let (run, number) = (&self.runs[index], index as u64 + 1);
        let list = |entries: Vec<String>| format!("[{}]", entries.join(", "));
        let mut keys = Vec::new();
        if let Some(in_force) = self.rebalancings_after(number - 1).next_back() {
            keys.extend(
                self.rebalancing_keys(in_force).into_iter().map(|(key, value)| (key, inline(&value))),
            );
        }
        keys.push(("inputs", list(run.inputs.iter().map(input_line).collect())));
        keys.push(("end_ms", run.end_ms.to_string()));
        if let Some(checks) = &run.checks {
            keys.push((
                "checks",
                list(checks.iter().map(|check| check_line(check, Replay::VERSION)).collect()),
            ));
        }
        keys.push(("result", inline(&json!(run.result))));
        keys.extend(self.granted_text(number));
        keys.push(("bought", inline(&json!(run.bought))));
        let mut unplayed = self.rebalancings_after(number);
        if index + 1 < self.runs.len() {
            unplayed.next_back();
        }
        if !unplayed.is_empty() {
            let each = unplayed.map(|index| self.rebalancing_keys(index).into_iter().collect::<Json>());
            keys.push(("unplayed", inline(&each.collect())));
        }
        keys.push(("pause_ms", run.pause_ms.to_string()));
        table(keys, 2)
    }

    /// Only the parts that a change of design alters are written.
    fn rebalancing_keys(&self, index: usize) -> Vec<(&'static str, Json)> {
        let (change, (old_rules, old_tree)) = (&self.rebalancings[index], self.design_before(index));
        let mut keys = Vec::new();
        if change.rules != *old_rules || change.tree == *old_tree {
            keys.push(("rules", json!(*change.rules)));
        }
        if change.tree != *old_tree {
            keys.push(("tree", tree_data(&change.tree)));
        }
        keys.push(("after_purchases", change.after_purchases.into()));
        keys
    }

    fn granted_text(&self, after_run: u64) -> Option<(&'static str, String)> {
        let grants = self.grants_after(after_run);
        let each = grants.iter().map(|grant| json!({ "money": grant.money, "reason": grant.reason }));
        (!grants.is_empty()).then(|| ("granted", inline(&each.collect())))
    }
}

fn tree_data(tree: &SkillTree) -> Json {
    json!({ "nodes": tree.skills() })
}
