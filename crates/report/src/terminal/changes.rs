//! What each variant moved against its baseline.

use bottomwell_document::printable;

use super::{MOST_ROWS, left_out, table::text_table};
use crate::{
    data::ExperimentView,
    shift::Shift,
    words::{listed, signed},
};

/// With more comparisons than this, each gets a line rather than a table.
const MOST_TABLES: usize = 3;
const MOST_CHANGES: usize = 12;

pub(super) fn changes(data: &ExperimentView<'_>) -> String {
    let compared = data.compared();
    let mut text = String::new();
    for (variant, baseline) in compared.iter().take(MOST_ROWS) {
        let changes = Shift::all_sure(variant.figures);
        text += &format!("  {} against {}", variant.label, baseline.label);
        text += &if changes.is_empty() || compared.len() > MOST_TABLES {
            format!(": {}\n", in_a_line(&changes))
        } else {
            format!("; metrics not marked as changed are within noise\n{}", table(&changes))
        };
        for member in &variant.members {
            text += &format!("    for {}: {}\n", member.name, in_a_line(&Shift::all_sure(&member.figures)));
        }
    }
    text + &left_out(compared.len(), MOST_ROWS)
}

fn in_a_line(changes: &[Shift]) -> String {
    let moved = listed(changes.iter().map(|shift| format!("{} {}", shift.metric, shift.size())), 3);
    if moved.is_empty() { "nothing moved by more than noise".into() } else { printable(&moved).into() }
}

fn table(changes: &[Shift]) -> String {
    let row =
        |shift: &Shift| Some(vec![shift.metric.to_string(), shift.size(), shift.difference()?.spelt(signed)]);
    let rows: Vec<_> = changes.iter().take(MOST_CHANGES).filter_map(row).collect();
    text_table(&["changed", "by", "difference (95% interval)"], &rows)
        + &left_out(changes.len(), MOST_CHANGES)
}
