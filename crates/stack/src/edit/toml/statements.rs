//! Adding and removing a file's headers, and its lines of the form `key = value`.

use std::ops::Range;

use bottomwell_document::join_key;
use serde_json::Value as Json;
use toml_edit::{Document, Item, Table};

use super::{
    dotted,
    lines::{Splice, add_after, add_before, indent, line_start, next_line, with_comments_above},
    pair,
};
use crate::edit::place::Step;

/// A header, or a key with its value.
struct Statement {
    steps: Vec<Step>,
    /// How many of those steps the header that it is, or stands under, has.
    header_depth: usize,
    /// From within its first line to within its last.
    span: Range<usize>,
}

impl Statement {
    fn is_header(&self) -> bool {
        self.steps.len() == self.header_depth
    }
}

/// All of a file's statements, in order.
pub(super) struct Statements<'a> {
    text: &'a str,
    all: Vec<Statement>,
}

fn add_table(table: &Table, steps: &[Step], mut header_depth: usize, all: &mut Vec<Statement>) {
    if !table.is_dotted() && !steps.is_empty() {
        header_depth = steps.len();
        let span = table.span().filter(|_| !table.is_implicit());
        all.extend(span.map(|span| Statement {
            steps: steps.into(),
            header_depth,
            span: span.start..span.start,
        }));
    }
    for (key, item) in table {
        let steps = [steps, &[Step::Key(key.into())]].concat();
        match item {
            Item::Value(value) => {
                all.extend(value.span().map(|span| Statement { steps, header_depth, span }))
            }
            Item::Table(inner) => add_table(inner, &steps, header_depth, all),
            Item::ArrayOfTables(tables) => {
                for (index, inner) in tables.iter().enumerate() {
                    add_table(inner, &[&steps[..], &[Step::Index(index)]].concat(), header_depth, all);
                }
            }
            Item::None => {}
        }
    }
}

/// A header, and a line for each key of a table.
fn section(header: &str, table: &Json) -> Option<String> {
    let lines =
        table.as_object()?.iter().map(|(key, value)| format!("\n{}", pair(&join_key("", key), value)));
    Some(header.to_owned() + &lines.collect::<String>())
}

impl<'a> Statements<'a> {
    pub(super) fn of(document: &'a Document<&str>) -> Self {
        let mut all = Vec::new();
        add_table(document.as_table(), &[], 0, &mut all);
        all.sort_by_key(|it| it.span.start);
        Self { text: document.raw(), all }
    }

    /// Where the lines of the `nth` begin, with the comments above it.
    fn first_line(&self, nth: usize) -> usize {
        let floor = nth.checked_sub(1).map_or(0, |before| next_line(self.text, self.all[before].span.end));
        with_comments_above(self.text, self.all[nth].span.start, floor)
    }

    /// Removes every statement at or under some steps, with the comments that describe it.
    pub(super) fn remove(&self, steps: &[Step]) -> Vec<Splice> {
        let lines = |(nth, statement): (usize, &Statement)| {
            let mut start = self.first_line(nth);
            // The blank line that sets a table apart goes with it, unless that ends the file's own heading.
            let above = line_start(self.text, start.saturating_sub(1));
            if statement.is_header() && nth > 0 && self.text[above..start].trim().is_empty() {
                start = above;
            }
            (start..next_line(self.text, statement.span.end), String::new())
        };
        self.all.iter().enumerate().filter(|(_, it)| it.steps.starts_with(steps)).map(lines).collect()
    }

    /// Puts sections after everything at or under some steps.
    fn add_sections(&self, steps: &[Step], sections: &str) -> Option<Splice> {
        let last = match steps {
            [] => self.text.floor_char_boundary(self.text.len().saturating_sub(1)),
            _ => self.all.iter().rfind(|it| it.steps.starts_with(steps))?.span.end,
        };
        let follows_a_blank =
            self.text[line_start(self.text, last)..next_line(self.text, last)].trim().is_empty();
        Some(add_after(self.text, last, &format!("{}{sections}", if follows_a_blank { "" } else { "\n" })))
    }

    /// Adds keys to the table at some steps, of which its header has `header_depth`. Under a table that has lines
    /// of its own they are one more line, and elsewhere they get a header.
    pub(super) fn insert(
        &self,
        steps: &[Step],
        header_depth: usize,
        has_no_lines: bool,
        keys: &[String],
        value: &Json,
    ) -> Option<Splice> {
        let takes_headers = has_no_lines || steps.is_empty();
        let (last_key, tables) = keys.split_last()?;
        if takes_headers && value.is_object() {
            return self.add_sections(steps, &section(&format!("[{}]", dotted(steps, keys)), value)?);
        }
        if has_no_lines || takes_headers && !tables.is_empty() {
            let table = Json::from_iter([(last_key.clone(), value.clone())]);
            return self.add_sections(steps, &section(&format!("[{}]", dotted(steps, tables)), &table)?);
        }
        if takes_headers && value[0].is_object() {
            let header = format!("[[{}]]", dotted(steps, keys));
            let sections: Option<Vec<_>> =
                value.as_array()?.iter().map(|item| section(&header, item)).collect();
            return self.add_sections(steps, &sections?.join("\n\n"));
        }

        let line = pair(&dotted(&steps[header_depth..], keys), value);
        match self.all.iter().rfind(|it| it.header_depth == header_depth && it.steps.starts_with(steps)) {
            Some(last) => Some(add_after(
                self.text,
                last.span.end,
                &format!("{}{line}", indent(self.text, last.span.start)),
            )),
            None if self.all.is_empty() => self.add_sections(&[], &line),
            None => Some(add_before(self.text, self.first_line(0), &format!("{line}\n"))),
        }
    }

    /// Adds a `[[table]]` to the list at some steps: at an index, or else at the end.
    pub(super) fn insert_item(&self, steps: &[Step], index: usize, value: &Json) -> Option<Splice> {
        let new = section(&format!("[[{}]]", dotted(steps, &[])), value)?;
        let item = |index: usize| [steps, &[Step::Index(index)]].concat();
        match index.checked_sub(1) {
            Some(before) => self.add_sections(&item(before), &new).or_else(|| self.add_sections(steps, &new)),
            None => {
                let first = self.all.iter().position(|it| it.steps.starts_with(steps))?;
                Some(add_before(self.text, self.first_line(first), &format!("{new}\n")))
            }
        }
    }
}
