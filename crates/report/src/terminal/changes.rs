//! What each variant moved against its baseline.

use bottomwell_document::printable;

use super::{MOST_ROWS, left_out, table::text_table};
use crate::{
    change::{Change, changes_of},
    data::ExperimentView,
    words::{listed, signed},
};

/// With more comparisons than this, each gets a line rather than a table.
const MOST_TABLES: usize = 3;
const MOST_CHANGES: usize = 12;

pub(super) fn changes(data: &ExperimentView<'_>) -> String {
    let compared = data.compared();
    let mut text = String::new();
    for (variant, baseline) in compared.iter().take(MOST_ROWS) {
        let changes = changes_of(variant.figures);
        text += &format!("  {} against {}", variant.label, baseline.label);
        text += &if changes.is_empty() || compared.len() > MOST_TABLES {
            format!(": {}\n", in_a_line(&changes))
        } else {
            format!("; metrics not marked as changed are within noise\n{}", table(&changes))
        };
        for member in &variant.members {
            text += &format!("    for {}: {}\n", member.name, in_a_line(&changes_of(&member.figures)));
        }
    }
    text + &left_out(compared.len(), MOST_ROWS)
}

fn in_a_line(changes: &[Change]) -> String {
    let moved: Vec<_> = changes.iter().map(Change::in_words).collect();
    if moved.is_empty() {
        "nothing moved by more than noise".into()
    } else {
        printable(&listed(&moved, 3)).into()
    }
}

fn table(changes: &[Change]) -> String {
    let row = |change: &Change| vec![change.metric.clone(), change.size(), change.difference.spelt(signed)];
    let rows: Vec<_> = changes.iter().take(MOST_CHANGES).map(row).collect();
    text_table(&["changed", "by", "difference (95% interval)"], &rows)
        + &left_out(changes.len(), MOST_CHANGES)
}
