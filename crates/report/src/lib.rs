//! Results as terminal text, JUnit and one self-contained HTML page; the replay viewer; and the playtest.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! Everything is drawn from an [`Outcome`](bottomwell_results::Outcome) alone, so a page can always
//! be drawn again from its folder.

mod answer;
mod changes;
mod chart;
mod checks;
mod comparison;
mod conclusion;
mod data;
mod example;
mod findings;
mod game;
mod headlines;
mod junit;
mod markdown;
mod moved;
mod naming;
mod page;
mod playtest;
mod review;
mod rhythm;
mod sections;
mod shell;
mod shift;
mod standing;
mod terminal;
mod viewer;
mod well;
mod words;
mod workbench;

pub use changes::{NamedChange, named_changes};
pub use game::{PlayableDesign, game_html};
pub use junit::{Case, CaseOutcome, checks_as_cases, junit};
pub use markdown::summary_markdown;
pub use page::report_html;
pub use playtest::{playtest_html, playtest_text};
pub use shell::PAGE_MARK;
pub use terminal::{summary_text, text_table};
pub use viewer::{Showing, viewer_html};
pub use words::{listed, percent, plain, signed};
pub use workbench::{LATEST_STAGE, Panel, Shown, changes_html, numbers_html, panel, workbench_html};

/// The report's name in a result.
pub const REPORT_FILE: &str = "report.html";
