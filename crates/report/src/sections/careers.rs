//! The economy, run by run, and when things happen in a career.

use bottomwell_results::{
    Estimate,
    rows::{Economy, Milestone, MilestoneKind},
};
use maud::Markup;

use super::{Shown, grid};
use crate::{
    chart::{Axis, Shape, columns, dots, figure, lines},
    data::{Figure, Variant},
};

const MOST_MILESTONES: usize = 60;

pub(super) fn careers(shown: &Shown<'_>) -> Markup {
    let curve = |title: &str, column: &str, unit: &str, value: fn(&Economy) -> Estimate| {
        let all = shown.lines(|figures| &figures.economy, |row| Some((row.run as f64, value(row))));
        figure(
            title,
            "",
            &shown.source("economy", column, ""),
            lines(Axis::new("run"), Axis::new(unit), Shape::Straight, all),
        )
    };
    let mut figures = vec![
        curve("Income by run", "money_mean", "money earned in the run", |row| row.money),
        curve("Skills owned", "skills_owned_mean", "skills owned after shopping", |row| row.skills_owned),
        curve("Wallet", "wallet_mean", "money left after shopping", |row| row.wallet),
        curve("Walls broken", "walls_broken_mean", "walls broken so far", |row| row.walls_broken),
    ];
    figures.extend(shown.each_alone(|variant| vec![income(shown, variant), timeline(shown, variant)]));
    grid(figures)
}

fn titled(shown: &Shown<'_>, title: &str, variant: &Variant<'_>) -> String {
    if shown.variants.len() > 1 { format!("{title}: {}", variant.label) } else { title.into() }
}

fn income(shown: &Shown<'_>, variant: &Variant<'_>) -> Markup {
    let column = |row: &Economy| (row.run as f64, row.income.iter().map(|mean| mean.value).collect());
    let all: Vec<_> = variant.figures.economy.iter().map(column).collect();
    let chart = columns(Axis::new("run"), Axis::new("mean money"), &Economy::SOURCES, &all);
    let spends = variant.figures.economy.iter().any(|row| row.spent.value > 0.0);
    let note = if spends { "Before what is spent on tools, which comes out of ore and coins." } else { "" };
    figure(&titled(shown, "Income by source", variant), note, &shown.source("economy", "", ""), chart)
}

fn timeline(shown: &Shown<'_>, variant: &Variant<'_>) -> Markup {
    let dot = |row: &Milestone| {
        let name = match row.kind {
            MilestoneKind::Skill => shown.data.name_of("skills", &row.id),
            MilestoneKind::Wall => format!("{} falls", shown.data.name_of("walls", &row.id)),
            MilestoneKind::Goal => return None,
        };
        let spread = Estimate { value: row.run_p50.value, low: row.run_p10.value, high: row.run_p90.value };
        Some(shown.dot(&name, variant, Figure::of(spread)?))
    };
    let mut all: Vec<_> = variant.figures.milestones.iter().filter_map(dot).collect();
    all.sort_by(|a, b| a.figure.value.total_cmp(&b.figure.value));
    let mut note = String::from("The median run, with a line from the 10th to the 90th percentile.");
    note += " What most careers never reach is left out.";
    if all.len() > MOST_MILESTONES {
        note += &format!(" These are the first {MOST_MILESTONES} of {}.", all.len());
        all.truncate(MOST_MILESTONES);
    }
    let title = titled(shown, "When skills are bought and walls fall", variant);
    figure(&title, &note, &shown.source("milestones", "run_p50", ""), dots(Axis::new("run"), &all))
}
