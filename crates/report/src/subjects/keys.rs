//! The figures that move most, drawn against whatever was varied: one key, two keys, or the variants themselves.

use bottomwell_results::{Axis, KeyName, Metric, MilestoneMeasure, Unit, decimal};
use itertools::Itertools;
use serde::Serialize;

use crate::{
    blocks::{Block, Chart, Section},
    chart::{Dot, HeatAxis, HeatCell, Line, Ruler, dots, heat_map, lines_through_a_half, series_class},
    claims::{Claim, ClaimKind, Named, Scope, Statement, Weight},
    moves::is_of_any,
    view::{ExperimentView, Group, VariantView},
    words::{Measured, capitalised, listed, percent, spelt},
};

const MAX_METRICS: usize = 4;
const MAX_MAPS: usize = 12;
const MAX_GROUPS: usize = 6;

pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let section = Section::new("compare", "By variant");
    let keys = experiment.varied_keys();
    // A table says all that there is to say of two variants, or of the two sides of a comparison.
    let is_simple = keys.is_empty() && experiment.variants.len() < 3 && experiment.stored.unit.is_played();
    if !experiment.has_summary() || is_simple || experiment.naming.side.is_some() {
        return section;
    }
    let headlines = experiment.headlines();
    let moved = experiment.moved_headlines();
    let first = moved.first().unwrap_or(&headlines[0]);
    // A designer who varies a wall asks about that wall, whatever else it moves more.
    let edited = experiment.edited_entries();
    let asked = moved.iter().find(|metric| is_of_any(metric, &edited)).or(moved.first());
    let halfway = asked.and_then(|metric| halfway(experiment, metric));

    let (most, less) = moved.split_at(moved.len().min(MAX_METRICS));
    let named = |title: &str, metrics: &[Metric]| {
        let names = listed(metrics.iter().map(|metric| metric.label(experiment.design())), 20);
        Block::note_if(!metrics.is_empty(), format!("{title}: {names}."))
    };
    let charts_of = |metric: &Metric| charts(experiment, metric, halfway.is_some() && Some(metric) == asked);
    let maps = format!("Maps are drawn for the first {MAX_MAPS} groups of variants.");
    let details = vec![
        Block::Charts([first].into_iter().chain(most).unique().flat_map(charts_of).collect()),
        Block::note_if(keys.len() == 2 && experiment.groups().len() > MAX_MAPS, maps),
        named("These move too, and have no chart", less),
    ];
    let leads = !keys.is_empty() || !experiment.stored.unit.is_played();
    let lead = if leads { charts_of(first) } else { Vec::new() };
    Section { findings: Vec::from_iter(halfway), lead, details, ..section }
}

/// Where a share crosses a half, along a key.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Crossing {
    /// Between these values that were played, at each of which it is surely on another side of a half.
    Between(f64, f64),
    /// Near this value, but no value played is surely on one of the sides.
    Near(f64),
    /// Nowhere, and this is the share that is nearest.
    Never(f64),
}

/// The first crossing. Nothing is known of the curve between the values that were played.
fn crossing(points: &[(f64, Measured)]) -> Crossing {
    let is_sure =
        |(_, share): &&(f64, Measured)| share.interval.is_some_and(|(low, high)| low > 0.5 || high < 0.5);
    let is_across =
        |(a, b): &(&(f64, Measured), &(f64, Measured))| (a.1.value - 0.5) * (b.1.value - 0.5) <= 0.0;
    if let Some((left, right)) = points.iter().filter(is_sure).tuple_windows().find(is_across) {
        return Crossing::Between(left.0, right.0);
    }
    match points.iter().min_by(|a, b| (a.1.value - 0.5).abs().total_cmp(&(b.1.value - 0.5).abs())) {
        Some(nearest) if !is_sure(&nearest) => Crossing::Near(nearest.0),
        nearest => Crossing::Never(nearest.map_or(f64::NAN, |(_, share)| share.value)),
    }
}

#[derive(Serialize)]
struct GroupCrossing {
    name: String,
    variants: Vec<String>,
    crossing: Crossing,
}

#[derive(Serialize)]
struct Halfway {
    wall: Named,
    key: Named,
    /// That of the key's values.
    unit: &'static str,
    groups: Vec<GroupCrossing>,
}

impl Statement for Halfway {
    const KIND: ClaimKind = ClaimKind::Halfway;

    fn words(&self) -> String {
        let Self { wall, key, unit, groups } = self;
        let with_unit = |value: f64| KeyName::with_unit(&decimal(value), unit);
        let (mut places, mut shares) = (Vec::new(), Vec::new());
        for GroupCrossing { name, crossing, .. } in groups {
            let whose = if groups.len() > 1 { format!(" for “{name}”") } else { String::new() };
            match *crossing {
                Crossing::Between(left, right) => {
                    places.push(format!("between {} and {}{whose}", decimal(left), with_unit(right)))
                }
                Crossing::Near(at) => places.push(format!("about {}{whose}", with_unit(at))),
                Crossing::Never(share @ (0.0 | 1.0)) => shares.push(format!("{}{whose}", percent(share))),
                Crossing::Never(share @ ..0.5) => shares.push(format!("at most {}{whose}", percent(share))),
                Crossing::Never(share) => shares.push(format!("at least {}{whose}", percent(share))),
            }
        }
        let crossed = format!("half of all runs break {wall} when {key} is {}.", listed(&places, MAX_GROUPS));
        let uncrossed = format!(
            "the share of runs that break {wall} is {} at every value played.",
            listed(&shares, MAX_GROUPS)
        );
        match (places.is_empty(), shares.is_empty()) {
            (true, _) => uncrossed,
            (_, true) => crossed,
            _ => format!("{crossed} {}", capitalised(&uncrossed)),
        }
    }
}

/// Where half of the runs break a wall, if the metric is its break rate.
fn halfway(experiment: &ExperimentView<'_>, metric: &Metric) -> Option<Claim> {
    let (Some(key), Metric::Wall(wall, _)) = (experiment.numeric_key(), metric) else { return None };
    let of_group = |group: Group<'_>| {
        let points = group.points(key, metric);
        let variants = group.variants.iter().map(|variant| variant.label.clone()).collect();
        (!points.is_empty()).then(|| GroupCrossing {
            crossing: crossing(&points),
            variants,
            name: group.name,
        })
    };
    let halfway = Halfway {
        wall: experiment.variants[0].wall(wall),
        key: experiment.naming.named_key(key.name()),
        unit: experiment.naming.key_parts(key.name()).unit,
        groups: experiment.groups().into_iter().filter_map(of_group).collect(),
    };
    Some(Claim::new(Weight::Effect, Scope::of_experiment(experiment), &halfway))
}

fn charts(experiment: &ExperimentView<'_>, metric: &Metric, marks_a_half: bool) -> Vec<Chart> {
    let groups = experiment.groups();
    match (experiment.numeric_key(), &experiment.varied_keys()[..]) {
        _ if experiment.charted().is_empty() => Vec::new(),
        (Some(key), _) => vec![along_key(experiment, metric, key, &groups, marks_a_half)],
        (_, &[x, y]) => {
            groups.iter().take(MAX_MAPS).map(|group| across_keys(experiment, metric, [x, y], group)).collect()
        }
        _ => vec![by_variant(experiment, metric)],
    }
}

/// Where a metric's values stand.
fn source(experiment: &ExperimentView<'_>, metric: &Metric) -> String {
    match metric {
        Metric::Wall(id, _) => experiment.source("wall_summary", "break_rate", &format!("wall={id}")),
        Metric::Milestone(id, MilestoneMeasure::ReachedRate) => {
            experiment.source("milestones", "reached_rate", &format!("id={id}"))
        }
        Metric::Milestone(id, _) if metric.unit() == Unit::Run => {
            experiment.source("milestones", "run_p50", &format!("id={id}"))
        }
        Metric::Milestone(id, _) => experiment.source("milestones", "minutes_p50", &format!("id={id}")),
        _ => experiment.source("summary", "mean", &format!("metric={metric}")),
    }
}

/// A metric's ruler, with what the checks ask of it if they all ask the same.
fn ruler<'a>(experiment: &ExperimentView<'_>, title: &'a str, metric: &Metric) -> Ruler<'a> {
    let checks = experiment.outcome.manifest.checks.iter();
    let own = checks.filter(|it| {
        it.experiment == experiment.index && it.metric.metric == *metric && it.against.is_none()
    });
    let bounds = own.map(|check| check.bounds).all_equal_value().ok();
    Ruler {
        bounds: bounds.map(|it| [it.min, it.max].map(|end| end.unwrap_or(f64::NAN))),
        ..Ruler::of(title, metric.unit())
    }
}

fn along_key(
    experiment: &ExperimentView<'_>,
    metric: &Metric,
    key: &Axis,
    groups: &[Group<'_>],
    marks_a_half: bool,
) -> Chart {
    let line = |(slot, group): (usize, &Group<'_>)| Line {
        name: group.name.clone(),
        title: group.name.clone(),
        class: series_class(slot),
        points: group.points(key, metric),
    };
    let all = groups.iter().enumerate().map(line).take(experiment.charted().len()).collect_vec();
    let crossed = |line: &Line| match crossing(&line.points) {
        Crossing::Between(from, to) => Some((line.class.clone(), [from, to])),
        Crossing::Near(at) => Some((line.class.clone(), [at, at])),
        Crossing::Never(_) => None,
    };
    let crossings = if marks_a_half { all.iter().filter_map(crossed).collect() } else { Vec::new() };

    let mut note =
        String::from(if crossings.is_empty() { "" } else { "A ring marks where half of all runs break it." });
    if all.len() < groups.len() {
        note += &format!(" These are the first {} of {} lines.", all.len(), groups.len());
    } else if metric.is_arrival()
        && experiment.variants.iter().any(|variant| variant.figure(metric).is_none())
    {
        note += " A point is missing where most careers never get there.";
    }
    let (name, key_name) = (metric.label(experiment.design()), experiment.naming.key(key.name()));
    let across = match experiment.naming.key_parts(key.name()).unit {
        "" => key_name.clone(),
        unit => format!("{key_name} ({unit})"),
    };
    let up = Ruler { from_zero: metric.is_share(), ..ruler(experiment, &name, metric) };
    let drawing = lines_through_a_half(Ruler::new(&across).tight(), up, all, &crossings);
    Chart::new(&capitalised(&format!("{name} by {key_name}")), &note, source(experiment, metric), drawing)
}

fn across_keys(
    experiment: &ExperimentView<'_>,
    metric: &Metric,
    keys: [&Axis; 2],
    group: &Group<'_>,
) -> Chart {
    let titles = keys.map(|key| experiment.naming.key(key.name()));
    let axes = [0, 1].map(|nth| HeatAxis {
        title: &titles[nth],
        values: group.variants.iter().map(|variant| variant.value_on(keys[nth])).unique().collect(),
    });
    let mut cells = Vec::new();
    for variant in &group.variants {
        let [column, row] =
            [0, 1].map(|nth| axes[nth].values.iter().position(|value| *value == variant.value_on(keys[nth])));
        if let (Some(column), Some(row), Some(figure)) = (column, row, variant.figure(metric)) {
            cells.push(HeatCell { column, row, variant: &variant.label, figure });
        }
    }
    let mut title = capitalised(&metric.label(experiment.design()));
    if group.variants.len() < experiment.variants.len() {
        title += &format!(": {}", group.name);
    }
    let note = if cells.len() < group.variants.len() { "An empty cell has no value." } else { "" };
    Chart::new(
        &title,
        note,
        source(experiment, metric),
        heat_map(&axes[0], &axes[1], &cells, &|value| spelt(metric, value)),
    )
}

/// Each variant's value, with a ring at its baseline's.
fn by_variant(experiment: &ExperimentView<'_>, metric: &Metric) -> Chart {
    let name = metric.label(experiment.design());
    let dot = |variant: &VariantView<'_>| {
        let before =
            experiment.baseline_of(variant).and_then(|baseline| baseline.figure(metric)).map(|it| it.value);
        let faint = before.is_some() && !variant.figures.compared(metric)?.1.is_change();
        Some(Dot { before, faint, ..variant.dot(&variant.name, variant.figure(metric)?) })
    };
    let all = experiment.charted().iter().filter_map(dot).collect_vec();
    let mut note = String::from("A ring is the baseline, and a hollow dot may differ from it only by noise.");
    if all.len() < experiment.charted().len() {
        note += " A variant that has no such value is left out.";
    }
    Chart::new(
        &capitalised(&name),
        &note,
        source(experiment, metric),
        dots(ruler(experiment, &name, metric), &all),
    )
}
