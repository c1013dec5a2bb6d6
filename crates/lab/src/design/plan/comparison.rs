//! A plan, played for an old balance and a new one.

use std::path::PathBuf;

use bottomwell_balance::{Balance, Layers};
use bottomwell_document::{Assignment, Diagnostic, Result};
use bottomwell_results::{Kind, rows::KeyChange};

use super::Plan;
use crate::design::{Design, Experiment, Remarks, Spec, Warning};

pub(super) const OLD: &str = "old";
const NEW: &str = "new";

/// Each plain value that differs, in the order of the data.
pub fn key_changes(old: &Balance, new: &Balance) -> Vec<KeyChange> {
    KeyChange::between(&old.data(), &new.data())
}

impl Plan {
    /// What `compare` plays if it is given no plan: a sweep and a campaign, for the crowd.
    pub fn for_comparing() -> Self {
        let spec =
            |name: &str, kind| Spec { name: name.into(), players: vec!["crowd".into()], ..Spec::new(kind) };
        let specs = vec![spec("sweep", Kind::Sweep), spec("campaign", Kind::Campaign { runs: Spec::RUNS })];
        Self { specs, ..Self::default() }
    }

    /// Gives each experiment the designs `old` and `new`. Each stands where `./balance` would, and in
    /// place of any of the plan's own files that is among `replaced`. `in_words` says what the two are.
    pub fn compare(&mut self, old: Layers, new: Layers, replaced: &[PathBuf], in_words: &str) -> Result<()> {
        self.changes = key_changes(&old.resolve()?, &new.resolve()?);
        self.is_comparison = true;
        let designs = [(OLD, old), (NEW, new)]
            .map(|(name, layers)| Design { foundation: Some(layers.into()), ..Design::named(name) });
        let replaced: Vec<_> = replaced.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let is_replaced = |path: &PathBuf| {
            path.canonicalize().is_ok_and(|path| replaced.iter().any(|it| path.starts_with(it)))
        };
        for spec in &mut self.specs {
            if !spec.designs.is_empty() {
                let taken = Diagnostic::new(format!(
                    "`{}` has designs of its own, so it cannot have `old` and `new`",
                    spec.name
                ));
                return Err(taken.help("compare with a plan that has no `variant`").into());
            }
            spec.designs = designs.to_vec();
            spec.baseline = matches!(spec.kind, Kind::Sweep | Kind::Campaign { .. } | Kind::Rows { .. })
                .then(|| format!("design={OLD}"));
            spec.data.local = None;
            spec.data.sides = Some(in_words.into());
            spec.data.balance.retain(|path| !is_replaced(path));
            spec.value_skills = true;
        }
        Ok(())
    }

    /// Sets each experiment beside the same with some values on trial, which are these `changes`. Its
    /// first campaign values its skills.
    pub fn try_out(&mut self, edits: &[Assignment], changes: Vec<KeyChange>) {
        self.is_comparison = !edits.is_empty();
        self.changes = changes;
        for spec in self.specs.iter_mut().filter(|_| !edits.is_empty()) {
            spec.edits = edits.into();
            // The first value of the last axis.
            spec.baseline = None;
        }
        if let Some(campaign) = self.specs.iter_mut().find(|spec| matches!(spec.kind, Kind::Campaign { .. }))
        {
            campaign.value_skills = true;
        }
    }

    /// Whether it has checks, and keys that `tune` may change.
    pub fn can_be_tuned(&self) -> bool {
        !self.checks.is_empty() && !self.tunable.is_empty()
    }

    /// For a comparison: a warning if an experiment's own data lies over keys that were changed.
    pub(crate) fn hidden_changes(&self, experiment: &Experiment) -> Remarks {
        let mut remarks = Remarks::default();
        if let [old, new, ..] = &experiment.variants[..]
            && self.is_comparison
        {
            let played = key_changes(&old.balance, &new.balance);
            let hidden = self.changes.iter().filter(|change| played.iter().all(|it| it.key != change.key));
            let keys: Vec<_> = hidden.map(|change| change.key.clone()).collect();
            if !keys.is_empty() {
                remarks.warn(Warning::HiddenChanges(keys));
            }
        }
        remarks
    }
}
