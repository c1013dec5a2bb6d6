//! A career as JSON, with a few lines for each run.

use std::path::Path;

use bottomwell_core::{Progress, Rules};
use bottomwell_document::{MIB, write_atomically};
use serde_json::json;

use super::{Career, CareerRun};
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
            ("version", Self::VERSION.to_string()),
            ("id", inline(&json!(self.id))),
            ("player", inline(&json!(self.player))),
        ];
        keys.extend(self.remark.as_ref().map(|remark| ("remark", inline(&json!(remark)))));
        keys.push(("seed", seed_text(self.seed)));
        keys.push(("rules", sections(&json!(rules))));
        keys.push(("tree", sections(&json!({ "nodes": self.tree.skills() }))));
        keys.extend((self.from != Progress::default()).then(|| ("from", inline(&json!(self.from)))));
        keys.push(("runs", block("[]", self.runs.iter().map(run_text), 1)));
        let text = table(keys, 0) + "\n";
        if text.len() as u64 > Self::MAX_BYTES {
            let mut excess = text.len() - Self::MAX_BYTES as usize;
            let is_dropped = |run: &&CareerRun| {
                let is_too_long = excess > 0;
                excess = excess.saturating_sub(run_text(run).len());
                is_too_long
            };
            let fit = self.runs.len() - self.runs.iter().rev().take_while(is_dropped).count();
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
}

fn run_text(run: &CareerRun) -> String {
    let list = |entries: Vec<String>| format!("[{}]", entries.join(", "));
    let mut keys = vec![
        ("inputs", list(run.inputs.iter().map(input_line).collect())),
        ("end_ms", run.end_ms.to_string()),
    ];
    if let Some(checks) = &run.checks {
        keys.push(("checks", list(checks.iter().map(|check| check_line(check, Replay::VERSION)).collect())));
    }
    keys.push(("result", inline(&json!(run.result))));
    keys.push(("bought", inline(&json!(run.bought))));
    keys.push(("pause_ms", run.pause_ms.to_string()));
    table(keys, 2)
}
