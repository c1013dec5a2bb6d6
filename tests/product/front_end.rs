//! What a game's own front end needs of the crates.

use bottomwell_balance::{ErrorKind, load_progress};
use bottomwell_bots::{Bot, Driver, play};
use bottomwell_core::{BuyError, Event, EventLog, Game, Input, Loadout, Progress, Puzzle, Rules, Setup};
use bottomwell_replay::{Recorder, Replay, Tape};

use crate::harness::*;

fn setup(seed: u64) -> Setup {
    Setup::new(&Rules::default().check().unwrap(), Loadout::default(), seed)
}

fn bot(name: &str) -> Bot {
    Bot::new(bottomwell::layers().resolve().unwrap().player(name).unwrap()).unwrap()
}

#[test]
fn a_bot_that_is_driven_frame_by_frame_plays_the_same_game_and_never_jumps_the_clock() {
    for (seed, name, frame_ms) in
        [(1, "average", 16), (2, "novice", 7), (3, "keen", 1000), (4, "casual", 333)]
    {
        let [mut whole, mut framed] = [(); 2].map(|()| EventLog::default());
        play(setup(seed), &mut bot(name), &mut whole).unwrap();
        let mut game = Game::new_with(setup(seed), &mut framed);
        let (mut driver, mut bot, mut now) = (Driver::new(&game), bot(name), 0);
        while game.end().is_none() {
            now += frame_ms;
            driver.advance(&mut game, now, &mut bot, &mut framed).unwrap();
            assert!(game.now() == now || game.end().is_some());
        }
        assert!(whole == framed, "{name}");
        let inserted = whole.0.iter().filter(|(_, event)| matches!(event, Event::RowInserted { .. })).count();
        assert_eq!(game.rows_inserted(), inserted as u64);
        assert_eq!(serde_json::from_str::<EventLog>(&serde_json::to_string(&whole).unwrap()).unwrap(), whole);
    }
}

#[test]
fn a_recording_that_is_suspended_anywhere_ends_as_an_unbroken_one() {
    let whole = Replay::load(project("tests/compat/0.1.0/replay.json")).unwrap();
    let mut recorder = Recorder::new(whole.setup().clone());
    for (nth, &(at, input)) in whole.inputs().iter().enumerate() {
        if nth % 37 == 0 {
            recorder.advance(at).unwrap();
            recorder = Recorder::resume(&Replay::from_json(&recorder.so_far().to_json()).unwrap()).unwrap();
        }
        recorder.apply(at, input).unwrap();
    }
    recorder.advance(whole.end_ms()).unwrap();
    let resumed = recorder.finish();
    assert!(
        resumed.verify().is_ok() && resumed.result() == whole.result() && resumed.inputs() == whole.inputs()
    );
}

#[test]
fn a_tape_that_joins_a_game_midway_records_that_game() {
    for (earlier_keys, version) in [("", 1), ("left", 3), ("wait*10", 3), ("hold drop", 3)] {
        let mut game = Game::new(setup(1));
        game.play_keys(earlier_keys).unwrap();
        let (mut game, mut tape) = (Game::restore(game.snapshot()).unwrap(), Tape::new());
        game.play_keys_with("wait*20 cw drop", &mut tape).unwrap();
        let replay = Replay::from_json(&tape.so_far(&game).to_readable_json().unwrap()).unwrap();
        assert_eq!((replay.version(), replay.verify()), (version, Ok(1)));
        assert_eq!(Tape::resume(&replay).unwrap().0.snapshot(), game.snapshot());
    }
}

#[test]
fn a_tape_that_misses_a_part_gives_no_timeline_and_passes_no_test() {
    let [mut with_a_gap, mut unheard] = [(); 2].map(|()| Game::new(setup(1)));
    let mut tape = Tape::new();
    with_a_gap.play_keys_with("drop", &mut tape).unwrap();
    with_a_gap.play_keys("left").unwrap();
    with_a_gap.play_keys_with("drop", &mut tape).unwrap();
    unheard.play_keys("drop").unwrap();
    for replay in [tape.finish(with_a_gap), Tape::new().finish(unheard)] {
        let said = [
            replay.timeline().to_string(),
            replay.verify().unwrap_err().to_string(),
            replay.sync_test().unwrap_err().to_string(),
            replay.cut(..).unwrap_err().to_string(),
            replay.to_readable_json().unwrap_err().to_string(),
        ];
        assert!(said.iter().all(|it| it.ends_with("its tape did not hear the whole game")), "{said:?}");
    }
}

#[test]
fn a_clear_gives_its_rows_cells_and_a_move_says_if_it_kicked() {
    let mut game = Puzzle::new("JJJJ..LLLL *###..###$").pieces("OT").start(setup(0)).unwrap();
    let mut events = Vec::new();
    game.apply_with(0, Input::HardDrop, &mut events).unwrap();
    let Some(Event::Cleared { cells, .. }) = events.iter().find(|it| matches!(it, Event::Cleared { .. }))
    else {
        panic!()
    };
    let rows = cells.map(|row| row.map(|cell| cell.symbol()).iter().collect::<String>());
    assert_eq!(rows, ["*###OO###$", "JJJJOOLLLL", "..........", ".........."]);

    // Upright against the left side, a T has to be kicked right to turn.
    for key in [Input::Cw, Input::Left, Input::Left, Input::Left, Input::Left, Input::Cw] {
        game.apply_with(200, key, &mut events).unwrap();
    }
    let kicks: Vec<_> = events
        .iter()
        .filter_map(|it| {
            if let Event::Moved { from, to, kicked: true, .. } = it { Some((from.x, to.x)) } else { None }
        })
        .collect();
    assert_eq!(kicks, [(-1, 0)]);
}

#[test]
fn each_attack_is_explained_on_its_own_lock_and_on_no_other() {
    let told = |name: &str, lock: u64| {
        let replay = Replay::load(project(&format!("replays/rules/{name}.json"))).unwrap();
        let lines = replay.watch(|game, _| match game.stats().pieces == lock {
            true => std::ops::ControlFlow::Break(game.hud().explained()),
            false => std::ops::ControlFlow::Continue(()),
        });
        lines.break_value().unwrap().into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
    };
    assert_says(&told("combo", 13), &[" lines: attack ", " took the last ", "WALL BROKEN"]);
    let idle = told("timed-extend-lock", 5);
    assert!(idle.contains("SEALED") && !idle.contains("attack"), "{idle}");

    let mut rules = Rules::default();
    rules.walls.drain(..3);
    let setup = Setup::new(&rules.check().unwrap(), Loadout::default(), 0);
    let mut game = Puzzle::new("####..#### ####..####").pieces("O").depth(22).start(setup).unwrap();
    game.apply(0, Input::HardDrop).unwrap();
    for game in [Game::restore(game.snapshot()).unwrap(), game] {
        assert_eq!(game.hud().blow.unwrap().to_string(), "2 lines: attack 5, needs 6");
    }
}

#[test]
fn a_shop_can_ask_why_not_and_show_a_description() {
    let mut layers = bottomwell::layers();
    layers.text("tree.json", r#"{"nodes": [{"id": "a", "cost": 5, "description": "Shiny", "icon": "a.png"}, {"id": "b", "requires": ["a"]}]}"#);
    let balance = layers.resolve().unwrap();
    let tree = balance.tree();
    assert_eq!(tree.get("a").unwrap().description.as_deref(), Some("Shiny"));
    let mut progress = Progress::default();
    assert_eq!(
        ["a", "b"].map(|id| progress.can_buy(tree, id)),
        [Err(BuyError::Short(5)), Err(BuyError::Requires("a".into()))]
    );
    progress.money = 9;
    assert_eq!((progress.can_buy(tree, "a"), progress.money), (Ok(5), 9));
}

#[test]
fn an_error_has_a_kind_a_file_and_a_line() {
    let desk = Desk::new();
    desk.write("cut.json", "{\"money\": 4");
    desk.write("new.json", "{\"version\": 99}");
    let kinds = ["absent.json", "cut.json", "new.json"]
        .map(|name| load_progress(desk.path(name)).unwrap_err().kind());
    assert_eq!(kinds, [ErrorKind::NotFound, ErrorKind::Invalid, ErrorKind::TooNew]);
    assert_eq!(Replay::load(desk.path("absent.json")).unwrap_err().kind(), ErrorKind::NotFound);

    desk.write("a.toml", "[walls.roots]\nhpp = 3");
    let mistake = bottomwell::load(desk.path("a.toml")).unwrap_err().mistakes().remove(0);
    assert!(mistake.file.unwrap().ends_with("a.toml") && mistake.line == Some(2));
    assert_eq!(mistake.help.unwrap(), "did you mean `hp`?");
}

#[test]
fn a_callers_own_player_gets_tables_pairing_and_a_report() {
    let desk = Desk::new();
    let sweep =
        bottomwell::Experiment::sweep().player("novice").own_player("twin", || bot("novice")).count(6);
    let results = sweep.run_into(desk.path("out")).unwrap();
    assert_eq!(results.variant("twin").unwrap().difference("money").unwrap().value, 0.0);
    assert_eq!(
        desk.column("out/games.csv", &["player=twin"], "score"),
        desk.column("out/games.csv", &["player=novice"], "score")
    );
    assert_says(&desk.ok("replay verify out/replays").out, &["6 files"]);
    assert_says(&desk.read("out/report.html"), &["twin"]);
}
