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
/// If no headline moved, so many other metrics are told.
const MOST_LESSER: usize = 3;

pub(super) fn changes(data: &ExperimentView<'_>) -> String {
    let compared = data.compared();
    let mut text = String::new();
    for (variant, baseline) in compared.iter().take(MOST_ROWS) {
        let changes = worth_telling(data, variant.figures);
        text += &format!("  {} against {}", variant.brief, baseline.brief);
        text += &if changes.is_empty() {
            format!(
                ": {}\n",
                too_few(data, variant.figures).unwrap_or_else(|| "nothing moved by more than noise".into())
            )
        } else if compared.len() > MOST_TABLES {
            let chief =
                changes.iter().take(MOST_LESSER).map(|shift| format!("{} {}", shift.metric, shift.size()));
            format!(", chiefly: {}\n", printable(&listed(chief, MOST_LESSER)))
        } else {
            let doubt =
                too_few(data, variant.figures).map(|words| format!("  Of the rest, there are {words}.\n"));
            format!(
                "; the chief figures that moved by more than noise\n{}{}",
                table(&changes),
                doubt.unwrap_or_default()
            )
        };
    }
    text + &left_out(compared.len(), MOST_ROWS)
}

/// The headlines that surely moved or, if there are none, a few of whatever else did.
fn worth_telling(data: &ExperimentView<'_>, figures: &Figures) -> Vec<Shift> {
    let headlines = data.must_be_steady();
    let (chief, mut lesser): (Vec<_>, Vec<_>) =
        Shift::all_sure(figures).into_iter().partition(|shift| headlines.contains(&shift.metric));
    lesser.truncate(MOST_LESSER);
    if chief.is_empty() { lesser } else { chief }
}

fn too_few(data: &ExperimentView<'_>, figures: &Figures) -> Option<String> {
    let shift = Shift::first_unsettled(&data.must_be_steady(), figures)?;
    Some(format!("too few {} to tell{}", data.units(), printable(&shift.doubt(&shift.metric.to_string()))))
}

fn table(changes: &[Shift]) -> String {
    let row = |shift: &Shift| {
        let spell = |by: f64| signed(if shift.metric.is_share() { 100.0 * by } else { by });
        Some(vec![shift.metric.to_string(), shift.size(), shift.difference()?.spelt(spell)])
    };
    text_table(
        &["changed", "by", "difference (95% interval)"],
        &changes.iter().filter_map(row).collect::<Vec<_>>(),
    )
}
