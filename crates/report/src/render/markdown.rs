//! A result as Markdown, for a pull request.

use bottomwell_document::{Result, printable};
use bottomwell_results::Outcome;
use itertools::Itertools;

use super::{case_lines, cell_text, tag};
use crate::{
    blocks::{Cell, Table},
    claims::{Claim, Weight},
    subjects::report,
    view::{ResultView, Room},
    words::shortened,
};

/// A comment on a pull request may have 65,536 characters.
pub(super) const MAX_BYTES: usize = 60_000;
const LONGEST_TEXT: usize = 600;

/// What the terminal's summary has, with the checks before the tables, and the warnings.
pub fn summary_markdown(outcome: &Outcome) -> Result<String> {
    let report = report(&ResultView::new(outcome, Room::TEXT))?;

    let mut parts = vec![format!("## {}", text(&report.title))];
    if let Some(conclusion) = &report.conclusion {
        parts.push(format!("**{}**", text(&conclusion.text())));
        parts.extend(details(&conclusion.details));
    }
    parts.push(table(&report.moves));
    parts.push(report.findings.iter().map(finding).join("\n"));

    parts.extend(report.warnings.iter().map(|warning| format!("> Warning: {}", text(warning))));
    if !report.checks.is_empty() {
        parts.push("### Checks".into());
        parts.extend(report.checks.iter().map(check));
    }
    for chapter in report.chapters.iter().filter(|chapter| chapter.tables().next().is_some()) {
        parts.extend([format!("### {}", text(&chapter.title)), chapter.size.clone()]);
        parts.extend(chapter.tables().map(table));
    }
    parts.push(report.caveat.into());
    parts.retain(|part| !part.is_empty());
    Ok(as_many_as_fit(&parts))
}

fn as_many_as_fit(parts: &[String]) -> String {
    let mut page = String::new();
    for (index, part) in parts.iter().enumerate() {
        if page.len() + part.len() > MAX_BYTES {
            let more = parts.len() - index;
            return format!("{page}{more} more parts are left out for their length; the report has them.\n");
        }
        page += &format!("{}\n\n", part.trim_end());
    }
    page
}

fn details(cases: &[Claim]) -> impl Iterator<Item = String> {
    case_lines(cases).map(|line| text(&line))
}

fn finding(claim: &Claim) -> String {
    let emphasis = if claim.weight == Weight::Flaw { "**" } else { "" };
    format!("- {emphasis}{}{emphasis}", text(claim.text()))
}

fn check(claim: &Claim) -> String {
    let cases: String = details(&claim.details).map(|line| format!("\n  - {line}")).collect();
    format!("- **{}** {}{cases}", tag(claim.weight), text(claim.text()))
}

pub(super) fn table(table: &Table) -> String {
    let cell = |cell: &Cell| match cell {
        Cell::Member { name, .. } => format!("&emsp;{}", text(name)),
        _ => text(&cell_text(cell)),
    };
    let mut part = String::new();
    if !table.is_empty() && !table.title.is_empty() {
        part += &format!("**{}**\n\n", text(&table.title));
    }
    if !table.rows.is_empty() {
        part += &format!("| {} |\n", table.header.iter().map(|heading| text(heading)).join(" | "));
        part += &format!("|{}\n", "---|".repeat(table.header.len()));
        part.extend(table.rows.iter().map(|row| format!("| {} |\n", row.iter().map(cell).join(" | "))));
        part += "\n";
    }
    part + &text(&table.note)
}

/// Users' text stays text: it opens no tag, link or cell, and mentions nobody.
pub(super) fn text(raw: &str) -> String {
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
