//! The other ways in which a file may say the same thing, rewritten to one way.

use bottomwell_document::{Entry, Error, Node, Value, fold};

/// Keys that a game's editor adds to a skill.
pub(crate) const EDITOR_KEYS: [&str; 3] = ["pos", "shape", "color"];

/// The key that the data has for one which a game's own files may use.
pub(crate) fn usual_key(key: &str) -> &str {
    match fold(key).as_str() {
        "nodes" => "skills",
        "effect" => "effects",
        _ => key,
    }
}

/// Splits a skill tree's `nodes` off a file, as a layer of its own to be laid first.
pub(crate) fn split_layers(mut file: Node, errors: &mut Error) -> Vec<Node> {
    let Value::Table(entries) = &mut file.value else { return vec![file] };
    for entry in entries.iter_mut().filter(|entry| matches!(fold(&entry.key).as_str(), "nodes" | "skills")) {
        match &mut entry.node.value {
            Value::List(skills) => skills.iter_mut().for_each(|skill| mend_skill(skill, errors)),
            Value::Table(edits) => edits.iter_mut().for_each(|edit| mend_skill(&mut edit.node, errors)),
            _ => {}
        }
    }
    let is_nodes = |entry: &mut Entry| fold(&entry.key) == "nodes";
    let nodes: Vec<_> =
        entries.extract_if(.., is_nodes).map(|entry| Entry { key: "skills".into(), ..entry }).collect();
    if !nodes.is_empty() && file.find("skills").is_some_and(|skills| matches!(skills.value, Value::List(_))) {
        errors.push(
            nodes[0]
                .at
                .says("`nodes` and `skills` both give the whole skill tree")
                .help("keep one of the two"),
        );
    }
    vec![file.with(Value::Table(nodes)), file]
}

fn mend_skill(skill: &mut Node, errors: &mut Error) {
    let both = skill.find("effect").zip(skill.find("effects")).is_some();
    let Value::Table(entries) = &mut skill.value else { return };
    entries.retain(|entry| !EDITOR_KEYS.contains(&fold(&entry.key).as_str()));
    for entry in entries.extract_if(.., |entry| both && fold(&entry.key) == "effect") {
        errors
            .push(entry.at.says("a skill has both `effect` and `effects`").help("put them all in `effects`"));
    }
    for entry in entries.iter_mut().filter(|entry| fold(&entry.key) == "effect") {
        entry.key = "effects".into();
        if !matches!(entry.node.value, Value::Null | Value::List(_)) {
            entry.node = entry.node.with(Value::List(vec![entry.node.clone()]));
        }
    }
}

/// Labels are optional: a wall or skill with no name goes by its id.
pub(crate) fn fill_labels(data: &mut Node) {
    for list in ["walls", "skills"] {
        for item in data.get_mut(list).into_iter().flat_map(Node::items_mut) {
            let blank = item.with(Value::Text(String::new()));
            let id = item.get("id").unwrap_or(&blank).clone();
            let labels =
                [("name", id), ("biome", blank)].into_iter().take(if list == "walls" { 2 } else { 1 });
            let missing: Vec<_> = labels.filter(|(key, _)| item.get(key).is_none()).collect();
            if let Value::Table(entries) = &mut item.value {
                entries.extend(missing.into_iter().map(|(key, node)| Entry::new(key, node)));
            }
        }
    }
}
