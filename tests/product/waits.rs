//! The waits between purchases, and the tries at a wall.

use crate::{
    designs::{bonus, steady_desk},
    harness::*,
};

/// What some checks come to in one campaign. Each is a metric, and its bounds.
fn checked(desk: &Desk, campaign: &str, checks: &[(&str, &str)]) -> Vec<Row> {
    let checks: Vec<_> =
        checks.iter().map(|(metric, bounds)| format!("{{ metric = '{metric}', {bounds} }}")).collect();
    desk.write("plan.toml", format!("campaign = [{{ {campaign} }}]\ncheck = [{}]", checks.join(",")));
    desk.judges("run plan.toml");
    desk.rows("out/checks.csv", &[])
}

fn cells(rows: &[Row], column: &str) -> Vec<String> {
    rows.iter().map(|row| row.text(column).into()).collect()
}

/// A career earns 120 a minute. It buys two skills after half a minute, and the next a minute later.
fn desk_with_a_last_price(price: u32) -> Desk {
    steady_desk(&[
        bonus("a", 50, "", 0),
        bonus("twin", 10, "'a'", 0),
        bonus("b", 120, "", 0),
        bonus("c", price, "", 0),
    ])
}

#[test]
fn gaps_run_from_one_visit_that_buys_to_the_next_and_end_with_the_tree() {
    let checks = ["", ".p10", ".p50", ".p90"].map(|end| format!("purchases.gap_min{end}"));
    let checks = checks.each_ref().map(|metric| (metric.as_str(), "min = 0.8, max = 1.8"));
    let rows = checked(&desk_with_a_last_price(240), "campaigns = 60, minutes = 9", &checks);
    assert_eq!(cells(&rows, "value"), ["1.166667", "0.5", "1", "2"]);
    assert_eq!(cells(&rows, "verdict"), ["pass", "fail", "pass", "fail"]);
}

#[test]
fn a_wait_that_is_open_at_the_end_makes_unclear_any_max_that_it_could_break() {
    // The last wait would take 25 minutes, and has lasted 6.5.
    let desk = desk_with_a_last_price(3000);
    let checks = [
        ("career.longest_purchase_gap_min", "max = 7"),
        ("career.longest_purchase_gap_min.p90", "max = 7"),
        ("career.longest_purchase_gap_min", "max = 7, every = true"),
        ("career.longest_purchase_gap", "max = 28"),
        ("purchases.gap_min", "max = 3"),
        ("purchases.gap_min.p90", "max = 7"),
        ("career.longest_purchase_gap_min", "min = 7"),
        ("career.longest_purchase_gap_min", "min = 7, every = true"),
        ("purchases.gap_min.p50", "max = 1.5"),
        ("career.longest_purchase_gap_min", "min = 6"),
        ("career.longest_purchase_gap_min", "max = 6"),
    ];
    let rows = checked(&desk, "campaigns = 60, minutes = 8", &checks);
    assert_eq!(cells(&rows, "verdict"), [&["unclear"; 8][..], &["pass", "pass", "fail"]].concat());
    assert_eq!(rows[0].text("value"), "6.5");
    assert_says(rows[0].text("note"), &["still growing at the end of 60 careers", "play more `minutes`"]);

    // Whoever quits after two minutes has not shown that the wait is short.
    let rows = checked(
        &desk,
        "campaigns = 60, minutes = 60, player = 'keen', set = { 'players.keen.patience_min' = 2 }",
        &checks[..2],
    );
    assert_eq!([cells(&rows, "value"), cells(&rows, "verdict")], [["2"; 2], ["unclear"; 2]]);

    // This one has lasted 1.5 minutes and lacks two runs' pay, which is taken to come within three.
    let checks = [
        ("career.longest_purchase_gap_min.p90", "max = 2.25"),
        ("career.longest_purchase_gap_min.p90", "max = 2.2"),
    ];
    let rows = checked(&desk_with_a_last_price(240), "campaigns = 60, minutes = 3", &checks);
    assert_eq!(cells(&rows, "verdict"), ["pass", "unclear"]);
}

#[test]
fn tries_are_the_runs_that_reach_a_wall_up_to_its_first_break() {
    let desk = Desk::new();
    let checks = [
        ("walls.sinkhole.tries", "min = 1"),
        ("walls.sinkhole.tries.p50", "min = 1"),
        ("walls.sinkhole.tries.p90", "min = 1"),
        ("walls.hardpan.tries", "max = 1.5"),
    ];
    // The first wall returns, and the runs that meet it again are no tries.
    let rows = checked(
        &desk,
        "campaigns = 50, runs = 12, player = 'regular', set = { 'walls.hardpan.returns' = true }",
        &checks,
    );
    let meetings = desk.rows("out/campaign/walls.csv", &["wall=sinkhole"]);
    let mut tries: Vec<_> = meetings
        .chunk_by(|a, b| a.text("campaign") == b.text("campaign"))
        .map(|it| it.len() as f64)
        .collect();
    tries.sort_by(f64::total_cmp);
    let mean = tries.iter().sum::<f64>() / tries.len() as f64;
    assert!(mean > 1.5);
    assert_close(rows[0].number("value"), mean);
    assert_close(desk.row("out/campaign/wall_summary.csv", &["wall=sinkhole"]).number("tries"), mean);
    assert_eq!(rows[1].number("value"), tries[tries.len().div_ceil(2) - 1]);
    assert_eq!(rows[2].number("value"), tries[(9 * tries.len()).div_ceil(10) - 1]);
    assert_eq!(rows[3].text("verdict"), "pass");
}

#[test]
fn tries_at_a_wall_that_never_falls_pass_no_max() {
    let desk = Desk::new();
    let checks =
        ["max = 9", "max = 3", "min = 3", "min = 9"].map(|bounds| ("walls.hardpan.tries.p50", bounds));
    let campaign = "campaigns = 40, runs = 5, player = 'keen', set = { 'walls.hardpan.hp' = 9999 }";
    let rows = checked(
        &desk,
        campaign,
        &[&checks[..], &[("walls.hardpan.tries", "max = 9"), ("walls.roots.tries", "max = 9")]].concat(),
    );
    assert_eq!(cells(&rows, "verdict"), ["unclear", "fail", "pass", "unclear", "unclear", "unclear"]);
    assert_eq!(rows[5].text("note"), "there is nothing to measure it on");

    desk.write("plan.toml", "sweep = [{}]\ncheck = [{ metric = 'walls.hardpan.tries', max = 2 }]");
    desk.refuses("run plan.toml", &["is not a metric of this experiment"]);
}
