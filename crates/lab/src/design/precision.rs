//! How narrow an interval should be.

use std::{fmt, str::FromStr};

use bottomwell_document::{Error, Result, error};

use crate::stats::Estimate;

/// How far the interval of one metric may reach to either side, in every variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Precision {
    pub(crate) metric: String,
    half_width: f64,
    /// Whether that is a percent of the value, rather than in the metric's own unit.
    is_percent: bool,
}

impl FromStr for Precision {
    type Err = Error;

    /// Reads `METRIC=1%` or `METRIC=0.5`.
    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (metric, width) = text.trim().rsplit_once('=')?;
            let percent = width.strip_suffix('%');
            let half_width: f64 = percent.unwrap_or(width).trim().parse().ok()?;
            let precision = Self { metric: metric.trim().into(), half_width, is_percent: percent.is_some() };
            (half_width.is_finite() && half_width > 0.0).then_some(precision)
        };
        let help = "write METRIC=WIDTH with a width above 0, such as `money=1%` or `top_out_rate=0.02`";
        read().ok_or_else(|| error!("`{text}` is not a precision", help = help))
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.metric, self.width(1.0))
    }
}

impl Precision {
    /// How many times wider than it should be an interval is.
    pub(crate) fn excess(&self, estimate: Estimate) -> f64 {
        let target =
            if self.is_percent { self.half_width / 100.0 * estimate.value.abs() } else { self.half_width };
        (estimate.high - estimate.low) / 2.0 / target
    }

    /// Its half width multiplied by `times`, in words.
    pub(crate) fn width(&self, times: f64) -> String {
        let width = self.half_width * times;
        // Rounded up to three digits, so that a miss never reads as a hit.
        let unit = 10f64.powf(width.log10().floor() - 2.0);
        let shown = if times == 1.0 { width } else { (width / unit).ceil() * unit };
        bottomwell_results::decimal(shown) + if self.is_percent { "%" } else { "" }
    }
}
