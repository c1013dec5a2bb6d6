//! Charts made of cells.

use bottomwell_core::Cell;
use maud::{Markup, html};

use super::{Chart, LETTER_WIDTH, WIDTH, px};
use crate::{
    data::Figure,
    words::{plain, shortened},
};

/// Stops of viridis (van der Walt and Smith, CC0), which reads the same to colour-blind eyes.
const RAMP: [[f64; 3]; 5] =
    [[68.0, 1.0, 84.0], [59.0, 82.0, 139.0], [33.0, 145.0, 140.0], [94.0, 201.0, 98.0], [253.0, 231.0, 37.0]];

pub(crate) fn hex(rgb: [u8; 3]) -> String {
    format!("#{}", rgb.map(|it| format!("{it:02x}")).concat())
}

/// The colour of a share from 0 to 1, and one for text on it.
pub(super) fn ramp(share: f64) -> (String, &'static str) {
    let at = if share.is_finite() { share.clamp(0.0, 1.0) * 4.0 } else { 2.0 };
    let (from, part) = ((at as usize).min(3), at - (at as usize).min(3) as f64);
    (
        hex([0, 1, 2].map(|c| (RAMP[from][c] * (1.0 - part) + RAMP[from + 1][c] * part) as u8)),
        if at > 2.2 { "#111" } else { "#fff" },
    )
}

/// The ramp as a key, with what its ends mean.
pub(super) fn ramp_key(x: f64, y: f64, low: &str, high: &str) -> Markup {
    html! {
        text.tick x=(x - 6.0) y=(y + 9.0) text-anchor="end" { (low) }
        @for i in 0..20 { rect x=(x + f64::from(i) * 6.0) y=(y) width="6.3" height="10" fill=(ramp(f64::from(i) / 19.0).0) {} }
        text.tick x=(x + 126.0) y=(y + 9.0) { (high) }
    }
}

/// Each axis is a title and its values; each cell is a column, a row, a variant and its figure.
pub(crate) fn heat_map(
    x: (&str, &[&str]),
    y: (&str, &[&str]),
    cells: &[(usize, usize, &str, Figure)],
) -> Option<Chart> {
    let (low, high) =
        cells.iter().map(|cell| (cell.3.value, cell.3.value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let left = 14.0 + LETTER_WIDTH * y.1.iter().map(|value| value.chars().count().min(14)).max()? as f64;
    let (width, height) = ((WIDTH - left - 8.0) / x.1.len() as f64, (260.0 / y.1.len() as f64).min(34.0));
    let longest = x.1.iter().map(|value| value.chars().count().min(14)).max()? as f64;
    let (bottom, every) =
        (22.0 + height * y.1.len() as f64, |size: f64, needed: f64| (needed / size).ceil().max(1.0) as usize);
    let marks = html! {
        text.title x="2" y="12" { (y.0) }
        @for &(column, row, variant, figure) in cells {
            @let ((fill, ink), at) = (ramp((figure.value - low) / (high - low)), (left + width * column as f64, bottom - height * (row + 1) as f64));
            rect x=(px(at.0)) y=(px(at.1)) width=(px(width - 0.6)) height=(px(height - 0.6)) fill=(fill) data-name=(variant)
                data-value=(figure.value) data-tip={ (variant) ": " (figure.spelt(plain)) } {}
            @if width > 38.0 && height > 15.0 {
                text.inside x=(px(at.0 + width / 2.0)) y=(px(at.1 + height / 2.0)) dy="4" text-anchor="middle" fill=(ink) { (plain(figure.value)) }
            }
        }
        @for (i, value) in x.1.iter().enumerate().step_by(every(width, LETTER_WIDTH * longest + 8.0)) {
            text.tick x=(px(left + width * (i as f64 + 0.5))) y=(px(bottom + 14.0)) text-anchor="middle" { (shortened(value, 14)) }
        }
        @for (i, value) in y.1.iter().enumerate().step_by(every(height, 14.0)) {
            text.tick x=(px(left - 6.0)) y=(px(bottom - height * (i as f64 + 0.5))) dy="4" text-anchor="end" { (shortened(value, 14)) }
        }
        text.title x=(px(left.midpoint(WIDTH))) y=(px(bottom + 31.0)) text-anchor="middle" { (x.0) }
        (ramp_key(WIDTH / 2.0 - 50.0, px(bottom + 42.0), &plain(low), &plain(high)))
    };
    Some(Chart { size: (WIDTH, px(bottom + 58.0)), marks, legend: Vec::new() })
}

/// Shafts of earth side by side, each a name and its rows from `first_row` down.
pub(crate) fn cross_section(first_row: u64, shafts: &[(String, Vec<&str>)]) -> Option<Chart> {
    const CELL: usize = 11;
    const PITCH: usize = 10 * CELL + 22;
    let (rows, left) = (
        shafts.iter().map(|shaft| shaft.1.len()).max()?,
        22 + 7 * first_row.saturating_add(99).to_string().len(),
    );
    let kinds = [
        (Cell::Empty, "hole"),
        (Cell::Garbage, "earth"),
        (Cell::Stone, "stone"),
        (Cell::Ore, "ore"),
        (Cell::Coin, "coin"),
    ];
    let marks = html! {
        text.title x="2" y="30" { "row" }
        @for row in (0..rows).step_by(5) { text.tick x=(left - 6) y=(47 + row * CELL) text-anchor="end" { (first_row.saturating_add(row as u64)) } }
        @for (i, (name, cells)) in shafts.iter().enumerate() {
            g transform={ "translate(" (left + i * PITCH) " 38)" } data-tip=(name) {
                @let (head, tail) = name.split_once([' ', '=']).filter(|_| name.chars().count() > 19).unwrap_or(("", name));
                text.label y="-21" { (shortened(head, 19)) }
                text.label y="-7" { (shortened(tail, 19)) }
                rect width=(10 * CELL) height=(cells.len() * CELL) fill=(hex(Cell::Empty.color())) {}
                @for (kind, _) in &kinds[1..] {
                    @let places = cells.iter().enumerate().flat_map(|(y, row)| row.match_indices(kind.symbol()).map(move |(x, _)| (x, y)));
                    path fill=(hex(kind.color())) d=(places.map(|(x, y)| format!("M{} {}h10.4v10.4h-10.4z", x * CELL, y * CELL)).collect::<String>()) {}
                }
            }
        }
        @for (i, (kind, name)) in kinds.iter().enumerate() {
            rect.swatch x=(left + i * 66) y=(48 + rows * CELL) width="10" height="10" fill=(hex(kind.color())) {}
            text.tick x=(left + i * 66 + 15) y=(57 + rows * CELL) { (name) }
        }
    };
    Some(Chart {
        size: (((left + shafts.len() * PITCH) as f64).max(WIDTH), (64 + rows * CELL) as f64),
        marks,
        legend: Vec::new(),
    })
}
