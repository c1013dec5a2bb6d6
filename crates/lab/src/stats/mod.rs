//! Estimates with 95% intervals. `docs/statistics.md` gives each method and its limits.

mod counts;
mod incidence;
mod sums;

use std::sync::{LazyLock, OnceLock};

use bottomwell_results::{Relation, Rows};
pub use counts::{Counts, NEVER};
pub use incidence::{Fate, Incidence, Step};
use statrs::distribution::{ContinuousCDF, StudentsT};
pub use sums::Sums;

/// The 97.5th percentile of the normal distribution.
pub const Z: f64 = 1.959_963_984_540_054;

/// A value and its interval. NaN is "unknown"; infinity is "later than anything that was played".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The value.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Estimate {
    /// Nothing is known.
    pub const UNKNOWN: Self = Self::without_interval(f64::NAN);

    pub(crate) const fn without_interval(value: f64) -> Self {
        Self { value, low: f64::NAN, high: f64::NAN }
    }

    /// Student's interval for a value from `n` units, given the variance of that value.
    pub(crate) fn student(value: f64, variance: f64, n: f64) -> Self {
        let half = t_95(n) * variance.sqrt();
        Self { value, low: value - half, high: value + half }
    }

    /// Wilson's score interval for a share of `n` trials.
    pub fn wilson(share: f64, n: f64) -> Self {
        let (pull, spread) = (Z * Z / n, Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt());
        let end = |sign: f64| (share + pull / 2.0 + sign * spread) / (1.0 + pull);
        Self {
            value: share,
            low: if share > 0.0 { end(-1.0) } else { 0.0 },
            high: if share < 1.0 { end(1.0) } else { 1.0 },
        }
    }

    /// One estimate against another, from their intervals alone and as if they were independent
    /// (MOVER; Zou and Donner, 2008). A ratio is worked out on the scale of logarithms.
    pub fn against(self, other: Self, relation: Relation) -> Self {
        let map = |it: Self, f: fn(f64) -> f64| Self { value: f(it.value), low: f(it.low), high: f(it.high) };
        if relation == Relation::Ratio {
            return map(map(self, f64::ln).against(map(other, f64::ln), Relation::Difference), f64::exp);
        }
        let value = self.value - other.value;
        if !value.is_finite() {
            return Self { value, low: self.low - other.high, high: self.high - other.low };
        }
        let low = value - (self.value - self.low).hypot(other.high - other.value);
        Self { value, low, high: value + (self.high - self.value).hypot(other.value - other.low) }
    }

    /// The same in another unit.
    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        Self { value: self.value * factor, low: self.low * factor, high: self.high * factor }
    }

    pub(crate) fn write(self, rows: &mut Rows) -> &mut Rows {
        rows.number(self.value).number(self.low).number(self.high)
    }
}

fn student(n: f64) -> Option<StudentsT> {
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
    *SMALL[n as usize].get_or_init(|| student(n.floor()).map_or(f64::NAN, |t| t.inverse_cdf(0.975)))
}

/// Which of some p-values survive Holm's correction for their number, at 5%. NaN is not a test.
pub fn holm(p_values: &[f64]) -> Vec<bool> {
    let mut order: Vec<_> = (0..p_values.len()).filter(|&i| !p_values[i].is_nan()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut survives = vec![false; p_values.len()];
    let passed =
        order.iter().enumerate().take_while(|&(rank, &i)| p_values[i] * (order.len() - rank) as f64 <= 0.05);
    passed.for_each(|(_, &i)| survives[i] = true);
    survives
}
