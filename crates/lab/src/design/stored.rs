//! An experiment's form in a manifest.

use std::sync::Arc;

use bottomwell_document::Result;
use bottomwell_results::{StoredExperiment, StoredVariant, Table};

use super::{Experiment, Study};
use crate::play::{NamedFactory, Variant};

impl Experiment {
    pub(crate) fn to_stored(&self) -> StoredExperiment {
        let stored = |variant: &Variant| StoredVariant {
            label: variant.label.clone(),
            values: variant.values.clone(),
            baseline: variant.baseline,
            start: variant.start.clone(),
            balance: variant.balance.clone(),
            outside: variant.mix.recorded(),
            members: variant.mix.crowd().iter().map(|member| (member.name.clone(), member.weight)).collect(),
        };
        let mut tables = self.study.tables(self);
        tables.extend(self.tries_other_players.then_some(Table::Robustness));
        tables.sort_unstable();
        StoredExperiment {
            name: self.name.clone(),
            kind: self.study.kind(),
            unit: self.unit,
            is_length_given: self.is_length_given,
            seeds: self.seeds.clone(),
            dealing: self.variants[0].mix.dealing,
            axes: self.axes.clone(),
            tables,
            keep_replays: self.keep_replays.map(|keep| keep.to_string()),
            values_skills: self.values_skills,
            variants: self.variants.iter().map(stored).collect(),
        }
    }

    /// `study` is that of its kind.
    pub(crate) fn from_stored(stored: &StoredExperiment, study: Arc<dyn Study>) -> Result<Self> {
        Self::check_size(stored.unit, &stored.seeds, stored.variants.len())?;
        let mut experiment = Self {
            name: stored.name.clone(),
            study,
            unit: stored.unit,
            is_length_given: stored.is_length_given,
            has_precision: false,
            seeds: stored.seeds.clone(),
            axes: stored.axes.clone(),
            keep_replays: stored.keep_replays.as_deref().map(str::parse).transpose()?,
            values_skills: false,
            tries_other_players: stored.has(Table::Robustness),
            variants: Vec::new(),
        };
        for StoredVariant { label, values, baseline, start, balance, members, outside } in &stored.variants {
            let externals = outside.iter().map(|name| NamedFactory::absent(name)).collect();
            let mut choice = experiment.choice(values, balance, externals)?;
            choice.stored_order = members.iter().map(|(name, _)| name.clone()).collect();
            choice.dealing = stored.dealing;
            let variant = Variant::new(label, balance.clone(), start.clone(), choice)?;
            experiment.variants.push(variant.placed(values.clone(), *baseline));
        }
        experiment.value_skills(stored.values_skills);
        Ok(experiment)
    }
}
