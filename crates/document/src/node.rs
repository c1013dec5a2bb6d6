//! The located tree.

use std::{fmt, sync::Arc};

use serde_json::Number;

use crate::{Cell, Diagnostic, Result, Source, error, join_key, toml_text};

/// Where a value was written.
#[derive(Clone)]
pub struct Origin {
    pub(crate) source: Arc<Source>,
    pub(crate) offset: usize,
}

impl Origin {
    /// The place of a flag's value.
    pub fn flag(name: &str, value: &str) -> Self {
        Arc::new(Source { name: name.into(), text: value.into(), is_flag: true }).origin(0)
    }

    fn split(&self) -> (&str, &str) {
        self.source.text.split_at(self.source.text.floor_char_boundary(self.offset))
    }

    /// Its file or flag.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The name of its file or flag.
    pub fn source_name(&self) -> &str {
        &self.source.name
    }

    /// The parts of its line that lie before and after it.
    pub(crate) fn line(&self) -> (&str, &str) {
        let (before, after) = self.split();
        let start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let end = after.find(['\n', '\r']).unwrap_or(after.len());
        (&before[start..], &after[..end])
    }

    /// The number of its line, from 1.
    pub(crate) fn line_number(&self) -> usize {
        let newline = if self.source.text.contains('\n') { '\n' } else { '\r' };
        self.split().0.matches(newline).count() + 1
    }

    /// Whether a TOML text in triple quotes starts here.
    pub(crate) fn is_before_long_text(&self) -> bool {
        ["\"\"\"", "'''"].iter().any(|quotes| self.split().1.starts_with(quotes))
    }

    /// Whether a number was written here with just these characters.
    pub fn spells(&self, number: &str) -> bool {
        let in_number = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '_');
        let mut words = self.split().1.split(|c| !in_number(c));
        // The values in a flag all stand at its start.
        if self.source.is_flag { words.any(|word| word == number) } else { words.next() == Some(number) }
    }

    /// A mistake at this place.
    pub fn says(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self)
    }
}

/// Two origins are equal only if they are one place in one reading of a file or a flag.
impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.offset == other.offset
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.source.is_flag {
            return write!(
                f,
                "{} {}",
                self.source.name,
                self.source.text.chars().take(200).collect::<String>()
            );
        }
        let column = self.line().0.chars().count() + 1;
        write!(f, "{}:{}:{column}", self.source.name, self.line_number())
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A value and where it was written.
#[derive(Clone, Debug)]
pub struct Node {
    /// The value.
    pub value: Value,
    /// Where it starts.
    pub at: Origin,
}

/// A value of any of the formats.
#[derive(Clone, Debug)]
pub enum Value {
    /// JSON's `null`: as good as absent.
    Null,
    /// True or false.
    Bool(bool),
    /// A finite number.
    Number(Number),
    /// A string.
    Text(String),
    /// The value of a flag, whose meaning depends on what its key wants.
    Bare(String),
    /// A spreadsheet's cell: like [`Value::Bare`], with numbers as spreadsheets write them.
    Cell(Box<Cell>),
    /// A list.
    List(Vec<Node>),
    /// Keys and values, in the order written.
    Table(Vec<Entry>),
    /// Stands where a mistake has been reported, so that it is not reported again.
    Mistake,
}

/// One key of a table.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The key.
    pub key: String,
    /// Where the key was written.
    pub at: Origin,
    /// Its value.
    pub node: Node,
}

impl Entry {
    /// An entry whose key stands where its value does.
    pub fn new(key: &str, node: Node) -> Self {
        Self { key: key.into(), at: node.at.clone(), node }
    }
}

/// A key or enum value without its case, `_` and `-`.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-')).map(|c| c.to_ascii_lowercase()).collect()
}

/// A name in `snake_case`, and then its other spellings.
pub fn spellings(name: &str) -> Vec<String> {
    let pascal: String = name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    let camel = name[..1].to_owned() + &pascal[1..];
    let mut all = vec![name.into(), name.replace('_', "-"), camel, pascal];
    all.dedup();
    all
}

/// A whole number, also when it is written as `12.0`.
pub fn whole(number: &Number) -> Option<i128> {
    let exact = |float: &f64| float.fract() == 0.0 && float.abs() <= 2f64.powi(53);
    number.as_i128().or_else(|| number.as_f64().filter(exact).map(|float| float as i128))
}

impl Node {
    /// Whether a file is named or starts like JSON.
    pub fn is_json(source: &Source) -> bool {
        matches!(source.extension().as_str(), "json" | "jsonc") || source.text.trim_start().starts_with('{')
    }

    /// Parses a file as JSON if it [is that](Self::is_json), and otherwise as TOML.
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        if Self::is_json(source) { Self::parse_json(source) } else { crate::toml::parse(source) }
    }

    /// A value at the same place as this one.
    pub fn with(&self, value: Value) -> Self {
        Self { value, at: self.at.clone() }
    }

    /// The entries of a table; none for anything else.
    pub fn entries(&self) -> &[Entry] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The items of a list, to edit.
    pub fn items_mut(&mut self) -> &mut [Node] {
        if let Value::List(items) = &mut self.value { items } else { &mut [] }
    }

    /// The value of an exact key, or the item at an index.
    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.value {
            Value::List(items) => items.get(key.parse::<usize>().ok()?),
            _ => self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node),
        }
    }

    /// The value of an exact key, to edit.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Value::Table(entries) = &mut self.value else { return None };
        entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node)
    }

    /// The value of a key however it is spelt.
    pub fn find(&self, key: &str) -> Option<&Node> {
        let key = fold(key);
        self.entries().iter().find(|entry| fold(&entry.key) == key).map(|entry| &entry.node)
    }

    /// Itself or, if it is a flag's value that reads as TOML, what that says.
    pub fn parsed(&self) -> Self {
        let parsed = match &self.value {
            Value::Bare(text) => crate::toml::parse_value(text, &self.at),
            _ => None,
        };
        parsed.and_then(Result::ok).unwrap_or_else(|| self.clone())
    }

    /// Its text, if it is text.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Bare(text) => Some(text),
            Value::Cell(cell) => Some(&cell.text),
            _ => None,
        }
    }

    /// Its value, if it is a whole number of at least 0.
    pub fn whole(&self) -> Option<u64> {
        if let Value::Number(number) = &self.value { whole(number)?.try_into().ok() } else { None }
    }

    /// The value as an axis or a message names it: text as it is, and anything else as TOML.
    pub fn label(&self) -> String {
        match (self.text(), self.whole()) {
            (Some(text), _) => text.into(),
            (None, Some(whole)) => whole.to_string(),
            (None, None) => toml_text(&self.to_json()),
        }
    }

    /// Each plain value within it, with the parts of its key. An entry of a list goes by its id, if it has one.
    pub fn leaves(&self) -> Vec<(Vec<String>, &Node)> {
        let entries = self.entries().iter().map(|entry| (entry.key.clone(), &entry.node));
        let name = |(index, item): (usize, &Node)| {
            item.find("id").and_then(Node::text).map_or(index.to_string(), String::from)
        };
        let mut found = Vec::new();
        for (part, child) in entries.chain(self.items().iter().enumerate().map(name).zip(self.items())) {
            for (mut path, leaf) in child.leaves() {
                path.insert(0, part.clone());
                found.push((path, leaf));
            }
        }
        if found.is_empty() && !matches!(self.value, Value::Table(_)) {
            found.push((Vec::new(), self));
        }
        found
    }

    /// A message about the value at a path, placed where that was written.
    pub fn blame(&self, path: &[String], message: &str) -> Diagnostic {
        let (node, key) = self.locate(path);
        node.at.says(format!("`{key}`: {message}"))
    }

    /// The deepest node along a path, and the path as a user would type it, with ids for indices.
    pub fn locate(&self, path: &[String]) -> (&Node, String) {
        let (mut node, mut key) = (self, String::new());
        for part in path {
            let child = node.get(part);
            let id = child.filter(|_| !node.items().is_empty()).and_then(|child| child.get("id")?.text());
            key = join_key(&key, id.unwrap_or(part));
            node = child.unwrap_or(node);
        }
        (node, key)
    }

    /// Refuses a file whose `version` is above `known`, before any of its keys are looked at.
    pub fn check_version(&self, what: &str, known: u32) -> Result<()> {
        let Some(Node { value: Value::Number(version), at }) = self.find("version") else { return Ok(()) };
        match version.as_f64().unwrap_or_default() {
            found if found > known.into() => {
                let message = format!(
                    "this {what} has version {version}, which is newer than this release reads ({known})"
                );
                Err(at
                    .says(message)
                    .of_kind(crate::ErrorKind::TooNew)
                    .help("upgrade bottomwell to open it")
                    .into())
            }
            found if found < 1.0 => {
                Err(error!(at = at, "there is no {what} version {version}", help = format!("write {known}")))
            }
            _ => Ok(()),
        }
    }

    /// The plain data.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null | Value::Mistake => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => number.clone().into(),
            Value::Text(_) | Value::Bare(_) | Value::Cell(_) => self.text().into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Table(entries) => {
                entries.iter().map(|entry| (entry.key.clone(), entry.node.to_json())).collect()
            }
        }
    }

    /// Plain data, all said to stand at one place.
    pub fn from_json(json: &serde_json::Value, at: &Origin) -> Self {
        let value = match json {
            serde_json::Value::Null => Value::Null,
            serde_json::Value::Bool(flag) => Value::Bool(*flag),
            serde_json::Value::Number(number) => Value::Number(number.clone()),
            serde_json::Value::String(text) => Value::Text(text.clone()),
            serde_json::Value::Array(items) => {
                Value::List(items.iter().map(|item| Self::from_json(item, at)).collect())
            }
            serde_json::Value::Object(map) => Value::Table(
                map.iter().map(|(key, value)| Entry::new(key, Self::from_json(value, at))).collect(),
            ),
        };
        Self { value, at: at.clone() }
    }
}
