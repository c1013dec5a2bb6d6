//! Variants against one another: along one key, across two, and against the baseline.

use maud::Markup;

use super::{Shown, grid};
use crate::{
    chart::{Axis, COLORS, Dot, HeatAxis, HeatCell, Line, Shape, dots, figure, heat_map, lines},
    data::{Figure, Variant, distinct},
};

/// The axes that are not keys of the data.
const FIXED_AXES: [&str; 4] = ["player", "skills", "policy", "design"];

pub(super) fn comparisons(shown: &Shown<'_>) -> Markup {
    let variants = &shown.data.variants;
    let changes =
        |axis: &&str| variants.iter().any(|variant| variant.value_on(axis) != variants[0].value_on(axis));
    let changing: Vec<_> = shown.data.experiment.axes.iter().map(String::as_str).filter(changes).collect();
    let keys: Vec<_> = changing.iter().copied().filter(|axis| !FIXED_AXES.contains(axis)).take(2).collect();
    let others: Vec<_> = changing.iter().copied().filter(|axis| !keys.contains(axis)).collect();

    let metrics = metrics(shown);
    let along_keys = metrics.iter().map(|&(metric, axis)| match keys[..] {
        [key] => along_key(shown, metric, axis, key, &others),
        [x, y] => across_keys(shown, metric, [x, y], &others),
        _ => Markup::default(),
    });
    grid(along_keys.chain(metrics.iter().map(|&(metric, axis)| differences(shown, metric, axis))))
}

/// The metrics that are compared, each with its axis.
fn metrics(shown: &Shown<'_>) -> Vec<(&'static str, Axis<'static>)> {
    if shown.data.is_rows() {
        return vec![
            ("ore_per_row", Axis::new("ore cells a row")),
            ("coins_per_row", Axis::new("coins a row")),
            ("holes_per_row", Axis::new("holes a row")),
            ("continuity", Axis::share("rows that continue a hole")),
        ];
    }
    let mut metrics = vec![
        ("money", Axis::new("money a run")),
        ("depth", Axis::new("depth (rows)")),
        ("ore", Axis::new("ore cells a run")),
    ];
    let top_outs = shown.data.variants.iter().filter_map(|variant| variant.mean("top_out_rate"));
    if distinct(top_outs.map(|rate| rate.value.to_bits())).len() > 1 {
        metrics.push(("top_out_rate", Axis::share("runs that top out")));
    }
    metrics
}

/// A variant's values on some axes, in words.
fn group_of(variant: &Variant<'_>, axes: &[&str]) -> String {
    axes.iter().map(|axis| format!("{axis}={}", variant.value_on(axis))).collect::<Vec<_>>().join(" ")
}

/// A line for each group of variants that differ only in the key, if its values are numbers.
fn along_key(shown: &Shown<'_>, metric: &str, axis: Axis<'_>, key: &str, others: &[&str]) -> Markup {
    let mut all: Vec<Line> = Vec::new();
    for variant in &shown.data.variants {
        let Some(x) = variant.value_on(key).parse::<f64>().ok().filter(|x| x.is_finite()) else {
            return Markup::default();
        };
        let name = if others.is_empty() { variant.player() } else { group_of(variant, others) };
        let index = all.iter().position(|line| line.name == name).unwrap_or(all.len());
        if index == all.len() {
            let slot = shown.colors.get(variant.label.as_str()).copied().unwrap_or(index);
            all.push(Line { name, slot, points: Vec::new() });
        }
        all[index].points.extend(variant.mean(metric).map(|mean| (x, mean)));
    }
    all.truncate(shown.variants.len());

    // A line has the colour of its first variant, unless two would then share one.
    let colors_clash = distinct(all.iter().map(|line| line.slot % COLORS)).len() < all.len();
    for (index, line) in all.iter_mut().enumerate() {
        line.points.sort_by(|a, b| a.0.total_cmp(&b.0));
        if colors_clash {
            line.slot = index;
        }
    }
    let chart = lines(Axis::new(key).tight(), axis.tight(), Shape::Dotted, all);
    figure(
        &format!("{metric} by {key}"),
        "",
        &shown.source("summary", "mean", &format!("metric={metric}")),
        chart,
    )
}

/// A heat map, of the variants that have the first one's values on the other axes.
fn across_keys(shown: &Shown<'_>, metric: &str, keys: [&str; 2], others: &[&str]) -> Markup {
    let group = group_of(&shown.data.variants[0], others);
    let variants: Vec<_> =
        shown.data.variants.iter().filter(|variant| group_of(variant, others) == group).collect();
    let [x, y] =
        keys.map(|key| HeatAxis { title: key, values: distinct(variants.iter().map(|it| it.value_on(key))) });
    let mut cells = Vec::new();
    for variant in variants {
        let place =
            |axis: &HeatAxis<'_>| axis.values.iter().position(|value| *value == variant.value_on(axis.title));
        if let (Some(column), Some(row), Some(figure)) = (place(&x), place(&y), variant.mean(metric)) {
            cells.push(HeatCell { column, row, variant: &variant.label, figure });
        }
    }
    let note = if others.is_empty() {
        String::new()
    } else {
        format!("With {group} only; summary.csv has the others.")
    };
    let source = shown.source("summary", "mean", &format!("metric={metric}"));
    figure(&format!("Mean {metric}"), &note, &source, heat_map(&x, &y, &cells))
}

fn differences(shown: &Shown<'_>, metric: &str, axis: Axis<'_>) -> Markup {
    let dot = |variant: &Variant<'_>| {
        let comparison = variant.figures.metric(metric)?.against_baseline;
        Some(Dot {
            faint: !comparison.is_change(),
            ..shown.dot(&variant.label, variant, Figure::of(comparison.difference)?)
        })
    };
    let all: Vec<_> = shown.variants.iter().filter_map(dot).collect();
    figure(
        &format!("Change in {metric} against the baseline"),
        "Paired by seed. A hollow dot may be noise.",
        &shown.source("summary", "diff", &format!("metric={metric}")),
        dots(Axis { title: &format!("difference in {}", axis.title), ..axis }, &all),
    )
}
