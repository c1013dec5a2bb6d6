//! Claims about exploits, dead ends and orders of purchases.

use super::claim::{Claim, ids, number, text};
use crate::harness::Row;

/// One table's rows for the variants of the design that is judged, and for those of the old one.
fn sides(claim: &Claim<'_>, table: &str) -> [Vec<Row>; 2] {
    let variants = Claim { variant: "", ..*claim }.each_variant();
    [true, false].map(|side| {
        variants.iter().filter(|it| it.is_judged() == side).flat_map(|it| it.rows(table)).collect()
    })
}

fn looks_like_an_exploit(row: &Row) -> bool {
    !row.is("verdict", "fine") && (row.value("advantage") > 1.1 || row.text("advantage").is_empty())
}

/// Whether no tactic of the old design that is played or paid in the same way looks like an exploit.
fn is_new(row: &Row, old: &[Row]) -> bool {
    let key = |row: &Row| row.text("keys").split(',').next().map(String::from);
    !old.iter()
        .any(|it| (it.is("tactic", row.text("tactic")) || key(it) == key(row)) && looks_like_an_exploit(it))
}

pub(super) fn flaws(claim: &Claim<'_>) {
    let ([tactics, old], [dead_ends, _]) = (sides(claim, "exploits"), sides(claim, "dead_ends"));
    let exploits = tactics.iter().filter(|row| row.is("verdict", "exploit") && is_new(row, &old)).count();
    claim.counts("exploits", exploits);
    claim.counts("dead_ends", dead_ends.len());
    let [grinds, rewards] = ["grinds", "rewards"].map(|table| sides(claim, table)[0].clone());
    if !claim.is_of_a_comparison() {
        claim.counts("grinds", grinds.len());
        claim.counts("harmful_rewards", rewards.iter().filter(|row| row.is("trap", "true")).count());
        claim.says_if(!grinds.is_empty(), "grind");
    }
    claim.counts("trials", tactics.len());
    claim.counts("unclear", tactics.iter().filter(|row| row.is("verdict", "unclear")).count());
    claim.says_if(
        dead_ends.is_empty() && tactics.iter().all(|row| row.is("verdict", "fine")),
        "no dead end, and no exploit",
    );
}

pub(super) fn exploit(claim: &Claim<'_>) {
    let figures = claim.figures;
    let is_it =
        |row: &Row| figures["tactic"] == row.text("tactic") && number(&figures["run"]) == row.value("run");
    let row = claim.rows("exploits").into_iter().find(is_it).unwrap();
    for column in ["income_per_min", "honest_per_min", "advantage"] {
        claim.agrees(&figures[column], row.value(column));
    }
    let usual = claim.stored().map(|it| number(&it["data"]["career"]["between_runs_ms"])).fold(0.0, f64::max);
    if !figures["hurried_ms"].is_null() {
        claim.agrees(&figures["hurried_ms"], row.value("pause_ms"));
    }
    if !claim.is_of_a_comparison() {
        claim.says_if(row.value("pause_ms") < usual, " s between runs");
    }
    let is_sure = row.is("verdict", "exploit");
    claim.says_if(!is_sure, "there may be an exploit");
    claim.holds(!is_sure || row.value("advantage_ci_low") >= 1.1 || row.value("honest_per_min") == 0.0);
    let [all, old] = sides(claim, "exploits");
    claim.says_if(claim.is_of_a_comparison() && is_new(&row, &old), "This is new");

    // Of the exploits that are as new as it, the greatest leads.
    let findings = claim.summary["findings"].as_array().unwrap().iter();
    if is_sure
        && findings.into_iter().find(|it| it["kind"] == "exploit" && it["new"] == claim.json["new"])
            == Some(claim.json)
    {
        let mut rivals =
            all.iter().filter(|it| it.is("verdict", "exploit") && is_new(it, &old) == is_new(&row, &old));
        claim.holds(
            row.text("advantage").is_empty()
                || rivals.all(|it| it.value("advantage") <= row.value("advantage")),
        );
    }
}

pub(super) fn no_exploit(claim: &Claim<'_>) {
    let [own, old] = sides(claim, "exploits");
    claim.holds(own.iter().all(|row| {
        row.is("verdict", "fine") || claim.figures["is_quick"] == true && row.is("verdict", "unclear")
    }));
    claim.says_if(old.iter().any(|row| row.is("verdict", "exploit")), "the other has one");
    let best = own.iter().map(|row| row.value("advantage")).fold(f64::NAN, f64::max);
    claim.says_if(claim.figures["is_quick"] == false && best.is_finite(), "The nearest");
    if !claim.figures["nearest"].is_null() {
        claim.agrees(&claim.figures["nearest"]["advantage"], best);
    }
}

pub(super) fn grind(claim: &Claim<'_>) {
    claim.holds_wherever_it_says(|claim| {
        let (rows, figures) = (claim.rows("grinds"), claim.figures);
        let longest = rows.iter().map(|row| row.value("minutes")).fold(0.0, f64::max);
        let is_it =
            |row: &&Row| row.is("id", text(&figures["before"]["id"])) && row.value("minutes") == longest;
        let row = rows.iter().find(is_it).unwrap();
        claim.agrees(&figures["minutes"], longest);
        claim.agrees(&figures["price"], row.value("price"));
        claim.counts("others", rows.len() - 1);
        claim.holds(figures["at_least"] == row.is("at_least", "true"));
        [rows.iter().all(|row| row.value("minutes") > 30.0); 2]
    });
}

pub(super) fn harmful_reward(claim: &Claim<'_>) {
    claim.holds_wherever_it_says(|claim| {
        let row = claim.row("rewards", "wall", text(&claim.figures["wall"]["id"])).unwrap();
        let ratio = row.value("income_per_min") / row.value("without_per_min");
        claim.agrees(&claim.figures["loss"], 1.0 - ratio);
        claim.agrees(&claim.figures["run"], row.value("run"));
        [row.value("ratio_ci_high") < 1.0 && row.is("trap", "true"), ratio < 1.0]
    });
}

/// What is out of reach is had in no table.
pub(super) fn dead_ends(claim: &Claim<'_>) {
    claim.holds_wherever_it_says(|claim| {
        let told = [text(&claim.figures["first"]["id"])].into_iter().chain(ids(&claim.figures["others"]));
        let is_out_of_reach = |id: &str| {
            let is_bought =
                claim.rows("skills").iter().any(|row| row.is("skill", id) && row.value("purchases") > 0.0);
            claim.row("dead_ends", "id", id).is_some() && !is_bought
        };
        [told.into_iter().all(is_out_of_reach); 2]
    });
}

pub(super) fn orders(claim: &Claim<'_>) {
    let rows = claim.rows("orders");
    for kind in ["best", "worst"] {
        let row = claim.row("orders", "kind", kind).unwrap();
        claim.agrees(&claim.figures[kind]["value"], row.value("value"));
        claim.agrees(&claim.figures[kind]["advantage"], row.value("advantage"));
        claim.agrees(&claim.figures[kind]["unfinished"], 1.0 - row.value("reached_rate"));
    }
    // No order in the table surely does better than the best.
    let best = number(&claim.figures["best"]["advantage"]);
    claim.holds(!rows.iter().any(|row| row.value("advantage_ci_low") > best + 1e-6));
}

pub(super) fn needed(claim: &Claim<'_>) {
    for id in ids(&claim.figures["skills"]) {
        let row = claim.row("needed", "skill", id).unwrap();
        claim.holds(row.value("advantage") > 1.1 || row.text("advantage").is_empty());
        claim.holds(row.text("policy").split('+').all(|bought| bought != id));
    }
}
