//! Laying one tree over another: tables merge, a list replaces, and each mistake is reported.

use serde_json::Number;

use crate::{
    Diagnostic, Entry, Error, Node, Shape, Value, cell, fold, join_key, nearest,
    node::whole,
    shape::{Field, Kind},
    suggest, toml,
};

impl Shape {
    /// Lays `over` on `base`, which must be the result of an earlier call. Keys and enum values come
    /// out in their own spelling. Mistakes go to `errors`, and leave the base's value in place.
    ///
    /// A table laid on a list edits its entries, by `id` if they have one and otherwise by index.
    pub fn lay(&self, base: Option<Node>, over: &Node, errors: &mut Error) -> Node {
        Layer { errors, path: Vec::new() }.lay(&self.0, base, over)
    }
}

/// One step of a key, kept unformatted because most are never shown.
enum Step {
    Key(String),
    Index(usize),
}

struct Layer<'a> {
    errors: &'a mut Error,
    path: Vec<Step>,
}

/// Finds a name however it is spelt.
fn spelt<'a, T>(typed: &str, known: &'a [T], name: impl Fn(&T) -> &str) -> Option<&'a T> {
    known.iter().find(|it| name(it) == typed).or_else(|| {
        let typed = fold(typed);
        known.iter().find(|it| fold(name(it)) == typed)
    })
}

fn into_entries(base: Option<Node>) -> Vec<Entry> {
    if let Some(Node { value: Value::Table(entries), .. }) = base { entries } else { Vec::new() }
}

impl Layer<'_> {
    fn key(&self) -> String {
        self.path.iter().fold(String::new(), |key, step| match step {
            Step::Key(name) => join_key(&key, name),
            Step::Index(i) => join_key(&key, &i.to_string()),
        })
    }

    fn subject(&self) -> String {
        if self.path.is_empty() { "the file".into() } else { format!("`{}`", self.key()) }
    }

    fn child(&mut self, step: Step, kind: &Kind, base: Option<Node>, over: &Node) -> Node {
        self.path.push(step);
        let node = self.lay(kind, base, over);
        self.path.pop();
        node
    }

    fn refuse(&mut self, base: Option<Node>, over: &Node, mistake: Diagnostic) -> Node {
        self.errors.push(mistake);
        base.unwrap_or_else(|| over.with(Value::Mistake))
    }

    fn lay(&mut self, kind: &Kind, base: Option<Node>, over: &Node) -> Node {
        if self.errors.is_full() {
            return over.with(Value::Mistake);
        }
        let value = match (kind, &over.value) {
            (_, Value::Bare(_) | Value::Cell(_)) => return self.bare(kind, base, over),
            (Kind::Free, Value::Table(entries)) => {
                return over.with(self.map(kind, into_entries(base), entries));
            }
            (Kind::Any | Kind::Free, _) | (Kind::Bool, Value::Bool(_)) | (Kind::Text, Value::Text(_)) => {
                Some(over.value.clone())
            }
            (Kind::Whole { min, max }, Value::Number(number)) => whole(number)
                .filter(|it| (min..=max).contains(&it))
                .and_then(Number::from_i128)
                .map(Value::Number),
            (Kind::Real { min, max }, Value::Number(number)) => {
                number.as_f64().filter(|it| (min..=max).contains(&it)).map(|_| over.value.clone())
            }
            (Kind::Choice(names), Value::Text(text)) => {
                spelt(text, names, |name| name).cloned().map(Value::Text)
            }
            (Kind::List { item, len }, Value::List(items)) if len.is_none_or(|len| len == items.len()) => {
                Some(self.items(std::iter::repeat(&**item), items))
            }
            (Kind::Tuple(kinds), Value::List(items)) if kinds.len() == items.len() => {
                Some(self.items(kinds.iter(), items))
            }
            (Kind::List { item, len: None }, Value::Text(_)) if !item.has_keys() => {
                Some(self.items(std::iter::repeat(&**item), std::slice::from_ref(over)))
            }
            (Kind::List { item, .. }, Value::Table(edits)) if base.is_some() => {
                return base.map_or_else(|| over.clone(), |list| self.edit_list(item, list, edits));
            }
            (Kind::Record(fields), Value::Table(entries)) => {
                return over.with(self.record(fields, into_entries(base), entries));
            }
            (Kind::Map(item), Value::Table(entries)) => {
                return over.with(self.map(item, into_entries(base), entries));
            }
            (Kind::Tagged(variants), Value::Table(_)) => return self.tagged(kind, variants, base, over),
            (Kind::Tagged(_), Value::Text(_)) => {
                return self.lay(
                    kind,
                    base,
                    &over.with(Value::Table(vec![Entry::new("type", over.clone())])),
                );
            }
            _ => None,
        };
        match value {
            Some(value) => over.with(value),
            None => self.refuse(base, over, self.wrong_value(kind, over)),
        }
    }

    fn wrong_value(&self, kind: &Kind, over: &Node) -> Diagnostic {
        let found = match &over.value {
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".into(),
            _ => over.to_json().to_string(),
        };
        let mistake = over.at.says(format!("{} is {found}; it must be {}", self.subject(), kind.wants()));
        match (kind, over.text()) {
            (Kind::Choice(names), Some(text))
                if nearest(text, names.iter().map(String::as_str)).is_some() =>
            {
                mistake.help(suggest(text, names.iter().map(String::as_str)))
            }
            (Kind::Whole { .. } | Kind::Real { .. }, Some(text))
                if text.parse::<f64>().is_ok_and(f64::is_finite) =>
            {
                mistake.help("write the number without quotes or leading zeros")
            }
            _ => mistake,
        }
    }

    /// A flag's or cell's value is TOML, or else a bare string.
    fn bare(&mut self, kind: &Kind, base: Option<Node>, over: &Node) -> Node {
        let typed = over.text().unwrap_or_default();
        if let Value::Cell(cell) = &over.value
            && let Some(readings) = cell.split_readings(kind)
        {
            let next = cell.next.as_deref().unwrap_or_default();
            let message = format!("{}: a comma has split {typed},{next} into two cells", self.subject());
            return self.refuse(base, over, over.at.says(message).help(readings));
        }
        let text = match (kind, &over.value) {
            (Kind::Bool, _) => typed.to_lowercase(),
            (Kind::Whole { .. } | Kind::Real { .. }, Value::Cell(_)) => match cell::plain_number(typed) {
                Ok(text) => text,
                Err(help) => {
                    return self.refuse(
                        base,
                        over,
                        over.at.says(format!("{}: {typed} is ambiguous", self.subject())).help(help),
                    );
                }
            },
            _ => typed.into(),
        };
        let parsed = toml::parse_value(&text, &over.at)
            .filter(|_| !matches!(kind, Kind::Text) || text.starts_with(['"', '\'']));
        match self.errors.absorb(parsed.unwrap_or_else(|| Ok(over.with(Value::Text(typed.into()))))) {
            Some(node) => self.lay(kind, base, &node),
            None => base.unwrap_or_else(|| over.with(Value::Mistake)),
        }
    }

    fn items<'k>(&mut self, kinds: impl Iterator<Item = &'k Kind>, items: &[Node]) -> Value {
        let lay = |(i, (kind, item)): (usize, (&Kind, &Node))| {
            let id = item.get("id").and_then(Node::text);
            self.child(id.map_or(Step::Index(i), |id| Step::Key(id.into())), kind, None, item)
        };
        Value::List(kinds.zip(items).enumerate().map(lay).collect())
    }

    fn edit_list(&mut self, item: &Kind, mut list: Node, edits: &[Entry]) -> Node {
        let by_id = matches!(item, Kind::Record(fields) if fields.iter().any(|field| field.name == "id"));
        let name = |(i, node): (usize, &Node)| match by_id {
            true => node.get("id").and_then(Node::text).unwrap_or_default().to_owned(),
            false => i.to_string(),
        };
        let names: Vec<_> = list.items().iter().enumerate().map(name).collect();
        for edit in edits {
            if let Some(i) = names.iter().position(|name| *name == edit.key) {
                let old = std::mem::replace(&mut list.items_mut()[i], edit.node.with(Value::Mistake));
                list.items_mut()[i] = self.child(Step::Key(edit.key.clone()), item, Some(old), &edit.node);
            } else if !self.errors.is_full() {
                let message = format!(
                    "unknown {} `{}` in {}",
                    if by_id { "id" } else { "index" },
                    edit.key,
                    self.subject()
                );
                self.errors
                    .push(edit.at.says(message).help(suggest(&edit.key, names.iter().map(String::as_str))));
            }
        }
        list
    }

    fn put(&mut self, merged: &mut Vec<Entry>, key: &str, kind: &Kind, entry: &Entry) {
        let index = merged.iter().position(|old| old.key == key).unwrap_or(merged.len());
        let old = (index < merged.len()).then(|| merged.remove(index).node);
        let node = self.child(Step::Key(key.into()), kind, old, &entry.node);
        merged.insert(index, Entry { key: key.into(), at: entry.at.clone(), node });
    }

    fn map(&mut self, item: &Kind, mut merged: Vec<Entry>, entries: &[Entry]) -> Value {
        entries.iter().for_each(|entry| self.put(&mut merged, &entry.key, item, entry));
        merged.retain(|entry| !matches!(entry.node.value, Value::Null));
        Value::Table(merged)
    }

    fn record(&mut self, fields: &[Field], mut merged: Vec<Entry>, entries: &[Entry]) -> Value {
        let mut seen = Vec::new();
        for entry in entries {
            match spelt(&entry.key, fields, |field| &field.name) {
                _ if self.errors.is_full() || (entry.key == "$schema" && self.path.is_empty()) => {}
                Some(field) if seen.contains(&&field.name) => {
                    let message = format!("duplicate key `{}`", join_key(&self.key(), &field.name));
                    self.errors.push(entry.at.says(message).help("it is spelt in two ways; keep one"));
                }
                Some(field) if !field.required && matches!(entry.node.value, Value::Null) => {
                    seen.push(&field.name);
                    merged.retain(|old| old.key != field.name)
                }
                Some(field) => {
                    seen.push(&field.name);
                    self.put(&mut merged, &field.name, &field.kind, entry);
                }
                None => {
                    let names = || fields.iter().map(|field| field.name.as_str());
                    let message = format!("unknown key `{}`", join_key(&self.key(), &entry.key));
                    self.errors.push(entry.at.says(message).help(suggest(&entry.key, names())));
                    // A misspelt key is one mistake, not also a missing key.
                    let meant = nearest(&entry.key, names())
                        .filter(|meant| merged.iter().all(|old| old.key != *meant));
                    merged.extend(meant.map(|meant| Entry::new(meant, entry.node.with(Value::Mistake))));
                }
            }
        }
        Value::Table(merged)
    }

    fn tagged(
        &mut self,
        kind: &Kind,
        variants: &[(String, Vec<Field>)],
        base: Option<Node>,
        over: &Node,
    ) -> Node {
        let old = base.as_ref().and_then(|base| base.get("type")).cloned();
        let Some(tag) = over.find("type").or(old.as_ref()) else {
            return self.refuse(
                base,
                over,
                over.at.says(format!("{} has no `type`; it must be {}", self.subject(), kind.wants())),
            );
        };
        let types = Kind::Choice(variants.iter().map(|(name, _)| name.clone()).collect());
        let tag = self.child(Step::Key("type".into()), &types, None, tag);
        let Some((_, fields)) = variants.iter().find(|(name, _)| Some(name.as_str()) == tag.text()) else {
            return base.unwrap_or(tag);
        };
        let kept = base.filter(|_| old.as_ref().and_then(Node::text) == tag.text());
        over.with(self.record(fields, into_entries(kept), over.entries()))
    }
}
