//! What a variant's runs come to.

use crate::{Columns, Estimate, Row};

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

    pub(super) fn columns(&mut self, name: &str, columns: &mut Columns<'_>) {
        columns.estimate(name, &mut self.difference);
        columns.number("p_value", &mut self.p_value);
        columns.flag("changed", &mut self.changed);
    }
}

/// A row of `summary.csv`.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub metric: String,
    pub n: u64,
    pub mean: Estimate,
    /// The 10th, 50th and 90th.
    pub percentiles: [Option<u64>; 3],
    pub against_baseline: Comparison,
}

impl Row for Summary {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("metric", &mut self.metric);
        columns.whole("n", &mut self.n);
        columns.main_estimate("mean", &mut self.mean);
        for (name, value) in ["p10", "p50", "p90"].into_iter().zip(&mut self.percentiles) {
            columns.optional_whole(name, value);
        }
        self.against_baseline.columns("diff", columns);
    }
}

/// A row of `endings.csv`.
#[derive(Clone, Debug, Default)]
pub struct Ending {
    pub end: String,
    pub runs: u64,
    pub rate: Estimate,
}

impl Row for Ending {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("end", &mut self.end);
        columns.whole("runs", &mut self.runs);
        columns.main_estimate("rate", &mut self.rate);
    }
}

/// A row of `distributions.csv`.
#[derive(Clone, Debug, Default)]
pub struct Bin {
    pub metric: String,
    pub from: u64,
    pub to: u64,
    pub runs: u64,
    pub rate: Estimate,
}

impl Row for Bin {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("metric", &mut self.metric);
        columns.whole("from", &mut self.from);
        columns.whole("to", &mut self.to);
        columns.whole("runs", &mut self.runs);
        columns.estimate("rate", &mut self.rate);
    }
}
