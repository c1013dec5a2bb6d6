//! `tune`.

use crate::{
    designs::{bonus, flat_desk},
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
    assert_says(
        &said,
        &[
            "does not show that no values would do",
            "ran out of trials",
            "Every trial failed “rich”",
            "nearest miss",
        ],
    );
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
        &desk.exits(1, "tune plan.toml --trials 30").out,
        &[
            "“generous” and “mean” each passed in some trial, but every trial failed one of them",
            "the nearest miss",
            "“mean” is now unclear",
        ],
    );
    assert_says(&desk.read("out/tuned.toml"), &["does NOT meet"]);
}
