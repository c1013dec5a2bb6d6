//! How one metric stands against the baseline.

use bottomwell_results::{Estimate, Figures, Metric, Unit, rows::Comparison};

use crate::words::{Measured, known, percent, signed, spelling_of};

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
    const LARGE: f64 = 0.1;

    /// That of a difference between some `pairs`, on the `scale` of the baseline's amount or of a whole share.
    pub(crate) fn of(is_change: bool, difference: Estimate, scale: f64, pairs: u64) -> Self {
        let Estimate { low, high, .. } = difference;
        // If all the pairs are alike, three in that many could still differ.
        let is_narrow = low != high || 3.0 / pairs as f64 <= Self::LARGE;
        if is_change {
            Self::Changed
        } else if is_narrow && [low, high].iter().all(|end| end.abs() <= Self::LARGE * scale.abs()) {
            Self::Steady
        } else {
            Self::Unsettled
        }
    }

    /// Why a difference is not to be relied on, if it is not.
    pub(crate) fn doubt(self) -> &'static str {
        match self {
            Self::Changed => "",
            Self::Steady => "within noise",
            Self::Unsettled => "too few to tell",
        }
    }
}

/// The last run or minute of an arrival that every career got to.
pub(super) fn horizon(metric: &Metric, figures: &Figures) -> f64 {
    let count = if metric.unit() == Unit::Minute {
        figures.common_minutes().len()
    } else {
        figures.common_runs().len()
    };
    count as f64
}

/// If the metric is of a milestone: the share of careers that get there.
pub(crate) fn reached_share(metric: &Metric, figures: &Figures) -> Option<f64> {
    let Metric::Milestone(id, _) = metric else { return None };
    known(figures.milestones.iter().rfind(|row| row.id == *id)?.reached_rate.value)
}

/// A metric's value in words. If the median career never gets to a milestone, it is the share of careers that do.
pub(crate) fn value_in_words(metric: &Metric, figures: &Figures) -> String {
    let value = figures.compared(metric).and_then(|(estimate, _)| known(estimate.value));
    match (value, reached_share(metric, figures)) {
        (Some(value), _) => spelling_of(metric)(value),
        (None, Some(share)) => format!("{} get there", percent(share)),
        (None, None) => "none".into(),
    }
}

/// One metric of a variant, or of one member of its crowd, paired with the baseline's. A milestone's value is its
/// median, and it is compared by its mean.
#[derive(Clone, Debug)]
pub(crate) struct Shift {
    pub(crate) metric: Metric,
    value: f64,
    pub(crate) comparison: Comparison,
    pub(crate) standing: Standing,
}

impl Shift {
    pub(crate) fn of(metric: &Metric, figures: &Figures) -> Option<Self> {
        let (Estimate { value, .. }, comparison) = figures.compared(metric)?;
        let scale = match metric.unit() {
            Unit::Share => 1.0,
            // A difference of under one run, or one minute, is never large.
            Unit::Run | Unit::Minute => {
                known(value).unwrap_or(horizon(metric, figures)).max(1.0 / Standing::LARGE)
            }
            Unit::Amount => value - comparison.difference.value,
        };
        let standing = Standing::of(comparison.is_change(), comparison.difference, scale, figures.units());
        Some(Self { metric: metric.clone(), value, comparison, standing })
    }

    pub(crate) fn is_rise(&self) -> bool {
        self.comparison.difference.value > 0.0
    }

    /// `+25%`, or for a share `+3 points`.
    pub(crate) fn size(&self) -> String {
        let (factor, unit) = self.scale();
        format!("{}{unit}", signed(factor * self.comparison.difference.value))
    }

    /// `-12 to +31%`, if that much is known.
    pub(crate) fn range(&self) -> Option<String> {
        let (low, high) = Measured::of(self.comparison.difference)?.interval?;
        let (factor, unit) = self.scale();
        (low < high).then(|| format!("{} to {}{unit}", signed(factor * low), signed(factor * high)))
    }

    /// What a difference is multiplied by to be told, and its unit then.
    fn scale(&self) -> (f64, &'static str) {
        let by = self.comparison.difference.value;
        let base = self.value - by;
        match self.metric.unit() {
            Unit::Share => (100.0, " points"),
            Unit::Minute => (1.0, " min"),
            Unit::Run => (1.0, " runs"),
            // There is no percentage of a baseline that is as good as 0.
            Unit::Amount if base.abs() > 1e-5 * by.abs() => (100.0 / base.abs(), "%"),
            Unit::Amount => (1.0, ""),
        }
    }
}
