//! Careers by the clock. Every figure here is worked out by hand, from a design in which nothing is left to luck.

use crate::{claims::printed_command, designing::bonus, harness::*};

/// A run takes 5 s and pays 30, so that with its pause there are four a minute.
pub(crate) const STEADY: &str = "walls = []
timing.round_ms = 5000
money = { score_divisor = 1000000000, per_line = 0, per_depth = 0, per_run = 30 }
";

/// A desk whose balance is [`STEADY`] with these skills.
pub(crate) fn steady_desk(skills: &[String]) -> Desk {
    let desk = Desk::new();
    desk.write("balance/steady.toml", format!("{STEADY}skills = [{}]", skills.join(", ")));
    desk
}

/// `a` is bought after run 3, at 45 s, and then a run pays 60. `b` is bought after run 13, at 195 s.
fn two_skills() -> Desk {
    steady_desk(&[bonus("a", 90, "", 100), bonus("b", 600, "", 100)])
}

/// Each check's verdict and value, in a plan of one campaign.
fn checked(desk: &Desk, campaign: &str, checks: &[&str]) -> Vec<(String, String)> {
    let checks: Vec<_> = checks.iter().map(|it| format!("{{ {it} }}")).collect();
    desk.write("plan.toml", format!("campaign = [{{ {campaign} }}]\ncheck = [{}]", checks.join(",")));
    assert!(desk.command("run plan.toml").output().unwrap().status.code() < Some(2));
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
fn a_skill_that_pays_more_a_run_but_less_a_minute_is_a_trap() {
    // With it a run pays 33 for 20 s, which is 99 a minute against 120.
    let effects =
        "{ type = 'add_money_bonus', percent = 10 }, { type = 'add_round_time_seconds', seconds = 5 }";
    let desk = steady_desk(&[format!("{{ id = 'slow', cost = 30, effects = [{effects}] }}")]);
    let said = desk.ok("skills --games 10 --runs 2 --player average").out;
    assert_says(
        &said,
        &["slow is a trap for the average player: it lowers income a minute where careers buy it."],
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
fn price_keeps_a_rhythm_in_minutes() {
    let desk = steady_desk(&[bonus("a", 1, "", 100), bonus("b", 2, "", 100)]);
    let said = desk.ok("price --every 2min --campaigns 9").out;
    // Each is what was earned up to half a run before it is due: 7.5 runs of 30, then 15 and 7.5 runs of 60.
    let table = |column| desk.column("out/prices.csv", &[], column);
    assert_eq!(
        ["minute", "run", "income_per_min", "cost", "minutes_p50"].map(table),
        [["2", "4"], ["8", "16"], ["120", "240"], ["230", "470"], ["2", "4"]]
    );
    desk.ok(&printed_command(&said));
    assert_eq!(desk.row("out/priced~run/milestones.csv", &["id=all_skills"]).text("minutes_p50"), "4");
    desk.refuses("price --every 4h", &["`4min` for minutes"]);
}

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
