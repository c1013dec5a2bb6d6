//! `report.html`: one file, with no requests, under a size limit.

use std::collections::HashMap;

use bottomwell_document::Result;
use bottomwell_results::{Results, Table};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    data::{Data, MOST_SHOWN},
    findings::{Finding, Weight, findings},
    sections::{self, Room},
};

const MOST_BYTES: usize = 2_000_000;
const MOST_FINDINGS: usize = 30;

/// Ever less generous, until the page fits.
const ROOMS: [Room; 7] = [
    Room { variants: MOST_SHOWN, sampled: 4 },
    Room { variants: MOST_SHOWN, sampled: 1 },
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
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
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

/// Draws a result's report from its tables.
pub fn report_html(results: &Results) -> Result<String> {
    let (all, checks) = (Data::all(results)?, results.table("checks.csv")?);
    let findings = findings(&results.manifest, &all, &checks);
    let mut page = String::new();
    for room in ROOMS {
        page = draw(results, &all, &checks, &findings, room)?;
        if page.len() < MOST_BYTES {
            break;
        }
    }
    Ok(page)
}

fn draw(
    results: &Results,
    all: &[Data<'_>],
    checks: &Table,
    findings: &[Finding],
    room: Room,
) -> Result<String> {
    let manifest = &results.manifest;
    let mut colors = HashMap::new();
    for label in all.iter().flat_map(|data| data.labels.iter().take(room.variants)) {
        let next = colors.len();
        colors.entry(label.as_str()).or_insert(next);
    }
    let experiments =
        all.iter().map(|data| sections::experiment(data, &colors, room)).collect::<Result<Vec<_>>>()?;
    let title = crate::words::shortened(&manifest.title, 200);
    let kind = |weight| match weight {
        Weight::Failure => ("failure", "Check"),
        Weight::Concern => ("concern", "Look at"),
        Weight::Change => ("change", "Effect"),
        Weight::Note => ("fact", "In short"),
    };
    let body = html! {
        header {
            p.brand { "Bottomwell report" }
            h1 { (title) }
            p.note { "Played by modelled players, not people. Intervals are 95%." }
            nav {
                @if !checks.is_empty() { a href="#checks" { "Checks" } }
                @for (data, parts) in all.iter().zip(&experiments) {
                    @if all.len() > 1 { a href={ "#" (data.anchor("top")) } { (data.experiment.name) } }
                    @else { @for part in parts { a href={ "#" (data.anchor(part.id)) } { (part.title) } } }
                }
                a href="#method" { "Method" }
            }
        }
        main {
            section #findings {
                h2 { "Findings" }
                ul.findings {
                    @for finding in findings.iter().take(MOST_FINDINGS) {
                        @let (class, word) = kind(finding.weight);
                        li class=(class) { span.tag { (word) } a href={ "#" (finding.anchor) } { (crate::words::shortened(&finding.text, 1000)) } }
                    }
                }
                @if findings.is_empty() { p { "Nothing stands out." } }
                @if findings.len() > MOST_FINDINGS { p.note { (findings.len() - MOST_FINDINGS) " lesser findings are left out." } }
            }
            (sections::checks(checks))
            @for (data, parts) in all.iter().zip(&experiments) {
                section id=(data.anchor("top")) {
                    h2 { @if data.experiment.name.is_empty() { "Results" } @else { (data.experiment.name) } " " small { (data.size()) } }
                    @if data.labels.len() > room.variants {
                        p.note { "To keep this page small, charts by variant show the first " (room.variants) " of " (data.labels.len()) ". The tables have all." }
                    }
                    @for part in parts { section.part id=(data.anchor(part.id)) { h3 { (part.title) } (part.body) } }
                }
            }
            (sections::method(manifest))
        }
    };
    Ok(shell(&title, &body))
}
