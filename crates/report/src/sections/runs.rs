//! What runs pay, how they end, what they dig through, and some to watch.

use bottomwell_document::Result;
use bottomwell_replay::Replay;
use bottomwell_results::Record;
use maud::{Markup, html};

use super::{Shown, grid};
use crate::{
    chart::{Axis, Shape, Stack, cross_section, dots, figure, lines, series_class, stacks},
    data::Figure,
    viewer::{film, player},
    words::{percent, plain},
};

const SAMPLES: [&str; 3] = ["typical", "best", "worst"];
const SAMPLE_LOCKS: u64 = 200;
const MOST_SHAFTS: usize = 8;

/// The sample games that are played: each one's variant, kind and file.
fn samples(shown: &Shown<'_>) -> Vec<(usize, &'static str, std::path::PathBuf)> {
    let all =
        (0..shown.labels.len().min(shown.room.sampled)).flat_map(|index| SAMPLES.map(|kind| (index, kind)));
    all.filter_map(|(index, kind)| {
        Some((index, kind, shown.data.path(&format!("samples/{}-{kind}.json", index + 1))?))
    })
    .collect()
}

pub(super) fn summary(shown: &Shown<'_>) -> Markup {
    let (summary, samples) = (&shown.data.summary, samples(shown));
    let played = [
        ("money", "Money"),
        ("score", "Score"),
        ("lines", "Lines"),
        ("depth", "Depth"),
        ("walls_broken", "Walls broken"),
        ("top_out_rate", "Top-outs"),
    ];
    let rows = [
        ("ore_per_row", "Ore a row"),
        ("coins_per_row", "Coins a row"),
        ("holes_per_row", "Holes a row"),
        ("continuity", "Continuity"),
    ];
    let columns = if summary.having("metric", "money").next().is_some() { &played[..] } else { &rows };
    let cell = |row: Option<&Record<'_>>| {
        let spell = if row.is_some_and(|row| row.text("metric") == "top_out_rate") { percent } else { plain };
        html! { td { @if let Some(it) = row.and_then(|&row| Figure::mean(row)) {
            (spell(it.value))
            @if let Some((low, high)) = it.interval { small { (spell(low)) " – " (spell(high)) } }
        } } }
    };
    html! { @if !summary.is_empty() { div.scroll { table.means {
        thead { tr { th { "Variant" } @for (_, title) in columns { th { (title) } } @if !samples.is_empty() { th { "Watch a game" } } } }
        tbody { @for (index, label) in shown.labels.iter().enumerate() {
            @let own: Vec<_> = summary.having("variant", label).collect();
            tr data-name=(label) {
                th { span class={ "chip " (series_class(shown.slot(label))) } {} (label) }
                @for (metric, _) in columns { (cell(own.iter().find(|row| row.text("metric") == *metric))) }
                @if !samples.is_empty() { td.watch { @for (film, (_, kind, _)) in samples.iter().enumerate().filter(|(_, it)| it.0 == index) {
                    a href={ "#" (shown.data.anchor("viewer")) } data-watch=(film) { (kind) } " "
                } } }
            }
        } }
    } } } }
}

fn by_variant(shown: &Shown<'_>, title: &str, metric: &str, axis: Axis<'_>) -> Markup {
    let chart = dots(axis, &shown.dots(shown.data.summary.having("metric", metric), Figure::mean));
    figure(title, "", &shown.source("summary", "mean", &format!("metric={metric}")), chart)
}

pub(super) fn outcomes(shown: &Shown<'_>) -> Result<Markup> {
    let (endings, spread) =
        (shown.data.table_of_shown("endings.csv")?, shown.data.table_of_shown("distributions.csv")?);
    let parts = [("time_up", 0), ("piece_limit", 2), ("block_out", 3), ("lock_out", 1)];
    let stack = |label: &String| {
        let share = |(end, _): (&str, usize)| {
            endings
                .having("variant", label)
                .find(|row| row.text("end") == end)
                .and_then(|row| Figure::of(row, "rate", "ci"))
        };
        Some(Stack { label: label.clone(), shares: parts.into_iter().map(share).collect::<Option<_>>()? })
    };
    let ends = stacks(
        Axis::share("share of runs"),
        &parts,
        &shown.labels.iter().filter_map(stack).collect::<Vec<_>>(),
    );
    let ends = figure(
        "How runs end",
        "block_out and lock_out are the two ways to top out.",
        &shown.source("endings", "rate", ""),
        ends,
    );
    let histograms =
        [("money", "money"), ("score", "score (points)"), ("depth", "depth (rows)")].map(|(metric, unit)| {
            let point = |row: Record<'_>| {
                Some((
                    row.number("from")?.midpoint(row.number("to")?),
                    Figure::named(row, "rate").filter(|_| row.text("metric") == metric)?,
                ))
            };
            let chart = lines(
                Axis::new(unit).tight(),
                Axis::share("share of runs in each bin"),
                Shape::Straight,
                shown.lines(&spread, point),
            );
            figure(
                &format!("Distribution of {metric}"),
                "",
                &shown.source("distributions", "rate", &format!("metric={metric}")),
                chart,
            )
        });
    Ok(grid([ends].into_iter().chain(histograms)))
}

pub(super) fn earth(shown: &Shown<'_>) -> Result<Markup> {
    let (depth, earth) = (shown.data.table_of_shown("depth.csv")?, shown.data.table_of_shown("earth.csv")?);
    let by_depth = |title: &str, column: &str, axis: Axis<'_>| {
        let enough = |row: Record<'_>| {
            column.ends_with("_rate")
                || row.number("revealed") >= Some(30.0)
                || row.number("revealed_rate") >= Some(0.5)
        };
        let point =
            |row: Record<'_>| Some((row.number("row")?, Figure::named(row, column).filter(|_| enough(row))?));
        figure(
            title,
            "",
            &shown.source("depth", column, ""),
            lines(Axis::new("earth row"), axis, Shape::Straight, shown.lines(&depth, point)),
        )
    };
    let mut shafts: Vec<(String, Vec<&str>)> = Vec::new();
    for label in shown.labels {
        let cells: Vec<_> = earth.having("variant", label).map(|row| row.text("cells")).collect();
        if !cells.is_empty() && shafts.len() < MOST_SHAFTS && shafts.iter().all(|shaft| shaft.1 != cells) {
            shafts.push((label.clone(), cells));
        }
    }
    let first = earth.rows().next();
    let note = format!(
        "Seed {}, with the skills that each variant starts with. Variants with the same earth are drawn once.",
        first.map_or("", |row| row.text("seed"))
    );
    let section = cross_section(first.and_then(|row| row.text("row").parse().ok()).unwrap_or(0), &shafts);
    Ok(grid([
        by_variant(shown, "Ore a minute", "ore_per_min", Axis::new("ore cells mined a minute")),
        by_variant(shown, "Coins a minute", "coins_per_min", Axis::new("coins mined a minute")),
        by_depth("Ore by depth", "ore_per_row", Axis::new("ore cells in a row")),
        by_depth("Coins by depth", "coins_per_row", Axis::new("coins in a row")),
        by_depth("How deep runs mine", "mined_rate", Axis::share("share of runs that clear the row")),
        figure("Cross-section of the earth", &note, &shown.source("earth", "cells", ""), section),
    ]))
}

pub(super) fn games(shown: &Shown<'_>) -> Result<Markup> {
    let mut films = Vec::new();
    for (index, kind, path) in samples(shown) {
        let title =
            if shown.labels.len() > 1 { format!("{}: {kind}", shown.labels[index]) } else { kind.into() };
        films.push(film(&Replay::load(path)?, &title, SAMPLE_LOCKS));
    }
    Ok(html! { @if !films.is_empty() {
        p.note { "The games with the median, the most and the least money." }
        (player(&shown.data.anchor("viewer"), &films))
    } })
}
