//! TOML to the located tree.

use std::sync::Arc;

use serde_json::Number;
use toml::de::{DeTable, DeValue};

use crate::{Entry, MAX_KEYS, MAX_NESTING, Node, Origin, Result, Source, Value, bail};

pub(crate) fn parse(source: &Arc<Source>) -> Result<Node> {
    let table = DeTable::parse(&source.text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let culprit = source.text.get(span.clone()).filter(|_| error.message().contains("duplicate"));
        let culprit = culprit.map(|key| format!(" `{key}`")).unwrap_or_default();
        let mistake = source.origin(span.start).says(format!("invalid TOML: {}{culprit}", error.message()));
        // What a word processor puts in a line looks just like what TOML wants.
        let pasted = |c: &char| !c.is_ascii() && (c.is_whitespace() || "‘’“”".contains(*c));
        let place = source.origin(span.start);
        let (before, after) = place.line();
        match before.chars().chain(after.chars()).find(pasted) {
            Some(c) => mistake
                .help(format!("the line has U+{:04X}; retype it with plain spaces and quotes", u32::from(c))),
            None => mistake,
        }
    })?;
    convert(&DeValue::Table(table.into_inner()), 0, &|offset| source.origin(offset), 0)
}

/// Reads one value, all of it said to stand at `at`. None if the text is not TOML.
pub(crate) fn parse_value(text: &str, at: &Origin) -> Option<Result<Node>> {
    let value = DeValue::parse(text.trim()).ok()?;
    Some(convert(value.get_ref(), 0, &|_| at.clone(), 0))
}

fn convert(
    value: &DeValue<'_>,
    offset: usize,
    place: &dyn Fn(usize) -> Origin,
    depth: usize,
) -> Result<Node> {
    let at = place(offset);
    if depth > MAX_NESTING || value.as_table().is_some_and(|table| table.len() > MAX_KEYS) {
        bail!(at = at, "past the limits of {MAX_NESTING} levels of nesting and {MAX_KEYS} keys in a table");
    }
    let child =
        |item: &toml::Spanned<DeValue<'_>>| convert(item.get_ref(), item.span().start, place, depth + 1);
    let number = |found: Option<Number>| {
        found.map(Value::Number).ok_or_else(|| at.says("this number is out of range"))
    };
    let value = match value {
        // A text of several lines is the same whichever line ends its file has.
        DeValue::String(text) if at.is_before_long_text() => Value::Text(text.replace("\r\n", "\n")),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Boolean(flag) => Value::Bool(*flag),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Integer(int) => {
            number(i128::from_str_radix(int.as_str(), int.radix()).ok().and_then(Number::from_i128))?
        }
        DeValue::Float(float) => number(float.as_str().parse().ok().and_then(Number::from_f64))?,
        DeValue::Array(items) => Value::List(items.iter().map(child).collect::<Result<_>>()?),
        DeValue::Table(table) => Value::Table(
            table
                .iter()
                .map(|(key, item)| {
                    Ok(Entry {
                        key: key.get_ref().to_string(),
                        at: place(key.span().start),
                        node: child(item)?,
                    })
                })
                .collect::<Result<_>>()?,
        ),
    };
    Ok(Node { value, at })
}
