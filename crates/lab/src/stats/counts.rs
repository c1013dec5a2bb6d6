//! How often each value came up, in memory that grows with the distinct values only.

use itertools::Itertools;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::{Estimate, interval::chance_beyond};

/// Stands for a milestone that was not reached.
pub const NEVER: u64 = u64::MAX;

const SMALL: u64 = 256;

/// A multiset of whole numbers.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    /// The count of each value below [`SMALL`].
    small: Vec<u64>,
    /// Larger values, ascending: how far each is above the one before, and its count. Packed, most take two bytes.
    large: Vec<u8>,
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
            if self.recent.len() >= (self.large.len() / 8).max(1024) {
                self.large = packed(self.merged());
                self.recent.clear();
            }
        }
    }

    /// All the larger values with their counts, ascending.
    fn merged(&self) -> impl Iterator<Item = (u64, u64)> {
        let recent = self.recent.iter().sorted_unstable().map(|&value| (value, 1));
        let add_up =
            |a: (u64, u64), b: (u64, u64)| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) };
        unpacked(&self.large).merge(recent).coalesce(add_up)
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
        self.percentile_within(percent, 1.0, decode_arrival)
    }

    /// A percentile with an interval `wider` times the usual, of values that stand in the same order for what `decode`
    /// gives.
    pub(crate) fn percentile_within(&self, percent: u64, wider: f64, decode: fn(u64) -> f64) -> Estimate {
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
        let low = value(first_reaching(chance_beyond(wider)));
        let high = value(first_reaching(1.0 - chance_beyond(wider)) + 1);
        let value = value((n * percent).div_ceil(100)).unwrap_or(f64::NAN);
        Estimate { value, low: low.unwrap_or(f64::NEG_INFINITY), high: high.unwrap_or(f64::INFINITY) }
    }
}

pub(super) fn decode_arrival(value: u64) -> f64 {
    if value == NEVER { f64::INFINITY } else { value as f64 }
}

fn packed(counts: impl Iterator<Item = (u64, u64)>) -> Vec<u8> {
    let (mut bytes, mut before) = (Vec::new(), 0);
    for (value, count) in counts {
        // Two numbers take at most ten bytes each.
        bytes.extend_from_slice(
            postcard::to_slice(&(value - before, count), &mut [0; 20]).unwrap_or_default(),
        );
        before = value;
    }
    bytes.shrink_to_fit();
    bytes
}

fn unpacked(mut bytes: &[u8]) -> impl Iterator<Item = (u64, u64)> {
    let mut value = 0;
    std::iter::from_fn(move || {
        let ((rise, count), rest): ((u64, u64), _) = postcard::take_from_bytes(bytes).ok()?;
        (value, bytes) = (value + rise, rest);
        Some((value, count))
    })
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn counts_are_those_of_a_plain_map_for_values_of_any_size() {
        let (mut counts, mut plain) = (Counts::default(), BTreeMap::new());
        for nth in 0..30_000u64 {
            let value = [nth % 300, nth * nth % 7919, nth.wrapping_mul(0x9e37_79b9_7f4a_7c15), NEVER]
                [nth as usize % 4];
            counts.add(value);
            *plain.entry(value).or_insert(0) += 1;
        }
        assert_eq!(counts.sorted(), Vec::from_iter(plain));
    }
}
