//! From an event to a test: finding it, shrinking the replay, and printing that as Rust.

use bottomwell::{
    balance::Layers,
    bots::{Bot, play},
    core::{Effect, Event, Game, Input, Loadout, Piece, Progress, Puzzle, Setup},
    replay::{Recorder, Replay, Tape},
};
use proptest::prelude::*;

use crate::harness::*;

/// `replay cut --format rust` printed this file, which is compiled and run here as it would be in a user's project.
mod printed {
    include!("../cases/printed_test.rs");
}

fn recorded(sets: &[&str], player: &str, has_skills: bool, seed: u64) -> Replay {
    let mut layers = bottomwell::layers();
    for set in sets {
        match bottomwell::presets().find(|(name, _)| name == set) {
            Some((_, text)) => layers.text("preset.toml", text),
            None => layers.set(set),
        }
    }
    let balance = layers.resolve().unwrap();
    let mut progress = Progress::default();
    let ids: Vec<_> = balance.tree().skills().iter().map(|skill| skill.id.as_str()).collect();
    progress.grant(balance.tree(), if has_skills { &ids } else { &[] }).unwrap();
    progress.broken_walls.extend(has_skills.then(|| "roots".into()));
    let (mut tape, mut bot) = (Tape::new(), Bot::new(balance.player(player).unwrap()).unwrap());
    let game = play(Setup::new(balance.rules(), progress.loadout(balance.tree()), seed), &mut bot, &mut tape);
    tape.finish(game.unwrap())
}

/// Does what the source of a printed test says, without a compiler.
fn interpret(source: &str) -> Replay {
    let between = |start: &str, end: &str| source.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let (mut layers, mut loadout) = (Layers::default(), Loadout::default());
    let mut puzzle = Puzzle::new(between("Puzzle::new(\n", ",\n").trim().trim_matches('"'));
    for line in source.split("let keys").next().unwrap().lines().map(str::trim) {
        let (call, rest) = line.split_once('(').unwrap_or((line, ""));
        let arguments = rest.rsplit_once(')').unwrap_or_default().0;
        let json = arguments.replace('&', "").replace("None", "null").replace("Some(", "").replace(')', "");
        let values: Vec<serde_json::Value> = serde_json::from_str(&format!("[{json}]")).unwrap_or_default();
        let (text, number) = (|| values[0].as_str().unwrap(), || values.last().unwrap().as_u64().unwrap());
        let ids = || values[0].as_array().unwrap().iter().map(|id| id.as_str());
        match call {
            "layers.set" => layers.set(arguments.split_once('"').unwrap().1.rsplit_once('"').unwrap().0),
            ".pieces" => puzzle = puzzle.pieces(text()),
            ".next_bag" => puzzle = puzzle.next_bag(number()),
            ".held" => puzzle = puzzle.held(Piece::from_symbol(arguments.chars().last().unwrap()).unwrap()),
            ".depth" => puzzle = puzzle.depth(number()),
            ".broken" => puzzle = puzzle.broken(&ids().flatten().collect::<Vec<_>>()),
            ".biomes" => puzzle = puzzle.biomes(&ids().collect::<Vec<_>>()),
            ".wall_hp" => puzzle = puzzle.wall_hp(number()),
            ".wall_counter" => puzzle = puzzle.wall_counter(text(), number()),
            ".counter" => puzzle = puzzle.counter(text(), number()),
            _ if line.starts_with("Effect::") => loadout.effects.push(effect(line)),
            _ => assert!(!line.starts_with('.') || call == ".start" || !line.contains('('), "{line}"),
        }
    }
    let seed = between("loadout, ", ")").parse().unwrap();
    let game = puzzle.start(Setup::new(layers.resolve().unwrap().rules(), loadout, seed)).unwrap();
    Replay::from_keys(game, between("let keys = \"", "\"")).unwrap()
}

/// Reads `Effect::AddOreWeight { points: 2 },`.
fn effect(line: &str) -> Effect {
    let words: Vec<_> = line.split([' ', ':', ',']).filter(|word| !word.is_empty()).collect();
    let snake = |letter: char| {
        if letter.is_uppercase() { format!("_{}", letter.to_lowercase()) } else { letter.into() }
    };
    let kind: String = words[1].chars().map(snake).collect();
    serde_json::from_str(&format!(r#"{{"type": "{}", "{}": {}}}"#, &kind[1..], words[3], words[4])).unwrap()
}

/// A timeline without its times, its numbering and its totals.
fn told(replay: &Replay) -> Vec<String> {
    let timeline = replay.timeline().to_string();
    let lines = timeline.lines().skip_while(|line| !line.starts_with("lock "));
    let plain = |line: &str| match line.split_once(" ms: ") {
        Some((start, piece)) if start.starts_with("lock ") => piece.into(),
        Some((ending, _)) => ending.split(' ').next().unwrap().into(),
        None => line.to_owned(),
    };
    lines.map(plain).collect()
}

#[test]
fn a_printed_test_plays_as_its_cut_does() {
    let designs: [&[&str]; 6] = [
        &[],
        &["frontier"],
        &["frontier", "tools.drill.price=1", "tools.bomb.charges=2", "walls=[]"],
        &["walls.hardpan.archetype={type='timed',timer_events=3,fail_mode={type='depth_rollback',rows=4}}"],
        &[
            "timing.gravity_ms=60",
            "timing.lock_delay_ms=90",
            "timing.piece_limit=45",
            "walls.roots.name='\"# r'",
        ],
        &["earth.reveal=earth_clears", "earth.deep_shaft=earth", "timing.line_clear_ms=0"],
    ];
    let seen = std::cell::RefCell::new(String::new());
    let cases =
        (0..designs.len(), 0..3usize, any::<bool>(), 0..1000u64, 0..100u64, prop_oneof![0..3u64, 0..40u64]);
    proptest!(config(90), |((design, player, has_skills, seed, percent, more) in cases)| {
        let whole = recorded(designs[design], ["casual", "keen", "novice"][player], has_skills, seed);
        let first = 1 + whole.result().unwrap().pieces * percent / 100;
        let cut = whole.cut(first..=first + more).unwrap();
        let source = cut.to_test().unwrap();
        let printed = interpret(&source);
        prop_assert_eq!(told(&printed), told(&cut), "{}", source);
        let snapshot = printed.timeline().to_string();
        prop_assert!(snapshot.lines().all(|line| source.contains(line)));
        seen.borrow_mut().push_str(&source);
    });
    let details = [
        ".held(",
        ".next_bag(",
        ".broken(",
        ".biomes(",
        "rubble_rows",
        "max_depth",
        "\"now\"",
        "wait*",
        "ore_worth",
    ];
    assert_says(&seen.borrow(), &details);
}

fn heals(replay: &Replay) -> bool {
    replay.events().any(|it| matches!(it.event, Event::WallHealed { .. }))
}

#[test]
fn from_the_wall_healed_to_a_test_in_three_commands() {
    let desk = Desk::pinned();
    desk.ok("replay record --balance pinned --set walls.roots.hp=20 --player average --skills oreMagnet1 --seed 4 --out game.json");
    let replay = Replay::load(desk.path("game.json")).unwrap();
    let healed: Vec<_> = replay.events().filter(|it| it.event.name() == "wall_healed").collect();
    let shown = desk.ok("replay show game.json --only wall_healed").out;
    let locks: Vec<_> =
        shown.lines().filter_map(|line| line.strip_prefix("lock ")?.split_once(" ms")).collect();
    let expected: Vec<_> = healed.iter().map(|it| format!("{} at {}", it.lock, it.at)).collect();
    assert!(!healed.is_empty() && locks.iter().map(|it| it.0).eq(&expected), "{shown}");
    assert_eq!(shown.matches("roots healed").count(), healed.len());
    desk.refuses("replay show game.json --only wall_heal", &["wall_healed"]);
    assert_says(&desk.ok("replay show game.json --only exploded").err, &["no lock"]);

    let printed = desk.ok(&format!("replay cut game.json --locks {} --format rust", healed[0].lock)).out;
    assert_eq!(printed, std::fs::read_to_string(project("tests/cases/printed_test.rs")).unwrap());
    let short = replay.shrink(heals);
    assert!(heals(&short) && heals(&interpret(&short.to_test().unwrap())) && short.verify() == Ok(1));
    assert_eq!(short.first_lock(), healed[0].lock);
    assert!(matches!(short.inputs(), [(_, Input::HardDrop)]), "any lock lets the wall heal");
}

/// The plain reference tries every cut, from the shortest.
#[test]
fn shrinking_finds_the_shortest_cut_and_keeps_no_needless_key() {
    proptest!(config(12), |(seed in 0..1000u64, clears in 1..4usize)| {
        let whole = recorded(&["timing.piece_limit=30"], "average", false, seed);
        let shows = |it: &Replay| it.events().filter(|it| matches!(it.event, Event::Cleared { .. })).count() >= clears;
        let mut cuts = (0..30).flat_map(|more| (1..=30 - more).map(move |first| first..=first + more));
        let shortest = cuts.find(|locks| shows(&whole.cut(locks.clone()).unwrap())).unwrap();
        let short = whole.shrink(shows);
        prop_assert!(shows(&short) && short.verify().is_ok());
        prop_assert_eq!((short.first_lock(), short.end_ms()), (*shortest.start(), whole.cut(shortest).unwrap().end_ms()));
        for skipped in 0..short.inputs().len() {
            let start = short.start().cloned().unwrap_or_else(|| Game::new(short.setup().clone()));
            let mut fewer = Recorder::from_game(start);
            for (_, &(at, key)) in short.inputs().iter().enumerate().filter(|(index, _)| *index != skipped) {
                fewer.apply(at, key).unwrap();
            }
            fewer.advance(short.end_ms()).unwrap();
            prop_assert!(!shows(&fewer.finish()));
        }
        prop_assert_eq!(whole.shrink(|_| false), whole);
    });
}

#[test]
fn a_replay_that_diverges_says_so_and_shrinks_to_that_lock() {
    let whole = recorded(&["timing.piece_limit=20"], "average", false, 1);
    assert!(whole.timeline().to_string().starts_with("seed 1,"));
    let mut file: serde_json::Value = serde_json::from_str(&whole.to_json()).unwrap();
    file["checks"][11][1] = 1.into();
    let forged = Replay::from_json(&file.to_string()).unwrap();
    let timeline = forged.timeline().locks(1..=2).to_string();
    assert_eq!(
        timeline.lines().next(),
        Some("THIS IS NOT THE GAME THAT WAS RECORDED: the replay diverges at lock 12")
    );
    assert_says(&forged.to_test().unwrap_err().to_string(), &["diverges at lock 12"]);
    assert_eq!(forged.shrink(|it| it.verify().is_err()), forged.cut(12..=12).unwrap());
}

#[test]
fn a_start_in_the_middle_of_a_turn_is_refused() {
    let mut game = Game::new(recorded(&["timing.piece_limit=1"], "average", false, 1).setup().clone());
    game.play_keys("cw left*2").unwrap();
    let refusal = Replay::from_keys(game, "drop").unwrap().to_test().unwrap_err();
    assert_says(&refusal.to_string(), &["middle of a piece's turn"]);
}
