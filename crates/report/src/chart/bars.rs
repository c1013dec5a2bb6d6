//! Charts with a row for each thing.

use maud::{Markup, html};

use super::{Drawing, Key, LETTER_WIDTH, Ruler, WIDTH, px, scale::Scale};
use crate::words::{Measured, percent, shortened};

/// A longer label goes on in another line, and one of more lines than this loses its middle.
const LONGEST_LINE: usize = 30;
const MAX_LINES: usize = 5;
const LINE_HEIGHT: f64 = 13.0;
const TOP: f64 = 4.0;

/// A label in lines. It breaks after a comma if it can, as its parts are between commas.
fn wrapped(label: &str) -> Vec<String> {
    let label = shortened(label, LONGEST_LINE * MAX_LINES);
    let is_long = label.chars().count() > LONGEST_LINE && !label.contains('\n');
    let parts = label.lines().flat_map(|line| line.split_inclusive(move |letter| is_long && letter == ','));
    let mut lines = Vec::new();
    for part in parts {
        lines.extend(textwrap::wrap(part.trim(), LONGEST_LINE).into_iter().map(String::from));
    }
    if lines.len() > MAX_LINES {
        textwrap::wrap(&label, LONGEST_LINE).into_iter().map(String::from).collect()
    } else {
        lines
    }
}

/// The layout of labelled rows.
struct Lanes {
    left: f64,
    pitch: f64,
    bottom: f64,
}

impl Lanes {
    fn new<'a>(labels: impl Iterator<Item = &'a String>) -> Self {
        let labels: Vec<_> = labels.map(|label| wrapped(label)).collect();
        let longest = labels.iter().flatten().map(|line| line.chars().count()).max().unwrap_or(0);
        let most_lines = labels.iter().map(Vec::len).max().unwrap_or(1);
        let for_one_line: f64 = if labels.len() > 12 { 16.0 } else { 26.0 };
        let pitch = for_one_line.max(LINE_HEIGHT * most_lines as f64 + 3.0);
        Self {
            left: px(longest as f64 * LETTER_WIDTH + 14.0),
            pitch,
            bottom: TOP + pitch * labels.len() as f64,
        }
    }

    fn middle(&self, row: usize) -> f64 {
        TOP + self.pitch * (row as f64 + 0.5)
    }

    fn label(&self, row: usize, text: &str) -> Markup {
        let lines = wrapped(text);
        let first = self.middle(row) - LINE_HEIGHT * (lines.len() as f64 - 1.0) / 2.0;
        html! { @for (nth, line) in lines.iter().enumerate() {
            text.label.remark[nth > 0 && text.contains('\n')] x=(px(self.left - 8.0)) y=(px(first + LINE_HEIGHT * nth as f64))
                dy="4" text-anchor="end" { (line) }
        } }
    }

    fn chart(&self, marks: Markup, legend: Vec<Key>) -> Drawing {
        Drawing::new((WIDTH, self.bottom + 38.0), marks, legend)
    }
}

pub(crate) struct Dot {
    /// Any line after its first is a remark.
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

impl Dot {
    pub(crate) fn new(label: &str, variant: &str, class: &str, figure: Measured) -> Self {
        Self {
            label: label.into(),
            variant: variant.into(),
            class: class.into(),
            figure,
            faint: false,
            before: None,
        }
    }
}

/// A dot on a line for each value and its interval.
pub(crate) fn dots(axis: Ruler<'_>, all: &[Dot]) -> Option<Drawing> {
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
    (!all.is_empty()).then(|| Drawing { lone, ..lanes.chart(marks, Vec::new()) })
}

pub(crate) struct Stack {
    pub(crate) label: String,
    /// One for each of the chart's parts.
    pub(crate) shares: Vec<Measured>,
}

/// A bar for each row, divided into shares.
pub(crate) fn stacks(axis: Ruler<'_>, parts: &[(&str, usize)], all: &[Stack]) -> Option<Drawing> {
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
