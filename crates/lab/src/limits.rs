//! How large an experiment may be. `docs/formats.md` lists these.

use bottomwell_document::{Result, bail};
use bottomwell_results::{Length, SampleUnit};

/// The most variants in one experiment.
pub(crate) const MAX_VARIANTS: usize = 2_000;
/// The most variants in all the experiments of one command.
pub(crate) const MAX_VARIANTS_IN_ALL: usize = 10_000;
/// The most games, or rows, for one variant.
pub const MAX_GAMES: u64 = 100_000_000;
/// The most careers for one variant, which keeps their games' seeds within one sample.
pub(crate) const MAX_CAREERS: u64 = 100_000;
/// The most runs in one career, which keeps two careers from sharing a seed.
pub(crate) const MAX_RUNS: u64 = 10_000;
/// One career of every variant is in memory at once, and each has a row for each run.
pub(crate) const MAX_VARIANT_RUNS: u64 = 100_000;
/// The most minutes in one career, and the most rows that a variant has in `clock.csv`.
pub(crate) const MAX_MINUTES: u64 = 10_000;
/// Careers that last a number of minutes have as many runs as it takes, up to this many over all the variants.
pub(crate) const MAX_VARIANT_RUNS_BY_THE_CLOCK: u64 = 4 * MAX_VARIANT_RUNS;
/// The most pieces that the rules may allow in one bot game.
pub(crate) const MAX_PIECES: u64 = 2_000_000;
/// The most replays that one experiment keeps.
pub(crate) const MAX_REPLAYS: u64 = 100_000;

/// How many units a variant may have.
pub(crate) fn max_count(unit: SampleUnit) -> u64 {
    if unit.is_career() { MAX_CAREERS } else { MAX_GAMES }
}

/// Refuses `count` units for each of `variants`, if that is past a limit.
pub(crate) fn check_size(unit: SampleUnit, count: u64, variants: usize) -> Result<()> {
    let length = unit.length();
    let limits = [
        (unit.plural().to_owned(), count, max_count(unit)),
        (
            length.units().into(),
            length.count(),
            if matches!(length, Length::Runs(_)) { MAX_RUNS } else { MAX_MINUTES },
        ),
        ("variants".into(), variants as u64, MAX_VARIANTS as u64),
        (
            format!("variants times {}", length.units()),
            unit.size().saturating_mul(variants as u64),
            MAX_VARIANT_RUNS,
        ),
    ];
    for (what, value, max) in limits {
        if !(1..=max).contains(&value) {
            bail!("the number of {what} is {value}; it must be from 1 to {max}");
        }
    }
    Ok(())
}

/// A career that is some `times` as long as another, or else has the most runs that one may.
pub(crate) fn times_as_long(length: Length, times: u64) -> Length {
    match length {
        Length::Runs(runs) => Length::Runs(MAX_RUNS.min(times * runs)),
        Length::Minutes(minutes) => Length::Minutes(times * minutes),
    }
}
