//! A replay's setup, under other balance data than it was recorded with.

use bottomwell_balance::Balance;
use bottomwell_core::{Effect, Loadout, Progress, Rules, Setup, SkillTree};
use bottomwell_document::Result;
use bottomwell_stack::{Layer, Stack, Tier};
use itertools::Itertools;

use super::Start;

/// Other data to play replays under.
pub struct Rebalance {
    rules: NewRules,
    built_in: Balance,
    /// Whether a replay keeps the effects and the buffs that no skill or wall gave it.
    keeps_own_effects: bool,
}

enum NewRules {
    /// One balance, in place of all that a replay has.
    Whole(Balance),
    /// Layers over each replay's own rules. Its skills keep their effects unless these give skills.
    Over { stack: Stack, has_skills: bool },
}

impl Rebalance {
    fn new(rules: NewRules, stack: &Stack) -> Result<Self> {
        Ok(Self { rules, built_in: stack.without(|_| true).resolve()?, keeps_own_effects: true })
    }

    /// All of a stack's data, in place of each replay's own.
    pub fn replacing(stack: &Stack) -> Result<Self> {
        Self::new(NewRules::Whole(stack.resolve()?), stack)
    }

    /// Makes it drop each effect and buff that no skill or wall of its data gives.
    #[must_use]
    pub fn without_own_effects(self) -> Self {
        Self { keeps_own_effects: false, ..self }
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

    /// A replay's setup under this data. What `start` names takes the place of its skills or its walls.
    pub fn setup(&self, old: &Setup, start: Start<'_>) -> Result<Setup> {
        let (balance, has_skills) = match &self.rules {
            NewRules::Whole(balance) => (balance, true),
            NewRules::Over { stack, has_skills } => {
                (&stack.with([Layer::replay_rules(old.rules())]).resolve()?, *has_skills)
            }
        };
        let mut loadout = old.loadout().clone();
        if !self.keeps_own_effects {
            loadout.effects = effects_of(&loadout.skills, balance.tree());
        } else if has_skills && !loadout.skills.is_empty() {
            loadout.effects = revalued(&loadout, balance.tree(), self.built_in.tree());
        }
        if let NewRules::Whole(_) = self.rules {
            let (from_walls, own) = buffs_under(balance.rules(), old);
            loadout.buffs = if self.keeps_own_effects { [from_walls, own].concat() } else { from_walls };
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
