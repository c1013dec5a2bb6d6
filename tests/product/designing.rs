//! Goals as checks, skills valued in careers, `price`, and `tune` with many keys.

use crate::{claims::printed_command, harness::*};

/// A run pays 30 whatever happens in it, so a career can be worked out by hand.
const FLAT: &str = "walls = []
timing.piece_limit = 1
money = { score_divisor = 1000000000, per_line = 0, per_depth = 0, per_run = 30 }
";

pub(crate) fn bonus(id: &str, cost: u32, requires: &str, percent: u32) -> String {
    format!(
        "{{ id = '{id}', cost = {cost}, requires = [{requires}], \
         effects = [{{ type = 'add_money_bonus', percent = {percent} }}] }}"
    )
}

fn flat_desk(skills: &[String]) -> Desk {
    let desk = Desk::new();
    desk.write("flat.toml", format!("{FLAT}skills = [{}]", skills.join(", ")));
    desk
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
fn best_payback_saves_up_for_what_pays_and_differences_are_paired() {
    let desk = flat_desk(&[bonus("trinket", 30, "", 0), bonus("engine", 60, "", 100)]);
    desk.ok("campaign --balance flat.toml --campaigns 3 --runs 4 --policy cheapest,best_payback");
    let bought = |policy: &str| desk.column("out/games.csv", &[policy, "campaign=0"], "bought");
    assert_eq!(bought("policy=cheapest"), ["trinket", "", "engine", ""]);
    assert_eq!(bought("policy=best_payback"), ["", "engine", "trinket", ""]);
    assert_eq!(desk.column("out/economy.csv", &["policy=best_payback"], "money_diff"), ["0", "0", "30", "0"]);
    assert_eq!(desk.row("out/milestones.csv", &["policy=best_payback", "id=engine"]).text("run_diff"), "-1");
}

#[test]
fn price_charges_what_is_earned_between_purchases() {
    let desk = flat_desk(&[
        bonus("a", 1, "", 100),
        bonus("gift", 0, "'a'", 0),
        bonus("b", 2, "", 0),
        bonus("c", 3, "", 300),
    ]);
    let said = desk.ok("price --every 3 --balance flat.toml --campaigns 9").out;
    // Each is what was earned up to half a run before it is due: 75, then 15 + 150, then 30 + 150.
    let table = |column| desk.column("out/prices.csv", &[], column);
    assert_eq!(
        ["skill", "run", "income", "cost", "run_p50"].map(table),
        [["a", "b", "c"], ["3", "6", "9"], ["30", "60", "60"], ["75", "170", "180"], ["3", "6", "9"]]
    );
    assert_says(&said, &["Dead, so no price makes them worth buying: b."]);
    assert!(!desk.read("out/priced.toml").contains("gift"));
    desk.ok(&printed_command(&said));
    assert_eq!(desk.row("out/priced~run/milestones.csv", &["id=all_skills"]).text("run_p50"), "9");
}

#[test]
fn price_refuses_what_it_cannot_price() {
    let desk = flat_desk(&[bonus("a", 5, "", 1)]);
    desk.refuses("price --every 2 --balance flat.toml --set money.per_run=0", &["earns nothing"]);
    desk.refuses("price --every 2 --balance flat.toml --set skills.a.cost=0", &["nothing to price"]);
    desk.refuses("price --every 2 --balance flat.toml --player novice,expert", &["prices are for one"]);
    desk.refuses("price --every 0", &["from 0.1 to 1000"]);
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
        &["does not show that no values do", "ran out of trials", "no trial met \"rich\"", "nearest miss"],
    );
}

#[test]
#[ignore = "slow: full-size experiments"]
fn seventeen_costs_are_tuned_with_margin_for_other_seeds() {
    let desk = Desk::with(&["tests/cases"]);
    let command = printed_command(&desk.ok("tune tests/cases/pace.toml").out);
    for seed in 1..=5 {
        assert_says(&desk.ok(&format!("{command} --seed {seed}")).out, &["checks: 10 pass"]);
    }
}
