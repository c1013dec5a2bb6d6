//! Means, rates and ratios of sums, alone or paired, from running moments.

use bottomwell_results::Relation;
use statrs::distribution::ContinuousCDF;

use super::{
    Estimate, Stratum, Z, against,
    interval::t_distribution,
    strata::{MeanError, Scatter, Strata},
    wilson,
};

/// The moments of `[a, b]` for a variant, and of the same for the variant that it is paired with.
///
/// The quantity is `Σa / Σb` over independent units: games, or whole careers. With `b = 1` that is
/// a mean. Its variance comes from the delta method.
#[derive(Clone, Debug, Default)]
pub struct Sums {
    n: f64,
    /// Units with `b > 0`, on each side.
    present: [f64; 2],
    /// The first unit. Sums are taken from it, so that large values lose no precision.
    origin: [f64; 4],
    moments: Strata<Moments>,
    /// The greatest whole number that divides every `a` on both sides.
    grain: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Moments {
    n: f64,
    sums: [f64; 4],
    products: [[f64; 4]; 4],
}

impl Moments {
    #[inline(always)]
    fn add(&mut self, x: [f64; 4]) {
        self.n += 1.0;
        // Most sums have no partner.
        if x[2] == 0.0 && x[3] == 0.0 { self.add_first::<2>(x) } else { self.add_first::<4>(x) }
    }

    #[inline(always)]
    fn add_first<const TERMS: usize>(&mut self, x: [f64; 4]) {
        for i in 0..TERMS {
            self.sums[i] += x[i];
            for j in 0..TERMS {
                self.products[i][j] += x[i] * x[j];
            }
        }
    }

    fn joined(mut self, other: &Self) -> Self {
        self.n += other.n;
        self.sums.iter_mut().zip(other.sums).for_each(|(own, more)| *own += more);
        let products = self.products.as_flattened_mut().iter_mut();
        products.zip(other.products.as_flattened()).for_each(|(own, more)| *own += more);
        self
    }

    /// That of each unit's terms, weighted by a slope and added up.
    fn scatter(&self, slope: [f64; 4]) -> Scatter {
        let mut squares = 0.0;
        let mut size = 0.0;
        for (i, j) in (0..16).map(|k| (k / 4, k % 4)) {
            let term = slope[i] * slope[j] * (self.products[i][j] - self.sums[i] * self.sums[j] / self.n);
            squares += term;
            size += (slope[i] * slope[j] * self.products[i][j]).abs();
        }
        let mean = slope.iter().zip(self.sums).map(|(slope, sum)| slope * sum).sum::<f64>() / self.n;
        // What is left after terms cancel exactly is rounding, not spread.
        Scatter { n: self.n, mean, squares: if squares <= size * 1e-13 { 0.0 } else { squares } }
    }
}

impl Sums {
    /// Adds one unit that was drawn by itself, with its partner's terms or zeros.
    #[inline]
    pub fn add(&mut self, own: [f64; 2], partner: [f64; 2]) {
        self.add_dealt(Stratum::ALL, own, partner);
    }

    /// Adds one unit of a sample that is dealt evenly.
    #[inline(always)]
    pub fn add_dealt(&mut self, stratum: Stratum, [a, b]: [f64; 2], [c, d]: [f64; 2]) {
        if self.n == 0.0 || self.grain != 1 && (a != 0.0 || c != 0.0) {
            self.take_measure([a, b, c, d]);
        }
        let x = [a - self.origin[0], b - self.origin[1], c - self.origin[2], d - self.origin[3]];
        self.n += 1.0;
        self.present[0] += f64::from(b > 0.0);
        self.present[1] += f64::from(d > 0.0);
        self.moments.of(stratum).add(x);
    }

    /// Finds the origin and the grain. Most units can change neither.
    #[inline(never)]
    fn take_measure(&mut self, terms @ [a, _, c, _]: [f64; 4]) {
        if self.n == 0.0 {
            self.origin = terms;
        }
        self.grain = [a, c].into_iter().fold(self.grain, |grain, it| gcd(grain, it.abs() as u64));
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
        self.origin[i] * self.n + self.moments.each().map(|it| it.sums[i]).sum::<f64>()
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

    fn all_moments(&self) -> Moments {
        self.moments.each().fold(Moments::default(), Moments::joined)
    }

    /// The error of a quantity with this slope, of which so many `units` have a value. The methods for shares count
    /// each unit as drawn by itself, which errs wide.
    fn error(&self, slope: [f64; 4], units: f64, is_share: bool) -> MeanError {
        let if_even = self.moments.error(|member| member.scatter(slope)).filter(|_| !is_share);
        let error = if_even.unwrap_or_else(|| self.all_moments().scatter(slope).error());
        MeanError { units: error.units.min(units), ..error }
    }

    /// The variant's own quantity, for side 0, or its partner's.
    pub(crate) fn estimate_side(&self, side: usize, is_share: bool) -> Estimate {
        let (value, slope) = self.side(side);
        let units = self.present[side];
        let error @ MeanError { variance, .. } = self.error(slope, units, is_share);
        if units < 2.0 {
            Estimate::without_interval(value)
        } else if is_share {
            // The number of independent trials that would give this variance (Kish).
            let trials = value * (1.0 - value) / (variance * (self.n - 1.0) / self.n);
            wilson(value, if variance > 0.0 { trials.min(self.total(2 * side + 1)) } else { units })
        } else {
            error.around(value)
        }
    }

    /// The variant's own quantity. A share gets Wilson's interval, anything else Student's.
    pub fn estimate(&self, is_share: bool) -> Estimate {
        self.estimate_side(0, is_share)
    }

    /// The same for no share, in a sample of so many `units`. If only some of them were added, those were not dealt evenly.
    pub(crate) fn estimate_in(&self, units: u64) -> Estimate {
        if units == self.n() {
            return self.estimate(false);
        }
        let mut moments = Strata::default();
        *moments.of(Stratum::ALL) = self.all_moments();
        Self { moments, ..*self }.estimate(false)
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
        let slope = std::array::from_fn(|i| own_slope[i] / other - other_slope[i] * own / (other * other));
        let error = self.error(slope, self.present[0].min(self.present[1]), is_share);
        if is_share && error.variance == 0.0 {
            return against(self.estimate_side(0, true), self.estimate_side(1, true), Relation::Ratio);
        }
        error.around(if is_rounding(own, other) { 1.0 } else { own / other })
    }

    /// The variant's quantity less its partner's, and the two-sided p-value of that being 0.
    pub fn difference(&self, is_share: bool) -> (Estimate, f64) {
        let (own, own_slope) = self.side(0);
        let (other, other_slope) = self.side(1);
        let value = if is_rounding(own, other) { 0.0 } else { own - other };
        let n = self.present[0].min(self.present[1]);
        let error = self.error(std::array::from_fn(|i| own_slope[i] - other_slope[i]), n, is_share);
        let Some(t) = t_distribution(error.units) else {
            return (Estimate::without_interval(value), f64::NAN);
        };
        let (mut centre, mut variance, mut estimate) = (value, error.variance, error.around(value));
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
