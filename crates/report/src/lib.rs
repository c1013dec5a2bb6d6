//! Results as terminal text, JSON and one self-contained HTML page; and the replay viewer.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! Everything is drawn from a result's tables, so a page can always be drawn again.

mod change;
mod chart;
mod data;
mod findings;
mod json;
mod junit;
mod page;
mod sections;
mod terminal;
mod viewer;
mod words;

pub use json::summary_json;
pub use junit::{Case, CaseOutcome, checks_as_cases, junit};
pub use page::report_html;
pub use terminal::summary_text;
pub use viewer::viewer_html;
pub use words::{plain, signed};

/// The report's name in a result.
pub const REPORT_FILE: &str = "report.html";
