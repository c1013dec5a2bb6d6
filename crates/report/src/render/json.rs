//! A result as JSON, for programs that drive the lab.

use bottomwell_document::Result;
use bottomwell_results::Outcome;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::{
    blocks::Chapter,
    subjects::report,
    view::{ResultView, Room},
};

/// Its tables, and every claim of the other outputs with its scope and its figures.
pub fn summary_json(outcome: &Outcome) -> Result<Json> {
    let report = report(&ResultView::new(outcome, Room::TEXT))?;
    let answer = report.conclusion.iter().flat_map(|it| it.sentences.iter().chain(&it.details));
    let tables = [&report.moves].into_iter().chain(report.chapters.iter().flat_map(Chapter::tables));
    let mut summary = outcome.to_json();
    summary["answer"] = json!(answer.collect_vec());
    summary["findings"] = json!(report.findings);
    summary["moves"] = json!(tables.flat_map(|table| &table.claims).collect_vec());
    summary["verdicts"] = json!(report.checks);
    Ok(summary)
}
