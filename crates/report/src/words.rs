//! Numbers and names as people read them.

pub(crate) use bottomwell_document::{capitalised, counted, grouped, listed};
use bottomwell_results::{Estimate, Metric, Number, Unit, decimal};
use itertools::Itertools;
use serde::Serialize;

/// A value that is known, with its interval if it has one.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Measured {
    pub(crate) value: f64,
    pub(crate) interval: Option<(f64, f64)>,
}

impl Measured {
    pub(crate) fn of(Estimate { value, low, high }: Estimate) -> Option<Self> {
        let interval = (low.is_finite() && high.is_finite()).then_some((low, high));
        value.is_finite().then_some(Self { value, interval })
    }

    pub(crate) fn low(self) -> f64 {
        self.interval.map_or(self.value, |(low, _)| low)
    }

    pub(crate) fn high(self) -> f64 {
        self.interval.map_or(self.value, |(_, high)| high)
    }

    /// `12.3 (11.9 to 12.7)`.
    pub(crate) fn spelt(self, number: impl Fn(f64) -> String) -> String {
        match self.interval {
            Some((low, high)) => format!("{} ({} to {})", number(self.value), number(low), number(high)),
            None => number(self.value),
        }
    }
}

/// A wall, a skill or a key.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Named {
    pub(crate) id: String,
    pub(crate) name: String,
}

impl std::fmt::Display for Named {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

/// A number, if it is known.
pub(crate) fn known(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

/// A number to about three significant digits, with thousands grouped.
pub fn plain(value: f64) -> String {
    if value.abs() >= 1e12 {
        return format!("{value:.2e}");
    }
    let places = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) };
    let text = to_places(value, places as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// A number to some decimal places, with thousands grouped.
pub(crate) fn to_places(value: f64, places: usize) -> String {
    let text = format!("{:.places$}", value.abs());
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let grouped = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",");
    format!("{}{grouped}{fraction}", if value < 0.0 { "-" } else { "" })
}

/// A number as [`plain`] spells it, with its sign.
pub fn signed(value: f64) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, plain(value))
}

/// A share as a percentage, never rounded to all or nothing.
pub fn percent(share: f64) -> String {
    let extreme = (share > 0.0 && share < 0.01) || (share > 0.99 && share < 1.0);
    if extreme {
        format!("{:.1}%", (100.0 * share).clamp(0.1, 99.9))
    } else {
        format!("{:.0}%", 100.0 * share)
    }
}

/// A time in milliseconds, in the unit that suits it.
pub(crate) fn duration(ms: u64) -> String {
    let seconds = ms as f64 / 1000.0;
    let (amount, unit) = match seconds {
        ..120.0 => (seconds, "s"),
        ..7200.0 => (seconds / 60.0, "min"),
        _ => (seconds / 3600.0, "h"),
    };
    format!("{} {unit}", plain((amount * 10.0).round() / 10.0))
}

/// A metric's value with its unit. `number` spells the number.
fn with_unit(metric: &Metric, value: f64, number: fn(f64) -> String) -> String {
    match metric.unit() {
        Unit::Share => format!("{}%", number(100.0 * value)),
        Unit::Run => format!("run {}", number(value)),
        Unit::Minute => format!("{} min", number(value)),
        Unit::Millisecond => format!("{} s", number(value / 1000.0)),
        Unit::Amount if *metric.inner() == Metric::Mean(Number::Depth) => format!("{} rows", number(value)),
        Unit::Amount => number(value),
    }
}

/// A metric's value in words.
pub(crate) fn spelt(metric: &Metric, value: f64) -> String {
    if metric.is_share() { percent(value) } else { with_unit(metric, value, plain) }
}

/// Two values of a metric, with as many digits as it takes to tell them apart.
pub(crate) fn spelt_apart(metric: &Metric, values: [f64; 2]) -> [String; 2] {
    let short = values.map(|value| spelt(metric, value));
    let longer = [plain, decimal].map(|number| values.map(|value| with_unit(metric, value, number)));
    [short.clone()].into_iter().chain(longer).find(|[one, other]| one != other).unwrap_or(short)
}

/// `1.3 times`, or for 1 `just`. Either may stand before `what` or `as fast as`.
pub(crate) fn times(factor: f64) -> String {
    match plain(factor).as_str() {
        "1" if factor == 1.0 => "just".into(),
        "1" => "about".into(),
        factor => format!("{factor} times"),
    }
}

/// One of two forms of a word, for a count of things.
pub(crate) fn one_or_many<'a>(count: usize, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}

/// Cuts the middle out of a name that is too long, since variants differ at either end.
pub(crate) fn shortened(name: &str, most: usize) -> String {
    let chars: Vec<_> = name.chars().collect();
    if chars.len() <= most {
        return name.into();
    }
    let head = most / 3;
    chars[..head].iter().chain(&['…']).chain(&chars[chars.len() + head + 1 - most..]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(
            [0.0, 0.012_34, 12.34, -1234.5, 100.0, 9.999].map(plain),
            ["0", "0.0123", "12.3", "-1,234", "100", "10"]
        );
        assert_eq!([0.0, 0.0001, 0.456, 0.9999, 1.0].map(percent), ["0%", "0.1%", "46%", "99.9%", "100%"]);
    }
}
