//! Adding to and taking from what stands between braces or brackets.

use std::ops::Range;

use toml_edit::Value;

use super::lines::{Splice, add_after, add_before, indent, line_start, next_line, with_comments_above};
use crate::edit::place::Step;

/// One item of a list, or one key of a table with its value.
struct Member {
    steps: Vec<Step>,
    span: Range<usize>,
    /// Where the comma after it is.
    comma: Option<usize>,
}

pub(super) struct Members<'a> {
    text: &'a str,
    /// What lies between the brackets.
    inside: Range<usize>,
    is_table: bool,
    all: Vec<Member>,
}

/// The first place from `at` on that is neither space nor a comment.
fn skip_blanks(text: &str, mut at: usize) -> usize {
    loop {
        at = text.len() - text[at..].trim_start().len();
        if !text[at..].starts_with('#') {
            return at;
        }
        at = next_line(text, at);
    }
}

impl<'a> Members<'a> {
    /// None for a value that has no brackets of its own.
    pub(super) fn of(text: &'a str, value: &Value) -> Option<Self> {
        let mut values: Vec<(Vec<Step>, &Value)> = match value {
            Value::Array(items) => {
                items.iter().enumerate().map(|(index, it)| (vec![Step::Index(index)], it)).collect()
            }
            Value::InlineTable(table) if !table.is_dotted() => {
                let steps =
                    |keys: Vec<&toml_edit::Key>| keys.iter().map(|key| Step::Key(key.get().into())).collect();
                table.get_values().into_iter().map(|(keys, it)| (steps(keys), it)).collect()
            }
            _ => return None,
        };
        values.sort_by_key(|(_, it)| it.span().map(|span| span.start));
        let whole = value.span()?;
        let mut at = whole.start + 1;
        let mut all = Vec::new();
        for (steps, value) in values {
            let span = skip_blanks(text, at)..value.span()?.end;
            let comma = Some(skip_blanks(text, span.end)).filter(|&next| text[next..].starts_with(','));
            at = comma.map_or(span.end, |comma| comma + 1);
            all.push(Member { steps, span, comma });
        }
        Some(Self { text, inside: whole.start + 1..whole.end - 1, is_table: value.is_inline_table(), all })
    }

    fn starts_a_line(&self, member: &Member) -> bool {
        self.text[line_start(self.text, member.span.start)..member.span.start].trim().is_empty()
    }

    /// Whether only its comma and a comment follow it on its line.
    fn ends_a_line(&self, member: &Member) -> bool {
        let end = next_line(self.text, member.span.end);
        let rest = self.text[member.span.end..end].trim_start_matches([' ', '\t', ',']).trim_end();
        (rest.is_empty() || rest.starts_with('#')) && member.comma.is_none_or(|comma| comma < end)
    }

    /// Where the lines of the `nth` begin, with the comments above it.
    fn first_line(&self, nth: usize) -> usize {
        let floor = nth.checked_sub(1).map_or(self.inside.start, |before| self.all[before].span.end);
        with_comments_above(self.text, self.all[nth].span.start, floor)
    }

    /// Removes every member at or under some steps.
    pub(super) fn remove(&self, steps: &[Step]) -> Vec<Splice> {
        let is_kept = |member: &&Member| !member.steps.starts_with(steps);
        let mut spans = Vec::new();
        for (nth, member) in self.all.iter().enumerate().filter(|(_, it)| !is_kept(it)) {
            let Member { span, comma, .. } = member;
            if self.starts_a_line(member) && self.ends_a_line(member) {
                spans.push(self.first_line(nth)..next_line(self.text, span.end));
                continue;
            }
            spans.push(span.clone());
            let spaces_after = |at: usize| self.text.len() - self.text[at..].trim_start_matches(' ').len();
            spans.extend(comma.map(|comma| comma..spaces_after(comma + 1)));
            // The one before becomes the last, and loses its comma as this one had none.
            let before =
                self.all[..nth].iter().rfind(is_kept).and_then(|it| it.comma).filter(|_| comma.is_none());
            spans.extend(
                before.map(|at| at..if spaces_after(at + 1) == span.start { span.start } else { at + 1 }),
            );
        }
        spans.into_iter().map(|span| (span, String::new())).collect()
    }

    /// Adds a member at an index, or else at the end.
    pub(super) fn insert(&self, index: usize, new: &str) -> Vec<Splice> {
        let text = self.text;
        let at = |place: usize, new: String| (place..place, new);
        let before = index.min(self.all.len()).checked_sub(1).map(|nth| &self.all[nth]);
        match (before, self.all.first()) {
            (Some(before), _) if self.ends_a_line(before) => {
                let comma = if before.comma.is_some() { "," } else { "" };
                let line = add_after(
                    text,
                    before.span.end,
                    &format!("{}{new}{comma}", indent(text, before.span.start)),
                );
                before
                    .comma
                    .is_none()
                    .then(|| at(before.span.end, ",".into()))
                    .into_iter()
                    .chain([line])
                    .collect()
            }
            (Some(before), _) => vec![at(before.span.end, format!(", {new}"))],
            (None, Some(first)) if self.starts_a_line(first) => {
                vec![add_before(
                    text,
                    self.first_line(0),
                    &format!("{}{new},", indent(text, first.span.start)),
                )]
            }
            (None, Some(first)) => vec![at(first.span.start, format!("{new}, "))],
            (None, None) if self.is_table && self.inside.is_empty() => {
                vec![at(self.inside.start, format!(" {new} "))]
            }
            (None, None) => {
                vec![at(self.inside.start, format!("{}{new}", if self.is_table { " " } else { "" }))]
            }
        }
    }
}
