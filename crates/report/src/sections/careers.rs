//! The economy, run by run, and when things happen in a career.

use bottomwell_results::{
    Estimate,
    rows::{Economy, Milestone, MilestoneKind},
};
use maud::{Markup, html};

use super::{ShownExperiment, fold, grid};
use crate::{
    chart::{Axis, Dot, Shape, columns, dots, figure, lines},
    data::VariantView,
    words::{Measured, known, listed, percent},
};

const MOST_MILESTONES: usize = 60;

pub(super) fn careers(shown: &ShownExperiment<'_>) -> Markup {
    let count = |title, column, unit, value| curve(shown, title, column, Axis::new(unit), value);
    let more = grid([
        count("Wallet", "wallet_mean", "money left after shopping", |row| row.wallet),
        count("Walls broken", "walls_broken_mean", "walls broken so far", |row| row.walls_broken),
    ]);
    let owned =
        count("Skills owned", "skills_owned_mean", "skills owned after shopping", |row| row.skills_owned);
    html! {
        (grid([income_by_run(shown), owned]))
        (shown.each_alone(|variant| vec![income(shown, variant), timeline(shown, variant)]))
        (fold("The wallet and the walls, run by run", false, &more))
    }
}

pub(super) fn income_by_run(shown: &ShownExperiment<'_>) -> Markup {
    let axis = Axis { is_log: true, ..Axis::new("money earned in the run") };
    curve(shown, "Income by run", "money_mean", axis, |row| row.money)
}

fn curve(
    shown: &ShownExperiment<'_>,
    title: &str,
    column: &str,
    axis: Axis<'_>,
    value: fn(&Economy) -> Estimate,
) -> Markup {
    let all = shown.lines(|figures| &figures.economy, |row| Some((row.run as f64, value(row))));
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
    let all: Vec<_> = variant.figures.economy.iter().map(column).collect();
    let chart = columns(Axis::new("run"), Axis::new("mean money"), &Economy::SOURCES, &all);
    let spends = variant.figures.economy.iter().any(|row| row.spent.value > 0.0);
    let note = if spends { "Before what is spent on tools, which comes out of ore and coins." } else { "" };
    figure(&titled(shown, "Income by source", variant), note, &shown.source("economy", "", ""), chart)
}

pub(super) fn timeline(shown: &ShownExperiment<'_>, variant: &VariantView<'_>) -> Markup {
    let last_run = variant.figures.economy.len() as f64;
    let baseline = shown.baseline_of(variant);
    let name = |row: &Milestone| match row.reached_rate.value {
        1.0 => shown.data.milestone_name(row),
        rate => format!("{} ({})", shown.data.milestone_name(row), percent(rate)),
    };
    let dot = |row: &Milestone| {
        let high = known(row.run_p90.value).unwrap_or(last_run);
        let spread = Measured::of(Estimate { value: row.run_p50.value, low: row.run_p10.value, high })?;
        let before = baseline.and_then(|it| known(it.figures.milestone(row.kind, &row.id)?.run_p50.value));
        Some(Dot { faint: !row.run_p90.value.is_finite(), before, ..shown.dot(&name(row), variant, spread) })
    };
    let rows =
        || variant.figures.milestones.iter().filter(|row| row.kind != MilestoneKind::Goal && row.n > 0);
    let mut all: Vec<_> = rows().filter_map(dot).collect();
    all.sort_by(|a, b| a.figure.value.total_cmp(&b.figure.value));
    let mut note = String::from("The median run, with a line from the 10th to the 90th percentile.");
    if rows().any(|row| row.reached_rate.value < 1.0) {
        note += " In brackets is the share that ever gets there; a hollow dot’s line would run on past the last run.";
    }
    if let Some(baseline) = baseline {
        note += &format!(" A ring is where it is in “{}”.", baseline.name);
    }
    let unreached: Vec<_> = rows().filter(|row| !row.run_p50.value.is_finite()).map(name).collect();
    if !unreached.is_empty() {
        note += &format!(" Most careers never get to {}.", listed(&unreached, 8));
    }
    if all.len() > MOST_MILESTONES {
        note += &format!(" These are the first {MOST_MILESTONES} of {}.", all.len());
        all.truncate(MOST_MILESTONES);
    }
    let title = titled(shown, "When skills are bought and walls fall", variant);
    figure(&title, &note, &shown.source("milestones", "run_p50", ""), dots(Axis::new("run"), &all))
}
