//! A value with its 95% interval.

/// A value and its interval. NaN is "unknown"; infinity is "later than anything that was played".
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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

    /// A value whose interval is unknown.
    pub const fn without_interval(value: f64) -> Self {
        Self { value, low: f64::NAN, high: f64::NAN }
    }

    /// A value about which there is no doubt.
    pub const fn exactly(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// The value and both ends, through a function that keeps their order.
    #[must_use]
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self { value: function(self.value), low: function(self.low), high: function(self.high) }
    }

    /// The same value, with each end so many `times` as far from it.
    #[must_use]
    pub fn widened(self, times: f64) -> Self {
        if times == 1.0 || !self.value.is_finite() {
            return self;
        }
        self.map(|end| self.value + times * (end - self.value))
    }

    /// Itself, unless its value lies beyond what was played.
    #[must_use]
    pub fn if_finite(self) -> Self {
        if self.value.is_finite() { self } else { Self::UNKNOWN }
    }
}

impl Default for Estimate {
    fn default() -> Self {
        Self::UNKNOWN
    }
}
