//! Games that are worth watching.

use super::GameRef;
use crate::columns::{row, words};

words! {
    /// Why a game was picked.
    PickKind {
        /// It earned the median.
        Typical = "typical",
        /// The most.
        Best = "best",
        /// The least.
        Worst = "worst",
        /// It was the first to top out.
        TopOut = "top_out",
        /// Of one member's games, it spent the most pieces on a wall that it did not break. If it is of a career,
        /// that career never breaks the wall.
        Stall = "stall",
        /// It was the first to break a wall.
        Break = "break",
    }
}

row! {
    /// A row of `picks.csv`.
    Pick {
        kind: PickKind,
        wall: String,
        seed: u64,
        money: u64,
        campaign: Option<u64>,
        run: Option<u64>,
        /// Who played it, if the player is a crowd.
        member: String,
    }
}

impl Pick {
    /// Its game.
    pub fn game(&self) -> GameRef {
        GameRef::of_cells(self.seed, self.campaign, self.run)
    }
}
