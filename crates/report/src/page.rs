//! `report.html`: one file, with no requests, under a size limit.

use std::collections::HashMap;

use bottomwell_document::Result;
use bottomwell_results::{Outcome, Sample};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    data::Data,
    findings::{Finding, Weight, findings},
    sections::{self, Part, Room},
    words::shortened,
};

const MOST_BYTES: usize = 2_000_000;
const MOST_FINDINGS: usize = 30;
const NO_REQUESTS: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// Every page that Bottomwell has ever written has this in it.
pub const PAGE_MARK: &str = r#"<p class="brand">Bottomwell "#;

/// Ever less generous, until the page fits.
const ROOMS: [Room; 7] = [
    Room { variants: 50, sampled: Sample::VARIANTS },
    Room { variants: 50, sampled: 1 },
    Room { variants: 24, sampled: 1 },
    Room { variants: 12, sampled: 1 },
    Room { variants: 12, sampled: 0 },
    Room { variants: 3, sampled: 0 },
    Room { variants: 0, sampled: 0 },
];

pub(crate) fn shell(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(NO_REQUESTS);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("../web/page.css"))) }
            }
            body {
                (body)
                div #tip role="tooltip" hidden {}
                script type="module" { (PreEscaped(include_str!("../web/page.js"))) }
                script type="module" { (PreEscaped(include_str!("../web/viewer.js"))) }
            }
        }
    };
    page.into_string()
}

/// Draws a result's report.
pub fn report_html(outcome: &Outcome) -> Result<String> {
    let all = Data::all(outcome);
    let findings = findings(outcome, &all);
    let mut page = String::new();
    for room in ROOMS {
        page = draw(outcome, &all, &findings, room)?;
        if page.len() < MOST_BYTES {
            break;
        }
    }
    Ok(page)
}

fn draw(outcome: &Outcome, all: &[Data<'_>], findings: &[Finding], room: Room) -> Result<String> {
    let mut colors = HashMap::new();
    for variant in all.iter().flat_map(|data| data.variants.iter().take(room.variants)) {
        let next = colors.len();
        colors.entry(variant.label.as_str()).or_insert(next);
    }
    let parts: Vec<_> =
        all.iter().map(|data| sections::experiment(data, &colors, room)).collect::<Result<_>>()?;
    let title = shortened(&outcome.manifest.title, 200);
    let body = html! {
        header {
            p.brand { "Bottomwell report" }
            h1 { (title) }
            p.note { "Played by modelled players, not people. Intervals are 95%." }
            nav {
                @if !outcome.checks.is_empty() { a href="#checks" { "Checks" } }
                (links(all, &parts))
                a href="#method" { "Method" }
            }
        }
        main {
            (list_of(findings))
            (sections::checks(&outcome.checks))
            @for (data, parts) in all.iter().zip(&parts) { (experiment(data, parts, room)) }
            (sections::method(&outcome.manifest))
        }
    };
    Ok(shell(&title, &body))
}

/// To each experiment, or to each part of the only one.
fn links(all: &[Data<'_>], parts: &[Vec<Part>]) -> Markup {
    html! {
        @if let ([data], [parts]) = (all, parts) {
            @for part in parts { a href={ "#" (data.anchor(part.id)) } { (part.title) } }
        } @else {
            @for data in all { a href={ "#" (data.anchor("top")) } { (data.experiment.name) } }
        }
    }
}

fn list_of(findings: &[Finding]) -> Markup {
    let class_and_tag = |weight| match weight {
        Weight::Failure => ("failure", "Check"),
        Weight::Concern => ("concern", "Look at"),
        Weight::Change => ("change", "Effect"),
        Weight::Note => ("fact", "In short"),
    };
    html! {
        section #findings {
            h2 { "Findings" }
            ul.findings {
                @for finding in findings.iter().take(MOST_FINDINGS) {
                    @let (class, tag) = class_and_tag(finding.weight);
                    li class=(class) {
                        span.tag { (tag) }
                        a href={ "#" (finding.anchor) } { (shortened(&finding.text, 1000)) }
                    }
                }
            }
            @if findings.is_empty() { p { "Nothing stands out." } }
            @if findings.len() > MOST_FINDINGS {
                p.note { (findings.len() - MOST_FINDINGS) " lesser findings are left out." }
            }
        }
    }
}

fn experiment(data: &Data<'_>, parts: &[Part], room: Room) -> Markup {
    let name = if data.experiment.name.is_empty() { "Results" } else { &data.experiment.name };
    html! {
        section id=(data.anchor("top")) {
            h2 { (name) " " small { (data.size()) } }
            @if data.variants.len() > room.variants {
                p.note {
                    "To keep this page small, charts by variant show the first " (room.variants)
                    " of " (data.variants.len()) ". The tables have all."
                }
            }
            @for part in parts {
                section.part id=(data.anchor(part.id)) { h3 { (part.title) } (part.body) }
            }
        }
    }
}
