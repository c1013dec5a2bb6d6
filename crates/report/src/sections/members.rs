//! A crowd's headline figures and comparisons, member by member.

use bottomwell_results::{Figures, rows::MilestoneKind};
use maud::{Markup, html};

use super::{
    ShownExperiment,
    summary::{OF_GAMES, cell},
};
use crate::{
    data::{Measured, VariantView},
    subject::Subject,
    words::{percent, signed},
};

/// The tables are drawn for this many variants, and this many walls.
const MOST_CROWDS: usize = 12;
const MOST_WALLS: usize = 6;
const GOALS: [(&str, &str); 3] =
    [("first_skill", "First skill"), ("all_walls", "All walls"), ("all_skills", "All skills")];

fn value(subject: Subject<'_>, figures: &Figures) -> Markup {
    let reached =
        if let Subject::Goal(id) = subject { figures.milestone(MilestoneKind::Goal, id) } else { None };
    match (subject.figure(figures), reached) {
        (None, Some(row)) if row.n > 0 => {
            html! { td { (percent(row.reached_rate.value)) small { "get there" } } }
        }
        (figure, _) => cell(figure, subject.spell()),
    }
}

fn change(subject: Subject<'_>, figures: &Figures) -> Markup {
    let comparison = subject.comparison(figures);
    let spell = |value: f64| signed(if subject.is_share() { 100.0 * value } else { value });
    html! {
        td.sure[comparison.is_change()].faint[!comparison.is_change()] {
            @if let Some(figure) = Measured::of(comparison.difference) {
                (spell(figure.value)) @if subject.is_share() { " points" }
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
        OF_GAMES.map(|(metric, heading)| (Subject::Metric(metric), heading.to_owned())).into();
    let walls = if data.is_campaign() { Vec::new() } else { data.walls_met() };
    let breaks = |&id| (Subject::Wall(id), format!("Breaks {}", data.name_of("walls", id)));
    columns.extend(walls.iter().take(MOST_WALLS).map(breaks));
    let compared_columns = columns.len();
    columns.extend(
        GOALS.iter().filter(|_| data.is_campaign()).map(|&(id, heading)| (Subject::Goal(id), heading.into())),
    );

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
            p.note { "What changes for each member. Figures in bold are more than noise." }
            (table(&compared, &columns[..compared_columns], change))
        }
        @if all > crowds.len() || walls.len() > MOST_WALLS {
            p.note { "There is room here for " (MOST_CROWDS) " variants and " (MOST_WALLS) " walls. The tables have all." }
        }
    }
}

fn table<'a>(
    crowds: &[(&VariantView<'_>, String)],
    columns: &[(Subject<'a>, String)],
    cell: fn(Subject<'a>, &Figures) -> Markup,
) -> Markup {
    html! {
        div.scroll { table.members {
            thead { tr { th {} @for (_, heading) in columns { th { (heading) } } } }
            @for (variant, title) in crowds { tbody {
                tr { th { (title) } @for (subject, _) in columns { (cell(*subject, variant.figures)) } }
                @for member in &variant.members { tr.member {
                    th { (member.name) small { (percent(member.share)) " of the crowd" } }
                    @for (subject, _) in columns { (cell(*subject, &member.figures)) }
                } }
            } }
        } }
    }
}
