//! A game's own data, which may stand under the key `extra` in any table that has fixed keys.

use serde_json::Value as Json;

use crate::{
    Node, Part, Shape, Value,
    shape::{Field, Kind},
};

/// That key.
pub const EXTRA: &str = "extra";

/// The `extra` of one table.
#[derive(Clone, Debug, PartialEq)]
pub struct Extra {
    /// The way to the table that has it.
    pub owner: Vec<Part>,
    /// All that it holds.
    pub table: Json,
}

impl Shape {
    /// The same shape, in which each table that has fixed keys may have an `extra` too.
    #[must_use]
    pub fn with_extras(mut self) -> Self {
        self.0.allow_extras();
        self
    }

    /// Takes each `extra` out of a [laid](Shape::lay) tree.
    pub fn take_extras(&self, node: &mut Node) -> Vec<Extra> {
        let mut found = Vec::new();
        self.0.take_extras(node, &mut Vec::new(), &mut found);
        found
    }
}

impl Kind {
    fn allow_extras(&mut self) {
        let allow = |fields: &mut Vec<Field>| {
            fields.iter_mut().for_each(|field| field.kind.allow_extras());
            fields.push(Field { name: EXTRA.into(), kind: Self::Map(Self::Free.into()), required: false });
        };
        match self {
            Self::Record(fields) => allow(fields),
            Self::Tagged(variants) => variants.iter_mut().for_each(|(_, fields)| allow(fields)),
            Self::List { item, .. } | Self::Map(item) => item.allow_extras(),
            _ => {}
        }
    }

    fn take_extras(&self, node: &mut Node, path: &mut Vec<Part>, found: &mut Vec<Extra>) {
        let fields = self.fields_of(node);
        let mut descend =
            |kind: &Self, part: &dyn Fn(&Node) -> Part, child: &mut Node, found: &mut Vec<Extra>| {
                if kind.has_keys() {
                    path.push(part(child));
                    kind.take_extras(child, path, found);
                    path.pop();
                }
            };
        match (self, &mut node.value) {
            (Self::List { item, .. }, Value::List(items)) => {
                for (index, child) in items.iter_mut().enumerate() {
                    let id = |child: &Node| child.get("id").and_then(Node::text).map(String::from);
                    descend(item, &|child| Part::Item { index, id: id(child) }, child, found);
                }
            }
            (Self::Map(item), Value::Table(entries)) => {
                for entry in entries {
                    descend(item, &|_| Part::Key(entry.key.clone()), &mut entry.node, found);
                }
            }
            (_, Value::Table(entries)) => {
                let own = entries.extract_if(.., |entry| entry.key == EXTRA).last();
                for entry in entries {
                    if let Some(field) = fields.iter().find(|field| field.name == entry.key) {
                        descend(&field.kind, &|_| Part::Key(field.name.clone()), &mut entry.node, found);
                    }
                }
                found.extend(own.map(|entry| Extra { owner: path.clone(), table: entry.node.to_json() }));
            }
            _ => {}
        }
    }
}
