//! A result as Markdown, for a pull request.

use bottomwell_document::printable;
use bottomwell_results::Outcome;
use itertools::Itertools;

use crate::{
    data::ExperimentView,
    findings::{Weight, findings},
    review::{self, KEY_TO_SHIFTS, Table},
    words::shortened,
};

/// A comment on a pull request may have 65,536 characters.
const MOST_BYTES: usize = 60_000;
const LONGEST_TEXT: usize = 400;

/// The keys that changed, the checks, and each shift against the baseline; or else the findings.
pub fn summary_markdown(outcome: &Outcome) -> String {
    let all = ExperimentView::all(outcome);
    let shifts: Vec<_> = all.iter().flat_map(review::shifts).collect();
    let mut blocks = vec![format!("## {}", text(&outcome.manifest.title))];
    let (flaws, mut rest): (Vec<_>, Vec<_>) =
        findings(outcome, &all).into_iter().partition(|it| it.fact.place().0 == Weight::Flaw);
    blocks.extend(flaws.iter().map(|flaw| format!("**{}**", text(&flaw.text()))));
    if outcome.has_regressed() {
        blocks.push("**A check has a worse verdict than it had.**".into());
    }
    blocks.extend(review::changed_keys(outcome).iter().chain(&review::checks(outcome)).map(table));
    blocks.extend(
        outcome
            .manifest
            .warnings
            .iter()
            .map(|it| format!("> Warning: {}", text(it.lines().next().unwrap_or_default()))),
    );
    rest.retain(|finding| shifts.is_empty() || finding.is_of_an_audit());
    blocks.extend(rest.iter().map(|finding| format!("- {}", text(&finding.text()))));
    if !shifts.is_empty() {
        blocks.push(KEY_TO_SHIFTS.into());
        blocks.extend(shifts.iter().map(table));
    }

    let mut page = String::new();
    for (index, block) in blocks.iter().enumerate() {
        if page.len() + block.len() > MOST_BYTES {
            return page
                + &format!(
                    "{} more parts are left out for their length; the report has them.\n",
                    blocks.len() - index
                );
        }
        page += &format!("{}\n\n", block.trim_end());
    }
    page
}

fn table(table: &Table) -> String {
    let line = |cells: &[String]| format!("| {} |\n", cells.iter().map(|cell| text(cell)).join(" | "));
    let mut block = format!("### {}\n\n", text(&table.title));
    if !table.rows.is_empty() {
        block += &line(&table.header);
        block += &format!("|{}\n", "---|".repeat(table.header.len()));
        block.extend(table.rows.iter().map(|row| line(row)));
        block += "\n";
    }
    block + &text(&table.note)
}

/// Users' text stays text: it opens no tag, link or cell, and mentions nobody.
fn text(raw: &str) -> String {
    let letters: Vec<_> = printable(&shortened(raw, LONGEST_TEXT)).chars().collect();
    let is_within_a_word = |at: usize| {
        at > 0
            && letters[at - 1].is_alphanumeric()
            && letters.get(at + 1).is_some_and(|c| c.is_alphanumeric())
    };
    let escaped = |(at, &letter): (usize, &char)| match letter {
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '@' => "@\u{200b}".into(),
        '_' if is_within_a_word(at) => "_".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    letters.iter().enumerate().map(escaped).collect()
}
