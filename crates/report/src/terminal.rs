//! The short summary that a command prints.

use std::fmt::Write;

use bottomwell_document::{Result, printable};
use bottomwell_results::{Record, Results};

use crate::{
    change::changes_of,
    data::{Data, Figure, distinct},
    findings::{Weight, findings},
    words::{check_detail, percent, plain, signed},
};

/// The most variants or keys in a table; the files have the rest.
const MOST_ROWS: usize = 20;
const MOST_CHANGES: usize = 12;

/// The summary, with terminal codes for emphasis that the caller may strip.
pub fn summary_text(results: &Results) -> Result<String> {
    let (all, checks, mut text) = (Data::all(results)?, results.table("checks.csv")?, String::new());
    for data in &all {
        let name =
            if data.experiment.name.is_empty() { &results.manifest.title } else { &data.experiment.name };
        let _ = writeln!(text, "\x1b[1m{}\x1b[0m: {}", printable(name), data.size());
        let parts = [means(data), walls(data), careers(data), skills(data), sensitivity(data), changes(data)];
        parts.iter().filter(|part| !part.is_empty()).for_each(|part| text += &format!("{part}\n"));
    }
    for finding in findings(&results.manifest, &all, &checks)
        .iter()
        .filter(|it| it.weight == Weight::Concern)
        .take(MOST_ROWS)
    {
        let _ = writeln!(text, "\x1b[33m*\x1b[0m {}", printable(&finding.text));
    }
    for row in checks.rows() {
        let color =
            ["fail", "pass", "unclear"].iter().position(|it| *it == row.text("verdict")).unwrap_or(2) + 31;
        let _ = writeln!(
            text,
            "\x1b[{color}m{:<8}\x1b[0m{}\n        {}",
            row.text("verdict"),
            printable(row.text("check")),
            printable(&check_detail(row))
        );
    }
    if !checks.is_empty() {
        let [pass, fail, unclear] =
            ["pass", "fail", "unclear"].map(|verdict| checks.having("verdict", verdict).count());
        let _ = writeln!(text, "checks: {pass} pass, {fail} fail, {unclear} unclear");
    }
    Ok(text)
}

/// Aligned columns: the first `names` to the left, the rest to the right. Empty if there are no rows.
fn table(header: &[&str], names: usize, rows: Vec<Vec<String>>, left_out: usize) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let header = header.iter().map(|&it| it.to_owned()).collect();
    let lines: Vec<Vec<String>> = [header]
        .into_iter()
        .chain(rows)
        .map(|row: Vec<String>| row.iter().map(|it| printable(it).into()).collect())
        .collect();
    let widths: Vec<_> = (0..lines[0].len())
        .map(|i| lines.iter().map(|line| line[i].chars().count()).max().unwrap_or(0))
        .collect();
    let cell = |(i, (cell, &width)): (usize, (&String, &usize))| {
        if i < names { format!("  {cell:<width$}") } else { format!("  {cell:>width$}") }
    };
    let lines: Vec<_> = lines
        .iter()
        .map(|line| line.iter().zip(&widths).enumerate().map(cell).collect::<String>().trim_end().to_owned())
        .collect();
    let more =
        if left_out > 0 { format!("  … and {left_out} more in the CSV files\n") } else { String::new() };
    format!("\x1b[2m{}\x1b[0m\n{}\n{more}", lines[0], lines[1..].join("\n"))
}

fn or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "-".into())
}

fn with_margin(figure: Figure) -> String {
    figure.interval.map_or(plain(figure.value), |(low, high)| {
        let half = (high - low) / 2.0;
        let places = if half > 0.0 { (1.0 - half.log10().floor()).clamp(0.0, 4.0) as usize } else { 0 };
        if figure.value.abs() < 1e12 {
            format!("{:.places$} ±{half:.places$}", figure.value)
        } else {
            plain(figure.value)
        }
    })
}

/// A row for each variant, whose cells come from one row each of a table.
fn by_variant(
    data: &Data<'_>,
    source: &bottomwell_results::Table,
    key: &str,
    columns: &[(&str, &str)],
    cell: impl Fn(Record<'_>) -> Option<String>,
) -> String {
    let row = |label: &String| {
        let own: Vec<_> = source.having("variant", label).collect();
        let cells = columns.iter().map(|(_, wanted)| {
            or_dash(own.iter().find(|row| row.text(key) == *wanted).and_then(|&row| cell(row)))
        });
        [label.clone()].into_iter().chain(cells).collect()
    };
    let rows = data
        .labels
        .iter()
        .filter(|_| !source.is_empty() && !columns.is_empty())
        .take(MOST_ROWS)
        .map(row)
        .collect();
    let header: Vec<_> = ["variant"].into_iter().chain(columns.iter().map(|column| column.0)).collect();
    table(&header, 1, rows, data.labels.len().saturating_sub(MOST_ROWS))
}

fn means(data: &Data<'_>) -> String {
    let played = [
        ("money", "money"),
        ("lines", "lines"),
        ("depth", "depth"),
        ("ore/min", "ore_per_min"),
        ("coins/min", "coins_per_min"),
        ("top-outs", "top_out_rate"),
    ];
    let rows = [
        ("ore/row", "ore_per_row"),
        ("coins/row", "coins_per_row"),
        ("holes/row", "holes_per_row"),
        ("continuity", "continuity"),
    ];
    let columns = if matches!(data.experiment.kind, bottomwell_results::Kind::Rows { .. }) {
        &rows[..]
    } else {
        &played
    };
    by_variant(data, &data.summary, "metric", columns, |row| {
        Figure::mean(row)
            .map(|it| if row.text("metric") == "top_out_rate" { percent(it.value) } else { with_margin(it) })
    })
}

fn walls(data: &Data<'_>) -> String {
    let columns: Vec<_> = distinct(data.walls.rows().filter(|row| row.number("reached") > Some(0.0)), "wall")
        .into_iter()
        .filter(|_| !data.is_campaign())
        .take(6)
        .map(|id| (id, id))
        .collect();
    let text = by_variant(data, &data.walls, "wall", &columns, |row| {
        let median =
            row.number("median_clear_ms").map_or(String::new(), |ms| format!(", {:.1} s", ms / 1000.0));
        row.number("break_rate")
            .filter(|_| row.number("reached") > Some(0.0))
            .map(|rate| format!("{}{median}", percent(rate)))
    });
    if text.is_empty() {
        text
    } else {
        format!("  Walls: the share of all runs that broke each, and the median time to break it\n{text}")
    }
}

fn careers(data: &Data<'_>) -> String {
    let columns = [("first skill", "first_skill"), ("all walls", "all_walls"), ("all skills", "all_skills")];
    let text = by_variant(data, &data.milestones, "id", &columns, |row| {
        let [early, median, late] =
            ["run_p10", "run_p50", "run_p90"].map(|column| row.number(column).map(plain));
        Some(match median {
            Some(median) => {
                format!("{median} ({} to {})", or_dash(early), late.unwrap_or_else(|| "never".into()))
            }
            None => format!("{} get there", percent(row.number("reached_rate")?)),
        })
    });
    if text.is_empty() {
        text
    } else {
        format!("  Milestones: the median run (10th to 90th percentile)\n{text}")
    }
}

fn skills(data: &Data<'_>) -> String {
    let variant = |label: &str| {
        let rows = data.skill_values(label);
        let line = |contexts: &[Record<'_>]| {
            let cells = contexts.iter().flat_map(|&row| {
                [
                    or_dash(Figure::named(row, "gain").map(with_margin)),
                    or_dash(row.number("payback_runs").map(plain)),
                    row.text("verdict").into(),
                ]
            });
            [contexts[0].text("skill").into(), contexts[0].text("cost").into()]
                .into_iter()
                .chain(cells)
                .collect()
        };
        let header = ["skill", "cost", "bought first", "payback", "", "bought last", "payback", ""];
        format!(
            "  {}: repeat money gained in a run, and payback in runs\n{}",
            printable(label),
            table(&header, 1, rows.chunks_exact(2).map(line).collect(), 0)
        )
    };
    distinct(data.skills.rows(), "variant")
        .into_iter()
        .take(MOST_ROWS)
        .map(variant)
        .collect::<Vec<_>>()
        .join("\n")
}

fn sensitivity(data: &Data<'_>) -> String {
    let variant = |label: &str| {
        let rows: Vec<_> = data.sensitivity.having("variant", label).collect();
        let line = |&row: &Record<'_>| {
            let sides = ["down", "up"].map(|side| {
                [
                    row.text(&format!("{side}_value")).into(),
                    or_dash(Figure::named(row, &format!("{side}_diff")).map(with_margin)),
                ]
            });
            let verdict = if row.text("changed") == "true" { "" } else { "noise" };
            [row.text("key").into(), row.text("value").into()]
                .into_iter()
                .chain(sides.concat())
                .chain([verdict.into()])
                .collect()
        };
        let header = ["key", "now", "down to", "effect", "up to", "effect", ""];
        let lines = table(
            &header,
            1,
            rows.iter().take(MOST_ROWS).map(line).collect(),
            rows.len().saturating_sub(MOST_ROWS),
        );
        format!(
            "  {}: effects on {}, which is {}\n{lines}",
            printable(label),
            printable(rows[0].text("metric")),
            or_dash(rows[0].number("base").map(plain))
        )
    };
    distinct(data.sensitivity.rows(), "variant")
        .into_iter()
        .take(MOST_ROWS)
        .map(variant)
        .collect::<Vec<_>>()
        .join("\n")
}

fn changes(data: &Data<'_>) -> String {
    let compared: Vec<_> = data
        .labels
        .iter()
        .take(MOST_ROWS)
        .filter(|_| !data.summary.is_empty())
        .filter_map(|it| Some((it, data.baseline_of(it)?)))
        .collect();
    let variant = |&(label, baseline): &(&String, &str)| {
        let changes = changes_of(data, label);
        if changes.is_empty() {
            return format!("  {label} against {baseline}: nothing moved by more than noise\n");
        } else if compared.len() > 3 {
            let moved: Vec<_> = changes.iter().map(|it| format!("{} {}", it.metric, it.size())).collect();
            return format!(
                "  {label} against {baseline}: {}\n",
                printable(&crate::words::listed(&moved, 3))
            );
        }
        let rows = changes
            .iter()
            .take(MOST_CHANGES)
            .map(|it| vec![it.metric.clone(), it.size(), it.diff.spelt(signed)])
            .collect();
        let lines = table(
            &["changed", "by", "difference (95% interval)"],
            1,
            rows,
            changes.len().saturating_sub(MOST_CHANGES),
        );
        format!("  {label} against {baseline}; metrics not marked as changed are within noise\n{lines}")
    };
    compared.iter().map(variant).collect()
}
