//! Variants against one another: along one key, across two, and against the baseline.

use bottomwell_results::{Metric, Unit, key_name};
use itertools::Itertools;
use maud::{Markup, html};

use super::{ShownExperiment, fold, grid};
use crate::{
    chart::{Axis, Dot, HeatAxis, HeatCell, Line, Shape, dots, figure, heat_map, lines, series_class},
    data::VariantView,
    moved::Group,
    words::{Measured, capitalised, listed, spelling_of},
};

/// So many of the metrics that move are drawn in full view.
const IN_VIEW: usize = 4;
const MOST_MAPS: usize = 12;

/// What moves, but for the chart that is `on_top` of the page; and under folds what moves less or not at all.
pub(super) fn comparisons(shown: &ShownExperiment<'_>, on_top: &Markup) -> Markup {
    let data = shown.data;
    if !data.has_summary() || data.variants.len() < 2 {
        return Markup::default();
    }
    let (most, less) = shown.moved.split_at(shown.moved.len().min(IN_VIEW));
    let still: Vec<_> = data.headlines().into_iter().filter(|metric| !shown.moved.contains(metric)).collect();
    let drawn = |metrics: &[Metric]| grid(metrics.iter().flat_map(|metric| charts(shown, metric)));
    let folded = |title: &str, metrics: &[Metric]| {
        let names: Vec<_> = metrics.iter().map(|metric| data.label_of(metric)).collect();
        fold(&format!("{title}: {}", listed(&names, 8)), false, &drawn(metrics))
    };
    let paired = grid(shown.moved.iter().map(|metric| differences(shown, metric)));
    html! {
        (grid(most.iter().flat_map(|metric| charts(shown, metric)).filter(|chart| chart.0 != on_top.0)))
        (folded("Moved less", less))
        @if !data.varied_keys().is_empty() { (fold("The same as differences from the baseline", false, &paired)) }
        (folded("Not shown to move", &still))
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
        [] if metric.unit() != Unit::Run => vec![differences(shown, metric)],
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
        Metric::Milestone(id, _) => ("milestones", ["run_p50", "run_diff"], format!("id={id}")),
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
    } else if drawn < shown.data.variants.len() && metric.unit() == Unit::Run {
        "A point is missing where most careers never get there.".into()
    } else {
        String::new()
    };
    let up = if metric.is_share() { axis(&name, metric) } else { axis(&name, metric).tight() };
    let up = Axis { bounds: shown.bounds_of(metric), ..up };
    let chart = lines(Axis::new(&key_name).tight(), up, Shape::Dotted, all);
    figure(&capitalised(&format!("{name} by {key_name}")), &note, &source(shown, metric, false), chart)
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
    // The difference is of the mean, where the figure itself is the median.
    let name = shown.data.label_of(metric).replace("the median run", "the mean run");
    let unit = if metric.is_share() { ", in points" } else { "" };
    let title = format!("difference in {name}");
    figure(
        &format!("Change in {name} against the baseline{unit}"),
        "Paired by seed. A hollow dot may be noise.",
        &source(shown, metric, true),
        dots(Axis { suffix: "", ..axis(&title, metric) }, &all),
    )
}
