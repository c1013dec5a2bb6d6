//! What moved against the baseline by more than noise.

use bottomwell_results::{Figures, rows::Comparison};

use crate::{data::Measured, words::signed};

/// The metrics that a change is told by first; `walls` stands for each wall's.
const HEADLINES: [&str; 8] = ["money", "top_out_rate", "walls", "depth", "ore", "coins", "lines", "score"];

/// One metric that moved against the baseline by more than noise.
pub(crate) struct Change {
    pub(crate) metric: String,
    pub(crate) difference: Measured,
    /// The baseline's value.
    base: f64,
}

impl Change {
    fn of(metric: String, value: f64, comparison: &Comparison) -> Option<Self> {
        let difference = Measured::of(comparison.difference).filter(|_| comparison.is_change())?;
        Some(Self { metric, difference, base: value - difference.value })
    }

    /// In points for a rate; otherwise in percent, unless the baseline is as good as 0.
    pub(crate) fn size(&self) -> String {
        let by = self.difference.value;
        if self.metric.ends_with("_rate") {
            format!("{} points", signed(100.0 * by))
        } else if self.base.abs() > 1e-5 * by.abs() {
            format!("{}%", signed(100.0 * (by / self.base)))
        } else {
            signed(by)
        }
    }

    /// Its place among the headlines, after which come all other metrics.
    pub(crate) fn rank(&self) -> usize {
        let is_named = |name: &&str| self.metric.split('.').next() == Some(name);
        HEADLINES.iter().position(is_named).unwrap_or(HEADLINES.len())
    }

    /// `money +25%`.
    pub(crate) fn in_words(&self) -> String {
        format!("{} {}", self.metric, self.size())
    }
}

/// What surely moved in a variant: the headline metrics, and then the rest.
pub(crate) fn changes_of(figures: &Figures) -> Vec<Change> {
    let mut changes = Vec::new();
    for row in &figures.wall_summary {
        changes.extend(Change::of(
            format!("walls.{}.break_rate", row.wall),
            row.break_rate.value,
            &row.against_baseline,
        ));
    }
    for row in &figures.summary {
        changes.extend(Change::of(row.metric.clone(), row.mean.value, &row.against_baseline));
    }
    changes.sort_by_key(Change::rank);
    changes
}
