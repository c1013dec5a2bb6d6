//! Edits to the text of a JSON file.

use jsonc_parser::{
    ParseOptions,
    cst::{CstContainerNode, CstInputValue, CstNode, CstRootNode},
};
use serde_json::Value as Json;

use crate::edit::place::{Action, Edit, Step};

/// The text after some edits, each made to what the one before left. None if one has no place in it.
pub(crate) fn edited(text: &str, edits: &[Edit]) -> Option<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    edits.iter().cloned().try_for_each(|edit| make(&root, edit))?;
    Some(root.to_string())
}

fn make(root: &CstRootNode, Edit { steps, action }: Edit) -> Option<()> {
    let node = steps.iter().try_fold(root.value()?, |node, step| match step {
        Step::Key(key) => node.as_object()?.get(key)?.value(),
        Step::Index(index) => node.as_array()?.elements().into_iter().nth(*index),
    })?;
    match (action, node.parent()?) {
        (Action::Replace(value), CstContainerNode::ObjectProp(entry)) => entry.set_value(input(value)),
        (Action::Replace(value), _) => replace_item(node, input(value))?,
        (Action::Remove, CstContainerNode::ObjectProp(entry)) => {
            remove_comments_above(&entry.clone().into());
            entry.remove();
        }
        (Action::Remove, _) => {
            remove_comments_above(&node);
            node.remove();
        }
        (Action::Insert(keys, value), _) => {
            let wrap = |value, key: &String| CstInputValue::Object(vec![(key.clone(), value)]);
            node.as_object()?.append(&keys[0], keys[1..].iter().rev().fold(input(value), wrap));
        }
        (Action::InsertItem(index, value), _) => {
            let list = node.as_array()?;
            list.insert(index.min(list.elements().len()), input(value));
        }
    }
    Some(())
}

/// Removes the lines of comment right above a node that starts a line, as they describe it.
fn remove_comments_above(node: &CstNode) {
    let before: Vec<_> = node.previous_siblings().filter(|it| !it.is_whitespace()).collect();
    let lines = before.split(CstNode::is_newline).collect::<Vec<_>>();
    // What follows the last line end is the line of the opening bracket.
    if let [[], above @ .., _] = &lines[..] {
        for line in above.iter().take_while(|line| matches!(line, [only] if only.is_comment())) {
            if let Some(comment) = line[0].as_comment() {
                comment.remove();
            }
        }
    }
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
