//! Where in the earth each row of ground came from.

use serde::{Deserialize, Serialize};

use crate::{Board, Rules};

/// What a row is, as far as biomes go. Under rules with no biomes, every row is [`Stratum::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stratum(u8);

impl Stratum {
    /// Rubble, or no ground at all.
    pub(crate) const NONE: Self = Self(0);

    /// That of an earth row: 1 above the first biome, and then one for each.
    pub(crate) fn of_row(rules: &Rules, row: u64) -> Self {
        if rules.biomes.is_empty() {
            Self::NONE
        } else {
            Self(rules.biome_of_row(row).map_or(1, |index| index as u8 + 2))
        }
    }

    /// That of the biome with an id. The empty id is the earth above the first biome.
    pub(crate) fn of_biome(rules: &Rules, id: &str) -> Option<Self> {
        if id.is_empty() {
            return Some(if rules.biomes.is_empty() { Self::NONE } else { Self(1) });
        }
        let biome = rules.biomes.iter().find(|biome| biome.id == id)?;
        Some(Self::of_row(rules, biome.from_row))
    }

    #[inline]
    pub(crate) fn biome(self) -> Option<usize> {
        usize::from(self.0).checked_sub(2)
    }
}

/// The stratum of each row, from the bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Strata(pub(crate) [Stratum; Board::MAX_HEIGHT as usize]);

impl Strata {
    #[inline]
    pub(super) fn insert(&mut self, stratum: Stratum) {
        self.0.copy_within(..usize::from(Board::MAX_HEIGHT) - 1, 1);
        self.0[0] = stratum;
    }

    #[inline]
    pub(super) fn remove(&mut self, y: usize) {
        let mut lowered = [Stratum::NONE; _];
        lowered[..usize::from(Board::MAX_HEIGHT) - 1].copy_from_slice(&self.0[1..]);
        for ((row, stratum), lowered) in
            (0u8..).zip(&mut self.0).zip::<[_; Board::MAX_HEIGHT as usize]>(lowered)
        {
            *stratum = if row < y as u8 { *stratum } else { lowered };
        }
    }
}
