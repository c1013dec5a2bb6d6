//! What an experiment repeats, and how long a career lasts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The milliseconds in a minute.
pub const MINUTE_MS: u64 = 60_000;

/// Some milliseconds, in minutes.
pub fn in_minutes(ms: f64) -> f64 {
    ms / MINUTE_MS as f64
}

/// What is repeated independently, and so what intervals count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SampleUnit {
    /// A single run.
    Game,
    /// A career of this length.
    Career(Length),
    /// A row of earth.
    Row {
        /// The first row.
        from: u64,
    },
}

impl SampleUnit {
    /// A career of the usual length.
    pub const CAREER: Self = Self::Career(Length::USUAL);

    /// How long it lasts. A game or a row counts as one run.
    pub fn length(self) -> Length {
        if let Self::Career(length) = self { length } else { Length::Runs(1) }
    }

    /// How much work it is, for limits and for progress: its runs, or else its minutes, as a run takes about one.
    pub fn size(self) -> u64 {
        self.length().count()
    }

    /// Whether it is a career.
    pub fn is_career(self) -> bool {
        matches!(self, Self::Career(_))
    }

    /// Whether a player plays it. Rows are only generated.
    pub fn is_played(self) -> bool {
        !matches!(self, Self::Row { .. })
    }

    /// What several are called.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Game => "games",
            Self::Career(_) => "careers",
            Self::Row { .. } => "rows",
        }
    }
}

/// When a career ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    /// After this number of runs.
    Runs(u64),
    /// With the run that brings it to this number of minutes, pauses included.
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
