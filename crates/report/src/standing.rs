//! Whether a sample shows a change, shows that there is no large one, or is too small for either.

use bottomwell_results::Estimate;

/// What a sample shows of a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It is more than noise.
    Changed,
    /// It is not, and any large change would have been.
    Steady,
    /// The sample is too small to show a change, or to rule out a large one.
    Unsettled,
}

impl Standing {
    /// A change is large from this part of its scale on.
    pub(crate) const LARGE: f64 = 0.1;

    /// That of a difference between so many pairs, on the `scale` of the baseline's amount or of a whole share.
    pub(crate) fn of(is_change: bool, difference: Estimate, scale: f64, pairs: u64) -> Self {
        let Estimate { low, high, .. } = difference;
        // If all pairs are alike, three in so many could still differ.
        let is_narrow = low != high || 3.0 / pairs as f64 <= Self::LARGE;
        if is_change {
            Self::Changed
        } else if is_narrow && [low, high].iter().all(|end| end.abs() <= Self::LARGE * scale.abs()) {
            Self::Steady
        } else {
            Self::Unsettled
        }
    }
}
