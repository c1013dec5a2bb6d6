//! Means, rates and ratios of sums, alone or paired, from running moments.

use bottomwell_results::Relation;
use statrs::distribution::ContinuousCDF;

use super::{Estimate, Z, against, interval::t_distribution, student, wilson};

/// The moments of `[a, b]` for a variant, and of the same for the variant that it is paired with.
///
/// The quantity is `Σa / Σb` over independent units: games, or whole campaigns. With `b = 1` that is
/// a mean. Its variance comes from the delta method.
#[derive(Clone, Debug, Default)]
pub struct Sums {
    n: f64,
    /// Units with `b > 0`, on each side.
    present: [f64; 2],
    /// The first unit. Sums are taken from it, so that large values lose no precision.
    origin: [f64; 4],
    sums: [f64; 4],
    products: [[f64; 4]; 4],
    /// The greatest whole number that divides every `a` on both sides.
    grain: u64,
}

impl Sums {
    /// Adds one unit, with its partner's terms or zeros.
    #[inline]
    pub fn add(&mut self, [a, b]: [f64; 2], [c, d]: [f64; 2]) {
        if self.n == 0.0 {
            self.origin = [a, b, c, d];
        }
        let x = [a - self.origin[0], b - self.origin[1], c - self.origin[2], d - self.origin[3]];
        self.n += 1.0;
        if self.grain != 1 {
            self.grain = [a, c].into_iter().fold(self.grain, |grain, it| gcd(grain, it.abs() as u64));
        }
        self.present[0] += f64::from(b > 0.0);
        self.present[1] += f64::from(d > 0.0);
        for ((sum, products), xi) in self.sums.iter_mut().zip(&mut self.products).zip(x) {
            *sum += xi;
            for (product, xj) in products.iter_mut().zip(x) {
                *product += xi * xj;
            }
        }
    }

    /// The number of units.
    pub fn n(&self) -> u64 {
        self.n as u64
    }

    /// The number of units in which the variant's quantity is defined.
    pub(crate) fn units_with_a_value(&self) -> f64 {
        self.present[0]
    }

    /// `Σa` and `Σb`.
    pub fn totals(&self) -> [f64; 2] {
        [self.total(0), self.total(1)]
    }

    fn total(&self, i: usize) -> f64 {
        self.origin[i] * self.n + self.sums[i]
    }

    /// One side's quantity, and how it moves with the mean of each term.
    fn side(&self, side: usize) -> (f64, [f64; 4]) {
        let a = self.total(2 * side);
        let b = self.total(2 * side + 1);
        let value = if b > 0.0 { a / b } else { f64::NAN };
        let mut slope = [0.0; 4];
        slope[2 * side] = self.n / b;
        slope[2 * side + 1] = -value * self.n / b;
        (value, slope)
    }

    /// The variance of a quantity with this slope.
    fn variance(&self, slope: [f64; 4]) -> f64 {
        let mut sum = 0.0;
        let mut size = 0.0;
        for (i, j) in (0..16).map(|k| (k / 4, k % 4)) {
            let term = slope[i] * slope[j] * (self.products[i][j] - self.sums[i] * self.sums[j] / self.n);
            sum += term;
            size += term.abs();
        }
        // What is left after terms cancel exactly is rounding, not spread.
        if sum <= size * 1e-13 { 0.0 } else { sum / (self.n * (self.n - 1.0)) }
    }

    /// The variant's own quantity, for side 0, or its partner's.
    pub(crate) fn estimate_side(&self, side: usize, is_share: bool) -> Estimate {
        let (value, slope) = self.side(side);
        let units = self.present[side];
        let variance = self.variance(slope);
        if units < 2.0 {
            Estimate::without_interval(value)
        } else if is_share {
            // The number of independent trials that would give this variance (Kish).
            let trials = value * (1.0 - value) / (variance * (self.n - 1.0) / self.n);
            wilson(value, if variance > 0.0 { trials.min(self.total(2 * side + 1)) } else { units })
        } else {
            student(value, variance, units)
        }
    }

    /// The variant's own quantity. A share gets Wilson's interval, anything else Student's.
    pub fn estimate(&self, is_share: bool) -> Estimate {
        self.estimate_side(0, is_share)
    }

    /// The partner's quantity.
    pub fn partner(&self) -> f64 {
        self.side(1).0
    }

    /// The partner's mean `b`.
    pub(crate) fn partner_mean_divisor(&self) -> f64 {
        self.total(3) / self.n
    }

    /// The variant's quantity over its partner's.
    pub fn ratio(&self, is_share: bool) -> Estimate {
        let (own, own_slope) = self.side(0);
        let (other, other_slope) = self.side(1);
        if other == 0.0 {
            return Estimate::UNKNOWN;
        }
        let variance = self
            .variance(std::array::from_fn(|i| own_slope[i] / other - other_slope[i] * own / (other * other)));
        if is_share && variance == 0.0 {
            return against(self.estimate_side(0, true), self.estimate_side(1, true), Relation::Ratio);
        }
        student(
            if is_rounding(own, other) { 1.0 } else { own / other },
            variance,
            self.present[0].min(self.present[1]),
        )
    }

    /// The variant's quantity less its partner's, and the two-sided p-value of that being 0.
    pub fn difference(&self, is_share: bool) -> (Estimate, f64) {
        let (own, own_slope) = self.side(0);
        let (other, other_slope) = self.side(1);
        let value = if is_rounding(own, other) { 0.0 } else { own - other };
        let n = self.present[0].min(self.present[1]);
        let Some(t) = t_distribution(n) else { return (Estimate::without_interval(value), f64::NAN) };
        let mut centre = value;
        let mut variance = self.variance(std::array::from_fn(|i| own_slope[i] - other_slope[i]));
        let mut estimate = student(value, variance, n);
        if is_share {
            // One more pair of each kind of disagreement (Bonett and Price, 2012), so that seeing
            // few or none does not pass for certainty.
            let squares = variance * n * (n - 1.0) + n * value * value;
            centre = value * n / (n + 2.0);
            variance = ((squares + 2.0) / (n + 2.0) - centre * centre) / (n + 2.0);
            let half = Z * variance.sqrt();
            estimate = Estimate {
                value,
                low: (centre - half).clamp(-1.0, value),
                high: (centre + half).clamp(value, 1.0),
            };
        }
        let p_given = |variance: f64| {
            let score = centre.abs() / variance.sqrt();
            if score.is_finite() { 2.0 * t.sf(score) } else { f64::from(centre == 0.0) }
        };
        // A few coarse values can be alike by luck, as often as their signs would agree. They count for
        // more than their signs only if they lie far from 0, given a pair one step off in each direction.
        let step = self.grain.max(1) as f64 * n / self.total(1).min(self.total(3));
        let by_steps = p_given(variance.max(2.0 * step * step / (n * (n - 1.0))));
        let by_signs = 2f64.powf(1.0 - n);
        (estimate, p_given(variance).max(by_steps.min(by_signs)))
    }
}

/// Whether two quantities differ by no more than the arithmetic that led to them could have made them.
fn is_rounding(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * one.abs().max(other.abs())
}

fn gcd(a: u64, b: u64) -> u64 {
    if a == 0 { b } else { gcd(b % a, a) }
}
