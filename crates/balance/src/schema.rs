//! The shape of balance data, for checking it and for editors.

use std::{collections::BTreeMap, sync::LazyLock};

use bottomwell_bots::Profile;
use bottomwell_core::{Progress, Rules, Skill};
use bottomwell_document::{Allowed, EXTRA, Part, Shape, file_schema, spellings};
use schemars::JsonSchema;
use serde_json::{Value as Json, json};

use crate::career::Career;

/// The version of the format of balance files that this release reads.
pub(crate) const VERSION: u32 = 1;

/// A balance file for Bottomwell. It holds only what it changes.
#[derive(JsonSchema)]
#[schemars(title = "Bottomwell balance", deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Data {
    /// The version of the format.
    version: Option<u32>,
    #[schemars(flatten)]
    rules: Rules,
    /// What happens between runs.
    career: Career,
    /// The skill tree. A list is the whole set; a table by id edits single skills.
    skills: Vec<Skill>,
    /// The modelled players, by name. A known name edits that player; a new one starts as a copy of `average`.
    players: BTreeMap<String, Profile>,
    /// Mixes of players, by name. A crowd goes wherever a player's name does.
    crowds: BTreeMap<String, Crowd>,
}

/// A mix of players. One member plays a whole game, or a whole career.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Crowd {
    /// Each player's weight. Only their ratios matter, and 0 leaves a player out.
    members: BTreeMap<String, u64>,
}

pub(crate) static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<Data>().with_extras());

/// The top-level keys of a balance file, without their differences of spelling.
pub(crate) static TABLES: LazyLock<Vec<&str>> = LazyLock::new(|| SHAPE.keys().chain(["nodes"]).collect());

/// What the value at a path in a balance's data may be.
#[doc(hidden)]
pub fn allowed_at(data: &Json, path: &[Part]) -> Allowed {
    SHAPE.allowed_at(data, path)
}

/// The JSON Schema of a balance file or skill tree, as text.
pub fn balance_schema() -> String {
    let mut schema = file_schema::<Data>();
    let node = &mut schema["properties"]["skills"]["items"]["properties"];
    node["effect"] = node["effects"]["items"].clone();
    for key in crate::spelling::EDITOR_KEYS {
        node[key] = json!({ "description": "Ignored: it belongs to a game's editor." });
    }
    schema["properties"]["players"]["additionalProperties"]["properties"][crate::roster::LIKE] =
        json!({ "type": "string", "description": "The player that this one starts as a copy of." });
    add_bounds(&mut schema);
    allow_extras(&mut schema);
    loosen(&mut schema);
    schema["properties"]["nodes"] = schema["properties"]["skills"].clone();
    allow_other_spellings(&mut schema);
    format!("{schema:#}")
}

/// The JSON Schema of saved progress, as text.
pub fn save_schema() -> String {
    format!("{:#}", file_schema::<Progress>())
}

/// The fixed bounds that the checks hold a key of this name to, beyond being unsigned. The checks
/// themselves can say more, so these are only for editors.
fn bounds(key: &str) -> Option<(f64, Option<f64>)> {
    Some(match key {
        "depth" | "hp" | "tick_interval" | "timer_events" | "min_gravity_ms" | "score_divisor"
        | "floor_rows" | "stone" => (1.0, None),
        "open_rows" => (4.0, Some(32.0)),
        "pps" => (0.01, Some(1000.0)),
        "lookahead" => (0.0, Some(14.0)),
        "beam" | "ranks" => (1.0, Some(1000.0)),
        "radius" => (0.0, Some(9.0)),
        "gas_rubble" => (0.0, Some(32.0)),
        _ if key.ends_with("_bp") => (0.0, Some(10_000.0)),
        _ => return None,
    })
}

fn add_bounds(schema: &mut Json) {
    match schema {
        Json::Array(items) => items.iter_mut().for_each(add_bounds),
        Json::Object(map) => {
            for (key, inner) in map {
                if let Some((least, most)) = bounds(key).filter(|_| inner.get("type").is_some()) {
                    inner["minimum"] = least.into();
                    most.into_iter().for_each(|most| inner["maximum"] = most.into());
                }
                add_bounds(inner);
            }
        }
        _ => {}
    }
}

fn allow_extras(schema: &mut Json) {
    match schema {
        Json::Array(items) => items.iter_mut().for_each(allow_extras),
        Json::Object(map) => {
            map.values_mut().for_each(allow_extras);
            if let Some(Json::Object(keys)) = map.get_mut("properties") {
                keys.insert(
                    EXTRA.into(),
                    json!({ "type": "object", "description": "Your game's own data." }),
                );
            }
        }
        _ => {}
    }
}

/// A file is laid over other data, so no key is required and a table may edit a list.
fn loosen(schema: &mut Json) {
    match schema {
        Json::Array(items) => items.iter_mut().for_each(loosen),
        Json::Object(map) => {
            map.values_mut().for_each(loosen);
            map.shift_remove("required");
            if let Some(variants) = map.shift_remove("oneOf") {
                map.insert("anyOf".into(), variants);
            }
            if let Some(item) = map.get("items").cloned() {
                map.insert("type".into(), json!(["array", "object"]));
                map.insert("additionalProperties".into(), item);
            }
        }
        _ => {}
    }
}

/// Adds the spellings that a game's own files use: `camelCase`, `PascalCase` and `kebab-case`.
fn allow_other_spellings(schema: &mut Json) {
    match schema {
        Json::Array(items) => items.iter_mut().for_each(allow_other_spellings),
        Json::Object(map) => {
            map.values_mut().for_each(allow_other_spellings);
            let names: Vec<_> = [map.get("const"), map.get("enum")]
                .into_iter()
                .flatten()
                .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice))
                .filter_map(Json::as_str)
                .flat_map(spellings)
                .collect();
            if !names.is_empty() {
                map.shift_remove("const");
                map.insert("enum".into(), json!(names));
            }
            // Only small schemas are repeated, which are the ones with keys of several words.
            let properties = map.get("properties").and_then(Json::as_object).into_iter().flatten();
            let patterns: serde_json::Map<_, _> = properties
                .filter(|(key, _)| key.contains('_'))
                .map(|(key, inner)| (format!("^({})$", spellings(key)[1..].join("|")), inner.clone()))
                .collect();
            if !patterns.is_empty() {
                map.insert("patternProperties".into(), patterns.into());
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use crate::Layers;

    #[test]
    fn the_checks_refuse_what_the_schema_does() {
        let mut layers = Layers::default();
        layers.text("more.toml", "skills = [{ id = 'a', ranks = 2 }]\nbiomes = [{ id = 'b', from_row = 1 }]");
        let mut tried = 0;
        for (key, _) in layers.resolve().unwrap().values() {
            let Some((least, most)) = super::bounds(key.rsplit('.').next().unwrap()) else { continue };
            for outside in [least - 1.0].into_iter().chain(most.map(|most| most + 1.0)) {
                let mut wrong = layers.clone();
                wrong.set(&format!("{key}={outside}"));
                assert!(wrong.resolve().is_err(), "{key}={outside}");
                tried += 1;
            }
        }
        assert!(tried > 40);
    }
}
