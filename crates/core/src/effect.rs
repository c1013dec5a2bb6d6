//! What skills and buffs do: each effect, the modifier that it adds to, and its wording.

use core::fmt;

use serde::{Deserialize, Serialize};

/// One line an effect: its variant and field, its modifier, that modifier's limit, and its words. One
/// that version 1 lacks also has the cap that holds where none is written.
macro_rules! effects {
    ($($(#[$doc:meta])* $effect:ident { $field:ident } => $modifier:ident $key:ident, $limit:expr, $words:literal $(, $absent:literal $read:literal)?;)*) => {
        /// What a skill or a buff does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
        #[non_exhaustive]
        pub enum Effect {
            $($(#[$doc])* $effect {
                /// How much it adds.
                $field: u64
            },)*
            /// Nothing.
            None,
        }

        /// One of the quantities that effects add to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Modifier {
            $($(#[$doc])* $modifier,)*
        }

        /// A value for each modifier: the sums that a run plays with, or the caps on them.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        #[doc(alias = "SkillTreeRunMods")]
        pub struct Modifiers {
            $($(#[$doc])* $(#[serde(default = $read)])? pub $key: u64,)*
        }

        impl Effect {
            /// The modifier that it adds to, and by how much.
            pub fn adds(self) -> Option<(Modifier, u64)> {
                match self {
                    $(Self::$effect { $field } => Some((Modifier::$modifier, $field)),)*
                    Self::None => None,
                }
            }
        }

        impl Modifier {
            /// Every modifier.
            pub const ALL: &'static [Modifier] = &[$(Self::$modifier),*];

            /// Its key in `caps`.
            pub fn key(self) -> &'static str {
                [$(stringify!($key)),*][self as usize]
            }

            pub(crate) fn effect_field(self) -> &'static str {
                [$(stringify!($field)),*][self as usize]
            }

            /// The most that its cap, or one effect in the data, may be.
            pub(crate) fn limit(self) -> u64 {
                [$($limit),*][self as usize]
            }

            pub(crate) fn cap_if_absent(self) -> Option<u64> {
                [$(None $(.or(Some($absent)))?),*][self as usize]
            }

            fn words(self) -> &'static str {
                [$($words),*][self as usize]
            }
        }

        impl Modifiers {
            /// The value of one modifier.
            pub fn get(&self, modifier: Modifier) -> u64 {
                match modifier {
                    $(Modifier::$modifier => self.$key,)*
                }
            }

            fn slot(&mut self, modifier: Modifier) -> &mut u64 {
                match modifier {
                    $(Modifier::$modifier => &mut self.$key,)*
                }
            }
        }
    };
}

const NUMBER: u64 = crate::Rules::MAX_NUMBER;
pub(crate) const BASIS_POINTS: u64 = 10_000;
pub(crate) const PERCENT: u64 = 100;

effects! {
    /// Extra rows of board.
    AddDeepShaftRows { rows } => DeepShaftRows deep_shaft_rows, NUMBER, " to the board's height";
    /// Extra chance, out of 100, that a cell of earth is ore.
    AddOreWeight { points } => OreWeight ore_weight, NUMBER, "% of cells are ore";
    /// Extra chance, out of 100, that a cell of earth is a coin.
    AddCoinWeight { points } => CoinWeight coin_weight, NUMBER, "% of cells are coins";
    /// Extra score for each ore cell.
    AddOreScoreValue { points } => OreScore ore_score, NUMBER, " score for each ore";
    /// Extra score for each coin.
    AddCoinScoreValue { points } => CoinScore coin_score, NUMBER, " score for each coin";
    /// Extra money for each ore cell.
    AddOreMoneyValue { points } => OreMoney ore_money, NUMBER, " money for each ore";
    /// Extra money for each coin.
    AddCoinMoneyValue { points } => CoinMoney coin_money, NUMBER, " money for each coin";
    /// Chance, in basis points, that a row's second hole is patched.
    AddHolePatchChanceBp { basis_points } => HolePatchBp hole_patch_bp, BASIS_POINTS, " chance to patch a second hole";
    /// Chance, in basis points, that a row's hole lines up with the one above.
    AddHoleAlignChanceBp { basis_points } => HoleAlignBp hole_align_bp, BASIS_POINTS, " chance that holes line up";
    /// Extra score for each line.
    AddScoreBonus { bonus } => LineScore line_score, NUMBER, " score for each line";
    /// Extra seconds in a round.
    AddRoundTimeSeconds { seconds } => RoundSeconds round_seconds, NUMBER, " s in the round";
    /// Percent taken off the time that a piece takes to fall a row.
    FasterGravity { percent } => GravityPercent gravity_percent, PERCENT, "% faster gravity";
    /// Extra damage in every attack on a wall.
    AddWallDamage { points } => WallDamage wall_damage, NUMBER, " damage in each attack";
    /// The share, in basis points, that is taken off each hazard's chance.
    AddHazardWardBp { basis_points } => HazardWardBp hazard_ward_bp, BASIS_POINTS, " ward against hazards", 10_000 "cap::<10_000>";
    /// Extra charges of the drill.
    AddDrillCharges { charges } => DrillCharges drill_charges, NUMBER, " to the drill's charges", 9 "cap::<9>";
    /// Extra charges of the bomb.
    AddBombCharges { charges } => BombCharges bomb_charges, NUMBER, " to the bomb's charges", 9 "cap::<9>";
    /// Extra rows that the drill reaches.
    AddDrillReach { rows } => DrillReach drill_reach, NUMBER, " to the drill's reach", 9 "cap::<9>";
    /// Percent added to what a run earns, walls' money apart.
    AddMoneyBonus { percent } => MoneyBonus money_bonus, NUMBER, "% money", 1000 "cap::<1000>";
}

fn cap<const CAP: u64>() -> u64 {
    CAP
}

impl Modifier {
    /// Whether version 1 of the rules has it.
    pub fn is_first_version(self) -> bool {
        self.cap_if_absent().is_none()
    }
}

impl Effect {
    /// Whether version 1 of the rules has it.
    pub fn is_first_version(self) -> bool {
        self.adds().is_none_or(|(modifier, _)| modifier.is_first_version())
    }
}

impl Modifiers {
    /// The saturating sums of some effects, before any cap.
    pub fn sum(effects: impl IntoIterator<Item = Effect>) -> Self {
        let mut sums = Self::default();
        for (modifier, amount) in effects.into_iter().filter_map(Effect::adds) {
            *sums.slot(modifier) = sums.get(modifier).saturating_add(amount);
        }
        sums
    }

    /// Each value limited to its cap.
    #[must_use]
    pub fn capped(mut self, caps: &Modifiers) -> Self {
        for &modifier in Modifier::ALL {
            *self.slot(modifier) = self.get(modifier).min(caps.get(modifier));
        }
        self
    }
}

/// A modifier that is at work in a run. It prints as a phrase, with its cap if it hit one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveEffect {
    /// Which modifier.
    pub modifier: Modifier,
    /// What the run plays with.
    pub value: u64,
    /// What the effects add up to. It is above `value` if the cap took some.
    pub uncapped: u64,
}

struct Amount(Modifier, u64);

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0.limit() == BASIS_POINTS, self.1) {
            (true, bp) if bp % 100 == 0 => write!(f, "+{}%", bp / 100),
            (true, bp) => write!(f, "+{}.{:02}%", bp / 100, bp % 100),
            (false, amount) => write!(f, "+{amount}"),
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.adds() {
            Some((modifier, amount)) => write!(f, "{}{}", Amount(modifier, amount), modifier.words()),
            None => f.write_str("no effect"),
        }
    }
}

impl fmt::Display for ActiveEffect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Amount(self.modifier, self.value), self.modifier.words())?;
        if self.uncapped > self.value {
            write!(f, " (capped, from {})", Amount(self.modifier, self.uncapped))?;
        }
        Ok(())
    }
}
