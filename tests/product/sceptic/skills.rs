//! Claims about what skills are worth.

use super::claim::{Claim, ids, items, text};
use crate::harness::Row;

/// The rows that skills are judged on.
fn values(claim: &Claim<'_>) -> Vec<Row> {
    claim
        .rows("skills")
        .into_iter()
        .filter(|row| row.is("context", "career") && row.is("metric", "income_per_min"))
        .collect()
}

fn value(claim: &Claim<'_>, id: &str) -> Row {
    values(claim).into_iter().find(|row| row.is("skill", id)).unwrap()
}

fn is_surely_alive(row: &Row) -> bool {
    let least = row.value("worth_per_min_ci_low");
    least > 0.0 && least >= 0.01 * row.value("without") || row.is("verdict", "runaway")
}

pub(super) fn verdict(claim: &Claim<'_>) {
    for row in ids(&claim.figures["skills"]).into_iter().map(|id| value(claim, id)) {
        let most = row.value("worth_per_min_ci_high");
        claim.holds(claim.figures["verdict"] == row.text("verdict"));
        claim.holds(match row.text("verdict") {
            "trap" => most < 0.0,
            "dead" => most <= 0.010_001 * row.value("without") && most >= 0.0,
            _ => row.value("worth_per_min_ci_low") > 0.0 || row.value("payback_min_ci_high") > 0.0,
        });
    }
}

pub(super) fn toll(claim: &Claim<'_>) {
    verdict(claim);
    let goal = text(&claim.figures["on_the_way_to"]["id"]);
    let data = &claim.stored().next().unwrap()["data"];
    let needs = &items(&data["skills"]).iter().find(|it| it["id"] == goal).unwrap()["requires"];
    claim.holds(
        is_surely_alive(&value(claim, goal))
            && ids(&claim.figures["skills"]).iter().all(|id| items(needs).contains(&(*id).into())),
    );
}

pub(super) fn unbought(claim: &Claim<'_>) {
    let stored =
        claim.stored().flat_map(|it| items(&it["variants"])).find(|it| it["label"] == claim.variant).unwrap();
    for id in ids(&claim.figures["skills"]) {
        claim.holds(
            value(claim, id).is("purchases", "0")
                && !items(&stored["start"]["unlocked"]).contains(&id.into()),
        );
        claim.holds(
            claim.rows("games").iter().all(|row| row.text("bought").split('+').all(|bought| bought != id)),
        );
    }
}

pub(super) fn capped(claim: &Claim<'_>) {
    let (rows, cap) = (claim.rows("skills"), ids(&claim.figures["caps"])[0]);
    let is_capped =
        |id: &str| rows.iter().any(|row| row.is("skill", id) && row.text("capped_by").contains(cap));
    claim.holds(ids(&claim.figures["skills"]).into_iter().all(is_capped));
}

pub(super) fn buys(claim: &Claim<'_>) {
    let rows: Vec<_> = values(claim).into_iter().filter(|row| !row.value("worth_per_min").is_nan()).collect();
    let worth = |row: &Row| row.value("worth_per_min") / row.value("cost");
    let told = |which: &str| claim.figures[which]["skill"]["id"].as_str().map(|id| value(claim, id));
    let alive = || rows.iter().filter(|row| is_surely_alive(row));
    match told("best") {
        Some(best) => {
            claim.holds(is_surely_alive(&best) && alive().all(|row| worth(row) <= worth(&best)));
            claim.agrees(&claim.figures["best"]["payback"], best.value("payback_min"));
        }
        None => claim.holds(alive().next().is_none()),
    }
    let worst_verdict =
        ["trap", "dead"].into_iter().find(|verdict| rows.iter().any(|row| row.is("verdict", verdict)));
    claim.holds(told("worst").as_ref().map(|row| row.text("verdict")) == worst_verdict);
    let doubtful = rows.iter().filter(|row| row.is("verdict", "") && !is_surely_alive(row));
    let named = ids(&claim.figures["may_be_dead"]);
    claim.holds(
        doubtful.clone().count() == named.len()
            && doubtful.clone().all(|row| named.contains(&row.text("skill"))),
    );
}
