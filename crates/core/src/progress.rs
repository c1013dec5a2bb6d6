//! What a player keeps between runs.

use alloc::{string::String, vec, vec::Vec};
use core::fmt;

use serde::{Deserialize, Serialize};

use crate::{Effect, Game, Loadout, Payout, Skill, SkillTree};

/// Money, skills, broken walls and buff tokens: the contents of a save.
///
/// ```
/// use bottomwell_core::{Effect, Game, Progress, Rules, Setup, Skill, SkillTree};
///
/// let tree = SkillTree::new(vec![Skill::new("magnet", 25, &[], &[Effect::AddOreWeight { points: 2 }])])?;
/// let mut progress = Progress::default();
/// progress.money = 30;
/// progress.buy(&tree, "magnet")?;
///
/// let game = Game::new(Setup::new(&Rules::default().check()?, progress.loadout(&tree), 1));
/// assert_eq!(game.setup().modifiers().ore_weight, 2);
/// progress.settle(game);
/// assert_eq!(progress.money, 5);
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Progress {
    /// The version of the format.
    #[serde(default = "version", deserialize_with = "known_version")]
    version: u32,
    /// Money not yet spent.
    #[serde(default)]
    pub money: u64,
    /// The ids of the skills owned. `start` is owned whether or not it is listed.
    #[serde(default)]
    pub unlocked: Vec<String>,
    /// The ids of the walls broken.
    #[serde(default)]
    pub broken_walls: Vec<String>,
    /// Effects for the next run only.
    #[serde(default)]
    pub buffs: Vec<Effect>,
}

fn version() -> u32 {
    Progress::VERSION
}

fn known_version<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    crate::problem::read_version(from, "save", Progress::VERSION)
}

/// Why a skill could not be bought.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuyError {
    /// The tree has no such skill.
    Unknown,
    /// It is already owned.
    Owned,
    /// The prerequisite with this id is not owned.
    Requires(String),
    /// This much money is missing.
    Short(u64),
}

impl fmt::Display for BuyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("there is no such skill"),
            Self::Owned => f.write_str("that skill is already owned"),
            Self::Requires(id) => write!(f, "that skill needs {id} first"),
            Self::Short(money) => write!(f, "that skill needs {money} more money"),
        }
    }
}

impl core::error::Error for BuyError {}

impl Default for Progress {
    fn default() -> Self {
        let unlocked = vec![SkillTree::START.into()];
        Self { version: Self::VERSION, money: 0, unlocked, broken_walls: Vec::new(), buffs: Vec::new() }
    }
}

impl Progress {
    /// The version of the save format that this release writes.
    pub const VERSION: u32 = 1;

    /// Whether a skill is owned.
    pub fn owns(&self, id: &str) -> bool {
        id == SkillTree::START || self.unlocked.iter().any(|owned| owned == id)
    }

    fn owned(&self, tree: &SkillTree) -> Vec<bool> {
        let mut owned = vec![false; tree.skills().len()];
        let ids = self.unlocked.iter().map(String::as_str).chain([SkillTree::START]);
        ids.filter_map(|id| tree.position(id)).for_each(|i| owned[i] = true);
        owned
    }

    /// The skills not yet owned whose prerequisites are, affordable or not, in the tree's order.
    pub fn for_sale<'a>(&self, tree: &'a SkillTree) -> Vec<&'a Skill> {
        let owned = self.owned(tree);
        let open = |&i: &usize| !owned[i] && tree.prerequisites(i).iter().all(|&required| owned[required]);
        (0..owned.len()).filter(open).map(|i| &tree.skills()[i]).collect()
    }

    /// Buys a skill, or changes nothing.
    pub fn buy(&mut self, tree: &SkillTree, id: &str) -> Result<(), BuyError> {
        let skill = tree.get(id).ok_or(BuyError::Unknown)?;
        if self.owns(id) {
            return Err(BuyError::Owned);
        }
        if let Some(missing) = skill.requires.iter().find(|required| !self.owns(required)) {
            return Err(BuyError::Requires(missing.clone()));
        }
        self.money =
            self.money.checked_sub(skill.cost).ok_or_else(|| BuyError::Short(skill.cost - self.money))?;
        self.unlocked.push(id.into());
        Ok(())
    }

    /// What the next run starts with. Ids that the tree does not know do nothing.
    pub fn loadout(&self, tree: &SkillTree) -> Loadout {
        let mut loadout = Loadout {
            buffs: self.buffs.clone(),
            broken_walls: self.broken_walls.clone(),
            ..Loadout::default()
        };
        for (skill, _) in tree.skills().iter().zip(self.owned(tree)).filter(|(_, owned)| *owned) {
            loadout.skills.push(skill.id.clone());
            loadout.effects.extend(&skill.effects);
        }
        loadout
    }

    /// Ends a run and banks it: pays its money, keeps its broken walls, and replaces the buffs that
    /// it used with those that it won. It takes the game, so that a run is paid once.
    pub fn settle(&mut self, mut game: Game) -> Payout {
        game.stop();
        let payout = game.payout();
        self.money = self.money.saturating_add(payout.total());
        self.buffs.clear();
        for wall in game.walls_broken() {
            if !self.broken_walls.contains(&wall.id) {
                self.broken_walls.push(wall.id.clone());
                self.buffs.extend(&wall.reward.buff);
            }
        }
        payout
    }
}
