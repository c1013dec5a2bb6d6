//! The least edits that turn some balance data into other data.

use bottomwell_document::join_key;
use serde_json::Value as Json;

/// One part of the way to a value.
#[derive(Clone, Debug)]
pub(crate) enum Part {
    Key(String),
    /// An entry of a list, which is known by its id if it has one.
    Item {
        index: usize,
        id: Option<String>,
    },
}

impl Part {
    /// What a table calls it.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Key(key) | Self::Item { id: Some(key), .. } => key.clone(),
            Self::Item { index, id: None } => index.to_string(),
        }
    }
}

pub(crate) fn key_of(path: &[Part]) -> String {
    path.iter().fold(String::new(), |key, part| join_key(&key, &part.name()))
}

/// The value at a path, if there is one.
pub(crate) fn value_at<'a>(data: &'a Json, path: &[Part]) -> Option<&'a Json> {
    path.iter().try_fold(data, |value, part| match part {
        Part::Key(key) => value.get(key),
        Part::Item { id: Some(id), .. } => value.as_array()?.iter().find(|item| item["id"] == *id),
        Part::Item { index, id: None } => value.get(index),
    })
}

/// The paths at which two sets of data differ. A value that is in only one of them is one path.
pub(crate) fn differences(old: &Json, new: &Json) -> Vec<Vec<Part>> {
    let mut found = Vec::new();
    find(old, new, &mut Vec::new(), &mut found);
    found
}

fn find(old: &Json, new: &Json, path: &mut Vec<Part>, found: &mut Vec<Vec<Part>>) {
    if old == new {
        return;
    }
    let Some(parts) = parts_of(old, new) else { return found.push(path.clone()) };
    for part in parts {
        let [old, new] = [old, new].map(|value| value_at(value, std::slice::from_ref(&part)));
        path.push(part);
        match old.zip(new) {
            Some((old, new)) => find(old, new, path, found),
            None => found.push(path.clone()),
        }
        path.pop();
    }
}

/// The parts of two values, if they are alike enough to be edited part by part.
fn parts_of(old: &Json, new: &Json) -> Option<Vec<Part>> {
    let id_of = |item: &Json| item["id"].as_str().map(String::from);
    let item = |(index, item): (usize, &Json)| Part::Item { index, id: id_of(item) };
    match (old, new) {
        (Json::Object(old), Json::Object(new)) if old.get("type") == new.get("type") => {
            let dropped = old.keys().filter(|key| !new.contains_key(*key));
            Some(dropped.chain(new.keys()).cloned().map(Part::Key).collect())
        }
        (Json::Array(old), Json::Array(new)) if old.iter().chain(new).all(|item| id_of(item).is_some()) => {
            let dropped =
                old.iter().enumerate().filter(|(_, it)| new.iter().all(|kept| kept["id"] != it["id"]));
            Some(dropped.chain(new.iter().enumerate()).map(item).collect())
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            Some(new.iter().enumerate().map(item).collect())
        }
        _ => None,
    }
}
