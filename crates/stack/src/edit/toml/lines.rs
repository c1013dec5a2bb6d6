//! The lines around a place in a text, and the comments that belong to them.

use std::ops::Range;

/// Some bytes, and what takes their place.
pub(super) type Splice = (Range<usize>, String);

pub(super) fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    let mut result = String::new();
    let mut copied = 0;
    for (span, new) in splices {
        result += &text[copied..span.start.max(copied)];
        result += &new;
        copied = copied.max(span.end);
    }
    result + &text[copied..]
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Where the next line starts, or the text ends.
pub(super) fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1)
}

pub(super) fn indent(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The start of the comments right above a line, which describe it. Those at the top describe the file.
/// Nothing before `floor` is looked at, as that may be the inside of a string.
pub(super) fn with_comments_above(text: &str, at: usize, floor: usize) -> usize {
    let own = line_start(text, at);
    let mut start = own;
    while start > floor {
        let above = line_start(text, start - 1);
        if above < floor || !text[above..start].trim_start().starts_with('#') {
            break;
        }
        start = above;
    }
    if start == 0 { own } else { start }
}

/// The line end of the line at a place or, if that is the last and has none, of the line before.
fn line_end(text: &str, at: usize) -> &'static str {
    let newline = text[at..].find('\n').map(|newline| at + newline).or(text.rfind('\n'));
    if newline.is_some_and(|newline| text[..newline].ends_with('\r')) { "\r\n" } else { "\n" }
}

/// Puts some lines after the one at a place. A text that has no line end at its end stays so.
pub(super) fn add_after(text: &str, at: usize, lines: &str) -> Splice {
    let end = next_line(text, at);
    let is_open = end == text.len() && !text.is_empty() && !text.ends_with('\n');
    let lines = if is_open { format!("\n{lines}") } else { format!("{lines}\n") };
    (end..end, lines.replace('\n', line_end(text, at)))
}

/// Puts some lines before the one that starts at a place.
pub(super) fn add_before(text: &str, start: usize, lines: &str) -> Splice {
    (start..start, format!("{lines}\n").replace('\n', line_end(text, start)))
}
