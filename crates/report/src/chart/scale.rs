//! Axes with round ticks.

use maud::{Markup, html};

use super::px;
use crate::words::plain;

/// What an axis measures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis<'a> {
    /// The quantity and its unit.
    pub(crate) title: &'a str,
    /// What a table's value is multiplied by to be shown.
    pub(crate) factor: f64,
    pub(crate) suffix: &'a str,
    pub(crate) from_zero: bool,
}

impl<'a> Axis<'a> {
    pub(crate) fn new(title: &'a str) -> Self {
        Self { title, factor: 1.0, suffix: "", from_zero: true }
    }

    pub(crate) fn share(title: &'a str) -> Self {
        Self { factor: 100.0, suffix: "%", ..Self::new(title) }
    }

    /// An axis that spans only the data.
    pub(crate) fn tight(self) -> Self {
        Self { from_zero: false, ..self }
    }

    pub(crate) fn spell(&self, value: f64) -> String {
        format!("{}{}", plain(value * self.factor), self.suffix)
    }
}

pub(super) struct Scale<'a> {
    pub(super) axis: Axis<'a>,
    low: f64,
    step: f64,
    steps: u32,
    pixels: (f64, f64),
}

impl<'a> Scale<'a> {
    /// Covers the values in about `ticks` round steps.
    pub(super) fn new(
        axis: Axis<'a>,
        values: impl Iterator<Item = f64> + Clone,
        pixels: (f64, f64),
        ticks: f64,
    ) -> Self {
        let shown = values.map(|value| value * axis.factor).chain(axis.from_zero.then_some(0.0));
        let (low, high) =
            shown.clone().fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let high = if high - low > high.abs() * 1e-9 { high } else { low + low.abs().max(1.0) };
        let rough = (high - low) / ticks;
        let rough = if shown.clone().all(|value| value.fract() == 0.0) { rough.max(1.0) } else { rough };
        let unit = 10f64.powf(rough.log10().floor());
        let step = unit * [1.0, 2.0, 5.0].into_iter().find(|it| it * unit >= rough).unwrap_or(10.0);
        let low = (low / step + 1e-9).floor() * step;
        Self { axis, low, step, steps: ((high - low) / step - 1e-9).ceil().clamp(1.0, 20.0) as u32, pixels }
    }

    fn place(&self, shown: f64) -> f64 {
        px(self.pixels.0
            + (shown - self.low) / (self.step * f64::from(self.steps)) * (self.pixels.1 - self.pixels.0))
    }

    /// The pixel of a table's value.
    pub(super) fn at(&self, value: f64) -> f64 {
        self.place(value * self.axis.factor)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String, bool)> {
        (0..=self.steps).map(|i| {
            let value = ((self.low / self.step).round() + f64::from(i)) * self.step;
            let (size, letter) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
                .into_iter()
                .find(|(size, _)| self.step >= *size)
                .unwrap_or((1.0, ""));
            let text = if self.step >= 1e12 {
                plain(value)
            } else {
                bottomwell_results::decimal(value / size) + if value == 0.0 { "" } else { letter }
            };
            (self.place(value), text + self.axis.suffix, value == 0.0)
        })
    }

    /// Draws it along the bottom, with grid lines from `top`.
    pub(super) fn horizontal(&self, top: f64, bottom: f64) -> Markup {
        let Axis { title, factor, suffix, .. } = self.axis;
        let middle = px(self.pixels.0.midpoint(self.pixels.1));
        html! { g.x-axis data-factor=(factor) data-title=(title) data-suffix=(suffix) {
            @for (x, text, zero) in self.ticks() {
                path.grid.zero[zero] d={ "M" (x) " " (top) "V" (bottom) } {}
                text.tick x=(x) y=(bottom + 15.0) text-anchor="middle" { (text) }
            }
            text.title x=(middle) y=(bottom + 32.0) text-anchor="middle" { (title) }
        } }
    }

    /// Draws it up the left, with grid lines to `right`.
    pub(super) fn vertical(&self, left: f64, right: f64) -> Markup {
        let Axis { title, factor, suffix, .. } = self.axis;
        html! { g.y-axis data-factor=(factor) data-title=(title) data-suffix=(suffix) {
            @for (y, text, zero) in self.ticks() {
                path.grid.zero[zero] d={ "M" (left) " " (y) "H" (right) } {}
                text.tick x=(left - 6.0) y=(y) dy="4" text-anchor="end" { (text) }
            }
            text.title x="2" y="12" { (title) }
        } }
    }
}
