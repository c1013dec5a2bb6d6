//! The earth, row by row.

use crate::{Columns, Estimate, Row, columns::row};

/// A row of `depth.csv`.
#[derive(Clone, Debug, Default)]
pub struct Depth {
    pub row: u64,
    pub revealed: u64,
    pub revealed_rate: f64,
    pub mined_rate: Estimate,
    pub ore_per_row: Estimate,
    pub coins_per_row: Estimate,
    pub holes_per_row: f64,
    pub continuity: f64,
    pub patched_rate: f64,
    pub aligned_rate: f64,
}

impl Row for Depth {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.whole("row", &mut self.row);
        columns.whole("revealed", &mut self.revealed);
        columns.number("revealed_rate", &mut self.revealed_rate);
        columns.number("mined_rate", &mut self.mined_rate.value);
        columns.number("ore_per_row", &mut self.ore_per_row.value);
        columns.number("coins_per_row", &mut self.coins_per_row.value);
        columns.number("holes_per_row", &mut self.holes_per_row);
        columns.number("continuity", &mut self.continuity);
        columns.number("patched_rate", &mut self.patched_rate);
        columns.number("aligned_rate", &mut self.aligned_rate);
        columns.interval("ore_per_row", &mut self.ore_per_row);
        columns.interval("coins_per_row", &mut self.coins_per_row);
        columns.interval("mined_rate", &mut self.mined_rate);
    }
}

/// A row of `biomes.csv`.
#[derive(Clone, Debug, Default)]
pub struct BiomeSummary {
    pub biome: String,
    pub from_row: u64,
    pub reached_rate: Estimate,
    /// The mean, over all runs, of each of [`BiomeSummary::FACTS`].
    pub means: [Estimate; BiomeSummary::FACTS.len()],
}

impl BiomeSummary {
    pub const FACTS: [&str; 7] =
        ["rows_revealed", "ore", "coins", "rocks_cracked", "explosions", "ore_burnt", "coins_burnt"];
}

impl Row for BiomeSummary {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("biome", &mut self.biome);
        columns.whole("from_row", &mut self.from_row);
        columns.estimate("reached_rate", &mut self.reached_rate);
        for (name, mean) in Self::FACTS.into_iter().zip(&mut self.means) {
            columns.estimate(name, mean);
        }
    }
}

row! {
    /// A row of `earth.csv`.
    EarthRow {
        seed: u64,
        row: u64,
        cells: String,
    }
}

row! {
    /// A row of `rows --csv`.
    ShaftRow {
        row: u64,
        cells: String,
        holes: u64,
        ore: u64,
        coins: u64,
        patched: u64,
        aligned: u64,
        continues: Option<u64>,
        biome: String,
        rock: u64,
        gas: u64,
        lava: u64,
    }
}

row! {
    /// A row of `rows --stats --csv`.
    RowFigure {
        metric: String,
        n: u64,
        mean: Estimate => Columns::main_estimate,
    }
}
