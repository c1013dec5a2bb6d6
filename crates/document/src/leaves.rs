//! The plain values in some data, and those in which two sets of data differ.

use serde_json::Value as Json;

use crate::dotted;

/// One step on the way to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// A key of a table.
    Key(String),
    /// An entry of a list.
    Item {
        /// Its position, from 0.
        index: usize,
        /// What it is known by, if it has an id.
        id: Option<String>,
    },
}

impl Part {
    /// What a dotted key calls it.
    pub fn name(&self) -> String {
        match self {
            Self::Key(key) | Self::Item { id: Some(key), .. } => key.clone(),
            Self::Item { index, id: None } => index.to_string(),
        }
    }

    /// The value that this step leads to from another.
    fn within<'a>(&self, outer: &'a Json) -> Option<&'a Json> {
        match self {
            Self::Key(key) => outer.get(key),
            Self::Item { index, id: None } => outer.get(index),
            Self::Item { index, id: Some(id) } => {
                outer.get(index).into_iter().chain(outer.as_array()?).find(|item| item["id"] == *id)
            }
        }
    }
}

/// The key that `--set` would give the value at a path.
pub fn key_of(path: &[Part]) -> String {
    dotted(path.iter().map(Part::name))
}

/// The JSON pointer of the value at a path.
pub fn pointer_of(path: &[Part]) -> String {
    let step = |part: &Part| match part {
        Part::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
        Part::Item { index, .. } => format!("/{index}"),
    };
    path.iter().map(step).collect()
}

/// The value at a path, if there is one.
pub fn value_at<'a>(data: &'a Json, path: &[Part]) -> Option<&'a Json> {
    path.iter().try_fold(data, |outer, part| part.within(outer))
}

/// The value at a dotted key, in which an entry of a list goes by its id or else by its index.
pub fn value_of<'a>(data: &'a Json, key: &str) -> Option<&'a Json> {
    let step = |outer: &'a Json, name: &String| match outer {
        Json::Array(items) => {
            items.iter().find(|item| item["id"] == *name).or_else(|| items.get(name.parse::<usize>().ok()?))
        }
        _ => outer.get(name),
    };
    crate::split_key(key).iter().try_fold(data, step)
}

fn children(value: &Json) -> Vec<(Part, &Json)> {
    let item =
        |(index, item): (usize, &Json)| Part::Item { index, id: item["id"].as_str().map(String::from) };
    match value {
        Json::Object(map) => map.keys().cloned().map(Part::Key).zip(map.values()).collect(),
        Json::Array(items) => items.iter().enumerate().map(item).zip(items).collect(),
        _ => Vec::new(),
    }
}

/// One plain value. An empty list is a value.
#[derive(Clone, Debug)]
pub struct Leaf<'a> {
    /// The key that `--set` would give it.
    pub key: String,
    /// The way to it.
    pub path: Vec<Part>,
    /// The value.
    pub value: &'a Json,
}

/// Every plain value in some data, in order.
pub fn leaves(data: &Json) -> Vec<Leaf<'_>> {
    let mut found = Vec::new();
    add_leaves(data, &mut Vec::new(), &mut found);
    found
}

fn add_leaves<'a>(value: &'a Json, path: &mut Vec<Part>, found: &mut Vec<Leaf<'a>>) {
    let children = children(value);
    if children.is_empty() && !value.is_object() {
        found.push(Leaf { key: key_of(path), path: path.clone(), value });
    }
    for (part, child) in children {
        path.push(part);
        add_leaves(child, path, found);
        path.pop();
    }
}

/// One place at which two sets of data differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference<'a> {
    /// The way to it. Its positions are those of the new data, unless only the old data has it.
    pub path: Vec<Part>,
    /// The old value, if there is one.
    pub old: Option<&'a Json>,
    /// The new value, if there is one.
    pub new: Option<&'a Json>,
}

impl Difference<'_> {
    /// Its dotted key.
    pub fn key(&self) -> String {
        key_of(&self.path)
    }

    /// Whether it is of a list whose entries have changed places.
    pub fn is_of_order(&self) -> bool {
        self.old.is_some_and(Json::is_array) && self.new.is_some_and(Json::is_array)
    }
}

/// Each plain value that differs, and each list whose entries have changed places, in the order of the
/// new data. Entries that have ids are matched by them, and others by position.
pub fn differences<'a>(old: &'a Json, new: &'a Json) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    add_differences(Some(old), Some(new), &mut Vec::new(), &mut found);
    found
}

fn add_differences<'a>(
    old: Option<&'a Json>,
    new: Option<&'a Json>,
    path: &mut Vec<Part>,
    found: &mut Vec<Difference<'a>>,
) {
    if old == new {
        return;
    }
    let parts_of = |value: Option<&Json>| -> Vec<Part> {
        value.map(children).unwrap_or_default().into_iter().map(|(part, _)| part).collect()
    };
    let step = |value: Option<&'a Json>, part: &Part| part.within(value?);
    let (kept, dropped): (Vec<_>, Vec<_>) = parts_of(old).into_iter().partition(|it| step(new, it).is_some());
    let new_parts = parts_of(new);
    let shared = new_parts.iter().filter(|part| step(old, part).is_some());
    let is_reordered =
        new.is_some_and(Json::is_array) && !shared.map(Part::name).eq(kept.iter().map(Part::name));
    let is_plain = |value: Option<&Json>| value.is_some_and(|it| !it.is_array() && !it.is_object());
    if is_plain(old) || is_plain(new) || is_reordered || dropped.is_empty() && new_parts.is_empty() {
        found.push(Difference { path: path.clone(), old, new });
    }
    for part in dropped.into_iter().chain(new_parts) {
        let [old, new] = [old, new].map(|value| step(value, &part));
        path.push(part);
        add_differences(old, new, path, found);
        path.pop();
    }
}

/// The paths of the values that must be written whole to turn `old` into `new`. A table or a list is
/// changed part by part only if its two versions `are_alike`.
pub fn paths_to_rewrite(old: &Json, new: &Json, are_alike: fn(&Json, &Json) -> bool) -> Vec<Vec<Part>> {
    let can_enter = |path: &[Part]| {
        value_at(old, path).zip(value_at(new, path)).is_some_and(|(old, new)| are_alike(old, new))
    };
    let mut paths = Vec::new();
    for Difference { mut path, .. } in differences(old, new) {
        path.truncate((0..path.len()).take_while(|&depth| can_enter(&path[..depth])).count());
        paths.push(path);
    }
    paths.dedup();
    paths
}
