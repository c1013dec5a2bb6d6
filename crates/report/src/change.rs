//! What moved against the baseline by more than noise.

use bottomwell_results::Record;

use crate::{
    data::{Data, Figure},
    words::signed,
};

/// The metrics that a change is told by first; `walls` stands for each wall's.
const HEADLINES: [&str; 8] = ["money", "top_out_rate", "walls", "depth", "ore", "coins", "lines", "score"];

/// One metric that moved against the baseline by more than noise.
pub(crate) struct Change {
    pub(crate) metric: String,
    pub(crate) diff: Figure,
    /// The difference as a share of the baseline.
    pub(crate) relative: Option<f64>,
}

impl Change {
    fn is_rate(&self) -> bool {
        self.metric.ends_with("_rate")
    }

    pub(crate) fn size(&self) -> String {
        match self.relative.filter(|_| !self.is_rate()) {
            Some(relative) => format!("{}%", signed(100.0 * relative)),
            None if self.is_rate() => format!("{} points", signed(100.0 * self.diff.value)),
            None => signed(self.diff.value),
        }
    }
}

/// What surely moved in a variant: the headline metrics, and then the rest.
pub(crate) fn changes_of(data: &Data<'_>, label: &str) -> Vec<Change> {
    let change = |row: Record<'_>, metric: String, value: &str, diff: &str| {
        let diff = Figure::named(row, diff).filter(|_| row.text("changed") == "true")?;
        let base = row.number(value)? - diff.value;
        Some(Change {
            metric,
            diff,
            relative: (base.abs() > 1e-5 * diff.value.abs()).then(|| diff.value / base),
        })
    };
    let walls = data.walls.having("variant", label).filter_map(|row| {
        change(row, format!("walls.{}.break_rate", row.text("wall")), "break_rate", "break_rate_diff")
    });
    let metrics = data
        .summary
        .having("variant", label)
        .filter_map(|row| change(row, row.text("metric").into(), "mean", "diff"));
    let mut changes: Vec<_> = walls.chain(metrics).collect();
    changes.sort_by_key(|change| {
        HEADLINES
            .iter()
            .position(|name| change.metric.split('.').next() == Some(name))
            .unwrap_or(HEADLINES.len())
    });
    changes
}
