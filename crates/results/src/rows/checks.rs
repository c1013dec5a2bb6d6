//! What a plan's checks came to.

use crate::{
    Columns, Estimate, Relation,
    columns::{row, words},
};

words! {
    /// Where a check's interval lies. The worst comes first.
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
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
    /// How it sets its variant against another, and the label of that other.
    pub fn relation(&self) -> Option<(Relation, &str)> {
        let named = |it: Relation| Some((it, self.against.strip_prefix(it.words())?.strip_prefix(' ')?));
        named(Relation::Ratio).or(named(Relation::Difference))
    }
}
