//! `merge`, and the shards that it joins.

use crate::harness::*;

#[test]
fn shards_of_careers_by_the_clock_merge_to_one_run() {
    let desk = Desk::new();
    let flags = "campaign --minutes 4 --campaigns 4 --value-skills --vary career.between_runs_ms=0,30000";
    desk.ok(&format!("{flags} --out whole"));
    desk.ok(&format!("{flags} --shard 1/2 --out one"));
    desk.ok(&format!("{flags} --shard 2/2 --out two"));
    desk.ok("merge one two");
    desk.assert_same_results("whole", "out");
    let report = desk.read("out/report.html");
    desk.ok("report out");
    assert!(desk.read("out/report.html") == report && report.contains("Income by minute"));
}

const PLAN: &str = r#"
sweep = [{ games = 50, skills = ["none", "all"], keep_replays = "best:2" }]
campaign = [{ campaigns = 7, runs = 5, policy = ["cheapest", "random"] }]
skills = [{ games = 2 }]
rows = [{ count = 500, skills = ["none", "guideRails2"] }]
check = [{ experiment = "sweep", metric = "ore", max = 0 }]
"#;

#[test]
fn merged_shards_give_the_bytes_and_verdicts_of_one_run() {
    let desk = Desk::new();
    desk.write("plan.toml", PLAN);
    for (line, code) in [
        ("run plan.toml", 1),
        ("sweep --seeds 5,9..40 --vary earth.floor_rows=2,4", 0),
        ("campaign --campaigns 2", 0),
    ] {
        desk.exits(code, &format!("{line} --out whole"));
        (1..=3).for_each(|i| drop(desk.ok(&format!("{line} --shard {i}/3 --out {i}"))));
        assert!(!desk.path("1/checks.csv").exists(), "a shard gives no verdicts");
        desk.exits(code, "merge 3 1 2");
        desk.assert_same_results("whole", "out");
    }
}

#[test]
fn merge_refuses_missing_repeated_mismatched_and_damaged_shards_by_name() {
    let desk = Desk::new();
    let shards = [("a", "--shard 1/2"), ("b", "--shard 2/2"), ("twin", "--shard 1/2"), ("whole", "")];
    let others = [("edited", "--shard 2/2 --set score.ore=1"), ("reseeded", "--shard 2/2 --seed 1")];
    shards
        .into_iter()
        .chain(others)
        .for_each(|(out, flags)| drop(desk.ok(&format!("sweep --games 8 {flags} --out {out}"))));
    desk.refuses("merge a", &["shard 2/2 is missing"]);
    desk.refuses("merge a b twin", &["shard 1/2 is repeated: a and twin"]);
    desk.refuses("merge a edited", &["edited does not match a", "`score.ore`"]);
    desk.refuses("merge a reseeded", &["reseeded does not match a", "seeds"]);
    desk.refuses("merge a b whole", &["whole is a whole result"]);
    desk.write("b/shard.bin", &std::fs::read(desk.path("b/shard.bin")).unwrap()[..100]);
    desk.refuses("merge a b", &["shard.bin", "damaged"]);
    assert!(!desk.path("out/manifest.json").exists());
}

#[test]
fn merge_refuses_runs_that_are_not_the_shards_own() {
    let desk = Desk::new();
    for (out, flags) in
        [("1", "--shard 1/2"), ("2", "--shard 2/2"), ("other", "--shard 2/2 --set score.ore=1")]
    {
        desk.ok(&format!("sweep --games 8 {flags} --out {out}"));
    }
    for from in ["1", "other"] {
        std::fs::copy(desk.path(&format!("{from}/shard.bin")), desk.path("2/shard.bin")).unwrap();
        desk.refuses("merge 1 2", &["2/shard.bin"]);
    }
}
