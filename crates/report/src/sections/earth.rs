//! What runs dig through.

use bottomwell_results::{Estimate, rows::Depth};
use maud::Markup;

use super::{ShownExperiment, grid};
use crate::chart::{Axis, Shape, cross_section, figure, lines};

const MOST_SHAFTS: usize = 8;

pub(super) fn earth(shown: &ShownExperiment<'_>) -> Markup {
    // Careers dig the same earth as single runs, with whatever skills they have by then.
    if shown.data.is_campaign() && shown.data.is_one_of_several {
        return Markup::default();
    }
    // A row that few runs reveal says more about their luck than about the earth.
    let if_often_seen =
        |row: &Depth, value| (row.revealed >= 30 || row.revealed_rate >= 0.5).then_some(value);
    let ore = |row: &Depth| if_often_seen(row, row.ore_per_row);
    let coins = |row: &Depth| if_often_seen(row, row.coins_per_row);
    let mined = |row: &Depth| Some(row.mined_rate);
    grid([
        by_depth(shown, "Ore by depth", "ore_per_row", Axis::new("ore cells in a row"), &ore),
        by_depth(shown, "Coins by depth", "coins_per_row", Axis::new("coins in a row"), &coins),
        by_depth(
            shown,
            "How deep runs mine",
            "mined_rate",
            Axis::share("share of runs that clear the row"),
            &mined,
        ),
        shafts(shown),
    ])
}

fn by_depth(
    shown: &ShownExperiment<'_>,
    title: &str,
    column: &str,
    axis: Axis<'_>,
    value: &dyn Fn(&Depth) -> Option<Estimate>,
) -> Markup {
    let all = shown.lines(|figures| &figures.depth, |row| Some((row.row as f64, value(row)?)));
    figure(
        title,
        "",
        &shown.source("depth", column, ""),
        lines(Axis::new("earth row"), axis, Shape::Straight, all),
    )
}

fn shafts(shown: &ShownExperiment<'_>) -> Markup {
    let Some(first) = shown.variants.iter().find_map(|variant| variant.figures.earth.first()) else {
        return Markup::default();
    };
    let mut shafts: Vec<(String, Vec<&str>)> = Vec::new();
    for variant in shown.variants {
        let cells: Vec<_> = variant.figures.earth.iter().map(|row| row.cells.as_str()).collect();
        if !cells.is_empty() && shafts.iter().all(|(_, drawn)| *drawn != cells) {
            shafts.push((variant.name.clone(), cells));
        }
    }
    let mut note = format!("Seed {}, with the skills that each variant starts with.", first.seed);
    note += " Variants with the same earth are drawn once.";
    if shafts.len() > MOST_SHAFTS {
        note += &format!(" These are the first {MOST_SHAFTS} of {}; earth.csv has all.", shafts.len());
        shafts.truncate(MOST_SHAFTS);
    }
    figure(
        "Cross-section of the earth",
        &note,
        &shown.source("earth", "cells", ""),
        cross_section(first.row, &shafts),
    )
}
