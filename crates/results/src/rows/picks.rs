//! Games that are worth watching.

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
        /// It spent the most pieces on a wall that it did not break.
        Stall = "stall",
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
    }
}
