//! The tables of an audit.

use bottomwell_results::{Kind, rows::Exploit};

use super::{
    probes::for_each_variant,
    table::{captioned, or_dash, text_table, with_margin},
};
use crate::{
    data::ExperimentView,
    findings::tactic_in_words,
    words::{Measured, plain},
};

/// The best tactic at each stage.
pub(super) fn tactics(data: &ExperimentView<'_>) -> String {
    for_each_variant(data, |variant| {
        let row = |best: &Exploit| {
            vec![
                tactic_in_words(best, variant.names()),
                best.run.to_string(),
                best.skills_owned.to_string(),
                plain(best.income_per_min.value),
                plain(best.honest_per_min),
                or_dash(Measured::of(best.advantage).map(with_margin)),
                best.verdict.name().into(),
            ]
        };
        let rows: Vec<_> = variant
            .figures
            .exploits
            .chunk_by(|a, b| a.run == b.run)
            .filter_map(Exploit::best_of)
            .map(row)
            .collect();
        let header = ["tactic", "run", "skills", "income/min", "honest", "advantage", "verdict"];
        let caption = format!("{}: the best tactic at each stage", variant.brief);
        (!rows.is_empty()).then(|| captioned(&caption, text_table(&header, &rows)))
    })
}

pub(super) fn orders(data: &ExperimentView<'_>) -> String {
    let Kind::Audit { goal, .. } = &data.experiment.kind else { return String::new() };
    for_each_variant(data, |variant| {
        let minutes = plain(variant.figures.orders.first().filter(|_| variant.figures.has_orders())?.minutes);
        let value =
            goal.as_ref().map_or(format!("earned in {minutes} min"), |goal| format!("minutes to {goal}"));
        let rows: Vec<_> = (variant.figures.orders.iter())
            .map(|order| {
                let figures =
                    [order.value, order.advantage].map(|it| or_dash(Measured::of(it).map(with_margin)));
                [order.kind.clone()].into_iter().chain(figures).collect()
            })
            .collect();
        let caption = format!("{}: orders of purchases", variant.brief);
        Some(captioned(&caption, text_table(&["order", &value, "advantage"], &rows)))
    })
}
