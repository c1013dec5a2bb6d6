//! `report.html`: one file, with no requests, under a size limit.

use bottomwell_document::Result;
use bottomwell_results::{Outcome, Sample};
use maud::{Markup, html};

use crate::{
    answer,
    checks::CheckGroup,
    data::ExperimentView,
    findings::{Finding, findings},
    rhythm::Rhythm,
    sections::{self, PageBudget, Part, ShownExperiment, Watch},
    shell::shell,
};

const MOST_BYTES: usize = 2_000_000;
/// Ever less generous, until the page fits.
const BUDGETS: [PageBudget; 7] = [
    PageBudget { variants: 50, sampled: Sample::VARIANTS },
    PageBudget { variants: 50, sampled: 1 },
    PageBudget { variants: 24, sampled: 1 },
    PageBudget { variants: 12, sampled: 1 },
    PageBudget { variants: 12, sampled: 0 },
    PageBudget { variants: 3, sampled: 0 },
    PageBudget { variants: 0, sampled: 0 },
];

/// Draws a result's report.
pub fn report_html(outcome: &Outcome) -> Result<String> {
    let all = ExperimentView::all(outcome);
    let findings = findings(outcome, &all);
    let mut page = String::new();
    for budget in BUDGETS {
        page = draw(outcome, &all, &findings, budget)?;
        if page.len() < MOST_BYTES {
            break;
        }
    }
    Ok(page)
}

fn draw<'a>(
    outcome: &'a Outcome,
    all: &'a [ExperimentView<'a>],
    findings: &[Finding<'_>],
    budget: PageBudget,
) -> Result<String> {
    let shown = ShownExperiment::all(outcome, all, budget);
    let title = answer::title(outcome, all);
    let checks = CheckGroup::all(outcome, all);
    let lead = match (Rhythm::of(outcome), answer::leading(all)) {
        (Some(rhythm), _) => sections::purchases(&rhythm),
        // What moved stands in place of a chart.
        _ if outcome.manifest.is_comparison => Markup::default(),
        (None, leading) => {
            let of_a_check = checks.iter().map(sections::check_chart).find(|chart| !chart.0.is_empty());
            of_a_check.or_else(|| Some(shown[leading?].lead())).unwrap_or_default()
        }
    };
    let parts: Vec<_> = shown.iter().map(|it| sections::parts(it, &lead)).collect::<Result<_>>()?;
    let changes = sections::changes(outcome, all);
    let body = html! {
        header {
            p.brand { "Bottomwell report" }
            h1 { (title) }
            p.note { "Played by modelled players, not people. Intervals are 95%." }
        }
        nav {
            a href="#findings" { "Answer" }
            @if !changes.0.is_empty() { a href="#changes" { "Changes" } }
            @if !checks.is_empty() { a href="#checks" { "Checks" } }
            (links(all, &parts))
            a href="#method" { "Method" }
        }
        main {
            (answer::answer(outcome, all, findings, &lead))
            (changes)
            @if !checks.is_empty() { section #checks { h2 { "Checks" } (sections::checks(&checks, Watch::ByCommand)) } }
            @for (data, parts) in all.iter().zip(&parts) { (experiment(data, parts, budget)) }
            (sections::method(&outcome.manifest))
        }
    };
    Ok(shell(&title, &body))
}

/// To each experiment, or to each part of the only one.
fn links(all: &[ExperimentView<'_>], parts: &[Vec<Part>]) -> Markup {
    html! {
        @if let ([data], [parts]) = (all, parts) {
            @for part in parts { a href={ "#" (data.anchor(part.id)) } { (part.title) } }
        } @else {
            @for data in all { a href={ "#" (data.anchor("top")) } { (heading(data)) } }
        }
    }
}

fn heading<'a>(data: &ExperimentView<'a>) -> &'a str {
    match data.experiment.name.as_str() {
        "" if data.is_audit() => "Audit",
        "" => "Results",
        name => name,
    }
}

fn experiment(data: &ExperimentView<'_>, parts: &[Part], budget: PageBudget) -> Markup {
    html! {
        section id=(data.anchor("top")) {
            h2 { (heading(data)) " " small { (data.size()) } }
            @if data.variants.len() > budget.variants {
                p.note {
                    "To keep this page small, charts by variant show the first " (budget.variants)
                    " of " (data.variants.len()) ". The tables have all."
                }
            }
            @for part in parts {
                details.part id=(data.anchor(part.id)) open[part.is_open] { summary { h3 { (part.title) } } (part.body) }
            }
        }
    }
}
