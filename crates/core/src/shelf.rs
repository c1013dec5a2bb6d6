//! What the shop has for a player.

use alloc::{vec, vec::Vec};

use crate::{Progress, SkillTree};

/// Each skill's rank and price, by its position in the tree. It follows a visit to the shop in a time that does not
/// grow with the ranks that are owned.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Shelf {
    ranks: Vec<u64>,
    prices: Vec<u64>,
    /// Whether the walls that each skill needs are broken.
    has_walls: Vec<bool>,
}

impl Shelf {
    pub fn new(progress: &Progress, tree: &SkillTree) -> Self {
        let (skills, ranks) = (tree.skills(), ranks_of(progress, tree));
        Self {
            prices: skills.iter().zip(&ranks).map(|(skill, &rank)| skill.cost_after(rank)).collect(),
            has_walls: skills.iter().map(|skill| progress.wall_before(skill).is_none()).collect(),
            ranks,
        }
    }

    pub fn rank(&self, skill: usize) -> u64 {
        self.ranks[skill]
    }

    /// What the next rank of a skill costs.
    pub fn price(&self, skill: usize) -> u64 {
        self.prices[skill]
    }

    /// Whether a skill has a rank left, and its prerequisites and walls are met.
    pub fn is_for_sale(&self, tree: &SkillTree, skill: usize) -> bool {
        self.ranks[skill] < tree.skills()[skill].ranks
            && self.has_walls[skill]
            && tree.prerequisites(skill).iter().all(|&required| self.ranks[required] > 0)
    }

    /// Takes one rank of a skill off it.
    pub fn take(&mut self, tree: &SkillTree, skill: usize) {
        self.ranks[skill] += 1;
        self.prices[skill] = tree.skills()[skill].cost_following(self.prices[skill]);
    }
}

/// The rank that is owned of each skill of a tree.
pub(crate) fn ranks_of(progress: &Progress, tree: &SkillTree) -> Vec<u64> {
    let mut ranks = vec![0; tree.skills().len()];
    let ids = progress.unlocked.iter().map(|id| id.as_str()).chain([SkillTree::START]);
    for i in ids.filter_map(|id| tree.position(id)) {
        ranks[i] = tree.skills()[i].ranks.min(ranks[i] + 1);
    }
    ranks
}
