//! Claims about a search for values, against its trials.

use bottomwell_report::ClaimKind;

use super::{
    checks::judged,
    claim::{Claim, items, number, text},
};
use crate::harness::Row;

fn verdict<'a>(trial: &'a Row, check: &str) -> &'a str {
    trial.text(&format!("{check}: verdict"))
}

fn keys(trial: &Row) -> Vec<&String> {
    trial.0.keys().filter(|column| column.contains('.') && !column.contains('[')).collect()
}

/// The trial of the values in `tuned.toml`.
fn chosen(claim: &Claim<'_>) -> Row {
    let (trials, file) = (claim.file("trials.csv"), claim.desk.read("out/tuned.toml"));
    let value_of = |key: &str| {
        let written = file.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "));
        written.map_or(trials[0].text(key), |value| value.trim_matches('"')).to_owned()
    };
    let values: Vec<_> = keys(&trials[0]).into_iter().map(|key| (key.clone(), value_of(key))).collect();
    trials.into_iter().find(|trial| values.iter().all(|(key, value)| trial.is(key, value))).unwrap()
}

pub(super) fn outcome(claim: &Claim<'_>) {
    claim.counts("trials", claim.file("trials.csv").len());
    let is_met =
        judged(claim).iter().all(|row| row.is("verdict", "pass")) && chosen(claim).is("stage", "confirmed");
    claim.says_if(!is_met, "Tuning failed");
    let values = claim.desk.read("out/tuned.toml");
    claim.holds(items(&claim.figures["changes"]).iter().all(|it| values.contains(text(&it["key"]))));
}

pub(super) fn search(claim: &Claim<'_>) {
    let trials = claim.file("trials.csv");
    let keys = keys(&trials[0]);
    claim.counts("keys", keys.len());
    let is_moved = |key: &&&String| trials.iter().any(|row| row.text(key) != trials[0].text(key));
    claim.counts("moved", keys.iter().filter(is_moved).count());
    let has_failed = items(&claim.summary["answer"])
        .iter()
        .any(|it| it["kind"] == serde_json::json!(ClaimKind::Tuning) && it["figures"]["is_met"] == false);
    claim.says_if(!has_failed, "confirmed");
    let [played, passed] = ["samples", "passed"].map(|figure| number(&claim.figures[figure]));
    claim.holds(passed <= played && (has_failed || passed >= 1.0));
    claim.says_if(!has_failed && passed < played, &format!("{passed} of {played} other samples"));
    claim.holds(claim.figures["has_room"] == false || played - passed <= 1.0);
    claim.says_if(!has_failed && claim.figures["has_room"] == false, "no room");
}

/// The values are among those chosen. If they are for a check, it read otherwise in some trial without them.
pub(super) fn purpose(claim: &Claim<'_>) {
    let (check, chosen) = (claim.figures["check"].as_str(), chosen(claim));
    claim.says_if(check.is_none(), "the exploit");
    for change in items(&claim.figures["changes"]) {
        let key = text(&change["key"]);
        claim.holds(claim.desk.read("out/tuned.toml").contains(key));
        let differs = |trial: &Row| {
            trial.text(key) != chosen.text(key)
                && check.is_none_or(|check| trial.text(check) != chosen.text(check))
        };
        claim.holds(claim.file("trials.csv").iter().any(differs));
    }
}

pub(super) fn conflict(claim: &Claim<'_>) {
    let checks: Vec<_> = items(&claim.figures["checks"]).iter().map(text).collect();
    let trials = claim.file("trials.csv");
    let passes_all_but = |left_out: &str| {
        trials
            .iter()
            .any(|trial| checks.iter().all(|check| *check == left_out || verdict(trial, check) == "pass"))
    };
    claim.holds(checks.len() > 1 && !passes_all_but("") && checks.iter().all(|check| passes_all_but(check)));
}

/// It does not pass with the chosen values, and nor does it with any one of them changed.
pub(super) fn beyond_numbers(claim: &Claim<'_>) {
    let (check, chosen) = (text(&claim.figures["check"]), chosen(claim));
    let is_near =
        |trial: &&Row| keys(trial).into_iter().filter(|key| trial.text(key) != chosen.text(key)).count() < 2;
    claim.holds(claim.file("trials.csv").iter().filter(is_near).all(|trial| verdict(trial, check) != "pass"));
}
