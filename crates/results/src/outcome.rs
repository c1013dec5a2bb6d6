//! A result as a value.

use std::collections::HashSet;

use bottomwell_document::printable;

use crate::{
    Check, Columns, Figures, Manifest, StoredExperiment, StoredVariant,
    columns::round,
    figures::Rows,
    rows::{Checked, Price, Verdict},
};

/// What some experiments came to. It is the same whether it was just played or read from a folder.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// What was played, and how.
    pub manifest: Manifest,
    /// For each of the manifest's experiments, the figures of each variant.
    pub figures: Vec<Vec<Figures>>,
    /// What each of the manifest's checks came to. A shard has seen too little to give any.
    pub checks: Vec<Checked>,
    /// If it confirms what `price` found: each purchase.
    pub prices: Vec<Price>,
}

impl Outcome {
    /// Puts a result together from figures that are already [rounded](Figures::rounded).
    pub fn new(manifest: Manifest, figures: Vec<Vec<Figures>>, mut checks: Vec<Checked>) -> Self {
        checks.edit_each(&mut Columns(&mut round));
        for check in &mut checks {
            check.variant = printable(&check.variant).into();
        }
        Self { manifest, figures, checks, prices: Vec::new() }
    }

    /// Gives it its purchases, with only the digits that their table keeps.
    pub fn set_prices(&mut self, prices: Vec<Price>) {
        self.prices = prices;
        self.prices.edit_each(&mut Columns(&mut round));
    }

    /// Each experiment with the figures of its variants.
    pub fn experiments(&self) -> impl Iterator<Item = (&StoredExperiment, &[Figures])> {
        self.manifest.experiments.iter().zip(self.figures.iter().map(Vec::as_slice))
    }

    /// If it is the result of the command `audit`, which needs no checks to be judged: each variant, with its figures.
    pub fn audited(&self) -> impl Iterator<Item = (&StoredVariant, &Figures)> {
        let is_the_command =
            |it: &StoredExperiment| it.name.is_empty() && it.kind.is_audit() && !it.kind.is_quick_audit();
        let audits = self.experiments().filter(move |(experiment, _)| is_the_command(experiment));
        audits.flat_map(|(experiment, figures)| experiment.variants.iter().zip(figures))
    }

    /// Whether every check passed, and each variant that is [audited](Self::audited) is sound.
    pub fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.verdict == Verdict::Pass)
            && self.audited().all(|(_, it)| it.is_sound())
    }

    /// For a comparison: the checks of the new design, each with the same check of the old one.
    pub fn check_pairs(&self) -> Vec<(Option<&Checked>, &Checked)> {
        if !self.manifest.is_comparison {
            return Vec::new();
        }
        let all = || self.manifest.checks.iter().zip(&self.checks);
        let mut pairs = Vec::new();
        let mut taken = HashSet::new();
        for (check, new) in all() {
            let Some(baseline) = self.manifest.experiments[check.experiment].variants[check.variant].baseline
            else {
                continue;
            };
            let is_twin = |other: &Check| {
                *other == Check { variant: baseline, against: other.against, ..check.clone() }
            };
            let twin = all().enumerate().find(|(index, (other, _))| {
                other.variant == baseline && is_twin(other) && taken.insert(*index)
            });
            pairs.push((twin.map(|(_, (_, old))| old), new));
        }
        pairs
    }

    /// Its checks or, of a comparison, the new design's.
    pub fn judged_checks(&self) -> Vec<&Checked> {
        if self.manifest.is_comparison {
            self.check_pairs().into_iter().map(|(_, new)| new).collect()
        } else {
            self.checks.iter().collect()
        }
    }

    /// For a comparison: whether a check has a worse verdict than it had. One that could not be measured before
    /// must pass.
    pub fn has_regressed(&self) -> bool {
        self.check_pairs().iter().any(|(old, new)| new.verdict < old.map_or(Verdict::Pass, |old| old.verdict))
    }

    /// The axes of all the experiments that are checked, and each check's variant's value on them.
    pub(crate) fn axes_of_checks(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let Manifest { experiments, checks, .. } = &self.manifest;
        let mut axes = Vec::new();
        for axis in checks.iter().flat_map(|check| &experiments[check.experiment].axes) {
            if !axes.contains(axis) {
                axes.push(axis.clone());
            }
        }
        let mut values = Vec::new();
        for check in checks {
            let experiment = &experiments[check.experiment];
            let variant = &experiment.variants[check.variant];
            let value = |axis: &String| experiment.value_on(axis, variant).unwrap_or_default().to_owned();
            values.push(axes.iter().map(value).collect());
        }
        (axes, values)
    }
}
