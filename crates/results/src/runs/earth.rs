//! What can be counted in earth rows.

use std::ops::Index;

use bottomwell_core::{Cell, EarthRow};
use serde::{Deserialize, Serialize};

use crate::rows::BiomeSummary;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowFact {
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
    pub const ALL: [Self; 12] = [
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
pub struct RowFacts(u32);

impl RowFacts {
    pub fn of(row: EarthRow, above: Option<EarthRow>) -> Self {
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
    pub fn with(self, fact: RowFact, count: u8) -> Self {
        let (first, mask) = fact.bits();
        Self(self.0 | (u32::from(count) & mask) << first)
    }

    #[inline]
    pub fn get(self, fact: RowFact) -> u64 {
        let (first, mask) = fact.bits();
        (self.0 >> first & mask).into()
    }
}

/// Each fact, summed over some rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowTotals(pub [u64; RowFact::ALL.len()]);

impl RowTotals {
    #[inline]
    pub fn add(&mut self, row: RowFacts) {
        for fact in RowFact::ALL {
            self.0[fact as usize] += row.get(fact);
        }
    }

    pub fn of(rows: &[RowFacts]) -> Self {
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
pub enum BiomeFact {
    Rows,
    Ore,
    Coins,
    Cracked,
    Explosions,
    OreBurnt,
    CoinsBurnt,
}

impl BiomeFact {
    pub const COUNT: usize = BiomeSummary::FACTS.len();
}
