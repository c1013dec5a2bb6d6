//! Which runs to play again, for the replays that were asked for.

use std::{cmp::Reverse, collections::BinaryHeap, fmt, str::FromStr};

use bottomwell_core::End;
use bottomwell_document::{Diagnostic, Error, Result, bail, fold};
use itertools::Itertools;

use crate::{
    limits::MAX_REPLAYS,
    play::{Number, Run, Study},
};

/// Which replays `--keep-replays` asks for. Best and worst are by money, in each variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Every run's.
    All,
    /// So many of the best.
    Best(u64),
    /// So many of the worst.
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
            Diagnostic::new(format!("cannot keep the replays `{text}`")).help(help).into()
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
    pub(crate) fn check_count(self, study: &Study<'_>) -> Result<()> {
        let runs = study.seeds.count() * study.unit.size();
        let each = match self {
            Self::All => runs,
            Self::Best(count) | Self::Worst(count) => count.min(runs),
            Self::Ending(_) => 0,
        };
        let count = each * study.variants.len() as u64;
        if count > MAX_REPLAYS {
            bail!("`{self}` would keep {count} replays; the limit is {MAX_REPLAYS}");
        }
        Ok(())
    }
}

/// Where a run is among a variant's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RunIndex {
    pub(crate) unit: u64,
    /// From 0.
    pub(crate) run: usize,
}

/// The runs of one variant whose replays were asked for.
#[derive(Clone, Debug)]
pub(crate) struct Kept {
    /// In order.
    pub(crate) places: Vec<RunIndex>,
    /// Whether there were more than there is room for.
    pub(crate) overflowed: bool,
}

pub(super) struct ReplaySelector {
    keep: Option<Keep>,
    room: usize,
    overflowed: bool,
    /// The least wanted is on top, to be dropped first.
    kept: BinaryHeap<(Reverse<u64>, RunIndex)>,
}

impl ReplaySelector {
    pub(super) fn new(keep: Option<Keep>, study: &Study<'_>) -> Self {
        let room = match keep {
            Some(Keep::Best(count) | Keep::Worst(count)) => count,
            _ => MAX_REPLAYS / study.variants.len() as u64,
        };
        Self { keep, room: room as usize, overflowed: false, kept: BinaryHeap::new() }
    }

    pub(super) fn add(&mut self, place: RunIndex, run: &Run) {
        let money = run.numbers[Number::Money];
        let merit = match self.keep {
            // It is kept already.
            _ if run.replay.is_some() => return,
            Some(Keep::Best(_)) => money,
            Some(Keep::Worst(_)) => u64::MAX - money,
            Some(Keep::All) => 0,
            Some(Keep::Ending(end)) if end == run.end => 0,
            Some(Keep::Ending(_)) | None => return,
        };
        self.kept.push((Reverse(merit), place));
        if self.kept.len() > self.room {
            self.kept.pop();
            self.overflowed |= matches!(self.keep, Some(Keep::Ending(_)));
        }
    }

    pub(super) fn kept(&self) -> Kept {
        let mut places: Vec<_> = self.kept.iter().map(|(_, place)| *place).collect();
        places.sort_unstable();
        Kept { places, overflowed: self.overflowed }
    }
}
