//! The skill tree.

use alloc::{collections::BTreeMap, format, string::String, vec, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{Effect, Invalid, effect::PERCENT, game::is_default, rules::check::Checker};

/// One node of the skill tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Skill {
    /// What saves, flags and tables call it.
    pub id: String,
    /// What players call it.
    pub name: String,
    /// The branch that a purchase policy can favour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The price of its first rank.
    #[serde(default)]
    pub cost: u64,
    /// The ids of the skills that must all be owned first.
    #[serde(default)]
    pub requires: Vec<String>,
    /// What each rank does in every run.
    #[serde(default)]
    pub effects: Vec<Effect>,
    /// The ids of the walls that must have been broken before it is on sale.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires_walls: Vec<String>,
    /// How many times it can be bought.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub ranks: u64,
    /// How much more each rank costs than the one before, in percent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cost_growth_percent: u64,
    /// What a shop says of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The name of its picture, for a shop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub icon: Option<String>,
}

fn one() -> u64 {
    1
}

fn is_one(count: &u64) -> bool {
    *count == 1
}

impl Default for Skill {
    fn default() -> Self {
        Self::new("", 0, &[], &[])
    }
}

impl Skill {
    /// The most ranks that a skill may have.
    pub const MAX_RANKS: u64 = 1000;

    /// A skill of one rank, named after its id.
    pub fn new(id: &str, cost: u64, requires: &[&str], effects: &[Effect]) -> Self {
        Self {
            id: id.into(),
            name: id.into(),
            branch: None,
            cost,
            requires: requires.iter().map(|&id| id.into()).collect(),
            effects: effects.into(),
            requires_walls: Vec::new(),
            ranks: 1,
            cost_growth_percent: 0,
            description: None,
            icon: None,
        }
    }

    /// What the next rank costs someone who has `owned` ranks. Each step is rounded down.
    pub fn cost_after(&self, owned: u64) -> u64 {
        (0..owned.min(self.ranks)).fold(self.cost, |cost, _| self.cost_following(cost))
    }

    /// What the rank after one of some cost costs.
    pub(crate) fn cost_following(&self, cost: u64) -> u64 {
        let factor = u128::from(PERCENT) + u128::from(self.cost_growth_percent);
        u64::try_from(u128::from(cost).saturating_mul(factor) / u128::from(PERCENT)).unwrap_or(u64::MAX)
    }

    /// The effects of all its ranks.
    pub fn all_effects(&self) -> impl Iterator<Item = Effect> {
        (0..self.ranks).flat_map(|_| self.effects.iter().copied())
    }
}

/// Skills with distinct ids, whose prerequisites exist and form no cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkillTree {
    skills: Vec<Skill>,
    index: BTreeMap<String, usize>,
    requires: Vec<Vec<usize>>,
    /// Every skill, each after its prerequisites.
    order: Vec<usize>,
}

impl SkillTree {
    /// The id of the skill that every player owns, if the tree has it.
    pub const START: &'static str = "start";
    /// The most skills that a tree may have.
    pub const MAX_SKILLS: usize = 500;

    /// Accepts the skills, or lists everything that is wrong with them. Paths start at `nodes`.
    pub fn new(skills: Vec<Skill>) -> Result<Self, Invalid> {
        if skills.len() > Self::MAX_SKILLS {
            return Err(Invalid::new(
                "nodes",
                format!("there are {}; the limit is {}", skills.len(), Self::MAX_SKILLS),
            ));
        }
        let (mut c, mut index) = (Checker::default(), BTreeMap::new());
        for (i, skill) in skills.iter().enumerate() {
            if *index.entry(skill.id.clone()).or_insert(i) != i {
                c.refuse(
                    &format!("nodes.{i}.id"),
                    format!("another skill has the id {:?}; each needs its own", skill.id),
                );
            }
            c.numbers(
                &format!("nodes.{i}"),
                0,
                &[("cost", skill.cost), ("cost_growth_percent", skill.cost_growth_percent)],
            );
            c.range(
                &format!("nodes.{i}"),
                "ranks",
                skill.ranks,
                1,
                if skill.id == Self::START { 1 } else { Skill::MAX_RANKS },
            );
            c.effects(&format!("nodes.{i}.effects"), &skill.effects);
        }
        let mut requires = vec![Vec::new(); skills.len()];
        for (i, skill) in skills.iter().enumerate() {
            for (j, id) in skill.requires.iter().enumerate() {
                match index.get(id) {
                    Some(found) if requires[i].contains(found) => {}
                    Some(&found) => requires[i].push(found),
                    None => {
                        c.refuse(&format!("nodes.{i}.requires.{j}"), format!("no skill has the id {id:?}"))
                    }
                }
            }
        }
        let mut tree = Self { skills, index, requires, order: Vec::new() };
        let mut placed = vec![false; tree.skills.len()];
        for i in 0..placed.len() {
            tree.place(i, &mut placed, &mut Vec::new(), &mut c);
        }
        Invalid::unless_empty(c.0).map(|()| tree)
    }

    fn place(&mut self, i: usize, placed: &mut [bool], trail: &mut Vec<usize>, c: &mut Checker) {
        if placed[i] {
            return;
        }
        if let Some(start) = trail.iter().position(|&seen| seen == i) {
            let ids: Vec<_> =
                trail[start..].iter().chain([&i]).map(|&k| self.skills[k].id.as_str()).collect();
            let message = format!("prerequisites form a cycle, {}; remove one of them", ids.join(" -> "));
            placed[i] = true;
            return c.refuse(&format!("nodes.{i}.requires"), message);
        }
        trail.push(i);
        for required in self.requires[i].clone() {
            self.place(required, placed, trail, c);
        }
        trail.pop();
        placed[i] = true;
        self.order.push(i);
    }

    /// The skills, as they were given.
    pub fn skills(&self) -> &[Skill] {
        &self.skills
    }

    /// The skill with this id.
    pub fn get(&self, id: &str) -> Option<&Skill> {
        self.position(id).map(|i| &self.skills[i])
    }

    /// Where the skill with this id is in [`SkillTree::skills`].
    pub fn position(&self, id: &str) -> Option<usize> {
        self.index.get(id).copied()
    }

    pub(crate) fn prerequisites(&self, position: usize) -> &[usize] {
        &self.requires[position]
    }

    /// The skills with these ids and all that they need, each after its prerequisites.
    /// Unknown ids are passed over.
    pub fn with_prerequisites<'a>(&self, ids: impl IntoIterator<Item = &'a str>) -> Vec<&Skill> {
        let mut wanted = vec![false; self.skills.len()];
        ids.into_iter().filter_map(|id| self.position(id)).for_each(|i| wanted[i] = true);
        for &i in self.order.iter().rev() {
            if wanted[i] {
                self.requires[i].iter().for_each(|&required| wanted[required] = true);
            }
        }
        self.order.iter().filter(|&&i| wanted[i]).map(|&i| &self.skills[i]).collect()
    }
}
