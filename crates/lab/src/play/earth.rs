//! What can be counted in earth rows.

use std::ops::Index;

use bottomwell_core::{Cell, Earth, EarthRow, Setup};
use bottomwell_results::rows::BiomeSummary;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowFact {
    Revealed,
    Mined,
    Ore,
    Coins,
    Holes,
    Continues,
    /// Every row but row 0 has a row before it to continue.
    Follows,
    Patched,
    Aligned,
    Rock,
    Gas,
    Lava,
}

impl RowFact {
    pub(crate) const ALL: [Self; 12] = [
        Self::Revealed,
        Self::Mined,
        Self::Ore,
        Self::Coins,
        Self::Holes,
        Self::Continues,
        Self::Follows,
        Self::Patched,
        Self::Aligned,
        Self::Rock,
        Self::Gas,
        Self::Lava,
    ];

    /// Its first bit in [`RowFacts`], and its mask from there.
    const fn bits(self) -> (u32, u32) {
        match self {
            Self::Revealed => (0, 1),
            Self::Mined => (1, 1),
            Self::Ore => (2, 15),
            Self::Coins => (6, 15),
            Self::Holes => (10, 3),
            Self::Continues => (12, 1),
            Self::Follows => (13, 1),
            Self::Patched => (14, 1),
            Self::Aligned => (15, 1),
            Self::Rock => (16, 1),
            Self::Gas => (17, 1),
            Self::Lava => (18, 1),
        }
    }
}

/// The facts of one row. They are packed, as they are most of what a shard or a journal stores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RowFacts(u32);

impl RowFacts {
    pub(crate) fn of(row: EarthRow, above: Option<EarthRow>) -> Self {
        let plain = Self::default()
            .with(RowFact::Revealed, 1)
            .with(RowFact::Ore, row.ore() as u8)
            .with(RowFact::Coins, row.coins() as u8)
            .with(RowFact::Holes, row.holes() as u8)
            .with(RowFact::Continues, above.is_some_and(|above| row.continues(above)).into())
            .with(RowFact::Follows, above.is_some().into())
            .with(RowFact::Patched, row.patched().into())
            .with(RowFact::Aligned, row.aligned().into());
        if row.biome().is_none() {
            return plain;
        }
        plain
            .with(RowFact::Rock, row.has_hazard(Cell::Rock).into())
            .with(RowFact::Gas, row.has_hazard(Cell::Gas).into())
            .with(RowFact::Lava, row.has_hazard(Cell::Lava).into())
    }

    /// Sets a fact that was 0 to `count`.
    pub(crate) fn with(self, fact: RowFact, count: u8) -> Self {
        let (first, mask) = fact.bits();
        Self(self.0 | (u32::from(count) & mask) << first)
    }

    #[inline]
    pub(crate) fn get(self, fact: RowFact) -> u64 {
        let (first, mask) = fact.bits();
        (self.0 >> first & mask).into()
    }
}

/// Each fact, summed over some rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RowTotals(pub(crate) [u64; RowFact::ALL.len()]);

impl RowTotals {
    #[inline]
    pub(crate) fn add(&mut self, row: RowFacts) {
        for fact in RowFact::ALL {
            self.0[fact as usize] += row.get(fact);
        }
    }

    pub(crate) fn of(rows: &[RowFacts]) -> Self {
        let mut totals = Self::default();
        for &row in rows {
            totals.add(row);
        }
        totals
    }
}

impl Index<RowFact> for RowTotals {
    type Output = u64;

    #[inline]
    fn index(&self, fact: RowFact) -> &u64 {
        &self.0[fact as usize]
    }
}

/// What is counted in each biome, in the order of [`BiomeSummary::FACTS`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum BiomeFact {
    Rows,
    Ore,
    Coins,
    Cracked,
    Explosions,
    OreBurnt,
    CoinsBurnt,
}

impl BiomeFact {
    pub(crate) const COUNT: usize = BiomeSummary::FACTS.len();
}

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
