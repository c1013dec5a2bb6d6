//! Biomes, hazards and tools. All of it is off until data turns it on.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};
use core::fmt;

use serde::{Deserialize, Serialize};

use super::{Rules, Ruleset, check::Checker};
use crate::{
    Modifiers, Problem,
    effect::{BASIS_POINTS, PERCENT},
};

/// The earth from one row down to the next biome.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Biome {
    /// What flags and tables call it.
    pub id: String,
    /// Its first earth row.
    pub from_row: u64,
    /// What the HUD calls it; if absent, its id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The chance of a second hole in a row, in basis points; if absent, `earth.two_hole_bp`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub two_hole_bp: Option<u64>,
    /// What its ore scores and pays, in hundredths of the usual.
    #[serde(default = "usual_worth")]
    pub ore_worth: u64,
    /// What its coins score and pay, in hundredths of the usual.
    #[serde(default = "usual_worth")]
    pub coin_worth: u64,
    /// The chance, in basis points, that a row holds a rock, so that it cracks before it clears.
    #[serde(default)]
    pub rock_bp: u64,
    /// The chance, in basis points, that a row holds gas, which a small clear sets off.
    #[serde(default)]
    pub gas_bp: u64,
    /// The chance, in basis points, that a row holds lava, which burns its ore and coins.
    #[serde(default)]
    pub lava_bp: u64,
}

fn usual_worth() -> u64 {
    PERCENT
}

impl Biome {
    /// One that is like any other earth.
    pub fn new(id: &str, from_row: u64) -> Self {
        Self {
            id: id.into(),
            from_row,
            name: None,
            two_hole_bp: None,
            ore_worth: PERCENT,
            coin_worth: PERCENT,
            rock_bp: 0,
            gas_bp: 0,
            lava_bp: 0,
        }
    }

    /// Its name, or else its id.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }
}

/// What gas does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HazardRules {
    /// A clear of this many lines or more vents gas safely.
    pub gas_safe_lines: u64,
    /// The rubble rows that one explosion brings in.
    pub gas_rubble: u64,
}

impl Default for HazardRules {
    fn default() -> Self {
        Self { gas_safe_lines: 2, gas_rubble: 1 }
    }
}

/// What a piece can be armed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tool {
    /// The piece's cells sink through whatever is under them.
    Drill,
    /// The piece blows up.
    Bomb,
}

impl Tool {
    /// Every tool.
    pub const ALL: &'static [Tool] = &[Tool::Drill, Tool::Bomb];

    /// Its key in `tools`, which is also the name of its input.
    pub const fn name(self) -> &'static str {
        ["drill", "bomb"][self as usize]
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The digging tools.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ToolRules {
    /// Sinks a piece's cells through whatever is under them.
    pub drill: DrillRules,
    /// Clears piece cells, mines ore and coins, and defuses hazards around a piece.
    pub bomb: BombRules,
}

impl ToolRules {
    /// What one more use costs in mid-run; 0 if it is not for sale.
    #[inline]
    pub fn price(&self, tool: Tool) -> u64 {
        match tool {
            Tool::Drill => self.drill.price,
            Tool::Bomb => self.bomb.price,
        }
    }

    /// The charges that a run starts with.
    #[inline]
    pub(crate) fn charges(&self, tool: Tool, modifiers: &Modifiers) -> u64 {
        match tool {
            Tool::Drill => self.drill.charges + modifiers.drill_charges,
            Tool::Bomb => self.bomb.charges + modifiers.bomb_charges,
        }
    }
}

/// The drill.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DrillRules {
    /// Uses at the start of each run.
    pub charges: u64,
    /// What one more use costs in mid-run; 0 if it is not for sale.
    pub price: u64,
    /// The most rows that a cell sinks.
    pub reach: u64,
}

impl Default for DrillRules {
    fn default() -> Self {
        Self { charges: 0, price: 0, reach: 3 }
    }
}

/// The bomb.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BombRules {
    /// Uses at the start of each run.
    pub charges: u64,
    /// What one more use costs in mid-run; 0 if it is not for sale.
    pub price: u64,
    /// How many columns and rows the blast reaches from each of the piece's cells.
    pub radius: u64,
}

impl Default for BombRules {
    fn default() -> Self {
        Self { charges: 0, price: 0, radius: 1 }
    }
}

impl Rules {
    /// The most biomes that the rules may have.
    pub const MAX_BIOMES: usize = 250;

    /// The index of the biome that an earth row belongs to.
    pub fn biome_of_row(&self, row: u64) -> Option<usize> {
        self.biomes.partition_point(|biome| biome.from_row <= row).checked_sub(1)
    }

    pub(super) fn check_digging(&self, c: &mut Checker) {
        let ToolRules { drill, bomb } = &self.tools;
        c.numbers("money", 0, &[("per_run", self.money.per_run)]);
        c.numbers("hazards", 0, &[("gas_safe_lines", self.hazards.gas_safe_lines)]);
        c.range("hazards", "gas_rubble", self.hazards.gas_rubble, 0, 32);
        c.numbers(
            "tools.drill",
            0,
            &[("charges", drill.charges), ("price", drill.price), ("reach", drill.reach)],
        );
        c.numbers("tools.bomb", 0, &[("charges", bomb.charges), ("price", bomb.price)]);
        c.range("tools.bomb", "radius", bomb.radius, 0, 9);
        if self.biomes.len() > Self::MAX_BIOMES {
            return c.refuse(
                "biomes",
                format!("there are {}; the limit is {}", self.biomes.len(), Self::MAX_BIOMES),
            );
        }
        let mut ids = BTreeSet::new();
        let mut first = 0;
        for (i, biome) in self.biomes.iter().enumerate() {
            let key = format!("biomes.{i}");
            if !ids.insert(&biome.id) {
                c.refuse(
                    &format!("{key}.id"),
                    format!("another biome has the id {:?}; each needs its own", biome.id),
                );
            }
            c.numbers(&key, first, &[("from_row", biome.from_row)]);
            first = biome.from_row.saturating_add(1);
            c.numbers(&key, 0, &[("ore_worth", biome.ore_worth), ("coin_worth", biome.coin_worth)]);
            let chances = [biome.two_hole_bp.unwrap_or(0), biome.rock_bp, biome.gas_bp, biome.lava_bp];
            for (name, chance) in ["two_hole_bp", "rock_bp", "gas_bp", "lava_bp"].into_iter().zip(chances) {
                c.range(&key, name, chance, 0, BASIS_POINTS);
            }
        }
    }
}

impl Ruleset {
    /// What is legal in the tools but looks unmeant, for a player who can have at most these modifiers.
    pub fn tool_warnings(&self, most: &Modifiers) -> Vec<Problem> {
        let most = most.capped(&self.caps);
        let rates = self.money.ore + self.money.coin + most.ore_money + most.coin_money;
        let why = if self.earth.enabled { "ore and coins pay no money" } else { "there is no earth" };
        let for_sale = Tool::ALL.iter().filter(|&&tool| self.tools.price(tool) > 0);
        let doubt = |tool: &Tool| {
            Problem::new(
                &format!("tools.{tool}.price"),
                format!("the {tool} has a price, but nothing fills the purse: {why}"),
            )
        };
        for_sale.filter(|_| rates == 0 || !self.earth.enabled).map(doubt).collect()
    }
}
