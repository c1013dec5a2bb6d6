//! Games that are worth watching.

use crate::{Columns, Row, columns::words};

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

/// A row of `picks.csv`.
#[derive(Clone, Debug, Default)]
pub struct Pick {
    pub kind: PickKind,
    pub wall: String,
    pub seed: u64,
    pub money: u64,
    pub campaign: Option<u64>,
    pub run: Option<u64>,
}

impl Row for Pick {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.word("kind", &mut self.kind);
        columns.text("wall", &mut self.wall);
        columns.whole("seed", &mut self.seed);
        columns.whole("money", &mut self.money);
        columns.optional_whole("campaign", &mut self.campaign);
        columns.optional_whole("run", &mut self.run);
    }
}
