//! Intervals, and the correction for many comparisons.

use std::sync::{LazyLock, OnceLock};

use bottomwell_results::{Estimate, Relation};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The 97.5th percentile of the normal distribution.
pub const Z: f64 = 1.959_963_984_540_054;

/// Student's interval for a value from `n` units, given the variance of that value.
pub fn student(value: f64, variance: f64, n: f64) -> Estimate {
    let half = t_95(n) * variance.sqrt();
    Estimate { value, low: value - half, high: value + half }
}

/// Wilson's score interval for a share of `n` trials.
pub fn wilson(share: f64, n: f64) -> Estimate {
    let pull = Z * Z / n;
    let spread = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
    let end = |sign: f64| (share + pull / 2.0 + sign * spread) / (1.0 + pull);
    Estimate {
        value: share,
        low: if share > 0.0 { end(-1.0) } else { 0.0 },
        high: if share < 1.0 { end(1.0) } else { 1.0 },
    }
}

/// One estimate against another, from their intervals alone and as if they were independent
/// (MOVER; Zou and Donner, 2008). A ratio is worked out on the scale of logarithms.
pub fn against(own: Estimate, other: Estimate, relation: Relation) -> Estimate {
    if relation == Relation::Ratio {
        return against(own.map(f64::ln), other.map(f64::ln), Relation::Difference).map(f64::exp);
    }
    let value = own.value - other.value;
    if !value.is_finite() {
        return Estimate { value, low: own.low - other.high, high: own.high - other.low };
    }
    let below = (own.value - own.low).hypot(other.high - other.value);
    let above = (own.high - own.value).hypot(other.value - other.low);
    Estimate { value, low: value - below, high: value + above }
}

/// One estimate less another, from the other and their ratio, which was paired.
pub fn difference_from_ratio(ratio: Estimate, other: Estimate) -> Estimate {
    let excess = ratio.value - 1.0;
    // Nothing times an endless doubt is nothing.
    let doubt_of_other = |end: f64| if excess == 0.0 { 0.0 } else { excess * (end - other.value) };
    let [lowering, raising] = if excess > 0.0 { [other.low, other.high] } else { [other.high, other.low] };
    let reach = |of_ratio: f64, of_other: f64| {
        (other.value * (of_ratio - ratio.value)).hypot(doubt_of_other(of_other))
    };
    let value = other.value * excess;
    Estimate { value, low: value - reach(ratio.low, lowering), high: value + reach(ratio.high, raising) }
}

/// The distribution of the mean of `n` values, in standard errors.
pub(super) fn t_distribution(n: f64) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, n - 1.0).ok()
}

/// The multiple of a standard error that makes a 95% interval for the mean of `n` values.
pub fn t_95(n: f64) -> f64 {
    if n > 200.0 {
        // Fisher's expansion (Abramowitz and Stegun 26.7.5) is exact to seven places here, and quick.
        let df = n - 1.0;
        return Z
            + (Z.powi(3) + Z) / (4.0 * df)
            + (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * df * df);
    }
    static SMALL: LazyLock<Vec<OnceLock<f64>>> = LazyLock::new(|| vec![OnceLock::new(); 201]);
    *SMALL[n as usize].get_or_init(|| t_distribution(n.floor()).map_or(f64::NAN, |t| t.inverse_cdf(0.975)))
}

/// How many times wider than the 95% interval is one that misses on each side with only this `chance`. It allows for
/// half of the `units` being lost to the spread of a crowd's members.
pub(crate) fn times_wider(chance: f64, units: u64) -> f64 {
    t_distribution((units / 2).clamp(2, 1000) as f64)
        .map_or(1.0, |t| t.inverse_cdf(1.0 - chance) / t.inverse_cdf(0.975))
}

/// The chance of a miss on each side of an interval that is so many times wider than the 95% one.
pub(super) fn chance_beyond(wider: f64) -> f64 {
    if wider == 1.0 { 0.025 } else { Normal::standard().sf(Z * wider) }
}

/// Which of some p-values survive Holm's correction for their number, at 5%. NaN is not a test.
pub fn holm(p_values: &[f64]) -> Vec<bool> {
    let mut order: Vec<_> = (0..p_values.len()).filter(|&i| !p_values[i].is_nan()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut survives = vec![false; p_values.len()];
    for (rank, &i) in order.iter().enumerate() {
        if p_values[i] * (order.len() - rank) as f64 > 0.05 {
            break;
        }
        survives[i] = true;
    }
    survives
}
