//! When careers get somewhere, if some end before they do.

use super::{Counts, Estimate, NEVER, counts::decode_arrival};

/// A run or a time for each career. Of one that never arrives, it is only known that it would be later.
#[derive(Clone, Debug, Default)]
pub struct Arrivals {
    earliest: Counts,
    latest: Counts,
}

impl Arrivals {
    /// Adds a career that arrived `at` some point, or else would have at `soonest` or later.
    pub fn add(&mut self, at: Option<u64>, soonest: u64) {
        self.earliest.add(at.unwrap_or(soonest));
        self.latest.add(at.unwrap_or(NEVER));
    }

    /// The number of careers.
    pub(crate) fn count(&self) -> u64 {
        self.latest.sorted().iter().map(|(_, careers)| careers).sum()
    }

    /// The share of them that have arrived by some point.
    pub(crate) fn share_by(&self, point: f64) -> f64 {
        let early = self.latest.sorted().into_iter().filter(|(at, _)| *at as f64 <= point);
        early.map(|(_, careers)| careers).sum::<u64>() as f64 / self.count() as f64
    }

    /// A percentile, which is endless if too few arrived. Its lower end never lies beyond what was played.
    pub fn percentile(&self, percent: u64) -> Estimate {
        self.percentile_within(percent, 1.0)
    }

    /// The same, with an interval `wider` times the usual.
    pub(crate) fn percentile_within(&self, percent: u64, wider: f64) -> Estimate {
        let of = |counts: &Counts| counts.percentile_within(percent, wider, decode_arrival);
        Estimate { low: of(&self.earliest).low, ..of(&self.latest) }
    }
}
