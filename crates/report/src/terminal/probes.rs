//! A table for each variant whose skills were valued, or whose numbers were nudged.

use bottomwell_results::{
    decimal,
    rows::{Context, Sensitivity, SkillValue},
};

use super::{
    MOST_ROWS, left_out,
    table::{captioned, or_dash, text_table, with_margin},
};
use crate::{
    data::{ExperimentView, VariantView},
    review::{payback, unbought_note},
    standing::Standing,
    words::{Measured, known, plain},
};

pub(super) fn for_each_variant(
    data: &ExperimentView<'_>,
    table: impl Fn(&VariantView<'_>) -> Option<String>,
) -> String {
    let tables: Vec<_> = data.variants.iter().take(MOST_ROWS).filter_map(table).collect();
    if tables.is_empty() {
        String::new()
    } else {
        tables.join("\n") + &left_out(data.variants.len(), MOST_ROWS)
    }
}

pub(super) fn skills(data: &ExperimentView<'_>) -> String {
    // An audit names its traps among its findings.
    if data.is_audit() {
        return String::new();
    }
    for_each_variant(data, |variant| {
        let values = variant.skill_values();
        let judged = variant.judged_values();
        let others: Vec<_> = Context::ALL
            .iter()
            .filter(|&&it| {
                it != judged.first().map_or(it, |row| row.context)
                    && values.iter().any(|row| row.context == it)
            })
            .collect();
        let row = |value: &&SkillValue| {
            let gain = |value: &SkillValue| or_dash(Measured::of(value.gain).map(with_margin));
            let mut cells =
                vec![value.skill.clone(), value.cost.to_string(), gain(value), payback(Some(value))];
            for &&context in &others {
                cells.push(or_dash(
                    values
                        .iter()
                        .find(|it| it.skill == value.skill && it.context == context)
                        .map(|it| gain(it)),
                ));
            }
            cells.push(remark(value));
            cells
        };
        let place =
            if judged.first()?.context == Context::Career { "where careers buy it" } else { "bought first" };
        let caption =
            format!("{}: the gain in {}, and the payback, {place}", variant.brief, variant.skill_metric().1);
        let others: Vec<_> = others.iter().map(|context| format!("gain if {}", context.name())).collect();
        let header: Vec<_> = ["skill", "cost", "gain", "payback"]
            .into_iter()
            .chain(others.iter().map(String::as_str))
            .chain([""])
            .collect();
        let rows: Vec<_> = judged.iter().filter(|value| value.purchases != Some(0)).map(row).collect();
        let note = unbought_note(judged.len() - rows.len());
        Some(captioned(
            &caption,
            text_table(&header, &rows) + &if note.is_empty() { note } else { format!("  {note}\n") },
        ))
    })
}

fn remark(value: &SkillValue) -> String {
    match Measured::of(value.runs_saved).filter(|saved| saved.value != 0.0) {
        _ if !value.counted_with.is_empty() => format!("counted with {}", value.counted_with),
        Some(saved) => format!("saves {} runs at walls", with_margin(saved)),
        None => String::new(),
    }
}

pub(super) fn sensitivity(data: &ExperimentView<'_>) -> String {
    const HEADER: [&str; 7] = ["key", "now", "down to", "effect", "up to", "effect", ""];
    let row = |row: &Sensitivity| {
        let mut cells = vec![row.key.clone(), decimal(row.value)];
        for nudge in [row.down, row.up] {
            cells.push(known(nudge.value).map(decimal).unwrap_or_default());
            cells.push(or_dash(Measured::of(nudge.difference).map(with_margin)));
        }
        let remark = match data.standing_of(row) {
            Standing::Changed => "",
            Standing::Steady => "noise",
            Standing::Unsettled => "too few to tell",
        };
        cells.push(remark.into());
        cells
    };
    for_each_variant(data, |variant| {
        let all = &variant.figures.sensitivity;
        let first = all.first()?;
        let base = or_dash(known(first.base).map(plain));
        let caption = format!("{}: effects on {}, which is {base}", variant.brief, first.metric);
        let rows: Vec<_> = all.iter().take(MOST_ROWS).map(row).collect();
        Some(captioned(&caption, text_table(&HEADER, &rows) + &left_out(all.len(), MOST_ROWS)))
    })
}
