//! One edit to the text of a TOML file.

use bottomwell_document::toml_text;
use serde_json::Value as Json;
use similar::{Algorithm, capture_diff_slices};
use toml_edit::{DocumentMut, Item, Table, Value};

use crate::place::{Action, Step};

/// None if the file has no such place.
pub(crate) fn edited(text: &str, steps: &[Step], action: Action) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    let root = document.as_item_mut();
    match action {
        Action::Replace(value) => replace(descend(root, steps)?, &value)?,
        Action::Remove => remove(descend(root, &steps[..steps.len().checked_sub(1)?])?, steps.last()?)?,
        Action::Insert(keys, value) => insert(descend(root, steps)?, &keys, &value, steps.is_empty())?,
        Action::InsertItem(index, value) => insert_item(descend(root, steps)?, index, &value)?,
    }
    Some(with_line_ends_of(text, &document.to_string()))
}

/// toml_edit writes its own line ends. This gives each line back the one that it had, and a new line that
/// of the line before it. A file with none at its end stays so.
fn with_line_ends_of(old: &str, new: &str) -> String {
    let ends: Vec<_> = old
        .match_indices('\n')
        .map(|(at, _)| if old[..at].ends_with('\r') { "\r\n" } else { "\n" })
        .collect();
    let [old_lines, new_lines] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let mut parts = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        let (_, from, to) = change.as_tag_tuple();
        for (nth, line) in new_lines[to].iter().enumerate() {
            let former = (from.start + nth).min(from.end.saturating_sub(1));
            parts.extend([*line, *ends.get(former).or(ends.last()).unwrap_or(&"\n")]);
        }
    }
    if !old.is_empty() && !old.ends_with('\n') {
        parts.pop();
    }
    parts.concat()
}

fn descend<'a>(root: &'a mut Item, steps: &[Step]) -> Option<&'a mut Item> {
    steps.iter().try_fold(root, |item, step| match step {
        Step::Key(key) => item.get_mut(key),
        Step::Index(index) => item.get_mut(index),
    })
}

fn inline(value: &Json) -> Option<Value> {
    toml_text(value).parse().ok()
}

fn table(value: &Json) -> Option<Table> {
    value.as_object()?.iter().map(|(key, value)| Some((key, inline(value)?))).collect()
}

fn replace(item: &mut Item, value: &Json) -> Option<()> {
    match item {
        Item::Value(old) => {
            let mut new = inline(value)?;
            new.decor_mut().clone_from(old.decor());
            *old = new;
        }
        Item::Table(old) if value.is_object() => {
            old.clear();
            old.extend(table(value)?);
        }
        _ => *item = inline(value)?.into(),
    }
    Some(())
}

fn remove(parent: &mut Item, step: &Step) -> Option<()> {
    match (step, parent) {
        (Step::Key(key), parent) => drop(parent.as_table_like_mut()?.remove(key)),
        (Step::Index(index), Item::ArrayOfTables(tables)) => drop(tables.remove(*index)),
        (Step::Index(index), parent) => drop(parent.as_array_mut()?.remove(*index)),
    }
    Some(())
}

fn insert(parent: &mut Item, keys: &[String], value: &Json, is_root: bool) -> Option<()> {
    let (key, rest) = keys.split_first()?;
    let Item::Table(parent) = parent else {
        let wrap = |value, key: &String| Json::from_iter([(key.clone(), value)]);
        let table = parent.as_inline_table_mut()?;
        // The space before the closing brace belongs to the last value.
        let last = table.iter_mut().last().map(|(_, last)| last.decor_mut());
        let suffix = last.and_then(|decor| decor.suffix().cloned().inspect(|_| decor.set_suffix("")));
        let mut new = inline(&rest.iter().rev().fold(value.clone(), wrap))?;
        new.decor_mut().set_prefix(" ");
        new.decor_mut().set_suffix(suffix.unwrap_or_else(|| " ".into()));
        table.insert(key, new);
        return Some(());
    };
    // Under a table that has lines of its own, more lines; elsewhere a new header.
    let takes_headers = (is_root || parent.is_implicit()) && !parent.is_dotted();
    if rest.is_empty() {
        let as_table = table(value).filter(|_| takes_headers).map(Item::Table);
        parent.insert(key, as_table.or_else(|| inline(value).map(Item::Value))?);
        return Some(());
    }
    let mut inner = Table::new();
    inner.set_implicit(true);
    inner.set_dotted(!takes_headers);
    insert(parent.entry(key).or_insert(inner.into()), rest, value, false)
}

fn insert_item(list: &mut Item, index: usize, value: &Json) -> Option<()> {
    if let Item::ArrayOfTables(tables) = list {
        let mut all: Vec<_> = tables.iter().cloned().collect();
        all.insert(index.min(all.len()), table(value)?);
        *tables = all.into_iter().collect();
    } else {
        let items = list.as_array_mut()?;
        items.insert(index.min(items.len()), inline(value)?);
    }
    Some(())
}
