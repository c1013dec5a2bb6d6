//! `price`.

use crate::{
    designs::{bonus, flat_desk, steady_desk},
    harness::*,
};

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
    assert_says(&said, &["b adds next to nothing, whatever its price."]);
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

#[test]
fn prices_that_have_lost_a_row_are_refused_rather_than_judged() {
    let desk = Desk::new();
    desk.ok("price --every 0.5 --player regular --campaigns 2");
    let table = desk.read("out/prices.csv");
    desk.write("out/prices.csv", table.trim_end().rsplit_once('\n').unwrap().0);
    desk.refuses("report out", &["prices.csv has 16 rows, and was written with 17"]);
}
