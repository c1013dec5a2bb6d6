//! Earth rows with no play: as text, as CSV, or their statistics.

use std::{fmt, io};

use bottomwell_core::{Earth, EarthRow, Setup};
use bottomwell_results::Rows;

use crate::{
    metric::{ROW_RATIOS, Ratio},
    run::{RowFact, RowFacts, row_facts},
    stats::{Estimate, Sums},
};

/// The earth from a row on, and the row above that.
pub(crate) fn shaft(setup: &Setup, from: u64) -> (Earth, Option<EarthRow>) {
    let mut earth = Earth::from_row(setup, from.saturating_sub(1));
    let above = if from > 0 { earth.next() } else { None };
    (earth, above)
}

fn rows(setup: &Setup, from: u64, count: u64) -> impl Iterator<Item = (u64, EarthRow, RowFacts)> {
    let (earth, mut above) = shaft(setup, from);
    (from..=u64::MAX)
        .zip(earth)
        .take(count as usize)
        .map(move |(index, row)| (index, row, row_facts(row, above.replace(row))))
}

/// Writes rows one a line: the index and the cells, and as CSV also what each holds.
pub fn write_rows(
    out: &mut impl io::Write,
    setup: &Setup,
    from: u64,
    count: u64,
    csv: bool,
) -> io::Result<()> {
    if csv {
        writeln!(out, "row,cells,holes,ore,coins,patched,aligned,continues")?;
    }
    for (index, row, facts) in rows(setup, from, count) {
        if csv {
            let [holes, ore, coins, patched, aligned] =
                [RowFact::Holes, RowFact::Ore, RowFact::Coins, RowFact::Patched, RowFact::Aligned]
                    .map(|fact| facts[fact as usize]);
            let continues =
                if index == 0 { "" } else { ["0", "1"][usize::from(facts[RowFact::Continues as usize])] };
            writeln!(out, "{index},{row},{holes},{ore},{coins},{patched},{aligned},{continues}")?;
        } else {
            writeln!(out, "{index} {row}")?;
        }
    }
    Ok(())
}

/// The statistics of a stretch of earth. It prints as a small table.
#[derive(Clone, Debug)]
pub struct RowStats {
    count: u64,
    estimates: Vec<(&'static str, Estimate)>,
}

impl RowStats {
    /// Measures `count` rows.
    pub fn of(setup: &Setup, from: u64, count: u64) -> Self {
        let mut sums = ROW_RATIOS.map(|_| Sums::default());
        for (_, _, facts) in rows(setup, from, count) {
            for (sums, (_, a, b)) in sums.iter_mut().zip(ROW_RATIOS) {
                sums.add([a, b].map(|fact| facts[fact as usize].into()), [0.0; 2]);
            }
        }
        let estimates = sums
            .iter()
            .zip(ROW_RATIOS)
            .map(|(sums, (name, a, b))| (name, sums.estimate(Ratio::Rows(a, b).is_share())));
        Self { count: sums[0].n(), estimates: estimates.collect() }
    }

    /// The same table as CSV.
    pub fn to_csv(&self) -> Rows {
        let mut rows = Rows::default();
        rows.texts(["metric", "n", "mean", "ci_low", "ci_high"]).end();
        self.estimates
            .iter()
            .for_each(|(name, estimate)| estimate.write(rows.text(name).whole(self.count)).end());
        rows
    }
}

impl fmt::Display for RowStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rows, with 95% intervals", self.count)?;
        self.estimates.iter().try_for_each(|(name, Estimate { value, low, high })| {
            match (value.is_finite(), low.is_finite()) {
                (true, true) => write!(f, "\n{name:<14} {value:.4}  ({low:.4} to {high:.4})"),
                (true, false) => write!(f, "\n{name:<14} {value:.4}"),
                _ => write!(f, "\n{name}"),
            }
        })
    }
}
