//! Carrying a tab's edits over to files that have changed since they were made.
//!
//! An edit of a list or of a type holds that list or table whole, and one within a list names an item by its place.
//! Played as they are, they would undo what a text editor has done there. So what the tab changed is worked out from
//! the entry as it was, and is then done again to the entry as it is.

use bottomwell_balance::REMOVED;
use bottomwell_document::{join_key, toml_text, value_of};
use itertools::Itertools;
use serde_json::Value as Json;

use crate::question::{Edit, Question, is_within, with_edits};

/// The lists and the typed tables of a wall or a skill.
const COMPOUNDS: [&str; 5] = ["effects", "requires", "requires_walls", "reward.buff", "archetype"];

impl Question {
    /// Itself as it would have been asked of the files whose data is now `saved`, and a sentence for each entry in which
    /// an edit was dropped, since the files no longer have what it changed.
    pub(crate) fn rebased(&self, saved: &Json) -> (Self, Vec<String>) {
        let (mut edits, mut dropped) = (self.edits.clone(), Vec::new());
        for (entry, was) in &self.base {
            let name = was["name"].as_str().unwrap_or(entry);
            let Some(now) = value_of(saved, entry) else {
                if edits.iter().any(|(key, _)| is_within(key, entry)) {
                    dropped
                        .push(format!("The files no longer have {name}, so your edits of it are dropped."));
                }
                edits.retain(|(key, value)| {
                    !is_within(key, entry) && (key, value.as_str()) != (entry, REMOVED)
                });
                continue;
            };
            for part in COMPOUNDS {
                // Data leaves out a list of needed walls that is empty.
                let [was, now] =
                    [was, now].map(|entry| value_of(entry, part).cloned().unwrap_or(Json::Array(Vec::new())));
                let key = format!("{entry}.{part}");
                let is_of_it = |(edited, _): &Edit| *edited == key || is_within(edited, &key);
                if was == now || !edits.iter().any(is_of_it) {
                    continue;
                }
                let mut merge = Merge::default();
                let merged = merge.of(&was, &with_edits(&key, &was, &edits), &now);
                edits.retain(|edit| !is_of_it(edit));
                edits.extend(edits_between(&key, &now, &merged));
                if merge.has_dropped {
                    dropped.push(format!("The files no longer have something that you edited in {name}, so that edit is dropped."));
                }
            }
        }
        (Self { edits, base: Default::default(), ..self.clone() }, dropped)
    }
}

/// Where the tab and the files have both changed one value, the tab's wins.
#[derive(Default)]
struct Merge {
    has_dropped: bool,
}

impl Merge {
    fn of(&mut self, was: &Json, mine: &Json, now: &Json) -> Json {
        match (was, mine, now) {
            _ if mine == was => now.clone(),
            (Json::Array(was), Json::Array(mine), Json::Array(now)) => self.of_lists(was, mine, now),
            (Json::Object(_), Json::Object(own), Json::Object(theirs)) => {
                // The type decides which keys there are.
                let is_retyped = mine["type"] != was["type"];
                let mut merged = if is_retyped { own.clone() } else { theirs.clone() };
                self.has_dropped |=
                    own.iter().any(|(key, value)| !merged.contains_key(key) && was[key] != *value);
                for (key, value) in &mut merged {
                    if let (Some(own), Some(theirs)) = (own.get(key), theirs.get(key)) {
                        *value = self.of(&was[key], own, theirs);
                    }
                }
                merged.into()
            }
            _ => mine.clone(),
        }
    }

    fn of_lists(&mut self, was: &[Json], mine: &[Json], now: &[Json]) -> Json {
        let [in_mine, in_now] = [mine, now].map(|list| places_in(list, was));
        let mut merged = Vec::new();
        for (place, item) in now.iter().enumerate() {
            match in_now.iter().position(|it| *it == Some(place)) {
                Some(old) => merged.extend(in_mine[old].map(|own| self.of(&was[old], &mine[own], item))),
                None => merged.push(item.clone()),
            }
        }
        self.has_dropped |= (0..was.len())
            .any(|old| in_now[old].is_none() && in_mine[old].is_some_and(|own| mine[own] != was[old]));
        let added = mine.iter().enumerate().filter(|(place, _)| !in_mine.contains(&Some(*place)));
        let is_added_there_too =
            |item: &Json| (0..now.len()).any(|place| now[place] == *item && !in_now.contains(&Some(place)));
        merged.extend(added.map(|(_, item)| item.clone()).filter(|item| !is_added_there_too(item)));
        // An effect may come twice, but a need may not.
        if merged.iter().all(Json::is_string) { merged.into_iter().unique().collect() } else { merged.into() }
    }
}

/// For each item of an earlier list, its place in a later one. Items have no ids, so one is known by being equal, or else
/// by its type.
fn places_in(later: &[Json], earlier: &[Json]) -> Vec<Option<usize>> {
    let mut places = vec![None; earlier.len()];
    let likenesses: [fn(&Json, &Json) -> bool; 2] =
        [|a, b| a == b, |a, b| a["type"].is_string() && a["type"] == b["type"]];
    for is_alike in likenesses {
        for (old, item) in earlier.iter().enumerate() {
            let is_it = |&place: &usize| !places.contains(&Some(place)) && is_alike(item, &later[place]);
            places[old] = places[old].or_else(|| (0..later.len()).find(is_it));
        }
    }
    places
}

/// The edits that make one value into another: of single values where they have the same shape, or else of the whole.
fn edits_between(key: &str, old: &Json, new: &Json) -> Vec<Edit> {
    let inner = |part: &str, old, new| edits_between(&join_key(key, part), old, new);
    match (old, new) {
        _ if old == new => Vec::new(),
        (Json::Array(olds), Json::Array(news)) if olds.len() == news.len() => olds
            .iter()
            .zip(news)
            .enumerate()
            .flat_map(|(index, (old, new))| inner(&index.to_string(), old, new))
            .collect(),
        (Json::Object(_), Json::Object(table)) if old["type"] == new["type"] => {
            table.iter().flat_map(|(part, value)| inner(part, &old[part], value)).collect()
        }
        _ => vec![(key.into(), new.as_str().map_or_else(|| toml_text(new), String::from))],
    }
}
