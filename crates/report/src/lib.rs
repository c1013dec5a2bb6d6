//! A result as terminal text, Markdown, JSON, one self-contained HTML page, the workbench's panel and JUnit.
//!
//! **This crate is internal to Bottomwell: its API is not promised.**
//!
//! Everything is drawn from an [`Outcome`](bottomwell_results::Outcome) alone, so a page can always be drawn again
//! from its folder. The work goes in four steps:
//!
//! 1. `view` arranges the outcome for reading, and names its variants.
//! 2. `moves` ranks what moved from each baseline to each variant.
//! 3. Each of the `subjects` builds its `claims`, and its tables and charts, which are `blocks`.
//! 4. `render` draws those blocks. It knows nothing of the game.

mod blocks;
mod chart;
mod claims;
mod moves;
mod render;
mod subjects;
mod view;
mod words;

pub use claims::ClaimKind;
pub use render::{
    Case, CaseOutcome, Listing, ListingTable, Panel, checks_as_cases, junit, panel, prose, report_html,
    summary_json, summary_markdown, summary_text, text_table,
};
pub use subjects::{NamedChange, lever_cells, named_changes, search_account, sentences_of_checks};
pub use words::{percent, plain, signed};

/// The report's name in a result.
pub const REPORT_FILE: &str = "report.html";
