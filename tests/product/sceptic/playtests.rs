//! Claims about recorded careers.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::claim::{Claim, ids, items, number, text};
use crate::harness::{Row, files, total};

/// The rows of a table that are of the design which a claim is about.
fn of_its_design(claim: &Claim<'_>, table: &str) -> Vec<Row> {
    let designs = claim.rows("designs");
    let is_its = |row: &Row| {
        designs.iter().any(|it| {
            it.is("variant", row.text("variant")) && it.value("design") == number(&claim.figures["design"])
        })
    };
    claim.rows(table).into_iter().filter(is_its).collect()
}

pub(super) fn tally(claim: &Claim<'_>) {
    let mut careers = claim.rows("career_summary");
    claim.counts("careers", careers.len());
    careers.retain(|row| !row.text("surprise_rate").is_empty());
    claim.counts("compared", careers.len());
    claim.agrees(&claim.figures["by_chance"], total(&careers, "surprise_rate"));
    claim.counts(
        "outside",
        claim.rows("surprises").iter().map(|row| row.text("file")).collect::<BTreeSet<_>>().len(),
    );
}

pub(super) fn surprise(claim: &Claim<'_>) {
    let is_its = |row: &Row| claim.figures["file"] == row.text("file");
    let (rows, deeds): (Vec<_>, _) =
        (claim.rows("surprises").into_iter().filter(is_its).collect(), items(&claim.figures["deeds"]));
    claim.holds(rows.len() == deeds.len());
    let runs: Vec<_> = claim
        .rows("careers")
        .into_iter()
        .filter(is_its)
        .take(number(&claim.figures["runs"]) as usize)
        .collect();
    for (deed, row) in deeds.iter().zip(rows) {
        ["value", "crowd_low", "crowd_high"]
            .into_iter()
            .for_each(|it| claim.agrees(&deed[it], row.value(it)));
        claim.holds(!(row.value("crowd_low")..=row.value("crowd_high")).contains(&row.value("value")));
        if deed["figure"] == "earned" {
            claim.agrees(&deed["value"], total(&runs, "money"));
        }
    }
}

pub(super) fn uncompared(claim: &Claim<'_>) {
    claim.holds(of_its_design(claim, "careers").iter().any(|row| row.text("crowd_earned_p50").is_empty()));
}

pub(super) fn left_out(claim: &Claim<'_>) {
    let sent = files(&claim.desk.path("inbox")).into_iter().filter(|(name, _)| name.ends_with(".json"));
    // A file that cannot be read counts as one run.
    let runs =
        |bytes: &[u8]| serde_json::from_slice(bytes).map_or(1, |career: Json| items(&career["runs"]).len());
    claim.holds(claim.rows("games").len() < sent.map(|(_, bytes)| runs(&bytes)).sum());
}

pub(super) fn pause(claim: &Claim<'_>) {
    let runs = claim.rows("careers");
    let mut by_person = BTreeMap::new();
    for pair in runs.windows(2).filter(|pair| pair[1].is("file", pair[0].text("file"))) {
        by_person.entry(pair[0].text("player")).or_insert_with(Vec::new).push(pair[0].value("pause_ms"));
    }
    claim.counts("people", by_person.len());
    claim.counts("pauses", by_person.values().map(Vec::len).sum());
    let mut means: Vec<_> =
        by_person.values().map(|own| own.iter().sum::<f64>() / own.len() as f64).collect();
    means.sort_by(f64::total_cmp);
    let median = if means.is_empty() {
        f64::NAN
    } else {
        means[(means.len() - 1) / 2].midpoint(means[means.len() / 2])
    };
    claim.agrees(&claim.figures["suggested_ms"], (median / 100.0).round() * 100.0);
}

pub(super) fn stops(claim: &Claim<'_>) {
    let careers = of_its_design(claim, "career_summary");
    for (figure, pick) in items(&claim.figures["minutes"]).iter().zip([f64::min, f64::max]) {
        claim.agrees(figure, careers.iter().map(|row| row.value("minutes")).fold(f64::NAN, pick));
    }
    let stops = items(&claim.figures["walls"]);
    stops.iter().for_each(|it| {
        claim.agrees(&it[0], careers.iter().filter(|row| row.is("next_wall", text(&it[1]))).count() as f64)
    });
    claim.holds(stops.iter().map(|it| number(&it[0])).sum::<f64>() == careers.len() as f64);
}

pub(super) fn passed_up(claim: &Claim<'_>) {
    let runs = of_its_design(claim, "careers");
    let is_bought = |id: &str| runs.iter().any(|row| row.text("bought").split('+').any(|it| it == id));
    claim.holds(
        !ids(&claim.figures["skills"]).into_iter().any(is_bought)
            && runs.iter().any(|row| row.value("wallet") > 0.0),
    );
}
