//! The numbers of a run: the columns of `games.csv`, each of which is also a metric.

use std::ops::Index;

use bottomwell_core::{Game, Payout, Stats};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{columns::words, rows::Economy};

/// What the numbers are read from.
struct Ended<'a> {
    game: &'a Game,
    stats: &'a Stats,
    payout: Payout,
}

macro_rules! numbers {
    ($it:ident: $($variant:ident $name:literal $value:expr,)*) => {
        words! {
            /// One number of a run. Add new ones last: shards store them in this order.
            Number { $($variant = $name,)* }
        }

        impl Numbers {
            /// Those of a game that has ended.
            pub fn of(game: &Game) -> Self {
                let $it = Ended { game, stats: game.stats(), payout: game.payout() };
                Self([$($value),*])
            }
        }
    };
}

numbers! { it:
    Duration "duration_ms" it.game.now(),
    Pieces "pieces" it.stats.pieces,
    Lines "lines" it.stats.lines,
    GroundLines "ground_lines" it.stats.ground_lines,
    Score "score" it.stats.score,
    Depth "depth" it.stats.max_depth,
    Ore "ore" it.stats.ore,
    Coins "coins" it.stats.coins,
    BonusOre "bonus_ore" it.stats.bonus_ore,
    BonusCoins "bonus_coins" it.stats.bonus_coins,
    WallsBroken "walls_broken" it.game.walls_broken().len() as u64,
    Money "money" it.payout.total(),
    RepeatMoney "repeat_money" it.game.repeat_payout().total(),
    MoneyScore "money_score" it.payout.score,
    MoneyLines "money_lines" it.payout.lines,
    MoneyDepth "money_depth" it.payout.depth,
    MoneyOre "money_ore" it.payout.ore,
    MoneyCoins "money_coins" it.payout.coins,
    MoneyWalls "money_walls" it.payout.walls,
    Singles "singles" it.stats.clears[0],
    Doubles "doubles" it.stats.clears[1],
    Triples "triples" it.stats.clears[2],
    Quads "quads" it.stats.clears[3],
    RowsPatched "rows_patched" it.stats.rows_patched,
    RowsAligned "rows_aligned" it.stats.rows_aligned,
    RubbleRows "rubble_rows" it.stats.rubble_rows,
    Drills "drills" it.stats.drills,
    Bombs "bombs" it.stats.bombs,
    Spent "spent" it.stats.spent,
    RocksCracked "rocks_cracked" it.stats.rocks_cracked,
    Explosions "explosions" it.stats.explosions,
    OreBurnt "ore_burnt" it.stats.ore_burnt,
    CoinsBurnt "coins_burnt" it.stats.coins_burnt,
    MoneyPerRun "money_per_run" it.payout.per_run,
    MoneyBonus "money_bonus" it.payout.bonus,
}

impl Number {
    /// The money from each of [`Economy::SOURCES`].
    pub const INCOME: [Self; Economy::SOURCES.len()] = [
        Self::MoneyScore,
        Self::MoneyLines,
        Self::MoneyDepth,
        Self::MoneyOre,
        Self::MoneyCoins,
        Self::MoneyWalls,
        Self::MoneyPerRun,
        Self::MoneyBonus,
    ];
}

/// Every number of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers([u64; Number::ALL.len()]);

impl Numbers {
    /// The first numbers, as an earlier release stored them. Those added since are 0.
    pub fn starting_with(stored: &[u64]) -> Self {
        Self(std::array::from_fn(|i| stored.get(i).copied().unwrap_or(0)))
    }

    /// Each number with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Number, u64)> {
        Number::ALL.iter().copied().zip(self.0)
    }
}

impl Index<Number> for Numbers {
    type Output = u64;

    #[inline]
    fn index(&self, number: Number) -> &u64 {
        &self.0[number as usize]
    }
}

/// As a list of any length, so that numbers can be added.
impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Vec::deserialize(from).map(|stored| Self::starting_with(&stored))
    }
}
