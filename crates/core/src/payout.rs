//! What a run pays.

use crate::{Setup, Stats};

/// A run's money, by source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Payout {
    /// For the score.
    pub score: u64,
    /// For lines.
    pub lines: u64,
    /// For the greatest depth.
    pub depth: u64,
    /// For ore, mined or won from walls.
    pub ore: u64,
    /// For coins, mined or won from walls.
    pub coins: u64,
    /// The money in walls' rewards.
    pub walls: u64,
}

impl Payout {
    pub(crate) fn of(stats: &Stats, setup: &Setup) -> Self {
        let (money, bonus) = (&setup.rules().money, setup.modifiers());
        Self {
            score: stats.score / money.score_divisor,
            lines: stats.lines.saturating_mul(money.per_line),
            depth: stats.max_depth.saturating_mul(money.per_depth),
            ore: stats.ore.saturating_add(stats.bonus_ore).saturating_mul(money.ore + bonus.ore_money),
            coins: stats
                .coins
                .saturating_add(stats.bonus_coins)
                .saturating_mul(money.coin + bonus.coin_money),
            walls: stats.wall_money,
        }
    }

    pub(crate) fn without_rewards(stats: &Stats, setup: &Setup) -> Self {
        let score = stats.score.saturating_sub(stats.wall_score);
        Self::of(&Stats { score, bonus_ore: 0, bonus_coins: 0, wall_money: 0, ..*stats }, setup)
    }

    /// The sum of all sources.
    pub fn total(&self) -> u64 {
        [self.score, self.lines, self.depth, self.ore, self.coins, self.walls]
            .into_iter()
            .fold(0, u64::saturating_add)
    }
}
