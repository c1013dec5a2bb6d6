//! How far a check is from passing with room to spare, in one unit for all checks.

use bottomwell_results::{Check, Metric, Unit, rows::Verdict};

use super::trials::Reading;
use crate::{measure::ends, stats::Estimate};

/// How many times its interval's reach a value should keep from a bound. Another sample then seldom leaves it unclear.
const FIRST_MARGIN: f64 = 2.2;
/// How far beyond its bound a level is taken to be if its value is unknown or endless, or if its careers are too short.
const UNKNOWN_BEYOND: f64 = 2.0;
const TOO_SHORT_BEYOND: f64 = 0.3;
/// What it costs at the least to lie within reach of a bound, and again not to pass, whatever the reason.
const LEAST_LOSS: f64 = 0.07;

/// How values are turned into **levels**, on which the effects of changes mostly add up.
#[derive(Clone, Copy)]
enum Scale {
    /// A logarithm, but in proportion to the value below about this one.
    Amount { near_nothing: f64 },
    /// The logarithm of the odds, but for near 0 and 1.
    Share,
}

impl Scale {
    fn level(self, value: f64) -> f64 {
        const NEAR_AN_END: f64 = 0.05;
        match self {
            Self::Amount { near_nothing } => (value / near_nothing).asinh(),
            Self::Share if value.is_infinite() => value,
            Self::Share => ((value + NEAR_AN_END) / (1.0 - value + NEAR_AN_END)).ln(),
        }
    }
}

/// One check, as a search aims at it.
#[derive(Clone)]
pub(super) struct Goal {
    scale: Scale,
    /// The levels of the bounds.
    min: f64,
    max: f64,
    /// A miss of this many levels is a large one.
    unit: f64,
    /// How far the interval of a whole reading reaches from its value, in levels.
    pub(super) reach: f64,
    margin: f64,
    /// Its level today, if it passes there and no other sample has shown that to be luck. That is then good enough.
    good_enough: Option<f64>,
    /// It grows while a search leaves this check unmet, so that other checks give way.
    pub(super) weight: f64,
}

impl Goal {
    pub(super) fn new(check: &Check, today: &Reading) -> Self {
        let (min, max) = ends(check.bounds);
        let bound = [min, max].map(f64::abs).into_iter().filter(|it| it.is_normal()).reduce(f64::min);
        let (scale, room) = match bound {
            _ if check.against.is_none() && check.metric.metric.is_share() => (Scale::Share, 1.0),
            // What matters of a ratio is how far it is from 1.
            Some(bound) => {
                (Scale::Amount { near_nothing: bound / 4.0 }, (bound - 1.0).abs().min(bound) / bound)
            }
            None => (Scale::Amount { near_nothing: 4.0 }, 0.5),
        };
        // A percentile of whole numbers is rounded, as it were, so it meets a bound half a unit sooner.
        let metric = &check.metric.metric;
        let is_whole = match metric {
            Metric::Percentile(..) => matches!(metric.inner(), Metric::Tries(_) | Metric::LongestPurchaseGap),
            _ => metric.is_arrival() && metric.unit() == Unit::Run,
        };
        let (min, max) = if is_whole && check.against.is_none() {
            (min.ceil() - 0.5, max.floor() + 0.5)
        } else {
            (min, max)
        };
        let (min, max) = (scale.level(min), scale.level(max));
        let mut goal = Self {
            scale,
            min,
            max,
            unit: room.min(max - min) / 4.0,
            reach: 0.0,
            // A count cannot keep its distance from a bound of 0.
            margin: if check.passes_by_finding_nothing() { 0.0 } else { FIRST_MARGIN },
            good_enough: None,
            weight: 1.0,
        };
        goal.reach = goal.reach_of(today);
        goal.unit = goal.unit.max((2.0 * goal.reach).min(0.25)).max(1e-3);
        goal.follow(today);
        goal.good_enough = (today.verdict == Verdict::Pass).then(|| goal.level(today));
        goal
    }

    fn levels(&self, reading: &Reading) -> Estimate {
        let Estimate { value, low, high } = reading.guide.map(|value| self.scale.level(value));
        let [low, high] = [low, high].map(|end| if end.is_finite() { end } else { value });
        Estimate { value, low, high }
    }

    fn reach_of(&self, reading: &Reading) -> f64 {
        let Estimate { low, high, .. } = self.levels(reading);
        if (high - low).is_finite() { (high - low) / 2.0 } else { self.reach }
    }

    /// The ends of the interval count too, so that a median of whole numbers does not move only in jumps.
    pub(super) fn level(&self, reading: &Reading) -> f64 {
        let Estimate { value, low, high } = self.levels(reading);
        let beyond = |by: f64| if self.max.is_finite() { self.max + by } else { self.min - by };
        let level = match value {
            f64::INFINITY => UNKNOWN_BEYOND + if self.max.is_finite() { self.max } else { self.min },
            _ if !value.is_finite() => beyond(UNKNOWN_BEYOND),
            _ => (low + 2.0 * value + high) / 4.0,
        };
        if reading.needs_longer_careers && self.miss(level, 0.0) < self.miss(beyond(TOO_SHORT_BEYOND), 0.0) {
            return beyond(TOO_SHORT_BEYOND);
        }
        level
    }

    /// How far a level is from being some `margin` inside the bounds. It grows ever more slowly, so that no one check
    /// drowns the rest.
    fn miss(&self, level: f64, margin: f64) -> f64 {
        let room = (margin * self.reach).min((self.max - self.min) / 2.0);
        let (mut least, mut most) = (self.min + room, self.max - room);
        if let Some(good) = self.good_enough {
            (least, most) = (least.min(good), most.max(good));
        }
        let outside = (least - level).max(level - most);
        if outside > 0.0 { (outside / self.unit).asinh() } else { 0.0 }
    }

    /// What a level costs. Its weight counts only where it would not pass, and not for having little room.
    pub(super) fn loss_at(&self, level: f64) -> f64 {
        let from_passing = self.miss(level, self.margin.min(1.0));
        let least = if from_passing > 0.0 { LEAST_LOSS } else { 0.0 };
        least + self.miss(level, self.margin).powi(2) + (self.weight - 1.0) * from_passing.powi(2)
    }

    /// What a whole reading costs.
    pub(super) fn loss(&self, reading: &Reading) -> f64 {
        let least = if reading.verdict == Verdict::Pass { 0.0 } else { LEAST_LOSS };
        self.loss_at(self.level(reading)) + least
    }

    /// What a whole reading would cost once the search had moved to its design, whose interval may be wider.
    pub(super) fn loss_once_followed(&self, reading: &Reading) -> f64 {
        let mut goal = self.clone();
        goal.follow(reading);
        goal.loss(reading)
    }

    /// What a whole reading costs, whatever its weight.
    pub(super) fn shortfall(&self, reading: &Reading) -> f64 {
        Self { weight: 1.0, ..*self }.loss(reading)
    }

    /// How far inside the bounds a level lies. It grows ever more slowly, so that room counts most where there is little.
    pub(super) fn room(&self, level: f64) -> f64 {
        ((level - self.min).min(self.max - level) / self.unit).asinh()
    }

    /// Whether a level is inside the bounds by `times` the reach of an interval.
    pub(super) fn is_clear(&self, level: f64, times: f64) -> bool {
        (level - self.min).min(self.max - level) >= times * self.reach
    }

    /// Takes in the whole reading of a design that the search has moved to.
    pub(super) fn follow(&mut self, reading: &Reading) {
        self.reach = self.reach.midpoint(self.reach_of(reading));
        if reading.verdict != Verdict::Pass {
            // Whatever its interval is, a level that does not pass is too near.
            let level = self.level(reading);
            self.reach =
                self.reach.max(1.05 * (level - self.min).min(self.max - level).min(self.unit)).max(1e-6);
        }
    }

    /// Asks for more room, since a design that passed it did not on another sample.
    pub(super) fn tighten(&mut self) {
        if self.good_enough.take().is_none() {
            self.margin *= 1.15;
        }
    }
}
