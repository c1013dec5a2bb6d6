//! Bad flags, and input at and past the limits.

use crate::harness::*;

#[test]
fn bad_flags_name_their_cause_and_leave_the_earlier_result_whole() {
    let desk = Desk::new();
    desk.ok("sweep --games 3");
    let before = files(&desk.path("out"));
    let cases = [
        ("sweep --games 0", "from 1 to"),
        ("sweep --games 18446744073709551615", "from 1 to 100000000"),
        ("sweep --seeds 0..18446744073709551615", "past the limit"),
        ("sweep --seeds 1,1", "named twice"),
        ("sweep --threads 0", "--threads"),
        ("sweep --shard 3/2", "I from 1 to N"),
        ("sweep --player avrage", "did you mean `average`?"),
        ("sweep --skills oreMagnet9", "unknown skill"),
        ("sweep --broken root", "did you mean `roots`?"),
        ("sweep --preset endles", "did you mean `endless`?"),
        ("sweep --balance nowhere.toml", "cannot read nowhere.toml"),
        ("sweep --set walls.rots.hp=1", "did you mean `roots`?"),
        ("sweep --set score.ore=-1", "a whole number, 0 or more"),
        ("sweep --set score.ore=1.5", "a whole number"),
        ("sweep --set players.average.pps=nan", "out of range"),
        ("sweep --set players.average.pps=0", "from 0.01 to 1000"),
        ("sweep --set timing.round_ms=0", "needs a limit"),
        ("sweep --set timing.round_ms=0 --set timing.piece_limit=1000000000", "the limit for a bot"),
        ("sweep --vary score.ore=1..5:0", "step"),
        ("sweep --vary score.ore=0..1000000000", "past the limit of 2000 variants"),
        ("sweep --vary score.ore=1..100 --vary score.coin=1..100", "10000 variants"),
        ("sweep --vary walls.roots.hp=1,0", "must be at least 1"),
        ("sweep --variant a --variant a", "repeated"),
        ("sweep --baseline skills=all", "no variant has `all`"),
        ("sweep --keep-replays best:0", "cannot keep"),
        ("sweep --precision money=0", "not a precision"),
        ("campaign --runs 10001", "from 1 to 10000"),
        ("campaign --policy cheap", "did you mean `cheapest`?"),
        ("campaign --games 5", "--campaigns"),
        ("sensitivity --keys scroe", "not a number"),
        ("play", "needs a terminal"),
    ];
    cases.into_iter().for_each(|(line, cause)| desk.refuses(line, &[cause]));
    assert!(files(&desk.path("out")) == before);
}

#[test]
fn files_past_a_limit_are_refused() {
    let listed =
        |count: usize, item: &dyn Fn(usize) -> String| (1..=count).map(item).collect::<Vec<_>>().join(",");
    let cases = [
        ("a.toml", "#".repeat(3 << 20), "limit of 2 MiB"),
        ("a.json", "[".repeat(100_000), "32 levels of nesting"),
        ("a.toml", format!("a = {}", "[".repeat(100_000)), "a.toml:1"),
        ("a.toml", format!("{}b = 1", "a.".repeat(100_000)), "a.toml"),
        ("a.csv", format!("key,value\n{}b,1", "a.".repeat(100_000)), "this is not a key"),
        (
            "a.json",
            format!("{{\"nodes\": [{}]}}", listed(501, &|i| format!("{{\"id\": \"s{i}\"}}"))),
            "the limit is 500",
        ),
        (
            "a.toml",
            format!(
                "walls = [{}]",
                listed(257, &|i| format!("{{id='w{i}',depth={i},hp=1,archetype='standard'}}"))
            ),
            "the limit is 256",
        ),
    ];
    for (name, text, words) in cases {
        let desk = Desk::new();
        desk.write(name, text);
        desk.refuses(&format!("sweep --balance {name}"), &[words]);
    }
}

#[test]
fn a_replay_may_end_at_any_time_but_not_hold_any_number_of_inputs() {
    let desk = Desk::new();
    let text = desk.ok("replay record --set timing.round_ms=0 --set timing.piece_limit=3").out;
    let mut replay: serde_json::Value = serde_json::from_str(&text).unwrap();
    (replay["end_ms"], replay["rules"]["timing"]["piece_limit"]) = (u64::MAX.into(), 0.into());
    desk.write("long.json", replay.to_string());
    assert_says(&desk.ok("replay show long.json --locks 99").out, &["_out at "]);
    desk.ok("replay view long.json");

    desk.write(
        "many.json",
        text.replace("\"inputs\": [", &format!("\"inputs\": [{}", "[0,\"cw\"],".repeat(500_001))),
    );
    desk.refuses("replay verify many.json", &["more inputs than the limit"]);
}

#[test]
fn the_largest_number_in_any_field_is_played_or_refused() {
    let desk = Desk::new();
    let balance = bottomwell::layers().resolve().unwrap();
    let own = |key: &str| !key.starts_with("players.") || key.starts_with("players.average.");
    let keys = balance.values().into_iter().filter(|(key, value)| own(key) && value.parse::<f64>().is_ok());
    let mut all = String::new();
    for (key, _) in keys {
        let allowed = |value: &&str| {
            let mut layers = bottomwell::layers();
            layers.text("all.toml", &all);
            layers.set(&format!("{key}={value}"));
            layers.resolve().is_ok()
        };
        assert!(!allowed(&"18446744073709551615"), "{key}");
        // Times and walls stay as they are, so that the other numbers come into play.
        if !["timing", "_ms", "pps", "_bp", "depth", "beam", ".hp", "seconds"]
            .iter()
            .any(|it| key.contains(it))
        {
            all.extend(
                ["1000000000", "10000", "100"]
                    .into_iter()
                    .find(allowed)
                    .map(|value| format!("{key} = {value}\n")),
            );
        }
    }
    desk.write("all.toml", all);
    desk.ok(
        "run --balance all.toml --games 3 --campaigns 2 --runs 3 --set players.average.weights.holes=-10000",
    );
    for key in
        ["gravity_ms", "min_gravity_ms", "lock_delay_ms", "max_lock_delay_ms", "line_clear_ms", "round_ms"]
    {
        desk.ok(&format!("sweep --games 2 --set timing.piece_limit=30 --vary timing.{key}=1,1000000000 --player novice,expert"));
    }
}

#[test]
fn rules_at_their_smallest_still_give_a_result() {
    let desk = Desk::new();
    let small = [
        "timing.round_ms=1",
        "board.open_rows=4",
        "board.next_queue=0",
        "timing.lock_delay_ms=0 --set timing.gravity_ms=0 --set timing.min_gravity_ms=1",
        "skills=[]",
        "earth.enabled=false",
    ];
    for set in small {
        desk.ok(&format!("run --games 2 --campaigns 1 --runs 2 --player novice,expert --set {set}"));
        assert!(!desk.read("out/report.html").contains("NaN"), "{set}");
    }
}

#[test]
fn thousands_of_free_ranks_are_all_bought_and_a_career_with_too_many_purchases_says_how_many_runs_fit() {
    let desk = Desk::new();
    let skills = |count: u32, cost: u32| {
        (0..count).map(|nth| format!("{{ id = 's{nth}', cost = {cost}, ranks = 1000 }},")).collect::<String>()
    };
    desk.write("free.toml", format!("skills = [{}]", skills(60, 0)));
    desk.ok("campaign --balance free.toml --runs 2 --campaigns 1");
    assert_eq!(desk.column("out/economy.csv", &[], "skills_owned_mean"), ["60000"; 2]);

    // Each run pays for 2,000 ranks, and a career holds 5,000.
    let flat = "walls = []\nmoney = { per_run = 2000, per_line = 0, score_divisor = 1000000000 }";
    desk.write("cheap.toml", format!("{flat}\nskills = [{}]", skills(9, 1)));
    desk.refuses("replay record --balance cheap.toml --runs 4", &["the first 2 runs would fit"]);
}
