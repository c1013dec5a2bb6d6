//! The first screen of a report: what was asked, and what came of it.

use bottomwell_results::{KeyName, Kind, Outcome, decimal, key_name};
use itertools::Itertools;
use maud::{Markup, html};

use crate::{
    comparison::{KEY_TO_MOVES, Move},
    conclusion::Conclusion,
    data::ExperimentView,
    findings::{Finding, MOST_LEADING, Weight},
    naming::FIXED_AXES,
    sections::{Watch, fold, prose},
    words::{capitalised, counted, listed, shortened},
};

const MOST_FINDINGS: usize = 30;
const MOST_MOVES: usize = 8;

/// A plan's own title, or else the question that the flags asked.
pub(crate) fn title(outcome: &Outcome, all: &[ExperimentView<'_>]) -> String {
    let manifest = &outcome.manifest;
    let question = match all {
        [data]
            if data.experiment.name.is_empty() && !manifest.is_comparison && manifest.changes.is_empty() =>
        {
            question(data)
        }
        _ => manifest.title.clone(),
    };
    shortened(&question, 200)
}

fn question(data: &ExperimentView<'_>) -> String {
    let values =
        |axis: &str| data.variants.iter().map(|variant| variant.value_on(axis)).unique().collect_vec();
    let who = listed(data.variants.iter().map(|variant| variant.who()).unique(), 3);
    let span = |key: &&str| {
        let name = key_name(&data.experiment.data, key);
        let numbers = data.variants.iter().filter_map(|variant| variant.number_on(key));
        let range = match numbers.minmax_by(f64::total_cmp).into_option() {
            Some((least, most)) if data.is_numeric(key) && values(key).len() > 3 => {
                format!(
                    "{} to {}",
                    decimal(least),
                    KeyName::of(&data.experiment.data, key).value(&decimal(most))
                )
            }
            _ => values(key).join(", "),
        };
        format!("{name} ({range})")
    };
    let keys: Vec<_> = data.naming.axes.iter().filter(|axis| !FIXED_AXES.contains(axis)).map(span).collect();
    let unit = if data.is_campaign() { "a career" } else { "a run" };
    let others: Vec<_> = data.naming.axes.iter().copied().filter(|axis| *axis != "player").collect();
    match (&data.experiment.kind, &keys[..], &others[..]) {
        (Kind::Audit { .. }, ..) => format!("How would {who} break this design?"),
        (Kind::Skills { .. }, ..) => format!("What is each skill worth to {who}?"),
        (Kind::Sensitivity { metric, .. }, ..) => {
            format!("Which numbers move {} for {who}?", data.variants[0].label_of_named(metric))
        }
        (_, [key], _) => format!("What does {key} do to {unit} of {who}?"),
        (_, [_, ..], _) => format!("What do {} do to {unit} of {who}?", listed(&keys, 3)),
        (_, _, [axis]) => format!("How does {unit} of {who} differ by {axis}: {}?", listed(values(axis), 3)),
        (_, _, [_, ..]) => format!("How does {unit} of {who} differ by {}?", listed(&others, 3)),
        _ => format!("How does {unit} go for {who}?"),
    }
}

/// The experiment that a result is most about: one that varies a key, or else has careers.
pub(crate) fn leading<'a>(all: &'a [ExperimentView<'a>]) -> Option<usize> {
    let first = |is_it: fn(&ExperimentView<'_>) -> bool| all.iter().position(is_it);
    first(|data| !data.varied_keys().is_empty()).or(first(|data| data.is_campaign())).or(first(|_| true))
}

/// The command's own answer and, of a comparison, what moved.
pub(crate) fn conclusion<'a>(outcome: &'a Outcome, all: &'a [ExperimentView<'a>]) -> Markup {
    let moved = Move::all(outcome, all);
    html! {
        @if let Some(Conclusion { verdict, headline, details }) = Conclusion::of(outcome, all, &moved) {
            div class={ "conclusion " (verdict.map_or("", |it| it.name())) } {
                p { strong { (prose(&headline)) } }
                @for detail in details { p { (prose(&detail)) } }
            }
        }
        @if let Some(data) = all.first() { (moves(&moved, data.sides())) }
    }
}

fn moves(all: &[Move], [old, new]: [&str; 2]) -> Markup {
    let untold = all.iter().skip(MOST_MOVES).filter(|it| it.is_sure()).count();
    html! { @if !all.is_empty() {
        div.scroll { table.moves {
            thead { tr { td { "What moved" } td { (capitalised(old)) } td { (capitalised(new)) } td {} } }
            tbody { @for it in all.iter().take(MOST_MOVES) { tr {
                th { (capitalised(&it.what)) " " small { (shortened(&it.whose, 200)) } }
                td { (it.old) }
                td { strong { (it.new) } @if let Some(how) = it.hidden_change() { " " small { (how) } } }
                td { span class={ "tag " (it.is_better().map_or("", |is| if is { "pass" } else { "fail" })) } { (it.judgement()) } }
            } } }
        } }
        p.note {
            (KEY_TO_MOVES)
            @if untold > 0 { " This leaves out " (counted(untold, "smaller change")) "." }
        }
    } }
}

pub(crate) fn answer<'a>(
    outcome: &'a Outcome,
    all: &'a [ExperimentView<'a>],
    findings: &[Finding<'_>],
    chart: &Markup,
) -> Markup {
    let (leading, lesser) = findings.split_at(findings.len().min(MOST_LEADING));
    let list = |some: &[Finding<'_>]| {
        html! { ul.findings { @for it in some.iter().take(MOST_FINDINGS) { (finding(it, Watch::ByCommand)) } } }
    };
    let rest = html! { @if !lesser.is_empty() {
        (list(lesser))
        @if lesser.len() > MOST_FINDINGS { p.note { "These are the first " (MOST_FINDINGS) "." } }
    } };
    html! {
        section #findings aria-label="The answer" {
            (conclusion(outcome, all))
            div.answer {
                div { (list(leading)) (fold(&counted(lesser.len(), "lesser finding"), false, &rest)) }
                div.lead { (chart) }
            }
        }
    }
}

/// One item of a list of findings. In a report, it leads to the part that shows it.
pub(crate) fn finding(finding: &Finding<'_>, watch: Watch) -> Markup {
    let (class, tag) = match finding.weight() {
        Weight::Flaw => ("failure", "Flaw"),
        Weight::Failure => ("failure", "Check"),
        Weight::Change => ("change", "Effect"),
        Weight::Concern => ("concern", "Look at"),
        Weight::Note => ("fact", "In short"),
    };
    let sentence = prose(&finding.text());
    html! {
        li class=(class) {
            span.tag { (tag) }
            div {
                @if watch == Watch::ByCommand { a href={ "#" (finding.anchor()) } { (sentence) } } @else { (sentence) " " }
                (watch.offer(finding.example.as_ref()))
            }
        }
    }
}
