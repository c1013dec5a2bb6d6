//! What a plan's checks came to.

use crate::{
    Columns, Estimate, Reading,
    columns::{row, words},
};

words! {
    /// Where a check's interval lies. The worst comes first.

    Verdict {
        /// Wholly outside its bounds.
        Fail = "fail",
        /// Across a bound.
        Unclear = "unclear",
        /// Wholly within its bounds.
        Pass = "pass",
    }
}

row! {
    /// A row of `checks.csv`.
    Checked {
        /// The label of its variant, which is one of the columns that every table starts with.
        variant: String => |_, _, _| (),
        check: String,
        value: Estimate => Columns::main_estimate,
        min: f64,
        max: f64,
        verdict: Verdict,
        experiment: String,
        metric: String,
        against: String,
        games_needed: Option<u64>,
        note: String,
        /// With the next two, the first game outside the bounds, if they must hold in every game.
        seed: Option<u64>,
        campaign: Option<u64>,
        run: Option<u64>,
    }
}

impl Checked {
    /// Its value and its verdict.
    pub fn reading(&self) -> Reading {
        Reading { value: Some(self.value.value).filter(|value| value.is_finite()), verdict: self.verdict }
    }
}
