//! Earth rows with no play.

use bottomwell_core::{Earth, EarthRow, Setup};
use bottomwell_results::runs::RowFacts;

/// The earth from one row down, with no play.
pub(crate) struct EarthRows {
    earth: Earth,
    above: Option<EarthRow>,
}

impl EarthRows {
    pub(crate) fn from_row(setup: &Setup, from: u64) -> Self {
        let mut earth = Earth::from_row(setup, from.saturating_sub(1));
        let above = if from > 0 { earth.next() } else { None };
        Self { earth, above }
    }
}

impl Iterator for EarthRows {
    type Item = (EarthRow, RowFacts);

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.earth.next()?;
        Some((row, RowFacts::of(row, self.above.replace(row))))
    }
}
