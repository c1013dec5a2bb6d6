//! Which games are played.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The seeds of an experiment's games, careers or rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Seeds {
    /// A numbered sample.
    Sample {
        /// `--seed`.
        seed: u64,
        /// How many.
        count: u64,
    },
    /// Named outright.
    Listed {
        /// Ranges, ends included.
        ranges: Vec<(u64, u64)>,
    },
}

impl Seeds {
    /// How many there are.
    pub fn count(&self) -> u64 {
        match self {
            Self::Sample { count, .. } => *count,
            Self::Listed { ranges } => ranges
                .iter()
                .map(|(first, last)| last.saturating_sub(*first).saturating_add(1))
                .fold(0, u64::saturating_add),
        }
    }
}

/// How the seed of a game, or of a career, decides which member of a crowd plays it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dealing {
    /// Any stretch of consecutive games or careers has very nearly each member's share.
    Even,
    /// Each is drawn by itself. A manifest that does not say was dealt so.
    #[default]
    ByLot,
}

/// One of `count` equal parts of the games, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Which.
    pub index: u64,
    /// Of how many.
    pub count: u64,
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
