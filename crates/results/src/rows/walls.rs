//! How each wall fares.

use super::Comparison;
use crate::{Columns, Estimate, columns::row};

row! {
    /// A row of `wall_summary.csv`.
    WallSummary {
        wall: String,
        archetype: String,
        n: u64,
        reached: u64,
        broken: u64,
        topped_out: u64,
        ran_out: u64,
        break_rate: Estimate,
        break_rate_if_reached: Estimate,
        reached_rate: Estimate,
        blocked_hits: Estimate,
        healed: Estimate,
        timeouts: Estimate,
        pieces_at_wall: Estimate,
        median_clear_ms: Estimate,
        median_clear_pieces: Estimate,
        /// Of the break rate.
        against_baseline: Comparison => Comparison::named("break_rate_diff"),
        /// It has no value in single games.
        tries: Estimate,
    }
}

row! {
    /// A row of `wall_curves.csv`.
    CurvePoint {
        wall: String,
        ms: u64,
        broken_rate: Estimate => Columns::main_estimate,
    }
}
