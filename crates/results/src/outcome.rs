//! A result as a value.

use std::collections::HashSet;

use bottomwell_document::printable;

use crate::{
    Axis, Check, Columns, Csv, Figures, Manifest, Question, Reading, StoredExperiment,
    columns::round,
    figures::Rows,
    rows::{Checked, Lever, PlayerHabits, Price, Verdict},
};

/// What some experiments came to. It is the same whether it was just played or read from a folder.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// What was played, and how.
    pub manifest: Manifest,
    /// For each of the manifest's experiments, the figures of each variant.
    pub figures: Vec<Vec<Figures>>,
    /// What each of the manifest's checks came to. A shard has seen too little to give any.
    pub checks: Vec<Checked>,
    /// For `price`: each purchase.
    pub prices: Vec<Price>,
    /// For `tune`: the changes that help each check which did not pass at first.
    pub levers: Vec<Lever>,
    /// For a playtest: how each person plays.
    pub habits: Vec<PlayerHabits>,
    /// For a playtest: how the built-in players that are nearest to them play.
    pub model_habits: Vec<PlayerHabits>,
    /// Tables that are written with it and are not read back, each with its file's name.
    pub other_tables: Vec<(&'static str, Csv)>,
}

impl Outcome {
    /// The name of the table of [`Outcome::prices`].
    pub const PRICES: &str = "prices.csv";
    /// The name of the table of [`Outcome::levers`].
    pub const LEVERS: &str = "levers.csv";
    /// The name of the table of [`Outcome::habits`].
    pub const HABITS: &str = "habits.csv";
    /// The name of the table of [`Outcome::model_habits`].
    pub const MODEL_HABITS: &str = "model_habits.csv";

    /// Keeps only the digits that tables keep, so that it is equal in memory and on disk. Its figures must already be
    /// [rounded](Figures::rounded).
    pub fn round(&mut self) {
        let tables: [&mut dyn Rows; 5] =
            [&mut self.checks, &mut self.prices, &mut self.levers, &mut self.habits, &mut self.model_habits];
        for rows in tables {
            rows.edit_each(&mut Columns(&mut round));
        }
        for check in &mut self.checks {
            check.variant = printable(&check.variant).into();
        }
    }

    /// Each experiment with the figures of its variants.
    pub fn experiments(&self) -> impl Iterator<Item = (&StoredExperiment, &[Figures])> {
        self.manifest.experiments.iter().zip(self.figures.iter().map(Vec::as_slice))
    }

    /// Whether every check passed, and an audit found each variant sound.
    pub fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.verdict == Verdict::Pass)
            && (self.manifest.question != Question::Audit
                || self.figures.iter().flatten().all(Figures::is_sound))
    }

    /// Its checks or, of a comparison, the new design's. Each comes with what it came to, and with what it came to in the
    /// old design or before tuning.
    pub fn judged_checks(&self) -> Vec<(&Check, &Checked, Option<Reading>)> {
        let all = || self.manifest.checks.iter().zip(&self.checks).enumerate();
        let mut judged = Vec::new();
        let mut taken = HashSet::new();
        for (index, (check, row)) in all() {
            let baseline = self.manifest.experiments[check.experiment].variants[check.variant].baseline;
            let before = match (&self.manifest.question, baseline) {
                (Question::Comparison, None) => continue,
                (Question::Comparison, Some(variant)) => {
                    let is_twin = |other: &Check| {
                        other.variant == variant
                            && *other == Check { variant, against: other.against, ..check.clone() }
                    };
                    let twin = all().find(|(index, (other, _))| is_twin(other) && taken.insert(*index));
                    twin.map(|(_, (_, old))| old.reading())
                }
                (Question::Tune { before, .. }, _) => before.get(index).copied(),
                _ => None,
            };
            judged.push((check, row, before));
        }
        judged
    }

    /// Whether a check has a worse verdict than it had. One that could not be measured before must pass.
    pub fn has_regressed(&self) -> bool {
        self.judged_checks()
            .iter()
            .any(|(_, new, old)| new.verdict < old.map_or(Verdict::Pass, |old| old.verdict))
    }

    /// The axes of all the experiments that are checked, and each check's variant's value on them.
    pub(crate) fn axes_of_checks(&self) -> (Vec<Axis>, Vec<Vec<String>>) {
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
            let value = |axis: &Axis| experiment.value_on(axis, variant).unwrap_or_default().to_owned();
            values.push(axes.iter().map(value).collect());
        }
        (axes, values)
    }
}
