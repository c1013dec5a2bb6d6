//! The earth, row by row.

use crate::{Columns, Estimate, Row};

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

/// A row of `earth.csv`.
#[derive(Clone, Debug, Default)]
pub struct EarthRow {
    pub seed: u64,
    pub row: u64,
    pub cells: String,
}

impl Row for EarthRow {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.whole("seed", &mut self.seed);
        columns.whole("row", &mut self.row);
        columns.text("cells", &mut self.cells);
    }
}

/// A row of `rows --csv`.
#[derive(Clone, Debug, Default)]
pub struct ShaftRow {
    pub row: u64,
    pub cells: String,
    pub holes: u64,
    pub ore: u64,
    pub coins: u64,
    pub patched: u64,
    pub aligned: u64,
    pub continues: Option<u64>,
    pub biome: String,
    /// Rock, gas and lava.
    pub hazards: [u64; 3],
}

impl Row for ShaftRow {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.whole("row", &mut self.row);
        columns.text("cells", &mut self.cells);
        columns.whole("holes", &mut self.holes);
        columns.whole("ore", &mut self.ore);
        columns.whole("coins", &mut self.coins);
        columns.whole("patched", &mut self.patched);
        columns.whole("aligned", &mut self.aligned);
        columns.optional_whole("continues", &mut self.continues);
        columns.text("biome", &mut self.biome);
        for (name, count) in ["rock", "gas", "lava"].into_iter().zip(&mut self.hazards) {
            columns.whole(name, count);
        }
    }
}

/// A row of `rows --stats --csv`.
#[derive(Clone, Debug, Default)]
pub struct RowFigure {
    pub metric: String,
    pub n: u64,
    pub mean: Estimate,
}

impl Row for RowFigure {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("metric", &mut self.metric);
        columns.whole("n", &mut self.n);
        columns.main_estimate("mean", &mut self.mean);
    }
}
