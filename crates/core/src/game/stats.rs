//! The running totals.

use serde::{Deserialize, Serialize};

use crate::{Haul, Reward, Tool};

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn add(total: &mut u64, amount: impl Into<u64>) {
    *total = total.saturating_add(amount.into());
}

/// The running totals of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stats {
    /// Pieces locked.
    pub pieces: u64,
    /// Rows cleared.
    pub lines: u64,
    /// Cleared rows that were ground.
    pub ground_lines: u64,
    /// Clears of one, two, three and four lines.
    pub clears: [u64; 4],
    /// The score, walls' rewards included.
    pub score: u64,
    /// The depth now.
    #[doc(alias = "earth_depth")]
    pub depth: u64,
    /// The greatest depth so far.
    pub max_depth: u64,
    /// Ore cells mined.
    #[doc(alias = "ore_collected")]
    pub ore: u64,
    /// Coins mined.
    #[doc(alias = "coins_collected")]
    pub coins: u64,
    /// Ore from walls' rewards.
    pub bonus_ore: u64,
    /// Coins from walls' rewards.
    pub bonus_coins: u64,
    /// Score from walls' rewards.
    pub wall_score: u64,
    /// Money from walls' rewards.
    pub wall_money: u64,
    /// Rubble rows inserted.
    pub rubble_rows: u64,
    /// Inserted rows that lost a second hole to the patch pass.
    pub rows_patched: u64,
    /// Inserted rows that the align pass lined up.
    pub rows_aligned: u64,
    /// The sum of the worths of the ore mined, each in hundredths of the usual.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ore_worth: u64,
    /// The same for the coins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub coin_worth: u64,
    /// Drills used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub drills: u64,
    /// Bombs used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bombs: u64,
    /// Money spent on tools.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spent: u64,
    /// Full rows that cracked instead of clearing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rocks_cracked: u64,
    /// Cleared rows whose gas exploded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub explosions: u64,
    /// Ore cells that lava burnt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ore_burnt: u64,
    /// Coins that lava burnt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub coins_burnt: u64,
}

impl Stats {
    /// How often a tool has been used, from charges or bought.
    #[inline]
    pub fn uses(&self, tool: Tool) -> u64 {
        match tool {
            Tool::Drill => self.drills,
            Tool::Bomb => self.bombs,
        }
    }

    #[inline]
    pub(super) fn take(&mut self, haul: &Haul) {
        add(&mut self.ore, haul.ore);
        add(&mut self.coins, haul.coins);
        add(&mut self.ore_worth, haul.ore_worth);
        add(&mut self.coin_worth, haul.coin_worth);
        add(&mut self.score, haul.score);
    }

    pub(crate) fn grant(&mut self, reward: &Reward) {
        add(&mut self.score, reward.score);
        add(&mut self.wall_score, reward.score);
        add(&mut self.wall_money, reward.money);
        add(&mut self.bonus_ore, reward.ore);
        add(&mut self.bonus_coins, reward.coins);
    }
}
