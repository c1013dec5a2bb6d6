//! `skills`, and what a skill is worth in a career.

use crate::{
    designs::{bonus, flat_desk, steady_desk},
    harness::*,
};

#[test]
fn a_skill_that_pays_more_a_run_but_less_a_minute_is_a_trap() {
    // With it a run pays 33 for 20 s, which is 99 a minute against 120.
    let effects =
        "{ type = 'add_money_bonus', percent = 10 }, { type = 'add_round_time_seconds', seconds = 5 }";
    let desk = steady_desk(&[format!("{{ id = 'slow', cost = 30, effects = [{effects}] }}")]);
    let said = desk.ok("skills --games 10 --runs 2 --player average").out;
    assert_says(
        &said,
        &["In the average player’s careers of 2 runs, slow is a trap: it lowers income a minute."],
    );
    for row in desk.rows("out/skills.csv", &["metric=income_per_min"]) {
        let cells = ["gain", "worth", "worth_per_min", "payback_runs", "payback_min", "verdict"]
            .map(|it| row.text(it));
        assert_eq!(cells, ["-21", "3", "-21", "10", "", "trap"]);
    }
    desk.write(
        "plan.toml",
        "skills = [{ games = 10, runs = 2 }]\ncheck = [{ metric = 'skills.slow.worth_per_min', where = { context = 'first' }, min = 0 }]",
    );
    desk.exits(1, "run plan.toml");
    assert_eq!(desk.column("out/checks.csv", &[], "value"), ["-21"]);
}

#[test]
fn free_nodes_count_with_the_paid_one_that_leads_to_them() {
    let desk = flat_desk(&[bonus("door", 90, "", 0), bonus("x", 0, "'door'", 50), bonus("y", 0, "'x'", 50)]);
    let said = desk.ok("skills --balance flat.toml --games 20 --runs 6").out;
    assert!(!said.contains("Dead") && !said.contains("Runaway"), "{said}");
    for (skill, counted_with) in [("door", ""), ("x", "door"), ("y", "door")] {
        let row =
            desk.row("out/skills.csv", &[&format!("skill={skill}"), "context=career", "metric=repeat_money"]);
        assert_eq!(
            ["gain", "payback_runs", "counted_with"].map(|it| row.text(it)),
            ["30", "3", counted_with]
        );
    }
}

#[test]
fn a_skill_against_walls_is_credited_with_the_runs_that_it_saves() {
    // No bare run can take 100 HP. With the pick any clear does, in the first run after it is bought.
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "timing.piece_limit = 30\ncaps.wall_damage = 100\n\
         money = { score_divisor = 1000000000, per_line = 0, per_depth = 0, per_run = 30 }\n\
         walls = [{ id = 'gate', depth = 1, hp = 100, archetype = 'standard' }]\n\
         skills = [{ id = 'pick', cost = 60, effects = [{ type = 'add_wall_damage', points = 100 }] }]",
    );
    desk.ok("campaign --balance a.toml --value-skills --campaigns 4 --runs 8");
    let row = desk.row("out/skills.csv", &["metric=repeat_money"]);
    // It falls in run 3 rather than after run 8, which is worth a run's pay in each of the 6 runs left.
    assert_eq!(["gain", "runs_saved", "worth", "verdict"].map(|it| row.text(it)), ["0", "6", "30", ""]);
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
            "In the average player’s careers of 30 runs, the best buy is a, which costs 1 and pays back in",
            "a is a runaway: it pays back in under the time of 2 runs.",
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
fn valuing_skills_refuses_a_save_that_owns_some() {
    let desk = Desk::new();
    desk.write("save.json", r#"{"unlocked": ["oreMagnet1"]}"#);
    desk.refuses("skills --games 2 --save save.json", &["cannot start from the skills in save.json"]);
}
