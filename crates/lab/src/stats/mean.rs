//! A plain mean.

use super::{
    Estimate, Stratum,
    strata::{Scatter, Strata},
    wilson,
};

/// Welford's running mean and spread: far smaller than [`Sums`](super::Sums), for a table of many cells.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mean(Strata<Scatter>);

impl Mean {
    pub(crate) fn add(&mut self, stratum: Stratum, value: f64) {
        let own = self.0.of(stratum);
        let before = own.mean;
        own.n += 1.0;
        own.mean += (value - before) / own.n;
        own.squares += (value - before) * (value - own.mean);
    }

    /// The mean of a sample of so many `units`. If only some of them had a value, those were not dealt evenly.
    /// A share, whose values are all 0 or 1, gets Wilson's interval; anything else Student's.
    pub(crate) fn estimate(&self, units: u64, is_share: bool) -> Estimate {
        let Some(all) = self.0.each().copied().filter(|it| it.n > 0.0).reduce(joined) else {
            return Estimate::UNKNOWN;
        };
        if is_share && all.n > 1.0 {
            return wilson(all.mean, all.n);
        }
        let if_even = self.0.error(|member| *member).filter(|_| all.n == units as f64);
        if_even.unwrap_or(all.error()).around(all.mean)
    }
}

fn joined(one: Scatter, other: Scatter) -> Scatter {
    let (n, gap) = (one.n + other.n, other.mean - one.mean);
    let squares = one.squares + other.squares + gap * gap * one.n * other.n / n;
    Scatter { n, mean: one.mean + gap * other.n / n, squares }
}
