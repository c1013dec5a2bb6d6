//! How the result was made, and what looked unmeant.

use bottomwell_document::shell_line;
use bottomwell_results::{Manifest, Question, Topic};
use serde::Serialize;

use crate::{
    blocks::{Block, Cell, Chapter, Section, Table, keep_first},
    claims::{Claim, ClaimKind, Statement, Weight, at_most},
    words::shortened,
};

const MAX_REMARKS: usize = 200;
const MAX_CAPS: usize = 5;
const METHODS: [(&str, &str); 10] = [
    ("Means", "Student’s t interval over games, or over whole careers."),
    (
        "Shares",
        "Wilson’s score interval. Where runs share a career, the number of trials is reduced to match \
         their spread.",
    ),
    (
        "Rates a minute or a row",
        "The sum over all runs divided by the sum of their times or rows, with the delta method’s interval.",
    ),
    (
        "Differences",
        "Every variant plays the same seeds, so differences are paired. One is marked as a change only if \
         it survives Holm’s correction for all the comparisons in its experiment.",
    ),
    (
        "Time to break a wall",
        "Aalen-Johansen cumulative incidence from first reaching the wall. Running out of time is \
         censoring; topping out is a competing failure.",
    ),
    ("Milestones", "Percentiles over all careers, those that never got there included."),
    ("Repeat money", "What a run would pay without its walls’ rewards, which a career gets only once."),
    (
        "Income a minute",
        "Repeat money over the time of the runs and of the pauses between them. Skills are valued on it.",
    ),
    (
        "Exploits",
        "A tactic is played with the player’s own hands, on the same seeds as honest play, and on other seeds than \
         those that it was chosen on, at the usual pause between runs and at the quickest. It is an exploit if its whole interval lies above 1.1 times honest income.",
    ),
    (
        "Verdicts",
        "A check passes if its whole interval is within its bounds, fails if the whole interval is \
         outside them, and is otherwise unclear.",
    ),
];

#[derive(Serialize)]
struct Cap<'a> {
    warning: &'a str,
}

impl Statement for Cap<'_> {
    const KIND: ClaimKind = ClaimKind::Cap;

    fn words(&self) -> String {
        format!("An effect is lost to a cap. {}.", self.warning)
    }
}

/// The warnings of effects that are lost to a cap.
pub(super) fn findings(manifest: &Manifest) -> Vec<Claim> {
    let swallowed = manifest.warnings.iter().filter(|warning| warning.topic == Topic::CapSwallows);
    let claims = swallowed
        .filter_map(|warning| warning.text.lines().next())
        .map(|warning| Claim::of_the_result(Weight::Concern, &Cap { warning }).leading_to("method"));
    at_most(claims.collect(), MAX_CAPS, "caps", "the warnings")
}

pub(super) fn chapter(manifest: &Manifest) -> Chapter {
    let Manifest { program_version, players_version, .. } = manifest;
    let is_recorded = manifest.question == Question::Playtest;
    let has_outsiders =
        manifest.experiments.iter().flat_map(|it| &it.variants).any(|it| !it.outside.is_empty());
    let doubt =
        "An outside player may not repeat itself, so this command may not give the same figures again.";
    let data = shortened(&manifest.sources.join(" + "), 800);
    let mut details = vec![
        Block::note_if(has_outsiders && !is_recorded, doubt),
        Block::Command(shortened(&shell_line(&manifest.command), 10_000)),
        Block::Note(format!(
            "Bottomwell {program_version}, players version {players_version}. Data: {data}."
        )),
        Block::note_if(!manifest.folder.is_empty(), "The seeds and every value are in manifest.json."),
    ];
    let warnings = manifest.warnings.iter().map(|warning| format!("Warning: {warning}"));
    let mut remarks: Vec<_> =
        warnings.chain(manifest.notes.iter().map(|note| format!("Note: {note}"))).collect();
    details.push(Block::Note(keep_first(&mut remarks, MAX_REMARKS, Manifest::FILE)));
    details.extend(remarks.into_iter().map(Block::Quote));
    if !is_recorded {
        let rows = METHODS.map(|(name, method)| vec![Cell::text(name), Cell::text(method)]);
        let table = Table::new("", &["figure", "method"], rows.into());
        details.push(Block::Fold("How each figure is computed".into(), vec![Block::Table(table)]));
    }
    Chapter::of("method", "How this was made", Section { details, ..Section::default() })
}
