//! Precision, skill values, sensitivity and tuning.

use crate::harness::*;

#[test]
fn precision_chooses_one_number_of_games_that_is_enough_for_every_variant() {
    let desk = Desk::new();
    desk.ok("sweep --precision money=2% --player novice,average");
    let rows = desk.rows("out/summary.csv", &["metric=money"]);
    let widths: Vec<_> = rows.iter().map(|row| row.number("ci_high") / row.number("mean") - 1.0).collect();
    assert_eq!(rows[0].text("n"), rows[1].text("n"));
    assert!(widths.iter().all(|&it| it < 0.021) && widths.iter().any(|&it| it > 0.015), "{widths:?}");
}

#[test]
fn a_pilot_of_all_zeros_plays_the_maximum_and_says_so() {
    let desk = Desk::new();
    assert_says(
        &desk.ok("sweep --precision money_ore=5% --max-games 300").err,
        &["the pilot saw no `money_ore`"],
    );
    assert_eq!(desk.rows("out/games.csv", &[]).len(), 300);
    desk.refuses("sweep --precision money=1% --shard 1/2", &["cannot go with --shard"]);
}

#[test]
fn a_skill_is_valued_first_and_last_and_dead_and_runaway_ones_are_named() {
    let desk = Desk::new();
    let node = |id: &str, cost: u32, requires: &str| {
        format!(
            r#"{{"id": "{id}", "cost": {cost}, "requires": [{requires}], "effect": {{"type": "add_ore_money_value", "points": 2}}}}"#
        )
    };
    desk.write(
        "tree.json",
        format!(r#"{{"nodes": [{}, {}, {}]}}"#, node("a", 1, ""), node("b", 500, ""), node("c", 9, "\"a\"")),
    );
    // With ore worth nothing to the bot, a skill cannot change play: it adds 2 for each ore, up to the cap of 2.
    let flags = "--balance tree.json --player average --games 40 --set players.average.weights.pay=0";
    desk.ok(&format!("sweep {flags} --out bare"));
    let gain = 2.0 * desk.row("bare/summary.csv", &["metric=ore"]).number("mean");
    assert_says(
        &desk.ok(&format!("skills {flags}")).out,
        &[
            "For the average player, the best buy is a, which costs 1 and pays back in",
            "a is a runaway for the average player: it pays back in under the time of 2 runs where careers buy it.",
            "lost to the cap on extra pay for ore",
        ],
    );

    let value = |skill, context| desk.row("out/skills.csv", &[skill, context, "metric=repeat_money"]);
    assert_close(value("skill=b", "context=first").number("gain"), gain);
    assert_close(value("skill=b", "context=first").number("payback_runs"), 500.0 / gain);
    for eaten in [value("skill=b", "context=last"), value("skill=c", "context=first")] {
        assert_eq!(
            ["gain", "payback_runs", "verdict", "capped_by"].map(|it| eaten.text(it)),
            ["0", "", "dead", "caps.ore_money"]
        );
    }
}

#[test]
fn sensitivity_ranks_keys_by_their_paired_effect() {
    let desk = Desk::new();
    desk.ok("sensitivity --games 40 --keys earth.stone,walls.hardpan.reward.money,timing.round_ms --set walls.hardpan.reward.money=50");
    assert_eq!(
        desk.column("out/sensitivity.csv", &[], "key"),
        ["timing.round_ms", "walls.hardpan.reward.money", "earth.stone"]
    );
    assert_eq!(desk.column("out/sensitivity.csv", &[], "changed"), ["true", "true", "false"]);
    let reward = desk.row("out/sensitivity.csv", &["rank=2"]);
    assert_eq!(
        ["down_value", "down_diff", "up_value", "up_diff"].map(|it| reward.text(it)),
        ["45", "-5", "55", "5"]
    );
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
        &["\"generous\" and \"mean\" were each met, but by no one trial together", "The nearest miss"],
    );
    assert_says(&desk.read("out/tuned.toml"), &["does NOT meet"]);
}
