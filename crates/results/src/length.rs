//! How long a career lasts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The milliseconds in a minute.
pub const MINUTE_MS: u64 = 60_000;

/// When a career ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    /// After so many runs.
    Runs(u64),
    /// With the run that brings it to so many minutes, pauses included.
    Minutes(u64),
}

impl Length {
    /// The length of a career, unless another is given.
    pub const USUAL: Self = Self::Runs(30);

    /// Its number of runs or minutes.
    pub fn count(self) -> u64 {
        let (Self::Runs(count) | Self::Minutes(count)) = self;
        count
    }

    /// `runs` or `minutes`, which is also the name of its flag and of its key in a plan.
    pub fn units(self) -> &'static str {
        match self {
            Self::Runs(_) => "runs",
            Self::Minutes(_) => "minutes",
        }
    }
}

/// `30 runs`, or `1 minute`.
impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count() {
            1 => write!(f, "1 {}", self.units().trim_end_matches('s')),
            count => write!(f, "{count} {}", self.units()),
        }
    }
}
