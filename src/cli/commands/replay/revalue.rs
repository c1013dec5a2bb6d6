//! A replay's skills, with the effects that another tree gives them.

use std::sync::LazyLock;

use bottomwell_balance::Balance;
use bottomwell_core::{Effect, Loadout, Progress, SkillTree};

static BUILT_IN: LazyLock<Option<Balance>> = LazyLock::new(|| crate::layers().resolve().ok());

/// A loadout whose skills have the effects that `tree` gives them. Effects from no skill are kept.
///
/// A replay does not say which skill gave which effect. So each effect that its skills have, in this
/// tree or in the built-in one, accounts for one that was recorded: an equal one if there is one, and
/// otherwise one of its type. What both trees leave over came from no skill.
pub(super) fn revalued(recorded: &Loadout, tree: &SkillTree) -> Loadout {
    if recorded.skills.is_empty() {
        return recorded.clone();
    }
    let mut effects = effects_of(&recorded.skills, tree);
    let mut from_no_skill = left_over(&recorded.effects, &effects);
    if !from_no_skill.is_empty()
        && let Some(built_in) = &*BUILT_IN
    {
        let by_built_in = left_over(&recorded.effects, &effects_of(&recorded.skills, built_in.tree()));
        from_no_skill.retain(|index| by_built_in.contains(index));
    }
    effects.extend(from_no_skill.into_iter().map(|index| recorded.effects[index]));
    let mut loadout = recorded.clone();
    loadout.effects = effects;
    loadout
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
