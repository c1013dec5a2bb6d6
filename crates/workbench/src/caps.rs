//! Edits of effects that a cap keeps from counting in full.

use bottomwell_balance::{Balance, effect_sums};
use bottomwell_core::{Effect, Modifier, Modifiers};
use bottomwell_document::{grouped, join_key};
use bottomwell_results::key_name;

/// Each effect of a skill and each buff of a wall, with its key.
fn effects(balance: &Balance) -> Vec<(String, Effect)> {
    let of_skills = balance
        .tree()
        .skills()
        .iter()
        .map(|it| (format!("{}.effects", join_key("skills", &it.id)), &it.effects));
    let of_walls = balance
        .rules()
        .walls
        .iter()
        .map(|it| (format!("{}.reward.buff", join_key("walls", &it.id)), &it.reward.buff));
    let mut all = Vec::new();
    for (list, own) in of_skills.chain(of_walls) {
        all.extend(own.iter().enumerate().map(|(index, effect)| (format!("{list}.{index}"), *effect)));
    }
    all
}

/// The key of each effect that the saved design lacks and whose kind adds up to more than its cap, and what to say there.
pub(crate) fn capped_edits(saved: &Balance, edited: &Balance) -> Vec<(String, String)> {
    let [of_skills, of_walls] = effect_sums(edited);
    let (as_saved, data) = (effects(saved), edited.data());
    let remark = |(key, effect): (String, Effect)| {
        let modifier = *Modifier::ALL.iter().find(|it| Modifiers::sum([effect]).get(**it) > 0)?;
        let (whose, all) =
            if key.starts_with("skills") { ("skills", &of_skills) } else { ("buffs", &of_walls) };
        let (sum, cap) = (all.get(modifier), edited.rules().caps.get(modifier));
        let name = key_name(&data, &join_key("caps", modifier.key()));
        let words = format!(
            "All {whose} add up to {} of this, but the {name} is {}, so the rest is lost.",
            grouped(sum),
            grouped(cap)
        );
        (sum > cap).then_some((key, words))
    };
    effects(edited).into_iter().filter(|it| !as_saved.contains(it)).filter_map(remark).collect()
}
