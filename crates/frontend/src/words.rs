//! Numbers and endings as a player reads them.

use bottomwell_core::{End, counted};

/// A whole number with its thousands grouped.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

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

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn joined(parts: impl IntoIterator<Item = String>) -> Option<String> {
    let mut parts: Vec<_> = parts.into_iter().collect();
    let last = parts.pop()?;
    Some(if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) })
}

/// `a, b and c`, or `a, b and 4 more` if there are well over `max` names.
pub fn listed(names: impl IntoIterator<Item: AsRef<str>>, max: usize) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
    if names.len() > max + 1 {
        let more = names.split_off(max).len();
        names.push(format!("{more} more"));
    }
    joined(names).unwrap_or_default()
}

/// Some text with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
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
