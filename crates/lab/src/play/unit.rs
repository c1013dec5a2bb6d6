//! What is repeated independently, and so what intervals count.

use bottomwell_document::{Error, Result};
use bottomwell_results::Kind;

use crate::limits::{MAX_CAMPAIGNS, MAX_GAMES, MAX_RUNS, MAX_VARIANT_RUNS, MAX_VARIANTS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SampleUnit {
    Game,
    Career { runs: u64 },
    Row { from: u64 },
}

impl SampleUnit {
    pub(crate) fn of(kind: &Kind) -> Self {
        match *kind {
            Kind::Campaign { runs } | Kind::Sensitivity { runs: Some(runs), .. } => Self::Career { runs },
            Kind::Rows { from } => Self::Row { from },
            Kind::Sweep | Kind::Skills { .. } | Kind::Sensitivity { runs: None, .. } => Self::Game,
        }
    }

    pub(crate) fn runs(self) -> u64 {
        match self {
            Self::Career { runs } => runs,
            Self::Game | Self::Row { .. } => 1,
        }
    }

    pub(crate) fn is_career(self) -> bool {
        matches!(self, Self::Career { .. })
    }

    /// Whether a bot plays it. Rows are only generated.
    pub(crate) fn is_played(self) -> bool {
        !matches!(self, Self::Row { .. })
    }

    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Game => "games",
            Self::Career { .. } => "campaigns",
            Self::Row { .. } => "rows",
        }
    }

    /// How many a variant has, unless another number is given.
    pub(crate) fn usual_count(self) -> u64 {
        match self {
            Self::Game => 1000,
            Self::Career { .. } => 200,
            Self::Row { .. } => 10_000,
        }
    }

    /// How many a variant may have.
    pub(crate) fn most(self) -> u64 {
        if self.is_career() { MAX_CAMPAIGNS } else { MAX_GAMES }
    }

    /// Refuses `count` of them for each of so many variants, if that is past a limit.
    pub(crate) fn check_size(self, count: u64, variants: usize) -> Result<()> {
        let within = |what: &str, value: u64, most: u64| {
            if (1..=most).contains(&value) {
                return Ok(());
            }
            Err(Error::new(format!("the number of {what} is {value}; it must be from 1 to {most}")))
        };
        within(self.plural(), count, self.most())?;
        within("runs", self.runs(), MAX_RUNS)?;
        within("variants", variants as u64, MAX_VARIANTS as u64)?;
        within("variants times runs", variants as u64 * self.runs(), MAX_VARIANT_RUNS)
    }
}
