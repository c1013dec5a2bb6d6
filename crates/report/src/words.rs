//! Numbers and names as people read them.

use bottomwell_results::{
    decimal,
    rows::{Checked, Verdict},
};

use crate::data::{Measured, known};

/// A number to about three significant digits, with thousands grouped.
pub fn plain(value: f64) -> String {
    if value.abs() >= 1e12 {
        return format!("{value:.2e}");
    }
    let places = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) };
    let text = format!("{:.*}", places as usize, value.abs());
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let text = format!("{}.{}", groups.join(","), fraction.trim_end_matches('0'));
    format!("{}{}", if value < 0.0 { "-" } else { "" }, text.trim_end_matches('.'))
}

/// The same with its sign.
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

/// How a metric's values are spelt.
pub(crate) fn number_of(metric: &str) -> fn(f64) -> String {
    if metric.ends_with("_rate") { percent } else { plain }
}

/// `a, b and c`, or `a, b, c and 4 more`.
pub fn listed(names: &[impl AsRef<str>], most: usize) -> String {
    let mut names: Vec<_> = names.iter().map(|name| name.as_ref().to_owned()).collect();
    if names.len() > most + 1 {
        let more = names.split_off(most).len();
        names.push(format!("{more} more"));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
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

/// The same for a label made of dotted keys, which first lose the tables that they start with.
pub(crate) fn shortened_keys(label: &str, most: usize) -> String {
    let mut words: Vec<_> = label.split(' ').map(String::from).collect();
    let steps: [fn(&str) -> Option<String>; 2] = [
        |word| Some(word.replace(".archetype.", ".")),
        |word| {
            word.split_once('.')
                .filter(|(table, _)| table.chars().all(char::is_alphabetic))
                .map(|it| it.1.into())
        },
    ];
    for step in steps {
        if words.join(" ").chars().count() > most {
            words = words.into_iter().map(|word| step(&word).unwrap_or(word)).collect();
        }
    }
    shortened(&words.join(" "), most)
}

/// What a check's value must be.
pub(crate) fn check_bounds(check: &Checked) -> String {
    match [check.min, check.max].map(|bound| known(bound).map(decimal)) {
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, Some(max)] => format!("at most {max}"),
        [None, None] => "anything".into(),
    }
}

/// How far inside its bounds a check's value lies; below 0 if it is outside them.
pub(crate) fn check_margin(check: &Checked) -> f64 {
    (check.value.value - check.min).min(check.max - check.value.value)
}

/// The same in words.
pub(crate) fn margin_in_words(check: &Checked) -> String {
    let value = check.value.value;
    let Some(margin) = known(check_margin(check)) else { return String::new() };
    let is_near_min = check.max.is_nan() || value - check.min < check.max - value;
    let size = plain(margin.abs());
    let words = match (margin < 0.0, is_near_min) {
        _ if margin == 0.0 => "on the bound".into(),
        (true, true) => format!("{size} too low"),
        (true, false) => format!("{size} too high"),
        (false, true) => format!("{size} above the least"),
        (false, false) => format!("{size} below the most"),
    };
    words + if check.verdict == Verdict::Unclear { ", which is within noise" } else { "" }
}

/// Checks in groups that one `*` or range made, and that came out alike. The worst of each is first.
pub(crate) fn check_families<'a>(checks: impl IntoIterator<Item = &'a Checked>) -> Vec<Vec<&'a Checked>> {
    /// So many that do not pass are still told one by one.
    const FEW: usize = 5;
    let is_kin =
        |a: &&Checked, b: &&Checked| a.check == b.check && a.variant == b.variant && a.metric != b.metric;
    let mut families = Vec::new();
    for kin in Vec::from_iter(checks).chunk_by(is_kin) {
        for &verdict in Verdict::ALL {
            let mut alike: Vec<_> = kin.iter().copied().filter(|check| check.verdict == verdict).collect();
            if verdict != Verdict::Pass && alike.len() <= FEW {
                families.extend(alike.into_iter().map(|check| vec![check]));
            } else if !alike.is_empty() {
                alike.sort_by(|a, b| check_margin(a).total_cmp(&check_margin(b)));
                families.push(alike);
            }
        }
    }
    families
}

/// What a check measures.
pub(crate) fn check_subject(check: &Checked) -> String {
    format!("{} in {} {}", check.metric, check.variant, check.against).trim_end().into()
}

/// What a check measured, with as much of its interval as is known.
pub(crate) fn check_value(check: &Checked) -> String {
    match (Measured::of(check.value), known(check.value.low)) {
        (None, _) => "no value".into(),
        (Some(Measured { value, interval: None }), Some(low)) => {
            format!("{} ({} or more)", precise(value), precise(low))
        }
        (Some(figure), _) => figure.spelt(precise),
    }
}

/// What a check measured, against what was needed.
pub(crate) fn check_detail(check: &Checked) -> String {
    detail_of(&check_subject(check), check)
}

/// The same with other words for what it measures.
pub(crate) fn detail_of(subject: &str, check: &Checked) -> String {
    let value = check_value(check);
    let note = if check.note.is_empty() { String::new() } else { format!("; {}", check.note) };
    format!("{subject} is {value}, and must be {}{note}", check_bounds(check))
}

/// One more digit than [`plain`], for values that are read against a bound.
pub(crate) fn precise(value: f64) -> String {
    if (1.0..100.0).contains(&value.abs()) {
        decimal((value * 1000.0).round() / 1000.0)
    } else {
        plain(value)
    }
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

    #[test]
    fn a_long_label_loses_its_tables_before_its_values() {
        let label = "walls.roots.archetype.tick_interval=8 pps=1.5";
        assert_eq!(
            [45, 35, 29].map(|most| shortened_keys(label, most)),
            [label, "walls.roots.tick_interval=8 pps=1.5", "roots.tick_interval=8 pps=1.5"]
        );
    }
}
