//! The verdicts.

use bottomwell_results::rows::Verdict;
use itertools::Itertools;
use maud::{Markup, html};

use super::{Watch, fold, prose};
use crate::{
    chart::{Axis, Dot, dots, figure},
    checks::{CheckGroup, CheckView, tally},
    words::{Measured, capitalised, counted, shortened},
};

const MOST_GROUPS: usize = 200;
/// Of a group's checks that fail, so many are in view. The rest are folded away, as far as there is room.
const MOST_IN_VIEW: usize = 4;
const MOST_FOLDED: usize = 30;
const MOST_DOTS: usize = 16;
const LONGEST_TEXT: usize = 300;

pub(crate) fn checks(groups: &[CheckGroup<'_>], watch: Watch) -> Markup {
    html! {
        ul.checks { @for group in groups.iter().take(MOST_GROUPS) { (item(group, watch)) } }
        @if groups.len() > MOST_GROUPS { p.note { "This leaves out " (counted(groups.len() - MOST_GROUPS, "name")) "; checks.csv has all." } }
    }
}

fn item(group: &CheckGroup<'_>, watch: Watch) -> Markup {
    let failing = group.0.partition_point(|check| check.row.verdict == Verdict::Fail);
    let (in_view, folded) = group.0.split_at(failing.clamp(1, MOST_IN_VIEW));
    let rest = html! {
        @for check in folded.iter().take(MOST_FOLDED) { (case(check, watch)) }
        @if folded.len() > MOST_FOLDED { p.note { "These are the " (MOST_FOLDED) " with the least margin; checks.csv has all." } }
    };
    let verdict = group.verdict().name();
    html! { li {
        span class={ "tag " (verdict) } { (verdict) }
        div {
            h4 { (shortened(group.name(), LONGEST_TEXT)) @if group.0.len() > 1 { " " small { (tally(&group.0)) } } }
            @for check in in_view { (case(check, watch)) }
            (fold(&format!("Of the other cases, {}", tally(folded)), false, &rest))
        }
    } }
}

fn case(check: &CheckView<'_>, watch: Watch) -> Markup {
    let is_open = check.row.verdict != Verdict::Pass;
    // A report has the commands for other games in its own part.
    let example =
        if watch == Watch::ByLink { check.nearest_example() } else { check.example().filter(|_| is_open) };
    html! { div class={ "case " (check.row.verdict.name()) } {
        (shortened(&capitalised(&check.subject()), LONGEST_TEXT)) " " strong { (check.reading()) } ", and must be " (check.bounds()) "."
        @if check.before.is_some_and(|it| it.value.is_some() || check.has_flipped()) { " " span.before { "Before, " (check.before_in_words()) "." } }
        @if !check.row.note.is_empty() { " " small { (prose(&capitalised(&check.row.note))) "." } }
        " " (watch.offer(example.as_ref()))
    } }
}

/// The checks of a group against their bounds, if any does not pass and they can share an axis.
pub(crate) fn check_chart(group: &CheckGroup<'_>) -> Markup {
    if group.open() == 0 {
        return Markup::default();
    }
    let worst = group.worst();
    let is_alike = |check: &&CheckView<'_>| check.bounds() == worst.bounds();
    let shown = group
        .0
        .iter()
        .filter(is_alike)
        .filter(|check| check.row.value.value.is_finite())
        .take(MOST_DOTS)
        .collect_vec();
    let has_one_measure = shown.iter().map(|check| check.measure()).all_equal();
    let has_one_variant = shown.iter().map(|check| &check.row.variant).all_equal();
    let dot = |check: &&CheckView<'_>| {
        let variant = check.variant.map_or(&check.row.variant, |it| &it.name);
        let label = match (has_one_measure, has_one_variant) {
            (true, _) => variant.clone(),
            (false, true) => check.measure(),
            (false, false) => format!("{}, {variant}", check.measure()),
        };
        Some(Dot {
            label,
            variant: check.row.variant.clone(),
            class: check.row.verdict.name().into(),
            figure: Measured::of(check.row.value)?,
            faint: false,
            before: check.before.and_then(|before| before.value),
        })
    };
    let mut note = format!("It must be {}, which is shaded.", worst.bounds());
    if worst.before.is_some() {
        note += " A ring is where it was before.";
    }
    if shown.len() < group.0.len() {
        note += &format!(" These are {} of its {} cases.", shown.len(), group.0.len());
    }
    let measure = if has_one_measure { worst.measure() } else { String::new() };
    let title = shortened((measure + &worst.against()).trim_matches([',', ' ']), 60);
    let axis = if worst.is_of_shares() { Axis::share(&title) } else { Axis::new(&title) };
    let axis = if worst.is_a_difference() { axis.signed() } else { axis };
    let axis = Axis { bounds: Some([worst.row.min, worst.row.max]), ..axis.tight() };
    figure(
        &shortened(group.name(), LONGEST_TEXT),
        &note,
        "checks.csv:value:",
        dots(axis, &shown.iter().filter_map(dot).collect_vec()),
    )
}
