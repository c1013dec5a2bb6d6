//! What runs get from each biome.

use bottomwell_results::rows::BiomeSummary;
use maud::{Markup, html};

use super::{ShownExperiment, summary::cell};
use crate::words::{Measured, percent, plain};

const MOST_ROWS: usize = 80;

pub(super) fn biomes(shown: &ShownExperiment<'_>) -> Markup {
    let all = || {
        shown.variants.iter().flat_map(|variant| variant.figures.biomes.iter().map(move |row| (variant, row)))
    };
    if all().next().is_none() {
        return Markup::default();
    }
    let is_seen = |nth: &usize| all().any(|(_, row)| row.means[*nth].value > 0.0);
    let facts: Vec<_> = (0..BiomeSummary::FACTS.len()).filter(is_seen).collect();
    html! {
        p.note { "Means over all runs, whether or not they reach the biome." }
        div.scroll { table.members {
            thead { tr {
                th { "Biome" } th { "runs that reach it" }
                @for &nth in &facts { th { (BiomeSummary::FACTS[nth].replace('_', " ")) } }
            } }
            tbody { @for (variant, row) in all().take(MOST_ROWS) { tr {
                th {
                    (shown.data.name_of("biomes", &row.biome))
                    small { "from row " (row.from_row) @if shown.variants.len() > 1 { ", " (variant.name) } }
                }
                (cell(Measured::of(row.reached_rate), percent))
                @for &nth in &facts { (cell(Measured::of(row.means[nth]), plain)) }
            } } }
        } }
        @if all().count() > MOST_ROWS { p.note { "These are the first " (MOST_ROWS) " rows of biomes.csv." } }
    }
}
