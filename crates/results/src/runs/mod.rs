//! What is kept of each game. The tables are made from it, and shards and journals store it.
//!
//! Its layout is that of [`Manifest::VERSION`](crate::Manifest::VERSION). Before a released layout is changed, it is copied
//! into `compat`.

#![expect(missing_docs, reason = "a field that has no comment is the column that it is named for")]

mod appraisal;
mod earth;

use bottomwell_core::End;
use serde::{Deserialize, Serialize};

pub use self::{
    appraisal::{Appraisal, Totals},
    earth::{BiomeFact, RowFact, RowFacts, RowTotals},
};
use crate::{Number, Numbers, columns::words};

/// What one variant played in one unit of a sample.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Played {
    /// A single game, or the runs of a career.
    pub runs: Vec<Run>,
    /// What each purchase of a career was worth, if skills are valued.
    pub appraisals: Vec<Appraisal>,
    /// A row of earth that was made without play.
    pub row: Option<RowFacts>,
}

impl From<Vec<Run>> for Played {
    fn from(runs: Vec<Run>) -> Self {
        Self { runs, ..Self::default() }
    }
}

/// Everything that any table needs from one run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub seed: u64,
    pub end: End,
    pub numbers: Numbers,
    pub last_lock_ms: u64,
    /// The pause between this run and the next.
    pub pause_ms: u64,
    pub encounters: Vec<WallEncounter>,
    pub rows: Vec<RowFacts>,
    pub row_totals: RowTotals,
    /// For each biome down to the deepest that was reached.
    pub biomes: Vec<[u64; BiomeFact::COUNT]>,
    pub career: Standing,
    /// As JSON, if its player might not play it the same way again.
    pub replay: Option<String>,
}

impl Run {
    /// The index in the rules of each wall that it broke.
    pub fn broken_walls(&self) -> impl Iterator<Item = usize> {
        self.encounters.iter().filter(|met| met.fate == Fate::Broken).map(|met| met.wall)
    }

    /// Whether it broke the wall with this index.
    pub fn breaks(&self, wall: usize) -> bool {
        self.broken_walls().any(|broken| broken == wall)
    }

    /// The time that it and its pause take.
    #[inline]
    pub fn span_ms(&self) -> u64 {
        self.numbers[Number::Duration].saturating_add(self.pause_ms)
    }
}

/// Where a career stands after a run, its pause and its shopping.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Indices into the skill tree.
    pub bought: Vec<usize>,
    pub wallet: u64,
    pub earned: u64,
    /// The time of all the runs and pauses so far.
    pub elapsed_ms: u64,
    pub skills_owned: u64,
    pub walls_broken: u64,
}

words! {
    /// How an encounter with a wall ended.
    Fate {
        Broken = "broken",
        /// The run topped out, which is a competing failure.
        ToppedOut = "topped_out",
        /// The run's time or pieces ran out, which censors the encounter.
        RanOut = "ran_out",
    }
}

/// A wall met in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WallEncounter {
    /// Its index in the rules.
    pub wall: usize,
    pub fate: Fate,
    pub reached_ms: u64,
    pub reached_pieces: u64,
    pub clear_ms: u64,
    pub clear_pieces: u64,
    pub hp_left: u64,
    pub blocked_hits: u64,
    pub healed: u64,
    pub timeouts: u64,
}
