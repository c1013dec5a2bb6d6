//! `run`: plans and their checks.

use crate::{
    designs::{bonus, flat_desk},
    harness::*,
};

#[test]
fn junit_names_are_unique_and_a_failed_run_replaces_a_pass() {
    let desk = Desk::new();
    let check = "{ metric = 'lines', min = 0 }";
    desk.write("plan.toml", format!("sweep = [{{ games = 5 }}]\ncheck = [{check}, {check}, {check}]"));
    desk.ok("run plan.toml --junit checks.xml");
    let xml = desk.read("checks.xml");
    let cases: std::collections::BTreeSet<_> =
        xml.split("<testcase name=\"").skip(1).map(|case| case.split('"').next().unwrap()).collect();
    assert_eq!(cases.len(), 3);
    assert!(xml.lines().filter(|line| line.contains("<testcase")).all(|line| line.contains(" time=\"")));

    desk.refuses("run plan.toml --junit checks.xml --set nonsense=1", &[]);
    assert_says(&desk.read("checks.xml"), &["<error", "the run failed"]);
}

fn checked(desk: &Desk, checks: &[&str]) -> Vec<(String, f64)> {
    let checks: Vec<_> = checks.iter().map(|it| format!("{{ metric = '{it}', min = -1000 }}")).collect();
    desk.write(
        "plan.toml",
        format!(
            "balance = ['flat.toml']\ncampaign = [{{ campaigns = 9, runs = 8 }}]\ncheck = [{}]",
            checks.join(",")
        ),
    );
    desk.ok("run plan.toml");
    desk.rows("out/checks.csv", &[])
        .iter()
        .map(|row| (row.text("metric").into(), row.number("value")))
        .collect()
}

#[test]
fn goals_have_the_values_of_a_career_worked_by_hand() {
    // Runs 1 and 2 pay 30 and buy `a`; runs 3 to 6 pay 60 and buy `b`; runs 7 and 8 pay 120.
    let desk = flat_desk(&[bonus("a", 60, "", 100), bonus("b", 240, "", 200)]);
    let found = checked(
        &desk,
        &[
            "skills.*.payback_runs",
            "skills.b.gain",
            "economy.2..3.repeat_money_mean",
            "economy.1..7.income_growth",
            "career.longest_purchase_gap",
            "career.runs_with_nothing_left",
        ],
    );
    let expected = [
        ("skills.a.payback_runs", 2.0),
        ("skills.b.payback_runs", 4.0),
        ("skills.b.gain", 60.0),
        ("economy.2.repeat_money_mean", 30.0),
        ("economy.3.repeat_money_mean", 60.0),
        ("economy.1..7.income_growth", 4f64.powf(1.0 / 6.0)),
        ("career.longest_purchase_gap", 3.0),
        ("career.runs_with_nothing_left", 2.0),
    ];
    assert_eq!(found.len(), expected.len());
    for ((metric, value), (name, by_hand)) in found.into_iter().zip(expected) {
        assert_eq!(metric, name);
        assert_close(value, by_hand);
    }
}

#[test]
fn a_range_beyond_the_career_is_refused_at_its_line() {
    let desk = Desk::new();
    desk.write(
        "plan.toml",
        "[[campaign]]\nruns = 5\n[[check]]\nmetric = 'economy.3..9.top_out_rate'\nmax = 1",
    );
    desk.refuses("run plan.toml", &["plan.toml:4", "within 1..5"]);
}

#[test]
fn a_plan_is_refused_for_what_flags_are() {
    let desk = Desk::new();
    desk.refuses("sweep --seeds 1..9 --precision money=2%", &["seeds", "precision"]);
    desk.write("plan.toml", "[[sweep]]\nseeds = '1..9'\nprecision = 'money=2%'");
    desk.refuses("run plan.toml", &["plan.toml", "seeds", "precision"]);

    desk.refuses("rows --set earth.enabled=false", &["there are no rows"]);
    desk.write("plan.toml", "[[rows]]\nset = { 'earth.enabled' = false }");
    desk.refuses("run plan.toml", &["there are no rows"]);
}

const SWEEP: &str = "[[sweep]]\nname = 's'\ngames = 60\nskills = ['none', 'all']\n";

fn desk_with(check: &str) -> Desk {
    let desk = Desk::new();
    desk.write("plan.toml", format!("{SWEEP}[[check]]\n{check}"));
    desk
}

#[test]
fn a_verdict_follows_the_whole_interval() {
    let desk = desk_with("metric = 'money'\nwhere = { skills = 'none' }\nmin = 0");
    desk.ok("run plan.toml");
    let money = desk.row("out/s/summary.csv", &["metric=money", "skills=none"]);
    let [low, high] = ["ci_low", "ci_high"].map(|end| money.number(end));
    let cases = [("min", low - 0.01, "pass"), ("min", low + 0.01, "unclear"), ("min", high + 0.01, "fail")];
    for (bound, value, verdict) in
        cases.into_iter().chain([("max", high + 0.01, "pass"), ("max", low - 0.01, "fail")])
    {
        let desk = desk_with(&format!("metric = 'money'\nwhere = {{ skills = 'none' }}\n{bound} = {value}"));
        let said = desk.exits((verdict != "pass").into(), "run plan.toml --junit checks.xml");
        assert_eq!(desk.row("out/checks.csv", &[]).text("verdict"), verdict);
        assert_eq!(said.out.contains("games would settle it"), verdict == "unclear");
        assert_eq!(desk.read("checks.xml").contains("<failure"), verdict != "pass");
    }
}

#[test]
fn a_check_can_take_a_ratio_or_a_difference() {
    for (relation, expected) in
        [("relative_to", (|a, b| a / b) as fn(f64, f64) -> f64), ("minus", |a, b| a - b)]
    {
        let desk = desk_with(&format!("metric = 'ore'\n{relation} = {{ skills = 'none' }}\nmin = 1"));
        desk.ok("run plan.toml");
        let [all, none] =
            ["skills=all", "skills=none"].map(|it| total(&desk.rows("out/s/games.csv", &[it]), "ore") / 60.0);
        assert_close(desk.row("out/checks.csv", &[]).number("value"), expected(all, none));
    }
}

#[test]
fn every_applies_to_each_game_and_a_failure_names_the_first_seed() {
    let desk = desk_with("metric = 'coins'\nevery = true\nmin = 1");
    desk.exits(1, "run plan.toml --player average");
    assert_eq!(desk.column("out/checks.csv", &[], "verdict"), ["fail", "pass"]);
    let seed = &desk.column("out/s/games.csv", &["skills=none", "coins=0"], "seed")[0];
    assert_says(
        desk.row("out/checks.csv", &["verdict=fail"]).text("note"),
        &[&format!("the first is seed {seed},")],
    );
}

#[test]
fn a_wrong_plan_is_refused_with_its_line() {
    let cases = [
        ("metric = 'mony'\nmin = 1", "plan.toml:6", "did you mean `money`?"),
        ("metric = 'walls.root.break_rate'\nmin = 1", "plan.toml:6", "did you mean `roots`?"),
        ("metric = 'ore'\nwhere = { skills = 'some' }\nmin = 1", "plan.toml:7", "no variant has `some`"),
        ("metric = 'ore'\nexperiment = 't'\nmin = 1", "plan.toml:7", "unknown experiment `t`"),
        ("metric = 'ore'\nminn = 1", "plan.toml:7", "did you mean `min`?"),
        ("metric = 'ore'", "plan.toml:5", "needs `min`, `max` or both"),
        (
            "metric = 'milestones.all_walls.run_p90'\nmax = 1",
            "plan.toml:6",
            "not a metric of this experiment",
        ),
    ];
    for (check, place, words) in cases {
        desk_with(check).refuses("run plan.toml", &[place, words]);
    }
}

#[test]
fn a_key_that_a_plan_sets_twice_is_refused_however_it_is_spelt() {
    let desk = Desk::new();
    desk.write("plan.toml", "[[sweep]]\nset = { 'timing.round_ms' = 1, timing.roundMs = 2 }");
    desk.refuses("run plan.toml", &["duplicate key"]);
}

#[test]
fn a_plans_paths_are_relative_to_itself() {
    let desk = Desk::new();
    desk.write("deep/short.toml", "timing.round_ms = 5000");
    desk.write("deep/plan.toml", "[[sweep]]\ngames = 1\nvariant = [{ name = 'short', path = 'short.toml' }]");
    desk.ok("run deep/plan.toml");
    assert_eq!(desk.row("out/sweep/games.csv", &[]).text("duration_ms"), "5000");
}

#[test]
fn a_dry_run_lists_the_variants_and_writes_nothing() {
    let desk = desk_with("metric = 'ore'\nmin = 1");
    assert_says(
        &desk.ok("run plan.toml --dry-run").out,
        &["skills=none", "skills=all", "120 runs and 2 checks, in about"],
    );
    assert!(!desk.path("out").exists());
}

#[test]
fn json_on_stdout_holds_the_summary_and_the_verdicts() {
    let desk = desk_with("metric = 'ore'\nmax = 0");
    let json: serde_json::Value =
        serde_json::from_str(&desk.exits(1, "run plan.toml --format json").out).unwrap();
    assert_eq!((&json["passed"], &json["checks"][1]["verdict"]), (&false.into(), &"fail".into()));
    assert_eq!(
        json["experiments"][0]["summary"][2]["mean"].as_f64(),
        Some(desk.rows("out/s/summary.csv", &[])[2].number("mean"))
    );
}

#[test]
fn every_plan_of_the_project_resolves() {
    let desk = Desk::with(&["plans"]);
    let plans: Vec<_> = files(&desk.path("plans")).into_keys().collect();
    assert!(plans.len() > 10);
    plans.iter().for_each(|plan| drop(desk.ok(&format!("run plans/{plan} --dry-run"))));
}

#[test]
fn a_player_that_a_check_or_the_baseline_names_plays_beside_those_of_the_flag() {
    let desk = Desk::new();
    let sweeps = "sweep = [
        { name = 'checked', player = ['novice', 'casual', 'regular'] },
        { name = 'based', player = ['novice', 'casual'], baseline = 'player=casual' },
        { name = 'free', player = ['regular'] },
    ]";
    let check = "experiment = 'checked'\nmetric = 'lines'\nmin = -1000\nminus = { player = 'novice' }";
    desk.write("plan.toml", format!("{sweeps}\n[[check]]\n{check}\nwhere = {{ player = 'Regular' }}"));
    let players = |name| desk.column(&format!("out/{name}/summary.csv"), &["metric=money"], "player");

    let said = desk.ok("run plan.toml --games 10 --player keen");
    assert_says(&said.err, &["in `checked`: `regular` plays too", "in `based`: `casual` plays too"]);
    assert_eq!(players("checked"), ["keen", "regular", "novice"]);
    assert_eq!(players("based"), ["keen", "casual"]);
    assert_eq!(players("free"), ["keen"]);
    assert_eq!(desk.rows("out/checks.csv", &[]).len(), 1);

    let said = desk.ok("run plan.toml --games 10 --player novice,regular --baseline player=novice");
    assert!(!said.err.contains("plays too"));
    assert_eq!(players("based"), ["novice", "regular"]);

    desk.write("plan.toml", format!("{sweeps}\n[[check]]\n{check}\nwhere = {{ player = 'expert' }}"));
    desk.refuses("run plan.toml --player keen", &["no variant has `expert`"]);
}

#[test]
fn the_overview_writes_every_table_with_its_promised_columns() {
    let desk = Desk::new();
    let said = desk.ok("run --games 60 --campaigns 10");
    assert_says(&said.err, &["data: built-in data"]);
    assert!(!(said.out + &said.err).contains('\x1b'), "colour is for terminals");
    let promised = [
        (
            "sweep/games",
            "seed end duration_ms pieces lines ground_lines score depth ore coins bonus_ore bonus_coins walls_broken money repeat_money money_score money_lines money_depth money_ore money_coins money_walls singles doubles triples quads",
        ),
        (
            "sweep/walls",
            "seed wall archetype reached_ms outcome clear_ms clear_pieces hp_left blocked_hits healed timeouts",
        ),
        ("sweep/summary", "metric n mean ci_low ci_high p10 p50 p90 diff diff_ci_low diff_ci_high"),
        (
            "sweep/wall_summary",
            "wall archetype n reached broken topped_out break_rate break_rate_if_reached median_clear_ms median_clear_pieces break_rate_diff",
        ),
        ("sweep/depth", "row revealed_rate mined_rate ore_per_row coins_per_row holes_per_row continuity"),
        ("campaign/games", "policy campaign run bought"),
        (
            "campaign/economy",
            "run money_mean money_p10 money_p50 money_p90 wallet_mean earned_mean skills_owned_mean depth_mean walls_broken_mean money_ore_mean",
        ),
        ("campaign/milestones", "kind id reached_rate run_p10 run_p50 run_p90 minutes_p50"),
    ];
    for (table, columns) in promised {
        let text = desk.read(&format!("out/{table}.csv"));
        let header: Vec<_> = text.lines().next().unwrap().split(',').collect();
        assert!(
            text.starts_with("variant,player,skills,") && text.lines().count() > 1 && !text.contains("NaN"),
            "{table}"
        );
        columns.split(' ').for_each(|column| assert!(header.contains(&column), "{table} lacks {column}"));
    }
}

#[test]
fn junit_names_each_case_by_its_own_plan_and_has_one_for_a_plan_with_no_check() {
    let desk = Desk::new();
    desk.write("bare.toml", "sweep = [{ games = 2 }]");
    desk.ok("run bare.toml --junit checks.xml");
    assert_says(&desk.read("checks.xml"), &["tests=\"1\"", "name=\"the run\""]);
    for name in ["p", "q"] {
        desk.write(
            &format!("plans/{name}.toml"),
            "sweep = [{ games = 40 }]\ncheck = [{ name = 'pays', metric = 'money', min = 1 }]",
        );
    }
    desk.ok("run plans/p.toml plans/q.toml --junit checks.xml");
    assert_says(
        &desk.read("checks.xml"),
        &["name=\"pays [crowd]\" classname=\"p\"", "name=\"pays [crowd]\" classname=\"q\""],
    );
}

#[test]
fn a_wait_that_never_ends_fails_with_its_share_and_its_bound_and_a_time_is_in_seconds() {
    let desk = Desk::new();
    let checks = "{ metric = 'milestones.refinery2.run_p50', max = 2 }, { metric = 'walls.hardpan.median_clear_ms', max = 90000 }";
    desk.write("plan.toml", format!("campaign = [{{ campaigns = 30, runs = 3 }}]\ncheck = [{checks}]"));
    let said = desk.exits(1, "run plan.toml --set skills.refinery2.cost=9000").out;
    assert_says(
        &said,
        &["is 4 or more, since 0% of careers get there, and must be at most 2.", "must be at most 90 s."],
    );
}
