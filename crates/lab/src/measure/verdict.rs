//! Verdicts on a plan's checks.

use bottomwell_results::{Bounds, decimal, rows::Verdict};

use super::{Estimator, per_run_bounds::PerRunBounds};
use crate::{play::SampleUnit, stats::Estimate};

/// What a check came to.
#[derive(Clone, Debug)]
pub(crate) struct CheckResult {
    pub(crate) estimate: Estimate,
    pub(crate) verdict: Verdict,
    /// About how many units would settle it.
    pub(crate) needed: Option<u64>,
    pub(crate) note: String,
}

const NOTHING_TO_MEASURE: &str = "there is nothing to measure it on";

fn ends(bounds: Bounds) -> (f64, f64) {
    (bounds.min.unwrap_or(f64::NEG_INFINITY), bounds.max.unwrap_or(f64::INFINITY))
}

impl CheckResult {
    /// Reads an estimator that has seen `count` units.
    pub(crate) fn of(estimator: &Estimator, bounds: Bounds, unit: SampleUnit, count: u64) -> Self {
        if let Some(every) = &estimator.every {
            return Self::of_every(every);
        }
        let beyond_equal_values = estimator.estimate_beyond_equal_values();
        let all_alike = beyond_equal_values.is_some();
        let estimate = beyond_equal_values.unwrap_or_else(|| estimator.estimate());
        let Estimate { value, low, high } = estimate;
        let (min, max) = ends(bounds);
        let verdict = if low >= min && high <= max {
            Verdict::Pass
        } else if high < min || low > max {
            Verdict::Fail
        } else {
            Verdict::Unclear
        };

        // The nearer of the bounds that the interval crosses.
        let min_is_nearer = (value - min).abs() < (value - max).abs();
        let bound = if all_alike && low >= min {
            max
        } else if min_is_nearer {
            min
        } else {
            max
        };
        let reach = if bound < value { value - low } else { high - value };
        let too_wide_by = (reach / (value - bound)).abs();
        // An interval shrinks with the root of the count, and doubling that gives a four in five
        // chance. What equal values can hide shrinks with the count itself.
        let needed = 2.0 * count as f64 * if all_alike { too_wide_by } else { too_wide_by.powi(2) };
        let needed = (verdict == Verdict::Unclear && needed < 1e12).then(|| round_up(needed));

        let units = unit.plural();
        let note = match (verdict, needed) {
            (Verdict::Unclear, Some(needed)) => format!("about {needed} {units} would settle it"),
            (Verdict::Unclear, None) if value.is_nan() && estimator.is_of_a_skill() => {
                "no career paid for it; play more runs, or make it cheaper".into()
            }
            (_, None) if estimator.is_payback() && value.is_infinite() => {
                "no gain was seen, so it never pays back".into()
            }
            (Verdict::Unclear, None) if estimator.is_payback() && high.is_infinite() => {
                format!("its gain may be nothing; more {units} would tell")
            }
            (Verdict::Unclear, None) if value.is_nan() => NOTHING_TO_MEASURE.into(),
            (Verdict::Unclear, None) if value == bound && all_alike => {
                format!(
                    "all {count} {units} lie on the bound; if the rules fix it, check it with `every = true`"
                )
            }
            (Verdict::Unclear, None) if value == bound => {
                format!("it lies on the bound, so more {units} may not settle it")
            }
            _ if value.is_infinite() => "too few got there".into(),
            (Verdict::Unclear, None) => format!("there are too few {units} for an interval"),
            (Verdict::Pass | Verdict::Fail, _) => String::new(),
        };
        Self { estimate, verdict, needed, note }
    }

    fn of_every(every: &PerRunBounds) -> Self {
        let PerRunBounds { seen, failed, .. } = every;
        let (verdict, note) = match &every.first_failure {
            Some((place, value)) => (
                Verdict::Fail,
                format!("{failed} of {seen} are outside; the first is {place}, with {}", decimal(*value)),
            ),
            None if *seen == 0 => (Verdict::Unclear, NOTHING_TO_MEASURE.into()),
            None => (Verdict::Pass, format!("holds in all {seen}; the value is the nearest to a bound")),
        };
        Self { estimate: Estimate::without_interval(every.worst), verdict, needed: None, note }
    }

    /// How far the check is from passing, as a share of its bound, if its interval were `narrower`
    /// times narrower. 0 if it would pass.
    pub(crate) fn shortfall(&self, bounds: Bounds, narrower: f64) -> f64 {
        let Estimate { value, low, high } = self.estimate;
        if self.verdict == Verdict::Pass {
            return 0.0;
        }
        if !value.is_finite() {
            return 1.0;
        }
        let (min, max) = ends(bounds);
        let narrowed = |end: f64| if end.is_finite() { value + (end - value) / narrower } else { value };
        let miss = |by: f64, bound: f64| if by > 0.0 { by / (by + bound.abs().max(1e-3)) } else { 0.0 };
        // At its real width it did not pass, so it must not look as good as one that did.
        let least = if narrower == 1.0 { 1e-6 } else { 0.0 };
        (miss(min - narrowed(low), min) + miss(narrowed(high) - max, max)).max(least)
    }
}

/// Up to two significant digits.
pub(crate) fn round_up(count: f64) -> u64 {
    let count = count.ceil().max(1.0) as u64;
    count.next_multiple_of(10u64.pow(count.ilog10().saturating_sub(1)))
}
