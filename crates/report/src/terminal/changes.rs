//! What each variant moved against its baseline.

use bottomwell_document::printable;
use bottomwell_results::Figures;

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
        text += &format!("  {} against {}", variant.brief, baseline.brief);
        text += &if changes.is_empty() || compared.len() > MOST_TABLES {
            format!(": {}\n", in_a_line(data, variant.figures))
        } else {
            let doubt =
                too_few(data, variant.figures).map(|words| format!("  Of the rest, there are {words}.\n"));
            format!("; these moved by more than noise\n{}{}", table(&changes), doubt.unwrap_or_default())
        };
        for member in &variant.members {
            text += &format!("    for {}: {}\n", member.name, in_a_line(data, &member.figures));
        }
    }
    text + &left_out(compared.len(), MOST_ROWS)
}

fn in_a_line(data: &ExperimentView<'_>, figures: &Figures) -> String {
    let moved =
        listed(Shift::all_sure(figures).iter().map(|shift| format!("{} {}", shift.metric, shift.size())), 3);
    if moved.is_empty() {
        too_few(data, figures).unwrap_or_else(|| "nothing moved by more than noise".into())
    } else {
        printable(&moved).into()
    }
}

fn too_few(data: &ExperimentView<'_>, figures: &Figures) -> Option<String> {
    let shift = Shift::first_unsettled(&data.must_be_steady(), figures)?;
    Some(format!("too few {} to tell{}", data.units(), printable(&shift.doubt(&shift.metric.to_string()))))
}

fn table(changes: &[Shift]) -> String {
    let row =
        |shift: &Shift| Some(vec![shift.metric.to_string(), shift.size(), shift.difference()?.spelt(signed)]);
    let rows: Vec<_> = changes.iter().take(MOST_CHANGES).filter_map(row).collect();
    text_table(&["changed", "by", "difference (95% interval)"], &rows)
        + &left_out(changes.len(), MOST_CHANGES)
}
