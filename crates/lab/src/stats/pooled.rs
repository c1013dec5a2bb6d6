//! Percentiles of values of which one career may give many.

use super::{Counts, Estimate, Z, t_95};

/// Careers are dealt into this many groups.
const GROUPS: usize = 32;

/// Values from 0 up, each kept as its bits, which sort as it does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pooled {
    all: Counts,
    /// The same values by group, if they come several at a time.
    groups: Vec<Counts>,
    careers: usize,
}

impl Pooled {
    /// Adds the only value of a game or a career.
    pub(crate) fn add_one(&mut self, value: f64) {
        self.all.add(value.abs().to_bits());
    }

    /// Adds all the values of one career, which may well be alike.
    pub(crate) fn add_together(&mut self, values: &[f64]) {
        if values.is_empty() {
            return;
        }
        if self.groups.len() < GROUPS {
            self.groups.push(Counts::default());
        }
        for &value in values {
            self.add_one(value);
            self.groups[self.careers % GROUPS].add(value.abs().to_bits());
        }
        self.careers += 1;
    }

    /// A percentile, with an interval `wider` times the usual. It is never narrower than that of independent values.
    pub(crate) fn percentile_within(&self, percent: u64, wider: f64) -> Estimate {
        let within = |wider| self.all.percentile_within(percent, wider, f64::from_bits);
        let plain = within(wider);
        match self.groups.len() {
            0 => plain,
            1 => Estimate { low: f64::NEG_INFINITY, high: f64::INFINITY, ..plain },
            _ => within(wider * self.times_less_sure(plain.value, percent)),
        }
    }

    /// How many times more the share of values up to a percentile varies between groups than it would between
    /// independent values (Woodruff, 1952).
    fn times_less_sure(&self, percentile: f64, percent: u64) -> f64 {
        let below_and_all = |group: &Counts| {
            group.sorted().into_iter().fold([0.0; 2], |[below, all], (bits, count)| {
                [
                    below + if f64::from_bits(bits) <= percentile { count as f64 } else { 0.0 },
                    all + count as f64,
                ]
            })
        };
        let [below, all] = below_and_all(&self.all);
        let squares: f64 =
            self.groups.iter().map(below_and_all).map(|[own, size]| (own - size * below / all).powi(2)).sum();
        let (groups, share) = (self.groups.len() as f64, percent as f64 / 100.0);
        let effect = squares * groups / (groups - 1.0) / (all * share * (1.0 - share));
        effect.max(1.0).sqrt() * t_95(groups) / Z
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::{
        ChaCha8Rng,
        rand_core::{Rng, SeedableRng},
    };

    use super::*;

    /// Each career has a level of its own, and its values lie near that. By symmetry the median is 5.5.
    #[test]
    fn the_interval_holds_the_median_of_values_that_come_in_clusters() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut uniform = || f64::from(random.next_u32()) / f64::from(u32::MAX);
        let mut held = 0;
        for _ in 0..400 {
            let mut pooled = Pooled::default();
            for _ in 0..40 {
                let level = 10.0 * uniform();
                pooled.add_together(&[(); 12].map(|()| level + uniform()));
            }
            let Estimate { low, high, .. } = pooled.percentile_within(50, 1.0);
            held += u32::from(low <= 5.5 && 5.5 <= high);
        }
        assert!((368..=396).contains(&held), "{held} of 400");
    }
}
