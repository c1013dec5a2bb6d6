//! How the result was made.

use bottomwell_document::shell_line;
use bottomwell_results::Manifest;
use maud::{Markup, html};

use super::fold;
use crate::words::shortened;

const MOST_REMARKS: usize = 200;

const METHODS: [(&str, &str); 10] = [
    ("Means", "Student’s t interval over games. In a campaign, each whole career is one observation."),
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
         those that it was chosen on. It is an exploit if its whole interval lies above 1.1 times honest income.",
    ),
    (
        "Verdicts",
        "A check passes if its whole interval is within its bounds, fails if the whole interval is \
         outside them, and is otherwise unclear.",
    ),
];

pub(crate) fn method(manifest: &Manifest) -> Markup {
    html! {
        section #method {
            h2 { "How this was made" }
            @if manifest.experiments.iter().flat_map(|it| &it.variants).any(|it| !it.outside.is_empty()) {
                p { "An outside player may not repeat itself, so this command may not give the same figures again." }
            }
            @if !manifest.command.is_empty() { pre.command { (shortened(&shell_line(&manifest.command), 10_000)) } }
            p {
                "Bottomwell " (manifest.program_version) ", players version " (manifest.players_version)
                ". Data: " (shortened(&manifest.sources.join(" + "), 2000)) "."
                @if !manifest.folder.is_empty() { " The seeds and every value are in manifest.json." }
            }
            (remarks("Warnings", &manifest.warnings))
            (remarks("Notes", &manifest.notes))
            (fold("How each figure is computed", false, &html! {
                dl.methods { @for (name, text) in METHODS { dt { (name) } dd { (text) } } }
            }))
        }
    }
}

fn remarks(title: &str, texts: &[String]) -> Markup {
    html! {
        @if !texts.is_empty() { h3 { (title) } }
        @for text in texts.iter().take(MOST_REMARKS) { pre.warning { (shortened(text, 1000)) } }
        @if texts.len() > MOST_REMARKS { p.note { (texts.len() - MOST_REMARKS) " more are in manifest.json." } }
    }
}
