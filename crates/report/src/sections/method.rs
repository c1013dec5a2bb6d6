//! The verdicts, and how the result was made.

use bottomwell_results::{Manifest, Table};
use maud::{Markup, html};

use crate::{
    data::Figure,
    words::{bounds, precise, shell_line, shortened},
};

const MOST_CHECKS: usize = 200;
/// Data and changes that are longer than this are left to the manifest.
const MOST_DATA_BYTES: usize = 60_000;

const METHODS: [(&str, &str); 8] = [
    ("Means", "Student’s t interval over games. In a campaign, each whole career is one observation."),
    (
        "Shares",
        "Wilson’s score interval. Where runs share a career, the number of trials is reduced to match their spread.",
    ),
    (
        "Rates a minute or a row",
        "The sum over all runs divided by the sum of their times or rows, with the delta method’s interval.",
    ),
    (
        "Differences",
        "Every variant plays the same seeds, so differences are paired. One is marked as a change only if it survives Holm’s correction for all the comparisons in its experiment.",
    ),
    (
        "Broken over time",
        "Aalen-Johansen cumulative incidence from first reaching the wall. Running out of time is censoring; topping out is a competing failure.",
    ),
    ("Milestones", "Percentiles over all careers, those that never got there included."),
    (
        "Repeat money",
        "What a run would pay without its walls’ rewards, which a career gets only once. Skills are valued on it.",
    ),
    (
        "Verdicts",
        "A check passes if its whole interval is within its bounds, fails if the whole interval is outside them, and is otherwise unclear.",
    ),
];

pub(crate) fn checks(checks: &Table) -> Markup {
    let mut rows: Vec<_> = checks.rows().collect();
    rows.sort_by_key(|row| ["fail", "unclear", "pass"].iter().position(|it| *it == row.text("verdict")));
    let text = |text: &str| shortened(text, 300);
    html! { @if !rows.is_empty() { section #checks {
        h2 { "Checks" }
        div.scroll { table.checks {
            thead { tr { th { "Verdict" } th { "Check" } th { "Value" } th { "Must be" } } }
            tbody { @for &row in rows.iter().take(MOST_CHECKS) { tr {
                td { span class={ "tag " (row.text("verdict")) } { (row.text("verdict")) } }
                th { (text(row.text("check"))) small { (text(&[row.text("metric"), "in", row.text("variant"), row.text("against")].join(" "))) } }
                td { (Figure::of(row, "value", "ci").map_or("none".into(), |it| it.spelt(precise))) small { (row.text("note")) } }
                td { (bounds(row)) }
            } } }
        } }
        @if rows.len() > MOST_CHECKS { p.note { (rows.len() - MOST_CHECKS) " more are in checks.csv." } }
    } } }
}

pub(crate) fn method(manifest: &Manifest) -> Markup {
    let mut room = MOST_DATA_BYTES;
    let mut listings = Vec::new();
    for (i, experiment) in manifest.experiments.iter().enumerate() {
        let changes = experiment.variants.iter().flat_map(|it| {
            it.changes.iter().map(|(place, value)| format!("{}: {place} = {value}\n", it.label))
        });
        let data = match manifest.experiments[..i].iter().find(|earlier| earlier.data == experiment.data) {
            Some(earlier) => format!("The same as for {}.\n", earlier.name),
            None => bottomwell_document::flatten(&experiment.data)
                .iter()
                .map(|(key, value)| format!("{key} = {value}\n"))
                .collect(),
        };
        let text = changes.chain([data]).collect::<Vec<_>>().concat();
        let fits = text.len() <= room;
        room -= if fits { text.len() } else { 0 };
        listings.push((
            experiment,
            if fits { text } else { "Too long for this page: see manifest.json.".into() },
        ));
    }
    html! { section #method {
        h2 { "How this was made" }
        pre.command { (shortened(&shell_line(&manifest.command), 10_000)) }
        p { "Bottomwell " (manifest.program_version) ", players version " (manifest.players_version) ". Data: " (shortened(&manifest.sources.join(" + "), 2000)) "." }
        @for (experiment, text) in listings {
            details {
                summary { "Seeds, differences between variants and resolved data" @if !experiment.name.is_empty() { ": " (experiment.name) } }
                pre { "seeds = " (shortened(&serde_json::json!(experiment.seeds).to_string(), 500)) "\n" (text) }
            }
        }
        @if !manifest.warnings.is_empty() {
            h3 { "Warnings" }
            @for warning in manifest.warnings.iter().take(50) { pre.warning { (shortened(warning, 1000)) } }
        }
        h3 { "How each figure is computed" }
        dl.methods { @for (name, text) in METHODS { dt { (name) } dd { (text) } } }
    } }
}
