//! The economy, run by run, and when things happen in a career.

use bottomwell_results::Record;
use maud::Markup;

use super::{Shown, grid};
use crate::{
    chart::{Axis, Shape, columns, dots, figure, lines},
    data::Figure,
};

/// Charts that hold one variant each are drawn for this many.
const MOST_ALONE: usize = 4;
const MOST_MILESTONES: usize = 60;
const SOURCES: [&str; 6] = ["score", "lines", "depth", "ore", "coins", "walls"];

pub(super) fn careers(shown: &Shown<'_>) -> Markup {
    let data = shown.data;
    let curves = [
        ("Income by run", "money_mean", "money earned in the run"),
        ("Skills owned", "skills_owned_mean", "skills owned after shopping"),
        ("Wallet", "wallet_mean", "money left after shopping"),
        ("Walls broken", "walls_broken_mean", "walls broken so far"),
    ];
    let curves = curves.map(|(title, column, unit)| {
        let all = shown.lines(&data.economy, |row| row.number("run").zip(Figure::named(row, column)));
        figure(
            title,
            "",
            &shown.source("economy", column, ""),
            lines(Axis::new("run"), Axis::new(unit), Shape::Straight, all),
        )
    });
    let alone = shown.labels.iter().take(MOST_ALONE).flat_map(|label| {
        let titled = |title: &str| if shown.labels.len() > 1 { format!("{title}: {label}") } else { title.into() };
        let column = |row: Record<'_>| Some((row.number("run")?, SOURCES.iter().map(|it| row.number(&format!("money_{it}_mean"))).collect::<Option<_>>()?));
        let income = columns(Axis::new("run"), Axis::new("mean money"), &SOURCES, &data.economy.having("variant", label).filter_map(column).collect::<Vec<_>>());

        let dot = |row: Record<'_>| {
            let (id, value) = (row.text("id"), row.number("run_p50")?);
            let name = match row.text("kind") {
                "skill" => data.name_of("skills", id),
                "wall" => format!("{} falls", data.name_of("walls", id)),
                _ => return None,
            };
            Some(shown.dot(&name, label, Figure { value, interval: row.number("run_p10").zip(row.number("run_p90")) }))
        };
        let mut milestones: Vec<_> = data.milestones.having("variant", label).filter_map(dot).take(MOST_MILESTONES).collect();
        milestones.sort_by(|a, b| a.figure.value.total_cmp(&b.figure.value));
        let note = "The median run, with a line from the 10th to the 90th percentile. What most careers never reach is left out.";
        [
            figure(&titled("Income by source"), "", &shown.source("economy", "", ""), income),
            figure(&titled("When skills are bought and walls fall"), note, &shown.source("milestones", "run_p50", ""), dots(Axis::new("run"), &milestones)),
        ]
    });
    grid(curves.into_iter().chain(alone))
}
