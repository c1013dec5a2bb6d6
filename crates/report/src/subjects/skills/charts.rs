//! The skill tree, and each skill's gain.

use bottomwell_core::Skill;
use bottomwell_results::{
    rows::{Context, SkillValue, SkillVerdict},
    skill_name,
};

use super::{MAY_BE_DEAD, best_first, gain_unit, payback, unbought_note};
use crate::{
    blocks::{Block, Chart},
    chart::{Dot, Ruler, TreeNode, dots, skill_tree},
    view::{ExperimentView, VariantView},
    words::{Measured, plain, signed},
};

pub(super) fn all(experiment: &ExperimentView<'_>, variant: &VariantView<'_>) -> Vec<Block> {
    if variant.figures.skills.is_empty() {
        return Vec::new();
    }
    let judged = variant.judged_context();
    let others = Context::ALL.iter().filter(|it| **it != judged).map(|&it| gains(experiment, variant, it));
    vec![
        Block::Charts(vec![tree(experiment, variant), gains(experiment, variant, judged)]),
        Block::Fold("If each is bought first, or last".into(), vec![Block::Charts(others.collect())]),
    ]
}

fn tree(experiment: &ExperimentView<'_>, variant: &VariantView<'_>) -> Chart {
    let (values, tree, each) = (variant.judged_values(), variant.design.tree(), gain_unit(variant));
    let node = |skill: &Skill| {
        let row = values.iter().copied().find(|row| row.skill == skill.id);
        let gain = row.and_then(|row| Measured::of(row.gain));
        let mut tip = skill.name.clone();
        tip.extend(gain.map(|gain| format!(": {} a {each}", gain.spelt(signed))));
        tip.extend(row.map(|row| format!("; payback: {}", payback(Some(row), variant.skill_limits()))));
        TreeNode {
            name: skill.name.clone(),
            cost: skill.cost as f64,
            requires: skill.requires.iter().filter_map(|id| tree.position(id)).collect(),
            value: gain
                .map(|gain| if gain.value > 0.0 { 100.0 * gain.value / skill.cost as f64 } else { 0.0 }),
            caption: gain
                .map(|gain| {
                    format!(
                        ", {}/{}",
                        signed((gain.value * 10.0).round() / 10.0),
                        each.replace("minute", "min")
                    )
                })
                .unwrap_or_default(),
            verdict: row.map_or("", |row| {
                if row.may_be_dead(variant.skill_limits()) { MAY_BE_DEAD } else { row.verdict.name() }
            }),
            tip,
        }
    };
    Chart::new(
        &format!("The skill tree: {}", variant.name),
        &format!("Coloured by the {} that each adds for its cost.", variant.skill_metric_name()),
        experiment.source("skills", "", ""),
        skill_tree(&tree.skills().iter().map(node).collect::<Vec<_>>(), each),
    )
}

pub(super) fn gains(experiment: &ExperimentView<'_>, variant: &VariantView<'_>, context: Context) -> Chart {
    let dot = |row: &SkillValue| {
        let gain = Measured::of(row.gain)?;
        let pays_back =
            matches!(row.verdict, SkillVerdict::Sound | SkillVerdict::Runaway) && row.payback().0.is_finite();
        let remark = format!(
            "{}{}",
            if pays_back { "payback " } else { "" },
            payback(Some(row), variant.skill_limits())
        );
        let label =
            format!("{}\ncost {}, {remark}", skill_name(variant.design, &row.skill), plain(row.cost as f64));
        Some(Dot { faint: gain.low() <= 0.0 && gain.high() >= 0.0, ..variant.dot(&label, gain) })
    };
    let rows = best_first(variant.values_in(context));
    let all: Vec<_> = rows.iter().copied().filter_map(dot).collect();
    let (when, meaning) = match context {
        Context::First => ("first", "with only its prerequisites"),
        Context::Career => ("in a career", "with the skills and walls that careers have when they buy it"),
        Context::Last => ("last", "with everything that does not need it"),
    };
    let only = format!("metric={}&context={}", variant.figures.skill_metric(), context.name());
    Chart::new(
        &format!("Bought {when}: {}", variant.name),
        &format!(
            "Each skill {meaning}, from the best buy. A hollow dot may be zero. {}",
            unbought_note(rows.len() - all.len())
        ),
        experiment.source("skills", "gain", &only),
        dots(Ruler::new(&format!("gain in {}", variant.skill_metric_name())).signed(), &all),
    )
}
