//! What differs between two replays.

use std::fmt;

use bottomwell_core::{Event, Game, Listener, Loadout, Modifier, Placement, Setup, SkillTree, Wall};
use bottomwell_document::{differences, printable};
use serde_json::json;

use crate::{Mismatch, Outcome, Replay, check::Check, draw, verify::mismatches, write::written_rules};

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
    let text = |value: Option<&serde_json::Value>| value.map(ToString::to_string);
    let [before, after] = [a, b].map(data);
    let mut changes = Vec::new();
    for it in differences(&before, &after).into_iter().filter(|it| !it.is_of_order()) {
        changes.push(Change { key: it.key(), before: text(it.old), after: text(it.new) });
    }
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

/// The lock at which two runs part. It prints with both boards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parting {
    /// The lock, from 1.
    pub lock: u64,
    /// Its time in the first run, or in the second if the first has no such lock.
    pub time_ms: u64,
    fields: Vec<Mismatch>,
    boards: [Vec<String>; 2],
}

/// The differences between two replays, A and B, each played afresh. Notes in `meta` do not count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// What differs in the setups.
    pub setup: Vec<Change>,
    /// The first lock after which anything differs, the score included.
    pub parting: Option<Parting>,
    /// The first lock at which a piece lands elsewhere or clears other rows: from there on, inputs
    /// that were made for one run make no sense in the other.
    pub derailment: Option<Parting>,
    /// How each came out.
    pub outcomes: [Outcome; 2],
    remarks: Vec<String>,
}

#[derive(Default)]
struct Locks {
    checks: Vec<Check>,
    /// The wall that stood after each lock.
    walls: Vec<Option<Wall>>,
    /// Where each piece locked, and the rows that it cleared.
    moves: Vec<(Placement, u32)>,
}

impl Listener for Locks {
    fn event(&mut self, _: u64, event: Event) {
        match (event, self.moves.last_mut()) {
            (Event::Locked { at, .. }, _) => self.moves.push((at, 0)),
            (Event::Cleared { rows, .. }, Some(last)) => last.1 = rows,
            _ => {}
        }
    }

    fn settled(&mut self, game: &Game) {
        self.checks.push(Check::of(game, true));
        self.walls.push(game.active_wall().map(|(wall, _)| wall.clone()));
    }
}

fn first_difference<T: PartialEq>(a: &[T], b: &[T]) -> Option<usize> {
    (0..a.len().max(b.len())).find(|&i| a.get(i) != b.get(i))
}

fn parting(runs: &[Locks; 2], index: usize) -> Parting {
    let [a, b] = runs.each_ref().map(|run| run.checks.get(index));
    let when = |check: Option<&Check>| {
        vec![("lock", check.map_or("none".into(), |check| format!("one at {} ms", check.time())))]
    };
    let wall = runs.iter().find_map(|run| run.walls.get(index)?.as_ref());
    let fields = a.zip(b).map_or_else(|| mismatches(when(a), when(b)), |(a, b)| a.mismatches(b, wall));
    let boards = runs
        .each_ref()
        .map(|run| run.checks.get(index).or(run.checks.last()).and_then(Check::rows).unwrap_or_default());
    Parting { lock: index as u64 + 1, time_ms: a.or(b).map_or(0, Check::time), fields, boards }
}

impl Replay {
    /// Compares this replay, as A, with another, as B.
    pub fn diff(&self, other: &Replay) -> Diff {
        let mut runs = [Locks::default(), Locks::default()];
        let outcomes = [Outcome::of(&self.play(&mut runs[0])), Outcome::of(&other.play(&mut runs[1]))];
        let mut remarks = Vec::new();
        if let Some(i) = first_difference(&self.inputs, &other.inputs) {
            let [a, b] = [self, other]
                .map(|it| it.inputs.get(i).map_or("none".into(), |(at, key)| format!("{key} at {at} ms")));
            remarks.push(format!("input {} differs: A {a}, B {b}", i + 1));
        }
        let [a, b] = [self, other].map(Replay::verify);
        for (name, verdict) in [("A", &a), ("B", &b)].into_iter().filter(|_| a != b) {
            if let Err(crate::VerifyError::Diverged(found)) = verdict {
                let place = found.lock.map_or("in its result".into(), |lock| format!("at lock {lock}"));
                remarks.push(format!("{name} does not play as it was recorded, {place}"));
            }
        }
        Diff {
            setup: setup_changes(&self.setup, &other.setup),
            parting: first_difference(&runs[0].checks, &runs[1].checks).map(|index| parting(&runs, index)),
            derailment: first_difference(&runs[0].moves, &runs[1].moves).map(|index| parting(&runs, index)),
            outcomes,
            remarks,
        }
    }
}

impl Diff {
    /// Whether the two are the same run.
    pub fn is_empty(&self) -> bool {
        self.setup.is_empty()
            && self.parting.is_none()
            && self.remarks.is_empty()
            && self.outcomes[0] == self.outcomes[1]
    }
}

impl fmt::Display for Parting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "lock {}, at {} ms", self.lock, self.time_ms)?;
        for Mismatch { field, recorded, played } in
            self.fields.iter().filter(|it| !it.field.starts_with("board"))
        {
            write!(f, "\n  {field}: A {recorded}, B {played}")?;
        }
        draw::side_by_side(f, &[("A", &self.boards[0]), ("B", &self.boards[1])])
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}",
            if self.setup.is_empty() { "the setups are the same" } else { "the setups differ (A -> B):" }
        )?;
        self.setup.iter().try_for_each(|change| writeln!(f, "  {change}"))?;
        self.remarks.iter().try_for_each(|remark| writeln!(f, "{remark}"))?;
        match &self.parting {
            Some(parting) => writeln!(f, "play parts at {parting}")?,
            None => writeln!(f, "play is the same at all {}", draw::plural(self.outcomes[0].pieces, "lock"))?,
        }
        let results = mismatches(self.outcomes[0].fields(), self.outcomes[1].fields());
        write!(
            f,
            "{}",
            if results.is_empty() { "the results are the same" } else { "the results differ (A -> B):" }
        )?;
        results.iter().try_for_each(|it| {
            write!(f, "\n  {}: {} -> {}", it.field, printable(&it.recorded), printable(&it.played))
        })
    }
}
