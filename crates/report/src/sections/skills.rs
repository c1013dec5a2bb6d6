//! What each skill is worth.

use bottomwell_results::Record;
use maud::Markup;
use serde_json::Value as Json;

use super::{Shown, grid};
use crate::{
    chart::{Axis, Dot, TreeNode, dots, figure, skill_tree},
    data::Figure,
    words::{plain, signed},
};

const MOST_VARIANTS: usize = 4;

pub(super) fn values(shown: &Shown<'_>) -> Markup {
    let data = shown.data;
    let variants = shown
        .labels
        .iter()
        .zip(&data.experiment.variants)
        .filter(|_| !data.skills.is_empty())
        .take(MOST_VARIANTS);
    grid(variants.flat_map(|(label, variant)| {
        let rows = data.skill_values(label);
        let balance = data.experiment.data_of(variant);
        let skills = balance["skills"].as_array().map_or(&[][..], Vec::as_slice);
        let tree = skill_tree(&skills.iter().map(|skill| node(skill, skills, &rows)).collect::<Vec<_>>());
        let note = "Coloured by the repeat money that each adds for its cost, when it is bought as early as it can be.";
        let gains = [("first", "with only its prerequisites"), ("last", "with everything that does not need it")].map(|(context, meaning)| {
            let dot = |&row: &Record<'_>| {
                let figure = Figure::named(row, "gain").filter(|_| row.text("context") == context)?;
                Some(Dot { faint: figure.low() <= 0.0 && figure.high() >= 0.0, ..shown.dot(&data.name_of("skills", row.text("skill")), label, figure) })
            };
            let chart = dots(Axis::new("repeat money gained in a run"), &rows.iter().filter_map(dot).collect::<Vec<_>>());
            let source = shown.source("skills", "gain", &format!("metric=repeat_money&context={context}"));
            figure(&format!("Bought {context}: {label}"), &format!("Each skill {meaning}. A hollow dot may be zero."), &source, chart)
        });
        [figure(&format!("The skill tree: {label}"), note, &shown.source("skills", "", ""), tree)].into_iter().chain(gains)
    }))
}

fn node(skill: &Json, all: &[Json], rows: &[Record<'_>]) -> TreeNode {
    let (name, cost) =
        (skill["name"].as_str().unwrap_or_default(), skill["cost"].as_f64().unwrap_or_default());
    let row = rows.iter().find(|row| skill["id"] == row.text("skill") && row.text("context") == "first");
    let gain = row.and_then(|&row| Figure::named(row, "gain"));
    let payback = row
        .and_then(|row| row.number("payback_runs"))
        .map(|runs| format!("; pays back in {} runs", plain(runs)));
    TreeNode {
        name: name.into(),
        cost,
        requires: skill["requires"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|id| all.iter().position(|it| it["id"] == *id))
            .collect(),
        value: gain.map(|gain| if gain.value > 0.0 { 100.0 * gain.value / cost } else { 0.0 }),
        caption: gain
            .map_or(String::new(), |gain| format!(", {} a run", signed((gain.value * 10.0).round() / 10.0))),
        tip: format!(
            "{name}{}{}",
            gain.map_or(String::new(), |gain| format!(": {} a run", gain.spelt(signed))),
            payback.unwrap_or_default()
        ),
    }
}
