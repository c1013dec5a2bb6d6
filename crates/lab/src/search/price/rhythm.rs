//! How often a career should buy.

use std::{fmt, str::FromStr};

use bottomwell_document::{Error, Result, bail};
use bottomwell_results::{Length, MINUTE_MS};

use crate::play::Due;

/// The time from one purchase to the next. It reads from `2` or `4min`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rhythm {
    /// A number of runs.
    Runs(f64),
    /// A number of minutes, pauses included.
    Minutes(f64),
}

impl Rhythm {
    /// Its number of runs or minutes.
    pub fn every(self) -> f64 {
        let (Self::Runs(every) | Self::Minutes(every)) = self;
        every
    }

    /// A length of `count` of its runs or minutes.
    pub fn length(self, count: u64) -> Length {
        match self {
            Self::Runs(_) => Length::Runs(count),
            Self::Minutes(_) => Length::Minutes(count),
        }
    }

    /// When a purchase is made that is wanted `at` some number of its runs or minutes.
    pub(super) fn due(self, at: f64) -> Due {
        match self {
            Self::Runs(_) => Due::AfterRun(at.ceil() as u64),
            Self::Minutes(_) => Due::Near((at * MINUTE_MS as f64) as u64),
        }
    }
}

impl FromStr for Rhythm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.trim().trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let rhythm = match (number.trim().parse(), text.trim()[number.len()..].to_lowercase().as_str()) {
            (Ok(runs), "" | "run" | "runs") => Self::Runs(runs),
            (Ok(minutes), "min" | "mins" | "minute" | "minutes") => Self::Minutes(minutes),
            _ => {
                bail!(
                    "`{text}` is not a number of runs or minutes",
                    help = "write `2` for runs, or `4min` for minutes"
                );
            }
        };
        if !(0.1..=1000.0).contains(&rhythm.every()) {
            bail!("the {} from one purchase to the next must be from 0.1 to 1000", rhythm.length(0).units());
        }
        Ok(rhythm)
    }
}

/// `every 2 runs`, or `every minute`.
impl fmt::Display for Rhythm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = self.length(0).units();
        match self.every() {
            1.0 => write!(f, "every {}", units.trim_end_matches('s')),
            every => write!(f, "every {every} {units}"),
        }
    }
}
