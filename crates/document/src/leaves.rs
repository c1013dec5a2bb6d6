//! The plain values in some data.

use serde_json::Value as Json;

use crate::join_key;

/// One plain value. An empty list is a value.
#[derive(Clone, Debug)]
pub struct Leaf<'a> {
    /// The key that `--set` would give it.
    pub key: String,
    /// Its JSON pointer.
    pub pointer: String,
    /// The value.
    pub value: &'a Json,
}

/// Adds a part to a JSON pointer.
pub fn join_pointer(pointer: &str, part: &str) -> String {
    format!("{pointer}/{}", part.replace('~', "~0").replace('/', "~1"))
}

/// Every plain value in some data, in order.
pub fn leaves(data: &Json) -> Vec<Leaf<'_>> {
    let mut found = Vec::new();
    walk(Leaf { key: String::new(), pointer: String::new(), value: data }, &mut found);
    found
}

fn walk<'a>(at: Leaf<'a>, found: &mut Vec<Leaf<'a>>) {
    let child = |key: &str, part: &str, value| Leaf {
        key: join_key(&at.key, key),
        pointer: join_pointer(&at.pointer, part),
        value,
    };
    match at.value {
        Json::Object(map) => {
            for (name, value) in map {
                walk(child(name, name, value), found);
            }
        }
        Json::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                let index = index.to_string();
                walk(child(item["id"].as_str().unwrap_or(&index), &index, item), found);
            }
        }
        _ => found.push(at),
    }
}
