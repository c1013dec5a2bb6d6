//! What a player keeps between runs.

use alloc::{format, string::String, vec, vec::Vec};
use core::fmt;

use serde::{Deserialize, Serialize};

use crate::{Effect, Game, Invalid, Loadout, Payout, Shelf, Skill, SkillTree, Wall, shelf::ranks_of};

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
    /// The ids of the skills owned, once for each rank. `start` is owned whether or not it is listed.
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
    /// Every rank of it is already owned.
    Owned,
    /// The prerequisite with this id is not owned.
    Requires(String),
    /// This much money is missing.
    Short(u64),
    /// The wall with this id has not been broken.
    RequiresWall(String),
}

impl fmt::Display for BuyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("there is no such skill"),
            Self::Owned => f.write_str("that skill is already owned"),
            Self::Requires(id) => write!(f, "that skill needs {id} first"),
            Self::RequiresWall(id) => write!(f, "that skill needs the wall {id} broken first"),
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

    /// How many ranks of a skill are owned.
    pub fn rank(&self, skill: &Skill) -> u64 {
        let listed = self.unlocked.iter().filter(|id| **id == skill.id).count() as u64;
        if skill.id == SkillTree::START { 1 } else { listed.min(skill.ranks) }
    }

    /// What its next rank costs.
    pub fn price(&self, skill: &Skill) -> u64 {
        if skill.ranks == 1 { skill.cost } else { skill.cost_after(self.rank(skill)) }
    }

    pub(crate) fn wall_before<'a>(&self, skill: &'a Skill) -> Option<&'a String> {
        skill.requires_walls.iter().find(|id| !self.broken_walls.contains(id))
    }

    /// The skills with a rank left whose prerequisites and walls are met, affordable or not, in the
    /// tree's order.
    pub fn for_sale<'a>(&self, tree: &'a SkillTree) -> Vec<&'a Skill> {
        let shelf = Shelf::new(self, tree);
        tree.skills()
            .iter()
            .enumerate()
            .filter(|(i, _)| shelf.is_for_sale(tree, *i))
            .map(|(_, skill)| skill)
            .collect()
    }

    /// What the next rank of a skill would cost, or why it cannot be bought.
    pub fn can_buy(&self, tree: &SkillTree, id: &str) -> Result<u64, BuyError> {
        let skill = tree.get(id).ok_or(BuyError::Unknown)?;
        if self.rank(skill) == skill.ranks {
            return Err(BuyError::Owned);
        }
        if let Some(missing) = skill.requires.iter().find(|required| !self.owns(required)) {
            return Err(BuyError::Requires(missing.clone()));
        }
        if let Some(standing) = self.wall_before(skill) {
            return Err(BuyError::RequiresWall(standing.clone()));
        }
        let price = self.price(skill);
        if price <= self.money { Ok(price) } else { Err(BuyError::Short(price - self.money)) }
    }

    /// Buys a rank of a skill, or changes nothing.
    pub fn buy(&mut self, tree: &SkillTree, id: &str) -> Result<(), BuyError> {
        self.money -= self.can_buy(tree, id)?;
        self.unlocked.push(id.into());
        Ok(())
    }

    /// Comes to own some skills and all that they need, for free. An id that is repeated is another rank, up to the
    /// last. If the tree lacks one of them, nothing changes.
    pub fn grant(&mut self, tree: &SkillTree, ids: &[&str]) -> Result<(), Invalid> {
        if let Some(unknown) = ids.iter().find(|&&id| id != SkillTree::START && tree.get(id).is_none()) {
            let known: Vec<_> = tree.skills().iter().map(|skill| skill.id.as_str()).collect();
            return Err(Invalid::new("skills", format!("{unknown:?} is not one of {}", known.join(", "))));
        }
        for skill in tree.with_prerequisites(ids.iter().copied()) {
            let times_named = ids.iter().filter(|id| **id == skill.id).count() as u64;
            for _ in self.rank(skill)..times_named.clamp(1, skill.ranks) {
                self.unlocked.push(skill.id.clone());
            }
        }
        Ok(())
    }

    /// What the next run starts with. Ids that the tree does not know do nothing.
    pub fn loadout(&self, tree: &SkillTree) -> Loadout {
        let mut loadout = Loadout {
            buffs: self.buffs.clone(),
            broken_walls: self.broken_walls.clone(),
            ..Loadout::default()
        };
        for (skill, rank) in tree.skills().iter().zip(ranks_of(self, tree)) {
            for _ in 0..rank {
                loadout.skills.push(skill.id.clone());
                loadout.effects.extend(&skill.effects);
            }
        }
        loadout
    }

    /// Ends a run and banks it: pays its money, keeps its broken walls unless they return, and replaces the buffs that
    /// it used with those that it won. A wall that it has as broken already pays no reward.
    pub fn settle(&mut self, mut game: Game) -> Payout {
        game.stop();
        let is_due = |wall: &Wall| wall.returns || !self.broken_walls.contains(&wall.id);
        let payout = if game.walls_broken().all(is_due) {
            game.payout()
        } else {
            Payout::with_rewards_of(&game, is_due)
        };
        self.bank(payout.total(), game.walls_broken());
        payout
    }

    /// [`Progress::settle`], for a run of which only the pay and the broken walls were kept.
    pub(crate) fn bank<'a>(&mut self, money: u64, walls_broken: impl Iterator<Item = &'a Wall>) {
        self.money = self.money.saturating_add(money);
        self.buffs.clear();
        for wall in walls_broken {
            if !self.broken_walls.contains(&wall.id) {
                self.broken_walls.extend((!wall.returns).then(|| wall.id.clone()));
                self.buffs.extend(&wall.reward.buff);
            }
        }
    }
}
