//! A balance as fields to edit.

use bottomwell_document::{capitalised, join_key, toml_text, value_of};
use bottomwell_report::prose;
use bottomwell_results::{KeyName, choice_name, entry_name, key_name};
use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::schema::Schema;
use crate::question::is_within;

/// The lists whose entries can be added and removed, each with what is asked of a new one besides its name.
pub(crate) const ENTRIES: [(&str, &str); 3] =
    [("walls", "Depth"), ("biomes", "First row"), ("skills", "Cost")];
/// The lists within those whose items can be added and removed, each with what an item is called.
const ITEMS: [(&str, &str); 4] = [
    ("effects", "an effect"),
    ("buff", "a buff"),
    ("requires", "a needed skill"),
    ("requires_walls", "a needed wall"),
];

/// The data that fields are made for.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    /// The balance as it is saved.
    pub(crate) saved: &'a Json,
    /// That, with the entries that are added, removed or of another type.
    pub(crate) reshaped: &'a Json,
    /// The keys of the edits that reshape it.
    pub(crate) reshaped_keys: &'a [&'a str],
}

/// A field for each value, with what the balance's `schema` says of it.
pub(crate) fn numbers_html(shown: Shown<'_>, schema: &Json) -> String {
    let [saved, reshaped] = [shown.saved, shown.reshaped].map(with_usual_values);
    let shown = Shown { saved: &saved, reshaped: &reshaped, ..shown };
    let schema = Schema(schema);
    let is_a_list = |table: &str| ["walls", "biomes", "skills", "players", "crowds"].contains(&table);
    let page = html! {
        (shown.costs())
        @for (list, asked) in ENTRIES { (shown.entries(list, asked, schema.inner(list))) }
        h3 { "Rules" }
        @for (table, value) in entries_of(&reshaped).filter(|(table, _)| !is_a_list(table)) {
            (group(table, &capitalised(table), &shown.fields(table, value, schema.inner(table), "")))
        }
        h3 { "Modelled players" }
        @for list in ["players", "crowds"] { @for (name, value) in entries_of(&reshaped[list]) {
            @let key = join_key(list, name);
            (group(&key, name, &shown.fields(&key, value, schema.inner(list).inner(name), "")))
        } }
    };
    page.into_string()
}

fn entries_of(table: &Json) -> impl Iterator<Item = (&String, &Json)> {
    table.as_object().into_iter().flatten()
}

fn items_of(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

/// Data leaves out some keys that have their usual values, and they need fields too.
fn with_usual_values(data: &Json) -> Json {
    let mut data = data.clone();
    let usual = [
        ("walls", "returns", json!(false)),
        ("skills", "requires_walls", json!([])),
        ("skills", "ranks", json!(1)),
        ("skills", "cost_growth_percent", json!(0)),
    ];
    for (list, key, value) in usual {
        let entries = data.get_mut(list).and_then(Json::as_array_mut).into_iter().flatten();
        entries
            .filter_map(Json::as_object_mut)
            .for_each(|entry| _ = entry.entry(key).or_insert(value.clone()));
    }
    data
}

fn group(key: &str, title: &str, body: &Markup) -> Markup {
    html! { details data-group=(key) { summary { (title) } (body) } }
}

fn text_of(value: &Json) -> String {
    value.as_str().map_or_else(|| toml_text(value), String::from)
}

impl Shown<'_> {
    /// The ids of the walls, biomes or skills.
    fn ids(&self, list: &str) -> impl Iterator<Item = &str> {
        items_of(&self.reshaped[list]).filter_map(|entry| entry["id"].as_str())
    }

    fn costs(&self) -> Markup {
        html! { details data-group="costs" open {
            summary { "Skill costs" }
            table.costs {
                thead { tr { td { "Skill" } td { "Cost" } td { "Payback" } } }
                tbody { @for id in self.ids("skills").filter(|id| *id != "start") {
                    @let key = format!("{}.cost", join_key("skills", id));
                    tr.field {
                        th { (entry_name(self.reshaped, "skills", id)) }
                        td { (self.control(&key, value_of(self.reshaped, &key).unwrap_or(&Json::Null), Schema(&json!({ "minimum": 0 })))) }
                        td data-payback=(id) {}
                    }
                } }
            }
        } }
    }

    fn entries(&self, list: &str, asked: &str, schema: Schema<'_>) -> Markup {
        let one = list.trim_end_matches('s');
        html! {
            h3 { (list) button.add type="button" data-add-entry=(list) data-asked=(asked) { "Add a " (one) "…" } }
            @for entry in items_of(&self.reshaped[list]).filter(|entry| list != "skills" || entry["id"] != "start") {
                @let id = entry["id"].as_str().unwrap_or_default();
                @let key = join_key(list, id);
                @let name = entry_name(self.reshaped, list, id);
                (group(&key, &name, &html! {
                    (self.fields(&key, entry, schema.inner(id), ""))
                    p.buttons { button type="button" data-remove=(key) { "Remove " (name) } }
                }))
            }
        }
    }

    /// Those of a value and of all within it. `outer` describes the list that it is in, if it is in one.
    fn fields(&self, key: &str, value: &Json, schema: Schema<'_>, outer: &str) -> Markup {
        let form = schema.form_of(value);
        let item = ITEMS.iter().find(|(list, _)| key.ends_with(&format!(".{list}"))).map(|(_, item)| item);
        let is_shown_elsewhere =
            |part: &str| ["id", "type"].contains(&part) || part == "cost" && key.starts_with("skills.");
        html! { @match value {
            Json::Object(table) => {
                @if let Some(kind) = value["type"].as_str() { (self.field(key, &self.type_chooser(key, kind, schema), form.description())) }
                @for (part, inner) in table.iter().filter(|(part, _)| !is_shown_elsewhere(part)) {
                    (self.fields(&join_key(key, part), inner, form.inner(part), ""))
                }
            },
            Json::Array(items) => {
                @for (index, inner) in items.iter().enumerate() {
                    (self.fields(&format!("{key}.{index}"), inner, schema.inner(""), if index == 0 { schema.description() } else { "" }))
                }
                @if let Some(item) = item { p.buttons { button type="button" data-add-item=(key) { "Add " (item) } } }
            },
            _ => {
                // What an effect does is told beside its type.
                @let is_of_an_effect = key.contains(".effects.") || key.contains(".buff.");
                @let description = [schema.description(), outer].into_iter().find(|it| !it.is_empty() && !is_of_an_effect);
                (self.field(key, &self.control(key, value, schema), description.unwrap_or_default()))
            },
        } }
    }

    fn field(&self, key: &str, control: &Markup, description: &str) -> Markup {
        let name = KeyName::of(self.reshaped, key).name;
        let list = key.rsplit('.').nth(1).unwrap_or_default();
        html! { div.field {
            span.name title=(key) {
                (capitalised(&name))
                @if ITEMS.iter().any(|(known, _)| *known == list) {
                    " " button.undo type="button" data-remove=(key) aria-label={ "Remove " (key_name(self.reshaped, key)) } { "×" }
                }
            }
            (control)
            @if !description.trim_end_matches('.').eq_ignore_ascii_case(&name) { small { (prose(description)) } }
        } }
    }

    /// What the files have at a key, unless it lies within something that is reshaped.
    fn saved_at(&self, key: &str) -> Option<&Json> {
        value_of(self.saved, key).filter(|_| !self.reshaped_keys.iter().any(|outer| is_within(key, outer)))
    }

    /// Each option's value is the edit that gives that type. That of the saved type is empty, and undoes the edit.
    fn type_chooser(&self, key: &str, kind: &str, schema: Schema<'_>) -> Markup {
        let saved = self.saved_at(key).and_then(|table| table["type"].as_str());
        html! { span.entry { select data-type-of=(key) aria-label=(key_name(self.reshaped, key)) {
            @for (other, table) in schema.types(value_of(self.reshaped, key).unwrap_or(&Json::Null)) {
                option value=(if saved == Some(other) { "" } else { &table }) selected[other == kind] { (choice_name(other)) }
            }
        } } }
    }

    fn control(&self, key: &str, value: &Json, schema: Schema<'_>) -> Markup {
        let saved = text_of(self.saved_at(key).unwrap_or(value));
        let name = key_name(self.reshaped, key);
        let named = |list| self.ids(list).map(|id| (id, entry_name(self.reshaped, list, id))).collect();
        let choices: Vec<_> = match key.rsplit('.').nth(1) {
            Some("requires") => named("skills"),
            Some("requires_walls") => named("walls"),
            _ => schema.choices().into_iter().map(|choice| (choice, choice_name(choice))).collect(),
        };
        html! {
            span.entry {
                @if !choices.is_empty() {
                    select data-key=(key) data-saved=(saved) aria-label=(name) {
                        @for (choice, words) in choices { option value=(choice) { (words) } }
                    }
                } @else if value.is_boolean() {
                    input type="checkbox" data-key=(key) data-saved=(saved) aria-label=(name);
                } @else if value.is_number() {
                    input type="number" data-key=(key) data-saved=(saved) aria-label=(name) autocomplete="off"
                        min=[schema.bound("minimum")] max=[schema.bound("maximum")] step=[schema.has_fractions().then_some("any")];
                    span.unit { (KeyName::of(self.reshaped, key).unit) }
                } @else {
                    input data-key=(key) data-saved=(saved) aria-label=(name) autocomplete="off" spellcheck="false";
                }
                button.undo type="button" data-undo=(key) hidden aria-label={ "Undo " (name) ", back to " (saved) } { "↶ " (saved) }
            }
            small.mistake role="alert" {}
        }
    }
}
