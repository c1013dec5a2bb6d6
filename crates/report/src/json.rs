//! The summary as JSON, for programs that drive the lab.

use bottomwell_document::Result;
use bottomwell_results::{Record, Results};
use serde_json::{Value as Json, json};

const TABLES: [&str; 6] = ["summary", "wall_summary", "milestones", "economy", "skills", "sensitivity"];
/// Columns that are text even when they look like numbers. The axes are too.
const NAMES: [&str; 8] = ["variant", "wall", "id", "skill", "key", "check", "experiment", "against"];

/// Each experiment's summing-up tables and the checks, a row an object. An empty cell is `null`.
pub fn summary_json(results: &Results) -> Result<Json> {
    let manifest = &results.manifest;
    let is_name = |column: &str| {
        NAMES.contains(&column)
            || manifest.experiments.iter().any(|it| it.axes.iter().any(|axis| axis == column))
    };
    let object = |row: Record<'_>| {
        let value = |column: &str, text: &str| match text {
            "" => Json::Null,
            _ if is_name(column) => text.into(),
            _ => serde_json::from_str(text)
                .ok()
                .filter(|it: &Json| it.is_number() || it.is_boolean())
                .unwrap_or_else(|| text.into()),
        };
        row.cells().map(|(column, text)| (column, value(column, text))).collect::<Json>()
    };
    let table = |file: &str| Result::<_>::Ok(results.table(file)?.rows().map(object).collect::<Vec<_>>());
    let mut experiments = Vec::new();
    for experiment in &manifest.experiments {
        let mut entry = json!({ "name": experiment.name, "kind": json!(experiment.kind)["type"] });
        for name in TABLES {
            let file = experiment.file(&format!("{name}.csv"));
            if results.path(&file).is_some() {
                entry[name] = table(&file)?.into();
            }
        }
        experiments.push(entry);
    }
    let checks = table("checks.csv")?;
    let passed = manifest.shard.is_none().then(|| checks.iter().all(|check| check["verdict"] == "pass"));
    Ok(
        json!({ "title": manifest.title, "passed": passed, "experiments": experiments, "checks": checks, "warnings": manifest.warnings }),
    )
}
