//! What the page says. `tests/pages/pages.test.js` checks it in a browser.

use crate::harness::*;

fn findings(line: &str) -> String {
    let desk = Desk::new();
    desk.ok(line);
    desk.read("out/report.html")
        .split("class=\"findings\"")
        .nth(1)
        .unwrap()
        .split("</ul>")
        .next()
        .unwrap()
        .into()
}

#[test]
fn findings_come_from_the_data() {
    let cases = [
        ("sweep --games 60 --player average --set walls.hardpan.hp=900", "Hardpan stalls the average player"),
        ("sweep --games 60 --broken all --set timing.round_ms=600000", "tops out in"),
        ("sweep --games 60 --skills all --set caps.ore_weight=1", "An effect is lost to a cap"),
        ("sweep --games 60 --vary money.per_depth=0,5", "raises money a run from"),
        (
            "campaign --campaigns 9 --runs 8 --player average --set money.per_line=100",
            "nothing to buy from run 2 to run 8",
        ),
    ];
    let calm = findings("sweep --games 60");
    for (line, finding) in cases {
        assert_says(&findings(line), &[finding]);
        assert!(!calm.contains(finding), "{calm}");
    }
}

#[test]
fn a_wall_that_is_only_reached_late_is_not_said_to_stall() {
    assert!(
        !findings("sweep --games 200 --set timing.round_ms=12000 --set walls.hardpan.hp=30")
            .contains("stalls")
    );
}

#[test]
fn report_draws_the_same_page_again_from_the_tables() {
    let desk = Desk::new();
    desk.ok("run --games 20 --campaigns 3 --runs 4");
    let page = desk.read("out/report.html");
    std::fs::remove_file(desk.path("out/report.html")).unwrap();
    desk.ok("report out");
    assert!(desk.read("out/report.html") == page);
    desk.refuses("report nowhere", &["is not a result"]);
}

#[test]
fn prices_that_have_lost_a_row_are_refused_rather_than_judged() {
    let desk = Desk::new();
    desk.ok("price --every 0.5 --player regular --campaigns 2");
    let table = desk.read("out/prices.csv");
    desk.write("out/prices.csv", table.trim_end().rsplit_once('\n').unwrap().0);
    desk.refuses("report out", &["prices.csv has 16 rows, and was written with 17"]);
}

#[test]
fn a_page_stays_under_two_megabytes_and_plays_only_the_start_of_a_long_game() {
    let desk = Desk::new();
    desk.ok("sweep --games 3 --preset endless --set timing.round_ms=900000 --vary walls.roots.hp=1..60");
    let page = desk.read("out/report.html");
    assert!(page.len() < 2_000_000 && page.contains("only the start of a longer game"));
}
