//! Tidy CSV, written and read back. No other code knows how a table is spelt.

mod read;
mod write;

pub(crate) use read::Reader;
pub use write::Csv;

/// The first characters that make a spreadsheet run a cell as a formula.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// The column that every table of variants starts with.
const VARIANT: &str = "variant";

/// Whether a text gets an apostrophe in front. One that only looks guarded does too, so that
/// reading can always take one off.
fn needs_guard(text: &str) -> bool {
    let is_number = text.starts_with('-') && text.parse::<f64>().is_ok_and(f64::is_finite);
    text.trim_start_matches('\'').starts_with(FORMULA) && !is_number
}

/// A cell's text without the apostrophe that keeps a spreadsheet from running it.
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}
