//! The numbers of a run that a drawing does not show, and that later play can depend on.

use crate::Game;

/// One such number.
pub(super) struct Counter {
    pub(super) name: &'static str,
    pub(super) get: fn(&Game) -> u64,
    pub(super) set: fn(&mut Game, u64),
}

macro_rules! of_the_stats {
    ($field:ident) => {
        Counter {
            name: stringify!($field),
            get: |game| game.stats.$field,
            set: |game, value| game.stats.$field = value,
        }
    };
}

/// The clock, and the count that the piece limit ends. A run that is over has used them up.
pub(super) const OF_THE_ROUND: [Counter; 2] = [
    Counter {
        name: "now",
        get: |game| game.next_spawn().unwrap_or(game.now),
        set: |game, value| game.now = value,
    },
    of_the_stats!(pieces),
];

/// Where the earth and the rubble have got to, the charges that are used, and what fills the purse.
pub(super) const OF_THE_DIGGING: [Counter; 11] = [
    of_the_stats!(max_depth),
    of_the_stats!(rubble_rows),
    Counter {
        name: "last_hole",
        get: |game| game.last_hole.into(),
        set: |game, value| game.last_hole = value.try_into().unwrap_or(u8::MAX),
    },
    of_the_stats!(explosions),
    of_the_stats!(drills),
    of_the_stats!(bombs),
    of_the_stats!(spent),
    of_the_stats!(ore_worth),
    of_the_stats!(coin_worth),
    of_the_stats!(bonus_ore),
    of_the_stats!(bonus_coins),
];

pub(super) fn all() -> impl Iterator<Item = &'static Counter> {
    OF_THE_ROUND.iter().chain(&OF_THE_DIGGING)
}
