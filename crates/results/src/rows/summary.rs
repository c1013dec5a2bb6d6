//! What a variant's runs come to.

use crate::{Columns, Estimate, Metric, Number, Row, columns::row};

/// A figure against the baseline's.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub difference: Estimate,
    pub p_value: f64,
    /// Whether it survives the correction for many comparisons; none if there is no baseline.
    pub changed: Option<bool>,
}

impl Default for Comparison {
    fn default() -> Self {
        Self { difference: Estimate::UNKNOWN, p_value: f64::NAN, changed: None }
    }
}

impl Comparison {
    /// Whether it is more than noise.
    pub fn is_change(&self) -> bool {
        self.changed == Some(true)
    }

    /// Hands over a comparison whose difference has this name, whatever its field is called.
    pub(super) fn named(name: &'static str) -> impl Fn(&mut Columns<'_>, &str, &mut Self) {
        move |columns, _, comparison| comparison.columns(name, columns)
    }

    /// Hands over a second comparison of a row, as `NAME_diff`, `NAME_p_value` and `NAME_changed`.
    pub(super) fn prefixed(columns: &mut Columns<'_>, name: &str, comparison: &mut Self) {
        columns.estimate(&format!("{name}_diff"), &mut comparison.difference);
        columns.number(&format!("{name}_p_value"), &mut comparison.p_value);
        columns.flag(&format!("{name}_changed"), &mut comparison.changed);
    }

    pub(super) fn columns(&mut self, name: &str, columns: &mut Columns<'_>) {
        columns.estimate(name, &mut self.difference);
        columns.number("p_value", &mut self.p_value);
        columns.flag("changed", &mut self.changed);
    }
}

/// A row of `summary.csv`.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub metric: Metric,
    pub n: u64,
    pub mean: Estimate,
    /// The 10th, 50th and 90th.
    pub percentiles: [Option<u64>; 3],
    pub against_baseline: Comparison,
}

impl Row for Summary {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.word("metric", &mut self.metric);
        columns.whole("n", &mut self.n);
        columns.main_estimate("mean", &mut self.mean);
        for (name, value) in ["p10", "p50", "p90"].into_iter().zip(&mut self.percentiles) {
            columns.optional_whole(name, value);
        }
        self.against_baseline.columns("diff", columns);
    }
}

row! {
    /// A row of `endings.csv`.
    Ending {
        end: String,
        runs: u64,
        rate: Estimate => Columns::main_estimate,
    }
}

row! {
    /// A row of `distributions.csv`.
    Bin {
        metric: Number,
        from: u64,
        to: u64,
        runs: u64,
        rate: Estimate,
    }
}
