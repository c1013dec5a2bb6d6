//! An experiment's form in a manifest.

use bottomwell_balance::{Balance, Layers};
use bottomwell_document::{Error, Result};
use bottomwell_results as results;
use serde_json::{Value as Json, json};

use super::{Axis, Experiment};
use crate::play::{Invitation, Variant};

impl Experiment {
    pub(crate) fn to_manifest(&self) -> results::Experiment {
        let data = self.variants[0].balance.data();
        let stored = |variant: &Variant| {
            let mut changes = Vec::new();
            find_changes(&data, &variant.balance.data(), "", &mut changes);
            results::Variant {
                label: variant.label.clone(),
                values: variant.values.clone(),
                baseline: variant.baseline,
                start: json!(variant.start),
                changes,
                outside: variant.cast.recorded(),
                has_biomes: !variant.balance.rules().biomes.is_empty(),
                members: variant.cast.crowd().iter().map(|it| (it.name.clone(), it.weight)).collect(),
            }
        };
        results::Experiment {
            name: self.name.clone(),
            kind: self.kind.clone(),
            seeds: self.seeds.clone(),
            axes: self.axis_names(),
            keep_replays: self.keep_replays.map(|keep| keep.to_string()),
            values_skills: self.values_skills,
            has_picks: true,
            variants: self.variants.iter().map(stored).collect(),
            data,
        }
    }

    pub(crate) fn from_manifest(stored: &results::Experiment) -> Result<Self> {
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
            let guests = variant.outside.iter().map(|name| Invitation::absent(name)).collect();
            let choice = experiment.choice(&variant.values, &balance, guests)?;
            let resolved = Variant::new(&variant.label, balance, start, choice)?;
            experiment.variants.push(resolved.placed(variant.values.clone(), variant.baseline));
        }
        if stored.values_skills {
            experiment.value_skills();
        }
        Ok(experiment)
    }
}

pub(crate) fn balance_from(data: &Json) -> Result<Balance> {
    let mut layers = Layers::default();
    layers.text("resolved data.json", &data.to_string());
    Ok(layers.resolve()?)
}

/// The places where `new` differs from `old`, each as deep as their shapes agree.
fn find_changes(old: &Json, new: &Json, pointer: &str, found: &mut Vec<(String, Json)>) {
    let child = |key: &str| bottomwell_document::join_pointer(pointer, key);
    match (old, new) {
        _ if old == new => {}
        (Json::Object(old), Json::Object(new)) if old.keys().eq(new.keys()) => {
            for ((key, old), new) in old.iter().zip(new.values()) {
                find_changes(old, new, &child(key), found);
            }
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            for (i, (old, new)) in old.iter().zip(new).enumerate() {
                find_changes(old, new, &child(&i.to_string()), found);
            }
        }
        _ => found.push((pointer.into(), new.clone())),
    }
}
