//! A plain mean.

use super::{Estimate, student, wilson};

/// Welford's running mean and spread: far smaller than [`Sums`](super::Sums), for a table of many cells.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    n: f64,
    mean: f64,
    squares: f64,
}

impl Mean {
    pub(crate) fn add(&mut self, value: f64) {
        let before = self.mean;
        self.n += 1.0;
        self.mean += (value - before) / self.n;
        self.squares += (value - before) * (value - self.mean);
    }

    /// A share, whose values are all 0 or 1, gets Wilson's interval; anything else Student's.
    pub(crate) fn estimate(&self, is_share: bool) -> Estimate {
        if self.n == 0.0 {
            Estimate::UNKNOWN
        } else if is_share && self.n > 1.0 {
            wilson(self.mean, self.n)
        } else {
            student(self.mean, self.squares / (self.n - 1.0) / self.n, self.n)
        }
    }
}
