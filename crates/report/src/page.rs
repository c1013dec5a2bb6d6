//! `report.html`: one file, with no requests, under a size limit.

use bottomwell_document::Result;
use bottomwell_results::{Outcome, Sample};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    answer,
    data::ExperimentView,
    findings::{Finding, findings},
    sections::{self, PageBudget, Part, ShownExperiment},
};

const MOST_BYTES: usize = 2_000_000;
pub(crate) const NO_REQUESTS: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// Every page that Bottomwell has ever written has this in it.
pub const PAGE_MARK: &str = r#"<p class="brand">Bottomwell "#;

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

pub(crate) fn shell(title: &str, body: &Markup) -> String {
    shell_with(
        title,
        body,
        NO_REQUESTS,
        [include_str!("../web/viewer.css"), include_str!("../web/viewer.js")],
    )
}

/// A page with the styles and the script of charts, and a `style` and a `script` of its own.
pub(crate) fn shell_with(title: &str, body: &Markup, policy: &str, [style, script]: [&str; 2]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("../web/page.css"))) (PreEscaped(style)) }
            }
            body {
                (body)
                div #tip role="tooltip" aria-live="polite" hidden {}
                script type="module" { (PreEscaped(include_str!("../web/page.js"))) }
                script type="module" { (PreEscaped(script)) }
            }
        }
    };
    page.into_string()
}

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
    findings: &[Finding],
    budget: PageBudget,
) -> Result<String> {
    let shown = ShownExperiment::all(outcome, all, budget);
    let title = answer::title(outcome, all);
    let leading = answer::leading(all);
    let failing =
        sections::check_charts(&outcome.judged_checks(), all).into_iter().find(|(passes, _)| !passes);
    let lead = failing.map(|(_, chart)| chart).filter(|chart| !chart.0.is_empty());
    let lead = lead.or_else(|| leading.map(|index| shown[index].lead())).unwrap_or_default();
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
            @if !outcome.checks.is_empty() { a href="#checks" { "Checks" } }
            (links(all, &parts))
            a href="#method" { "Method" }
        }
        main {
            (answer::answer(outcome, leading.map(|index| &all[index]), findings, &lead))
            (changes)
            (sections::checks(outcome, all))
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
            @for data in all { a href={ "#" (data.anchor("top")) } { (data.experiment.name) } }
        }
    }
}

fn experiment(data: &ExperimentView<'_>, parts: &[Part], budget: PageBudget) -> Markup {
    let name = if data.experiment.name.is_empty() { "Results" } else { &data.experiment.name };
    html! {
        section id=(data.anchor("top")) {
            h2 { (name) " " small { (data.size()) } }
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
