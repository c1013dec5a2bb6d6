//! A balance as fields to edit.

use bottomwell_document::{Leaf, join_key, leaves, pointer_of, split_top_level, toml_text};
use bottomwell_results::entry_name;
use itertools::Itertools;
use maud::{Markup, html};
use serde_json::Value as Json;

use crate::words::{capitalised, plain};

/// Each value of a balance's `data`, with what its `schema` says of it.
pub fn numbers_html(data: &Json, schema: &Json) -> String {
    let all = leaves(data);
    let editable: Vec<_> = all.iter().filter(|leaf| !is_fixed(leaf)).collect();
    let mut groups: Vec<_> = editable.chunk_by(|a, b| group_of(a) == group_of(b)).collect();
    let place = |group: &&[&Leaf<'_>]| {
        ["walls", "biomes", "skills", "players", "crowds"].iter().position(|it| *it == group_of(group[0])[0])
    };
    groups.sort_by_key(place);
    let page = html! {
        (costs(data))
        @for group in groups {
            @let path = group_of(group[0]);
            details data-group=(path.join(".")) {
                summary { (title(data, &path)) }
                @for leaf in group { (field(leaf, path.len(), described(schema, data, &pointer_of(&leaf.path)))) }
            }
        }
    };
    page.into_string()
}

/// Ids and types say what an entry is, and costs have a table of their own.
fn is_fixed(leaf: &Leaf<'_>) -> bool {
    let parts = split_top_level(&leaf.key, '.');
    matches!(
        parts[..],
        [_, _, "id"] | ["skills", _, "cost"] | ["skills", "start", ..] | ["skills", _, "effects", _, "type"]
    )
}

fn group_of<'a>(leaf: &'a Leaf<'_>) -> Vec<&'a str> {
    let mut parts = split_top_level(&leaf.key, '.');
    let has_entries =
        ["walls", "biomes", "skills", "players", "crowds"].contains(&parts[0]) && parts.len() > 2;
    parts.truncate(if has_entries { 2 } else { 1 });
    parts
}

fn title(data: &Json, path: &[&str]) -> String {
    match path {
        [list, id] => format!("{}: {}", capitalised(list.trim_end_matches('s')), entry_name(data, list, id)),
        _ => capitalised(&path.join(" ")),
    }
}

fn costs(data: &Json) -> Markup {
    let skills = data["skills"].as_array().into_iter().flatten().filter(|skill| skill["id"] != "start");
    html! { details data-group="costs" open {
        summary { "Skill costs" }
        table.costs {
            thead { tr { th { "Skill" } th { "Cost" } th { "Payback" } } }
            tbody { @for skill in skills {
                @let id = skill["id"].as_str().unwrap_or_default();
                @let name = entry_name(data, "skills", id);
                tr.field {
                    th { (name) }
                    td { (input(&format!("{}.cost", join_key("skills", id)), &format!("{name} cost"), &skill["cost"])) }
                    td data-payback=(id) {}
                }
            } }
        }
    } }
}

fn input(key: &str, name: &str, value: &Json) -> Markup {
    let text = value.as_str().map_or_else(|| toml_text(value), String::from);
    html! {
        span.entry {
            input data-key=(key) value=(text) aria-label=(name) inputmode=[value.is_number().then_some("decimal")]
                autocomplete="off" spellcheck="false";
            button.undo type="button" hidden aria-label={ "Undo " (name) ", back to " (text) } { "↶ " (text) }
        }
        small.mistake role="alert" {}
    }
}

fn field(leaf: &Leaf<'_>, depth: usize, schemas: Vec<&Json>) -> Markup {
    let parts = split_top_level(&leaf.key, '.');
    let name = parts[depth.min(parts.len() - 1)..].join(" ").replace('_', " ").replace("archetype ", "");
    let description =
        schemas.iter().rev().find_map(|schema| schema["description"].as_str()).unwrap_or_default();
    let own = schemas.last().copied().unwrap_or(&Json::Null);
    html! {
        div.field {
            span.name { (name) }
            (input(&leaf.key, &leaf.key, leaf.value))
            small { (description) " " (bounds(own, leaf.value)) }
        }
    }
}

fn bounds(schema: &Json, value: &Json) -> String {
    let choices: Vec<_> = alternatives(schema)
        .filter_map(|it| it["enum"].as_array())
        .flatten()
        .filter_map(Json::as_str)
        .collect();
    let ours: Vec<_> =
        choices.into_iter().filter(|it| it.chars().all(|c| c.is_lowercase() || c == '_')).collect();
    match ["minimum", "maximum"].map(|end| schema[end].as_f64().map(plain)) {
        _ if value.is_boolean() => "true or false.".into(),
        _ if ours.len() > 1 => {
            format!("One of {}.", ours.iter().unique().join(", "))
        }
        [Some(least), Some(most)] => format!("{least} to {most}."),
        [Some(least), None] if least != "0" => format!("At least {least}."),
        _ => String::new(),
    }
}

fn alternatives(schema: &Json) -> impl Iterator<Item = &Json> {
    [schema].into_iter().chain(schema["anyOf"].as_array().into_iter().flatten())
}

/// The schema of each value on the way to the one at a JSON pointer.
fn described<'a>(mut schema: &'a Json, mut data: &Json, pointer: &str) -> Vec<&'a Json> {
    let mut found = Vec::new();
    for part in pointer.split('/').skip(1) {
        let is_of_its_type = |it: &&Json| {
            it["properties"]["type"]["enum"].as_array().is_some_and(|all| all.contains(&data["type"]))
        };
        let form = alternatives(schema).find(is_of_its_type).unwrap_or(schema);
        found.push(form);
        let inner =
            [&form["properties"][part], &form["additionalProperties"]].into_iter().find(|it| it.is_object());
        let Some(inner) = inner else { break };
        (schema, data) = (inner, data.pointer(&format!("/{part}")).unwrap_or(&Json::Null));
        found.push(schema);
    }
    found
}
