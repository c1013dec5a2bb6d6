//! The parts of a report. Each draws only what its experiment has data for.

mod careers;
mod compare;
mod method;
mod runs;
mod skills;
mod walls;

use std::collections::HashMap;

use bottomwell_document::Result;
use bottomwell_results::{Record, Table};
use maud::{Markup, html};
pub(crate) use method::{checks, method};

use crate::{
    chart::{Dot, Line, series_class},
    data::{Data, Figure},
};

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
    labels: &'a [String],
    colors: &'a HashMap<&'a str, usize>,
    room: Room,
}

impl Shown<'_> {
    fn slot(&self, label: &str) -> usize {
        self.colors.get(label).copied().unwrap_or(0)
    }

    /// `FILE:COLUMN`, and the `COLUMN=TEXT` that picks the rows.
    fn source(&self, table: &str, column: &str, only: &str) -> String {
        format!("{}:{column}:{only}", self.data.experiment.file(&format!("{table}.csv")))
    }

    fn dot(&self, label: &str, variant: &str, figure: Figure) -> Dot {
        Dot {
            label: label.into(),
            variant: variant.into(),
            class: series_class(self.slot(variant)),
            figure,
            faint: false,
        }
    }

    /// A dot for each shown variant among some rows.
    fn dots<'r>(
        &self,
        rows: impl Iterator<Item = Record<'r>>,
        figure: impl Fn(Record<'r>) -> Option<Figure>,
    ) -> Vec<Dot> {
        let shown = rows.filter(|row| self.labels.iter().any(|label| label == row.text("variant")));
        shown
            .filter_map(|row| Some(self.dot(row.text("variant"), row.text("variant"), figure(row)?)))
            .collect()
    }

    /// A line for each shown variant, through the rows of a table that give a point.
    fn lines(&self, table: &Table, point: impl Fn(Record<'_>) -> Option<(f64, Figure)>) -> Vec<Line> {
        let line = |label: &String| Line {
            name: label.clone(),
            slot: self.slot(label),
            points: table.having("variant", label).filter_map(&point).collect(),
        };
        self.labels.iter().map(line).collect()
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
    let shown = Shown { data, labels: &data.labels[..data.labels.len().min(room.variants)], colors, room };
    let parts = [
        ("summary", "Summary", runs::summary(&shown)),
        ("compare", "Comparisons", compare::comparisons(&shown)),
        ("sensitivity", "Sensitivity", compare::sensitivity(&shown)),
        ("skills", "Skills", skills::values(&shown)),
        ("careers", "Careers", careers::careers(&shown)),
        ("runs", "Runs", runs::outcomes(&shown)?),
        ("earth", "Ore and earth", runs::earth(&shown)?),
        ("walls", "Walls", walls::walls(&shown)?),
        ("games", "Games", runs::games(&shown)?),
    ];
    Ok(parts
        .into_iter()
        .filter(|part| !part.2.0.is_empty())
        .map(|(id, title, body)| Part { id, title, body })
        .collect())
}
