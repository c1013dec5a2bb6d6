//! The shape of balance data, for checking it and for editors.

use std::{collections::BTreeMap, sync::LazyLock};

use bottomwell_bots::Profile;
use bottomwell_core::{Progress, Rules, Skill};
use bottomwell_document::{Shape, file_schema, spellings};
use schemars::JsonSchema;
use serde_json::{Value as Json, json};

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
    /// The skill tree. A list is the whole set; a table by id edits single skills.
    skills: Vec<Skill>,
    /// The modelled players, by name. A new name starts as a copy of `average`.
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

pub(crate) static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Data>);

/// The top-level keys of a balance file, without their differences of spelling.
pub(crate) static TABLES: LazyLock<Vec<&str>> = LazyLock::new(|| SHAPE.keys().chain(["nodes"]).collect());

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
    loosen(&mut schema);
    schema["properties"]["nodes"] = schema["properties"]["skills"].clone();
    allow_other_spellings(&mut schema);
    format!("{schema:#}")
}

/// The JSON Schema of saved progress, as text.
pub fn save_schema() -> String {
    format!("{:#}", file_schema::<Progress>())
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
