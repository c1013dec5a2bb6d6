//! Charts made of cells.

use bottomwell_core::Cell;
use bottomwell_pages::hex;
use maud::{Markup, html};

use super::{Drawing, LETTER_WIDTH, WIDTH, px};
use crate::words::{Measured, shortened};

/// Stops of viridis (van der Walt and Smith, CC0), which reads the same to colour-blind eyes.
const RAMP: [[f64; 3]; 5] =
    [[68.0, 1.0, 84.0], [59.0, 82.0, 139.0], [33.0, 145.0, 140.0], [94.0, 201.0, 98.0], [253.0, 231.0, 37.0]];

/// The colour of a share from 0 to 1, and one for text on it.
pub(super) fn ramp(share: f64) -> (String, &'static str) {
    let at = if share.is_finite() { share.clamp(0.0, 1.0) * 4.0 } else { 2.0 };
    let stop = (at as usize).min(3);
    let part = at - stop as f64;
    let mix = |channel: usize| (RAMP[stop][channel] * (1.0 - part) + RAMP[stop + 1][channel] * part) as u8;
    (hex([0, 1, 2].map(mix)), if at > 2.2 { "#111" } else { "#fff" })
}

/// The ramp as a key, with what its ends mean.
pub(super) fn ramp_key(x: f64, y: f64, low: &str, high: &str) -> Markup {
    html! {
        text.tick x=(x - 6.0) y=(y + 9.0) text-anchor="end" { (low) }
        @for i in (0..20).map(f64::from) {
            rect x=(x + i * 6.0) y=(y) width="6.3" height="10" fill=(ramp(i / 19.0).0) {}
        }
        text.tick x=(x + 126.0) y=(y + 9.0) { (high) }
    }
}

pub(crate) struct HeatAxis<'a> {
    pub(crate) title: &'a str,
    pub(crate) values: Vec<String>,
}

impl HeatAxis<'_> {
    const LONGEST_LABEL: usize = 14;

    fn label_width(&self) -> f64 {
        let letters = self.values.iter().map(|value| value.chars().count()).max().unwrap_or(0);
        LETTER_WIDTH * letters.min(Self::LONGEST_LABEL) as f64
    }

    /// As many labels as fit, each at the middle of its cell, if a cell has `room` and one `needs` so much.
    fn labels(&self, room: f64, needs: f64) -> impl Iterator<Item = (f64, String)> {
        let labels = self.values.iter().enumerate().step_by((needs / room).ceil().max(1.0) as usize);
        labels.map(move |(index, value)| (room * (index as f64 + 0.5), shortened(value, Self::LONGEST_LABEL)))
    }
}

pub(crate) struct HeatCell<'a> {
    pub(crate) column: usize,
    pub(crate) row: usize,
    pub(crate) variant: &'a str,
    pub(crate) figure: Measured,
}

pub(crate) fn heat_map(
    x: &HeatAxis<'_>,
    y: &HeatAxis<'_>,
    cells: &[HeatCell<'_>],
    spell: &dyn Fn(f64) -> String,
) -> Option<Drawing> {
    let low = cells.iter().map(|cell| cell.figure.value).reduce(f64::min)?;
    let high = cells.iter().map(|cell| cell.figure.value).reduce(f64::max)?;
    let left = 14.0 + y.label_width();
    let width = (WIDTH - left - 8.0) / x.values.len() as f64;
    let height = (260.0 / y.values.len() as f64).min(34.0);
    let bottom = 22.0 + height * y.values.len() as f64;
    let draw = |&HeatCell { column, row, variant, figure }: &HeatCell<'_>| {
        let (fill, ink) = ramp((figure.value - low) / (high - low));
        let x = left + width * column as f64;
        let y = bottom - height * (row + 1) as f64;
        html! {
            rect x=(px(x)) y=(px(y)) width=(px(width - 0.6)) height=(px(height - 0.6)) fill=(fill)
                data-name=(variant) data-value=(figure.value)
                data-tip={ (variant) ": " (figure.spelt(spell)) } {}
            @if width > 38.0 && height > 15.0 {
                text.inside x=(px(x + width / 2.0)) y=(px(y + height / 2.0)) dy="4" text-anchor="middle"
                    fill=(ink) { (spell(figure.value)) }
            }
        }
    };
    let marks = html! {
        text.title x="2" y="12" { (y.title) }
        @for cell in cells { (draw(cell)) }
        @for (at, label) in x.labels(width, x.label_width() + 8.0) {
            text.tick x=(px(left + at)) y=(px(bottom + 14.0)) text-anchor="middle" { (label) }
        }
        @for (at, label) in y.labels(height, 14.0) {
            text.tick x=(px(left - 6.0)) y=(px(bottom - at)) dy="4" text-anchor="end" { (label) }
        }
        text.title x=(px(left.midpoint(WIDTH))) y=(px(bottom + 31.0)) text-anchor="middle" { (x.title) }
        (ramp_key(WIDTH / 2.0 - 50.0, px(bottom + 42.0), &spell(low), &spell(high)))
    };
    Some(Drawing::new((WIDTH, px(bottom + 58.0)), marks, Vec::new()))
}

/// The side of a cell of earth, and the distance from one shaft to the next.
const CELL: usize = 11;
const PITCH: usize = 10 * CELL + 22;
const KINDS: [(Cell, &str); 8] = [
    (Cell::Empty, "hole"),
    (Cell::Garbage, "earth"),
    (Cell::Stone, "stone"),
    (Cell::Ore, "ore"),
    (Cell::Coin, "coin"),
    (Cell::Rock, "rock"),
    (Cell::Gas, "gas"),
    (Cell::Lava, "lava"),
];

/// Shafts of earth side by side, each a name and its rows from `first_row` down.
pub(crate) fn cross_section(first_row: u64, shafts: &[(String, Vec<&str>)]) -> Option<Drawing> {
    let rows = shafts.iter().map(|(_, rows)| rows.len()).max()?;
    let is_drawn =
        |kind: Cell| shafts.iter().flat_map(|(_, rows)| rows).any(|row| row.contains(kind.symbol()));
    let kinds = KINDS.iter().filter(|(kind, _)| !kind.is_hazard() || is_drawn(*kind));
    let left = 22 + 7 * first_row.saturating_add(99).to_string().len();
    let marks = html! {
        text.title x="2" y="30" { "row" }
        @for row in (0..rows).step_by(5) {
            text.tick x=(left - 6) y=(47 + row * CELL) text-anchor="end" {
                (first_row.saturating_add(row as u64))
            }
        }
        @for (i, (name, rows)) in shafts.iter().enumerate() {
            g transform={ "translate(" (left + i * PITCH) " 38)" } data-tip=(name) { (shaft(name, rows)) }
        }
        @for (i, (kind, name)) in kinds.clone().enumerate() {
            @let x = left + i * 54;
            rect.swatch x=(x) y=(48 + rows * CELL) width="10" height="10" fill=(hex(kind.color())) {}
            text.tick x=(x + 15) y=(57 + rows * CELL) { (name) }
        }
    };
    let width = ((left + (shafts.len() * PITCH).max(kinds.count() * 54)) as f64).max(WIDTH);
    Some(Drawing::new((width, (64 + rows * CELL) as f64), marks, Vec::new()))
}

fn shaft(name: &str, rows: &[&str]) -> Markup {
    const LETTERS: usize = 19;
    let (head, tail) = match name.split_once([' ', '=']) {
        Some(halves) if name.chars().count() > LETTERS => halves,
        _ => ("", name),
    };
    let squares = |kind: Cell| {
        let mut path = String::new();
        for (y, row) in rows.iter().enumerate() {
            for (x, _) in row.match_indices(kind.symbol()) {
                path += &format!("M{} {}h10.4v10.4h-10.4z", x * CELL, y * CELL);
            }
        }
        path
    };
    html! {
        text.label y="-21" { (shortened(head, LETTERS)) }
        text.label y="-7" { (shortened(tail, LETTERS)) }
        rect width=(10 * CELL) height=(rows.len() * CELL) fill=(hex(Cell::Empty.color())) {}
        @for (kind, _) in &KINDS[1..] { path fill=(hex(kind.color())) d=(squares(*kind)) {} }
    }
}
