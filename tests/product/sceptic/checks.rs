//! Claims about a plan's checks, and about a result as a whole.

use super::claim::{Claim, items, number, text};
use crate::harness::Row;

const VERDICTS: [&str; 3] = ["fail", "unclear", "pass"];

fn rank(verdict: &str) -> usize {
    VERDICTS.iter().position(|it| *it == verdict).unwrap()
}

/// The rows of `checks.csv` that are of the design that is judged.
pub(super) fn judged(claim: &Claim<'_>) -> Vec<Row> {
    claim.file("checks.csv").into_iter().filter(|row| !row.is("design", "old")).collect()
}

/// In a comparison, the old design's row for the same check.
fn before(claim: &Claim<'_>, new: &Row) -> Option<Row> {
    let label = new.text("variant").replace("new", "old");
    let is_twin = |row: &Row| {
        row.is("design", "old") && row.is("variant", &label) && row.is("check", new.text("check"))
    };
    claim.file("checks.csv").into_iter().find(is_twin)
}

pub(super) fn shard(claim: &Claim<'_>) {
    claim.holds(!claim.manifest["shard"].is_null() && claim.file("checks.csv").is_empty());
}

/// What is told and what is said to be left out add up to what the tables have.
pub(super) fn more(claim: &Claim<'_>) {
    let count = number(&claim.figures["count"]) as usize;
    if claim.figures["place"] == "the list of checks" {
        let is_news = |row: &Row| {
            !row.is("verdict", "pass") || before(claim, row).is_some_and(|old| !old.is("verdict", "pass"))
        };
        let mut names: Vec<_> =
            judged(claim).into_iter().filter(is_news).map(|row| row.text("check").to_owned()).collect();
        names.sort();
        names.dedup();
        let told = items(&claim.summary["answer"]).iter().filter(|it| it["kind"] == "check").count();
        claim.holds(told + count == names.len());
    } else {
        let tables = claim
            .each_variant()
            .into_iter()
            .flat_map(|it| ["skills", "milestones", "orders"].map(|table| it.rows(table)));
        claim.holds(count > 1 && tables.map(|rows| rows.len()).sum::<usize>() > count);
    }
}

pub(super) fn changes(claim: &Claim<'_>) {
    let (told, rows) = (items(&claim.figures["changes"]), claim.file("changes.csv"));
    claim.holds(told.len() == rows.len());
    for (change, row) in told.iter().zip(&rows) {
        let is_alike = |side| text(&change[side]).starts_with(row.text(side).trim_matches('"'));
        claim.holds(change["key"] == row.text("key") && is_alike("old") && is_alike("new"));
    }
    claim.says_if(rows.is_empty(), "the same values");
}

pub(super) fn hidden_edit(claim: &Claim<'_>) {
    let key = text(&claim.figures["key"]["id"]);
    claim.holds(
        claim.file("changes.csv").iter().any(|row| row.is("key", key))
            && claim.rows("summary")[0].0.contains_key(key),
    );
}

pub(super) fn cap(claim: &Claim<'_>) {
    // The two ranks of Pick add 2 each.
    let cap = number(&claim.manifest["experiments"][0]["data"]["caps"]["ore_money"]);
    claim.holds(cap < 4.0 && claim.text.contains(&format!("swallows {}", 4.0 - cap)));
}

pub(super) fn check(claim: &Claim<'_>) {
    let figures = claim.figures;
    let is_it = |row: &Row| {
        row.is("check", text(&figures["name"]))
            && row.is("variant", claim.variant)
            && row.is("experiment", claim.experiment)
    };
    let row = judged(claim).into_iter().find(is_it).unwrap();
    for (figure, column) in
        [("value", "value"), ("low", "ci_low"), ("high", "ci_high"), ("min", "min"), ("max", "max")]
    {
        claim.agrees(&figures[figure], row.value(column));
    }
    let [low, high, min, max] = ["ci_low", "ci_high", "min", "max"].map(|column| row.value(column));
    let verdict = row.text("verdict");
    claim.holds(figures["verdict"] == verdict);
    match verdict {
        "pass" => claim.holds((min.is_nan() || low >= min) && (max.is_nan() || high <= max)),
        // The bound that decided it is in the words.
        "fail" => claim.holds((high < min || low > max) && !claim.text.contains("is not known")),
        _ => claim.holds(!row.text("note").is_empty()),
    }
    if let (true, Some(id)) = (
        row.value("value").is_nan() && row.text("metric").ends_with("p50"),
        row.text("metric").split('.').nth(1),
    ) {
        let share = claim.row("milestones", "id", id).unwrap().value("reached_rate");
        claim.agrees(&figures["reached_rate"], share);
        claim.holds(share < 0.5);
    }
    if let Some(old) = before(claim, &row) {
        claim.holds(figures["before"]["verdict"] == old.text("verdict"));
        claim.agrees(&figures["before"]["value"], old.value("value"));
    }
    if claim.text.contains("” now passes") {
        let mut namesakes = judged(claim).into_iter().filter(|it| it.is("check", row.text("check")));
        claim.holds(figures["before"]["verdict"] != "pass" && namesakes.all(|it| it.is("verdict", "pass")));
    }
}

pub(super) fn tally(claim: &Claim<'_>) {
    let name = claim.figures["name"].as_str();
    let rows: Vec<_> =
        judged(claim).into_iter().filter(|row| name.is_none_or(|name| row.is("check", name))).collect();
    let counts = VERDICTS.map(|verdict| rows.iter().filter(|row| row.is("verdict", verdict)).count());
    VERDICTS.iter().zip(counts).for_each(|(verdict, count)| claim.counts(verdict, count));
    if name.is_none() {
        claim.says_if(counts[0] > 0, "fail");
        claim.says_if(counts[2] == rows.len(), "pass");
    }
}

pub(super) fn flipped(claim: &Claim<'_>) {
    let ranks = |row: &Row| {
        [before(claim, row).map_or(2, |old| rank(old.text("verdict"))), rank(row.text("verdict"))]
    };
    let all: Vec<_> = judged(claim).iter().map(ranks).collect();
    claim.counts("worse", all.iter().filter(|[old, new]| new < old).count());
    claim.counts("better", all.iter().filter(|[old, new]| new > old).count());
}
