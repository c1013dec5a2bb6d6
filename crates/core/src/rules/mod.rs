//! The rules as data.

pub(crate) mod check;
mod defaults;
mod digging;
mod first;

use alloc::{sync::Arc, vec::Vec};
use core::ops::Deref;

use serde::{Deserialize, Serialize};

pub use self::digging::{Biome, BombRules, DrillRules, HazardRules, Tool, ToolRules};
use crate::{Modifiers, Wall};

/// Every number of a run. Start from [`Rules::default`], edit, then [`Rules::check`].
///
/// ```
/// use bottomwell_core::{Reveal, Rules};
///
/// let mut rules = Rules::default();
/// rules.earth.reveal = Reveal::EarthClears;
/// rules.money.score_divisor = 0;
/// let refused = rules.check().unwrap_err();
/// assert_eq!(refused.to_string(), "`money.score_divisor`: is 0; it must be at least 1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The well, the queue and the hold slot.
    pub board: BoardRules,
    /// Clocks and limits.
    pub timing: TimingRules,
    /// What lies under the well.
    pub earth: EarthRules,
    /// What scores.
    pub score: ScoreRules,
    /// What a run pays.
    pub money: MoneyRules,
    /// What a clear does to a wall.
    pub attack: AttackRules,
    /// The most that skills and buffs together can add to each modifier.
    pub caps: Modifiers,
    /// The walls that lock the depth until they are broken.
    pub walls: Vec<Wall>,
    /// Stretches of earth with their own worths and hazards, from the top down.
    #[serde(default)]
    pub biomes: Vec<Biome>,
    /// What gas does.
    #[serde(default)]
    pub hazards: HazardRules,
    /// The drill and the bomb.
    #[serde(default)]
    pub tools: ToolRules,
}

/// The well, the queue and the hold slot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BoardRules {
    /// Rows above the floor.
    pub open_rows: u64,
    /// How many pieces a player sees ahead.
    pub next_queue: u64,
    /// Whether there is a hold slot.
    pub hold: bool,
}

/// Clocks and limits. Times are in milliseconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TimingRules {
    /// The length of a run; 0 for no time limit.
    pub round_ms: u64,
    /// The most pieces in a run; 0 for no limit.
    pub piece_limit: u64,
    /// How long a piece takes to fall one row.
    pub gravity_ms: u64,
    /// The least that effects can bring `gravity_ms` to.
    pub min_gravity_ms: u64,
    /// How long a resting piece waits after its last move.
    pub lock_delay_ms: u64,
    /// How long moves can keep a resting piece from locking.
    pub max_lock_delay_ms: u64,
    /// The pause after a clear.
    pub line_clear_ms: u64,
}

/// What lies under the well.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EarthRules {
    /// Off gives the plain falling-block game, with no earth and no walls.
    pub enabled: bool,
    /// The fewest rows of ground on the board.
    #[doc(alias = "bottomwell_rows")]
    pub floor_rows: u64,
    /// Which cleared rows reveal new earth.
    pub reveal: Reveal,
    /// What Deep Shaft's extra rows hold.
    pub deep_shaft: DeepShaft,
    /// The chance of a second hole in a row, in basis points.
    pub two_hole_bp: u64,
    /// The chance, out of 100, that a cell is stone.
    pub stone: u64,
    /// The most that the chance of ore can be, out of 100.
    pub max_ore: u64,
    /// The most that the chance of a coin can be, out of 100.
    pub max_coin: u64,
    /// The chances of ore and coins by depth.
    pub bands: Vec<Band>,
}

/// Which cleared rows reveal new earth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reveal {
    /// Every cleared row, so the stack tends to grow.
    EveryClear,
    /// Only cleared rows of ground, so a run can go on for ever.
    EarthClears,
}

/// What Deep Shaft's extra rows hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DeepShaft {
    /// Room to stack.
    Headroom,
    /// More ground.
    Earth,
}

/// The chances of ore and coins from one row down to the next band.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Band {
    /// Its first earth row.
    pub from_row: u64,
    /// The chance, out of 100, that a cell is ore.
    pub ore: u64,
    /// The chance, out of 100, that a cell is a coin.
    pub coin: u64,
}

impl Band {
    /// A band that starts at `from_row`.
    pub const fn new(from_row: u64, ore: u64, coin: u64) -> Self {
        Self { from_row, ore, coin }
    }
}

/// What scores.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ScoreRules {
    /// A clear of one, two, three and four lines.
    pub lines: [u64; 4],
    /// Each row of a soft drop.
    pub soft_drop: u64,
    /// Each row of a hard drop.
    pub hard_drop: u64,
    /// Each ore cell cleared.
    pub ore: u64,
    /// Each coin cleared.
    pub coin: u64,
}

/// What a run pays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MoneyRules {
    /// This much score pays 1.
    pub score_divisor: u64,
    /// For each line.
    pub per_line: u64,
    /// For each row of the greatest depth.
    pub per_depth: u64,
    /// For each ore.
    pub ore: u64,
    /// For each coin.
    pub coin: u64,
    /// For each run, whatever happens in it.
    #[serde(default)]
    pub per_run: u64,
}

/// What a clear does to a wall.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AttackRules {
    /// Damage for each line.
    pub per_line: u64,
    /// Extra damage for a clear of one, two, three and four lines.
    pub multi_clear_bonus: [u64; 4],
}

impl AttackRules {
    /// The attack of a clear of 1 to 4 lines.
    #[inline]
    pub(crate) fn of(&self, lines: u8, wall_damage: u64) -> u64 {
        let bonus = self.multi_clear_bonus[usize::from(lines) - 1];
        self.per_line.saturating_mul(lines.into()).saturating_add(bonus).saturating_add(wall_damage)
    }

    pub(crate) fn all(&self, wall_damage: u64) -> [u64; 4] {
        [1, 2, 3, 4].map(|lines| self.of(lines, wall_damage))
    }
}

/// [`Rules`] that have passed [`Rules::check`]. Cheap to clone; reads as the rules do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruleset(Arc<Rules>);

impl Ruleset {
    /// Its rules with no wall that returns. That is no part of a run, so these are the rules as a replay has them.
    #[doc(hidden)]
    pub fn of_one_run(&self) -> Rules {
        let mut rules = Rules::clone(self);
        rules.walls.iter_mut().for_each(|wall| wall.returns = false);
        rules
    }
}

impl Deref for Ruleset {
    type Target = Rules;

    #[inline]
    fn deref(&self) -> &Rules {
        &self.0
    }
}
