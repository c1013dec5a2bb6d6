//! The numbers with the largest effects.

use bottomwell_results::{KeyName, Metric, decimal, key_name};
use maud::{Markup, html};

use super::ShownExperiment;
use crate::{
    chart::{Axis, Dot, dots, figure},
    data::VariantView,
    words::{Measured, capitalised},
};

const MOST_KEYS: usize = 8;

/// Each variant's chart, or the way to it if it is `on_top` of the page.
pub(super) fn sensitivity(shown: &ShownExperiment<'_>, on_top: &Markup) -> Markup {
    let unless_on_top = |chart: Markup| {
        if chart.0 == on_top.0 {
            html! { p.note { a href="#findings" { "Its chart is at the top." } } }
        } else {
            chart
        }
    };
    shown.each_alone(|variant| Vec::from_iter(nudges(shown, variant).map(unless_on_top)))
}

pub(super) fn nudges(shown: &ShownExperiment<'_>, variant: &VariantView<'_>) -> Option<Markup> {
    let rows = &variant.figures.sensitivity;
    let names = &shown.data.experiment.data;
    let metric = variant.label_of_named(&rows.first()?.metric);
    let mut all = Vec::new();
    for row in rows.iter().take(MOST_KEYS) {
        for nudge in [row.down, row.up] {
            let Some(difference) = Measured::of(nudge.difference) else { continue };
            let to = KeyName::of(names, &row.key).value(&decimal(nudge.value));
            let name =
                format!("{}\nfrom {} to {to}", capitalised(&key_name(names, &row.key)), decimal(row.value));
            all.push(Dot { faint: row.changed != Some(true), ..shown.dot(&name, variant, difference) });
        }
    }
    let is_share = rows[0].metric.parse().is_ok_and(|it: Metric| it.is_share());
    let title = format!("difference in {metric}{}", if is_share { ", in points" } else { "" });
    let axis = if is_share { Axis::share(&title) } else { Axis::new(&title) };
    Some(figure(
        &format!("What moves {metric}: {}", variant.name),
        &format!(
            "The {} of {} numbers with the largest effects, each nudged down and up. Hollow dots may be noise.",
            rows.len().min(MOST_KEYS),
            rows.len()
        ),
        &shown.source("sensitivity", "", ""),
        dots(axis.signed(), &all),
    ))
}
