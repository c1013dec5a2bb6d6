//! What a tab wants to know, and its edits.

use bottomwell_document::{Assignment, Result, bail, split_key};
use bottomwell_stack::{NO_PRESET, Patch};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

const MAX_EDITS: usize = 2000;

/// A key with its value as typed.
pub(crate) type Edit = (String, String);

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub(crate) struct Question {
    /// The latest last.
    pub(crate) edits: Vec<Edit>,
    /// By its key, each wall, skill and biome that has an edit, as the files had it when the tab last read them.
    pub(crate) base: Map<String, Json>,
    /// Empty for the plan's own players.
    pub(crate) player: String,
    /// Empty for the presets that `serve` was started with.
    pub(crate) preset: String,
}

pub(crate) fn is_within(key: &str, outer: &str) -> bool {
    key.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'))
}

/// Lays over the value at `key` those edits that are of it or within it. Nothing is checked, since a tab's edits may
/// have mistakes at any moment. An edit that has no place is passed over.
pub(crate) fn with_edits(key: &str, value: &Json, edits: &[Edit]) -> Json {
    let mut value = value.clone();
    for (edited, text) in edits.iter().filter(|(edited, _)| edited == key || is_within(edited, key)) {
        let typed =
            Assignment::from_flag(edited, &format!("{edited}={text}")).map(|it| it.value.parsed().to_json());
        let place = split_key(edited).iter().skip(split_key(key).len()).try_fold(
            &mut value,
            |outer, name| match outer {
                Json::Array(items) => items.get_mut(name.parse::<usize>().ok()?),
                _ => Some(outer.as_object_mut()?.entry(name).or_insert(Json::Null)),
            },
        );
        if let (Some(place), Ok(typed)) = (place, typed) {
            *place = typed;
        }
    }
    value
}

impl Question {
    /// Its edits. Each has its own key as the name of its place, so that a mistake leads back to its field.
    pub(crate) fn patch(&self) -> Result<Patch> {
        if self.edits.len() > MAX_EDITS {
            bail!("past the limit of {MAX_EDITS} edits");
        }
        let assignment =
            |(key, value): &(String, String)| Assignment::from_flag(key, &format!("{key}={value}"));
        self.edits.iter().map(assignment).collect::<Result<_>>().map(Patch)
    }

    /// The question in an address's query, and the query's other names and values.
    pub(crate) fn from_query(query: &str) -> (Self, Vec<(String, String)>) {
        let mut question = Self::default();
        let mut others = Vec::new();
        for (name, value) in form_urlencoded::parse(query.as_bytes()).into_owned() {
            match (name.as_str(), value.split_once('=')) {
                ("set", Some((key, value))) => question.edits.push((key.into(), value.into())),
                ("player", _) => question.player = value,
                ("preset", _) => question.preset = value,
                _ => others.push((name, value)),
            }
        }
        (question, others)
    }

    /// Itself as the query of an address, which then keeps its meaning whatever its tab does next.
    pub(crate) fn to_query(&self) -> String {
        let sets = self.edits.iter().map(|(key, value)| ("set", format!("{key}={value}")));
        form_urlencoded::Serializer::new(String::new())
            .append_pair("player", &self.player)
            .append_pair("preset", &self.preset)
            .extend_pairs(sets)
            .finish()
    }

    /// The flags that ask the same of the command line.
    pub(crate) fn flags(&self) -> Vec<String> {
        let player = (!self.player.is_empty()).then(|| format!("--player={}", self.player));
        // The first drops any that the command has already.
        let presets = [NO_PRESET, &self.preset].into_iter().filter(|_| !self.preset.is_empty()).dedup();
        presets
            .map(|name| format!("--preset={name}"))
            .chain(player)
            .chain(self.edits.iter().map(|(key, value)| format!("--set={key}={value}")))
            .collect()
    }
}
