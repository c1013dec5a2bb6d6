//! A replay's setup, under other balance data than it was recorded with.

use bottomwell_balance::Balance;
use bottomwell_core::{Effect, Loadout, Progress, Rules, Setup, SkillTree};
use bottomwell_document::Result;
use bottomwell_replay::Career;
use bottomwell_stack::{Layer, Stack, Tier};
use itertools::Itertools;

use super::Start;

/// Other data to play replays under.
pub struct Rebalance {
    rules: NewRules,
    /// The built-in tree, if a replay keeps the effects and the buffs that no skill or wall gave it.
    built_in: Option<SkillTree>,
}

enum NewRules {
    /// One balance, in place of all that a replay has.
    Whole(Balance),
    /// Layers over each replay's own rules. Its skills keep their effects unless these give skills.
    Over { stack: Stack, has_skills: bool },
}

impl Rebalance {
    fn new(rules: NewRules, stack: &Stack) -> Result<Self> {
        Ok(Self { rules, built_in: Some(stack.without(|_| true).resolve()?.tree().clone()) })
    }

    /// All of a stack's data, in place of each replay's own.
    pub fn replacing(stack: &Stack) -> Result<Self> {
        Self::new(NewRules::Whole(stack.resolve()?), stack)
    }

    /// A balance in place of each replay's own. An effect or a buff that none of its skills or walls gives is dropped.
    pub fn strictly(balance: &Balance) -> Self {
        Self { rules: NewRules::Whole(balance.clone()), built_in: None }
    }

    /// The layers of a stack that were asked for by name, over each replay's own rules.
    pub fn laying_over(stack: &Stack) -> Result<Self> {
        let skill_origins = |stack: &Stack| {
            let mut origins = stack.laid().origins();
            origins.retain(|(path, _)| path[0] == "skills");
            origins
        };
        let unnamed = stack.without(|layer| layer.tier != Tier::NearestFolder);
        let rules = NewRules::Over {
            stack: stack.clone(),
            has_skills: skill_origins(stack) != skill_origins(&unnamed),
        };
        Self::new(rules, stack)
    }

    /// This data, for a recording that has some rules.
    pub(crate) fn balance_for(&self, rules: &Rules) -> Result<Balance> {
        match &self.rules {
            NewRules::Whole(balance) => Ok(balance.clone()),
            NewRules::Over { stack, .. } => stack.with([Layer::replay_rules(rules)]).resolve(),
        }
    }

    /// This data, for a career. Layers lie over its own tree too.
    pub(crate) fn balance_for_career(&self, career: &Career) -> Result<Balance> {
        let (rules, tree) = career.latest_design();
        match &self.rules {
            NewRules::Whole(balance) => Ok(balance.clone()),
            NewRules::Over { stack, .. } => stack.with([Layer::career_design(rules, tree)]).resolve(),
        }
    }

    /// A replay's setup under this data. What `start` names takes the place of its skills or its walls.
    pub fn setup(&self, old: &Setup, start: Start<'_>) -> Result<Setup> {
        let balance = &self.balance_for(old.rules())?;
        let has_skills = !matches!(self.rules, NewRules::Over { has_skills: false, .. });
        let mut loadout = old.loadout().clone();
        match &self.built_in {
            None => loadout.effects = effects_of(&loadout.skills, balance.tree()),
            Some(built_in) if has_skills && !loadout.skills.is_empty() => {
                loadout.effects = revalued(&loadout, balance.tree(), built_in);
            }
            Some(_) => {}
        }
        if let NewRules::Whole(_) = self.rules {
            let (from_walls, own) = buffs_under(balance.rules(), old);
            loadout.buffs = if self.built_in.is_some() { [from_walls, own].concat() } else { from_walls };
        }
        let asked = start.added_to(&Progress::default(), balance)?.loadout(balance.tree());
        if start.skills.is_some() {
            loadout.skills = asked.skills;
            loadout.effects = asked.effects;
        }
        if start.broken.is_some() {
            loadout.broken_walls = asked.broken_walls;
        }
        Ok(Setup::new(balance.rules(), loadout, old.seed()))
    }
}

/// The effects that `tree` gives a loadout's skills, and those of the loadout that came from no skill.
///
/// A replay does not say which skill gave which effect. So each effect that its skills have, in this
/// tree or in the built-in one, accounts for one that was recorded: an equal one if there is one, and
/// otherwise one of its type. What both trees leave over came from no skill.
fn revalued(recorded: &Loadout, tree: &SkillTree, built_in: &SkillTree) -> Vec<Effect> {
    let mut effects = effects_of(&recorded.skills, tree);
    let by_built_in = left_over(&recorded.effects, &effects_of(&recorded.skills, built_in));
    let from_no_skill =
        left_over(&recorded.effects, &effects).into_iter().filter(|index| by_built_in.contains(index));
    effects.extend(from_no_skill.map(|index| recorded.effects[index]));
    effects
}

/// What some rules give for the walls whose buffs a run began with, and its buffs that are no wall's.
fn buffs_under(rules: &Rules, recorded: &Setup) -> (Vec<Effect>, Vec<Effect>) {
    let mut unexplained = recorded.loadout().buffs.clone();
    let mut buffs = Vec::new();
    for wall in recorded.rules().walls.iter().sorted_by_key(|wall| wall.depth) {
        let mut rest = unexplained.clone();
        let mut take =
            |effect| rest.iter().position(|it| it == effect).map(|index| rest.remove(index)).is_some();
        if !wall.reward.buff.is_empty() && wall.reward.buff.iter().all(&mut take) {
            unexplained = rest;
            buffs.extend(rules.walls.iter().filter(|it| it.id == wall.id).flat_map(|it| &it.reward.buff));
        }
    }
    (buffs, unexplained)
}

fn effects_of(skills: &[String], tree: &SkillTree) -> Vec<Effect> {
    let mut owner = Progress::default();
    owner.unlocked = skills.into();
    owner.loadout(tree).effects
}

/// The indices of the recorded effects that none of the skills' accounts for.
fn left_over(recorded: &[Effect], of_skills: &[Effect]) -> Vec<usize> {
    let mut left: Vec<_> = (0..recorded.len()).collect();
    let mut take = |is_it: &dyn Fn(&Effect) -> bool| {
        let found = left.iter().position(|&index| is_it(&recorded[index]));
        found.map(|position| left.remove(position)).is_some()
    };
    let changed: Vec<_> = of_skills.iter().filter(|&effect| !take(&|it| it == effect)).collect();
    for effect in changed {
        take(&|it| std::mem::discriminant(it) == std::mem::discriminant(effect));
    }
    left
}
