//! `key.path=value`, as flags and spreadsheets give it, and as it is written back.

use std::fmt;

use crate::{EXTRA, Entry, MAX_NESTING, Node, Origin, Result, Value, bail, dotted, error, fold, toml_text};

/// One value for one dotted key.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// The key as it was typed.
    pub key: String,
    /// Its parts.
    pub path: Vec<String>,
    /// The value.
    pub value: Node,
}

impl Assignment {
    /// Refuses a key that is not names joined by dots.
    pub fn new(key: &str, value: Node) -> Result<Self> {
        let parts = split_top_level(key, '.');
        if parts.len() > MAX_NESTING || parts.contains(&"") {
            bail!(
                at = value.at,
                "this is not a key: `{key}`",
                help = "a key is names joined by dots, such as `timing.round_ms`"
            );
        }
        Ok(Self { key: key.trim().into(), path: split_key(key), value })
    }

    /// Reads a flag's `KEY=VALUE`.
    pub fn from_flag(flag: &str, text: &str) -> Result<Self> {
        let at = Origin::flag(flag, text);
        let key_len = text.len() - text.trim_start().len() + split_top_level(text, '=')[0].len();
        match text[key_len..].trim_start().strip_prefix('=') {
            Some(value) => Self::new(&text[..key_len], Node { value: Value::Bare(value.trim().into()), at }),
            None => {
                Err(error!(at = at, "{flag} needs KEY=VALUE", help = "for example `timing.round_ms=30000`"))
            }
        }
    }

    /// The [identity](identity_of) of its key.
    pub fn identity(&self, by_id: &[&str]) -> Vec<String> {
        identity_of(&self.path, by_id)
    }

    /// Its key and its value, each as TOML writes it.
    pub fn to_toml(&self) -> (String, String) {
        (dotted(&self.path), toml_text(&self.value.parsed().to_json()))
    }

    /// The same change as a tree of tables.
    pub fn to_node(&self) -> Node {
        let wrap = |node: Node, key: &String| self.value.with(Value::Table(vec![Entry::new(key, node)]));
        self.path.iter().rev().fold(self.value.clone(), wrap)
    }
}

/// `KEY=VALUE`, much as it was typed.
impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value.label())
    }
}

/// The parts of a key without the differences of spelling. The entries of the tables `by_id` have ids,
/// which are exact, as are the keys in an `extra`.
pub fn identity_of(path: &[String], by_id: &[&str]) -> Vec<String> {
    let has_id = by_id.contains(&fold(&path[0]).as_str());
    let is_an_id = |index: usize| index == 1 && has_id;
    let extra = (0..path.len()).find(|&index| !is_an_id(index) && fold(&path[index]) == EXTRA);
    let is_exact = |index: usize| is_an_id(index) || extra.is_some_and(|extra| index > extra);
    path.iter()
        .enumerate()
        .map(|(index, part)| if is_exact(index) { part.clone() } else { fold(part) })
        .collect()
}

/// The parts of a dotted key. A part that holds a dot goes in double quotes.
pub fn split_key(key: &str) -> Vec<String> {
    let unquote = |part: &str| serde_json::from_str(part).unwrap_or_else(|_| part.to_owned());
    split_top_level(key, '.').into_iter().map(unquote).collect()
}

/// Splits at each separator that is outside brackets, braces and double quotes, and trims the parts.
pub fn split_top_level(text: &str, separator: char) -> Vec<&str> {
    let (mut parts, mut start, mut depth, mut quoted, mut escaped) = (Vec::new(), 0, 0usize, false, false);
    for (i, c) in text.char_indices() {
        match c {
            _ if escaped => escaped = false,
            '\\' if quoted => escaped = true,
            '"' => quoted = !quoted,
            _ if quoted => {}
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            _ if c == separator && depth == 0 => {
                parts.push(text[start..i].trim());
                start = i + c.len_utf8();
            }
            _ => {}
        }
    }
    parts.push(text[start..].trim());
    parts
}
