//! Version 1 of the rules, in which replays and snapshots are written whenever it is enough.

use serde::{Serialize, Serializer, ser::SerializeStruct};

use super::{HazardRules, MoneyRules, Rules, ToolRules};
use crate::{Modifier, Modifiers};

impl Rules {
    /// Whether every key that version 2 added has the value that it has when absent, and no
    /// wall's reward has one of its effects.
    pub fn is_first_version(&self) -> bool {
        let is_as_absent = |it: &Modifier| it.cap_if_absent().is_none_or(|cap| self.caps.get(*it) == cap);
        self.biomes.is_empty()
            && self.money.per_run == 0
            && self.hazards == HazardRules::default()
            && self.tools == ToolRules::default()
            && self.walls.iter().flat_map(|wall| &wall.reward.buff).all(|effect| effect.is_first_version())
            && Modifier::ALL.iter().all(is_as_absent)
    }

    /// Writes only the keys of version 1.
    #[doc(hidden)]
    pub fn first_version(&self) -> impl Serialize {
        FirstRules(self)
    }
}

struct FirstRules<'a>(&'a Rules);
struct FirstMoney<'a>(&'a MoneyRules);
struct FirstCaps<'a>(&'a Modifiers);

impl Serialize for FirstRules<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut rules = to.serialize_struct("Rules", 8)?;
        rules.serialize_field("board", &self.0.board)?;
        rules.serialize_field("timing", &self.0.timing)?;
        rules.serialize_field("earth", &self.0.earth)?;
        rules.serialize_field("score", &self.0.score)?;
        rules.serialize_field("money", &FirstMoney(&self.0.money))?;
        rules.serialize_field("attack", &self.0.attack)?;
        rules.serialize_field("caps", &FirstCaps(&self.0.caps))?;
        rules.serialize_field("walls", &self.0.walls)?;
        rules.end()
    }
}

impl Serialize for FirstMoney<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut money = to.serialize_struct("MoneyRules", 5)?;
        money.serialize_field("score_divisor", &self.0.score_divisor)?;
        money.serialize_field("per_line", &self.0.per_line)?;
        money.serialize_field("per_depth", &self.0.per_depth)?;
        money.serialize_field("ore", &self.0.ore)?;
        money.serialize_field("coin", &self.0.coin)?;
        money.end()
    }
}

impl Serialize for FirstCaps<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let first = || Modifier::ALL.iter().filter(|it| it.is_first_version());
        let mut caps = to.serialize_struct("Modifiers", first().count())?;
        for &modifier in first() {
            caps.serialize_field(modifier.key(), &self.0.get(modifier))?;
        }
        caps.end()
    }
}
