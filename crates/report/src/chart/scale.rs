//! Axes with round ticks.

use bottomwell_results::{Unit, decimal};
use maud::{Markup, html};

use super::px;
use crate::words::plain;

/// What an axis measures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ruler<'a> {
    /// The quantity and its unit.
    pub(crate) title: &'a str,
    /// What a table's value is multiplied by to be shown.
    pub(crate) factor: f64,
    pub(crate) suffix: &'a str,
    pub(crate) from_zero: bool,
    /// Whether equal ratios are equal steps. It is so only if every value is above 0.
    pub(crate) is_log: bool,
    /// Whether its values are differences, which have a sign even if they are above 0.
    pub(crate) is_signed: bool,
    /// A check's least and most, to shade. Either may be NaN.
    pub(crate) bounds: Option<[f64; 2]>,
}

impl<'a> Ruler<'a> {
    pub(crate) fn new(title: &'a str) -> Self {
        Self {
            title,
            factor: 1.0,
            suffix: "",
            from_zero: true,
            is_log: false,
            is_signed: false,
            bounds: None,
        }
    }

    pub(crate) fn share(title: &'a str) -> Self {
        Self { factor: 100.0, suffix: "%", ..Self::new(title) }
    }

    /// That of the values of a metric.
    pub(crate) fn of(title: &'a str, unit: Unit) -> Self {
        match unit {
            Unit::Share => Self::share(title),
            Unit::Millisecond => Self { factor: 0.001, suffix: " s", ..Self::new(title) },
            _ => Self::new(title),
        }
    }

    /// The same for differences. Those of shares are in points.
    pub(crate) fn signed(self) -> Self {
        Self { is_signed: true, suffix: self.suffix.trim_end_matches('%'), ..self }
    }

    /// An axis that spans only the data.
    pub(crate) fn tight(self) -> Self {
        Self { from_zero: false, ..self }
    }

    pub(crate) fn spell(&self, value: f64) -> String {
        format!("{}{}{}", self.sign(value), plain(value * self.factor), self.suffix)
    }

    fn sign(&self, value: f64) -> &'static str {
        if self.is_signed && value > 0.0 { "+" } else { "" }
    }
}

pub(super) struct Scale<'a> {
    pub(super) axis: Ruler<'a>,
    /// As they are shown, rising. The first and the last are its ends.
    ticks: Vec<f64>,
    pixels: (f64, f64),
}

fn even_ticks(low: f64, high: f64, count: f64, are_whole: bool) -> Vec<f64> {
    let high = if high - low > high.abs() * 1e-9 { high } else { low + low.abs().max(1.0) };
    let rough = ((high - low) / count).max(if are_whole { 1.0 } else { 0.0 });
    let unit = 10f64.powf(rough.log10().floor());
    let step = unit * [1.0, 2.0, 5.0].into_iter().find(|it| it * unit >= rough).unwrap_or(10.0);
    let first = (low / step + 1e-9).floor();
    let steps = (high / step - first - 1e-9).ceil() as u32;
    (0..=steps.clamp(1, 20)).map(|i| (first + f64::from(i)) * step).collect()
}

fn log_ticks(low: f64, high: f64) -> Vec<f64> {
    let digits: &[f64] = if high / low > 300.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
    let powers = low.log10().floor() as i32 - 1..=high.log10().ceil() as i32 + 1;
    let all: Vec<_> =
        powers.flat_map(|power| digits.iter().map(move |digit| digit * 10f64.powi(power))).collect();
    let first = all.iter().rposition(|&tick| tick <= low).unwrap_or(0);
    let last = all.iter().position(|&tick| tick >= high).unwrap_or(0).max(first + 1);
    all[first..=last].into()
}

impl<'a> Scale<'a> {
    /// Covers the values in about `ticks` round steps.
    pub(super) fn new(
        axis: Ruler<'a>,
        values: impl Iterator<Item = f64> + Clone,
        pixels: (f64, f64),
        ticks: f64,
    ) -> Self {
        let bounds = axis.bounds.into_iter().flatten().filter(|bound| bound.is_finite());
        let shown = values.chain(bounds).map(|value| value * axis.factor);
        let (low, high) =
            shown.clone().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        if axis.is_log && low > 0.0 {
            return Self { axis, ticks: log_ticks(low, high), pixels };
        }
        // A bound at the very end would leave no room to show which side of it is right.
        let room = if axis.bounds.is_some() && !axis.from_zero { (high - low) / 10.0 } else { 0.0 };
        let (low, high) = match (axis.from_zero, axis.suffix) {
            (_, "%") if low == high => (low.min(0.0), high.max(100.0)),
            (true, _) => (low.min(0.0), high.max(0.0)),
            (false, "%") => ((low - room).max(low.min(0.0)), (high + room).min(high.max(100.0))),
            (false, _) => (low - room, high + room),
        };
        let ticks = even_ticks(low, high, ticks, shown.clone().all(|value| value.fract() == 0.0));
        Self { axis: Ruler { is_log: false, ..axis }, ticks, pixels }
    }

    fn place(&self, shown: f64) -> f64 {
        let ends = [self.ticks[0], self.ticks[self.ticks.len() - 1], shown];
        let [low, high, at] = if self.axis.is_log { ends.map(f64::ln) } else { ends };
        px(self.pixels.0 + (at - low) / (high - low) * (self.pixels.1 - self.pixels.0))
    }

    /// The pixel of a table's value.
    pub(super) fn at(&self, value: f64) -> f64 {
        self.place(value * self.axis.factor)
    }

    /// The pixels of the two ends of what its bounds allow.
    fn allowed(&self) -> Option<[f64; 2]> {
        let [min, max] = self.axis.bounds?;
        Some(
            [(min, self.pixels.0), (max, self.pixels.1)]
                .map(|(at, end)| if at.is_finite() { self.at(at) } else { end }),
        )
    }

    fn title(&self) -> String {
        format!("{}{}", self.axis.title, if self.axis.is_log { " (log scale)" } else { "" })
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String, bool)> {
        self.ticks.iter().map(|&value| {
            let step = if self.axis.is_log { value } else { self.ticks[1] - self.ticks[0] } * (1.0 + 1e-9);
            let (size, letter) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
                .into_iter()
                .find(|(size, _)| step >= *size)
                .unwrap_or((1.0, ""));
            let text = if step >= 1e12 {
                plain(value)
            } else {
                decimal(value / size) + if value == 0.0 { "" } else { letter }
            };
            (self.place(value), format!("{}{text}{}", self.axis.sign(value), self.axis.suffix), value == 0.0)
        })
    }

    /// Draws it along the bottom, with grid lines from `top`.
    pub(super) fn horizontal(&self, top: f64, bottom: f64) -> Markup {
        let Ruler { title, factor, suffix, .. } = self.axis;
        let middle = px(self.pixels.0.midpoint(self.pixels.1));
        html! { g.x-axis data-factor=(factor) data-title=(title) data-suffix=(suffix) {
            @if let (Some([from, to]), true) = (self.allowed(), top < bottom) {
                path.allowed d={ "M" (from) " " (top) "H" (to) "V" (bottom) "H" (from) "Z" } {}
            }
            @for (x, text, zero) in self.ticks() {
                path.grid.zero[zero] d={ "M" (x) " " (top) "V" (bottom) } {}
                text.tick x=(x) y=(bottom + 15.0) text-anchor="middle" { (text) }
            }
            text.title x=(middle) y=(bottom + 32.0) text-anchor="middle" { (title) }
        } }
    }

    /// Draws it up the left, with grid lines to `right`.
    pub(super) fn vertical(&self, left: f64, right: f64) -> Markup {
        let Ruler { title, factor, suffix, .. } = self.axis;
        html! { g.y-axis data-factor=(factor) data-title=(title) data-suffix=(suffix) data-log[self.axis.is_log] {
            @if let Some([from, to]) = self.allowed() {
                path.allowed d={ "M" (left) " " (from) "V" (to) "H" (right) "V" (from) "Z" } data-tip="What a check allows" {}
            }
            @for (y, text, zero) in self.ticks() {
                path.grid.zero[zero] d={ "M" (left) " " (y) "H" (right) } {}
                text.tick x=(left - 6.0) y=(y) dy="4" text-anchor="end" { (text) }
            }
            text.title x="2" y="12" { (self.title()) }
        } }
    }
}
