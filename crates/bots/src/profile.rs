//! A player as data.

use std::fmt;

use serde::{Deserialize, Serialize};

const LEAST_PPS: f64 = 0.01;
const MOST_PPS: f64 = 1000.0;
const MOST_WAVER: f64 = 1_000_000.0;
const MOST_MINUTES: f64 = 1_000_000.0;

/// The habits and tastes of one modelled player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Profile {
    /// The pace that it keeps, in pieces a second, pauses after clears included.
    pub pps: f64,
    /// The least time from a piece's spawn to the first key, in milliseconds.
    pub react_ms: u64,
    /// The time from one key to the next, in milliseconds. A held soft drop repeats 8 times as fast.
    pub key_ms: u64,
    /// Whether it uses the hold slot.
    pub hold: bool,
    /// Whether it slides and spins pieces under overhangs, rather than only dropping them straight.
    pub tucks: bool,
    /// How many pieces of the queue it plans for.
    pub lookahead: u64,
    /// How many lines of play it keeps in mind while looking ahead.
    pub beam: u64,
    /// The chance, in basis points, that it plays its second, third or fourth choice.
    pub mistake_bp: u64,
    /// The chance, in basis points, that it presses left or right once too often.
    pub misdrop_bp: u64,
    /// How unevenly it takes its time: the standard deviation of the time from lock to lock, over its
    /// mean. Most pieces are then quick, and a few take long. Absent, it keeps an even beat.
    #[serde(default, skip_serializing_if = "is_off")]
    pub gap_spread: f64,
    /// Good and bad days: the standard deviation of its pace from game to game, over its mean.
    #[serde(default, skip_serializing_if = "is_off")]
    pub day_spread: f64,
    /// A move that scores this much less than another is half as likely to be played. Absent, it
    /// plays its first choice.
    #[serde(default, skip_serializing_if = "is_off")]
    pub waver: u64,
    /// Its reluctance to hold: how much it takes off the score of a move that needs the hold key.
    #[serde(default, skip_serializing_if = "is_off")]
    pub hold_cost: u64,
    /// How much it takes off the score of a move that shuts a hole in, rather than only overhanging it.
    #[serde(default, skip_serializing_if = "is_off")]
    pub seal_cost: u64,
    /// The chance, in basis points, that it does not look for tucks with a piece.
    #[serde(default, skip_serializing_if = "is_off")]
    pub overlook_bp: u64,
    /// How much it adds to `waver` if it has no time at all to think. A piece that is about to lock leaves it
    /// less time than it wanted, and it adds that share of this. Absent, hurry costs it nothing.
    #[serde(default, skip_serializing_if = "is_off")]
    pub fluster: u64,
    /// The chance, in basis points, that it weighs the drill and the bomb against each other when it has both.
    /// Otherwise they take turns, and one that is not worth using costs the other its turn.
    #[serde(default, skip_serializing_if = "is_off")]
    pub weigh_tools_bp: u64,
    /// How many percent more than its price a bomb must seem to bring before it is bought. A blast looks better
    /// than it is, as it also takes cells that would have made lines.
    #[serde(default, skip_serializing_if = "is_off")]
    pub bomb_doubt: u64,
    /// Whom it grows more like during a career. Absent, it never improves.
    #[serde(default, skip_serializing_if = "is_off")]
    pub learns: Learning,
    /// It quits a career after this many minutes with no purchase and no first break of a wall, while either is left.
    /// Absent, it never quits.
    #[serde(default, skip_serializing_if = "is_off")]
    pub patience_min: f64,
    /// How it shops in a career, unless a policy is asked for. Absent, it buys the cheapest skill.
    #[serde(default, skip_serializing_if = "is_off")]
    pub policy: String,
    /// What it likes and dislikes in a move.
    pub weights: Weights,
}

/// How a player improves during a career.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Learning {
    /// The name of the player whose pace and habits it moves towards. If this is empty, it does not learn.
    pub towards: String,
    /// The minutes of a career after which it is half way there.
    pub halfway_min: f64,
}

fn is_off<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What one unit of each feature of a move is worth. Only their ratios matter.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        pub struct Weights {
            $(
                $(#[$doc])*
                #[cfg_attr(feature = "schema", schemars(range(min = -Self::LIMIT, max = Self::LIMIT)))]
                pub $name: i32,
            )*
        }

        impl Weights {
            /// Each weight with its key, for a trainer to edit.
            pub fn each_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut i32)> {
                [$((stringify!($name), &mut self.$name)),*].into_iter()
            }
        }
    };
}

weights! {
    /// The height of the piece's middle, in half rows.
    landing_height,
    /// Lines cleared times the piece's own cells in them.
    eroded_cells,
    /// Changes between filled and empty along the rows.
    row_transitions,
    /// Changes between filled and empty up the columns.
    column_transitions,
    /// Empty cells under the top of their column.
    holes,
    /// For each well of depth d, 1 + 2 + ... + d.
    wells,
    /// Filled cells over the highest hole of each column, above the ground.
    hole_depth,
    /// Rows that have a hole.
    rows_with_holes,
    /// Differences in height between neighbouring columns.
    bumpiness,
    /// Cells stacked over the holes of the top row of ground.
    cover,
    /// The square of how far the stack reaches into the top ten rows, counting the middle higher.
    danger,
    /// Rows, up to four, that lack one open cell.
    ready_rows,
    /// Rows of ground cleared.
    ground_lines,
    /// Rows that the move pushes in under the stack.
    rows_inserted,
    /// The money that the clear pays, ore and coins included, in units of a plain single.
    pay,
    /// HP taken off the active wall, net of healing and resets, in units of a single's attack.
    wall_damage,
    /// Breaking the active wall.
    wall_break,
    /// Lines spent on a clear smaller than the active wall calls for.
    small_clears,
    /// Ready rows, up to the size of clear that the active wall calls for.
    wall_rows,
}

impl Weights {
    /// The greatest size of a weight, which keeps every sum within 32 bits.
    pub const LIMIT: i32 = 10_000;

    /// About what a player would give not to have one more hole. It sets the scale of whatever has no weight of its
    /// own.
    #[inline(always)]
    pub(crate) fn hole_cost(&self) -> i32 {
        (self.rows_with_holes.abs() + self.column_transitions.abs()).max(1)
    }
}

/// A careful one-piece player at 1.2 pieces a second.
///
/// Its first eight weights are those of BCTS (Thiery and Scherrer, 2009), times 100.
impl Default for Profile {
    fn default() -> Self {
        let weights = Weights {
            landing_height: -631,
            eroded_cells: 660,
            row_transitions: -922,
            column_transitions: -1977,
            holes: -1308,
            wells: -1049,
            hole_depth: -161,
            rows_with_holes: -2404,
            cover: -500,
            ground_lines: 1000,
            pay: 300,
            wall_damage: 1000,
            wall_break: 3000,
            small_clears: -5000,
            wall_rows: 5000,
            ..Weights::default()
        };
        let (hold, tucks) = (true, false);
        Self {
            pps: 1.2,
            react_ms: 250,
            key_ms: 70,
            hold,
            tucks,
            lookahead: 0,
            beam: 1,
            mistake_bp: 0,
            misdrop_bp: 0,
            gap_spread: 0.0,
            day_spread: 0.0,
            waver: 0,
            hold_cost: 0,
            seal_cost: 0,
            overlook_bp: 0,
            fluster: 0,
            weigh_tools_bp: 0,
            bomb_doubt: 0,
            learns: Learning::default(),
            patience_min: 0.0,
            policy: String::new(),
            weights,
        }
    }
}

/// A value of a [`Profile`] that is out of range.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProfileError {
    /// The dotted key within the profile.
    pub key: String,
    /// What is wrong, and what would be right.
    pub message: String,
}

impl fmt::Display for ProfileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`: {}", self.key, self.message)
    }
}

impl std::error::Error for ProfileError {}

impl Profile {
    /// The greatest [`gap_spread`](Self::gap_spread).
    pub const MOST_GAP_SPREAD: f64 = 0.9;
    /// The greatest [`day_spread`](Self::day_spread).
    pub const MOST_DAY_SPREAD: f64 = 0.3;

    /// The player who is a `share` of the way from this one to another, from 0 to 1. What is either on or off changes
    /// half way. How it learns, quits and shops stays its own.
    #[must_use]
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        let between = |from: f64, to: f64| from + (to - from) * share;
        let number = |of: fn(&Self) -> f64| between(of(self), of(other));
        let whole = |of: fn(&Self) -> u64| between(of(self) as f64, of(other) as f64).round() as u64;
        let nearer = if share < 0.5 { self } else { other };
        let (mut weights, mut others) = (self.weights, other.weights);
        for ((_, own), (_, other)) in weights.each_mut().zip(others.each_mut()) {
            *own = between((*own).into(), (*other).into()).round() as i32;
        }
        Self {
            pps: number(|it| it.pps),
            react_ms: whole(|it| it.react_ms),
            key_ms: whole(|it| it.key_ms),
            hold: nearer.hold,
            tucks: nearer.tucks,
            lookahead: whole(|it| it.lookahead),
            beam: whole(|it| it.beam),
            mistake_bp: whole(|it| it.mistake_bp),
            misdrop_bp: whole(|it| it.misdrop_bp),
            gap_spread: number(|it| it.gap_spread).min(Self::MOST_GAP_SPREAD),
            day_spread: number(|it| it.day_spread).min(Self::MOST_DAY_SPREAD),
            waver: whole(|it| it.waver),
            hold_cost: whole(|it| it.hold_cost),
            seal_cost: whole(|it| it.seal_cost),
            overlook_bp: whole(|it| it.overlook_bp),
            fluster: whole(|it| it.fluster),
            weigh_tools_bp: whole(|it| it.weigh_tools_bp),
            bomb_doubt: whole(|it| it.bomb_doubt),
            learns: self.learns.clone(),
            patience_min: self.patience_min,
            policy: self.policy.clone(),
            weights,
        }
    }

    /// The same player with its pace and its wavering multiplied by some factors, as far as their ranges allow.
    #[must_use]
    pub fn scaled(&self, pace: f64, wavering: f64) -> Self {
        Self {
            pps: (self.pps * pace).clamp(LEAST_PPS, MOST_PPS),
            waver: (self.waver as f64 * wavering).round().min(MOST_WAVER) as u64,
            ..self.clone()
        }
    }

    fn missing_model(&self) -> Option<ProfileError> {
        (self.learns.towards.is_empty() && self.learns.halfway_min > 0.0).then(|| ProfileError {
            key: "learns.halfway_min".into(),
            message: "has no effect without `towards`; name a player there, or make this 0".into(),
        })
    }

    /// Every value that is out of range.
    pub fn problems(&self) -> Vec<ProfileError> {
        let (mut weights, limit) = (self.weights, f64::from(Weights::LIMIT));
        let least_halfway = if self.learns.towards.is_empty() { 0.0 } else { 0.01 };
        let habits = [
            ("pps", self.pps, LEAST_PPS, MOST_PPS),
            ("react_ms", self.react_ms as f64, 0.0, 60_000.0),
            ("key_ms", self.key_ms as f64, 0.0, 60_000.0),
            ("lookahead", self.lookahead as f64, 0.0, 14.0),
            ("beam", self.beam as f64, 1.0, 1000.0),
            ("mistake_bp", self.mistake_bp as f64, 0.0, 10_000.0),
            ("misdrop_bp", self.misdrop_bp as f64, 0.0, 10_000.0),
            ("gap_spread", self.gap_spread, 0.0, Self::MOST_GAP_SPREAD),
            ("day_spread", self.day_spread, 0.0, Self::MOST_DAY_SPREAD),
            ("waver", self.waver as f64, 0.0, MOST_WAVER),
            ("hold_cost", self.hold_cost as f64, 0.0, 1_000_000.0),
            ("seal_cost", self.seal_cost as f64, 0.0, 1_000_000.0),
            ("overlook_bp", self.overlook_bp as f64, 0.0, 10_000.0),
            ("fluster", self.fluster as f64, 0.0, 1_000_000.0),
            ("weigh_tools_bp", self.weigh_tools_bp as f64, 0.0, 10_000.0),
            ("bomb_doubt", self.bomb_doubt as f64, 0.0, 10_000.0),
            ("learns.halfway_min", self.learns.halfway_min, least_halfway, MOST_MINUTES),
            ("patience_min", self.patience_min, 0.0, MOST_MINUTES),
        ];
        let weights =
            weights.each_mut().map(|(key, value)| ("weights.", (key, f64::from(*value), -limit, limit)));
        let all = habits.into_iter().map(|habit| ("", habit)).chain(weights);
        all.filter(|(_, (_, value, min, max))| !(min..=max).contains(&value))
            .map(|(table, (key, value, min, max))| ProfileError {
                key: format!("{table}{key}"),
                message: format!("is {value}; it must be from {min} to {max}"),
            })
            .chain(self.missing_model())
            .collect()
    }
}
