//! Claims about what is assumed of the players, and about how much rests on that.

use std::collections::BTreeSet;

use super::claim::{Claim, items, number, text};
use crate::harness::Row;

pub(super) fn assumptions(claim: &Claim<'_>) {
    let players = &claim.stored().next().unwrap()["data"]["players"];
    let shops_its_own_way = claim.rows("summary")[0].is("policy", "own");
    let playing: BTreeSet<_> =
        claim.rows("members").iter().map(|row| row.text("member").to_owned()).collect();
    for name in playing {
        let told = items(&claim.figures["players"]).iter().find(|it| it["player"] == name.as_str());
        let (told, own) = (told.cloned().unwrap_or_default(), &players[&name]);
        claim.agrees(&told["patience_min"], number(&own["patience_min"]));
        claim.agrees(&told["halfway_min"], number(&own["learns"]["halfway_min"]));
        claim.holds(told["learns_towards"] == own["learns"]["towards"]);
        claim.holds(text(&told["policy"]) == if shops_its_own_way { text(&own["policy"]) } else { "" });
    }
}

/// It counts in `games.csv` the careers that end early, or after a lull as long as their player's patience.
pub(super) fn quits(claim: &Claim<'_>) {
    claim.holds_wherever_it_says(|claim| {
        let (games, data) = (claim.rows("games"), &claim.stored().next().unwrap()["data"]);
        let careers: Vec<_> = games.chunk_by(|a, b| a.text("campaign") == b.text("campaign")).collect();
        let span =
            |run: &Row| (run.value("duration_ms") + number(&data["career"]["between_runs_ms"])) / 60_000.0;
        let has_quit = |career: &&&[Row]| {
            let is_idle = |run: &&Row| run.text("bought").is_empty() && run.value("walls_broken") == 0.0;
            let lull: f64 = career.iter().rev().take_while(is_idle).map(span).sum();
            lull + 1e-9 >= number(&data["players"][career[0].text("member")]["patience_min"])
        };
        let quitters = careers.iter().filter(has_quit).count();
        claim.agrees(&claim.figures["share"]["value"], quitters as f64 / careers.len() as f64);
        let rows = claim.rows("quits");
        claim.holds(rows.iter().map(|row| row.value("careers")).sum::<f64>() == quitters as f64);
        let most = rows.iter().map(|row| row.value("careers")).fold(0.0, f64::max);
        let row = rows.iter().find(|row| row.value("careers") == most).unwrap();
        claim.agrees(&claim.figures["careers"], most);
        claim.agrees(&claim.figures["minutes_p50"], row.value("minutes_p50"));
        claim.holds(
            row.is("skill", text(&claim.figures["skill"]["id"]))
                && row.is("wall", text(&claim.figures["wall"]["id"])),
        );
        [quitters > 0; 2]
    });
}

pub(super) fn model_range(claim: &Claim<'_>) {
    for headline in items(&claim.figures["headlines"]) {
        let metric = text(&headline["metric"]);
        let row = claim.rows("robustness").into_iter().find(|row| row.is("metric", metric)).unwrap();
        ["value", "weaker", "stronger"].into_iter().for_each(|it| claim.agrees(&headline[it], row.value(it)));
        let elsewhere = match metric.split('.').nth(1) {
            Some(id) => claim.row("milestones", "id", id).unwrap().value("minutes_p50"),
            None => claim.row("summary", "metric", metric).unwrap().value("mean"),
        };
        claim.agrees(&headline["value"], elsewhere);
    }
}

pub(super) fn model_verdicts(claim: &Claim<'_>) {
    let names = |rows: &[Row]| rows.iter().map(|row| row.text("check").to_owned()).collect::<BTreeSet<_>>();
    let mut checks = claim.file("checks.csv");
    checks.retain(|row| row.is("experiment", claim.experiment));
    claim.counts("checks", names(&checks).len());
    let mut rows = claim.rows("robustness");
    for check in &checks {
        let is_it =
            |row: &Row| ["check", "variant", "verdict", "value"].iter().all(|it| row.is(it, check.text(it)));
        claim.holds(rows.iter().any(is_it));
    }
    rows.retain(|row| {
        !row.is("weaker_verdict", row.text("verdict")) || !row.is("stronger_verdict", row.text("verdict"))
    });
    claim.holds(
        names(&rows) == items(&claim.figures["turned"]).iter().map(|it| text(it).to_owned()).collect(),
    );
    claim.says_if(rows.is_empty(), "no verdict");
}
