//! The summary that a command prints.

use anstyle::{AnsiColor, Style};
use bottomwell_document::{Result, printable};
use bottomwell_results::Outcome;
use comfy_table::{CellAlignment, presets::NOTHING};

use super::{case_lines, cell_text, tag};
use crate::{
    blocks::{Cell, Chapter, Table},
    claims::{Claim, Conclusion, Weight},
    subjects::report,
    view::{ResultView, Room},
};

/// The summary, with terminal codes for emphasis that the caller may strip.
pub fn summary_text(outcome: &Outcome) -> Result<String> {
    let report = report(&ResultView::new(outcome, Room::TEXT))?;

    let mut answer: String = report.conclusion.iter().map(conclusion).collect();
    if !report.moves.is_empty() {
        answer += &format!("\n{}\n", table(&report.moves));
    }
    answer.extend(report.findings.iter().map(finding));

    let mut parts = vec![answer];
    parts.extend(report.chapters.iter().map(chapter));
    parts.push(report.checks.iter().map(check).collect());
    parts.retain(|part| !part.is_empty());
    Ok(parts.join("\n"))
}

fn color_of(weight: Weight) -> Style {
    match weight {
        Weight::Flaw | Weight::Fail => AnsiColor::Red.on_default(),
        Weight::Unclear | Weight::Concern | Weight::LesserConcern => AnsiColor::Yellow.on_default(),
        Weight::Pass => AnsiColor::Green.on_default(),
        Weight::Effect | Weight::Note | Weight::Old => Style::new(),
    }
}

fn details(cases: &[Claim], indent: &str) -> String {
    case_lines(cases).map(|line| format!("{indent}{}\n", printable(&line))).collect()
}

fn conclusion(conclusion: &Conclusion) -> String {
    let style = color_of(conclusion.weight()).bold();
    format!("{style}{}{style:#}\n{}", printable(&conclusion.text()), details(&conclusion.details, "  "))
}

/// A flaw has the command that shows it too.
fn finding(claim: &Claim) -> String {
    let style = color_of(claim.weight);
    let mark = match claim.weight {
        Weight::Flaw | Weight::Fail => "!",
        Weight::Concern | Weight::LesserConcern => "*",
        _ => "-",
    };
    let mut text = format!("{style}{mark}{style:#} {}\n", printable(claim.text()));
    if let (Weight::Flaw, Some(command)) =
        (claim.weight, claim.game.as_ref().and_then(|game| game.command.as_ref()))
    {
        text.extend(command.lines().map(|line| format!("    {}\n", printable(line))));
    }
    text
}

fn check(claim: &Claim) -> String {
    let style = color_of(claim.weight);
    format!(
        "{style}{:<8}{style:#}{}\n{}",
        tag(claim.weight),
        printable(claim.text()),
        details(&claim.details, "        ")
    )
}

fn chapter(chapter: &Chapter) -> String {
    let tables: Vec<_> = chapter.tables().map(table).collect();
    if tables.is_empty() {
        return String::new();
    }
    let bold = Style::new().bold();
    let size = if chapter.size.is_empty() { String::new() } else { format!(": {}", chapter.size) };
    format!("{bold}{}{bold:#}{size}\n{}", printable(&chapter.title), tables.join("\n"))
}

pub(super) fn table(table: &Table) -> String {
    let cell = |cell: &Cell| match cell {
        Cell::Named { id, .. } | Cell::Variant { id, .. } => id.clone(),
        _ => cell_text(cell),
    };
    let rows: Vec<Vec<_>> = table.rows.iter().map(|row| row.iter().map(cell).collect()).collect();
    let line = |text: &str| {
        if text.is_empty() || table.is_empty() { String::new() } else { format!("  {}\n", printable(text)) }
    };
    line(&table.title) + &text_table(&table.header, &rows) + &line(&table.note)
}

/// A table with its first column to the left and the rest to the right. Empty if there are no rows.
pub fn text_table(header: &[impl AsRef<str>], rows: &[Vec<String>]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut table = comfy_table::Table::new();
    table.load_style(NOTHING).set_header(header.iter().map(|cell| printable(cell.as_ref())));
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        column.set_cell_alignment(if index == 0 { CellAlignment::Left } else { CellAlignment::Right });
    }
    let text = table.trim_fmt();
    let (header, body) = text.split_once('\n').unwrap_or_default();
    let dim = Style::new().dimmed();
    format!("{dim}{header}{dim:#}\n{body}\n")
}
