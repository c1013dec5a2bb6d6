//! Earth rows with no play: as text, as CSV, or their statistics.

use std::{fmt, io};

use bottomwell_core::Setup;
use bottomwell_results::{
    Csv, Metric, RowMeasure,
    rows::{RowFigure, ShaftRow},
};

use crate::{
    measure::row_facts,
    play::{EarthRows, RowFact},
    stats::{Estimate, Sums},
};

/// Writes rows one a line: the index and the cells, and as CSV also what each holds.
pub fn write_rows(
    out: &mut dyn io::Write,
    setup: &Setup,
    from: u64,
    count: u64,
    as_csv: bool,
) -> io::Result<()> {
    if as_csv {
        out.write_all(Csv::header(ShaftRow::default()).bytes())?;
    }
    let mut line = Csv::default();
    for (row, (cells, facts)) in (from..=u64::MAX).zip(EarthRows::from_row(setup, from)).take(count as usize)
    {
        if !as_csv {
            writeln!(out, "{row} {cells}")?;
            continue;
        }
        line.clear();
        line.row(&mut ShaftRow {
            row,
            cells: cells.to_string(),
            holes: facts.get(RowFact::Holes),
            ore: facts.get(RowFact::Ore),
            coins: facts.get(RowFact::Coins),
            patched: facts.get(RowFact::Patched),
            aligned: facts.get(RowFact::Aligned),
            continues: (row > 0).then(|| facts.get(RowFact::Continues)),
            biome: cells.biome().map(|index| setup.rules().biomes[index].id.clone()).unwrap_or_default(),
            rock: facts.get(RowFact::Rock),
            gas: facts.get(RowFact::Gas),
            lava: facts.get(RowFact::Lava),
        });
        out.write_all(line.bytes())?;
    }
    Ok(())
}

/// The statistics of a stretch of earth. It prints as a small table.
#[derive(Clone, Debug)]
pub struct RowStats(Vec<RowFigure>);

impl RowStats {
    /// Measures `count` rows.
    pub fn of(setup: &Setup, from: u64, count: u64) -> Self {
        let has_hazards = !setup.rules().biomes.is_empty();
        let wanted = RowMeasure::ALL.iter().filter(|&&measure| has_hazards || measure < RowMeasure::Rock);
        let mut all: Vec<_> = wanted.map(|&measure| (measure, Sums::default())).collect();
        for (_, (_, facts)) in (from..=u64::MAX).zip(EarthRows::from_row(setup, from)).take(count as usize) {
            for (measure, sums) in &mut all {
                sums.add(row_facts(*measure).map(|fact| facts.get(fact) as f64), [0.0; 2]);
            }
        }
        let figure = |(measure, sums): (RowMeasure, Sums)| RowFigure {
            metric: measure.name().into(),
            n: sums.n(),
            mean: sums.estimate(Metric::Rows(measure).is_share()),
        };
        Self(all.into_iter().map(figure).collect())
    }

    /// Its table as CSV.
    pub fn to_csv(&self) -> Csv {
        Csv::of(&self.0)
    }
}

impl fmt::Display for RowStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rows, with 95% intervals", self.0[0].n)?;
        for RowFigure { metric, mean: Estimate { value, low, high }, .. } in &self.0 {
            match (value.is_finite(), low.is_finite()) {
                (true, true) => write!(f, "\n{metric:<14} {value:.4}  ({low:.4} to {high:.4})")?,
                (true, false) => write!(f, "\n{metric:<14} {value:.4}")?,
                (false, _) => write!(f, "\n{metric}")?,
            }
        }
        Ok(())
    }
}
