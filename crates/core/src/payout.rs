//! What a run pays.

use serde::{Deserialize, Serialize};

use crate::{Game, Setup, Stats, Wall, effect::PERCENT};

/// A run's money, by source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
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
    /// For playing at all.
    pub per_run: u64,
    /// What went on tools in mid-run. It is taken off.
    pub spent: u64,
    /// What the money bonus adds to all but the walls' money, once `spent` is off.
    pub bonus: u64,
}

/// What mined cells of some worth pay, with some more of the usual worth.
fn pay(worth: u64, bonus_cells: u64, rate: u64) -> u64 {
    let in_128_bits =
        || u64::try_from(u128::from(worth) * u128::from(rate) / u128::from(PERCENT)).unwrap_or(u64::MAX);
    worth
        .checked_mul(rate)
        .map_or_else(in_128_bits, |mined| mined / PERCENT)
        .saturating_add(bonus_cells.saturating_mul(rate))
}

fn for_loot(stats: &Stats, setup: &Setup) -> [u64; 2] {
    let (money, bonus) = (&setup.rules().money, setup.modifiers());
    [
        pay(stats.ore_worth, stats.bonus_ore, money.ore + bonus.ore_money),
        pay(stats.coin_worth, stats.bonus_coins, money.coin + bonus.coin_money),
    ]
}

impl Payout {
    pub(crate) fn purse(stats: &Stats, setup: &Setup) -> u64 {
        let [ore, coins] = for_loot(stats, setup);
        ore.saturating_add(coins).saturating_sub(stats.spent)
    }

    pub(crate) fn of(stats: &Stats, setup: &Setup) -> Self {
        let money = &setup.rules().money;
        let [ore, coins] = for_loot(stats, setup);
        let before_bonus = Self {
            score: stats.score / money.score_divisor,
            lines: stats.lines.saturating_mul(money.per_line),
            depth: stats.max_depth.saturating_mul(money.per_depth),
            ore,
            coins,
            walls: stats.wall_money,
            per_run: money.per_run,
            spent: stats.spent,
            bonus: 0,
        };
        Self {
            bonus: before_bonus.earned().saturating_mul(setup.modifiers().money_bonus) / PERCENT,
            ..before_bonus
        }
    }

    /// With the rewards of only those broken walls that `pay`.
    pub(crate) fn with_rewards_of(game: &Game, pay: impl Fn(&Wall) -> bool) -> Self {
        let score = game.stats().score.saturating_sub(game.stats().wall_score);
        let mut stats = Stats { score, bonus_ore: 0, bonus_coins: 0, wall_money: 0, ..*game.stats() };
        for wall in game.walls_broken().filter(|wall| pay(wall)) {
            stats.grant(&wall.reward);
        }
        Self::of(&stats, game.setup())
    }

    fn earned(&self) -> u64 {
        let purse = self.ore.saturating_add(self.coins);
        let rest =
            [self.per_run, self.score, self.lines, self.depth].into_iter().fold(0, u64::saturating_add);
        // Without the walls' ore and coins, more can have been spent than there was.
        rest.saturating_add(purse.saturating_sub(self.spent)).saturating_sub(self.spent.saturating_sub(purse))
    }

    /// The sum of all sources, less what was spent.
    pub fn total(&self) -> u64 {
        self.earned().saturating_add(self.bonus).saturating_add(self.walls)
    }
}
