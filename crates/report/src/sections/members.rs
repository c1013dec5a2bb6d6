//! A crowd's headline figures and comparisons, member by member.

use bottomwell_results::{Figures, Metric, rows::MilestoneKind};
use maud::{Markup, html};

use super::{ShownExperiment, fold, summary::cell};
use crate::{
    data::{VariantView, arrival},
    headlines::GOALS,
    words::{Measured, capitalised, percent, signed, spelling_of},
};

/// The tables are drawn for this many variants, and this many walls.
const MOST_CROWDS: usize = 12;
const MOST_WALLS: usize = 6;

fn value(metric: &Metric, figures: &Figures) -> Markup {
    let reached =
        if let Metric::Milestone(id, _) = metric { figures.milestone(MilestoneKind::Goal, id) } else { None };
    match (figures.compared(metric).and_then(|(estimate, _)| Measured::of(estimate)), reached) {
        (None, Some(row)) if row.n > 0 => {
            html! { td { (percent(row.reached_rate.value)) small { "get there" } } }
        }
        (figure, _) => cell(figure, spelling_of(metric)),
    }
}

fn change(metric: &Metric, figures: &Figures) -> Markup {
    let comparison = figures.compared(metric).unwrap_or_default().1;
    let spell = |value: f64| signed(if metric.is_share() { 100.0 * value } else { value });
    html! {
        td.sure[comparison.is_change()].faint[!comparison.is_change()] {
            @if let Some(figure) = Measured::of(comparison.difference) {
                (spell(figure.value)) @if metric.is_share() { " points" }
                @if let Some((low, high)) = figure.interval { small { (spell(low)) " to " (spell(high)) } }
            }
        }
    }
}

pub(super) fn members(shown: &ShownExperiment<'_>) -> Markup {
    let has_members = |variant: &&VariantView<'_>| !variant.members.is_empty();
    let crowds: Vec<_> = shown.variants.iter().filter(has_members).take(MOST_CROWDS).collect();
    if crowds.is_empty() {
        return Markup::default();
    }
    let data = shown.data;
    let mut columns: Vec<_> =
        data.on_a_page().iter().map(|metric| (metric.clone(), capitalised(&data.label_of(metric)))).collect();
    let walls = if data.is_campaign() { Vec::new() } else { data.walls_met() };
    let breaks = |&id| (Metric::break_rate(id), format!("Breaks {}", data.name_of("walls", id)));
    columns.extend(walls.iter().take(MOST_WALLS).map(breaks));
    let compared_columns = columns.len();
    if data.is_campaign() {
        columns.extend(GOALS.map(|id| (arrival(id, crowds[0].figures), capitalised(&id.replace('_', " ")))));
    }
    let own = crowds.iter().map(|&variant| (variant, variant.name.clone()));
    let against = |&variant: &&'_ VariantView<'_>| {
        Some(format!("{} against {}", variant.name, data.variants[variant.stored.baseline?].name))
    };
    let compared: Vec<_> = crowds.iter().filter_map(|variant| Some((*variant, against(variant)?))).collect();
    let all = data.variants.iter().filter(has_members).count();
    html! {
        p.note { "The members are models. Where they differ, the answer depends on who your players are." }
        (table(&own.collect::<Vec<_>>(), &columns, value))
        @if !compared.is_empty() {
            (fold("What changes for each member", false, &html! {
                p.note { "Figures in bold are more than noise." }
                (table(&compared, &columns[..compared_columns], change))
            }))
        }
        @if all > crowds.len() || walls.len() > MOST_WALLS {
            p.note { "There is room here for " (MOST_CROWDS) " variants and " (MOST_WALLS) " walls. The tables have all." }
        }
    }
}

fn table(
    crowds: &[(&VariantView<'_>, String)],
    columns: &[(Metric, String)],
    cell: fn(&Metric, &Figures) -> Markup,
) -> Markup {
    html! {
        div.scroll { table.members {
            thead { tr { th {} @for (_, heading) in columns { th { (heading) } } } }
            @for (variant, title) in crowds { tbody {
                tr { th { (title) } @for (metric, _) in columns { (cell(metric, variant.figures)) } }
                @for member in &variant.members { tr.member {
                    th { (member.name) small { (percent(member.share)) " of the crowd" } }
                    @for (metric, _) in columns { (cell(metric, &member.figures)) }
                } }
            } }
        } }
    }
}
