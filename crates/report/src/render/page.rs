//! `report.html`: one file, with no requests, under a size limit.

use bottomwell_document::Result;
use bottomwell_pages::shell;
use bottomwell_results::{Outcome, Sample};
use maud::{Markup, html};

use super::html::{Html, figure};
use crate::{
    blocks::{Chapter, Report},
    subjects::report,
    view::{ResultView, Room},
};

const MAX_BYTES: usize = 2_000_000;
/// Ever less generous, until the page fits.
const ROOMS: [Room; 7] = [
    Room::page(50, Sample::VARIANTS),
    Room::page(50, 1),
    Room::page(24, 1),
    Room::page(12, 1),
    Room::page(12, 0),
    Room::page(3, 0),
    Room::page(0, 0),
];

/// Draws a result's report.
pub fn report_html(outcome: &Outcome) -> Result<String> {
    let mut page = String::new();
    for room in ROOMS {
        page = draw(&report(&ResultView::new(outcome, room))?);
        if page.len() < MAX_BYTES {
            break;
        }
    }
    Ok(page)
}

fn draw(report: &Report) -> String {
    // What moved stands in place of a chart.
    let on_top = if report.moves.is_empty() { report.charts.get(..1).unwrap_or_default() } else { &[] };
    let draw = Html { is_served: false, on_top };
    let body = html! {
        header { p.brand { "Bottomwell report" } h1 { (report.title) } p.note { (report.caveat) } }
        nav {
            a href="#findings" { "Answer" }
            @if !report.checks.is_empty() { a href="#checks" { "Checks" } }
            (links(&report.chapters))
        }
        main {
            section #findings aria-label="The answer" {
                (draw.conclusion(report))
                div.answer { div { (draw.findings(report)) } div.lead { @for chart in on_top { (figure(chart)) } } }
            }
            @if !report.checks.is_empty() { section #checks { h2 { "Checks" } (draw.claims("checks", &report.checks)) } }
            @for own in &report.chapters { (chapter(own, draw)) }
        }
    };
    shell(&report.title, &body)
}

/// To each chapter or, if only one has sections with titles, to each of those.
fn links(chapters: &[Chapter]) -> Markup {
    let is_divided = |chapter: &Chapter| chapter.sections.iter().any(|section| !section.title.is_empty());
    let divided = chapters.iter().filter(|chapter| is_divided(chapter)).count();
    html! { @for chapter in chapters {
        @if divided == 1 && is_divided(chapter) {
            @for section in chapter.sections.iter().filter(|section| !section.title.is_empty()) {
                a href={ "#" (section.anchor) } { (section.title) }
            }
        } @else {
            a href={ "#" (chapter.anchor) } { (chapter.title) }
        }
    } }
}

fn chapter(chapter: &Chapter, draw: Html<'_>) -> Markup {
    html! { section id=(chapter.anchor) {
        h2 { (chapter.title) " " small { (chapter.size) } }
        @for section in &chapter.sections { @if section.title.is_empty() {
            (draw.section(section))
        } @else {
            details.part id=(section.anchor) open[!section.is_folded] {
                summary { h3 { (section.title) } }
                (draw.section(section))
            }
        } }
    } }
}
