//! Charts with a row for each thing.

use maud::{Markup, html};

use super::{Axis, Chart, Key, LETTER_WIDTH, WIDTH, px, scale::Scale};
use crate::words::{Measured, percent, shortened_keys};

const LONGEST_LABEL: usize = 32;
const TOP: f64 = 4.0;

/// The layout of labelled rows.
struct Lanes {
    left: f64,
    pitch: f64,
    bottom: f64,
}

impl Lanes {
    fn new<'a>(labels: impl ExactSizeIterator<Item = &'a String>) -> Self {
        let count = labels.len();
        let longest =
            labels.map(|label| shortened_keys(label, LONGEST_LABEL).chars().count()).max().unwrap_or(0);
        let pitch = if count > 12 { 16.0 } else { 26.0 };
        Self {
            left: px(longest.min(LONGEST_LABEL) as f64 * LETTER_WIDTH + 14.0),
            pitch,
            bottom: TOP + pitch * count as f64,
        }
    }

    fn middle(&self, row: usize) -> f64 {
        TOP + self.pitch * (row as f64 + 0.5)
    }

    fn label(&self, row: usize, text: &str) -> Markup {
        html! {
            text.label x=(px(self.left - 8.0)) y=(self.middle(row)) dy="4" text-anchor="end" {
                (shortened_keys(text, LONGEST_LABEL))
            }
        }
    }

    fn chart(&self, marks: Markup, legend: Vec<Key>) -> Chart {
        Chart::new((WIDTH, self.bottom + 38.0), marks, legend)
    }
}

pub(crate) struct Dot {
    pub(crate) label: String,
    /// The label of its variant.
    pub(crate) variant: String,
    pub(crate) class: String,
    pub(crate) figure: Measured,
    /// Drawn hollow: it may be noise.
    pub(crate) faint: bool,
    /// The baseline's value, drawn as a grey ring.
    pub(crate) before: Option<f64>,
}

/// A dot on a line for each value and its interval.
pub(crate) fn dots(axis: Axis<'_>, all: &[Dot]) -> Option<Chart> {
    let lanes = Lanes::new(all.iter().map(|dot| &dot.label));
    let x = Scale::new(
        axis,
        all.iter().flat_map(|dot| [dot.figure.low(), dot.figure.high()].into_iter().chain(dot.before)),
        (lanes.left, WIDTH - 60.0),
        5.0,
    );
    let marks = html! {
        (x.horizontal(TOP, lanes.bottom))
        @for (row, Dot { label, variant, class, figure, faint, before }) in all.iter().enumerate() {
            @let y = lanes.middle(row);
            @let was = before.map(|before| format!("; the ring is at {}", axis.spell(before))).unwrap_or_default();
            @let tip = format!("{label}: {}{was}", figure.spelt(|value| axis.spell(value)));
            @let whisker = format!("M{} {y}H{}", x.at(figure.low()), x.at(figure.high()));
            g.row data-name=(variant) data-label=(label) data-value=(figure.value) data-tip=(tip) {
                rect.hit x="0" y=(y - lanes.pitch / 2.0) width=(WIDTH) height=(lanes.pitch) {}
                (lanes.label(row, label))
                text.value x=(WIDTH - 2.0) y=(y) dy="4" text-anchor="end" { (axis.spell(figure.value)) }
                @if let Some(before) = before { circle.before cx=(x.at(*before)) cy=(y) r="6" {} }
                path class={ "whisker " (class) } d=(whisker) {}
                circle class={ "dot " (class) @if *faint { " faint" } }
                    cx=(x.at(figure.value)) cy=(y) r="4" {}
            }
        }
    };
    let lone = match all {
        [only] if axis.bounds.is_none() && only.before.is_none() => {
            let noise = if only.faint { ", which may be noise" } else { "" };
            Some(format!("{}: {}{noise}", only.label, only.figure.spelt(|value| axis.spell(value))))
        }
        _ => None,
    };
    (!all.is_empty()).then(|| Chart { lone, ..lanes.chart(marks, Vec::new()) })
}

pub(crate) struct Stack {
    pub(crate) label: String,
    /// One for each of the chart's parts.
    pub(crate) shares: Vec<Measured>,
}

/// A bar for each row, divided into shares.
pub(crate) fn stacks(axis: Axis<'_>, parts: &[(&str, usize)], all: &[Stack]) -> Option<Chart> {
    let lanes = Lanes::new(all.iter().map(|stack| &stack.label));
    let x = Scale::new(axis, [1.0].into_iter(), (lanes.left, WIDTH - 20.0), 5.0);
    let marks = html! {
        (x.horizontal(TOP, lanes.bottom))
        @for (row, stack) in all.iter().enumerate() {
            (lanes.label(row, &stack.label))
            @for (i, share) in stack.shares.iter().enumerate().filter(|(_, share)| share.value > 0.0) {
                @let before: f64 = stack.shares[..i].iter().map(|it| it.value).sum();
                rect class={ "k" (parts[i].1) } x=(x.at(before))
                    y=(px(lanes.middle(row) - lanes.pitch * 0.36))
                    width=(px(x.at(before + share.value) - x.at(before))) height=(px(lanes.pitch * 0.72))
                    data-label=(stack.label) data-part=(parts[i].0) data-value=(share.value)
                    data-tip={ (stack.label) ", " (parts[i].0) ": " (share.spelt(percent)) } {}
                @if x.at(before + share.value) - x.at(before) > 30.0 {
                    text.inside.share x=(x.at(before + share.value / 2.0)) y=(lanes.middle(row)) dy="4" text-anchor="middle" {
                        (percent(share.value))
                    }
                }
            }
        }
    };
    let used = parts.iter().enumerate().filter(|(i, _)| all.iter().any(|stack| stack.shares[*i].value > 0.0));
    (!all.is_empty())
        .then(|| lanes.chart(marks, used.map(|(_, (name, color))| Key::of_part(name, *color)).collect()))
}
