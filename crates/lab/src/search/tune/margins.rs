//! How far readings are from passing with room to spare, in one unit for all checks.

use bottomwell_results::{Bounds, rows::Verdict};

use crate::{measure::CheckResult, stats::Estimate};

/// Where a value beyond all measure is taken to be, and how far off one that is unknown.
const FARTHEST: f64 = 6.0;
const UNKNOWN_MISS: f64 = 3.0;
/// What not passing costs at the least, whatever the reason.
const LEAST_LOSS: f64 = 0.01;

/// The scale on which one check's values are placed. It is linear near the bounds, and a logarithm
/// far from them, so that no one check drowns the rest.
pub(super) struct Scale {
    bounds: Bounds,
    centre: f64,
    unit: f64,
}

/// Where a check's value lies on its scale, and where it should.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) place: f64,
    pub(super) least: f64,
    pub(super) most: f64,
}

impl Aim {
    /// By how much it would be too high, or too low, after such a shift.
    pub(super) fn miss(self, shift: f64) -> f64 {
        let place = self.place + shift;
        place - place.clamp(self.least, self.most)
    }
}

impl Scale {
    pub(super) fn new(bounds: Bounds, first: &CheckResult) -> Self {
        let width = first.estimate.high - first.estimate.low;
        let (centre, unit) = match (bounds.min, bounds.max) {
            (Some(min), Some(max)) if min < max => (min.midpoint(max), (max - min) / 2.0),
            (min, max) => {
                let bound = min.or(max).unwrap_or_default();
                (
                    bound,
                    if width.is_finite() && width > 0.0 {
                        2.0 * width
                    } else {
                        (bound.abs() / 4.0).max(0.05)
                    },
                )
            }
        };
        Self { bounds, centre, unit }
    }

    pub(super) fn place(&self, value: f64) -> f64 {
        ((value - self.centre) / self.unit).asinh().clamp(-FARTHEST, FARTHEST)
    }

    /// The value should stay `margin` times its interval's reach inside each bound; or, if there is
    /// no room for that, midway.
    pub(super) fn aim(&self, reading: &CheckResult, margin: f64) -> Aim {
        let Estimate { value, low, high } = reading.estimate;
        let room = |reach: f64| match reach {
            _ if reach.is_nan() => 0.0,
            _ if reach.is_infinite() => self.unit,
            _ => margin * reach,
        };
        let least = self.bounds.min.map_or(f64::NEG_INFINITY, |min| self.place(min + room(value - low)));
        let most = self.bounds.max.map_or(f64::INFINITY, |max| self.place(max - room(high - value)));
        let (least, most) = if least > most { (0.0, 0.0) } else { (least, most) };
        Aim { place: self.place(value), least, most }
    }

    pub(super) fn loss(&self, reading: &CheckResult, margin: f64) -> f64 {
        let miss =
            if reading.estimate.value.is_nan() { UNKNOWN_MISS } else { self.aim(reading, margin).miss(0.0) };
        miss * miss + if reading.verdict == Verdict::Pass { 0.0 } else { LEAST_LOSS }
    }
}
