//! How each wall fares.

use super::Comparison;
use crate::{Columns, Estimate, Row};

/// A row of `wall_summary.csv`.
#[derive(Clone, Debug, Default)]
pub struct WallSummary {
    pub wall: String,
    pub archetype: String,
    pub n: u64,
    pub reached: u64,
    pub broken: u64,
    pub topped_out: u64,
    pub ran_out: u64,
    pub break_rate: Estimate,
    pub break_rate_if_reached: Estimate,
    pub reached_rate: Estimate,
    pub blocked_hits: Estimate,
    pub healed: Estimate,
    pub timeouts: Estimate,
    pub pieces_at_wall: Estimate,
    pub median_clear_ms: Estimate,
    pub median_clear_pieces: Estimate,
    /// Of the break rate.
    pub against_baseline: Comparison,
}

impl Row for WallSummary {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("wall", &mut self.wall);
        columns.text("archetype", &mut self.archetype);
        columns.whole("n", &mut self.n);
        columns.whole("reached", &mut self.reached);
        columns.whole("broken", &mut self.broken);
        columns.whole("topped_out", &mut self.topped_out);
        columns.whole("ran_out", &mut self.ran_out);
        columns.estimate("break_rate", &mut self.break_rate);
        columns.estimate("break_rate_if_reached", &mut self.break_rate_if_reached);
        columns.estimate("reached_rate", &mut self.reached_rate);
        columns.estimate("blocked_hits", &mut self.blocked_hits);
        columns.estimate("healed", &mut self.healed);
        columns.estimate("timeouts", &mut self.timeouts);
        columns.estimate("pieces_at_wall", &mut self.pieces_at_wall);
        columns.estimate("median_clear_ms", &mut self.median_clear_ms);
        columns.estimate("median_clear_pieces", &mut self.median_clear_pieces);
        self.against_baseline.columns("break_rate_diff", columns);
    }
}

/// A row of `wall_curves.csv`.
#[derive(Clone, Debug, Default)]
pub struct CurvePoint {
    pub wall: String,
    pub ms: u64,
    pub broken_rate: Estimate,
}

impl Row for CurvePoint {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.text("wall", &mut self.wall);
        columns.whole("ms", &mut self.ms);
        columns.main_estimate("broken_rate", &mut self.broken_rate);
    }
}
