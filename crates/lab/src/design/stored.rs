//! An experiment's form in a manifest.

use bottomwell_balance::{Balance, Layers};
use bottomwell_document::{Error, Result, paths_to_rewrite, pointer_of, value_at};
use bottomwell_results as results;
use serde_json::{Value as Json, json};

use super::{Axis, Experiment};
use crate::play::{NamedFactory, Variant};

impl Experiment {
    pub(crate) fn to_manifest(&self) -> results::StoredExperiment {
        let data = self.variants[0].balance.data();
        let stored = |variant: &Variant| results::StoredVariant {
            label: variant.label.clone(),
            values: variant.values.clone(),
            baseline: variant.baseline,
            start: json!(variant.start),
            changes: values_by_pointer(&data, &variant.balance.data()),
            outside: variant.mix.recorded(),
            has_biomes: !variant.balance.rules().biomes.is_empty(),
            members: variant.mix.crowd().iter().map(|it| (it.name.clone(), it.weight)).collect(),
        };
        results::StoredExperiment {
            name: self.name.clone(),
            kind: self.kind.clone(),
            seeds: self.seeds.clone(),
            axes: self.axis_names(),
            keep_replays: self.keep_replays.map(|keep| keep.to_string()),
            values_skills: self.values_skills,

            variants: self.variants.iter().map(stored).collect(),
            data,
        }
    }

    pub(crate) fn from_manifest(stored: &results::StoredExperiment) -> Result<Self> {
        Self::check_size(&stored.kind, &stored.seeds, stored.variants.len())?;
        let mut experiment = Self {
            name: stored.name.clone(),
            kind: stored.kind.clone(),
            seeds: stored.seeds.clone(),
            axes: stored.axes.iter().map(|name| Axis::named(name)).collect(),
            keep_replays: stored.keep_replays.as_deref().map(str::parse).transpose()?,
            values_skills: false,
            variants: Vec::new(),
        };
        let first = balance_from(&stored.data)?;
        for variant in &stored.variants {
            let damaged =
                |cause| Error::new(format!("the manifest is damaged at `{}`: {cause}", variant.label));
            let start = serde_json::from_value(variant.start.clone()).map_err(damaged)?;
            let balance = if variant.changes.is_empty() {
                first.clone()
            } else {
                balance_from(&stored.data_of(variant))?.sharing(&first)
            };
            let externals = variant.outside.iter().map(|name| NamedFactory::absent(name)).collect();
            let mut choice = experiment.choice(&variant.values, &balance, externals)?;
            choice.stored_order = variant.members.iter().map(|(name, _)| name.clone()).collect();
            let resolved = Variant::new(&variant.label, balance, start, choice)?;
            experiment.variants.push(resolved.placed(variant.values.clone(), variant.baseline));
        }
        if stored.values_skills {
            experiment.value_skills();
        }
        Ok(experiment)
    }
}

fn balance_from(data: &Json) -> Result<Balance> {
    let mut layers = Layers::default();
    // Results had no pause between runs before their data had this key.
    layers.set("career.between_runs_ms=0");
    layers.text("resolved data.json", &data.to_string());
    Ok(layers.resolve()?)
}

/// The values that make `old` into `new`, each with its JSON pointer.
fn values_by_pointer(old: &Json, new: &Json) -> Vec<(String, Json)> {
    // A pointer can replace a value, but can neither add one nor move one.
    let has_same_places = |old: &Json, new: &Json| match (old, new) {
        (Json::Object(old), Json::Object(new)) => old.keys().eq(new.keys()),
        (Json::Array(old), Json::Array(new)) => {
            old.iter().map(|it| &it["id"]).eq(new.iter().map(|it| &it["id"]))
        }
        _ => false,
    };
    let paths = paths_to_rewrite(old, new, has_same_places);
    paths.iter().filter_map(|path| Some((pointer_of(path), value_at(new, path)?.clone()))).collect()
}
