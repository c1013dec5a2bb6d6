//! Which seed each game plays.

use bottomwell_document::{Origin, Result, bail};
use bottomwell_results::Seeds;

use crate::limits::{MAX_GAMES, MAX_RUNS};

const SAMPLE_SIZE: u64 = 1_000_000_000;

/// Reads seeds named outright: `7,100..199`.
pub fn parse_seeds(text: &str, at: &Origin) -> Result<Seeds> {
    let mut ranges = Vec::new();
    for part in text.split(',') {
        let unreadable = || {
            at.says(format!("`{part}` is not a seed or a rising range of seeds"))
                .help("for example `7,100..199`")
        };
        ranges.push(parse_range(part).ok_or_else(unreadable)?);
    }
    let mut sorted = ranges.clone();
    sorted.sort_unstable();
    if let Some(pair) = sorted.windows(2).find(|pair| pair[1].0 <= pair[0].1) {
        bail!(
            at = at,
            "seed {} is named twice",
            pair[1].0,
            help = "a repeated game would narrow the intervals falsely"
        );
    }
    let seeds = Seeds::Listed { ranges };
    if seeds.count() > MAX_GAMES {
        bail!(at = at, "past the limit of {MAX_GAMES} games");
    }
    Ok(seeds)
}

fn parse_range(text: &str) -> Option<(u64, u64)> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let first = first.trim().parse().ok()?;
    let last = last.trim().parse().ok()?;
    (first <= last).then_some((first, last))
}

/// The seed of game `game`, from 0.
pub(crate) fn of_game(seeds: &Seeds, mut game: u64) -> u64 {
    match seeds {
        Seeds::Sample { seed, .. } => seed.wrapping_mul(SAMPLE_SIZE).wrapping_add(game),
        Seeds::Listed { ranges } => {
            for &(first, last) in ranges {
                match game.checked_sub(last - first + 1) {
                    Some(rest) => game = rest,
                    None => return first + game,
                }
            }
            game
        }
    }
}

/// The seed of the first run of campaign `campaign`, from 0.
pub(crate) fn of_career(seeds: &Seeds, campaign: u64) -> u64 {
    of_game(seeds, campaign * MAX_RUNS)
}

/// The sample that a seed lies in, and a number that grows by one from each game of that sample to the next, and also
/// from each career's first run to the next one's. Among games it jumps once in every [`MAX_RUNS`].
pub(crate) fn sample_and_turn(seed: u64) -> (u64, u64) {
    (seed / SAMPLE_SIZE, seed % SAMPLE_SIZE / MAX_RUNS + seed % MAX_RUNS)
}

/// The seed of each run that a career could have, given its first.
pub(crate) fn from_first(first: u64) -> impl Iterator<Item = u64> {
    (0..MAX_RUNS).map(move |run| first.wrapping_add(run))
}

/// `--seed`, which is 0 if the seeds are named outright.
pub(crate) fn sample_number(seeds: &Seeds) -> u64 {
    if let Seeds::Sample { seed, .. } = seeds { *seed } else { 0 }
}

/// The `nth` sample after this one, which is independent of it.
pub(crate) fn another(seeds: &Seeds, nth: u64, count: u64) -> Seeds {
    Seeds::Sample { seed: sample_number(seeds).wrapping_add(nth), count }
}
