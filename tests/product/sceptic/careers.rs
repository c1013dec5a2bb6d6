//! Claims about runs, careers and prices. Where it can, this counts in `games.csv` itself.

use std::collections::BTreeSet;

use super::claim::{Claim, ids, items, number, text};
use crate::harness::{Row, total};

fn careers_among(rows: &[Row]) -> BTreeSet<&str> {
    rows.iter().map(|row| row.text("campaign")).collect()
}

pub(super) fn average_run(claim: &Claim<'_>) {
    let games = claim.rows("games");
    let minutes = total(&games, "duration_ms") / 60_000.0;
    for (figure, column, divisor) in [
        ("money", "money", games.len() as f64),
        ("depth", "depth", games.len() as f64),
        ("ore_per_min", "ore", minutes),
        ("coins_per_min", "coins", minutes),
    ] {
        claim.agrees(&claim.figures[figure], total(&games, column) / divisor);
    }
}

pub(super) fn top_outs(claim: &Claim<'_>) {
    claim.holds_wherever_it_says(|claim| {
        let games = claim.rows("games");
        let topped =
            games.iter().filter(|row| ["block_out", "lock_out", "buried"].contains(&row.text("end")));
        let share = topped.count() as f64 / games.len() as f64;
        claim.agrees(&claim.figures["share"]["value"], share);
        [claim.row("summary", "metric", "top_out_rate").unwrap().value("ci_low") > 0.5, share >= 0.5]
    });
}

pub(super) fn stall(claim: &Claim<'_>) {
    claim.holds_wherever_it_says(|claim| {
        let (wall, games) = (text(&claim.figures["wall"]["id"]), claim.rows("games"));
        let careers = careers_among(&games);
        let mut meetings = claim.rows("walls");
        meetings.retain(|row| row.is("wall", wall) && careers.contains(row.text("campaign")));
        claim.counts("careers", careers.len());
        claim.counts("meetings", meetings.len());
        meetings.retain(|row| row.is("outcome", "broken"));
        let share = careers_among(&meetings).len() as f64 / careers.len() as f64;
        claim.agrees(&claim.figures["share"]["value"], share);
        [claim.row("milestones", "id", wall).unwrap().value("reached_rate_ci_high") < 0.5, share <= 0.5]
    });
    claim.says_if(claim.figures["share"]["value"] == 0.0, "none of the");
}

pub(super) fn median_career(claim: &Claim<'_>) {
    for goal in items(&claim.figures["goals"]) {
        let row = claim.row("milestones", "id", text(&goal["metric"]).split('.').nth(1).unwrap()).unwrap();
        claim.agrees(&goal["median"], row.value("minutes_p50"));
        claim.agrees(&goal["reached_rate"], row.value("reached_rate"));
        claim.holds(goal["median"].is_null() == (row.value("reached_rate") < 0.5));
        claim.says_if(row.value("reached_rate") < 1.0, &format!("% {}", text(&goal["deed"])));
    }
}

/// Those who fell back play just what they do under `cheapest`.
pub(super) fn fallback(claim: &Claim<'_>) {
    let cheapest = claim.variant.replace("best_payback", "cheapest");
    for player in items(&claim.figures["players"]).iter().map(text) {
        let [own, other] = [claim.variant, &cheapest].map(|variant| {
            let games = Claim { variant, member: player, ..*claim }.rows("games");
            games.iter().map(|row| [row.text("money"), row.text("bought")].join(" ")).collect::<Vec<_>>()
        });
        claim.holds(own == other);
    }
    claim.holds(items(&claim.figures["players"]).len() == claim.rows("fallbacks").len());
}

pub(super) fn rhythm(claim: &Claim<'_>) {
    let (prices, in_minutes) = (claim.file("prices.csv"), claim.figures["unit"] == "minute");
    let off = |row: &Row| {
        if in_minutes {
            row.value("minutes_p50") - row.value("minute")
        } else {
            row.value("run_p50") - row.value("run").ceil()
        }
    };
    let unmade = prices.iter().filter(|row| off(row).is_nan()).count();
    let furthest = prices.iter().map(|row| off(row).abs()).fold(0.0, f64::max);
    claim.counts("purchases", prices.len());
    claim.counts("unmade", unmade);
    claim.agrees(&claim.figures["off"], furthest);
    let allowed = 2.0 * number(&claim.manifest["question"]["every"]).max(1.0);
    claim.says_if(!prices.is_empty() && unmade == 0 && furthest <= allowed, "career keeps the rhythm");
}

pub(super) fn falls_behind(claim: &Claim<'_>) {
    let share =
        claim.row("milestones", "id", text(&claim.figures["milestone"])).unwrap().value("reached_rate");
    claim.agrees(&claim.figures["reached_rate"], share);
    claim.holds(share < 0.5);
}

pub(super) fn price_verdict(claim: &Claim<'_>) {
    let rows =
        claim.file("prices.csv").into_iter().filter(|row| claim.figures["verdict"] == row.text("verdict"));
    let told = items(&claim.figures["purchases"])
        .iter()
        .map(|it| (text(&it["skill"]["id"]).to_owned(), number(&it["rank"])));
    claim.holds(told.eq(rows.map(|row| (row.text("skill").to_owned(), row.value("rank")))));
}

pub(super) fn unpriced(claim: &Claim<'_>) {
    let (prices, values) = (claim.file("prices.csv"), claim.desk.read("out/priced.toml"));
    let is_left_alone =
        |id: &str| prices.iter().all(|row| !row.is("skill", id)) && !values.contains(&format!("skills.{id}"));
    claim.holds(ids(&claim.figures["skills"]).into_iter().all(is_left_alone));
}
