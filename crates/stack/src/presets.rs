//! The presets that a stack could be given, and what would go wrong with them.

use std::sync::Arc;

use bottomwell_balance::{Balance, Layers};
use bottomwell_document::{
    Diagnostic, Difference, Part, Result, Source, differences, listed, suggest, value_at,
};

use crate::{Layer, Stack, Tier};

/// A preset that cannot be laid over some base.
pub struct BrokenPreset {
    /// Its name.
    pub name: String,
    /// Whether a base folder has it, and it is not only built in.
    pub is_own: bool,
    /// The first of its mistakes.
    pub mistake: String,
}

impl Stack {
    /// The presets that its base folders have, each with its folder. Later wins.
    fn own_presets(&self) -> impl Iterator<Item = (&Layer, &(String, Result<Arc<Source>>))> {
        let bases = self.layers.iter().filter(|layer| layer.tier < Tier::Preset);
        bases
            .flat_map(|base| base.file_set().into_iter().flat_map(|it| &it.presets).map(move |it| (base, it)))
    }

    pub(crate) fn own_preset(&self, name: &str) -> Option<(&Layer, &Result<Arc<Source>>)> {
        self.own_presets()
            .filter(|(_, (known, _))| known == name)
            .last()
            .map(|(base, (_, source))| (base, source))
    }

    pub(crate) fn built_in_preset(&self, name: &str) -> Option<&'static str> {
        self.built_in.presets.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
    }

    /// The name of every preset that it could be given, in order.
    pub fn preset_names(&self) -> Vec<&str> {
        let own = self.own_presets().map(|(_, (name, _))| name.as_str());
        let mut names: Vec<_> = self.built_in.presets.iter().map(|(name, _)| *name).chain(own).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The text of a preset: a base folder's own, or else ours.
    pub fn preset_source(&self, name: &str) -> Result<Arc<Source>> {
        if let Some((_, source)) = self.own_preset(name) {
            return source.clone();
        }
        let unknown =
            || Diagnostic::new(format!("unknown preset `{name}`")).help(suggest(name, self.preset_names()));
        Ok(Source::new(format!("preset {name}"), self.built_in_preset(name).ok_or_else(unknown)?))
    }

    /// A copy with only what lies under the presets.
    #[must_use]
    pub fn base(&self) -> Self {
        self.without(|layer| layer.tier >= Tier::Preset)
    }

    /// Those of its presets that have a mistake when they are laid over some `base`.
    pub fn presets_broken_over(&self, base: &Layers) -> Vec<BrokenPreset> {
        let broken = |name: &str| {
            let mut data = base.clone();
            data.sources([self.preset_source(name)].into_iter());
            let mistake = data.resolve().err()?.mistakes().into_iter().next()?.message;
            Some(BrokenPreset { name: name.into(), is_own: self.own_preset(name).is_some(), mistake })
        };
        self.preset_names().into_iter().filter_map(broken).collect()
    }

    /// Refuses the whole file at a position if it puts back most of what the presets under it change. It may have been
    /// meant as their base, and it may have been meant to undo them. `laid` is the data as that file leaves it.
    pub(crate) fn check_whole_file(&self, position: usize, laid: &Layers) -> Result<()> {
        let first = self.layers.partition_point(|layer| layer.tier < Tier::Preset);
        let presets = self.presets().count();
        if presets == 0 || position < first {
            return Ok(());
        }
        let data_of = |layers: &Layers| layers.resolve().ok().as_ref().map(Balance::data);
        let (Some(base), Some(with_presets), Some(with_file)) =
            (data_of(self.laid_under(first)), data_of(self.laid_under(first + presets)), data_of(laid))
        else {
            return Ok(());
        };
        let is_given = |change: &Difference<'_>| {
            let path: Vec<_> = change.path.iter().map(Part::name).collect();
            laid.origin_at(&path) != self.laid_under(position).origin_at(&path)
        };
        let given: Vec<_> = differences(&base, &with_presets).into_iter().filter(is_given).collect();
        let undone: Vec<_> = given.iter().filter(|it| value_at(&with_file, &it.path) == it.old).collect();
        if 2 * undone.len() <= given.len() {
            return Ok(());
        }
        let flags: Vec<_> = self.presets().map(|name| format!("--preset {name}")).collect();
        let ambiguous = format!(
            "{} is a whole file, and would undo the preset {}: it puts back {} of the {} keys that both set, such as `{}`",
            self.layers[position].name,
            listed(self.presets().map(|name| format!("`{name}`")), 8),
            undone.len(),
            given.len(),
            undone[0].key()
        );
        let help = format!(
            "to have it under the preset, move it into a folder and name that; to have it over the preset, export it with `bottomwell balance show {}`",
            flags.join(" ")
        );
        Err(Diagnostic::new(ambiguous).help(help).into())
    }
}
