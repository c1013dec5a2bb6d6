//! A table for each variant whose skills were valued, or whose numbers were nudged.

use bottomwell_results::{
    decimal,
    rows::{Sensitivity, SkillValue},
};

use super::{
    MOST_ROWS, left_out,
    table::{captioned, or_dash, text_table, with_margin},
};
use crate::{
    data::{Data, Figure, Variant, known},
    words::plain,
};

fn for_each_variant(data: &Data<'_>, table: impl Fn(&Variant<'_>) -> Option<String>) -> String {
    let tables: Vec<_> = data.variants.iter().take(MOST_ROWS).filter_map(table).collect();
    if tables.is_empty() {
        String::new()
    } else {
        tables.join("\n") + &left_out(data.variants.len(), MOST_ROWS)
    }
}

pub(super) fn skills(data: &Data<'_>) -> String {
    const HEADER: [&str; 8] = ["skill", "cost", "bought first", "payback", "", "bought last", "payback", ""];
    let row = |contexts: &[&SkillValue]| {
        let mut cells = vec![contexts[0].skill.clone(), contexts[0].cost.to_string()];
        for value in contexts {
            cells.push(or_dash(Figure::of(value.gain).map(with_margin)));
            cells.push(or_dash(known(value.payback_runs).map(plain)));
            cells.push(value.verdict.name().into());
        }
        cells
    };
    for_each_variant(data, |variant| {
        let rows: Vec<_> = variant.skill_values().chunk_by(|a, b| a.skill == b.skill).map(row).collect();
        let caption = format!("{}: repeat money gained in a run, and payback in runs", variant.label);
        (!rows.is_empty()).then(|| captioned(&caption, text_table(&HEADER, &rows)))
    })
}

pub(super) fn sensitivity(data: &Data<'_>) -> String {
    const HEADER: [&str; 7] = ["key", "now", "down to", "effect", "up to", "effect", ""];
    let row = |row: &Sensitivity| {
        let mut cells = vec![row.key.clone(), decimal(row.value)];
        for nudge in [row.down, row.up] {
            cells.push(known(nudge.value).map(decimal).unwrap_or_default());
            cells.push(or_dash(Figure::of(nudge.difference).map(with_margin)));
        }
        cells.push(if row.changed == Some(true) { "" } else { "noise" }.into());
        cells
    };
    for_each_variant(data, |variant| {
        let all = &variant.figures.sensitivity;
        let first = all.first()?;
        let base = or_dash(known(first.base).map(plain));
        let caption = format!("{}: effects on {}, which is {base}", variant.label, first.metric);
        let rows: Vec<_> = all.iter().take(MOST_ROWS).map(row).collect();
        Some(captioned(&caption, text_table(&HEADER, &rows) + &left_out(all.len(), MOST_ROWS)))
    })
}
