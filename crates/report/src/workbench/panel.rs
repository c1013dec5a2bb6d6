//! The answer to an edit, drawn with the report's own parts.

use bottomwell_results::{Outcome, rows::Checked};
use maud::{Markup, html};

use crate::{
    answer::{checks_tile, leading, metric_tile, sentence},
    checks::{check_families, check_named, check_value, checked_variant, margin_in_words},
    data::ExperimentView,
    findings::{Weight, of_audits},
    review,
    sections::{self, PageBudget, ShownExperiment, fold, grid, pick_name},
    shift::from_to,
    words::shortened,
};

const BUDGET: PageBudget = PageBudget { variants: 8, sampled: 0 };
const MOST_LIGHTS: usize = 60;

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
    let headline: Vec<_> = all[lead].variants.iter().take(sides).collect();
    let tiles = all[lead].usual_headlines().into_iter().filter_map(|it| metric_tile(&it, &headline));
    let in_order = [lead].into_iter().chain((0..all.len()).filter(|&index| index != lead));
    let shifts: Vec<_> = all.iter().flat_map(review::shifts).collect();
    let page = html! {
        div.tiles { (checks_tile(outcome)) @for tile in tiles { (tile) } }
        ul.findings { @for finding in of_audits(outcome, &all) {
            @let is_flaw = finding.fact.place().0 == Weight::Flaw;
            li.failure[is_flaw] { span.tag { @if is_flaw { "Flaw" } @else { "Audit" } } div { (sentence(&finding)) } }
        } }
        (lights(outcome, &all))
        (grid(in_order.flat_map(|index| shown[index].panel_charts())))
        @if all.iter().any(|data| !data.is_audit() && data.variants.len() > BUDGET.variants) {
            p.note { "These are the first " (BUDGET.variants / sides) " variants of each experiment. The report has more." }
        }
        (games(&all))
        (fold("Every shift, for each player", false, &html! {
            @for table in &shifts { (sections::table(table)) }
            @if !shifts.is_empty() { p.note { (review::KEY_TO_SHIFTS) } }
        }))
        @if is_settled { @for warning in &outcome.manifest.warnings { pre.warning { (shortened(warning, 1000)) } } }
        p.note { "The figures at the top are of “" (headline[sides - 1].name) "”. The players are models, not people." }
    };
    Panel { html: page.into_string(), paybacks: paybacks(&all, sides) }
}

fn lights(outcome: &Outcome, all: &[ExperimentView<'_>]) -> Markup {
    let pairs = outcome.check_pairs();
    let was = |check: &Checked| {
        let (old, _) = pairs.iter().find(|(_, new)| std::ptr::eq(*new, check))?;
        old.map(|old| format!("saved: {} {}", old.verdict.name(), check_value(old)))
    };
    let mut families = check_families(outcome.judged_checks());
    families.sort_by_key(|family| family[0].verdict);
    html! {
        ul.lights { @for family in families.iter().take(MOST_LIGHTS) {
            @let check = family[0];
            @let more = if family.len() > 1 { format!(", the worst of {}", family.len()) } else { String::new() };
            @let tip = [
                format!("{}{more}", check_named(checked_variant(all, check), check)),
                format!("{}: {}", check_value(check), margin_in_words(check)),
                was(check).unwrap_or_default(),
            ];
            li class=(check.verdict.name()) tabindex="0" data-tip=(tip.join("\n").trim()) {
                span class={ "tag " (check.verdict.name()) } { (check.verdict.name()) } " " (shortened(&check.check, 80))
            }
        } }
        @if families.len() > MOST_LIGHTS { p.note { (families.len() - MOST_LIGHTS) " more checks are in the report." } }
    }
}

fn games(all: &[ExperimentView<'_>]) -> Markup {
    html! { @for data in all {
        @for (index, variant) in data.variants.iter().enumerate().take(BUDGET.variants) {
            @if variant.value_on("edits") != "saved" && !variant.figures.picks.is_empty() {
                p.note {
                    "Watch a game of " (data.experiment.name) ", " (variant.name) ": "
                    @for (nth, pick) in variant.figures.picks.iter().enumerate() {
                        @let place = [pick.seed, pick.campaign.unwrap_or(0), pick.run.unwrap_or(1)].map(|it| it.to_string());
                        @if nth > 0 { " · " }
                        a target="_blank" data-game={ (data.index) "/" (index) "/" (place.join("/")) } { (pick_name(data, pick)) }
                    }
                }
            }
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
