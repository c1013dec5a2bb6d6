//! `replay cut`, and replays that start from a state.

use bottomwell_core::{Event, EventLog, Input, Loadout, Rules, Setup};
use bottomwell_replay::{Recorder, Replay};
use proptest::{prelude::*, sample::Index};
use serde_json::{Value, json};

use crate::harness::*;

/// All that happens from the first lock of a range to the next piece after its last, but for the end of the run.
fn events(replay: &Replay, first: u64, last: u64) -> Vec<(u64, Event)> {
    let mut log = EventLog::default();
    replay.play(&mut log);
    let mut locks = replay.first_lock() - 1;
    let mut is_past = false;
    log.0.retain(|(_, event)| {
        locks += u64::from(matches!(event, Event::Locked { .. }));
        is_past |= locks >= last
            && matches!(event, Event::Spawned { .. } | Event::Pressed { .. } | Event::Ended { .. });
        locks >= first && !is_past
    });
    log.0
}

/// Cuts a replay, and that cut again, each through its file. Both must play as the whole does.
fn assert_cuts_play_alike(whole: &Replay, picks: [Index; 4]) -> Result<(), TestCaseError> {
    let mut replay = whole.clone();
    for pair in picks.chunks(2) {
        let (own_first, own_last) = (replay.first_lock(), replay.play(&mut ()).stats().pieces);
        let first = own_first + pair[0].index((own_last + 1 - own_first) as usize) as u64;
        let last = first + pair[1].index((own_last + 1 - first) as usize) as u64;
        replay = Replay::from_json(&replay.cut(first..=last).unwrap().to_readable_json().unwrap()).unwrap();

        prop_assert!(replay.verify().unwrap() > last - first && replay.sync_test().is_ok());
        prop_assert_eq!(replay.first_lock(), first);
        prop_assert_eq!(events(&replay, first, last), events(whole, first, last));
        let state = |replay: &Replay| replay.game_after_lock(last).unwrap().snapshot();
        prop_assert_eq!(state(&replay), state(whole));
    }
    Ok(())
}

#[test]
fn any_cut_of_a_golden_plays_as_the_whole_does() {
    let texts = files(&project("replays")).into_values();
    let goldens: Vec<_> =
        texts.map(|bytes| Replay::from_json(str::from_utf8(&bytes).unwrap()).unwrap()).collect();
    proptest!(config(150), |(golden: Index, picks: [Index; 4])| assert_cuts_play_alike(golden.get(&goldens), picks)?);
}

#[test]
fn any_cut_plays_as_the_whole_does_where_timers_and_keys_share_a_millisecond() {
    let delay = || prop::sample::select(vec![0, 40]);
    let keys = prop::collection::vec((delay(), prop::sample::select(Input::ALL)), 120);
    proptest!(config(150), |(seed: u64, delays in [delay(), delay(), delay()], keys in keys, picks: [Index; 4])| {
        let mut rules = Rules::default();
        let timing = &mut rules.timing;
        [timing.gravity_ms, timing.lock_delay_ms, timing.line_clear_ms] = delays;
        (timing.min_gravity_ms, rules.tools.bomb.charges) = (1, 9);
        let mut recorder = Recorder::new(Setup::new(&rules.check().unwrap(), Loadout::default(), seed));
        for (wait, key) in keys.into_iter().chain([(40, Input::HardDrop)]) {
            recorder.apply(recorder.game().now() + wait, key).unwrap();
        }
        assert_cuts_play_alike(&recorder.finish(), picks)?;
    });
}

fn desk_with_a_cut() -> Desk {
    let desk = Desk::pinned();
    desk.ok("replay record --balance pinned --player average --seed 42 --out whole.json");
    assert_says(
        &desk.ok("replay cut whole.json --locks 20..22 --out cut.json").out,
        &["locks 20 to 22, with "],
    );
    desk
}

#[test]
fn a_cut_keeps_its_numbers_and_every_command_says_what_it_is() {
    let desk = desk_with_a_cut();
    let [whole, cut] = ["whole.json", "cut.json"].map(|name| desk.json(name));
    let times = |replay: &Value| {
        replay["checks"].as_array().unwrap().iter().map(|it| it[0].clone()).collect::<Vec<_>>()
    };
    assert_eq!(times(&cut), times(&whole)[19..22]);
    assert_eq!(
        [&cut["version"], &cut["result"]["pieces"], &cut["result"]["score"]],
        [&3.into(), &22.into(), &whole["checks"][21][1]]
    );
    assert_eq!(
        desk.ok("replay verify cut.json --sync-test").out,
        "1 file, 3 locks compared: 1 ok, 0 diverged, 0 unreadable\n"
    );

    let locks = |said: String| said[said.find("\nlock 20 ").unwrap()..said.rfind("\n\n").unwrap()].to_owned();
    assert_eq!(
        locks(desk.ok("replay show cut.json").out),
        locks(desk.ok("replay show whole.json --locks 20..22").out)
    );
    for command in ["verify cut.json --current --balance pinned", "rerun cut.json --set score.ore=1"] {
        assert_says(
            &desk.ok(&format!("replay {command}")).out,
            &["its start, the state before lock 20, was not played again"],
        );
    }
    desk.refuses("replay rerun cut.json --set board.open_rows=8 --set walls=[] --set earth.enabled=false --set 'biomes=[{id=\"b\",from_row=0}]'", &["its start does not suit"]);
    assert_says(
        &desk.ok("replay stats whole.json cut.json").err,
        &["cut.json is left out: it starts from a stored state"],
    );
    assert_says(
        &desk.exits(1, "replay diff whole.json cut.json").out,
        &["A starts at lock 1 and B at lock 20", "parts at lock 23"],
    );
    desk.ok("replay view cut.json");
    assert_says(&desk.read("cut.html"), &["only a part of a longer game: locks 20 to 22"]);

    desk.ok("replay cut whole.json --locks ..3 --out head.json");
    assert_eq!((&desk.json("head.json")["version"], desk.json("head.json").get("start")), (&1.into(), None));
    desk.refuses("replay cut cut.json --locks 19..21", &["it has no lock 19, only 20 to 22"]);
    desk.refuses("replay cut cut.json --out cut.json", &["an input of this command"]);
}

#[test]
fn a_cut_keeps_a_divergence_and_cannot_start_after_one() {
    let desk = desk_with_a_cut();
    let mut report = desk.json("whole.json");
    report["checks"][20][1] = 1.into();
    desk.write("report.json", report.to_string());
    assert_says(&desk.ok("replay cut report.json --locks 21 --out bug.json").err, &["diverges at lock 21"]);
    assert_says(&desk.exits(1, "replay verify bug.json").out, &["diverged at lock 21,", "1 locks compared"]);
    desk.refuses(
        "replay cut report.json --locks 22..",
        &["it diverges at lock 21, so the game before lock 22 is not known"],
    );
}

#[test]
fn a_start_that_cannot_be_is_refused() {
    let desk = desk_with_a_cut();
    let mut in_doubles = desk.json("cut.json");
    in_doubles["start"]["stats"]["pieces"] = 19.0.into();
    desk.write("doubles.json", in_doubles.to_string());
    desk.ok("replay verify doubles.json");
    for (pointer, value, words) in [
        ("/version", json!(2), "`start` belongs to version 3"),
        ("/start", Value::Null, "only a replay with a `start` is of version 3"),
        ("/start", json!([]), "it must be a table"),
        ("/start/held", json!("Q"), "`start` is malformed"),
        ("/start/last_hole", json!(10), "in `start`: `last_hole`: must be a column"),
        ("/inputs/0/0", json!(5), "comes before `start`"),
        ("/end_ms", json!(5), "`end_ms` is before `start`"),
    ] {
        let mut cut = desk.json("cut.json");
        *cut.pointer_mut(pointer).unwrap() = value;
        desk.write("bad.json", format!("{cut:#}"));
        desk.refuses("replay verify bad.json", &["bad.json:", words]);
    }
}
