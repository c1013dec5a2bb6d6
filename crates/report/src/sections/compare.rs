//! Variants against one another: along one key, across two, and against the baseline.

use std::collections::HashMap;

use bottomwell_results::Record;
use maud::Markup;

use super::{Shown, grid};
use crate::{
    chart::{Axis, COLORS, Dot, Line, Shape, dots, figure, heat_map, lines},
    data::{Figure, distinct},
};

const MOST_KEYS: usize = 15;
const FIXED_AXES: [&str; 4] = ["player", "skills", "policy", "design"];

/// The metrics that are compared, each with its axis.
fn metrics(shown: &Shown<'_>) -> [(&'static str, Axis<'static>); 4] {
    if shown.data.summary.having("metric", "money").next().is_some() {
        let top_outs = Axis::share("runs that top out");
        [
            ("money", Axis::new("money a run")),
            ("depth", Axis::new("depth (rows)")),
            ("ore", Axis::new("ore cells a run")),
            ("top_out_rate", top_outs),
        ]
    } else {
        let [ore, coins, holes] = ["ore cells a row", "coins a row", "holes a row"].map(Axis::new);
        [
            ("ore_per_row", ore),
            ("coins_per_row", coins),
            ("holes_per_row", holes),
            ("continuity", Axis::share("rows that continue a hole")),
        ]
    }
}

pub(super) fn comparisons(shown: &Shown<'_>) -> Markup {
    let (summary, axes) = (&shown.data.summary, &shown.data.experiment.axes);
    let changing: Vec<_> =
        axes.iter().map(String::as_str).filter(|axis| distinct(summary.rows(), axis).len() > 1).collect();
    let keys: Vec<_> = changing.iter().copied().filter(|axis| !FIXED_AXES.contains(axis)).collect();
    let rest: Vec<_> =
        changing.iter().copied().filter(|axis| !keys.iter().take(2).any(|key| key == axis)).collect();
    let group = |row: Record<'_>| {
        rest.iter().map(|axis| format!("{axis}={}", row.text(axis))).collect::<Vec<_>>().join(" ")
    };

    let moves = |(metric, _): &(&str, Axis<'_>)| {
        *metric != "top_out_rate" || distinct(summary.having("metric", metric), "mean").len() > 1
    };
    let along_keys = metrics(shown).into_iter().filter(moves).map(|(metric, axis)| {
        let (rows, source) =
            (summary.having("metric", metric), shown.source("summary", "mean", &format!("metric={metric}")));
        match keys[..] {
            [key] if rows.clone().all(|row| row.number(key).is_some()) => {
                let chart = lines(
                    Axis::new(key).tight(),
                    axis.tight(),
                    Shape::Dotted,
                    lines_along(key, rows, group, shown),
                );
                figure(&format!("{metric} by {key}"), "", &source, chart)
            }
            [x, y, ..] => {
                let first = rows.clone().next().map(group).unwrap_or_default();
                let rows = rows.filter(|&row| group(row) == first);
                let (xs, ys) = (distinct(rows.clone(), x), distinct(rows.clone(), y));
                let place = |values: &[&str], value| values.iter().position(|it| *it == value);
                let cells = rows.filter_map(|row| {
                    Some((
                        place(&xs, row.text(x))?,
                        place(&ys, row.text(y))?,
                        row.text("variant"),
                        Figure::mean(row)?,
                    ))
                });
                let note = if first.is_empty() { String::new() } else { format!("With {first}.") };
                figure(
                    &format!("Mean {metric}"),
                    &note,
                    &source,
                    heat_map((x, &xs), (y, &ys), &cells.collect::<Vec<_>>()),
                )
            }
            _ => Markup::default(),
        }
    });
    let differences = metrics(shown).into_iter().filter(moves).map(|(metric, axis)| {
        let rows = summary.having("metric", metric);
        let sure: Vec<_> =
            rows.clone().filter(|row| row.text("changed") == "true").map(|row| row.text("variant")).collect();
        let all = shown.dots(rows, |row| Figure::named(row, "diff"));
        let all: Vec<_> =
            all.into_iter().map(|dot| Dot { faint: !sure.contains(&dot.variant.as_str()), ..dot }).collect();
        let chart = dots(Axis { title: &format!("difference in {}", axis.title), ..axis }, &all);
        let note = "Paired by seed. A hollow dot may be noise.";
        figure(
            &format!("Change in {metric} against the baseline"),
            note,
            &shown.source("summary", "diff", &format!("metric={metric}")),
            chart,
        )
    });
    grid(along_keys.chain(differences))
}

/// A line for each group of variants that differ only in the key, in the colour of its first
/// unless two would then share a colour.
fn lines_along<'a>(
    key: &str,
    rows: impl Iterator<Item = Record<'a>>,
    group: impl Fn(Record<'a>) -> String,
    shown: &Shown<'_>,
) -> Vec<Line> {
    let (mut all, mut index) = (Vec::<Line>::new(), HashMap::new());
    for row in rows {
        let name =
            Some(group(row)).filter(|name| !name.is_empty()).unwrap_or_else(|| row.text("player").into());
        let at = *index.entry(name.clone()).or_insert(all.len());
        if at == all.len() {
            all.push(Line {
                name,
                slot: shown.colors.get(row.text("variant")).copied().unwrap_or(at),
                points: Vec::new(),
            });
        }
        all[at].points.extend(row.number(key).zip(Figure::mean(row)));
    }
    all.truncate(shown.labels.len());
    let looks: std::collections::HashSet<_> = all.iter().map(|line| line.slot % COLORS).collect();
    if looks.len() < all.len() {
        all.iter_mut().enumerate().for_each(|(slot, line)| line.slot = slot);
    }
    all.iter_mut().for_each(|line| line.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    all
}

pub(super) fn sensitivity(shown: &Shown<'_>) -> Markup {
    grid(shown.labels.iter().take(4).map(|label| {
        let rows: Vec<_> = shown.data.sensitivity.having("variant", label).take(MOST_KEYS).collect();
        let dot = |row: Record<'_>, side: &str, arrow: &str| {
            let name = format!("{} {arrow} {}", row.text("key"), row.text(&format!("{side}_value")));
            Some(Dot {
                faint: row.text("changed") != "true",
                ..shown.dot(&name, label, Figure::named(row, &format!("{side}_diff"))?)
            })
        };
        let all: Vec<_> =
            rows.iter().flat_map(|&row| [dot(row, "down", "↓"), dot(row, "up", "↑")]).flatten().collect();
        let metric = rows.first().map_or("", |row| row.text("metric"));
        let note = "The numbers with the largest effects, each nudged down and up. Hollow dots may be noise.";
        figure(
            &format!("What moves {metric}: {label}"),
            note,
            &shown.source("sensitivity", "", ""),
            dots(Axis::new(&format!("difference in {metric}")), &all),
        )
    }))
}
