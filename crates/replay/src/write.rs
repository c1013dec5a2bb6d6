//! A replay as JSON, one input or check a line so that git can diff it.

use std::path::Path;

use bottomwell_core::Rules;
use bottomwell_document::{self as document, write_atomically};
use serde_json::{Value as Json, json};

use crate::{Error, Replay, check::Check, read::FORMAT};

/// The largest integer that every JSON reader keeps exact.
const SAFE_INTEGER: u64 = 1 << 53;

impl Replay {
    /// The text of its file.
    pub fn to_json(&self) -> String {
        let (seed, loadout, version) = (self.setup.seed(), self.setup.loadout(), self.version());
        let rules = written_rules(self.setup.rules(), version);
        let section = |(key, value): (&String, &Json)| match value.as_array() {
            Some(walls) => format!("\"{key}\": {}", block("[]", walls.iter().map(inline), 2)),
            None => format!("\"{key}\": {}", inline(value)),
        };
        let inputs = self.inputs.iter().map(|(at, input)| format!("[{at}, \"{input}\"]"));
        let mut keys = vec![
            ("format", inline(&json!(FORMAT))),
            ("version", version.to_string()),
            ("seed", if seed > SAFE_INTEGER { format!("\"{seed}\"") } else { seed.to_string() }),
            ("rules", block("{}", rules.as_object().into_iter().flatten().map(section), 1)),
            ("skills", inline(&json!(loadout.skills))),
            ("effects", inline(&json!(loadout.effects))),
            ("buffs", inline(&json!(loadout.buffs))),
            ("broken_walls", inline(&json!(loadout.broken_walls))),
            ("meta", inline(&self.meta)),
            ("inputs", block("[]", inputs, 1)),
            ("end_ms", self.end_ms.to_string()),
        ];
        keys.extend(
            self.checks.as_ref().map(|checks| {
                ("checks", block("[]", checks.iter().map(|check| check_line(check, version)), 1))
            }),
        );
        if let Some(Json::Object(mut result)) = self.result.as_ref().map(|result| json!(result)) {
            result.retain(|key, _| version > 1 || key != "spent");
            keys.push(("result", inline(&result.into())));
        }
        block("{}", keys.into_iter().map(|(key, value)| format!("\"{key}\": {value}")), 0) + "\n"
    }

    /// The text of its file, unless that is past the limits, or its tape missed a part of the game.
    pub fn to_readable_json(&self) -> Result<String, Error> {
        if self.is_partial {
            let partial =
                document::Diagnostic::new("this replay would not play: its tape did not hear the whole game");
            return Err(Error(
                partial.help("to go on with a recording, use `Tape::resume` or `Recorder::resume`").into(),
            ));
        }
        let text = (self.inputs.len() <= Self::MAX_INPUTS).then(|| self.to_json());
        text.filter(|text| text.len() as u64 <= Self::MAX_BYTES).ok_or_else(|| {
            let limits = format!("{} inputs and {} MiB", Self::MAX_INPUTS, Self::MAX_BYTES >> 20);
            Error(document::Error::new(format!("this run is past a replay's limits of {limits}")))
        })
    }

    /// Writes its file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_atomically(path.as_ref(), self.to_readable_json()?.as_bytes()).map_err(Error)
    }
}

/// The rules as a replay of some version has them. Whether a wall returns is no part of a run.
pub(crate) fn written_rules(rules: &Rules, version: u32) -> Json {
    let mut rules = rules.clone();
    for wall in &mut rules.walls {
        wall.returns = false;
    }
    if version == 1 { json!(rules.first_version()) } else { json!(rules) }
}

fn check_line(check: &Check, version: u32) -> String {
    let digging = if version > 1 { format!(", {:?}", check.digging) } else { String::new() };
    let [time, score, lines, depth, ore, coins] = check.numbers;
    let board = check.board.as_ref().map(|board| format!(", {}", json!(board))).unwrap_or_default();
    let (held, wall, hash) = (check.held_symbol(), &check.wall, check.hash);
    format!(
        "[{time}, {score}, {lines}, {depth}, {ore}, {coins}, \"{held}\", {wall:?}, \"{hash:016x}\"{digging}{board}]"
    )
}

fn block(brackets: &str, lines: impl Iterator<Item = String>, depth: usize) -> String {
    let ((open, close), indent) = (brackets.split_at(1), "  ".repeat(depth));
    let lines: Vec<_> = lines.collect();
    if lines.is_empty() {
        return brackets.into();
    }
    format!("{open}\n{indent}  {}\n{indent}{close}", lines.join(&format!(",\n{indent}  ")))
}

fn inline(value: &Json) -> String {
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
