//! The data that a command starts from.

use std::path::{Path, PathBuf};

use bottomwell_balance::{Balance, Layers};
use bottomwell_core::Rules;
use bottomwell_document::{Assignment, Diagnostic, Result, suggest};

use super::{Remarks, vary::label};

/// The name by which a flag takes a plan's preset away.
const NO_PRESET: &str = "none";

/// The data that is built into the program.
#[derive(Clone, Debug)]
pub struct BuiltIn {
    /// The default balance.
    pub layers: Layers,
    /// Each preset's name and TOML.
    pub presets: &'static [(&'static str, &'static str)],
}

/// What is laid over the built-in data, in the order of its fields.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// `./balance`, if it is used for want of any other files.
    pub local: Option<PathBuf>,
    /// In a comparison, words for the two balances that stand there instead.
    pub sides: Option<String>,
    /// Balance files and folders.
    pub balance: Vec<PathBuf>,
    /// Values that stand where one more file would: those that `tune` is trying.
    pub tuned: Vec<Assignment>,
    /// The names of built-in presets.
    pub presets: Vec<String>,
    /// The values of `--set`.
    pub sets: Vec<Assignment>,
}

impl Data {
    /// Uses `./balance`, if it is there and no other files are named.
    pub fn default_to_local_folder(&mut self) {
        let local = Path::new(".").join("balance");
        self.local = (self.balance.is_empty() && local.is_dir()).then_some(local);
    }

    /// Whether a preset lies over its files.
    pub fn has_presets(&self) -> bool {
        self.presets.iter().any(|name| name != NO_PRESET)
    }

    /// The files and folders that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.local.iter().chain(&self.balance)
    }

    /// Which data it is, in words.
    pub fn sources(&self) -> Vec<String> {
        let local = self.local.iter().map(|path| path.display().to_string());
        ["built-in data".into()]
            .into_iter()
            .chain(local)
            .chain(self.sides.clone())
            .chain(self.named_sources())
            .collect()
    }

    /// The same for what was asked for by name.
    pub fn named_sources(&self) -> Vec<String> {
        let in_words = |set: &Assignment| format!("{}={}", set.key, label(&set.value));
        let mut sources: Vec<_> = self.balance.iter().map(|path| path.display().to_string()).collect();
        sources.extend(self.tuned.iter().map(|set| format!("tuned {}", in_words(set))));
        sources.extend(
            self.presets.iter().filter(|name| *name != NO_PRESET).map(|name| format!("preset {name}")),
        );
        sources.extend(self.sets.iter().map(in_words));
        sources
    }

    /// All of it but `sets`, which go on after a variant's own changes.
    pub(super) fn layers_under_sets(&self, built_in: &BuiltIn, own_rules: Option<&Rules>) -> Result<Layers> {
        let mut layers = built_in.layers.clone();
        if let Some(local) = &self.local {
            layers.path(local);
        }
        if let Some(rules) = own_rules {
            layers.rules(rules);
        }
        for path in &self.balance {
            layers.path(path);
        }
        for value in &self.tuned {
            layers.assign(value);
        }
        for name in self.presets.iter().filter(|name| *name != NO_PRESET) {
            let Some((_, text)) = built_in.presets.iter().find(|(known, _)| known == name) else {
                let help = suggest(name, built_in.presets.iter().map(|(known, _)| *known));
                return Err(Diagnostic::new(format!("unknown preset `{name}`")).help(help).into());
            };
            layers.text(&format!("preset {name}"), text);
        }
        Ok(layers)
    }

    /// All of it. A replay's `own_rules` go under everything that was asked for by name.
    pub fn layers(&self, built_in: &BuiltIn, own_rules: Option<&Rules>) -> Result<Layers> {
        let mut layers = self.layers_under_sets(built_in, own_rules)?;
        for set in &self.sets {
            layers.assign(set);
        }
        Ok(layers)
    }

    /// The checked balance, and what looks unmeant in it.
    pub fn load(&self, built_in: &BuiltIn) -> Result<(Balance, Remarks)> {
        let layers = self.layers(built_in, None)?;
        let balance = layers.resolve()?;
        let remarks = Remarks::about(&layers, &balance, &[]);
        Ok((balance, remarks))
    }
}
