//! The parts of a report. Each draws only what its experiment has data for.

mod biomes;
mod careers;
mod checks;
mod compare;
mod earth;
mod games;
mod members;
mod method;
mod runs;
mod sensitivity;
mod skills;
mod summary;
mod walls;

use std::collections::HashMap;

use bottomwell_document::Result;
use bottomwell_results::{Estimate, Figures};
pub(crate) use checks::checks;
use maud::{Markup, html};
pub(crate) use method::method;

use crate::{
    chart::{Dot, Line, series_class},
    data::{Data, Figure, Variant},
};

/// Charts that hold one variant each are drawn for this many.
const MOST_ALONE: usize = 4;

/// How much there is room for.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub(crate) variants: usize,
    /// The variants whose sample games are played.
    pub(crate) sampled: usize,
}

pub(crate) struct Part {
    pub(crate) id: &'static str,
    pub(crate) title: &'static str,
    pub(crate) body: Markup,
}

/// An experiment, as much of it as is shown.
struct Shown<'a> {
    data: &'a Data<'a>,
    variants: &'a [Variant<'a>],
    colors: &'a HashMap<&'a str, usize>,
    room: Room,
}

impl Shown<'_> {
    fn slot(&self, variant: &Variant<'_>) -> usize {
        self.colors.get(variant.label.as_str()).copied().unwrap_or(0)
    }

    /// Where a chart's values stand: `FILE:COLUMN`, and the `COLUMN=TEXT` that picks the rows.
    fn source(&self, table: &str, column: &str, only: &str) -> String {
        format!("{}:{column}:{only}", self.data.experiment.file(&format!("{table}.csv")))
    }

    fn dot(&self, label: &str, variant: &Variant<'_>, figure: Figure) -> Dot {
        let class = series_class(self.slot(variant));
        Dot { label: label.into(), variant: variant.label.clone(), class, figure, faint: false }
    }

    /// A dot for each variant that has a value.
    fn dots(&self, value: impl Fn(&Figures) -> Option<Estimate>) -> Vec<Dot> {
        let dot = |variant: &Variant<'_>| {
            Some(self.dot(&variant.label, variant, Figure::of(value(variant.figures)?)?))
        };
        self.variants.iter().filter_map(dot).collect()
    }

    /// A line for each variant, through those of its rows that give a point.
    fn lines<R>(
        &self,
        rows: fn(&Figures) -> &[R],
        point: impl Fn(&R) -> Option<(f64, Estimate)>,
    ) -> Vec<Line> {
        let known_point = |row: &R| point(row).and_then(|(x, y)| Some((x, Figure::of(y)?)));
        let line = |variant: &Variant<'_>| Line {
            name: variant.label.clone(),
            slot: self.slot(variant),
            points: rows(variant.figures).iter().filter_map(known_point).collect(),
        };
        self.variants.iter().map(line).collect()
    }

    /// Charts that hold one variant each, for the first few, and a word on the rest.
    fn each_alone(&self, charts: impl Fn(&Variant<'_>) -> Vec<Markup>) -> Vec<Markup> {
        let mut all: Vec<_> = self.variants.iter().take(MOST_ALONE).flat_map(charts).collect();
        let count = self.data.variants.len();
        if count > MOST_ALONE && all.iter().any(|chart| !chart.0.is_empty()) {
            all.push(html! {
                p.note { "Charts of one variant are drawn for the first " (MOST_ALONE) " of " (count) ". The tables have all." }
            });
        }
        all
    }
}

/// Figures in a grid, or nothing if they are all empty.
fn grid(figures: impl IntoIterator<Item = Markup>) -> Markup {
    let figures: Vec<_> = figures.into_iter().filter(|figure| !figure.0.is_empty()).collect();
    html! { @if !figures.is_empty() { div.figures { @for figure in figures { (figure) } } } }
}

pub(crate) fn experiment<'a>(
    data: &'a Data<'a>,
    colors: &'a HashMap<&'a str, usize>,
    room: Room,
) -> Result<Vec<Part>> {
    if room.variants == 0 {
        return Ok(Vec::new());
    }
    let variants = &data.variants[..data.variants.len().min(room.variants)];
    let shown = Shown { data, variants, colors, room };
    let part = |id, title, body| Part { id, title, body };
    let mut parts = vec![
        part("summary", "Summary", summary::summary(&shown)),
        part("members", "By member", members::members(&shown)),
        part("compare", "Comparisons", compare::comparisons(&shown)),
        part("sensitivity", "Sensitivity", sensitivity::sensitivity(&shown)),
        part("skills", "Skills", skills::values(&shown)),
        part("careers", "Careers", careers::careers(&shown)),
        part("runs", "Runs", runs::outcomes(&shown)),
        part("earth", "Ore and earth", earth::earth(&shown)),
        part("biomes", "Biomes", biomes::biomes(&shown)),
        part("walls", "Walls", walls::walls(&shown)),
        part("games", "Games", games::games(&shown)?),
    ];
    parts.retain(|part| !part.body.0.is_empty());
    Ok(parts)
}
