//! Every claim, read as a sceptic would: worked out again from the CSV files, with code that shares nothing with the
//! report's. The designs, the edits and the sample sizes are random.

mod audits;
mod careers;
mod cases;
mod checks;
mod claim;
mod moves;
mod players;
mod playtests;
mod skills;
mod tuning;
mod words;

use std::collections::BTreeMap;

use bottomwell_report::{ClaimKind, summary_json, summary_text};
use bottomwell_results::Folder;
use rayon::prelude::*;
use serde_json::Value as Json;

use self::{cases::Case, claim::Claim};
use crate::harness::*;

/// There is no arm for any other kind, so a new kind does not compile until it has a check.
fn check(claim: &Claim<'_>) {
    use ClaimKind::*;
    words::has_only_its_own_figures(claim);
    words::names_its_scope(claim);
    let check = match claim.kind {
        Shard => checks::shard,
        More => checks::more,
        Changes => checks::changes,
        HiddenEdit => checks::hidden_edit,
        Cap => checks::cap,
        Check => checks::check,
        CheckTally => checks::tally,
        ChecksFlipped => checks::flipped,
        Tuning => tuning::outcome,
        TuneSearch => tuning::search,
        TunePurpose => tuning::purpose,
        TuneConflict => tuning::conflict,
        BeyondNumbers => tuning::beyond_numbers,
        Move => moves::row,
        Effect => moves::effect,
        NoEffect => moves::no_effect,
        EffectTally => moves::tally,
        Disagreement => moves::disagreement,
        Halfway => moves::halfway,
        Levers => moves::levers,
        AverageRun => careers::average_run,
        TopOuts => careers::top_outs,
        MedianCareer => careers::median_career,
        Stall => careers::stall,
        Fallback => careers::fallback,
        Assumptions => players::assumptions,
        Quits => players::quits,
        ModelRange => players::model_range,
        ModelVerdicts => players::model_verdicts,
        Rhythm => careers::rhythm,
        FallsBehind => careers::falls_behind,
        PriceVerdict => careers::price_verdict,
        Unpriced => careers::unpriced,
        Buys => skills::buys,
        SkillVerdict => skills::verdict,
        Toll => skills::toll,
        Unbought => skills::unbought,
        CappedSkills => skills::capped,
        Flaws => audits::flaws,
        Exploit => audits::exploit,
        NoExploit => audits::no_exploit,
        DeadEnds => audits::dead_ends,
        Grind => audits::grind,
        HarmfulReward => audits::harmful_reward,
        Orders => audits::orders,
        Needed => audits::needed,
        SurpriseTally => playtests::tally,
        Surprise => playtests::surprise,
        Uncompared => playtests::uncompared,
        LeftOut => playtests::left_out,
        Pause => playtests::pause,
        Stops => playtests::stops,
        PassedUp => playtests::passed_up,
    };
    check(claim);
}

/// Plays the case with this number, checks all its claims, and gives the kind of each.
fn doubt(number: u64) -> Vec<ClaimKind> {
    let desk = Desk::new();
    let command = Case::new(number, &desk).command();
    let has_json = !command.starts_with("replay stats");
    let said = desk.judges(&format!("{command} --out out {}", if has_json { "--format json" } else { "" }));
    let outcome = Folder::open(&desk.path("out")).unwrap().read().unwrap();
    let summary = summary_json(&outcome).unwrap();
    let lists = ["answer", "findings", "moves", "verdicts"];
    if has_json {
        let printed: Json = serde_json::from_str(&said.out).unwrap();
        lists.iter().for_each(|list| assert_eq!(printed[list], summary[list], "case {number}: {command}"));
    }
    words::are_in_order(
        &summary["findings"],
        &summary_text(&outcome).unwrap(),
        &desk.read("out/report.html"),
    );

    let (manifest, origin) = (desk.json("out/manifest.json"), format!("case {number}: {command}"));
    let told = lists.iter().flat_map(|list| summary[list].as_array().unwrap());
    let with_cases =
        told.flat_map(|claim| [claim].into_iter().chain(claim["cases"].as_array().into_iter().flatten()));
    let claims = with_cases.map(|json| Claim::new(json, &desk, &manifest, &summary, &origin));
    claims.inspect(check).map(|claim| claim.kind).collect()
}

/// `SCEPTIC_CASES=FROM..TO` plays other cases, or more.
#[test]
fn every_claim_is_borne_out_by_the_tables() {
    let range = std::env::var("SCEPTIC_CASES").unwrap_or(format!("0..{}", 3 * Case::SCENES));
    let (from, to) = range.split_once("..").unwrap();
    let numbers = from.parse::<u64>().unwrap()..to.parse().unwrap();
    let outcomes: Vec<_> =
        numbers.into_par_iter().map(|it| (it, std::panic::catch_unwind(|| doubt(it)).ok())).collect();
    let failed: Vec<_> =
        outcomes.iter().filter(|(_, kinds)| kinds.is_none()).map(|(number, _)| number).collect();
    assert!(failed.is_empty(), "these cases have a false claim: {failed:?}");

    let mut seen = BTreeMap::new();
    outcomes
        .into_iter()
        .flat_map(|(_, kinds)| kinds)
        .flatten()
        .for_each(|kind| *seen.entry(kind).or_insert(0) += 1);
    println!("{} claims: {seen:?}", seen.values().sum::<u64>());
    let unseen: Vec<_> = ClaimKind::ALL.iter().filter(|kind| !seen.contains_key(kind)).collect();
    assert!(unseen.is_empty(), "no case made a claim of these kinds: {unseen:?}");
}
