//! Which replays are asked for.

use std::{fmt, str::FromStr};

use bottomwell_core::End;
use bottomwell_document::{Error, Result, bail, error, fold};
use itertools::Itertools;

use crate::{limits::MAX_REPLAYS, play::Lineup};

/// Which replays `--keep-replays` asks for. Best and worst are by money, in each variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Every run's.
    All,
    /// This number of the best.
    Best(u64),
    /// This number of the worst.
    Worst(u64),
    /// Those that end in this way.
    Ending(End),
}

impl FromStr for Keep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let count = |text: &str| text.parse().ok().filter(|&count| count > 0);
        // No bot's game is stopped.
        let endings = || End::ALL.iter().copied().filter(|&end| end != End::Stopped);
        let keep = match text.split_once(':') {
            Some(("best", number)) => count(number).map(Self::Best),
            Some(("worst", number)) => count(number).map(Self::Worst),
            None if text == "all" => Some(Self::All),
            _ => End::ALL.iter().copied().find(|end| fold(end.name()) == fold(text)).map(Self::Ending),
        };
        keep.ok_or_else(|| {
            let help = format!("write all, best:N, worst:N, {}", endings().map(End::name).join(", "));
            error!("cannot keep the replays `{text}`", help = help)
        })
    }
}

impl fmt::Display for Keep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::Best(count) => write!(f, "best:{count}"),
            Self::Worst(count) => write!(f, "worst:{count}"),
            Self::Ending(end) => end.fmt(f),
        }
    }
}

impl Keep {
    /// Refuses to keep more than the limit, where that can be known before any play.
    pub(crate) fn check_count(self, lineup: &Lineup<'_>) -> Result<()> {
        let runs = lineup.seeds.count() * lineup.unit.size();
        let each = match self {
            Self::All => runs,
            Self::Best(count) | Self::Worst(count) => count.min(runs),
            Self::Ending(_) => 0,
        };
        let count = each * lineup.variants.len() as u64;
        if count > MAX_REPLAYS {
            bail!("`{self}` would keep {count} replays; the limit is {MAX_REPLAYS}");
        }
        Ok(())
    }
}
