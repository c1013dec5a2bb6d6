//! `tune`.

use crate::{
    designs::{FLAT, bonus, flat_desk},
    harness::*,
};

#[test]
fn what_tune_says_passes_does_pass_even_under_a_preset_and_local_data() {
    let desk = Desk::new();
    desk.write("balance/slow.toml", "players.average.pps = 0.9");
    desk.write(
        "my plan.toml",
        "preset = 'arcade'\nsweep = [{ games = 40, player = 'average' }]\ncheck = [{ metric = 'pieces', min = 40 }]\n\
         [tune]\n'timing.round_ms' = '20000..60000:10000'",
    );
    let command = printed_command(&desk.ok("tune 'my plan.toml'").out);
    assert_says(&desk.ok(&command).out, &["The check passes."]);
    assert_says(&desk.read("out/tuned.toml"), &["50000"]);
}

fn eight_costs(checks: &str) -> Desk {
    let skills: Vec<_> = (1..=8).map(|nth| bonus(&format!("s{nth}"), 20, "", 0)).collect();
    let desk = flat_desk(&skills);
    desk.write(
        "plan.toml",
        format!(
            "balance = ['flat.toml']\ncampaign = [{{ campaigns = 8, runs = 18 }}]\ncheck = [{checks}]\n\
             tune = {{ 'skills.*.cost' = 'x0.5..x8' }}"
        ),
    );
    desk
}

#[test]
fn tune_moves_many_keys_to_the_same_values_on_any_number_of_threads() {
    let desk = eight_costs(
        "{ metric = 'economy.8.skills_owned_mean', min = 3.5, max = 4.5 }, \
         { metric = 'economy.14.skills_owned_mean', min = 5.5, max = 7.5 }",
    );
    let said = desk.ok("tune plan.toml --threads 1 --out one").out;
    desk.ok("tune plan.toml --threads 3 --out three");
    desk.assert_same_results("one", "three");
    desk.ok(&printed_command(&said));
}

#[test]
fn a_tune_that_fails_says_what_it_tried_and_claims_no_conflict() {
    let desk = eight_costs("{ name = 'rich', metric = 'economy.1.skills_owned_mean', min = 7 }");
    let said = desk.exits(1, "tune plan.toml --trials 12").out;
    assert_says(&said, &["does not show that no values would do", "ran out of trials", "nearest miss"]);
}

#[test]
#[ignore = "slow: full-size experiments"]
fn seventeen_costs_are_tuned_with_margin_for_other_seeds() {
    let desk = Desk::with(&["tests/cases"]);
    let command = printed_command(&desk.ok("tune tests/cases/pace.toml").out);
    for seed in 1..=5 {
        assert_says(&desk.ok(&format!("{command} --seed {seed}")).out, &["All 10 checks pass."]);
    }
}

const TUNABLE: &str = r#"
[[sweep]]
games = 60
player = "average"
set = { "walls.hardpan.hp" = 1, "walls.hardpan.depth" = 1, "timing.round_ms" = 20000, "walls.roots.depth" = 99 }
[tune]
"walls.hardpan.reward.money" = "0..200"
"earth.stone" = "10..40:10"
[[check]]
name = "generous"
metric = "money_walls"
min = 77
"#;

#[test]
fn tune_finds_the_smallest_change_and_writes_a_balance_file_that_meets_the_plan() {
    let desk = Desk::new();
    desk.write("plan.toml", TUNABLE);
    desk.exits(1, "run plan.toml");
    desk.ok("tune plan.toml --out tuned");
    // Games that all pay just the 77 asked for could hide a few that pay less.
    assert_eq!(
        desk.read("tuned/tuned.toml").lines().skip(1).collect::<Vec<_>>(),
        ["walls.hardpan.reward.money = 78"]
    );
    assert!(desk.rows("tuned/trials.csv", &[]).len() > 5);
    desk.ok("run plan.toml --balance tuned/tuned.toml --seed 5");
}

#[test]
fn tune_refuses_a_key_that_a_flag_would_override() {
    let desk = Desk::new();
    desk.write("plan.toml", TUNABLE);
    for flag in ["--set walls.hardpan.Reward.money=5", "--vary walls.hardpan.reward.money=5,6"] {
        assert_says(
            &desk.exits(2, &format!("tune plan.toml {flag}")).err,
            &["cannot be tuned", "plan.toml:"],
        );
    }
}

#[test]
fn tune_says_which_checks_conflict() {
    let desk = Desk::new();
    desk.write("plan.toml", format!("{TUNABLE}[[check]]\nname = 'mean'\nmetric = 'money_walls'\nmax = 60"));
    assert_says(
        &desk.exits(1, "tune plan.toml").out,
        &["“generous” and “mean” seem to conflict", "the nearest miss"],
    );
    assert_says(&desk.read("out/tuned.toml"), &["does NOT meet"]);
}

/// The lines of `tuned.toml` that change something.
fn tuned(desk: &Desk) -> Vec<String> {
    desk.read("out/tuned.toml").lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

/// A desk with a plan of some checks on short games of `keen`.
fn short_games(checks: &str, more: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "balance/short.toml",
        "timing.piece_limit = 12\nskills = []\nwalls = []\ncareer.least_between_runs_ms = 10000",
    );
    desk.write(
        "plan.toml",
        format!("sweep = [{{ games = 48, player = 'keen' }}]\ncheck = [{checks}]\n{more}"),
    );
    desk
}

#[test]
#[ignore = "slow: full-size experiments"]
fn a_switch_is_found_and_offered_with_what_it_breaks() {
    let desk = Desk::new();
    desk.write(
        "plan.toml",
        "sweep = [{ games = 48, player = 'keen' }]\n\
         check = [{ name = 'alive', metric = 'top_out_rate', max = 0.25 }, { name = 'long', metric = 'pieces', min = 44 }]\n\
         tune = { timing = 'auto', 'earth.reveal' = 'auto' }",
    );
    desk.write("balance/bare.toml", "skills = []\nwalls = []");
    let said = desk.ok("tune plan.toml").out;
    assert_eq!(tuned(&desk), ["earth.reveal = \"earth_clears\""]);
    assert_says(&said, &["For “alive”, it changes what reveals earth from every_clear to earth_clears."]);
    let switch = desk.row("out/levers.csv", &["check=alive", "key=earth.reveal"]);
    assert_eq!(
        ["from", "to", "verdict", "breaks"].map(|it| switch.text(it)),
        ["every_clear", "earth_clears", "pass", ""]
    );
    // A limit that is off is tried too. Games that end before they top out are short.
    assert_eq!(desk.row("out/levers.csv", &["check=alive", "key=timing.piece_limit"]).text("from"), "0");

    // Each lever is what a run of the plan with it comes to.
    for lever in desk.rows("out/levers.csv", &["check=alive"]) {
        desk.judges(&format!("run plan.toml --set {}={} --out lever", lever.text("key"), lever.text("to")));
        let [alive, long] =
            ["alive", "long"].map(|name| desk.row("lever/checks.csv", &[&format!("check={name}")]));
        assert_eq!(
            ["value", "verdict"].map(|it| alive.text(it)),
            ["value", "verdict"].map(|it| lever.text(it))
        );
        assert_eq!(long.text("verdict") != "pass", lever.text("breaks") == "long");
    }
}

#[test]
#[ignore = "slow: full-size experiments"]
fn with_no_table_the_rules_are_open_and_the_players_and_the_career_are_not() {
    let desk = short_games("{ name = 'long', metric = 'pieces', min = 20, max = 30, every = true }", "");
    let said = desk.ok("tune plan.toml").out;
    assert_eq!(tuned(&desk), ["timing.piece_limit = 20"]);
    assert_says(&said, &["An audit of the crowd finds no exploit that these values"]);
    let header = desk.read("out/trials.csv").lines().next().unwrap().to_owned();
    assert_says(&header, &["board.hold", "money.per_line", "attack.per_line"]);
    assert!(
        ["players.", "crowds.", "career.", "tools.", "earth.enabled"].iter().all(|key| !header.contains(key)),
        "{header}"
    );
}

#[test]
fn keep_closes_keys_and_auto_opens_only_its_own() {
    let check = "{ name = 'long', metric = 'pieces', min = 20 }";
    let columns = |table: &str| {
        let desk = short_games(check, &format!("tune = {{ {table} }}"));
        desk.judges("tune plan.toml --trials 1");
        let header = desk.read("out/trials.csv").lines().next().unwrap().to_owned();
        header.split(',').filter(|column| column.contains('.')).map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(columns("'board.*' = 'auto', 'board.hold' = 'keep'"), ["board.open_rows", "board.next_queue"]);
    let kept = columns("'timing.piece_limit' = 'keep', 'earth.*' = 'keep'");
    assert!(kept.contains(&"timing.round_ms".into()) && kept.contains(&"money.per_run".into()));
    assert!(kept.iter().all(|key| key != "timing.piece_limit" && !key.starts_with("earth.")));

    let desk = short_games(check, "tune = { 'timing.pice_limit' = 'keep' }");
    desk.refuses("tune plan.toml", &["plan.toml:3", "names no value"]);
    let desk = Desk::new();
    desk.write(
        "plan.toml",
        format!("sweep = [{{}}]\ncheck = [{check}]\ntune = {{ 'walls.roots.name' = 'auto' }}"),
    );
    desk.refuses("tune plan.toml", &["plan.toml:3", "neither a number nor a switch"]);
}

#[test]
fn a_check_is_not_met_by_opening_an_exploit() {
    // Pay for a run as such is best had by quitting at once.
    let desk =
        short_games("{ name = 'rich', metric = 'money', min = 20 }", "tune = { 'money.per_run' = 'auto' }");
    let said = desk.exits(1, "tune plan.toml").out;
    assert_says(
        &said,
        &["A change of `money.per_run` was turned down, since it opened or widened the exploit"],
    );
    assert!(!said.contains("No number or switch"), "{said}");
    assert!(!desk.path("out/levers.csv").exists());

    // A range that the designer gives is the designer's own choice.
    let desk =
        short_games("{ name = 'rich', metric = 'money', min = 20 }", "tune = { 'money.per_run' = [30] }");
    desk.ok("tune plan.toml");
}

#[test]
fn a_change_that_only_shuts_an_exploit_is_not_put_down_to_a_check() {
    // The check reads only the pay for a run as such. That rewards quitting at once, unless lines pay well too.
    let desk = short_games(
        "{ name = 'wage', metric = 'money_per_run', min = 18 }",
        "tune = { 'money.per_run' = 'auto', 'money.per_line' = 'auto' }",
    );
    let said = desk.ok("tune plan.toml").out;
    let line_with = |words: &str| said.lines().find(|line| line.contains(words)).unwrap();
    let [for_check, for_exploit] =
        ["For “wage”, it changes pay for a run", "To keep the rest from opening"].map(line_with);
    assert!(for_exploit.contains("pay for a line") && !for_check.contains("pay for a line"), "{said}");
    desk.ok("run plan.toml --balance out/tuned.toml --set money.per_line=1 --out without");
    desk.exits(
        1,
        "audit --balance out/tuned.toml --set money.per_line=1 --player keen --runs 1 --out without",
    );
}

#[test]
fn a_check_is_not_met_by_ending_careers_before_it_can_fail() {
    // At 30 a run, the first three skills are had by run 6. The fourth then takes 20 runs, whatever they cost.
    let skills = [("a", 60, ""), ("b", 60, "'a'"), ("c", 60, "'b'"), ("d", 600, "'c'")];
    let desk = flat_desk(&skills.map(|(id, cost, needs)| bonus(id, cost, needs, 0)));
    let plan = |tune: &str| {
        let plan = "balance = ['flat.toml']\ncampaign = [{ campaigns = 8, runs = 26, player = 'average' }]\n\
            check = [{ name = 'no grind', metric = 'career.longest_purchase_gap', max = 15, every = true }]";
        desk.write("plan.toml", format!("{plan}\ntune = {{ {tune} }}"));
    };
    // At 300 each, careers end while they wait for the third, and never meet the long wait.
    plan("");
    desk.ok("run plan.toml --set skills.a.cost=300 --set skills.b.cost=300 --set skills.c.cost=300");
    plan("'skills.*.cost' = 'auto', 'skills.d.cost' = 'keep'");
    let said = desk.exits(1, "tune plan.toml").out;
    assert_says(&said, &["only ended careers before “no grind” could fail"]);
    plan("'skills.*.cost' = 'auto'");
    desk.ok("tune plan.toml");
    assert_eq!(tuned(&desk), ["skills.d.cost = 450"]);
}

#[test]
#[ignore = "slow: full-size experiments"]
fn a_skill_that_no_number_makes_useful_is_named() {
    let desk = Desk::new();
    let ward = "{ id = 'ward', cost = 30, effects = [{ type = 'add_hazard_ward_bp', basis_points = 4000 }] }";
    desk.write("balance/flat.toml", format!("{FLAT}skills = [{ward}]"));
    desk.write(
        "plan.toml",
        "audit = [{ campaigns = 8, runs = 3, player = 'average' }]\ncheck = [{ name = 'alive', metric = 'audit.dead_skills', max = 0 }]",
    );
    let said = desk.exits(1, "tune plan.toml").out;
    assert_says(
        &said,
        &["No number or switch that was tried brings “alive” much nearer", "Edit `ward` by hand"],
    );
    assert_eq!(tuned(&desk), [""; 0]);
}

#[test]
fn one_spoilt_cost_is_mended_by_one_key_and_the_tree_is_repriced_only_if_a_few_will_not_do() {
    // At 30 a run and 60 a skill, the eight are had in run 16.
    let check = "{ metric = 'milestones.all_skills.run_p50', min = 14, max = 18 }, \
                 { metric = 'career.longest_purchase_gap', max = 3, every = true }";
    let plan = format!(
        "balance = ['flat.toml']\ncampaign = [{{ campaigns = 8, runs = 60, player = 'average' }}]\ncheck = [{check}]\n\
         tune = {{ 'skills.*.cost' = 'auto' }}"
    );
    let tune = |cost_of: fn(u32) -> u32| {
        let desk =
            flat_desk(&(1..=8).map(|nth| bonus(&format!("s{nth}"), cost_of(nth), "", 0)).collect::<Vec<_>>());
        desk.write("plan.toml", &plan);
        desk.ok("tune plan.toml");
        (tuned(&desk), desk.column("out/levers.csv", &[], "key"))
    };
    let (changes, _) = tune(|nth| if nth == 5 { 400 } else { 60 });
    assert!(changes.len() == 1 && changes[0].starts_with("skills.s5.cost = "), "{changes:?}");
    let (changes, levers) = tune(|_| 200);
    assert!(changes.len() == 8 && levers.contains(&"skills.*.cost".into()), "{changes:?} {levers:?}");
}
