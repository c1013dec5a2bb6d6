//! What a player buys between runs.

use bottomwell_bots::Profile;
use bottomwell_core::{CareerState, Progress, Shelf, Skill, SkillTree};
use bottomwell_document::{Result, fold, join_key, unknown};

use itertools::Itertools;

use super::{Moment, RandomStream, split_names};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Policy {
    /// Stands for the `policy` of each player, or else [`Policy::Cheapest`].
    #[default]
    Own,
    Cheapest,
    Random,
    /// These ids in this order, once for each rank, saving up for each, and then nothing.
    InOrder(Vec<String>),
    /// The cheapest of these ids until all are owned, and then the cheapest of the rest.
    First(Vec<String>),
    /// Stands for a [`Policy::Ranked`] that each player works out for itself.
    BestPayback,
    /// Buys the cheapest skill until `from_owned` are owned. Then saves for the first skill in `ids` that is on sale. An id
    /// appears once per rank.
    Ranked {
        ids: Vec<String>,
        from_owned: usize,
    },
    /// Each of these skills, by its index, is given free when it is due, to a career that began with `owned_at_start`.
    Granted {
        grants: Vec<(Due, usize)>,
        owned_at_start: usize,
    },
}

/// When a skill is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Due {
    AfterRun(u64),
    /// After the run whose pause ends nearest to this time, in milliseconds.
    Near(u64),
}

impl Due {
    fn has_come(self, now: Moment) -> bool {
        match self {
            Self::AfterRun(run) => now.run >= run,
            Self::Near(ms) => now.ms + now.latest_ms / 2 >= ms,
        }
    }
}

fn ids(skills: Vec<&Skill>) -> Vec<String> {
    skills.into_iter().map(|skill| skill.id.clone()).collect()
}

/// The skills of a list, which names each once for a rank, whose ranks are not owned yet.
fn unowned(ids: &[String], shelf: &Shelf, tree: &SkillTree) -> impl Iterator<Item = usize> {
    let mut times_named = vec![0; tree.skills().len()];
    ids.iter().filter_map(|id| tree.position(id)).filter(move |&skill| {
        times_named[skill] += 1;
        shelf.rank(skill) < times_named[skill]
    })
}

impl Policy {
    pub(crate) fn parse(text: &str, tree: &SkillTree) -> Result<Self> {
        let name = fold(text.trim());
        let is_in_branch =
            |skill: &&Skill| skill.branch.as_deref().is_some_and(|branch| fold(branch.trim()) == name);
        let in_branch: Vec<_> =
            tree.skills().iter().filter(is_in_branch).map(|skill| skill.id.as_str()).collect();
        match name.as_str() {
            "cheapest" => Ok(Self::Cheapest),
            "random" => Ok(Self::Random),
            "none" => Ok(Self::InOrder(Vec::new())),
            // A stored tree may have a branch or a skill of this name.
            "own" if in_branch.is_empty() && tree.get(text).is_none() => Ok(Self::Own),
            "bestpayback" if in_branch.is_empty() && tree.get(text).is_none() => Ok(Self::BestPayback),
            _ if in_branch.is_empty() => Self::parse_order(text, tree),
            _ => Ok(Self::First(ids(tree.with_prerequisites(in_branch)))),
        }
    }

    /// How the player with this name and profile shops, unless another policy is asked for.
    pub(crate) fn of_player(name: &str, profile: &Profile, tree: &SkillTree) -> Result<Self> {
        if profile.policy.is_empty() {
            return Ok(Self::Cheapest);
        }
        let policy = Self::parse(&profile.policy, tree)
            .map_err(|error| error.within(&format!("in `{}.policy`", join_key("players", name))))?;
        Ok(if policy == Self::Own { Self::Cheapest } else { policy })
    }

    fn parse_order(text: &str, tree: &SkillTree) -> Result<Self> {
        let known: Vec<_> = tree.skills().iter().map(|skill| skill.id.as_str()).collect();
        let mut order = Vec::new();
        for id in split_names(text, '+', &known) {
            if tree.get(id).is_none() {
                return Err(unknown("policy, branch or skill", id, [Self::names(tree), known].concat()));
            }
            for skill in tree.with_prerequisites([id]) {
                let so_far = order.iter().filter(|it| **it == skill.id).count() as u64;
                if so_far < if skill.id == id { skill.ranks } else { 1 } {
                    order.push(skill.id.clone());
                }
            }
        }
        Ok(Self::InOrder(order))
    }

    /// The name of each built-in policy, and then of each branch of a tree.
    pub(crate) fn names(tree: &SkillTree) -> Vec<&str> {
        let branches = tree.skills().iter().filter_map(|skill| skill.branch.as_deref().map(str::trim));
        ["cheapest", "best_payback", "random", "none"]
            .into_iter()
            .chain(branches)
            .unique_by(|name| fold(name))
            .collect()
    }

    /// Spends money after the run with this seed. Gives what was bought, as indices into the tree.
    pub(crate) fn shop(&self, career: &mut CareerState, now: Moment, seed: u64) -> Vec<usize> {
        let id_of = |career: &CareerState, skill: usize| career.tree().skills()[skill].id.clone();
        let mut bought = Vec::new();
        if let Self::Granted { grants, owned_at_start } = self {
            let to_come = &grants[career.progress().unlocked.len() - owned_at_start..];
            for &(_, skill) in to_come.iter().take_while(|(due, _)| due.has_come(now)) {
                career.give(&id_of(career, skill), 0);
                bought.push(skill);
            }
        }
        let mut shelf = Shelf::new(career.progress(), career.tree());
        while let Some(skill) = self.wish(career.progress(), career.tree(), &shelf, seed, bought.len() as u64)
            && shelf.price(skill) <= career.progress().money
        {
            career.give(&id_of(career, skill), shelf.price(skill));
            shelf.take(career.tree(), skill);
            bought.push(skill);
        }
        bought
    }

    /// The skill on sale that it would buy next, as the `nth` purchase after the run with this seed.
    pub(crate) fn wish(
        &self,
        progress: &Progress,
        tree: &SkillTree,
        shelf: &Shelf,
        seed: u64,
        nth: u64,
    ) -> Option<usize> {
        let is_for_sale = |skill: &usize| shelf.is_for_sale(tree, *skill);
        let for_sale = || (0..tree.skills().len()).filter(is_for_sale);
        let cheapest = || for_sale().min_by_key(|&skill| shelf.price(skill));
        match self {
            Self::Own | Self::Cheapest | Self::BestPayback => cheapest(),
            Self::First(ids) => {
                let listed = for_sale().filter(|&skill| ids.contains(&tree.skills()[skill].id));
                listed.min_by_key(|&skill| shelf.price(skill)).or_else(cheapest)
            }
            Self::InOrder(ids) => unowned(ids, shelf, tree).next().filter(is_for_sale),
            Self::Ranked { from_owned, .. } if progress.unlocked.len() < *from_owned => cheapest(),
            Self::Ranked { ids, .. } => unowned(ids, shelf, tree).find(is_for_sale),
            Self::Granted { .. } => None,
            Self::Random => {
                let affordable =
                    for_sale().filter(|&skill| shelf.price(skill) <= progress.money).collect_vec();
                let [roll, ..] = RandomStream::Shopping.of(seed).rolls(nth, [affordable.len() as u32; 4]);
                affordable.get(roll as usize).copied()
            }
        }
    }
}
