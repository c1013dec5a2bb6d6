//! Exploits, orders of purchases and dead ends.

use bottomwell_document::shell_line;
use bottomwell_results::{
    Kind,
    rows::{Exploit, Order, TacticVerdict},
};
use maud::{Markup, html};

use super::{ShownExperiment, Watch, command, summary::cell};
use crate::{
    chart::{Axis, Dot, dots, figure},
    data::VariantView,
    findings::{order_in_words, tactic_in_words},
    words::{Measured, capitalised, plain},
};

/// The class of a tactic's verdict, which has the colour of a check's.
fn class_of(row: &Exploit) -> &'static str {
    match row.verdict {
        TacticVerdict::Exploit => "fail",
        TacticVerdict::Unclear => "unclear",
        TacticVerdict::Fine => "pass",
    }
}

/// Every tactic at the stage, and in the variant, at which one does best.
pub(super) fn lead(shown: &ShownExperiment<'_>) -> Markup {
    let judged = shown.variants.iter().filter(|variant| !variant.is_old_side());
    let bests = judged.filter_map(|variant| Some((variant, Exploit::best_of(&variant.figures.exploits)?)));
    let Some((variant, best)) = bests.min_by(|a, b| a.1.cmp_best_first(b.1)) else {
        return Markup::default();
    };
    let dot = |row: &Exploit| {
        let dot = shown.dot(&row.tactic.name().replace('_', " "), variant, Measured::of(row.income_per_min)?);
        Some(Dot { class: class_of(row).into(), before: Some(row.honest_per_min), ..dot })
    };
    let mut all: Vec<_> =
        variant.figures.exploits.iter().filter(|row| row.run == best.run).filter_map(dot).collect();
    all.sort_by(|a, b| b.figure.value.total_cmp(&a.figure.value));
    figure(
        &format!("Tactics in run {}: {}", best.run, variant.name),
        "A ring is honest play on the same seeds. An exploit surely earns over 1.1 times that.",
        &shown.source("exploits", "income_per_min", &format!("run={}", best.run)),
        dots(Axis::new("income a minute"), &all),
    )
}

pub(super) fn exploits(shown: &ShownExperiment<'_>) -> Markup {
    let audited: Vec<_> =
        shown.variants.iter().filter(|variant| !variant.figures.exploits.is_empty()).collect();
    html! {
        @if shown.data.experiment.kind.is_quick_audit() && !audited.is_empty() {
            p.note { "This was a quick search, which leaves a tactic unclear unless it looks like an exploit. " code { "bottomwell audit" } " settles them." }
        }
        @for variant in audited {
            h4 { "Each exploit, and the best tactic at each stage: " (variant.name) }
            (tactics(variant, &variant.figures.exploits.chunk_by(|a, b| a.run == b.run).flat_map(worth_telling).collect::<Vec<_>>()))
        }
    }
}

/// The exploits among the tactics of one stage, or else the best of them.
fn worth_telling(stage: &[Exploit]) -> Vec<&Exploit> {
    let exploits: Vec<_> = stage.iter().filter(|row| row.verdict == TacticVerdict::Exploit).collect();
    if exploits.is_empty() { Vec::from_iter(Exploit::best_of(stage)) } else { exploits }
}

fn tactics<'a>(variant: &'a VariantView<'a>, rows: &[&'a Exploit]) -> Markup {
    html! { div.scroll { table.means {
        thead { tr { @for heading in ["Tactic", "Run", "Skills", "Income a minute", "Honest", "Advantage", "Verdict"] { th { (heading) } } } }
        tbody { @for row in rows { tr {
            th {
                (capitalised(&tactic_in_words(row, variant.names())))
                @if row.verdict != TacticVerdict::Fine && !row.keys.is_empty() { small { "through " (row.keys) } }
                (Watch::ByCommand.offer(variant.example_of_exploit(row).as_ref()))
            }
            td { (row.run) }
            td { (row.skills_owned) }
            (cell(Measured::of(row.income_per_min), plain))
            td { (plain(row.honest_per_min)) }
            (cell(Measured::of(row.advantage), |times| format!("{}×", plain(times))))
            td { span class={ "tag " (class_of(row)) } { (row.verdict.name()) } }
        } } }
    } } }
}

pub(super) fn orders(shown: &ShownExperiment<'_>) -> Markup {
    let Kind::Audit { goal, .. } = &shown.data.experiment.kind else { return Markup::default() };
    shown.each_alone(|variant| {
        let all = &variant.figures.orders;
        let Some(first) = all.first().filter(|_| variant.figures.has_orders()) else { return Vec::new() };
        let dot = |order: &Order| Some(shown.dot(&order.kind, variant, Measured::of(order.value)?));
        let axis = match goal {
            Some(goal) => format!("minutes to {goal}, at most {}", plain(first.minutes)),
            None => format!("money earned in {} minutes", plain(first.minutes)),
        };
        let chart = dots(Axis::new(&axis), &all.iter().filter_map(dot).collect::<Vec<_>>());
        let lists = html! { figure.lone {
            @for order in all.iter().filter(|order| [Order::BEST, Order::WORST].contains(&&*order.kind)) {
                h4 { "The " (order.kind) " order" }
                p { (capitalised(&order_in_words(order, variant, 12))) "." }
                details.game { summary { "As a policy" } (command(&format!("--policy={}", shell_line(std::slice::from_ref(&order.policy))))) }
            }
            @for row in &variant.figures.needed {
                p.note {
                    "It needs " (shown.data.name_of("skills", &row.skill)) ": the best order does "
                    (plain(row.advantage.value)) " times as well as the best found without it."
                }
            }
        } };
        vec![figure(&format!("Orders of purchases: {}", variant.name), "", &shown.source("orders", "value", ""), chart), lists]
    })
}

pub(super) fn dead_ends(shown: &ShownExperiment<'_>) -> Markup {
    let stuck: Vec<_> =
        shown.variants.iter().filter(|variant| !variant.figures.dead_ends.is_empty()).collect();
    html! { @if !stuck.is_empty() { div.scroll { table {
        thead { tr { th { "Variant" } th { "Out of reach" } th { "Why" } } }
        tbody { @for variant in stuck { @for row in &variant.figures.dead_ends { tr {
            td { (variant.name) }
            th { (shown.data.name_of(&format!("{}s", row.kind.name()), &row.id)) small { (row.kind.name()) } }
            td { (capitalised(&row.cause)) "." }
        } } } }
    } } } }
}
