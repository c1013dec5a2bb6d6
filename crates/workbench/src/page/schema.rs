//! What a balance's JSON Schema says of one of its values.

use bottomwell_document::{EXTRA, toml_text};
use itertools::Itertools;
use serde_json::{Value as Json, json};

/// The part of the schema that is about one value.
#[derive(Clone, Copy)]
pub(super) struct Schema<'a>(pub(super) &'a Json);

impl<'a> Schema<'a> {
    fn forms(self) -> impl Iterator<Item = &'a Json> {
        [self.0].into_iter().chain(self.0["anyOf"].as_array().into_iter().flatten())
    }

    /// Of a table that may have one of several types, the form that this one has.
    pub(super) fn form_of(self, table: &Json) -> Self {
        let is_it = |form: &&Json| {
            form["properties"]["type"]["enum"][0] == table["type"] && table["type"].is_string()
        };
        Self(self.forms().find(is_it).unwrap_or(self.0))
    }

    /// That of a key of its table, or of an entry of its list.
    pub(super) fn inner(self, part: &str) -> Self {
        let candidates = [&self.0["properties"][part], &self.0["additionalProperties"]];
        Self(candidates.into_iter().find(|it| it.is_object()).unwrap_or(&Json::Null))
    }

    pub(super) fn description(self) -> &'a str {
        self.0["description"].as_str().unwrap_or_default()
    }

    pub(super) fn bound(self, end: &str) -> Option<f64> {
        self.0[end].as_f64()
    }

    pub(super) fn has_fractions(self) -> bool {
        self.0["type"] == "number"
    }

    /// The words that it may be, in the spelling that the data has.
    pub(super) fn choices(self) -> Vec<&'a str> {
        let all = self.forms().filter_map(|form| form["enum"].as_array()).flatten().filter_map(Json::as_str);
        all.filter(|word| word.chars().all(|letter| letter.is_lowercase() || letter == '_'))
            .unique()
            .collect()
    }

    /// Each type that its table may have, with a whole table of that type as TOML. A key that may be left out keeps the
    /// value that the `present` table has.
    pub(super) fn types(self, present: &Json) -> Vec<(&'a str, String)> {
        let whole = |form: &'a Json| {
            let kind = form["properties"]["type"]["enum"][0].as_str()?;
            let mut table = json!({ "type": kind });
            for (key, schema) in form["properties"].as_object()? {
                match schema.get("default") {
                    _ if key == "type" || key == EXTRA => {}
                    Some(usual) => table[key] = present.get(key).unwrap_or(usual).clone(),
                    None => table[key] = first_value(key).into(),
                }
            }
            Some((kind, toml_text(&table)))
        };
        self.forms().filter_map(whole).collect()
    }
}

/// What a key that a new type needs starts as. They are near those of the built-in data.
fn first_value(key: &str) -> u64 {
    match key {
        "tick_interval" => 2,
        "events" => 4,
        "combo_gate_damage" => 6,
        "percent" | "seconds" => 10,
        "timer_events" => 16,
        "basis_points" => 1000,
        _ => 1,
    }
}
