//! Data as TOML text. This is the only place that writes TOML.

use serde_json::Value as Json;
use toml_writer::{ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

/// Text in double quotes, on one line, which is the only form that a flag or a cell can take.
fn quoted(text: &str) -> String {
    let basic = TomlStringBuilder::new(text).as_basic().to_toml_value();
    // TOML allows the upper control characters as they are, but a terminal would obey them.
    let escape = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    basic.chars().map(escape).collect()
}

/// Adds a part to a dotted key, in quotes unless TOML would take it bare.
pub fn join_key(key: &str, part: &str) -> String {
    let dot = if key.is_empty() { "" } else { "." };
    match TomlKeyBuilder::new(part).as_unquoted() {
        Some(_) => format!("{key}{dot}{part}"),
        None => format!("{key}{dot}{}", quoted(part)),
    }
}

/// The dotted key that has these parts.
pub fn dotted(parts: impl IntoIterator<Item: AsRef<str>>) -> String {
    parts.into_iter().fold(String::new(), |key, part| join_key(&key, part.as_ref()))
}

fn pair(key: &str, value: &Json) -> String {
    format!("{} = {}", join_key("", key), toml_text(value))
}

/// A value as one line of TOML, which is also how `--set` takes it.
pub fn toml_text(value: &Json) -> String {
    match value {
        Json::Array(items) => format!("[{}]", items.iter().map(toml_text).collect::<Vec<_>>().join(", ")),
        Json::Object(map) if map.is_empty() => "{}".into(),
        Json::Object(map) => {
            let pairs: Vec<_> = map.iter().map(|(key, value)| pair(key, value)).collect();
            format!("{{ {} }}", pairs.join(", "))
        }
        Json::String(text) => quoted(text),
        Json::Number(_) | Json::Bool(_) | Json::Null => value.to_string(),
    }
}

/// A table as a TOML file. Its tables get headers, and so do the entries of its own lists.
pub fn toml_file(data: &Json) -> String {
    let mut sections = Vec::new();
    add_sections("", data, &mut sections);
    sections.join("\n")
}

fn add_sections(path: &str, table: &Json, sections: &mut Vec<String>) {
    let has_header = |value: &Json| value.is_object() || (path.is_empty() && value[0].is_object());
    let lines = |entries: Vec<(&String, &Json)>| -> String {
        entries.into_iter().map(|(key, value)| pair(key, value) + "\n").collect()
    };
    let (nested, plain): (Vec<_>, Vec<_>) = entries(table).partition(|(_, value)| has_header(value));
    if !plain.is_empty() {
        let header = if path.is_empty() { String::new() } else { format!("[{path}]\n") };
        sections.push(header + &lines(plain));
    }
    for (key, value) in nested {
        let path = join_key(path, key);
        match value.as_array() {
            Some(items) => {
                sections.extend(
                    items.iter().map(|item| format!("[[{path}]]\n{}", lines(entries(item).collect()))),
                );
            }
            None => add_sections(&path, value, sections),
        }
    }
}

fn entries(table: &Json) -> impl Iterator<Item = (&String, &Json)> {
    table.as_object().into_iter().flatten()
}
