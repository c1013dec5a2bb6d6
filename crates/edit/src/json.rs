//! One edit to the text of a JSON file.

use jsonc_parser::{
    ParseOptions,
    cst::{CstContainerNode, CstInputValue, CstNode, CstRootNode},
};
use serde_json::Value as Json;

use crate::place::{Action, Step};

/// None if the file has no such place.
pub(crate) fn edited(text: &str, steps: &[Step], action: Action) -> Option<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    let node = steps.iter().try_fold(root.value()?, |node, step| match step {
        Step::Key(key) => node.as_object()?.get(key)?.value(),
        Step::Index(index) => node.as_array()?.elements().into_iter().nth(*index),
    })?;
    match (action, node.parent()?) {
        (Action::Replace(value), CstContainerNode::ObjectProp(entry)) => entry.set_value(input(value)),
        (Action::Replace(value), _) => replace_item(node, input(value))?,
        (Action::Remove, CstContainerNode::ObjectProp(entry)) => entry.remove(),
        (Action::Remove, _) => node.remove(),
        (Action::Insert(keys, value), _) => {
            let wrap = |value, key: &String| CstInputValue::Object(vec![(key.clone(), value)]);
            node.as_object()?.append(&keys[0], keys[1..].iter().rev().fold(input(value), wrap));
        }
        (Action::InsertItem(index, value), _) => {
            let list = node.as_array()?;
            list.insert(index.min(list.elements().len()), input(value));
        }
    }
    Some(root.to_string())
}

fn replace_item(node: CstNode, value: CstInputValue) -> Option<()> {
    let replaced = match (node.as_number_lit(), node.as_string_lit(), node.as_array()) {
        (Some(number), ..) => number.replace_with(value),
        (_, Some(text), _) => text.replace_with(value),
        (.., Some(list)) => list.replace_with(value),
        _ => node.as_object()?.replace_with(value),
    };
    replaced.map(drop)
}

fn input(value: Json) -> CstInputValue {
    match value {
        Json::Null => CstInputValue::Null,
        Json::Bool(flag) => CstInputValue::Bool(flag),
        Json::Number(number) => CstInputValue::Number(number.to_string()),
        Json::String(text) => CstInputValue::String(text),
        Json::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Json::Object(map) => {
            CstInputValue::Object(map.into_iter().map(|(key, value)| (key, input(value))).collect())
        }
    }
}
