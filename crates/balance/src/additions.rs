//! Walls, skills and biomes that a layer adds by naming a new id, or removes.

use bottomwell_document::{Entry, Error, Node, Value, fold, nearest};

/// Each list that can be added to, what it holds, and the keys that make a new entry whole.
const LISTS: [(&str, &str, &[&str]); 3] = [
    ("walls", "wall", &["depth", "hp", "archetype"]),
    ("skills", "skill", &["cost", "requires", "effects"]),
    ("biomes", "biome", &["from_row"]),
];

/// In place of an entry's table, this removes the entry.
#[doc(hidden)]
pub const REMOVED: &str = "removed";

fn id_of(item: &Node) -> Option<&str> {
    item.get("id")?.text()
}

fn is_list(entry: &Entry, list: &str) -> bool {
    fold(&entry.key) == list || list == "skills" && fold(&entry.key) == "nodes"
}

fn edits_of<'a>(layer: &'a Node, list: &'a str) -> impl Iterator<Item = &'a Entry> {
    layer.entries().iter().filter(move |entry| is_list(entry, list)).flat_map(|entry| entry.node.entries())
}

/// Makes room in `data` for each new id of a layer that is whole, counting all the `layers` of its
/// file, and takes the others out of the layer as mistakes. Drops each entry that is [`REMOVED`], and adds it to
/// `removed`. Gives the ids of the new biomes.
pub(crate) fn make_room(
    data: &mut Node,
    layer: &mut Node,
    layers: &[Node],
    removed: &mut Vec<(&'static str, String)>,
    errors: &mut Error,
) -> Vec<String> {
    let mut new_biomes = Vec::new();
    for (list, what, needed) in LISTS {
        let Some(Node { value: Value::List(items), .. }) = data.get_mut(list) else { continue };
        let mut settled = Vec::new();
        for edit in edits_of(layer, list) {
            let is_it = |item: &Node| id_of(item) == Some(&edit.key);
            if let Some(position) = items.iter().position(is_it).filter(|_| edit.node.text() == Some(REMOVED))
            {
                items.remove(position);
                removed.push((list, edit.key.clone()));
                settled.push(edit.key.clone());
                continue;
            }
            // A tree's `nodes` may bring the very skill that its `skills` edit.
            let brought =
                layer.entries().iter().filter(|it| is_list(it, list)).flat_map(|it| it.node.items());
            let is_brought = brought.filter_map(|item| item.find("id")?.text()).any(|id| id == edit.key);
            if is_brought || items.iter().any(is_it) {
                continue;
            }
            let is_given = |key: &str| {
                let mut edits =
                    layers.iter().flat_map(|layer| edits_of(layer, list)).filter(|it| it.key == edit.key);
                edits.any(|it| {
                    let table = it.node.parsed();
                    table.find(key).is_some() || key == "effects" && table.find("effect").is_some()
                })
            };
            if needed.iter().all(|key| is_given(key)) {
                let id = Node { value: Value::Text(edit.key.clone()), at: edit.at.clone() };
                items.push(id.with(Value::Table(vec![Entry::new("id", id.clone())])));
                new_biomes.extend((list == "biomes").then(|| edit.key.clone()));
                continue;
            }
            settled.push(edit.key.clone());
            if !errors.is_full() {
                let ids = || items.iter().filter_map(id_of);
                let known = match nearest(&edit.key, ids()) {
                    Some(meant) => format!("did you mean `{meant}`? "),
                    None if items.is_empty() => String::new(),
                    None => format!("there are {}. ", ids().take(12).collect::<Vec<_>>().join(", ")),
                };
                let help = format!("{known}To add a {what}, give it `{}`", needed.join("`, `"));
                errors.push(edit.at.says(format!("unknown id `{}` in `{list}`", edit.key)).help(help));
            }
        }
        let Value::Table(tables) = &mut layer.value else { continue };
        for table in tables.iter_mut().filter(|table| is_list(table, list)) {
            if let Value::Table(edits) = &mut table.node.value {
                edits.retain(|edit| !settled.contains(&edit.key));
            }
        }
    }
    new_biomes
}

/// Moves each new biome to where its `from_row` belongs.
pub(crate) fn sort_in(data: &mut Node, new_biomes: &[String]) {
    let Some(Node { value: Value::List(biomes), .. }) = data.get_mut("biomes") else { return };
    let from_row = |biome: &Node| biome.get("from_row").and_then(Node::whole);
    let is_new = |biome: &mut Node| new_biomes.iter().any(|id| id_of(biome) == Some(id));
    for new in biomes.extract_if(.., is_new).collect::<Vec<_>>() {
        let place = biomes.iter().position(|biome| from_row(biome) > from_row(&new));
        biomes.insert(place.unwrap_or(biomes.len()), new);
    }
}
