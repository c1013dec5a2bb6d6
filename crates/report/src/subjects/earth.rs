//! What runs dig through, and what they get from each biome.

use bottomwell_document::printable;
use bottomwell_results::{
    Estimate,
    rows::{BiomeSummary, Depth},
};

use crate::{
    blocks::{Block, Cell, Chart, Section, Table, keep_first},
    chart::{Ruler, Shape, cross_section, lines},
    view::ExperimentView,
    words::Measured,
};

const MAX_SHAFTS: usize = 8;

pub(super) fn section(experiment: &ExperimentView<'_>) -> Section {
    let section =
        Section { is_folded: experiment.stored.unit.is_played(), ..Section::new("earth", "Ore and earth") };
    // Careers dig the same earth as single runs, with whatever skills they have by then.
    let digging = experiment.outcome.manifest.experiments.iter().filter(|stored| stored.lists_games());
    if experiment.has_careers() && digging.count() > 1 {
        return section;
    }
    let by_depth = |title, column, ruler, value: fn(&Depth) -> Option<Estimate>| {
        let all = experiment.lines(|figures| &figures.depth, |row| Some((row.row as f64, value(row)?)));
        let drawing = lines(Ruler::new("earth row"), ruler, Shape::Straight, all);
        Chart::new(title, "", experiment.source("depth", column, ""), drawing)
    };
    let mut charts = vec![
        by_depth("Ore by depth", "ore_per_row", Ruler::new("ore cells in a row"), |row| {
            is_often_seen(row).then_some(row.ore_per_row)
        }),
        by_depth("Coins by depth", "coins_per_row", Ruler::new("coins in a row"), |row| {
            is_often_seen(row).then_some(row.coins_per_row)
        }),
        by_depth(
            "How deep runs mine",
            "mined_rate",
            Ruler::share("share of runs that clear the row"),
            |row| Some(row.mined_rate),
        ),
    ];
    charts.extend(shafts(experiment));
    Section { details: vec![Block::Charts(charts)], ..section }
}

/// A row that few runs reveal says more about their luck than about the earth.
fn is_often_seen(row: &Depth) -> bool {
    row.revealed >= 30 || row.revealed_rate >= 0.5
}

fn shafts(experiment: &ExperimentView<'_>) -> Option<Chart> {
    let first = experiment.charted().iter().find_map(|variant| variant.figures.earth.first())?;
    let mut shafts: Vec<(String, Vec<&str>)> = Vec::new();
    for variant in experiment.charted() {
        let cells: Vec<_> = variant.figures.earth.iter().map(|row| row.cells.as_str()).collect();
        if !cells.is_empty() && shafts.iter().all(|(_, drawn)| *drawn != cells) {
            shafts.push((variant.name.clone(), cells));
        }
    }
    let more = keep_first(&mut shafts, MAX_SHAFTS, "earth.csv");
    let note = format!(
        "Seed {}, with the skills that each variant starts with. Variants with the same earth are drawn once. {more}",
        first.seed
    );
    let drawing = cross_section(first.row, &shafts);
    Some(Chart::new("Cross-section of the earth", &note, experiment.source("earth", "cells", ""), drawing))
}

pub(super) fn biomes(experiment: &ExperimentView<'_>) -> Section {
    let section = Section { is_folded: true, ..Section::new("biomes", "Biomes") };
    let all = || experiment.listed().iter().flat_map(|it| it.figures.biomes.iter().map(move |row| (it, row)));
    let is_seen = |nth: &usize| all().any(|(_, row)| row.means[*nth].value > 0.0);
    let facts: Vec<_> = (0..BiomeSummary::FACTS.len()).filter(is_seen).collect();
    let mut rows = Vec::new();
    for (variant, row) in all() {
        let biome = variant.design.rules().biomes.iter().find(|biome| biome.id == row.biome);
        let name = printable(biome.and_then(|biome| biome.name.as_ref()).unwrap_or(&row.biome));
        let whose = if experiment.variants.len() > 1 { format!(", {}", variant.name) } else { String::new() };
        let mut cells = vec![Cell::Remarked(name.into(), format!("from row {}{whose}", row.from_row))];
        cells.push(Measured::of(row.reached_rate).map_or(Cell::Missing, Cell::Share));
        cells.extend(facts.iter().map(|&nth| Cell::amount(row.means[nth])));
        rows.push(cells);
    }
    let mut header = vec!["biome".to_owned(), "runs that reach it".into()];
    header.extend(facts.iter().map(|&nth| BiomeSummary::FACTS[nth].replace('_', " ")));
    let table = Table::new("Means over all runs, whether or not they reach the biome", &header, rows);
    Section { details: vec![Block::Table(table.first(80, "biomes.csv"))], ..section }
}
