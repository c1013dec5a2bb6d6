//! Charts as SVG. Colours are CSS classes, so one drawing serves light and dark, and every mark
//! carries the table's value, for the tooltip and for tests.

mod bars;
mod career;
mod grids;
mod lines;
mod scale;
mod tree;

pub(crate) use bars::{Dot, Stack, dots, stacks};
pub(crate) use career::{PlayedRun, career, careers};
pub(crate) use grids::{HeatAxis, HeatCell, cross_section, heat_map};
pub(crate) use lines::{Line, Shape, columns, lines, lines_through_a_half};
use maud::{Markup, html};
pub(crate) use scale::Ruler;
pub(crate) use tree::{TreeNode, skill_tree};

/// The width of a drawing, which is about that of a phone.
const WIDTH: f64 = 440.0;
/// About how wide a letter of a label is.
const LETTER_WIDTH: f64 = 6.4;
/// The palette has this many colours; beyond them, lines are also dashed.
const COLORS: usize = 8;

/// The class that gives a series its colour and dash.
pub(crate) fn series_class(slot: usize) -> String {
    format!("c{} d{}", slot % COLORS, slot / COLORS % 7)
}

/// The class of a series that is one of some ordered values: its colour by its rank, and its dash by its group.
pub(crate) fn ordered_class(rank: usize, count: usize, group: usize) -> String {
    format!("o{} d{}", rank * 10 / count.saturating_sub(1).max(1), group % 7)
}

/// A coordinate, to a tenth of a pixel.
fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// A drawing and its key.
#[derive(Clone)]
pub(crate) struct Drawing {
    size: (f64, f64),
    marks: Markup,
    legend: Vec<Key>,
    /// What is said in its place, if it would show only one value.
    pub(crate) lone: Option<String>,
}

/// One entry of a legend.
#[derive(Clone)]
struct Key {
    /// What its marks have as their `data-name`.
    name: String,
    title: String,
    class: String,
}

impl Key {
    fn of_part(name: &str, color: usize) -> Self {
        Self { name: name.into(), title: name.replace('_', " "), class: format!("k{color}") }
    }
}

impl Drawing {
    fn new(size: (f64, f64), marks: Markup, legend: Vec<Key>) -> Self {
        Self { size, marks, legend, lone: None }
    }

    pub(crate) fn is_wide(&self) -> bool {
        self.size.0 > WIDTH
    }

    pub(crate) fn svg_and_legend(&self, title: &str) -> Markup {
        let (width, height) = self.size;
        let keys = html! {
            ul.legend { @for Key { name, title, class } in &self.legend {
                li data-name=(name) {
                    svg viewBox="0 0 22 8" aria-hidden="true" { path class={ "key " (class) } d="M0 4H22" {} }
                    (title)
                }
            } }
        };
        html! {
            div.drawing {
                svg.chart viewBox={ "0 0 " (width) " " (height) } style={ "--width:" (width) "px" }
                    role="img" tabindex="0" aria-label={ (title) ". The arrow keys read its values." } { (self.marks) }
            }
            @if self.legend.len() > 12 {
                details { summary { "Key to " (self.legend.len()) " lines" } (keys) }
            } @else if !self.legend.is_empty() {
                (keys)
            }
        }
    }
}
