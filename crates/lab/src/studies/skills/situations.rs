//! What is owned when a skill is bought first, and when it is bought last.

use bottomwell_core::{Skill, SkillTree};
use bottomwell_results::rows::Context;

/// Each list names a skill once for each rank.
pub(super) struct Situation<'a> {
    pub(super) context: Context,
    pub(super) owned: Vec<&'a Skill>,
    /// One rank of a skill, and then the free skills that are counted with it.
    pub(super) bought: Vec<&'a Skill>,
}

/// A skill, and what it needs: itself last of all.
struct Needs<'a> {
    skill: &'a Skill,
    all: Vec<&'a Skill>,
}

impl<'a> Needs<'a> {
    fn includes(&self, other: &Skill) -> bool {
        self.all.iter().any(|it| std::ptr::eq(*it, other))
    }

    /// If it is free: the last paid skill on the way to it.
    fn leader(&self) -> Option<&'a Skill> {
        let is_paid = |it: &&Skill| it.cost > 0 && it.id != SkillTree::START;
        if self.skill.cost > 0 { None } else { self.all.iter().copied().rfind(is_paid) }
    }
}

fn every_rank(skill: &Skill) -> impl Iterator<Item = &Skill> {
    std::iter::repeat_n(skill, skill.ranks as usize)
}

/// Both situations of each skill that is not counted with another. `first` is its first rank, and
/// `last` its last.
pub(super) fn situations(tree: &SkillTree) -> Vec<Situation<'_>> {
    let needs: Vec<_> = tree
        .skills()
        .iter()
        .map(|skill| Needs { skill, all: tree.with_prerequisites([skill.id.as_str()]) })
        .collect();
    let mut all = Vec::new();
    for own in needs.iter().filter(|it| it.skill.id != SkillTree::START && it.leader().is_none()) {
        let skill = own.skill;
        let free: Vec<_> = needs
            .iter()
            .filter(|it| it.leader().is_some_and(|it| it.id == skill.id))
            .map(|it| it.skill)
            .collect();
        let bought: Vec<_> = [skill].into_iter().chain(free.iter().copied().flat_map(every_rank)).collect();

        let mut first = tree.with_prerequisites(bought.iter().map(|it| it.id.as_str()));
        first.retain(|it| !bought.contains(it));
        let comes_along = |it: &&Needs<'_>| {
            it.leader().is_some()
                && !first.contains(&it.skill)
                && it.all.iter().all(|needed| needed.cost == 0 || first.contains(needed))
        };
        let along: Vec<_> = needs.iter().filter(comes_along).flat_map(|it| every_rank(it.skill)).collect();
        first.extend(along);

        let independent = needs.iter().filter(|it| !it.includes(skill)).flat_map(|it| every_rank(it.skill));
        let last = independent.chain(every_rank(skill).skip(1)).collect();
        all.push(Situation { context: Context::First, owned: first, bought: bought.clone() });
        all.push(Situation { context: Context::Last, owned: last, bought });
    }
    all
}
