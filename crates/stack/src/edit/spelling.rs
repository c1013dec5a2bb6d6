//! A file's way with names of several words, which what is added to it follows.

use std::collections::{HashMap, HashSet};

use bottomwell_document::{Node, Part, fold, spellings};
use serde_json::Value as Json;

use crate::edit::place::has_names;

/// An index into [`spellings`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style(usize);

impl Style {
    /// The style in which `written` spells one of our names.
    pub(crate) fn of(written: &str, ours: &str) -> Option<Self> {
        let is_plain = ours.contains('_') && ours.split('_').all(|word| !word.is_empty() && word.is_ascii());
        is_plain.then(|| spellings(ours).iter().position(|it| it == written)).flatten().map(Self)
    }

    pub(crate) fn spell(self, ours: &str) -> String {
        match Self::of(ours, ours) {
            Some(_) => spellings(ours).swap_remove(self.0),
            None => ours.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spelling {
    pub(crate) keys: Style,
    types: Style,
}

impl Spelling {
    /// Follows the first key, and the first `type`, that a file shares with some `data`.
    pub(crate) fn of(file: &Node, data: &Json) -> Self {
        let mut ours = HashSet::new();
        add_names(data, &mut ours);
        let ours: HashMap<_, _> = ours.into_iter().map(|name| (fold(name), name)).collect();
        let style = |written: &str| Style::of(written, ours.get(&fold(written))?);
        let mut keys = None;
        let mut types = None;
        let mut waiting = vec![file];
        while let Some(node) = waiting.pop() {
            keys = keys.or_else(|| node.entries().iter().find_map(|entry| style(&entry.key)));
            types = types.or_else(|| style(node.find("type")?.text()?));
            waiting.extend(node.items().iter().chain(node.entries().iter().map(|entry| &entry.node)).rev());
        }
        Self { keys: keys.unwrap_or_default(), types: types.unwrap_or_default() }
    }

    /// The last part of a path, as a key of this file.
    pub(crate) fn key(self, path: &[Part]) -> String {
        match path {
            [within @ .., Part::Key(key)] if !has_names(within) => self.keys.spell(key),
            _ => path.last().map(Part::name).unwrap_or_default(),
        }
    }

    /// The value that belongs at a path, as this file would have it.
    pub(crate) fn value(self, value: &Json, path: &[Part]) -> Json {
        let inner = |part: Part| [path, &[part]].concat();
        match value {
            Json::String(name) if path.last().is_some_and(|part| part.name() == "type") => {
                self.types.spell(name).into()
            }
            Json::Array(items) => {
                let item = |(index, item)| self.value(item, &inner(Part::Item { index, id: None }));
                items.iter().enumerate().map(item).collect()
            }
            Json::Object(map) => {
                let entry = |(key, value): (&String, &Json)| {
                    let path = inner(Part::Key(key.clone()));
                    (self.key(&path), self.value(value, &path))
                };
                map.iter().map(entry).collect()
            }
            _ => value.clone(),
        }
    }
}

fn add_names<'a>(data: &'a Json, names: &mut HashSet<&'a str>) {
    names.extend(data["type"].as_str());
    names.extend(data.as_object().into_iter().flat_map(|map| map.keys().map(String::as_str)));
    let inner = data
        .as_array()
        .into_iter()
        .flatten()
        .chain(data.as_object().into_iter().flat_map(|map| map.values()));
    for value in inner {
        add_names(value, names);
    }
}
