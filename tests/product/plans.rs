use crate::harness::*;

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
