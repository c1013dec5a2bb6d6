//! Changed values of a balance, by their names.

use bottomwell_document::split_key;
use bottomwell_results::{KeyName, Question, choice_name, entry_name, key_name, rows::KeyChange};
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value as Json;

use super::tuning::purpose_of;
use crate::{
    blocks::{Cell, Chapter, Section, Table},
    claims::{Claim, ClaimKind, Named, Scope, Statement, Weight},
    view::ResultView,
    words::{capitalised, listed},
};

const ABSENT: &str = "none";
const ORDER: &str = "the order of ";

/// One changed value, or a wall, skill or biome that is added or removed.
#[derive(Clone, Debug, Serialize)]
pub struct NamedChange {
    /// Its dotted key.
    pub key: String,
    /// What a designer would call it.
    pub name: String,
    /// The old value, with its unit.
    pub old: String,
    /// The new value, with its unit.
    pub new: String,
    /// Whether it only comes or goes with an entry that is added, or with a change of type.
    is_a_detail: bool,
}

/// Some changes from one balance's data to another's. An entry that is removed is told once, without its
/// values, and the values that come with a new entry or a new type are last.
pub fn named_changes(changes: &[KeyChange], [old, new]: [&Json; 2]) -> Vec<NamedChange> {
    let entry_of = |change: &KeyChange| split_key(&change.key).into_iter().take(2).collect_vec();
    let is_an_id = |change: &&KeyChange| matches!(&split_key(&change.key)[..], [_, _, last] if last == "id");
    let whole = changes.iter().filter(is_an_id).map(entry_of).collect_vec();
    let retyped = changes.iter().filter_map(|change| change.key.strip_suffix(".type")).collect_vec();
    let named = |change: &KeyChange| {
        let is_gone = change.new.is_empty();
        let data = if is_gone || change.key.ends_with(".name") && !change.old.is_empty() { old } else { new };
        let is_of_a_whole = whole.contains(&entry_of(change));
        let (name, [old, new]) = match &entry_of(change)[..] {
            [list, id] if is_an_id(&change) => (
                format!("the {} {}", list.trim_end_matches('s'), entry_name(data, list, id)),
                if is_gone { ["there", "removed"] } else { [ABSENT, "added"] }.map(String::from),
            ),
            _ if is_of_a_whole && is_gone => return None,
            _ if change.key.starts_with(ORDER) => {
                (change.key.clone(), [change.old.clone(), change.new.clone()])
            }
            _ => (
                key_name(data, &change.key),
                [(old, &change.old), (new, &change.new)].map(|it| value(&change.key, it)),
            ),
        };
        let is_of_a_type = |(table, part): (&str, &str)| part != "type" && retyped.contains(&table);
        let comes_with_a_type =
            (is_gone || change.old.is_empty()) && change.key.rsplit_once('.').is_some_and(is_of_a_type);
        let is_a_detail = is_of_a_whole && !is_an_id(&change) || comes_with_a_type;
        Some(NamedChange { key: change.key.clone(), name, old, new, is_a_detail })
    };
    changes.iter().filter_map(named).sorted_by_key(|change| change.is_a_detail).collect()
}

/// A value of a key of some data, given as TOML.
fn value(key: &str, (data, toml): (&Json, &String)) -> String {
    match serde_json::from_str::<String>(toml) {
        _ if toml.is_empty() => ABSENT.into(),
        Ok(id) if key.contains(".requires.") => entry_name(data, "skills", &id),
        Ok(id) if key.contains(".requires_walls.") => entry_name(data, "walls", &id),
        Ok(choice) if key.ends_with(".type") || key.contains(".archetype.") => choice_name(&choice),
        Ok(text) => text,
        Err(_) => KeyName::of(data, key).value(toml),
    }
}

impl NamedChange {
    /// Those of a result.
    pub(super) fn all(result: &ResultView<'_>) -> Vec<Self> {
        match (&result.manifest.changes[..], result.experiments.first()) {
            ([], _) | (_, None) => Vec::new(),
            (changes, Some(first)) => {
                named_changes(changes, [&first.variants[0].design.data(), &first.design().data()])
            }
        }
    }

    /// Its name, its old value and its new one, for a table.
    pub fn cells(&self) -> [String; 3] {
        [capitalised(&self.name), self.old.clone(), self.new.clone()]
    }
}

/// `Sinkhole HP from 14 to 28 and pay for a line from 1 to 2`.
pub(super) fn changes_in_words(changes: &[NamedChange]) -> String {
    let words = |NamedChange { key, name, old, new, .. }: &NamedChange| {
        if key.ends_with(".id") { format!("{name} ({new})") } else { format!("{name} from {old} to {new}") }
    };
    listed(changes.iter().filter(|change| !change.is_a_detail).map(words), 3)
}

#[derive(Serialize)]
pub(super) struct Changes {
    /// In a comparison, what the changed design is called.
    side: Option<&'static str>,
    changes: Vec<NamedChange>,
}

impl Changes {
    pub(super) fn of(result: &ResultView<'_>) -> Self {
        Self { side: result.is_comparison().then(|| result.sides()[1]), changes: NamedChange::all(result) }
    }
}

impl Statement for Changes {
    const KIND: ClaimKind = ClaimKind::Changes;

    fn words(&self) -> String {
        match (self.side, changes_in_words(&self.changes).as_str()) {
            (None, changes) => format!("All here is played with new values: {changes}."),
            (_, "") => "The two designs have the same values.".into(),
            (Some(side), changes) => format!("The {side} design changes {changes}."),
        }
    }
}

/// The values that differ between two designs, or that a search chose. Prices have a table of their own.
pub(super) fn chapter(result: &ResultView<'_>) -> Chapter {
    let mut section = Section::default();
    if !matches!(result.manifest.question, Question::Price { .. }) {
        let row = |change: NamedChange| {
            let purpose = purpose_of(&result.manifest.question, &change.key).unwrap_or_default();
            change.cells().into_iter().chain([change.key, purpose]).map(Cell::Text).collect()
        };
        let rows = NamedChange::all(result).into_iter().map(row).collect();
        section
            .tables
            .push(Table::new("", &["name", "old", "new", "key", "for"], rows).first(60, "manifest.json"));
    }
    if result.manifest.question == Question::Measure && !result.manifest.changes.is_empty() {
        section.findings.push(Claim::of_the_result(Weight::Effect, &Changes::of(result)));
    }
    Chapter::of("changes", "Values that changed", section)
}

#[derive(Serialize)]
struct HiddenEdit {
    key: Named,
}

impl Statement for HiddenEdit {
    const KIND: ClaimKind = ClaimKind::HiddenEdit;

    fn words(&self) -> String {
        format!("the plan varies {} itself, so both designs play the plan’s values.", self.key)
    }
}

/// A claim for each edited key that the plan varies.
pub(super) fn hidden_edits(result: &ResultView<'_>) -> Vec<Claim> {
    let claim = |KeyChange { key, .. }: &KeyChange| {
        let mut experiments = result.experiments.iter();
        let own = experiments
            .find(|it| it.naming.axes.iter().any(|axis| split_key(axis.name()) == split_key(key)))?;
        let key = own.naming.named_key(key);
        Some(Claim::new(Weight::Note, Scope::of_experiment(own), &HiddenEdit { key }))
    };
    result.manifest.changes.iter().filter_map(claim).collect()
}
