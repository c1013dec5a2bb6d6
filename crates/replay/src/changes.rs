//! What differs between two setups.

use std::fmt;

use bottomwell_core::{Loadout, Modifier, Setup, SkillTree};
use bottomwell_document::{differences, printable};
use serde_json::{Value as Json, json};

use crate::{Replay, write::written_rules};

/// One key that differs between two setups. A side that lacks the key has none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The key, as `--set` would name it.
    pub key: String,
    /// Its value in the first, as JSON.
    pub before: Option<String>,
    /// Its value in the second.
    pub after: Option<String>,
}

/// The plain values that differ. The order of a list's entries does not count.
pub(crate) fn changes(before: &Json, after: &Json) -> Vec<Change> {
    let text = |value: Option<&Json>| value.map(ToString::to_string);
    let plain = differences(before, after).into_iter().filter(|it| !it.is_of_order());
    plain.map(|it| Change { key: it.key(), before: text(it.old), after: text(it.new) }).collect()
}

/// The keys of the seed, the rules and the loadout that differ. Effects are compared by their sums.
pub fn setup_changes(a: &Setup, b: &Setup) -> Vec<Change> {
    let data = |setup: &Setup| {
        let loadout = setup.loadout();
        let mut data = written_rules(setup.rules(), Replay::VERSION);
        data["seed"] = setup.seed().into();
        let sums = loadout.uncapped();
        data["effects"] = Modifier::ALL.iter().map(|&it| (it.key(), sums.get(it))).collect();
        data
    };
    let mut changes = changes(&data(a), &data(b));
    let id_lists = |setup: &Setup| {
        let Loadout { skills, broken_walls, .. } = setup.loadout();
        let bought: Vec<_> = skills.iter().filter(|id| *id != SkillTree::START).collect();
        [bought, broken_walls.iter().collect()].map(|mut ids| {
            ids.sort();
            Some(json!(ids).to_string())
        })
    };
    for (key, (before, after)) in
        ["skills", "broken_walls"].into_iter().zip(id_lists(a).into_iter().zip(id_lists(b)))
    {
        if before != after {
            changes.push(Change { key: key.into(), before, after });
        }
    }
    changes
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] =
            [&self.before, &self.after].map(|side| printable(side.as_deref().unwrap_or("(absent)")));
        write!(f, "{}: {before} -> {after}", printable(&self.key))
    }
}
