//! Endings and loot as a player reads them.

use bottomwell_core::End;
use bottomwell_document::{counted, listed};

/// How a run ended, as a sentence without its full stop.
pub fn ending(end: End) -> &'static str {
    match end {
        End::TimeUp => "Time is up",
        End::PieceLimit => "The last piece is played",
        End::BlockOut => "Topped out: the next piece has no room",
        End::LockOut => "Topped out: a piece locked above the well",
        End::Buried => "Topped out: buried by an explosion",
        _ => "Stopped early",
    }
}

/// `a, b and c`, unless there are no parts.
pub(crate) fn joined(parts: impl IntoIterator<Item = String>) -> Option<String> {
    Some(listed(parts, 8)).filter(|list| !list.is_empty())
}

/// A count with its unit, unless it is 0.
pub(crate) fn some(count: impl Into<u64>, unit: &str) -> Option<String> {
    let count = count.into();
    (count > 0).then(|| counted(count, unit))
}

/// `2 ore and 1 coin`, unless there is neither.
pub(crate) fn loot(ore: u8, coins: u8) -> Option<String> {
    joined(some(ore, "ore").into_iter().chain(some(coins, "coin")))
}
