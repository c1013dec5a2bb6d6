//! Counts, lists and names, as they stand in a sentence.

use std::{borrow::Cow, fmt::Display};

/// Text that is safe for a terminal: control characters and direction overrides are spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let hidden = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(hidden) {
        return text.into();
    }
    text.chars()
        .map(|c| if hidden(c) { c.escape_default().to_string() } else { c.into() })
        .collect::<String>()
        .into()
}

/// A whole number with its thousands grouped.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 run`, `1,200 runs` or `3 ore`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(count), if count == 1 || noun == "ore" { "" } else { "s" })
}

/// `a, b and c`, or `a, b and 4 more` if there are well over `max` names.
pub fn listed(names: impl IntoIterator<Item: Display>, max: usize) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    if names.len() > max + 1 {
        let more = names.split_off(max).len();
        names.push(format!("{more} more"));
    }
    match &names[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}

/// Some text with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `name` if it `is_free`, or else the first that is of `numbered(2)`, `numbered(3)` and so on.
pub fn free_name(
    name: &str,
    numbered: impl Fn(u64) -> String,
    is_free: impl FnMut(&String) -> bool,
) -> String {
    [name.to_owned()].into_iter().chain((2..).map(numbered)).find(is_free).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_have_their_plural_and_their_commas() {
        assert_eq!(
            [counted(1, "run"), counted(1200, "run"), counted(3, "ore")],
            ["1 run", "1,200 runs", "3 ore"]
        );
    }

    #[test]
    fn a_list_never_counts_just_one_name_that_it_could_have_given() {
        let lists = [0, 1, 2, 3, 4].map(|count| listed(&["a", "b", "c", "d"][..count], 2));
        assert_eq!(lists, ["", "a", "a and b", "a, b and c", "a, b and 2 more"]);
    }
}
