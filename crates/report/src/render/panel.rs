//! The workbench's answer to an edit.

use bottomwell_document::Result;
use bottomwell_results::Outcome;
use maud::html;

use super::html::{Html, fold, prose};
use crate::{
    subjects::{paybacks, report},
    view::{ResultView, Room},
};

/// What the workbench shows of a result.
#[derive(Clone, Debug)]
pub struct Panel {
    /// The answer's side of the page.
    pub html: String,
    /// For each skill's id, its payback in words.
    pub paybacks: Vec<(String, String)>,
}

/// Warnings are shown only once it has settled, as too few games give false ones.
pub fn panel(outcome: &Outcome, is_settled: bool) -> Result<Panel> {
    let result = ResultView::new(outcome, Room::page(8, 0));
    let report = report(&result)?;
    let draw = Html { is_served: true, on_top: &[] };
    let below = Html { on_top: &report.charts, ..draw };
    let page = html! {
        (draw.conclusion(&report))
        (draw.claims("checks", &report.checks))
        (draw.findings(&report))
        (draw.charts(&report.charts))
        @for chapter in report.chapters.iter().filter(|chapter| !chapter.size.is_empty()) {
            h3 { (chapter.title) " " small { (chapter.size) } }
            @for section in &chapter.sections {
                @if section.title.is_empty() { (below.section(section)) } @else { (fold(section.title, &below.section(section))) }
            }
        }
        @if is_settled { @for warning in &report.warnings { p.warning { (prose(warning)) } } }
        p.note { (report.caveat) }
    };
    Ok(Panel { html: page.into_string(), paybacks: paybacks(&result) })
}
