//! The least edits that make one file give a wanted value.

use bottomwell_balance::REMOVED;
use bottomwell_balance::habits_turned_off;
use bottomwell_document::{Node, Part, Value, fold, value_at};
use serde_json::Value as Json;
use similar::{Algorithm, capture_diff_slices};

use crate::edit::{
    place::{Action, Edit, Place, Step},
    spelling::{Spelling, Style},
};

/// What an entry of a list is known by when others come and go: its first value, such as its `type` or `from_row`.
fn identity(item: &Json) -> String {
    item.as_object().and_then(|table| table.values().next()).unwrap_or(item).to_string()
}

/// Whether the parts of one value answer to those of another with the same keys and positions.
pub(crate) fn can_be_edited_in_parts(old: &Json, new: &Json) -> bool {
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => old.get("type") == new.get("type"),
        (Json::Array(old), Json::Array(new)) if old.iter().chain(new).all(|item| item["id"].is_string()) => {
            true
        }
        (Json::Array(old), Json::Array(new)) => {
            let [old, new] = [old, new].map(|items| items.iter().map(identity).collect::<Vec<_>>());
            old.len() == new.len() && old.iter().zip(&new).all(|(was, is)| was == is || !old.contains(is))
        }
        _ => false,
    }
}

/// The edits to one file, in the order in which they must be made.
pub(crate) struct Changes {
    spelling: Spelling,
    edits: Vec<Edit>,
}

impl Changes {
    /// Those that turn what the data `had` at a path into what is `wanted`. There may be nothing that the file can do.
    pub(crate) fn at(
        place: &Place<'_>,
        path: &[Part],
        had: &Json,
        wanted: &Json,
        spelling: Spelling,
    ) -> Vec<Edit> {
        let mut changes = Self { spelling, edits: Vec::new() };
        let habit = (path.len() > 2 && path[0].name() == "players").then(|| &path[2..]);
        let is_there = place.depth == path.len();
        // A player would inherit a habit that is merely left out.
        match value_at(wanted, path).cloned().or_else(|| value_at(&habits_turned_off(), habit?).cloned()) {
            Some(new) if is_there => {
                changes.rewrite(
                    place.node,
                    &place.steps,
                    path,
                    value_at(had, path).unwrap_or(&Json::Null),
                    &new,
                );
            }
            Some(new) => changes.add(place, path, &new),
            None if is_there && path.len() == 2 && place.node.text() == Some(REMOVED) => {}
            None if is_there => changes.push(&place.steps, Action::Remove),
            // The entry comes from a layer under this file.
            None if matches!(path, [_, Part::Item { id: Some(_), .. }])
                && !matches!(place.node.value, Value::List(_)) =>
            {
                changes.add(place, path, &REMOVED.into());
            }
            None => {}
        }
        changes.edits
    }

    fn push(&mut self, steps: &[Step], action: Action) {
        self.edits.push(Edit { steps: steps.into(), action });
    }

    fn add(&mut self, place: &Place<'_>, path: &[Part], new: &Json) {
        let mut value = self.spelling.value(new, path);
        if let (Value::List(_), Some(Part::Item { index, .. })) = (&place.node.value, path.last()) {
            return self.push(&place.steps, Action::InsertItem(*index, value));
        }
        if let (Some(Part::Item { .. }), Some(entry)) = (path.last(), value.as_object_mut()) {
            entry.shift_remove("id");
        }
        let keys = (place.depth..path.len()).map(|last| self.spelling.key(&path[..=last])).collect();
        self.push(&place.steps, Action::Insert(keys, value));
    }

    /// Edits a value that is `written` at some steps, and means `old`, as deep down as it can.
    fn rewrite(&mut self, written: &Node, steps: &[Step], path: &[Part], old: &Json, new: &Json) {
        match (&written.value, old, new, steps) {
            _ if old == new => {}
            (Value::Table(_), Json::Object(_), Json::Object(_), _) => {
                self.rewrite_table(written, steps, path, old, new)
            }
            (Value::List(items), Json::Array(old), Json::Array(new), _) if items.len() == old.len() => {
                self.rewrite_list(items, steps, path, old, new);
            }
            // A table that edits the entries of a list cannot say how many there are.
            (Value::Table(_), _, _, [outer @ .., Step::Key(key)]) => {
                self.push(steps, Action::Remove);
                self.push(outer, Action::Insert(vec![key.clone()], self.spelling.value(new, path)));
            }
            _ => {
                let style =
                    old.as_str().zip(written.text()).and_then(|(ours, written)| Style::of(written, ours));
                let choice = style.zip(new.as_str()).map(|(style, choice)| style.spell(choice).into());
                self.push(steps, Action::Replace(choice.unwrap_or_else(|| self.spelling.value(new, path))));
            }
        }
    }

    fn rewrite_table(&mut self, written: &Node, steps: &[Step], path: &[Part], old: &Json, new: &Json) {
        let entry = |key: &str| written.entries().iter().find(|entry| fold(&entry.key) == fold(key));
        let step = |key: &str| [steps, &[Step::Key(key.into())]].concat();
        for (key, value) in new.as_object().into_iter().flatten() {
            let path = [path, &[Part::Key(key.clone())]].concat();
            match entry(key) {
                Some(entry) => self.rewrite(&entry.node, &step(&entry.key), &path, &old[key], value),
                // A table of another type inherits nothing.
                None if old[key] != *value || old["type"] != new["type"] => {
                    self.push(
                        steps,
                        Action::Insert(vec![self.spelling.key(&path)], self.spelling.value(value, &path)),
                    );
                }
                None => {}
            }
        }
        let dropped = old.as_object().into_iter().flatten().filter(|(key, _)| new.get(key).is_none());
        for entry in dropped.filter_map(|(key, _)| entry(key)) {
            self.push(&step(&entry.key), Action::Remove);
        }
    }

    /// It goes from the end to the start, so that no edit moves an entry that a later one names.
    fn rewrite_list(&mut self, written: &[Node], steps: &[Step], path: &[Part], old: &[Json], new: &[Json]) {
        let [old_names, new_names] = [old, new].map(|items| items.iter().map(identity).collect::<Vec<_>>());
        let step = |index: usize| [steps, &[Step::Index(index)]].concat();
        let part = |index: usize| [path, &[Part::Item { index, id: None }]].concat();
        for stretch in capture_diff_slices(Algorithm::Myers, &old_names, &new_names).iter().rev() {
            let (_, from, to) = stretch.as_tag_tuple();
            // Entries are changed in place only if it is plain which becomes which.
            let paired = if from.len() == to.len() { from.len() } else { 0 };
            for index in to.clone().skip(paired).rev() {
                self.push(
                    steps,
                    Action::InsertItem(from.end, self.spelling.value(&new[index], &part(index))),
                );
            }
            for index in from.clone().skip(paired).rev() {
                self.push(&step(index), Action::Remove);
            }
            for (was, is) in from.zip(to).take(paired) {
                self.rewrite(&written[was], &step(was), &part(is), &old[was], &new[is]);
            }
        }
    }
}
