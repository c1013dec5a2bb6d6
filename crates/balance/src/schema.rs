//! The shape of balance data, for checking it and for editors.

use std::{collections::BTreeMap, sync::LazyLock};

use bottomwell_bots::Profile;
use bottomwell_core::{Progress, Rules, Skill};
use bottomwell_document::{Shape, schema_of};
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
}

pub(crate) static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Data>);

/// The JSON Schema of a balance file or skill tree, as text.
pub fn balance_schema() -> String {
    let mut schema = schema_of::<Data>();
    let node = &mut schema["properties"]["skills"]["items"]["properties"];
    node["effect"] = node["effects"]["items"].clone();
    for key in crate::spelling::EDITOR_KEYS {
        node[key] = json!({ "description": "Ignored: it belongs to a game's editor." });
    }
    loosen(&mut schema);
    schema["properties"]["nodes"] = schema["properties"]["skills"].clone();
    schema["properties"]["$schema"] = json!({ "type": "string" });
    format!("{schema:#}")
}

/// The JSON Schema of saved progress, as text.
pub fn save_schema() -> String {
    format!("{:#}", schema_of::<Progress>())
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
