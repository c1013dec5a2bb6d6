//! What a plan's checks came to.

use crate::{Columns, Estimate, Row, columns::words};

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

/// A row of `checks.csv`.
#[derive(Clone, Debug, Default)]
pub struct Checked {
    /// The label of its variant, which is one of the columns that every table starts with.
    pub variant: String,
    pub check: String,
    pub value: Estimate,
    pub min: f64,
    pub max: f64,
    pub verdict: Verdict,
    pub experiment: String,
    pub metric: String,
    pub against: String,
    pub games_needed: Option<u64>,
    pub note: String,
}

impl Row for Checked {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("check", &mut self.check);
        columns.main_estimate("value", &mut self.value);
        columns.number("min", &mut self.min);
        columns.number("max", &mut self.max);
        columns.word("verdict", &mut self.verdict);
        columns.text("experiment", &mut self.experiment);
        columns.text("metric", &mut self.metric);
        columns.text("against", &mut self.against);
        columns.optional_whole("games_needed", &mut self.games_needed);
        columns.text("note", &mut self.note);
    }
}
