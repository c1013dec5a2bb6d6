//! Edits to the text of a TOML file. The parser only says where things are: no byte is printed again.

mod inline;
mod lines;
mod statements;

use bottomwell_document::toml_text;
use serde_json::Value as Json;
use toml_edit::{Document, Item, Value};

use self::{
    inline::Members,
    lines::{Splice, spliced},
    statements::Statements,
};
use crate::edit::place::{Action, Edit, Step};

/// The text after some edits, each made to what the one before left. None if one has no place in it.
pub(crate) fn edited(text: &str, mut edits: &[Edit]) -> Option<String> {
    let mut text = text.to_owned();
    while !edits.is_empty() {
        // Edits that have nothing to do with each other share one reading.
        let is_apart = |&nth: &usize| edits[..nth].iter().all(|earlier| earlier.is_apart_from(&edits[nth]));
        let (now, later) = edits.split_at((0..edits.len()).take_while(is_apart).count());
        let document = Document::parse(text.as_str()).ok()?;
        let statements = Statements::of(&document);
        let splices: Option<Vec<_>> = now.iter().map(|edit| splices(&document, &statements, edit)).collect();
        text = spliced(&text, splices?.concat());
        edits = later;
    }
    Some(text)
}

fn splices(document: &Document<&str>, statements: &Statements<'_>, edit: &Edit) -> Option<Vec<Splice>> {
    let Edit { steps, action } = edit;
    let text = document.raw();
    let item_at = |depth: usize| {
        steps[..depth].iter().try_fold(document.as_item(), |item, step| match step {
            Step::Key(key) => item.get(key),
            Step::Index(index) => item.get(index),
        })
    };
    // The innermost braces or brackets around the container, and the steps from there on.
    let members = (0..=edit.container().len()).rev().find_map(|depth| {
        let members = Members::of(text, item_at(depth)?.as_value()?)?;
        Some((members, &steps[depth..]))
    });
    match (action, members) {
        (Action::Replace(new), _) => {
            let old = item_at(steps.len())?.as_value()?;
            let is_dotted = old.as_inline_table().is_some_and(|it| it.is_dotted());
            let span = old.span().filter(|_| !is_dotted)?;
            Some(vec![(span.clone(), spelt_like(&text[span], old, new))])
        }
        (Action::Remove, Some((members, within))) => Some(members.remove(within)),
        (Action::Remove, None) => Some(statements.remove(steps)),
        (Action::Insert(keys, value), Some((members, within))) => {
            Some(members.insert(usize::MAX, &pair(&dotted(within, keys), value)))
        }
        (Action::Insert(keys, value), None) => {
            let table = item_at(steps.len()).and_then(Item::as_table)?;
            let is_dotted =
                |&depth: &usize| item_at(depth).and_then(Item::as_table).is_some_and(|it| it.is_dotted());
            let header_depth = (0..=steps.len()).rfind(|depth| !is_dotted(depth))?;
            let has_no_lines = !table.is_dotted() && table.is_implicit() && !steps.is_empty();
            Some(vec![statements.insert(steps, header_depth, has_no_lines, keys, value)?])
        }
        (Action::InsertItem(index, value), Some((members, _))) => {
            Some(members.insert(*index, &toml_text(value)))
        }
        (Action::InsertItem(index, value), None) => Some(vec![statements.insert_item(steps, *index, value)?]),
    }
}

/// A new value in the manner of the one that it replaces: `60_000` and `'text'` keep their looks.
fn spelt_like(written: &str, old: &Value, new: &Json) -> String {
    match new {
        Json::Number(number) if number.is_u64() && old.is_integer() && written.contains('_') => {
            let digits = number.to_string();
            let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
            groups.join("_")
        }
        Json::String(text)
            if written.starts_with('\'') && !text.contains(|c: char| c == '\'' || c.is_control()) =>
        {
            format!("'{text}'")
        }
        _ => toml_text(new),
    }
}

/// The keys of some steps and then some more, joined by dots. A header has no word for an index.
fn dotted(steps: &[Step], keys: &[String]) -> String {
    let of_steps = steps.iter().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
    bottomwell_document::dotted(of_steps.chain(keys))
}

fn pair(key: &str, value: &Json) -> String {
    format!("{key} = {}", toml_text(value))
}
