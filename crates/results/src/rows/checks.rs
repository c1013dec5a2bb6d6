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

row! {
    /// A row of `robustness.csv`: one figure, as the players give it and as weaker and stronger ones do.
    Robustness {
        metric: String,
        /// The name of its check. It is empty for a headline.
        check: String,
        against: String,
        value: f64,
        weaker: f64,
        stronger: f64,
        /// The least and the greatest of the three. A figure that too few careers get to has no greatest.
        low: f64,
        high: f64,
        /// Those of a check.
        verdict: String,
        weaker_verdict: String,
        stronger_verdict: String,
    }
}

impl Robustness {
    /// By how many percent the weaker and the stronger players differ in pace.
    pub const PACE_PERCENT: u64 = 10;
    /// By how many percent they differ in wavering.
    pub const WAVERING_PERCENT: u64 = 25;
}

impl Checked {
    /// Its value and its verdict.
    pub fn reading(&self) -> Reading {
        Reading { value: Some(self.value.value).filter(|value| value.is_finite()), verdict: self.verdict }
    }
}
