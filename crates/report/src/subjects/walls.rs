//! Each wall: who reaches it, who breaks it, and how soon.

use bottomwell_results::{
    Estimate,
    rows::{CurvePoint, WallSummary},
    wall_name,
};
use itertools::Itertools;

use crate::{
    blocks::{Block, Chart, Section, keep_first},
    chart::{Dot, Ruler, Shape, Stack, dots, lines, stacks},
    view::{ExperimentView, VariantView},
    words::Measured,
};

const MAX_WALLS: usize = 12;
/// How a meeting can end, with its colour.
const FATES: [(&str, usize); 3] = [("broken", 2), ("ran_out", 0), ("topped_out", 3)];

pub(super) fn section<'a>(experiment: &'a ExperimentView<'a>) -> Section {
    let mut met = experiment.walls_met();
    let mut section = Section { is_folded: experiment.has_careers(), ..Section::new("walls", "Walls") };
    if !met.is_empty() && experiment.varied_keys().is_empty() && !experiment.has_careers() {
        section.details =
            experiment.each_alone(|variant| vec![Block::Charts(vec![broken(experiment, variant)])]);
    }
    if !met.is_empty() && experiment.naming.side.is_some() {
        section.lead = experiment.chart_each(|variant| Some(broken(experiment, variant)));
    }
    let more = keep_first(&mut met, MAX_WALLS, "wall_summary.csv");
    let edited = experiment.edited_entries();
    for wall in met {
        let name = wall_name(experiment.design(), wall);
        let archetypes = experiment
            .variants
            .iter()
            .filter_map(|it| Some(&it.figures.wall(wall)?.archetype))
            .unique()
            .join(", ");
        let charts = Block::Charts(vec![fates(experiment, wall, &name), over_time(experiment, wall, &name)]);
        if edited.iter().any(|id| id == wall) {
            section.details.insert(0, charts);
        } else {
            section.details.push(Block::Fold(format!("{name} ({archetypes})"), vec![charts]));
        }
    }
    section.details.push(Block::Note(more));
    section
}

/// How many of one variant's runs break each wall.
fn broken(experiment: &ExperimentView<'_>, variant: &VariantView<'_>) -> Chart {
    let baseline = experiment.baseline_of(variant);
    let dot = |row: &WallSummary| {
        let before = baseline.and_then(|it| it.figures.wall(&row.wall)).map(|row| row.break_rate.value);
        Some(Dot {
            before,
            ..variant.dot(&wall_name(variant.design, &row.wall), Measured::of(row.break_rate)?)
        })
    };
    let standing = variant.figures.wall_summary.iter().filter(|row| variant.has_standing(&row.wall));
    let drawing = dots(Ruler::share("share of all runs"), &standing.filter_map(dot).collect_vec());
    let note = baseline.map(|it| format!("A ring is where it is in “{}”.", it.name)).unwrap_or_default();
    let title = format!("Runs that break each wall: {}", variant.name);
    Chart::new(&title, &note, experiment.source("wall_summary", "break_rate", ""), drawing)
}

fn over_time(experiment: &ExperimentView<'_>, wall: &str, name: &str) -> Chart {
    let point = |row: &CurvePoint| (row.wall == wall).then_some((row.ms as f64, row.broken_rate));
    let seconds = Ruler { factor: 0.001, ..Ruler::new("seconds since reaching it") };
    let all = experiment.lines(|figures| &figures.wall_curves, point);
    Chart::new(
        &format!("{name}: time to break, if the round never ran out"),
        "An estimate for a round that never runs out, so it can end above the share that really broke it.",
        experiment.source("wall_curves", "broken_rate", &format!("wall={wall}")),
        lines(seconds, Ruler::share("would have broken it, of those who reached it"), Shape::Steps, all),
    )
}

fn fates(experiment: &ExperimentView<'_>, wall: &str, name: &str) -> Chart {
    // In a career a broken wall is never met again, so most of its runs say nothing about it.
    let of_meetings = experiment.has_careers();
    let stack = |variant: &VariantView<'_>| {
        let row = variant.figures.wall(wall)?;
        let (whole, broken) =
            if of_meetings { (row.reached, row.break_rate_if_reached) } else { (row.n, row.break_rate) };
        let share = |count: u64| Estimate::without_interval(count as f64 / whole as f64);
        let shares = [broken, share(row.ran_out), share(row.topped_out)].into_iter().map(Measured::of);
        Some(Stack { label: variant.name.clone(), shares: shares.collect::<Option<_>>()? })
    };
    let (ruler, note) = if of_meetings {
        ("share of the runs that reached it", "")
    } else {
        ("share of all runs", "A whole bar is the runs that reached it.")
    };
    let drawing =
        stacks(Ruler::share(ruler), &FATES, &experiment.charted().iter().filter_map(stack).collect_vec());
    let source = experiment.source("wall_summary", "", &format!("wall={wall}"));
    Chart::new(&format!("{name}: reached and broken"), note, source, drawing)
}
