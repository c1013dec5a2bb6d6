//! Adding and removing walls, skills, biomes and the items of their lists, as edits that `--set` could give.

use bottomwell_balance::REMOVED;
use bottomwell_document::{Result, bail, error, free_name, join_key, split_key, toml_text, value_of};
use bottomwell_results::key_name;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{
    design::SavedDesign,
    question::{Edit, Question, is_within, with_edits},
};

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Reshape {
    /// `number` is a wall's depth, a biome's first row, or a skill's cost.
    AddEntry {
        list: String,
        name: String,
        number: u64,
    },
    AddItem {
        key: String,
    },
    /// A wall, a skill, a biome, or an item of one's list.
    Remove {
        key: String,
    },
}

/// Whether an edit gives a whole table or list, or removes an entry.
fn is_reshaping((key, value): &(String, String)) -> bool {
    value.starts_with(['{', '[']) || value == REMOVED && split_key(key).len() == 2
}

impl Question {
    /// Itself with only the edits that decide which fields there are.
    pub(crate) fn reshaping(&self) -> Self {
        Self {
            edits: self.edits.iter().filter(|edit| is_reshaping(edit)).cloned().collect(),
            ..Self::default()
        }
    }

    /// Gives a key a whole new value, which replaces any edits within it.
    fn replace(&mut self, key: &str, value: Option<String>, saved: &Json) {
        self.edits.retain(|(known, _)| known != key && !is_within(known, key));
        let is_in_another = self.edits.iter().any(|(outer, _)| is_within(key, outer));
        let as_saved = value_of(saved, key).map(toml_text);
        if is_in_another || value != as_saved && !(as_saved.is_none() && value.as_deref() == Some("[]")) {
            self.edits.push((key.into(), value.unwrap_or_else(|| REMOVED.into())));
        }
    }
}

/// What an edit that has no field does, in words.
pub(crate) fn in_words((key, value): &(String, String), [saved, reshaped]: [&Json; 2]) -> String {
    match split_key(key).len() {
        2 if value == REMOVED => format!("{} removed", key_name(saved, key)),
        2 => format!("{} added", key_name(reshaped, key)),
        _ => format!("{} changed", key_name(reshaped, key)),
    }
}

impl SavedDesign {
    /// A question in which whatever needed a removed wall or skill is rewired before that goes. A tab keeps only the
    /// removal, so undoing that undoes all.
    pub(crate) fn rewired(&self, question: &Question) -> Question {
        let mut edits = Vec::new();
        for edit @ (key, value) in &question.edits {
            if let ([list, id], REMOVED) = (&split_key(key)[..], value.as_str()) {
                let needs = needs_without(list, id, &self.balance.data(), &edits);
                edits.extend(needs.into_iter().map(|(key, needs)| (key, toml_text(&needs.into()))));
            }
            edits.push(edit.clone());
        }
        Question { edits, ..question.clone() }
    }
}

impl Reshape {
    /// All the edits of a tab once it is done. It is refused if they could not be played.
    pub(crate) fn apply(&self, design: &SavedDesign, question: &Question) -> Result<Vec<(String, String)>> {
        let saved = design.balance.data();
        let data = design.data_with(question).map_err(|error| error.within("mend this first"))?;
        let mut next = question.clone();
        let mut replace = |key: &str, value: Option<&Json>| next.replace(key, value.map(toml_text), &saved);
        let items_at = |key: &str| value_of(&data, key).and_then(Json::as_array).cloned().unwrap_or_default();
        match self {
            Self::AddEntry { list, name, number } => {
                let key = join_key(
                    list,
                    &fresh_id(name, |id| {
                        [&saved, &data].iter().any(|it| value_of(it, &join_key(list, id)).is_some())
                    }),
                );
                replace(&key, Some(&new_entry(list, name.trim(), *number, &data)?));
            }
            Self::AddItem { key } => {
                let mut items = items_at(key);
                items.push(new_item(key, &items, &data)?);
                replace(key, Some(&items.into()));
            }
            Self::Remove { key } => match (&split_key(key)[..], key.rsplit_once('.')) {
                ([list, id], _) => {
                    replace(key, None);
                    // One that is not saved leaves no edit behind, so what needed it is rewired here and now.
                    if value_of(&saved, key).is_none() {
                        for (key, needs) in needs_without(list, id, &saved, &design.rewired(question).edits) {
                            replace(&key, Some(&needs.into()));
                        }
                    }
                }
                (_, Some((list, index))) => {
                    let kept =
                        items_at(list).into_iter().enumerate().filter(|(nth, _)| nth.to_string() != index);
                    replace(list, Some(&kept.map(|(_, item)| item).collect()));
                }
                _ => bail!("`{key}` cannot be removed"),
            },
        }
        design.data_with(&next)?;
        Ok(next.edits)
    }
}

/// An id that is like a name, and is not taken.
fn fresh_id(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let lower = name.to_lowercase();
    let words: Vec<_> =
        lower.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let stem = Some(words.join("_"))
        .filter(|it| it.starts_with(char::is_alphabetic))
        .unwrap_or_else(|| "new".into());
    free_name(&stem, |nth| format!("{stem}_{nth}"), |id| !is_taken(id))
}

/// A new wall is as hard as the deepest above it. A new skill needs only `start`, and has one small effect.
fn new_entry(list: &str, name: &str, number: u64, data: &Json) -> Result<Json> {
    Ok(match list {
        "walls" => {
            let above = data["walls"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|it| it["depth"].as_u64() < Some(number));
            let hp =
                above.max_by_key(|it| it["depth"].as_u64()).and_then(|it| it["hp"].as_u64()).unwrap_or(6);
            json!({ "name": name, "depth": number, "hp": hp, "archetype": { "type": "standard" } })
        }
        "biomes" => json!({ "name": name, "from_row": number }),
        "skills" => {
            let requires = Vec::from_iter(value_of(data, "skills.start").map(|_| "start"));
            json!({ "name": name, "cost": number, "requires": requires, "effects": [new_effect()] })
        }
        _ => bail!("nothing can be added to `{list}`"),
    })
}

fn new_effect() -> Json {
    json!({ "type": "add_ore_money_value", "points": 1 })
}

/// What is added to the list at a key: an effect, or the first skill or wall that it does not need yet.
fn new_item(key: &str, items: &[Json], data: &Json) -> Result<Json> {
    let path = split_key(key);
    let list = match path.last().map(String::as_str) {
        Some("requires") => "skills",
        Some("requires_walls") => "walls",
        _ => return Ok(new_effect()),
    };
    let mut ids = data[list].as_array().into_iter().flatten().map(|entry| &entry["id"]);
    let is_itself = |id: &Json| list == "skills" && path.get(1).is_some_and(|own| id == own);
    ids.find(|id| !items.contains(id) && !is_itself(id))
        .cloned()
        .ok_or_else(|| error!("there are no more {list}"))
}

/// The lists of needs that name a wall or a skill, as they are without it. What needed a skill needs what that did.
fn needs_without(list: &str, id: &str, saved: &Json, edits: &[Edit]) -> Vec<(String, Vec<Json>)> {
    let needs = match list {
        "skills" => "requires",
        "walls" => "requires_walls",
        _ => return Vec::new(),
    };
    let needs_of = |skill: &str| {
        let edited = with_edits(skill, value_of(saved, skill).unwrap_or(&Json::Null), edits);
        edited[needs].as_array().cloned().unwrap_or_default()
    };
    let inherited = if list == "skills" { needs_of(&join_key(list, id)) } else { Vec::new() };
    let without = |skill: String| {
        let mut own = needs_of(&skill);
        let place = own.iter().position(|it| it == id)?;
        own.splice(place..=place, inherited.iter().cloned());
        Some((format!("{skill}.{needs}"), own.into_iter().unique().collect()))
    };
    let saved_ids = saved["skills"].as_array().into_iter().flatten().filter_map(|skill| skill["id"].as_str());
    let added = edits
        .iter()
        .map(|(key, _)| key.clone())
        .filter(|key| is_within(key, "skills") && split_key(key).len() == 2);
    saved_ids.map(|id| join_key("skills", id)).chain(added).unique().filter_map(without).collect()
}
