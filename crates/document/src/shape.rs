//! What data should look like, worked out from the Rust type that it becomes.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::{Error, Node, Part, Result, Value, join_key};

/// The JSON Schema of a type, with no references in it.
pub fn schema_of<T: JsonSchema>() -> Json {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// The JSON Schema of a file that holds a type. The file may name its schema, in `$schema`.
pub fn file_schema<T: JsonSchema>() -> Json {
    let mut schema = schema_of::<T>();
    schema["properties"]["$schema"] = serde_json::json!({ "type": "string" });
    schema
}

/// The keys and types that some data may have.
#[derive(Clone, Debug)]
pub struct Shape(pub(crate) Kind);

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Any,
    /// Any value, in which tables merge and keys are exact.
    Free,
    Bool,
    Whole {
        min: i128,
        max: i128,
    },
    Real {
        min: f64,
        max: f64,
    },
    Text,
    Choice(Vec<String>),
    List {
        item: Box<Kind>,
        len: Option<usize>,
    },
    Tuple(Vec<Kind>),
    Record(Vec<Field>),
    Map(Box<Kind>),
    /// Records told apart by their `type`, which is the first field of each.
    Tagged(Vec<(String, Vec<Field>)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) required: bool,
}

/// What one plain value may be.
#[derive(Clone, Debug, PartialEq)]
pub enum Allowed {
    /// A number from the first to the second.
    Between(f64, f64),
    /// One of these: the words of a choice, or `false` and `true`.
    OneOf(Vec<Json>),
    /// Anything else, such as a name.
    Other,
}

impl Shape {
    /// The shape of a type.
    pub fn of<T: JsonSchema>() -> Self {
        Self(Kind::from_schema(&schema_of::<T>()))
    }

    /// Its top-level keys.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let fields = if let Kind::Record(fields) = &self.0 { &fields[..] } else { &[] };
        fields.iter().map(|field| field.name.as_str())
    }

    /// What the value at a path in some `data` may be, while the rest stays as it is.
    pub fn allowed_at(&self, data: &Json, path: &[Part]) -> Allowed {
        let mut kind = Some(&self.0);
        for (depth, part) in path.iter().enumerate() {
            let outer = crate::value_at(data, &path[..depth]).unwrap_or(&Json::Null);
            kind = kind.and_then(|kind| kind.of_part(outer, part));
        }
        match kind {
            Some(&Kind::Whole { min, max }) => Allowed::Between(min as f64, max as f64),
            Some(&Kind::Real { min, max }) => Allowed::Between(min, max),
            Some(Kind::Bool) => Allowed::OneOf(vec![false.into(), true.into()]),
            Some(Kind::Choice(names)) => {
                Allowed::OneOf(names.iter().map(|name| name.as_str().into()).collect())
            }
            _ => Allowed::Other,
        }
    }

    /// Reports each key that a [laid](Shape::lay) tree still lacks.
    pub fn require(&self, node: &Node, errors: &mut Error) {
        self.0.require(node, &mut Vec::new(), node, errors);
    }

    /// Checks a whole file and turns it into its type. Also gives the tree with its spellings mended.
    pub fn read<T: DeserializeOwned>(&self, node: &Node) -> Result<(T, Node)> {
        let mut errors = Error::default();
        let node = self.lay(None, node, &mut errors);
        self.require(&node, &mut errors);
        errors.or(())?;
        Ok((serde_json::from_value(node.to_json()).map_err(|error| node.at.says(error.to_string()))?, node))
    }
}

fn list<'a>(schema: &'a Json, key: &str) -> &'a [Json] {
    schema[key].as_array().map_or(&[], Vec::as_slice)
}

fn names(schema: &Json) -> Vec<String> {
    list(schema, "enum").iter().chain([&schema["const"]]).filter_map(Json::as_str).map(String::from).collect()
}

fn fields(schema: &Json) -> Vec<Field> {
    let field = |(name, inner): (&String, &Json)| Field {
        name: name.clone(),
        kind: Kind::from_schema(inner),
        required: list(schema, "required").iter().any(|required| required == name),
    };
    schema["properties"].as_object().into_iter().flatten().map(field).collect()
}

impl Kind {
    fn from_schema(schema: &Json) -> Self {
        let variants = list(schema, "oneOf");
        if let [only, optional] = list(schema, "anyOf")
            && optional["type"] == "null"
        {
            return Self::from_schema(only);
        }
        if variants.first().is_some_and(|first| first["type"] == "object") {
            return Self::Tagged(
                variants.iter().map(|it| (names(&it["properties"]["type"]).concat(), fields(it))).collect(),
            );
        }
        let choices: Vec<_> = variants.iter().chain([schema]).flat_map(names).collect();
        if !choices.is_empty() {
            return Self::Choice(choices);
        }
        let bound = |key: &str| schema[key].as_f64();
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("boolean") => Self::Bool,
            Some("string") => Self::Text,
            Some("integer") => Self::Whole {
                min: bound("minimum").map_or(0, |min| min as i128),
                max: bound("maximum").map_or(u64::MAX.into(), |max| max as i128),
            },
            Some("number") => Self::Real {
                min: bound("minimum").unwrap_or(f64::MIN),
                max: bound("maximum").unwrap_or(f64::MAX),
            },
            Some("array") if schema["prefixItems"].is_array() => {
                Self::Tuple(list(schema, "prefixItems").iter().map(Self::from_schema).collect())
            }
            Some("array") => Self::List {
                item: Self::from_schema(&schema["items"]).into(),
                len: bound("maxItems").map(|len| len as usize),
            },
            Some("object") if schema["properties"].is_object() => Self::Record(fields(schema)),
            Some("object") => Self::Map(Self::from_schema(&schema["additionalProperties"]).into()),
            _ => Self::Any,
        }
    }

    /// The kind of one part of a `value` of this kind.
    fn of_part(&self, value: &Json, part: &Part) -> Option<&Self> {
        let fields = match (self, part) {
            (Self::List { item, .. } | Self::Map(item), _) => return Some(item),
            (Self::Tuple(items), Part::Item { index, .. }) => return items.get(*index),
            (Self::Record(fields), _) => fields,
            (Self::Tagged(variants), _) => &variants.iter().find(|(name, _)| value["type"] == *name)?.1,
            _ => return None,
        };
        fields.iter().find(|field| field.name == part.name()).map(|field| &field.kind)
    }

    fn require(&self, node: &Node, path: &mut Vec<String>, root: &Node, errors: &mut Error) {
        let mut descend = |kind: &Kind, key: String, child: &Node, errors: &mut Error| {
            path.push(key);
            kind.require(child, path, root, errors);
            path.pop();
        };
        let fields = match (self, &node.value) {
            (Self::List { item, .. }, Value::List(items)) if item.has_keys() => {
                return items
                    .iter()
                    .enumerate()
                    .for_each(|(i, child)| descend(item, i.to_string(), child, errors));
            }
            (Self::Map(item), Value::Table(entries)) => {
                return entries
                    .iter()
                    .for_each(|entry| descend(item, entry.key.clone(), &entry.node, errors));
            }
            (_, Value::Table(_)) => self.fields_of(node),
            _ => return,
        };
        let mut missing = Vec::new();
        for field in fields {
            match node.get(&field.name) {
                Some(child) if field.kind.has_keys() => {
                    descend(&field.kind, field.name.clone(), child, errors)
                }
                None if field.required => missing.push(field),
                _ => {}
            }
        }
        for field in missing {
            if !errors.is_full() {
                let key = join_key(&root.locate(path).1, &field.name);
                errors.push(
                    node.at
                        .says(format!("missing key `{key}`"))
                        .help(format!("add it: {}", field.kind.wants())),
                );
            }
        }
    }

    /// The fixed keys that a table of this kind may have.
    pub(crate) fn fields_of(&self, table: &Node) -> &[Field] {
        match self {
            Self::Record(fields) => fields,
            Self::Tagged(variants) => {
                let tag = table.get("type").and_then(Node::text);
                variants.iter().find(|(name, _)| Some(name.as_str()) == tag).map_or(&[], |(_, fields)| fields)
            }
            _ => &[],
        }
    }

    pub(crate) fn has_keys(&self) -> bool {
        match self {
            Self::List { item, .. } => item.has_keys(),
            other => matches!(other, Self::Record(_) | Self::Map(_) | Self::Tagged(_)),
        }
    }

    /// What would be right, in words.
    pub(crate) fn wants(&self) -> String {
        match self {
            Self::Any | Self::Free => "any value".into(),
            Self::Bool => "true or false".into(),
            Self::Whole { min, max } if *max == u64::MAX.into() => format!("a whole number, {min} or more"),
            Self::Whole { min, max } => format!("a whole number from {min} to {max}"),
            Self::Real { min: f64::MIN, .. } => "a number".into(),
            Self::Real { min, max } => format!("a number from {min} to {max}"),
            Self::Text => "text in quotes".into(),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            Self::List { len: None, .. } => "a list".into(),
            Self::List { len: Some(len), .. } => format!("a list of {len} entries"),
            Self::Tuple(kinds) => format!("a list of {} entries", kinds.len()),
            Self::Record(_) | Self::Map(_) => "a table".into(),
            Self::Tagged(variants) => {
                format!(
                    "a table whose `type` is one of {}",
                    variants.iter().map(|it| it.0.as_str()).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}
