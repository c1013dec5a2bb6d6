//! The replays in `replays/`. After an intended change, see docs/ci.md.

use bottomwell_core::{Event, Game, Listener};
use bottomwell_replay::{Only, Replay, VerifyError};
use proptest::{prelude::*, sample::Index};
use serde_json::{Value, json};

use crate::harness::*;

/// Each golden, and the phrases of its timeline that it is there for.
const GOLDENS: [(&str, &[&str]); 20] = [
    ("default/no-skills", &["hardpan broke", "roots broke", "time_up at"]),
    ("default/deep-shaft", &["26 rows, 3 of floor"]),
    ("default/extraction", &["+6% of cells are ore", "+6 money for each coin"]),
    ("default/excavation", &[", patched", ", aligned"]),
    ("rules/standard", &["wall broke", "pays 500 score", "- rubble"]),
    ("rules/regen", &["PULSE", "REGENERATING: paused"]),
    ("rules/combo", &["COMBO TOO WEAK", "wall broke"]),
    ("rules/combo-carry", &["with the carry took", "CARRY LOST"]),
    ("rules/timed-reset-hp", &["timed out: the wall got 7 HP back"]),
    ("rules/timed-partial-reset", &["timed out: the wall got 3 HP back"]),
    ("rules/timed-depth-rollback", &["timed out: depth fell by 2"]),
    ("rules/timed-extend-lock", &["SEALED", "hit a sealed wall"]),
    ("rules/earth-clears", &["(0 of ground)", "26 rows, 6 of floor"]),
    ("rules/piece-limit", &["piece_limit at"]),
    ("rules/block-out", &["block_out at"]),
    ("rules/lock-out", &["\nlock_out at"]),
    ("rules/stopped", &["stopped at"]),
    ("rules/tools", &["used a charge of the bomb", "bought a drill for 1", "PURSE"]),
    ("rules/hazards", &["held rock, and cracked", "lava in row", "exploded", "(Magma)"]),
    ("rules/buried", &["\nburied at"]),
];

fn text(name: &str) -> String {
    std::fs::read_to_string(project(&format!("replays/{name}.json"))).unwrap()
}

#[test]
fn each_golden_verifies_and_shows_what_it_is_there_for() {
    assert_eq!(files(&project("replays")).len(), GOLDENS.len());
    for (name, phrases) in GOLDENS {
        let replay = Replay::from_json(&text(name)).unwrap();
        replay.verify().and_then(|_| replay.sync_test()).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_says(&replay.timeline().to_string(), phrases);
        let timeline = match replay.setup().rules().walls.len() {
            0 => replay.timeline(),
            1 => replay.timeline().only(Only::Walls),
            _ => replay.timeline().every(20),
        };
        insta::assert_snapshot!(name.replace('/', "-"), timeline);
    }
}

#[test]
fn the_default_goldens_are_of_todays_balance() {
    let desk = Desk::with(&["replays"]);
    let verify = "replay verify replays/default --current";
    let same = desk.ok(verify).out;
    // One edit shows what a difference looks like, and that today's design makes none.
    let edited = desk.exits(1, &format!("{verify} --set score.ore=51")).out;
    let names_a_key =
        |said: &str| said.lines().any(|line| line.contains(" -> ") || line.contains("score.ore"));
    assert!(names_a_key(&edited) && !names_a_key(&same), "{same}\n{edited}");
    let balance = bottomwell::layers().resolve().unwrap();
    for (name, bytes) in files(&desk.path("replays/default")) {
        let replay = Replay::from_json(str::from_utf8(&bytes).unwrap()).unwrap();
        assert!(replay.setup().rules() == balance.rules(), "{name}");
    }
}

/// What a check is meant to notice at each lock, taken without the replay's own checks.
#[derive(Default)]
struct Trace(Vec<String>);

impl Listener for Trace {
    fn settled(&mut self, game: &Game) {
        let (it, wall) = (game.stats(), game.active_wall().map(|(_, state)| state));
        self.0.push(format!(
            "{:?}",
            (
                game.now(),
                it.score,
                it.lines,
                it.depth,
                it.ore,
                it.coins,
                (game.held(), it.spent, it.ore_worth, it.coin_worth),
                bottomwell_core::Tool::ALL.iter().map(|&tool| game.charges(tool)).collect::<Vec<_>>(),
                wall,
                game.board().to_string()
            )
        ));
    }
}

fn trace(replay: &Replay) -> Vec<String> {
    let mut trace = Trace::default();
    replay.play(&mut trace);
    trace.0
}

fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Number(_) => found.push(value),
        Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
        Value::Object(map) => map.values_mut().for_each(|item| numbers(item, found)),
        _ => {}
    }
}

fn raise_one(value: &mut Value, which: Index) {
    let mut found = Vec::new();
    numbers(value, &mut found);
    let number = found.swap_remove(which.index(found.len()));
    *number = json!(number.as_u64().unwrap() + 1);
}

fn bad_lock(replay: &Replay) -> Option<u64> {
    if let Err(VerifyError::Diverged(found)) = replay.verify() { found.lock } else { None }
}

#[test]
fn a_change_to_one_input_rule_or_check_is_caught_at_the_right_lock() {
    let caught = std::cell::Cell::new([0; 3]);
    proptest!(config(400), |(golden: Index, kind in 0..3usize, which: Index, other: Index)| {
        let original = text(golden.get(&GOLDENS).0);
        let (before, mut file) = (trace(&Replay::from_json(&original).unwrap()), serde_json::from_str::<Value>(&original).unwrap());
        let (input, check) = (which.index(file["inputs"].as_array().unwrap().len()), which.index(before.len()));
        match kind {
            0 => file["inputs"][input][1] = other.get(bottomwell_core::Input::ALL).name().into(),
            1 => raise_one(&mut file["rules"], which),
            _ if other.index(4) == 0 => file["checks"][check][8] = "0123456789abcdef".into(),
            _ => raise_one(&mut file["checks"][check], other),
        }
        let Ok(changed) = Replay::from_json(&file.to_string()) else { return Err(TestCaseError::reject("past a limit")) };
        let after = trace(&changed);
        let parting = if kind == 2 { Some(check) } else { (0..=before.len()).find(|&i| before.get(i) != after.get(i)) };
        prop_assert_eq!(bad_lock(&changed), parting.map(|index| index as u64 + 1));
        caught.set(std::array::from_fn(|i| caught.get()[i] + u32::from(i == kind && parting.is_some())));
    });
    assert!(caught.get().iter().all(|&count| count > 15), "{:?}", caught.get());
}

#[test]
fn recording_never_changes_play() {
    let setup = Replay::from_json(&text("default/no-skills")).unwrap().setup().clone();
    let bot = || bottomwell_bots::Bot::new(&Default::default()).unwrap();
    let (mut unrecorded, mut tape, mut replayed) =
        (Vec::<Event>::new(), bottomwell_replay::Tape::new(), Vec::new());
    bottomwell_bots::play(setup.clone(), &mut bot(), &mut unrecorded).unwrap();
    let game = bottomwell_bots::play(setup, &mut bot(), &mut tape).unwrap();
    tape.finish(game).play(&mut replayed);
    assert!(unrecorded.len() > 500 && unrecorded == replayed);
}
