//! `campaign`, by runs and by the clock. Its figures are worked out by hand, from designs that leave nothing to luck.

use crate::{
    designs::{bonus, flat_desk, steady_desk},
    harness::*,
};

/// Every run pays exactly 60, for the first row of depth.
const FLAT_PAY: &str = r#"
money = { score_divisor = 1000000000, per_line = 0, per_depth = 60, ore = 0, coin = 0 }
caps = { ore_money = 0, coin_money = 0 }
walls = [{ id = "floor", depth = 1, hp = 1000000, archetype = "standard" }]
"#;

fn flat_pay(flags: &str) -> Desk {
    let desk = Desk::pinned();
    desk.write("flat.toml", FLAT_PAY);
    desk.ok(&format!("campaign {PINNED} --balance flat.toml {flags}"));
    desk
}

#[test]
fn each_policy_buys_what_it_should() {
    let desk =
        flat_pay("--campaigns 1 --runs 4 --policy cheapest,deep_shaft,excavation,oreMagnet3+backfill1,none");
    let bought = |policy: &str| desk.column("out/games.csv", &[&format!("policy={policy}")], "bought");
    // 25 + 25, leaving 10; 30 + 35, leaving 5; then 55 twice.
    assert_eq!(
        bought("cheapest"),
        ["oreMagnet1+coinSeams1", "deepShaft1+backfill1", "oreMagnet2", "coinSeams2"]
    );
    assert_eq!(bought("deep_shaft"), ["deepShaft1", "deepShaft2", "", "deepShaft3+oreMagnet1+coinSeams1"]);
    assert_eq!(bought("excavation"), ["backfill1", "backfill2", "guideRails1", "guideRails2"]);
    assert_eq!(bought("oreMagnet3+backfill1"), ["oreMagnet1", "oreMagnet2", "oreMagnet3", "backfill1"]);
    assert_eq!(bought("none"), [""; 4]);
}

#[test]
fn the_economy_and_milestones_follow_the_wallet() {
    let desk = flat_pay("--campaigns 3 --runs 3");
    let by_run = |column| desk.column("out/economy.csv", &[], column);
    assert_eq!(
        ["wallet_mean", "earned_mean", "skills_owned_mean"].map(by_run),
        [["10", "5", "10"], ["60", "120", "180"], ["2", "4", "5"]]
    );
    let milestone = |id: &str| {
        let row = desk.row("out/milestones.csv", &[&format!("id={id}")]);
        ["reached_rate", "run_p50", "minutes_p50"].map(|column| row.text(column).to_owned())
    };
    assert_eq!(
        // A run and its pause take 70 s.
        ["first_skill", "backfill1", "all_walls"].map(milestone),
        [["1", "1", "1.166667"], ["1", "2", "2.333333"], ["0", "", ""]]
    );
}

#[test]
fn the_random_policy_differs_between_careers_and_buys_only_what_it_can_pay_for() {
    let mut bought =
        flat_pay("--campaigns 30 --runs 1 --policy random").column("out/games.csv", &[], "bought");
    bought.sort();
    bought.dedup();
    assert!(
        bought.len() > 4 && bought.iter().all(|ids| ids.split('+').count() <= 2 && !ids.contains('2')),
        "{bought:?}"
    );
}

#[test]
fn runs_have_their_own_seeds_and_a_wall_is_broken_once_in_a_career() {
    let desk = Desk::pinned();
    desk.ok(&format!("campaign {PINNED} --campaigns 2 --runs 3 --seed 1 --policy cheapest,none"));
    for policy in ["policy=cheapest", "policy=none"] {
        let seeds = ["1000000000", "1000000001", "1000000002", "1000010000", "1000010001", "1000010002"];
        assert_eq!(desk.column("out/games.csv", &[policy], "seed"), seeds);
        assert_eq!(
            desk.column("out/walls.csv", &[policy, "wall=hardpan", "outcome=broken"], "campaign"),
            ["0", "1"]
        );
    }
}

#[test]
fn intervals_count_campaigns_and_not_runs() {
    let desk = Desk::pinned();
    desk.ok(&format!("campaign {PINNED} --campaigns 10 --runs 8"));
    let means: Vec<_> =
        desk.rows("out/games.csv", &[]).chunks(8).map(|career| total(career, "money") / 8.0).collect();
    let ((mean, margin), money) =
        (mean_and_margin(&means, 2.262157), desk.row("out/summary.csv", &["metric=money"]));
    assert_eq!(money.text("n"), "10");
    assert_close(money.number("ci_low"), mean - margin);
}

/// `a` is bought after run 3, at 45 s, and then a run pays 60. `b` is bought after run 13, at 195 s.
fn two_skills() -> Desk {
    steady_desk(&[bonus("a", 90, "", 100), bonus("b", 600, "", 100)])
}

/// Each check's verdict and value, in a plan of one campaign.
fn checked(desk: &Desk, campaign: &str, checks: &[&str]) -> Vec<(String, String)> {
    let checks: Vec<_> = checks.iter().map(|it| format!("{{ {it} }}")).collect();
    desk.write("plan.toml", format!("campaign = [{{ {campaign} }}]\ncheck = [{}]", checks.join(",")));
    desk.judges("run plan.toml");
    desk.rows("out/checks.csv", &[])
        .iter()
        .map(|row| (row.text("verdict").into(), row.text("value").into()))
        .collect()
}

fn pairs<const N: usize>(all: [(&str, &str); N]) -> Vec<(String, String)> {
    all.map(|(verdict, value)| (verdict.into(), value.into())).into()
}

#[test]
fn income_counts_the_pause_and_money_a_minute_does_not() {
    let desk = steady_desk(&[]);
    desk.ok("sweep --games 3 --vary career.between_runs_ms=10000,0,55000");
    let means = |metric: &str| desk.column("out/summary.csv", &[&format!("metric={metric}")], "mean");
    assert_eq!(means("income_per_min"), ["120", "360", "30"]);
    assert_eq!(means("money_per_min"), ["360"; 3]);
    desk.refuses("sweep --set career.between_runs_ms=1000000001", &["from 0 to 1000000000"]);
}

#[test]
fn no_replay_holds_the_pause() {
    let desk = steady_desk(&[]);
    desk.ok("replay record --out game.json");
    assert!(!desk.read("game.json").contains("between_runs"));
    desk.ok("replay verify game.json --current --set career.between_runs_ms=1");
}

#[test]
fn a_career_ends_with_the_run_that_brings_it_to_its_minutes() {
    let desk = steady_desk(&[]);
    for (pause, runs) in [(10_000, 8), (10_001, 8), (9_999, 9), (500_000, 1)] {
        desk.ok(&format!("campaign --campaigns 1 --minutes 2 --set career.between_runs_ms={pause}"));
        assert_eq!(desk.rows("out/games.csv", &[]).len(), runs, "{pause}");
        assert_eq!(desk.column("out/clock.csv", &[], "minute"), ["1", "2"]);
    }
    desk.refuses("campaign --minutes 5 --runs 5", &["--minutes says how long a career is", "--runs"]);
    desk.refuses("campaign --minutes 0", &["minutes is 0"]);
    desk.refuses(
        "campaign --minutes 100 --campaigns 1 --set timing.round_ms=100 --set career.between_runs_ms=0",
        &["a career of 100 minutes takes more than the limit of 10000 runs"],
    );
}

#[test]
fn the_clock_spreads_each_payout_over_its_run_and_its_pause() {
    let desk = steady_desk(&[bonus("a", 60, "", 100)]);
    // Runs end at 40 s, 80 s, 120 s and so on. The first two pay 30, and the rest 60.
    desk.ok("campaign --campaigns 2 --minutes 3 --set career.between_runs_ms=35000");
    let by_minute = |column| desk.column("out/clock.csv", &[], column);
    assert_eq!(
        ["income_per_min", "earned_mean", "skills_owned_mean"].map(by_minute),
        [["45", "75", "90"], ["45", "120", "210"], ["0", "1", "1"]]
    );
    assert_eq!(desk.column("out/economy.csv", &[], "income_per_min"), ["45", "45", "90", "90", "90"]);
}

#[test]
fn milestones_gaps_and_paybacks_are_in_minutes() {
    let found = checked(
        &two_skills(),
        "campaigns = 40, minutes = 5",
        &[
            "metric = 'milestones.a.minutes_p10', max = 1",
            "metric = 'milestones.all_skills.minutes_p90', max = 3",
            "metric = 'milestones.b.by_minute_3', max = 0.2",
            "metric = 'milestones.b.by_minute_4', min = 0.8",
            "metric = 'career.longest_purchase_gap_min.p90', max = 3",
            // It adds 30 a run, which is 120 a minute.
            "metric = 'skills.b.payback_min', max = 6",
            "metric = 'clock.2..4.income_growth', min = 1",
        ],
    );
    // Minute 2 pays 240, and minute 4 pays 60 and three times 90.
    let growth = bottomwell_results::decimal((330.0f64 / 240.0).sqrt());
    assert_eq!(
        found,
        pairs([
            ("pass", "0.75"),
            ("fail", "3.25"),
            ("pass", "0"),
            ("pass", "1"),
            ("pass", "2.5"),
            ("pass", "5"),
            ("pass", &growth)
        ])
    );
}

#[test]
fn a_check_on_what_some_career_never_played_is_unclear() {
    let desk = two_skills();
    let by_the_clock = checked(
        &desk,
        "campaigns = 40, minutes = 1",
        &["metric = 'economy.4..5.money_mean', min = 1", "metric = 'milestones.b.by_run_20', max = 0.5"],
    );
    assert_eq!(by_the_clock, pairs([("pass", "60"), ("unclear", ""), ("unclear", "0")]));
    assert_says(&desk.read("out/checks.csv"), &["40 of 40 careers end before that; play more `minutes`"]);
    let by_runs = checked(
        &desk,
        "campaigns = 40, runs = 6",
        &[
            "metric = 'clock.1..2.income_per_min', min = 1",
            "metric = 'milestones.a.by_minute_9', min = 0.5",
            "metric = 'milestones.b.by_minute_9', max = 0.5",
            "metric = 'career.longest_purchase_gap_min.p90', max = 10",
        ],
    );
    assert_eq!(
        by_runs,
        pairs([("pass", "150"), ("unclear", ""), ("pass", "1"), ("unclear", "0"), ("unclear", "0.75")])
    );
}

#[test]
fn a_metric_that_these_careers_cannot_have_is_refused() {
    let desk = two_skills();
    for (metric, words) in [
        ("clock.6.income_per_min", "they end after minute 5"),
        ("economy.*.money_mean", "differ in their runs"),
        ("money.p75", "`.p10`, `.p50` or `.p90`"),
        ("money.p10.p10", "a percentile already"),
        ("milestones.a.minutes_p50.p10", "has no percentiles"),
        ("skills.a.gain.p10", "has no percentiles"),
        ("audit.advantage", "not a metric of this experiment"),
    ] {
        desk.write(
            "plan.toml",
            format!("campaign = [{{ minutes = 5 }}]\ncheck = [{{ metric = '{metric}', min = 0 }}]"),
        );
        desk.refuses("run plan.toml", &[words, "plan.toml:2"]);
    }
}

#[test]
fn a_percentile_is_that_of_the_games_own_values() {
    let desk = Desk::new();
    let checks = [10, 50, 90].map(|percent| format!("{{ metric = 'income_per_min.p{percent}', min = 0 }}"));
    desk.write("plan.toml", format!("sweep = [{{ games = 50 }}]\ncheck = [{}]", checks.join(",")));
    desk.ok("run plan.toml");
    let income = |row: &Row| row.number("repeat_money") * 60_000.0 / (row.number("duration_ms") + 10_000.0);
    let mut incomes: Vec<_> = desk.rows("out/sweep/games.csv", &[]).iter().map(income).collect();
    incomes.sort_by(f64::total_cmp);
    for (row, rank) in desk.rows("out/checks.csv", &[]).iter().zip([5, 25, 45]) {
        assert_close(row.number("value"), incomes[rank - 1]);
    }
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
