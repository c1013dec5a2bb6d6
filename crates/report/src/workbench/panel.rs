//! The answer to an edit, drawn with the report's own parts.

use bottomwell_results::{Metric, Outcome};
use itertools::Itertools;
use maud::{Markup, html};

use crate::{
    answer::{conclusion, finding, leading},
    checks::CheckGroup,
    data::ExperimentView,
    findings::findings,
    review,
    sections::{self, PageBudget, ShownExperiment, Watch, fold, grid},
    shift::{from_to, value_in_words},
    words::{capitalised, shortened},
};

const BUDGET: PageBudget = PageBudget { variants: 8, sampled: 0 };

/// What the workbench shows of a result.
#[derive(Clone, Debug)]
pub struct Panel {
    /// The answer's side of the page.
    pub html: String,
    /// For each skill's id, its payback in words.
    pub paybacks: Vec<(String, String)>,
}

/// Warnings are shown only once it has settled, as too few games give false ones.
pub fn panel(outcome: &Outcome, is_settled: bool) -> Panel {
    let all = ExperimentView::all(outcome);
    let shown = ShownExperiment::all(outcome, &all, BUDGET);
    let lead = leading(&all).unwrap_or(0);
    let sides = if outcome.manifest.is_comparison { 2 } else { 1 };
    let in_order = [lead].into_iter().chain((0..all.len()).filter(|&index| index != lead));
    let found = findings(outcome, &all);
    let checks = CheckGroup::all(outcome, &all);
    let page = html! {
        (conclusion(outcome, &all))
        @if !outcome.manifest.is_comparison { (tiles(&all[lead])) }
        ul.findings { @for it in found.iter().filter(|it| it.is_of_an_audit()) { (finding(it, Watch::ByLink)) } }
        (sections::checks(&checks, Watch::ByLink))
        (grid(in_order.flat_map(|index| shown[index].panel_charts())))
        @if all.iter().any(|data| !data.is_audit() && data.variants.len() > BUDGET.variants) {
            p.note { "These are the first " (BUDGET.variants / sides) " variants of each experiment. The report has more." }
        }
        (fold("Games to watch", false, &games(&all)))
        (sections::every_shift(&all))
        @if is_settled { @for warning in &outcome.manifest.warnings {
            // What follows its first line is advice for the command line.
            p.warning { (sections::prose(&shortened(warning.lines().next().unwrap_or_default(), 1000))) }
        } }
        p.note { "The players are models, not people." }
    };
    Panel { html: page.into_string(), paybacks: paybacks(&all, sides) }
}

/// The headlines of an experiment's first variant.
fn tiles(data: &ExperimentView<'_>) -> Markup {
    let variant = &data.variants[0];
    let tile = |metric: Metric| {
        let value = value_in_words(&metric, variant.figures)?;
        Some(html! { div.tile { strong { (value) } span { (capitalised(&data.label_of(&metric))) } } })
    };
    let tiles = data.usual_headlines().into_iter().filter_map(tile).collect_vec();
    html! { @if !tiles.is_empty() {
        p.note { "For " (variant.whom()) @if data.is_campaign() { ", over a career of " (variant.length()) } ":" }
        div.tiles { @for tile in tiles { (tile) } }
    } }
}

fn games<'a>(all: &'a [ExperimentView<'a>]) -> Markup {
    html! { @for data in all {
        @for variant in data.judged().take(BUDGET.variants).filter(|variant| !variant.figures.picks.is_empty()) {
            h4 { (data.experiment.name) ": " (data.name_on_both_sides(variant)) }
            ul.games { @for example in variant.examples() { li { (Watch::ByLink.offer(Some(&example))) } } }
        }
    } }
}

/// Those of the first variant that values its skills.
fn paybacks(all: &[ExperimentView<'_>], sides: usize) -> Vec<(String, String)> {
    let Some(data) = all.iter().find(|data| !data.variants[0].figures.skills.is_empty()) else {
        return Vec::new();
    };
    let [saved, edited] = [0, sides - 1].map(|index| data.variants[index].figures);
    let words = |id: &str| {
        let [old, new] = [saved, edited].map(|figures| review::payback(figures.skill_in_career(id)));
        from_to(&old, &new)
    };
    data.variants[sides - 1]
        .judged_values()
        .iter()
        .map(|row| (row.skill.clone(), words(&row.skill)))
        .collect()
}
