//! How far the waits that are open at the end of a career could take an estimate.

use bottomwell_results::{Metric, Relation};

use super::Estimator;
use crate::{measure::waits::can_be_open, stats::Estimate};

impl Estimator {
    /// Makes its interval reach as far as the waits that are open at the end of a career could take it.
    pub(crate) fn allowing_for_open_waits(self) -> Self {
        Self { at_most: can_be_open(&self.metric).then(Default::default), ..self }
    }

    /// How many careers end in an open wait, if those could take its value across a bound.
    pub(in crate::measure) fn open_across(&self, (min, max): (f64, f64)) -> Option<u64> {
        let [own, other] = self.at_most.as_ref()?;
        let Estimate { low, high, .. } = match (&self.every, self.against) {
            (Some(_), None) => Estimate { high: own.greatest, ..Estimate::exactly(max) },
            _ => self.reaching_open_waits(Estimate::exactly(self.estimate_as_seen(1.0).value), None),
        };
        let is_across = low < min && min <= high || low <= max && max < high;
        Some(own.open + other.open).filter(|open| is_across && *open > 0)
    }

    /// Stretches an interval by all that open waits could add on either side. With `wider`, the chance in that counts too.
    pub(super) fn reaching_open_waits(&self, seen: Estimate, wider: Option<f64>) -> Estimate {
        let Some(at_most) = self.at_most.as_ref().filter(|sides| sides.iter().any(|it| it.open > 0)) else {
            return seen;
        };
        let most = |side: usize| at_most[side].estimate(&self.metric, wider.unwrap_or(1.0));
        let least = |side: usize| match self.metric {
            Metric::Percentile(_, percent) => self.values[side].percentile_within(percent, 1.0).value,
            _ => self.sums.estimate_side(side, false).value,
        };
        // A side that has no open wait may have a value of nothing.
        let more = |side: usize| (most(side).value - least(side)).max(0.0);
        let times = |side: usize| (most(side).value / least(side)).max(1.0);
        let (low, high) = match self.against {
            None => (seen.low, seen.high.max(if wider.is_some() { most(0).high } else { most(0).value })),
            Some((_, Relation::Difference)) => (seen.low - more(1), seen.high + more(0)),
            Some((_, Relation::Ratio)) => (seen.low / times(1), seen.high * times(0)),
        };
        Estimate { low, high, ..seen }
    }
}
