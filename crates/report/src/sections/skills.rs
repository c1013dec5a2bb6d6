//! What each skill is worth.

use bottomwell_results::rows::{Context, SkillValue};
use itertools::Itertools;
use maud::Markup;
use serde_json::Value as Json;

use super::{ShownExperiment, fold, grid};
use crate::{
    chart::{Axis, Dot, TreeNode, dots, figure, skill_tree},
    conclusion::return_of,
    data::VariantView,
    review::{payback, unbought_note},
    words::{Measured, plain, signed},
};

/// Each variant's tree and gains, but for the chart that is `on_top` of the page.
pub(super) fn values(shown: &ShownExperiment<'_>, on_top: &Markup) -> Markup {
    shown.each_alone(|variant| {
        if variant.figures.skills.is_empty() {
            return Vec::new();
        }
        let judged = variant.judged_values().first().map(|row| row.context);
        let others =
            Context::ALL.iter().filter(|it| Some(**it) != judged).map(|&it| gains(shown, variant, it));
        let others = fold("If each is bought first, or last", false, &grid(others));
        [tree(shown, variant), lead(shown, variant), others]
            .into_iter()
            .filter(|it| it.0 != on_top.0)
            .collect()
    })
}

/// The gains that its verdicts come from.
pub(super) fn lead(shown: &ShownExperiment<'_>, variant: &VariantView<'_>) -> Markup {
    variant.judged_values().first().map(|row| gains(shown, variant, row.context)).unwrap_or_default()
}

fn tree(shown: &ShownExperiment<'_>, variant: &VariantView<'_>) -> Markup {
    let values = variant.judged_values();
    let balance = shown.data.experiment.data_of(variant.stored);
    let skills = balance["skills"].as_array().map_or(&[][..], Vec::as_slice);
    let each = variant.skill_metric().1.rsplit(' ').next().unwrap_or_default();
    let nodes: Vec<_> = skills.iter().map(|skill| node(skill, skills, &values, each)).collect();
    let note = format!("Coloured by the {} that each adds for its cost.", variant.skill_metric().1);
    figure(
        &format!("The skill tree: {}", variant.name),
        &note,
        &shown.source("skills", "", ""),
        skill_tree(&nodes, each),
    )
}

/// Its gain is given for `each` run or minute.
fn node(skill: &Json, all: &[Json], values: &[&SkillValue], each: &str) -> TreeNode {
    let name = skill["name"].as_str().unwrap_or_default();
    let cost = skill["cost"].as_f64().unwrap_or_default();
    let position = |id: &Json| all.iter().position(|other| other["id"] == *id);
    let mut node = TreeNode {
        name: name.into(),
        cost,
        requires: skill["requires"].as_array().into_iter().flatten().filter_map(position).collect(),
        value: None,
        caption: String::new(),
        verdict: "",
        tip: name.into(),
    };
    let Some(row) = values.iter().find(|row| skill["id"] == row.skill) else {
        return node;
    };
    node.verdict = row.verdict.name();
    if let Some(gain) = Measured::of(row.gain) {
        node.value = Some(if gain.value > 0.0 { 100.0 * gain.value / cost } else { 0.0 });
        node.caption = format!(", {} a {each}", signed((gain.value * 10.0).round() / 10.0));
        node.tip += &format!(": {} a {each}", gain.spelt(signed));
    }
    node.tip += &format!("; payback: {}", payback(Some(row)));
    node
}

fn gains(shown: &ShownExperiment<'_>, variant: &VariantView<'_>, context: Context) -> Markup {
    let dot = |row: &SkillValue| {
        let gain = Measured::of(row.gain)?;
        let may_be_zero = gain.low() <= 0.0 && gain.high() >= 0.0;
        let name = shown.data.name_of("skills", &row.skill);
        let label = format!("{name}\ncost {}, {}", plain(row.cost as f64), payback_as_remark(row));
        Some(Dot { faint: may_be_zero, ..shown.dot(&label, variant, gain) })
    };
    let worth = |row: &&SkillValue| return_of(row).unwrap_or(f64::NEG_INFINITY);
    let rows = variant.skill_values().into_iter().filter(|row| row.context == context);
    let rows = rows.sorted_by(|a, b| worth(b).total_cmp(&worth(a))).collect_vec();
    let all: Vec<_> = rows.iter().copied().filter_map(dot).collect();
    let (metric, in_words) = variant.skill_metric();
    let meaning = match context {
        Context::First => "with only its prerequisites",
        Context::Career => "with the skills and walls that careers have when they buy it",
        Context::Last => "with everything that does not need it",
    };
    figure(
        &format!(
            "Bought {}: {}",
            if context == Context::Career { "in a career" } else { context.name() },
            variant.name
        ),
        format!(
            "Each skill {meaning}, from the best buy. A hollow dot may be zero. {}",
            unbought_note(rows.len() - all.len())
        )
        .trim(),
        &shown.source("skills", "gain", &format!("metric={metric}&context={}", context.name())),
        dots(Axis::new(&format!("gain in {in_words}")).signed(), &all),
    )
}

/// `payback 12 min`, or why there is none.
fn payback_as_remark(row: &SkillValue) -> String {
    let words = payback(Some(row));
    if words.starts_with(|letter: char| letter.is_ascii_digit()) { format!("payback {words}") } else { words }
}
