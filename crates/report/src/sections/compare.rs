//! Variants against one another: along one key, across two, and against the baseline.

use bottomwell_results::{KeyName, Metric, Unit, key_name};
use itertools::Itertools;
use maud::{Markup, html};

use super::{ShownExperiment, grid};
use crate::{
    chart::{
        Axis, Dot, HeatAxis, HeatCell, Line, dots, figure, heat_map, lines_through_a_half, series_class,
    },
    data::VariantView,
    findings::{Crossing, crossing},
    moved::Group,
    words::{Measured, capitalised, listed, spelling_of},
};

/// So many of the metrics that move are drawn in full view.
const IN_VIEW: usize = 4;
const MOST_MAPS: usize = 12;

/// The charts of what moves most, but for the one that is `on_top` of the page, and the names of the rest.
pub(super) fn comparisons(shown: &ShownExperiment<'_>, on_top: &Markup) -> Markup {
    let data = shown.data;
    // The table of means says all that there is to say of two variants, and a comparison has a table of its own.
    let is_simple = data.varied_keys().is_empty() && data.variants.len() < 3;
    if !data.has_summary() || is_simple || data.naming.side.is_some() {
        return Markup::default();
    }
    let (most, less) = shown.moved.split_at(shown.moved.len().min(IN_VIEW));
    let still: Vec<_> = data.headlines().into_iter().filter(|metric| !shown.moved.contains(metric)).collect();
    let named = |title: &str, metrics: &[Metric]| {
        let names = metrics.iter().map(|metric| data.label_of(metric));
        html! { @if !metrics.is_empty() { p.note { (title) ": " (listed(names, 20)) "." } } }
    };
    html! {
        (grid(most.iter().flat_map(|metric| charts(shown, metric)).filter(|chart| chart.0 != on_top.0)))
        (named("Moved less", less))
        (named("Not shown to move", &still))
    }
}

/// A metric against whatever was varied.
pub(super) fn charts(shown: &ShownExperiment<'_>, metric: &Metric) -> Vec<Markup> {
    let data = shown.data;
    let groups = data.groups();
    match data.varied_keys()[..] {
        [key] if data.is_numeric(key) => vec![along_key(shown, metric, key, &groups)],
        [x, y] => {
            let map = |group| across_keys(shown, metric, [x, y], group, groups.len() > 1);
            let mut maps: Vec<_> = groups.iter().take(MOST_MAPS).map(map).collect();
            if groups.len() > MOST_MAPS {
                maps.push(html! { p.note { "These are the first " (MOST_MAPS) " of " (groups.len()) " maps. The tables have all." } });
            }
            maps
        }
        [] if !metric.is_arrival() => vec![differences(shown, metric)],
        _ => vec![by_variant(shown, metric)],
    }
}

fn axis<'a>(title: &'a str, metric: &Metric) -> Axis<'a> {
    if metric.is_share() { Axis::share(title) } else { Axis::new(title) }
}

/// Where a metric's values, or their differences, stand.
fn source(shown: &ShownExperiment<'_>, metric: &Metric, is_difference: bool) -> String {
    let (table, columns, only) = match metric {
        Metric::Wall(id, _) => ("wall_summary", ["break_rate", "break_rate_diff"], format!("wall={id}")),
        Metric::Milestone(id, _) if metric.unit() == Unit::Run => {
            ("milestones", ["run_p50", "run_diff"], format!("id={id}"))
        }
        Metric::Milestone(id, _) => ("milestones", ["minutes_p50", "minutes_diff"], format!("id={id}")),
        _ => ("summary", ["mean", "diff"], format!("metric={metric}")),
    };
    shown.source(table, columns[usize::from(is_difference)], &only)
}

fn along_key(shown: &ShownExperiment<'_>, metric: &Metric, key: &str, groups: &[Group<'_>]) -> Markup {
    let name = shown.data.label_of(metric);
    let key_name = key_name(&shown.data.experiment.data, key);
    let line = |(slot, group): (usize, &Group<'_>)| Line {
        name: group.name.clone(),
        title: group.name.clone(),
        class: series_class(slot),
        points: group.points(key, metric),
    };
    let all: Vec<_> = groups.iter().enumerate().map(line).take(shown.variants.len()).collect();
    let drawn: usize = all.iter().map(|line| line.points.len()).sum();
    let note = if all.len() < groups.len() {
        format!("These are the first {} of {} lines.", all.len(), groups.len())
    } else if drawn < shown.data.variants.len() && metric.is_arrival() {
        "A point is missing where most careers never get there.".into()
    } else {
        String::new()
    };
    let up = if metric.is_share() { axis(&name, metric) } else { axis(&name, metric).tight() };
    let up = Axis { bounds: shown.bounds_of(metric), ..up };
    let is_halved = matches!(metric, Metric::Wall(..)) && shown.moved.first() == Some(metric);
    let crossed = |line: &Line| match crossing(&line.points) {
        Crossing::Between(from, to) => Some((line.class.clone(), [from, to])),
        Crossing::Near(at) => Some((line.class.clone(), [at, at])),
        Crossing::Never(_) => None,
    };
    let crossings: Vec<_> = all.iter().filter(|_| is_halved).filter_map(crossed).collect();
    let note = if crossings.is_empty() {
        note
    } else {
        format!("A ring marks where half of all runs break it. {note}")
    };
    let unit = KeyName::of(&shown.data.experiment.data, key).unit;
    let across = if unit.is_empty() { key_name.clone() } else { format!("{key_name} ({unit})") };
    let chart = lines_through_a_half(Axis::new(&across).tight(), up, all, &crossings);
    let drawn = figure(
        &capitalised(&format!("{name} by {key_name}")),
        note.trim(),
        &source(shown, metric, false),
        chart,
    );
    if is_halved {
        html! { div id=(shown.data.anchor("halfway")) { (drawn) } }
    } else {
        drawn
    }
}

fn across_keys(
    shown: &ShownExperiment<'_>,
    metric: &Metric,
    keys: [&str; 2],
    group: &Group<'_>,
    is_named: bool,
) -> Markup {
    let titles = keys.map(|key| key_name(&shown.data.experiment.data, key));
    let [x, y] = [0, 1].map(|nth| HeatAxis {
        title: &titles[nth],
        values: group.variants.iter().map(|it| it.value_on(keys[nth])).unique().collect_vec(),
    });
    let mut cells = Vec::new();
    for variant in &group.variants {
        let place =
            |axis: &HeatAxis<'_>, key| axis.values.iter().position(|value| *value == variant.value_on(key));
        if let (Some(column), Some(row), Some(figure)) =
            (place(&x, keys[0]), place(&y, keys[1]), variant.figure(metric))
        {
            cells.push(HeatCell { column, row, variant: &variant.label, figure });
        }
    }
    let whose = if is_named { format!(": {}", group.name) } else { String::new() };
    let title = capitalised(&shown.data.label_of(metric)) + &whose;
    let note = if cells.len() < group.variants.len() { "An empty cell has no value." } else { "" };
    figure(&title, note, &source(shown, metric, false), heat_map(&x, &y, &cells, spelling_of(metric)))
}

fn by_variant(shown: &ShownExperiment<'_>, metric: &Metric) -> Markup {
    let name = shown.data.label_of(metric);
    let dot = |variant: &VariantView<'_>| Some(shown.dot(&variant.name, variant, variant.figure(metric)?));
    let all: Vec<_> = shown.variants.iter().filter_map(dot).collect();
    let note =
        if all.len() < shown.variants.len() { "A variant that has no such value is left out." } else { "" };
    let axis = Axis { bounds: shown.bounds_of(metric), ..axis(&name, metric) };
    figure(&capitalised(&name), note, &source(shown, metric, false), dots(axis, &all))
}

fn differences(shown: &ShownExperiment<'_>, metric: &Metric) -> Markup {
    let dot = |variant: &VariantView<'_>| {
        let comparison = variant.figures.compared(metric)?.1;
        let dot = shown.dot(&variant.name, variant, Measured::of(comparison.difference)?);
        Some(Dot { faint: !comparison.is_change(), ..dot })
    };
    let all: Vec<_> = shown.variants.iter().filter_map(dot).collect();
    let name = shown.data.label_of(metric);
    let unit = if metric.is_share() { ", in points" } else { "" };
    let title = format!("difference in {name}");
    figure(
        &format!("Change in {name} against the baseline{unit}"),
        "Paired by seed. A hollow dot may be noise.",
        &source(shown, metric, true),
        dots(axis(&title, metric).signed(), &all),
    )
}
