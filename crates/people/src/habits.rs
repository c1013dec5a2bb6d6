//! How someone plays, in figures that do not depend on winning. `docs/results.md` defines each.

use bottomwell_bots::{Bot, View};
use bottomwell_core::Input;
use bottomwell_replay::Replay;
use bottomwell_results::rows::Habits;

use crate::{
    filled_cells::FilledCells,
    locks::{Lock, each_lock},
    sample::{mean, percentile, spread},
};

/// What is counted in one game.
#[derive(Clone, Debug, Default)]
pub struct Observed {
    pub(crate) locks: u64,
    pub(crate) last_lock_ms: u64,
    /// From each lock to the next.
    pub(crate) gaps: Vec<f64>,
    /// From each spawn to its first key.
    pub(crate) first_keys: Vec<f64>,
    /// Between a piece's keys, soft drops apart.
    pub(crate) key_gaps: Vec<f64>,
    holds: u64,
    /// The locks whose boards were seen, which the rest are counted among.
    seen: u64,
    straight: u64,
    agreed: u64,
    sealed: u64,
    tucked: u64,
    covered: u64,
}

impl Observed {
    /// `judge` ranks the moves, for the habit of agreement.
    pub(crate) fn of(replay: &Replay, judge: &mut Bot) -> Self {
        let holds = replay.inputs().iter().filter(|(_, key)| *key == Input::Hold).count() as u64;
        let mut observed = Self { holds, ..Self::default() };
        each_lock(replay, |lock| {
            observed.add_times(lock);
            if let Some(view) = &lock.view {
                observed.add_move(lock, view, judge);
            }
        });
        observed
    }

    fn add_times(&mut self, lock: &Lock<'_>) {
        if self.locks > 0 {
            self.gaps.push((lock.time - self.last_lock_ms) as f64);
        }
        self.locks += 1;
        self.last_lock_ms = lock.time;
        self.first_keys
            .extend(lock.view.zip(lock.keys.first()).map(|(view, (at, _))| (at - view.now()) as f64));
        let pressed = lock.keys.windows(2).filter(|pair| pair.iter().all(|(_, key)| *key != Input::SoftDrop));
        self.key_gaps.extend(pressed.map(|pair| (pair[1].0 - pair[0].0) as f64));
    }

    fn add_move(&mut self, lock: &Lock<'_>, view: &View<'_>, judge: &mut Bot) {
        let before = FilledCells::of(view.board());
        let after = before.after(lock.at);
        self.seen += 1;
        self.sealed += u64::from(after.sealed() > before.sealed());
        self.tucked += u64::from(before.overhangs(lock.at));
        self.covered += u64::from(after.covered().saturating_sub(before.covered()));

        let mut drops = judge.rank(view);
        drops.retain(|drop| drop.at.piece == lock.at.piece && !drop.tucked);
        if let Some(played) = drops.iter().find(|drop| lock.is(drop)) {
            self.straight += 1;
            self.agreed += u64::from(played.score == drops[0].score);
        }
    }

    pub(crate) fn pps(&self) -> f64 {
        self.locks as f64 * 1000.0 / self.last_lock_ms as f64
    }
}

/// A statistic of each game that has one.
pub(crate) fn by_game(games: &[Observed], statistic: impl Fn(&Observed) -> f64) -> Vec<f64> {
    games.iter().map(statistic).filter(|value| value.is_finite()).collect()
}

/// Some values of all the games.
pub(crate) fn pooled(games: &[Observed], values: impl Fn(&Observed) -> &Vec<f64>) -> Vec<f64> {
    games.iter().flat_map(values).copied().collect()
}

/// The habits that some games show.
pub fn habits_of(games: &[Observed]) -> Habits {
    let total = |count: fn(&Observed) -> u64| games.iter().map(count).sum::<u64>() as f64;
    let paces = by_game(games, Observed::pps);
    let gaps = pooled(games, |game| &game.gaps);
    let seen = total(|game| game.seen);
    Habits {
        games: games.len() as u64,
        pieces: games.iter().map(|game| game.locks).sum(),
        pps: mean(&paces),
        gap_spread: mean(&by_game(games, |game| spread(&game.gaps))),
        gap_p50: percentile(&gaps, 50) / mean(&gaps),
        gap_p90: percentile(&gaps, 90) / mean(&gaps),
        pace_spread: spread(&paces),
        holds_per_piece: total(|game| game.holds) / total(|game| game.locks),
        agreement: total(|game| game.agreed) / total(|game| game.straight),
        seal_rate: total(|game| game.sealed) / seen,
        tuck_rate: total(|game| game.tucked) / seen,
        covered_per_piece: total(|game| game.covered) / seen,
        first_key_ms: percentile(&pooled(games, |game| &game.first_keys), 50),
        key_gap_ms: percentile(&pooled(games, |game| &game.key_gaps), 50),
    }
}

/// How unlike two players' habits are. Each habit counts by a difference that a few games would show.
pub(crate) fn distance(own: &Habits, other: &Habits) -> f64 {
    let differences = [
        (own.pps / other.pps).ln() / 0.1,
        (own.gap_spread - other.gap_spread) / 0.1,
        (own.holds_per_piece - other.holds_per_piece) / 0.08,
        (own.agreement - other.agreement) / 0.06,
        (own.seal_rate - other.seal_rate) / 0.03,
        (own.tuck_rate - other.tuck_rate) / 0.04,
    ];
    differences.iter().filter(|difference| difference.is_finite()).map(|difference| difference.powi(2)).sum()
}
