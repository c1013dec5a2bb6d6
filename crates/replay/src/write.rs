//! A replay as JSON, one input or check a line so that git can diff it.

use std::path::Path;

use bottomwell_core::{Input, Ruleset};
use bottomwell_document::write_atomically;
use serde_json::{Value as Json, json};

use crate::{Error, Replay, check::Check};

/// The largest integer that every JSON reader keeps exact.
const SAFE_INTEGER: u64 = 1 << 53;

impl Replay {
    /// The text of its file.
    pub fn to_json(&self) -> String {
        let (loadout, version) = (self.setup.loadout(), self.version());
        let mut keys = vec![
            ("format", inline(&json!(Self::FORMAT))),
            ("version", version.to_string()),
            ("seed", seed_text(self.setup.seed())),
            ("rules", sections(&written_rules(self.setup.rules(), version))),
            ("skills", inline(&json!(loadout.skills))),
            ("effects", inline(&json!(loadout.effects))),
            ("buffs", inline(&json!(loadout.buffs))),
            ("broken_walls", inline(&json!(loadout.broken_walls))),
            ("meta", inline(&self.meta)),
        ];
        keys.extend(self.start.as_ref().map(|start| ("start", sections(&start.to_json()))));
        keys.push(("inputs", block("[]", self.inputs.iter().map(input_line), 1)));
        keys.push(("end_ms", self.end_ms.to_string()));
        keys.extend(
            self.checks.as_ref().map(|checks| {
                ("checks", block("[]", checks.iter().map(|check| check_line(check, version)), 1))
            }),
        );
        if let Some(Json::Object(mut result)) = self.result.as_ref().map(|result| json!(result)) {
            result.retain(|key, _| version > 1 || key != "spent");
            keys.push(("result", inline(&result.into())));
        }
        table(keys, 0) + "\n"
    }

    /// The text of its file, unless that is past the limits, or it has a [flaw](Replay::flaw).
    pub fn to_readable_json(&self) -> Result<String, Error> {
        if let Some(flaw) = &self.flaw {
            return Err(Error::new(format!("this replay would not play: {flaw}")));
        }
        let text = (self.inputs.len() <= Self::MAX_INPUTS).then(|| self.to_json());
        text.filter(|text| text.len() as u64 <= Self::MAX_BYTES).ok_or_else(|| {
            let limits = format!("{} inputs and {} MiB", Self::MAX_INPUTS, Self::MAX_BYTES >> 20);
            Error::new(format!("this run is past a replay's limits of {limits}"))
        })
    }

    /// Writes its file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_atomically(path.as_ref(), self.to_readable_json()?.as_bytes()).map_err(Error)
    }
}

/// The rules as a replay of some version has them.
pub(crate) fn written_rules(rules: &Ruleset, version: u32) -> Json {
    let rules = rules.of_one_run();
    if version == 1 { json!(rules.first_version()) } else { json!(rules) }
}

pub(crate) fn seed_text(seed: u64) -> String {
    if seed > SAFE_INTEGER { format!("\"{seed}\"") } else { seed.to_string() }
}

/// A table at the top of a file, with a line for each key, and for each entry of its lists.
pub(crate) fn sections(data: &Json) -> String {
    let section = |(key, value): (&String, &Json)| match value.as_array() {
        Some(items) => format!("\"{key}\": {}", block("[]", items.iter().map(inline), 2)),
        None => format!("\"{key}\": {}", inline(value)),
    };
    block("{}", data.as_object().into_iter().flatten().map(section), 1)
}

/// A table with a line for each key.
pub(crate) fn table(keys: Vec<(&str, String)>, depth: usize) -> String {
    block("{}", keys.into_iter().map(|(key, value)| format!("\"{key}\": {value}")), depth)
}

pub(crate) fn input_line((at, input): &(u64, Input)) -> String {
    format!("[{at}, \"{input}\"]")
}

pub(crate) fn check_line(check: &Check, version: u32) -> String {
    let digging = if version > 1 { format!(", {:?}", check.digging) } else { String::new() };
    let [time, score, lines, depth, ore, coins] = check.numbers;
    let board = check.board.as_ref().map(|board| format!(", {}", json!(board))).unwrap_or_default();
    let (held, wall, hash) = (check.held_symbol(), &check.wall, check.hash);
    format!(
        "[{time}, {score}, {lines}, {depth}, {ore}, {coins}, \"{held}\", {wall:?}, \"{hash:016x}\"{digging}{board}]"
    )
}

pub(crate) fn block(brackets: &str, lines: impl Iterator<Item = String>, depth: usize) -> String {
    let ((open, close), indent) = (brackets.split_at(1), "  ".repeat(depth));
    let lines: Vec<_> = lines.collect();
    if lines.is_empty() {
        return brackets.into();
    }
    format!("{open}\n{indent}  {}\n{indent}{close}", lines.join(&format!(",\n{indent}  ")))
}

pub(crate) fn inline(value: &Json) -> String {
    match value {
        Json::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Json::Object(map) => {
            let entries: Vec<_> =
                map.iter().map(|(key, value)| format!("{}: {}", json!(key), inline(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        scalar => scalar.to_string(),
    }
}
