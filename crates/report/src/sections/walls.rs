//! Each wall: who reaches it, who breaks it, how soon, and what it does to them.

use bottomwell_results::{
    Estimate, Metric,
    rows::{CurvePoint, WallSummary},
};
use itertools::Itertools;
use maud::{Markup, html};

use super::{ShownExperiment, fold, grid};
use crate::{
    chart::{Axis, Dot, Shape, Stack, dots, figure, lines, stacks},
    data::VariantView,
    words::Measured,
};

const MOST_WALLS: usize = 12;
/// How a meeting can end, with its colour.
const FATES: [(&str, usize); 3] = [("broken", 2), ("ran_out", 0), ("topped_out", 3)];

pub(super) fn walls(shown: &ShownExperiment<'_>) -> Markup {
    let met = shown.data.walls_met();
    let overview = !met.is_empty() && shown.data.varied_keys().is_empty() && !shown.data.is_campaign();
    html! {
        @if overview { (shown.each_alone(|variant| vec![broken(shown, variant)])) }
        @for id in met.iter().take(MOST_WALLS) {
            (Wall { shown, id, name: shown.data.name_of("walls", id) }.charts())
        }
        @if met.len() > MOST_WALLS {
            p.note { (met.len() - MOST_WALLS) " more walls are in wall_summary.csv." }
        }
    }
}

/// How many of one variant's runs break each wall.
pub(super) fn broken(shown: &ShownExperiment<'_>, variant: &VariantView<'_>) -> Markup {
    let baseline = shown.baseline_of(variant);
    let dot = |row: &WallSummary| {
        let before = baseline.and_then(|it| it.figures.wall(&row.wall)).map(|row| row.break_rate.value);
        Some(Dot {
            before,
            ..shown.dot(&shown.data.name_of("walls", &row.wall), variant, Measured::of(row.break_rate)?)
        })
    };
    let standing = variant.figures.wall_summary.iter().filter(|row| variant.has_standing(&row.wall));
    let all: Vec<_> = standing.filter_map(dot).collect();
    let note = baseline.map(|it| format!("A ring is where it is in “{}”.", it.name)).unwrap_or_default();
    let title = format!("Runs that break each wall: {}", variant.name);
    figure(
        &title,
        &note,
        &shown.source("wall_summary", "break_rate", ""),
        dots(Axis::share("share of all runs"), &all),
    )
}

struct Wall<'a> {
    shown: &'a ShownExperiment<'a>,
    id: &'a str,
    name: String,
}

impl Wall<'_> {
    fn rows(&self) -> impl Iterator<Item = &WallSummary> {
        self.shown.variants.iter().filter_map(|variant| variant.figures.wall(self.id))
    }

    fn source(&self, table: &str, column: &str) -> String {
        self.shown.source(table, column, &format!("wall={}", self.id))
    }

    fn charts(&self) -> Markup {
        let archetypes = self.rows().map(|row| &row.archetype).unique().join(", ");
        let charts = grid([self.fates(), self.over_time()]);
        let leads = !self.shown.data.varied_keys().is_empty()
            && self.shown.moved.first() == Some(&Metric::break_rate(self.id));
        fold(&format!("{} ({archetypes})", self.name), leads, &charts)
    }

    fn over_time(&self) -> Markup {
        let point = |row: &CurvePoint| (row.wall == self.id).then_some((row.ms as f64, row.broken_rate));
        let seconds = Axis { factor: 0.001, ..Axis::new("seconds since reaching it") };
        let all = self.shown.lines(|figures| &figures.wall_curves, point);
        let chart =
            lines(seconds, Axis::share("would have broken it, of those who reached it"), Shape::Steps, all);
        let note = "An estimate for a round that never runs out, so it can end above the share that really broke it.";
        figure(
            &format!("{}: time to break, if the round never ran out", self.name),
            note,
            &self.source("wall_curves", "broken_rate"),
            chart,
        )
    }

    fn fates(&self) -> Markup {
        // In a career a broken wall is never met again, so most of its runs say nothing about it.
        let of_meetings = self.shown.data.is_campaign();
        let stack = |variant: &VariantView<'_>| {
            let row = variant.figures.wall(self.id)?;
            let (whole, broken) =
                if of_meetings { (row.reached, row.break_rate_if_reached) } else { (row.n, row.break_rate) };
            let share = |count: u64| Estimate::without_interval(count as f64 / whole as f64);
            let shares = [broken, share(row.ran_out), share(row.topped_out)].into_iter().map(Measured::of);
            Some(Stack { label: variant.name.clone(), shares: shares.collect::<Option<_>>()? })
        };
        let (axis, note) = if of_meetings {
            ("share of the runs that reached it", "")
        } else {
            ("share of all runs", "A whole bar is the runs that reached it.")
        };
        let all: Vec<_> = self.shown.variants.iter().filter_map(stack).collect();
        let chart = stacks(Axis::share(axis), &FATES, &all);
        figure(&format!("{}: reached and broken", self.name), note, &self.source("wall_summary", ""), chart)
    }
}
