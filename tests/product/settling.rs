//! `run --settle`: playing until each check has a verdict.

use crate::harness::*;

/// A sweep of 400 short games, and some checks of it.
fn write_plan(desk: &Desk, head: &str, checks: &[&str]) {
    let checks: String = checks.iter().map(|check| format!("[[check]]\n{check}\n")).collect();
    let sweep = "[[sweep]]\ngames = 400\nset = { 'timing.round_ms' = 10000 }";
    desk.write("plan.toml", format!("{head}\n{sweep}\n{checks}"));
}

/// How many games it played, and its verdicts.
fn settle(desk: &Desk, flags: &str) -> (usize, Vec<String>) {
    desk.judges(&format!("run plan.toml --settle {flags}"));
    let games = desk.rows("out/sweep/games.csv", &[]).len();
    (games, desk.column("out/checks.csv", &[], "verdict"))
}

const CLEARLY_TRUE: &str = "metric = 'pieces'\nmin = 5";
const CLEARLY_FALSE: &str = "metric = 'pieces'\nmin = 50";

#[test]
fn clear_checks_stop_early_with_the_tables_of_that_many_games() {
    let desk = Desk::new();
    write_plan(&desk, "", &[CLEARLY_TRUE, CLEARLY_FALSE]);
    assert_eq!(settle(&desk, ""), (50, vec!["pass".into(), "fail".into()]));
    assert_eq!(desk.json("out/manifest.json")["experiments"][0]["seeds"]["count"], 50);
    let said = desk.exits(1, "run plan.toml --settle --threads 1 --out one");
    assert_says(&said.err, &["settling stopped at 50 games of at most 4000"]);
    assert_says(&said.out, &["50 games"]);
    desk.assert_same_results("out", "one");
    desk.exits(1, "run plan.toml --games 50 --out fixed");
    for table in ["games", "summary", "members"].map(|name| format!("sweep/{name}.csv")) {
        assert_eq!(desk.read(&format!("out/{table}")), desk.read(&format!("fixed/{table}")));
    }
    desk.ok("report out");
    assert_says(
        &desk.read("out/report.html"),
        &["Intervals are 95%, but wider for checks that were settled."],
    );
    assert_says(&desk.read("fixed/report.html"), &["Intervals are 95%."]);
    desk.ok("replay record --from-result out --seed 49");

    write_plan(&desk, "settle = true", &[CLEARLY_TRUE]);
    desk.ok("run plan.toml");
    assert_eq!(desk.rows("out/sweep/games.csv", &[]).len(), 50);
}

#[test]
fn a_near_bound_plays_on_and_one_on_the_truth_plays_the_most() {
    let desk = Desk::new();
    desk.ok("sweep --games 4000 --set timing.round_ms=10000");
    let row = desk.row("out/summary.csv", &["metric=pieces"]);
    let (mean, margin) = (row.number("mean"), row.number("ci_high") - row.number("mean"));
    // At 400 games the interval is about three of these margins wide, and 1.4 times that for settling.
    write_plan(&desk, "", &[&format!("metric = 'pieces'\nmin = {}", mean - 1.8 * margin)]);
    let (games, verdicts) = settle(&desk, "");
    assert!(games > 400 && verdicts == ["pass"], "{games} {verdicts:?}");

    write_plan(&desk, "", &[CLEARLY_TRUE, &format!("metric = 'pieces'\nmin = {mean}")]);
    assert_eq!(settle(&desk, ""), (4000, vec!["pass".into(), "unclear".into()]));
    assert_says(
        &desk.read("out/manifest.json"),
        &["played the most, 4000 games, and not every check has a verdict"],
    );
    assert_eq!(settle(&desk, "--max-games 700").0, 700);
    assert_eq!(settle(&desk, "--seeds 0..99").0, 100);
}

#[test]
fn a_check_that_passes_by_finding_nothing_may_fail_early_but_passes_only_at_the_full_count() {
    let desk = Desk::new();
    write_plan(&desk, "", &["metric = 'pieces'\nmin = 12\nevery = true"]);
    assert_eq!(settle(&desk, ""), (50, vec!["fail".into()]));
    write_plan(&desk, "", &["metric = 'pieces'\nmin = 1\nevery = true"]);
    assert_eq!(settle(&desk, ""), (400, vec!["pass".into()]));
    assert_eq!(settle(&desk, "--max-games 100"), (100, vec!["unclear".into()]));
    assert_says(&desk.column("out/checks.csv", &[], "note")[0], &["passes only in all 400"]);
}

#[test]
fn more_careers_are_not_played_for_a_check_that_needs_longer_ones() {
    let desk = Desk::new();
    let check = "[[check]]\nmetric = 'career.runs_with_nothing_left'\nmax = 10";
    desk.write("plan.toml", format!("settle = true\n[[campaign]]\ncampaigns = 20\nruns = 3\n{check}"));
    desk.exits(1, "run plan.toml");
    assert_eq!(desk.rows("out/campaign/games.csv", &[]).len(), 60);
}

#[test]
fn what_cannot_settle_plays_its_own_count_or_is_refused() {
    let desk = Desk::new();
    let others = "[[sweep]]\nname = 'unchecked'\ngames = 70\nplayer = 'average'";
    write_plan(&desk, others, &[&format!("experiment = 'sweep'\n{CLEARLY_TRUE}")]);
    assert_eq!((settle(&desk, "").0, desk.rows("out/unchecked/games.csv", &[]).len()), (50, 70));
    desk.refuses("run plan.toml --settle --shard 1/2", &["settling cannot go with --shard"]);
    desk.refuses("run plan.toml --max-games 50", &["--max-games needs --precision, or a plan that settles"]);

    write_plan(&desk, "settle = true", &[CLEARLY_TRUE]);
    desk.write("new.toml", "money.per_line = 2");
    desk.write("old.toml", "money.per_line = 1");
    assert_says(&desk.ok("compare old.toml new.toml --plan plan.toml").err, &["only `run` settles"]);
    assert_eq!(desk.rows("out/sweep/games.csv", &[]).len(), 800);

    write_plan(&desk, "settle = true", &[]);
    assert_says(&desk.ok("run plan.toml").err, &["settling has no effect"]);
}

#[test]
fn an_audit_leaves_out_the_searches_that_no_check_reads_and_claims_nothing_of_them() {
    let desk = Desk::new();
    desk.write("bare.toml", "walls = []\nskills = []\ntiming.round_ms = 2000\nmoney.per_run = 1");
    let audit = |check: &str| {
        format!("balance = 'bare.toml'\n[[audit]]\nruns = 1\ncampaigns = 2\n[[check]]\n{check}")
    };
    desk.write("plan.toml", audit("metric = 'audit.advantage'\nmax = 100"));
    desk.ok("run plan.toml --out whole");
    let said = desk.ok("run plan.toml --settle");
    assert_eq!(desk.read("out/audit/exploits.csv"), desk.read("whole/audit/exploits.csv"));
    assert_says(&said.err, &["no dead end or grind was looked for", "no order of purchases was looked for"]);
    assert!(!desk.path("out/audit/orders.csv").exists() && !desk.path("out/audit/dead_ends.csv").exists());
    assert!(!desk.read("out/report.html").contains("finds no dead end"));

    desk.write("plan.toml", audit("metric = 'audit.dead_ends'\nmax = 0"));
    assert_says(&desk.ok("run plan.toml --settle").err, &["no exploit was looked for"]);
    desk.ok("report out");
    assert!(
        !desk.read("out/report.html").contains("finds no") && desk.path("out/audit/dead_ends.csv").exists()
    );
}

/// Each bound is false by a hair. Every sample is an experiment of its own, so that it stops by itself.
#[test]
#[ignore = "slow: hundreds of experiments, most of which play ten times their count"]
fn a_bound_that_is_only_just_false_passes_no_more_often_than_at_one_look() {
    let samples: usize = std::env::var("SETTLING_SAMPLES").map_or(100, |count| count.parse().unwrap());
    let desk = Desk::new();
    let games = "set = { 'timing.round_ms' = 25000 }";
    let varied = format!("{games}\nvary = {{ 'walls.hardpan.hp' = [4, 8] }}");
    let paired = "where = { 'walls.hardpan.hp' = 8 }\nminus = { 'walls.hardpan.hp' = 4 }";
    let cases = [
        (games, "money", "", "min", 0.001),
        (games, "quads", "", "max", -0.00001),
        (games, "triples", "", "max", -0.0001),
        (games, "walls.roots.break_rate", "", "max", -0.0001),
        (games, "score.p90", "", "min", 1.0),
        (games, "walls.hardpan.median_clear_ms", "", "max", -1.0),
        (&varied, "money", paired, "min", 0.001),
    ];
    for (data, metric, against, end, by) in cases {
        let plan = |seeds: std::ops::Range<usize>, games: u64, bound: f64| -> String {
            let experiment = |seed| {
                format!(
                    "[[sweep]]\nname = 's{seed}'\nseed = {seed}\ngames = {games}\n{data}\n\
                     [[check]]\nexperiment = 's{seed}'\nmetric = '{metric}'\n{against}\n{end} = {bound}\n"
                )
            };
            seeds.map(experiment).collect()
        };
        desk.write("plan.toml", plan(0..1, 300_000, 1.0));
        desk.judges("run plan.toml");
        let bound = desk.row("out/checks.csv", &[]).number("value") + by;
        let mut passes = [0; 2];
        for first in (1..=samples).step_by(100) {
            desk.write("plan.toml", plan(first..first + 100, 120, bound));
            for (passes, flag) in passes.iter_mut().zip(["", "--settle"]) {
                desk.judges(&format!("run plan.toml {flag}"));
                *passes += desk.rows("out/checks.csv", &["verdict=pass"]).len();
            }
        }
        println!(
            "{metric} {end} {bound}: of {samples}, {} pass at one look and {} when settling",
            passes[0], passes[1]
        );
        // Three deviations of chance are allowed for.
        let allowed = (passes[0] as f64).max(0.025 * samples as f64);
        assert!(passes[1] as f64 <= allowed + 3.0 * allowed.sqrt(), "{metric}: {passes:?}");
    }
}
