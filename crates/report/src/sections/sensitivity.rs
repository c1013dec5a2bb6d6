//! The numbers with the largest effects.

use bottomwell_results::{decimal, key_name};
use maud::Markup;

use super::ShownExperiment;
use crate::{
    chart::{Axis, Dot, dots, figure},
    data::VariantView,
    words::Measured,
};

const MOST_KEYS: usize = 15;

pub(super) fn sensitivity(shown: &ShownExperiment<'_>) -> Markup {
    shown.each_alone(|variant| Vec::from_iter(nudges(shown, variant)))
}

pub(super) fn nudges(shown: &ShownExperiment<'_>, variant: &VariantView<'_>) -> Option<Markup> {
    let rows = &variant.figures.sensitivity;
    let names = &shown.data.experiment.data;
    let metric = variant.label_of_named(&rows.first()?.metric);
    let mut all = Vec::new();
    for row in rows.iter().take(MOST_KEYS) {
        for (nudge, arrow) in [(row.down, "↓"), (row.up, "↑")] {
            let Some(difference) = Measured::of(nudge.difference) else { continue };
            let name = format!("{} {arrow} {}", key_name(names, &row.key), decimal(nudge.value));
            all.push(Dot { faint: row.changed != Some(true), ..shown.dot(&name, variant, difference) });
        }
    }
    Some(figure(
        &format!("What moves {metric}: {}", variant.name),
        &format!(
            "The {} of {} numbers with the largest effects, each nudged down and up. Hollow dots may be noise.",
            rows.len().min(MOST_KEYS),
            rows.len()
        ),
        &shown.source("sensitivity", "", ""),
        dots(Axis::new(&format!("difference in {metric}")), &all),
    ))
}
