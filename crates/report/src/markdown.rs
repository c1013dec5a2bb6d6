//! A result as Markdown, for a pull request.

use bottomwell_document::printable;
use bottomwell_results::Outcome;
use itertools::Itertools;

use crate::{
    comparison::{Move, moves_in_words},
    conclusion::Conclusion,
    data::ExperimentView,
    findings::{Finding, MOST_LEADING, Weight, findings},
    review::{self, KEY_TO_SHIFTS, Table},
    rhythm::prices_or_changed_keys,
    words::{counted, shortened},
};

/// A comment on a pull request may have 65,536 characters.
const MOST_BYTES: usize = 60_000;
const LONGEST_TEXT: usize = 600;

/// The conclusion, the leading findings, the values that changed, the checks, and each shift against the baseline.
pub fn summary_markdown(outcome: &Outcome) -> String {
    let all = ExperimentView::all(outcome);
    let shifts: Vec<_> = all.iter().flat_map(review::shifts).collect();
    let mut blocks = vec![format!("## {}", text(&outcome.manifest.title))];
    let moves = Move::all(outcome, &all);
    if let Some(Conclusion { headline, details, .. }) = Conclusion::of(outcome, &all, &moves) {
        blocks.push(format!("**{}**", text(&headline)));
        blocks.extend(moves_in_words(&moves).iter().chain(&details).map(|it| text(it)));
    }
    let mut found = findings(outcome, &all);
    // The table of checks has those.
    found.retain(|finding| finding.weight() != Weight::Failure);
    let item = |finding: &Finding<'_>| match text(&finding.text()) {
        flaw if finding.weight() == Weight::Flaw => format!("- **{flaw}**"),
        other => format!("- {other}"),
    };
    blocks.extend((!found.is_empty()).then(|| found.iter().take(MOST_LEADING).map(item).join("\n")));
    if found.len() > MOST_LEADING {
        blocks.push(format!(
            "The report has {} as well.",
            counted(found.len() - MOST_LEADING, "lesser finding")
        ));
    }
    let changes = prices_or_changed_keys(outcome);
    blocks.extend(changes.iter().chain(&review::checks(outcome, &all)).map(table));
    let first_lines = outcome.manifest.warnings.iter().filter_map(|warning| warning.lines().next());
    blocks.extend(first_lines.map(|line| format!("> Warning: {}", text(line))));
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
