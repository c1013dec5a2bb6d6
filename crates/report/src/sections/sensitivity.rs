//! The numbers with the largest effects.

use bottomwell_results::decimal;
use maud::Markup;

use super::{Shown, grid};
use crate::{
    chart::{Axis, Dot, dots, figure},
    data::{Figure, Variant},
};

const MOST_KEYS: usize = 15;

pub(super) fn sensitivity(shown: &Shown<'_>) -> Markup {
    grid(shown.each_alone(|variant| Vec::from_iter(nudges(shown, variant))))
}

fn nudges(shown: &Shown<'_>, variant: &Variant<'_>) -> Option<Markup> {
    let rows = &variant.figures.sensitivity;
    let metric = &rows.first()?.metric;
    let mut all = Vec::new();
    for row in rows.iter().take(MOST_KEYS) {
        for (nudge, arrow) in [(row.down, "↓"), (row.up, "↑")] {
            let Some(difference) = Figure::of(nudge.difference) else { continue };
            let name = format!("{} {arrow} {}", row.key, decimal(nudge.value));
            all.push(Dot { faint: row.changed != Some(true), ..shown.dot(&name, variant, difference) });
        }
    }
    Some(figure(
        &format!("What moves {metric}: {}", variant.label),
        "The numbers with the largest effects, each nudged down and up. Hollow dots may be noise.",
        &shown.source("sensitivity", "", ""),
        dots(Axis::new(&format!("difference in {metric}")), &all),
    ))
}
