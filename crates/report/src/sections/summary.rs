//! The table of means.

use maud::{Markup, html};

use super::{ShownExperiment, games::samples};
use crate::{
    data::VariantView,
    words::{Measured, capitalised, spelling_of},
};

pub(super) fn summary(shown: &ShownExperiment<'_>) -> Markup {
    if !shown.data.has_summary() {
        return Markup::default();
    }
    let columns = &if shown.data.is_rows() { shown.data.headlines() } else { shown.data.on_a_page() };
    let samples = samples(shown);
    let has_commands =
        |variant: &VariantView<'_>| !variant.figures.picks.is_empty() && !variant.manifest.folder.is_empty();
    let has_games = !samples.is_empty() || shown.variants.iter().any(has_commands);
    let links = |index: usize, label: &str| {
        html! {
            @if has_commands(&shown.variants[index]) && samples.iter().all(|(it, _)| it.label != label) {
                a href={ "#" (shown.data.anchor(&format!("games-{index}"))) } { "commands" }
            }
            @for (film, (variant, sample)) in samples.iter().enumerate() {
                @if variant.label == label {
                    a href={ "#" (shown.data.anchor("viewer")) } data-watch=(film) { (sample.kind.name()) } " "
                }
            }
        }
    };
    html! {
        div.scroll { table.means {
            thead { tr {
                th { "Variant" }
                @for metric in columns { th { (capitalised(&shown.data.label_of(metric))) } }
                @if has_games { th.watch { "Watch a game" } }
            } }
            tbody { @for (index, variant) in shown.variants.iter().enumerate() {
                tr data-name=(variant.label) {
                    th { span class={ "chip " (shown.class(variant)) } {} (variant.name) }
                    @for metric in columns { (cell(variant.figure(metric), spelling_of(metric))) }
                    @if has_games { td.watch { (links(index, &variant.label)) } }
                }
            } }
        } }
        @if shown.data.is_campaign() { p.note { "These are means over all the runs of a career." } }
    }
}

/// A figure over its interval.
pub(super) fn cell(figure: Option<Measured>, spell: fn(f64) -> String) -> Markup {
    html! {
        td data-value=[figure.map(|it| it.value)] { @if let Some(figure) = figure {
            (spell(figure.value))
            @if let Some((low, high)) = figure.interval { small { (spell(low)) " – " (spell(high)) } }
        } }
    }
}
