//! The economy, minute by minute and run by run, and when things happen in a career.

use bottomwell_results::{
    Estimate,
    rows::{Economy, Milestone, MilestoneKind, Minute},
};
use maud::{Markup, html};

use super::{ShownExperiment, grid};
use crate::{
    chart::{Axis, Dot, Shape, columns, dots, figure, lines},
    data::{VariantView, arrivals},
    findings::fall_in_pay,
    words::{Measured, known, listed, percent},
};

const MOST_MILESTONES: usize = 60;

pub(super) fn careers(shown: &ShownExperiment<'_>) -> Markup {
    let count = |title, column, unit, value| curve(shown, title, column, Axis::new(unit), value);
    let owned = if has_clock(shown) {
        clock_curve(shown, "Skills owned", "skills_owned_mean", Axis::new("skills owned"), |row| {
            row.skills_owned_mean
        })
    } else {
        count("Skills owned", "skills_owned_mean", "skills owned after shopping", |row| row.skills_owned)
    };
    html! {
        (grid([pay_by_run(shown), if has_clock(shown) { income_curve(shown) } else { Markup::default() }, owned]))
        (shown.each_alone(|variant| vec![income(shown, variant), timeline(shown, variant)]))
    }
}

/// Pay by run if that falls, as income a minute leaves out the walls' rewards and may not show it.
pub(super) fn lead(shown: &ShownExperiment<'_>) -> Markup {
    if fall_in_pay(shown.data).is_some() { pay_by_run(shown) } else { income_curve(shown) }
}

/// Whether every variant has minutes to draw. Older results have none, and nor have careers of a run or two.
fn has_clock(shown: &ShownExperiment<'_>) -> bool {
    shown.variants.iter().all(|variant| variant.figures.common_minutes().len() > 1)
}

pub(super) fn income_curve(shown: &ShownExperiment<'_>) -> Markup {
    if !has_clock(shown) {
        return pay_by_run(shown);
    }
    let axis = Axis { is_log: true, ..Axis::new("income a minute, without rewards that come once") };
    clock_curve(shown, "Income by minute", "income_per_min", axis, |row| row.income_per_min)
}

fn pay_by_run(shown: &ShownExperiment<'_>) -> Markup {
    let axis = Axis { is_log: true, ..Axis::new("money earned in the run") };
    curve(shown, "Pay by run", "money_mean", axis, |row| row.money)
}

fn clock_curve(
    shown: &ShownExperiment<'_>,
    title: &str,
    column: &str,
    axis: Axis<'_>,
    value: fn(&Minute) -> Estimate,
) -> Markup {
    let all = shown.lines(|figures| figures.common_minutes(), |row| Some((row.minute as f64, value(row))));
    let is_cut = shown.variants.iter().any(|it| it.figures.common_minutes().len() < it.figures.clock.len());
    let note = if is_cut { "Up to the end of the shortest career." } else { "" };
    figure(
        title,
        note,
        &shown.source("clock", column, ""),
        lines(Axis::new("minute"), axis, Shape::Straight, all),
    )
}

fn curve(
    shown: &ShownExperiment<'_>,
    title: &str,
    column: &str,
    axis: Axis<'_>,
    value: fn(&Economy) -> Estimate,
) -> Markup {
    let all = shown.lines(|figures| figures.common_runs(), |row| Some((row.run as f64, value(row))));
    figure(
        title,
        "",
        &shown.source("economy", column, ""),
        lines(Axis::new("run"), axis, Shape::Straight, all),
    )
}

fn titled(shown: &ShownExperiment<'_>, title: &str, variant: &VariantView<'_>) -> String {
    if shown.variants.len() > 1 { format!("{title}: {}", variant.name) } else { title.into() }
}

fn income(shown: &ShownExperiment<'_>, variant: &VariantView<'_>) -> Markup {
    let column = |row: &Economy| (row.run as f64, row.income.iter().map(|mean| mean.value).collect());
    let all: Vec<_> = variant.figures.common_runs().iter().map(column).collect();
    let chart = columns(Axis::new("run"), Axis::new("mean money"), &Economy::SOURCES, &all);
    let spends = variant.figures.economy.iter().any(|row| row.spent.value > 0.0);
    let note = if spends { "Before what is spent on tools, which comes out of ore and coins." } else { "" };
    figure(&titled(shown, "Income by source", variant), note, &shown.source("economy", "", ""), chart)
}

pub(super) fn timeline(shown: &ShownExperiment<'_>, variant: &VariantView<'_>) -> Markup {
    let in_minutes = shown.data.counts_minutes();
    let (unit, column) = if in_minutes { ("minute", "minutes_p50") } else { ("run", "run_p50") };
    let last = if in_minutes { variant.figures.clock.len() } else { variant.figures.economy.len() } as f64;
    let percentiles = |row: &Milestone| arrivals(row, variant.figures).map(|at| at.value);
    let baseline = shown.baseline_of(variant);
    let name = |row: &Milestone| match row.reached_rate.value {
        1.0 => shown.data.milestone_name(row),
        rate => format!("{} ({})", shown.data.milestone_name(row), percent(rate)),
    };
    let dot = |row: &Milestone| {
        let [low, value, high] = percentiles(row);
        let spread = Measured::of(Estimate { value, low, high: known(high).unwrap_or(last.max(value)) })?;
        let before = baseline
            .and_then(|it| known(arrivals(it.figures.milestone(row.kind, &row.id)?, it.figures)[1].value));
        Some(Dot { faint: !high.is_finite(), before, ..shown.dot(&name(row), variant, spread) })
    };
    let rows =
        || variant.figures.milestones.iter().filter(|row| row.kind != MilestoneKind::Goal && row.n > 0);
    let mut all: Vec<_> = rows().filter_map(dot).collect();
    all.sort_by(|a, b| a.figure.value.total_cmp(&b.figure.value));
    let mut note = format!("The median {unit}, with a line from the 10th to the 90th percentile.");
    if rows().any(|row| row.reached_rate.value < 1.0) {
        note += " In brackets is the share that ever gets there; a hollow dot’s line would run on past the careers’ end.";
    }
    if let Some(baseline) = baseline {
        note += &format!(" A ring is where it is in “{}”.", baseline.name);
    }
    let unreached: Vec<_> = rows().filter(|row| !percentiles(row)[1].is_finite()).map(name).collect();
    if !unreached.is_empty() {
        note += &format!(" Most careers never get to {}.", listed(&unreached, 8));
    }
    if all.len() > MOST_MILESTONES {
        note += &format!(" These are the first {MOST_MILESTONES} of {}.", all.len());
        all.truncate(MOST_MILESTONES);
    }
    let title = titled(shown, "When skills are bought and walls fall", variant);
    figure(&title, &note, &shown.source("milestones", column, ""), dots(Axis::new(unit), &all))
}
