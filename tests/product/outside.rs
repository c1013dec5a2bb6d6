//! Players that are other programs. The bots here are lines of shell, so that the tests need only Rust.

use std::time::{Duration, Instant};

use crate::harness::*;

const GREETING: &str = r#"echo '{"type":"info","name":"x"}'; read rules; echo '{"type":"ready"}'"#;

/// Answers each `suggest` with these moves, and logs what it hears.
fn bot(moves: &str) -> String {
    format!(
        "{GREETING}\nwhile read -r line; do echo \"$line\" >> heard; case $line in\n\
         *'\"suggest\"'*) echo '{{\"type\":\"news\"}}'; echo '{{\"type\":\"suggestion\",\"moves\":[{moves}]}}';;\nesac; done"
    )
}

fn north(piece: char, x: i32, y: i32) -> String {
    format!(r#"{{"location":{{"type":"{piece}","orientation":"north","x":{x},"y":{y}}},"spin":"none"}}"#)
}

const SWEEP: &str = "sweep --outside 'mine=sh bot.sh' --player mine --threads 1";

#[test]
fn the_first_suggestion_that_can_be_reached_is_played_with_real_keys_and_kept() {
    // Seed 42 deals J first, onto a floor of 3 rows. In the air, in the floor and off the board are out of reach.
    let desk = Desk::new();
    let moves = [
        "7".into(),
        north('Q', 1, 1),
        north('J', 4, 9),
        north('J', 4, 1),
        north('J', 900, 3),
        north('J', 1, 3),
        north('J', 8, 3),
    ];
    desk.write("bot.sh", bot(&moves.join(",")));
    desk.write("pace.toml", "players.mine.pps = 0.5");
    let said = desk.ok(&format!("{SWEEP} --seeds 42 --set timing.piece_limit=2 --balance pace.toml"));
    assert_says(&said.err, &["may not repeat itself", "could be played for 1 of 2 pieces"]);
    let kept = "out/replays/1-mine-seed-42.json";
    desk.ok(&format!("replay verify {kept}"));
    assert_says(&desk.ok(&format!("replay show {kept}")).out, &[": J at column 0, row 3"]);
    let first_lock = desk.json(kept)["checks"][0][0].as_u64().unwrap();
    assert!((1600..=2400).contains(&first_lock), "{first_lock}");

    let heard: Vec<serde_json::Value> =
        desk.read("heard").lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let types: Vec<_> = heard.iter().map(|it| it["type"].as_str().unwrap()).collect();
    assert_eq!(types, ["start", "suggest", "play", "new_piece", "suggest", "stop", "quit"]);
    // Six pieces of the first bag are in view, so the seventh is known.
    assert_eq!(heard[0]["randomizer"]["type"], "seven_bag");
    assert_eq!(heard[0]["randomizer"]["bag_state"], serde_json::json!([heard[3]["piece"]]));
    assert_eq!(heard[0]["board"].as_array().unwrap().len(), 40);
    assert_eq!(heard[0]["board"][0].to_string(), r#"["G","G","G","G","G","G","G","G","G",null]"#);
    assert_eq!(heard[1]["bottomwell"]["rows"][1], "%.####*##%");
    assert_eq!(heard[2]["move"]["location"]["x"], 1);

    // The game behind a row comes from the result, with no bot to hand.
    std::fs::remove_file(desk.path("bot.sh")).unwrap();
    desk.ok("replay record --from-result out --seed 42 --out again.json");
    assert_eq!(desk.json("again.json")["inputs"], desk.json(kept)["inputs"]);
    assert_says(&desk.read("out/report.html"), &["may not repeat itself"]);
}

#[test]
fn shards_carry_the_games_that_were_really_played() {
    let desk = Desk::new();
    desk.write("bot.sh", bot(&first_piece_anywhere()));
    let sweep = format!("{SWEEP} --games 4 --set timing.piece_limit=1");
    for nth in 1..=2 {
        desk.ok(&format!("{sweep} --shard {nth}/2 --out s{nth}"));
    }
    desk.ok("merge s1 s2");
    assert_says(&desk.ok("replay verify out/replays").out, &["4 files"]);

    for other in [sweep.replace("sh bot.sh", "sh ./bot.sh"), format!("{sweep} --think-ms 1")] {
        desk.ok(&format!("{other} --shard 2/2 --out s2"));
        desk.refuses("merge s1 s2", &["outside player"]);
    }
}

fn first_piece_anywhere() -> String {
    "IOTSZJL".chars().map(|piece| north(piece, 4, 3)).collect::<Vec<_>>().join(",")
}

#[test]
fn a_bot_whose_moves_cannot_be_played_is_an_error_that_names_the_cause() {
    let desk = Desk::new();
    for (moves, flags, cause) in [
        (String::new(), "", "--think-ms"),
        (String::new(), "--set board.next_queue=0", "`board.next_queue` is 0"),
        (north('I', 4, 3), "--set board.hold=false", "`board.hold` is false"),
        (north('J', 4, 9), "", "not a place where"),
    ] {
        desk.write("bot.sh", bot(&moves));
        desk.refuses(&format!("{SWEEP} --seeds 42 {flags}"), &["would not be its games", cause]);
    }
}

#[test]
fn a_bot_has_time_to_wind_up_after_quit() {
    let desk = Desk::new();
    desk.write("bot.sh", bot(&first_piece_anywhere()) + "\nsleep 0.6; touch saved");
    desk.ok(&format!("{SWEEP} --games 1 --set timing.piece_limit=1"));
    assert!(desk.path("saved").exists());
}

fn is_running(desk: &Desk) -> bool {
    let state =
        std::process::Command::new("ps").args(["-o", "stat=", "-p", desk.read("pid").trim()]).output();
    let by_proc = || {
        std::fs::read_to_string(format!("/proc/{}/stat", desk.read("pid").trim()))
            .is_ok_and(|it| !it.contains(") Z"))
    };
    state.map_or_else(|_| by_proc(), |it| !it.stdout.is_empty() && !it.stdout.starts_with(b"Z"))
}

const HELPER: &str = "sleep 60 >/dev/null 2>&1 & echo $! > pid";

#[test]
fn a_bot_that_fails_gets_a_clear_error_and_leaves_nothing_behind() {
    let cases = [
        (
            "echo 'out of cheese' >&2; exit 3".into(),
            "ended (exit status: 3) when `info` was due; its stderr ends: out of cheese",
        ),
        (
            format!("{GREETING}; echo pondering >&2; sleep 60"),
            "within 3 s (does it flush its output? --outside-timeout-ms gives it longer); its stderr ends: pondering",
        ),
        (format!("{GREETING}; yes '{{\"type\":\"chat\"}}'"), "sent 10000 other messages"),
        (format!("{GREETING}; yes | tr -d '\\n'"), "a line of over 1 MiB"),
        (format!("{GREETING}; echo hello; sleep 60"), "sent `hello`, which is not a message of the protocol"),
        (bot(&north('Q', 1, 1)), "there is no piece `Q`"),
        (
            r#"echo '{"type":"info"}'; echo '{"type":"error","reason":"unsupported_rules"}'"#.into(),
            "cannot play: unsupported_rules",
        ),
    ];
    for (script, message) in cases {
        let desk = Desk::new();
        desk.ok("sweep --games 2");
        let before = files(&desk.path("out"));
        desk.write("bot.sh", format!("{HELPER}\n{script}"));
        desk.refuses(
            &format!("{SWEEP} --games 5 --outside-timeout-ms 3000"),
            &["the outside player `mine`", message],
        );
        assert!(files(&desk.path("out")) == before, "{script}");
        assert!(!is_running(&desk), "{script}");
    }
}

#[test]
fn a_signal_ends_the_bot_too() {
    let desk = Desk::new();
    desk.write("bot.sh", format!("{HELPER}; {GREETING}; touch up; sleep 60"));
    let mut sweep =
        desk.command(&format!("{SWEEP} --quiet")).stderr(std::process::Stdio::null()).spawn().unwrap();
    let started = Instant::now();
    while !desk.path("up").exists() && started.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(10));
    }
    signal("-TERM", sweep.id());
    assert_eq!(sweep.wait().unwrap().code(), Some(143));
    std::thread::sleep(Duration::from_millis(200));
    assert!(!is_running(&desk));
}

#[test]
fn a_command_comes_only_from_the_flag() {
    let desk = Desk::new();
    desk.write("plan.toml", "[[sweep]]\noutside = 'x=touch ran'");
    desk.refuses("run plan.toml", &["unknown key"]);
    desk.refuses("sweep --outside mine", &["NAME=COMMAND"]);
    assert_says(&desk.ok("sweep --games 2 --outside 'x=touch ran'").err, &["no --player names it"]);
    assert!(!desk.path("ran").exists());
}

#[test]
#[ignore = "needs Python"]
fn the_example_bot_clears_lines_and_can_reach_what_it_suggests() {
    let desk = Desk::with(&["examples"]);
    let said = desk.ok("sweep --outside 'low=python3 examples/low_bot.py' --player low --games 12 --set timing.piece_limit=30");
    assert!(!said.err.contains("could be played"), "{}", said.err);
    assert!(desk.row("out/summary.csv", &["metric=lines"]).number("mean") > 4.0);
}
