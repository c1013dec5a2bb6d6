//! Aligned columns, and what goes in their cells.

use anstyle::Style;
use bottomwell_document::printable;
use comfy_table::{CellAlignment, Table, presets::NOTHING};

use crate::words::{Measured, plain};

/// A table with its first column to the left and the rest to the right. Empty if there are no rows.
pub fn text_table(header: &[&str], rows: &[Vec<String>]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut table = Table::new();
    table.load_style(NOTHING).set_header(header.iter().map(|cell| printable(cell)));
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        column.set_cell_alignment(if index == 0 { CellAlignment::Left } else { CellAlignment::Right });
    }
    let text = table.trim_fmt();
    let (header, body) = text.split_once('\n').unwrap_or_default();
    let dim = Style::new().dimmed();
    format!("{dim}{header}{dim:#}\n{body}\n")
}

/// A table under a line that says what it is; nothing if the table is empty.
pub(super) fn captioned(caption: &str, table: String) -> String {
    if table.is_empty() { table } else { format!("  {}\n{table}", printable(caption)) }
}

pub(super) fn or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "-".into())
}

/// `152.3 ±2.1`, to two digits of the margin.
pub(super) fn with_margin(figure: Measured) -> String {
    let Some((low, high)) = figure.interval else {
        return plain(figure.value);
    };
    if figure.value.abs() >= 1e12 {
        return plain(figure.value);
    }
    let half = (high - low) / 2.0;
    let places = if half > 0.0 { (1.0 - half.log10().floor()).clamp(0.0, 4.0) as usize } else { 0 };
    format!("{:.places$} ±{half:.places$}", figure.value)
}
