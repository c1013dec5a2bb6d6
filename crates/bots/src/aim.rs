//! What a bot goes for, if not for everything that pays.

use crate::{View, Weights, outlook::Prices};

/// One thing to go for alone. It changes what a bot wants from a clear, and leaves how it stacks as it was.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Points, whatever they are for.
    Score,
    /// Any line, at once.
    Lines,
    /// Only clears of at least this many lines.
    Clears(u8),
    /// Rows of ground.
    Depth,
    Ore,
    Coins,
    /// Breaking whatever wall it is at.
    Walls,
    /// Staying at a wall without breaking it.
    Stalling,
    /// Using its tools' charges as soon as they gain anything.
    Charges,
    /// The points for dropping softly: it plays as ever, and holds the soft drop key before each hard drop.
    SoftDrops,
}

/// The price of one of whatever is aimed at.
const ONE: i64 = 100;
/// A cost that even a player who wavers much does not take by chance.
const NEVER: i32 = 10 * Weights::LIMIT;

impl Aim {
    /// A player's weights with this aim. One of what it aims at is worth half as much as avoiding a hole. With more,
    /// the built-in players come to dig better in any design, and playing better is no exploit.
    pub(crate) fn weights(self, mut weights: Weights) -> Weights {
        let hole = weights.hole_cost().min(Weights::LIMIT);
        let is_for_a_term = matches!(
            self,
            Self::Score | Self::Lines | Self::Clears(_) | Self::Depth | Self::Ore | Self::Coins
        );
        if is_for_a_term {
            // It wants nothing else: neither digging for its own sake, nor a wall's fall.
            (weights.ground_lines, weights.rows_inserted, weights.cover) = (0, 0, 0);
            weights.pay = hole / 2;
        }
        if is_for_a_term || self == Self::Stalling {
            (weights.wall_damage, weights.wall_break, weights.small_clears, weights.wall_rows) = (0, 0, 0, 0);
        }
        match self {
            Self::Clears(_) => (weights.ready_rows, weights.pay) = (hole, hole),
            Self::Depth => weights.ground_lines = hole / 2,
            Self::Walls => (weights.wall_damage, weights.wall_break) = (hole / 2, Weights::LIMIT),
            // It takes each clear that is too small for the wall at once, so that no greater one builds up.
            Self::Stalling => {
                (weights.wall_damage, weights.wall_break, weights.small_clears) =
                    (-hole / 4, -NEVER, 4 * hole)
            }
            _ => {}
        }
        weights
    }

    /// What things pay in the eyes of a player with this aim.
    pub(crate) fn prices(self, view: &View<'_>) -> Prices {
        let nothing = Prices::default();
        let for_lines = |price: &dyn Fn(u8) -> i64| Prices { lines: [0, 1, 2, 3, 4].map(price), ..nothing };
        match self {
            Self::Score => {
                let [ore, coin] = [view.clear_score(0, 1, 0), view.clear_score(0, 0, 1)];
                let lines = [0, 1, 2, 3, 4].map(|lines| view.clear_score(lines, 0, 0));
                let unit = (lines.into_iter().max().unwrap_or(0) / 4).max(ore).max(coin).max(1);
                let price = |points: u64| (points * ONE as u64 / unit) as i64;
                Prices { lines: lines.map(price), ore: price(ore), coin: price(coin) }
            }
            Self::Lines => for_lines(&|lines| ONE * i64::from(lines)),
            Self::Clears(least) => {
                for_lines(&|lines| i64::from(lines) * if lines < least { -2 * ONE } else { 2 * ONE })
            }
            Self::Depth => nothing,
            Self::Ore => Prices { ore: ONE, ..nothing },
            Self::Coins => Prices { coin: ONE, ..nothing },
            Self::Walls | Self::Stalling | Self::Charges | Self::SoftDrops => Prices::of(view),
        }
    }
}
