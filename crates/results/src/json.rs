//! A result as JSON, for programs that drive the lab.

use bottomwell_document::printable;
use serde_json::{Map, Value as Json, json};

use crate::{
    Axis, Columns, Outcome,
    columns::Field,
    decimal,
    figures::{Rows, Table},
};

/// The long tables, which only charts and reviews need.
const LEFT_OUT: [Table; 7] = [
    Table::Earth,
    Table::WallCurves,
    Table::Depth,
    Table::Endings,
    Table::Distributions,
    Table::MemberEconomy,
    Table::MemberSkills,
];

impl Outcome {
    /// Each experiment's summing-up tables and the checks, a row an object. An empty cell is `null`.
    pub fn to_json(&self) -> Json {
        let mut experiments = Vec::new();
        for (experiment, figures) in self.experiments() {
            let mut entry = json!({ "name": experiment.name, "kind": json!(experiment.kind)["type"] });
            for table in experiment.tables.iter().copied().filter(|table| !LEFT_OUT.contains(table)) {
                let mut objects = Vec::new();
                for (variant, figures) in experiment.variants.iter().zip(figures) {
                    let rows = figures.rows(table);
                    let start = variant_fields(&variant.label, &experiment.axes, &variant.values);
                    objects.extend((0..rows.count()).map(|index| object(start.clone(), rows, index)));
                }
                entry[table.name()] = objects.into();
            }
            experiments.push(entry);
        }
        let (axes, values) = self.axes_of_checks();
        let check = |index: usize| {
            object(variant_fields(&self.checks[index].variant, &axes, &values[index]), &self.checks, index)
        };
        json!({
            "title": self.manifest.title,
            "passed": self.manifest.shard.is_none().then(|| self.passed()),
            "experiments": experiments,
            "checks": (0..self.checks.len()).map(check).collect::<Vec<_>>(),
            "changes": self.manifest.changes,
            "warnings": self.manifest.warnings.iter().map(|warning| &warning.text).collect::<Vec<_>>(),
            "notes": self.manifest.notes,
        })
    }
}

fn text(text: &str) -> Json {
    if text.is_empty() { Json::Null } else { printable(text).into() }
}

fn variant_fields(label: &str, axes: &[Axis], values: &[String]) -> Map<String, Json> {
    let axes = axes.iter().zip(values).map(|(axis, value)| (axis.name().into(), text(value)));
    [("variant".into(), text(label))].into_iter().chain(axes).collect()
}

fn object(mut fields: Map<String, Json>, rows: &dyn Rows, index: usize) -> Json {
    let mut add = |name: [&str; 2], field: Field<'_>| {
        let value = match field {
            Field::Text(value) => text(value),
            Field::Word(value) => text(&value.word()),
            Field::Whole(value) => json!(value),
            Field::OptionalWhole(value) => json!(value),
            Field::Flag(value) => json!(value),
            // Going through the table's text keeps a whole number whole.
            Field::Number(value) => serde_json::from_str(&decimal(*value)).unwrap_or(Json::Null),
        };
        fields.insert(name.concat(), value);
    };
    rows.show(index, &mut Columns(&mut add));
    fields.into()
}
