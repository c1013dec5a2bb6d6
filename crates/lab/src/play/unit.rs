//! What is repeated independently, and so what intervals count.

use bottomwell_document::{Error, Result};
use bottomwell_results::{Kind, Length};

use crate::limits::{MAX_CAMPAIGNS, MAX_GAMES, MAX_MINUTES, MAX_RUNS, MAX_VARIANT_RUNS, MAX_VARIANTS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SampleUnit {
    Game,
    Career(Length),
    Row { from: u64 },
}

impl SampleUnit {
    pub(crate) fn of(kind: &Kind) -> Self {
        match (kind, kind.career_length()) {
            (_, Some(length)) => Self::Career(length),
            (&Kind::Rows { from }, None) => Self::Row { from },
            (_, None) => Self::Game,
        }
    }

    /// How long it lasts. A game or a row counts as one run.
    pub(crate) fn length(self) -> Length {
        if let Self::Career(length) = self { length } else { Length::Runs(1) }
    }

    /// How much work it is, for limits and for progress: its runs, or else its minutes, as a run takes about one.
    pub(crate) fn size(self) -> u64 {
        self.length().count()
    }

    pub(crate) fn is_career(self) -> bool {
        matches!(self, Self::Career(_))
    }

    /// Whether a bot plays it. Rows are only generated.
    pub(crate) fn is_played(self) -> bool {
        !matches!(self, Self::Row { .. })
    }

    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Game => "games",
            Self::Career(_) => "campaigns",
            Self::Row { .. } => "rows",
        }
    }

    /// How many a variant has, unless another number is given.
    pub(crate) fn usual_count(self) -> u64 {
        match self {
            Self::Game => 1000,
            Self::Career(_) => 200,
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
        let length = self.length();
        within(
            length.units(),
            length.count(),
            if matches!(length, Length::Runs(_)) { MAX_RUNS } else { MAX_MINUTES },
        )?;
        within("variants", variants as u64, MAX_VARIANTS as u64)?;
        within(&format!("variants times {}", length.units()), variants as u64 * self.size(), MAX_VARIANT_RUNS)
    }
}
