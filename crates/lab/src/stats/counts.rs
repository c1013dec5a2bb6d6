//! How often each value came up, in memory that grows with the distinct values only.

use statrs::distribution::{Binomial, DiscreteCDF};

use super::Estimate;

/// Stands for a milestone that was not reached.
pub const NEVER: u64 = u64::MAX;

const SMALL: u64 = 256;

/// A multiset of whole numbers.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    /// The count of each value below [`SMALL`].
    small: Vec<u64>,
    /// Larger values with their counts, ascending.
    large: Vec<(u64, u64)>,
    /// Larger values that have not yet been sorted in.
    recent: Vec<u64>,
}

impl Counts {
    /// Adds one value.
    #[inline]
    pub fn add(&mut self, value: u64) {
        if value < SMALL {
            if self.small.len() <= value as usize {
                self.small.resize(value as usize + 1, 0);
            }
            self.small[value as usize] += 1;
        } else {
            self.recent.push(value);
            if self.recent.len() >= self.large.len().max(1024) {
                self.large = self.merged();
                self.recent.clear();
            }
        }
    }

    fn merged(&self) -> Vec<(u64, u64)> {
        let mut recent = self.recent.clone();
        recent.sort_unstable();
        let mut all: Vec<_> =
            self.large.iter().copied().chain(recent.into_iter().map(|value| (value, 1))).collect();
        all.sort_by_key(|pair| pair.0);
        all.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        all.shrink_to_fit();
        all
    }

    /// Each value with its count, ascending.
    pub fn sorted(&self) -> Vec<(u64, u64)> {
        (0..).zip(self.small.iter().copied()).filter(|pair| pair.1 > 0).chain(self.merged()).collect()
    }

    /// For each percent, the least value that at least that share of all values are at or below.
    pub fn percentiles<const N: usize>(&self, percents: [u64; N]) -> [Option<u64>; N] {
        let sorted = self.sorted();
        let n: u64 = sorted.iter().map(|pair| pair.1).sum();
        percents.map(|percent| at_rank(&sorted, (n * percent).div_ceil(100)))
    }

    /// A percentile with its distribution-free interval, from the order statistics.
    pub fn percentile_estimate(&self, percent: u64) -> Estimate {
        self.percentile_estimate_as(
            percent,
            |value| if value == NEVER { f64::INFINITY } else { value as f64 },
        )
    }

    /// A percentile with its interval, of values that stand in the same order for what `decode` gives.
    pub(crate) fn percentile_estimate_as(&self, percent: u64, decode: fn(u64) -> f64) -> Estimate {
        let sorted = self.sorted();
        let n: u64 = sorted.iter().map(|pair| pair.1).sum();
        let value = |rank| at_rank(&sorted, rank).map(decode);
        let Ok(below) = Binomial::new(percent as f64 / 100.0, n) else { return Estimate::UNKNOWN };
        let first_reaching = |share: f64| {
            let mut low = 0;
            let mut high = n;
            while low < high {
                let middle = low.midpoint(high);
                if below.cdf(middle) >= share {
                    high = middle;
                } else {
                    low = middle + 1;
                }
            }
            low
        };
        let low = value(first_reaching(0.025));
        let high = value(first_reaching(0.975) + 1);
        let value = value((n * percent).div_ceil(100)).unwrap_or(f64::NAN);
        Estimate { value, low: low.unwrap_or(f64::NEG_INFINITY), high: high.unwrap_or(f64::INFINITY) }
    }
}

/// The `rank`-th least value, from 1.
fn at_rank(sorted: &[(u64, u64)], rank: u64) -> Option<u64> {
    let mut seen = 0;
    let reached = |(_, count): &&(u64, u64)| {
        seen += count;
        seen >= rank
    };
    if rank == 0 { None } else { sorted.iter().find(reached).map(|pair| pair.0) }
}
