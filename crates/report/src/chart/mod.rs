//! Charts as SVG. Colours are CSS classes, so one drawing serves light and dark, and every mark
//! carries the table's value, for the tooltip and for tests.

mod bars;
mod grids;
mod lines;
mod scale;
mod tree;

pub(crate) use bars::{Dot, Stack, dots, stacks};
pub(crate) use grids::{HeatAxis, HeatCell, cross_section, heat_map, hex};
pub(crate) use lines::{Line, Shape, columns, lines};
use maud::{Markup, html};
pub(crate) use scale::Axis;
pub(crate) use tree::{TreeNode, skill_tree};

/// The width of a drawing, which is about that of a phone.
const WIDTH: f64 = 440.0;
/// About how wide a letter of a label is.
const LETTER_WIDTH: f64 = 6.4;
/// The palette has this many colours; beyond them, lines are also dashed.
pub(crate) const COLORS: usize = 8;

/// The class that gives a series its colour and dash.
pub(crate) fn series_class(slot: usize) -> String {
    format!("c{} d{}", slot % COLORS, slot / COLORS % 7)
}

/// A coordinate, to a tenth of a pixel.
fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// A drawing and its key.
pub(crate) struct Chart {
    size: (f64, f64),
    marks: Markup,
    /// Each name with its class.
    legend: Vec<(String, String)>,
}

/// The card around a chart, or nothing if there is no chart. `source` is `FILE:COLUMN`.
pub(crate) fn figure(title: &str, note: &str, source: &str, chart: Option<Chart>) -> Markup {
    let Some(Chart { size: (width, height), marks, legend }) = chart else { return html! {} };
    let keys = html! {
        ul.legend { @for (name, class) in &legend {
            li data-name=(name) {
                svg viewBox="0 0 22 8" aria-hidden="true" { path class={ "key " (class) } d="M0 4H22" {} }
                (name)
            }
        } }
    };
    html! {
        figure.wide[width > WIDTH] data-source=(source) {
            figcaption { h4 { (title) } button.save type="button" title="Save this chart as SVG" { "SVG" } }
            @if !note.is_empty() { p.note { (note) } }
            div.drawing {
                svg.chart viewBox={ "0 0 " (width) " " (height) } style={ "--width:" (width) "px" }
                    role="img" aria-label=(title) { (marks) }
            }
            @if legend.len() > 12 {
                details { summary { "Key to " (legend.len()) " lines" } (keys) }
            } @else if !legend.is_empty() {
                (keys)
            }
        }
    }
}
