//! Numbers and names as people read them.

use crate::data::Figure;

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
pub(crate) fn percent(share: f64) -> String {
    let extreme = (share > 0.0 && share < 0.01) || (share > 0.99 && share < 1.0);
    if extreme {
        format!("{:.1}%", (100.0 * share).clamp(0.1, 99.9))
    } else {
        format!("{:.0}%", 100.0 * share)
    }
}

impl Figure {
    /// `12.3 (11.9 to 12.7)`.
    pub(crate) fn spelt(self, number: impl Fn(f64) -> String) -> String {
        match self.interval {
            Some((low, high)) => format!("{} ({} to {})", number(self.value), number(low), number(high)),
            None => number(self.value),
        }
    }
}

/// `a, b and c`, or `a, b, c and 4 more`.
pub(crate) fn listed(names: &[impl AsRef<str>], most: usize) -> String {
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

/// The bounds of a row of `checks.csv`.
pub(crate) fn bounds(row: bottomwell_results::Record<'_>) -> String {
    match (row.text("min"), row.text("max")) {
        (min, "") => format!("at least {min}"),
        ("", max) => format!("at most {max}"),
        (min, max) => format!("{min} to {max}"),
    }
}

/// What a row of `checks.csv` measured, against what was needed.
pub(crate) fn check_detail(row: bottomwell_results::Record<'_>) -> String {
    let value = Figure::of(row, "value", "ci").map_or("no value".into(), |it| it.spelt(precise));
    let subject = [row.text("metric"), "in", row.text("variant"), row.text("against")].join(" ");
    let note = if row.text("note").is_empty() { String::new() } else { format!("; {}", row.text("note")) };
    format!("{} is {value}, and must be {}{note}", subject.trim_end(), bounds(row))
}

/// One more digit than [`plain`], for values that are read against a bound.
pub(crate) fn precise(value: f64) -> String {
    if (1.0..100.0).contains(&value.abs()) {
        bottomwell_results::decimal((value * 1000.0).round() / 1000.0)
    } else {
        plain(value)
    }
}

/// A command as a shell would take it.
pub(crate) fn shell_line(words: &[String]) -> String {
    let bare = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=.,/:+%@".contains(c))
    };
    let quoted =
        |word: &String| if bare(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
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

    #[test]
    fn a_command_stays_text_in_a_shell() {
        assert_eq!(shell_line(&["--set".into(), "a=$(b) 'c'".into()]), r"--set 'a=$(b) '\''c'\'''");
    }
}
