//! A person's pace, and the times of their keys.

use bottomwell_bots::Profile;

use super::FittedParameter;
use crate::{
    Observed,
    habits::{by_game, pooled},
    sample::{margin, mean, percentile, spread},
};

/// A player that keeps an even beat has a spread of 0.16, so one below this is taken to.
const EVEN_BEAT: f64 = 0.22;
/// The nearest player's good and bad days count for as much as this many games.
const GAMES_OF_PRIOR: f64 = 4.0;
/// A usual move has this many keys before its drop.
const KEYS_A_MOVE: f64 = 4.0;

/// Sets the timing of a profile, which starts as the nearest player's.
pub(super) fn fit(games: &[Observed], profile: &mut Profile) -> Vec<FittedParameter> {
    let around = |value: f64, margin: f64| ((value - margin).max(0.0), value + margin);
    let rounded = |value: f64| (value * 1000.0).round() / 1000.0;

    // Each gap is taken against its own game's mean, so that days do not count twice.
    let relative = |game: &Observed| -> Vec<f64> {
        let usual = mean(&game.gaps);
        game.gaps.iter().map(|gap| gap / usual).filter(|gap| gap.is_finite()).collect()
    };
    let gaps: Vec<_> = games.iter().flat_map(relative).collect();
    let seen = spread(&gaps);
    if seen.is_finite() {
        profile.gap_spread = if seen < EVEN_BEAT { 0.0 } else { rounded(seen.min(Profile::MOST_GAP_SPREAD)) };
    }
    let gap_spread = match profile.gap_spread {
        0.0 => FittedParameter {
            remark: Some("an even beat"),
            ..FittedParameter::new("gap_spread", 0.0, (f64::NAN, f64::NAN))
        },
        value => FittedParameter {
            remark: (seen > Profile::MOST_GAP_SPREAD).then_some("the most that a player can have"),
            ..FittedParameter::new("gap_spread", value, around(seen, margin(&gaps, spread)))
        },
    };

    let locks: f64 = games.iter().map(|game| game.locks as f64).sum();
    let seconds: f64 = games.iter().map(|game| game.last_lock_ms as f64 / 1000.0).sum();
    let days = Days::of(games, profile);
    profile.pps = rounded((locks / seconds).clamp(0.01, 1000.0));
    profile.day_spread = rounded(days.variance.sqrt().min(Profile::MOST_DAY_SPREAD));
    let pace_error = (days.variance / games.len() as f64 + seen.powi(2) / locks).sqrt();
    let (least, most) = around(days.variance, 1.96 * days.error);
    let mut parameters = vec![
        FittedParameter::new("pps", profile.pps, around(profile.pps, 1.96 * pace_error * profile.pps)),
        gap_spread,
        FittedParameter {
            remark: days.is_mostly_prior.then_some("few games, so mostly the nearest player's"),
            ..FittedParameter::new("day_spread", profile.day_spread, (least.sqrt(), most.sqrt()))
        },
    ];

    // A model presses a key for each column, where a person may hold one down. So its hands must be
    // quick enough for its quick pieces.
    let for_hands = 1000.0 / profile.pps * if profile.gap_spread > 0.0 { 0.35 } else { 0.7 };
    let key_gaps = pooled(games, |game| &game.key_gaps);
    parameters.push(time("key_ms", &mut profile.key_ms, &key_gaps, 50, for_hands / (KEYS_A_MOVE + 2.0)));
    let left = for_hands - KEYS_A_MOVE * profile.key_ms as f64;
    parameters.push(time(
        "react_ms",
        &mut profile.react_ms,
        &pooled(games, |game| &game.first_keys),
        10,
        left,
    ));
    parameters
}

/// Sets a time to a percentile of some, or to `most` if that is less.
fn time(key: &str, field: &mut u64, times: &[f64], percent: usize, most: f64) -> FittedParameter {
    let seen = percentile(times, percent);
    let wanted = if seen.is_finite() { seen } else { *field as f64 };
    *field = wanted.min(most).min(60_000.0) as u64;
    let margin = margin(times, |part| percentile(part, percent));
    FittedParameter {
        remark: (wanted > most).then_some("quicker than the person's, so that the model keeps their pace"),
        ..FittedParameter::new(key, *field as f64, ((seen - margin).clamp(0.0, f64::MAX), seen + margin))
    }
}

/// The variance of a person's pace from game to game, beyond what uneven gaps explain.
struct Days {
    variance: f64,
    error: f64,
    is_mostly_prior: bool,
}

impl Days {
    fn of(games: &[Observed], profile: &Profile) -> Self {
        const LEAST_LOCKS: u64 = 10;
        let long: Vec<_> = games.iter().filter(|game| game.locks >= LEAST_LOCKS).cloned().collect();
        let paces = by_game(&long, Observed::pps);
        let by_gaps = mean(&by_game(&long, |game| profile.gap_spread.powi(2) / game.locks as f64));
        let freedom = paces.len().saturating_sub(1) as f64;
        let own = (spread(&paces).powi(2) - by_gaps).max(0.0);
        let variance =
            (freedom * own + GAMES_OF_PRIOR * profile.day_spread.powi(2)) / (freedom + GAMES_OF_PRIOR);
        let error = (variance + by_gaps) * (2.0 / (freedom + GAMES_OF_PRIOR)).sqrt();
        Self { variance, error, is_mostly_prior: freedom < GAMES_OF_PRIOR }
    }
}
