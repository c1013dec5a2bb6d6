//! An outcome, written as files.

use bottomwell_document::Result;

use super::{CHECKS, Draft};
use crate::{
    Csv, Figures, Manifest, Outcome, Row, Sample, SampleKind, StoredExperiment, Table,
    rows::{Checked, Encounter, Game},
};

impl Manifest {
    /// Whether its result has a table of checks. Only a plan's has, and no shard's.
    pub(super) fn has_checks(&self) -> bool {
        self.shard.is_none() && self.experiments.first().is_some_and(|first| !first.name.is_empty())
    }

    /// The tables and samples that its result will have, so that they can be checked before any work.
    pub fn expected_files(&self) -> Vec<String> {
        let mut files = Vec::new();
        for experiment in &self.experiments {
            files.extend(experiment.tables.iter().map(|table| table.file(experiment)));
            if !experiment.lists_games() {
                continue;
            }
            files.extend([Game::FILE, Encounter::FILE].map(|name| experiment.file(name)));
            let sampled = if self.shard.is_some() { 0 } else { Sample::VARIANTS };
            for variant in 0..experiment.variants.len().min(sampled) {
                files.extend(SampleKind::ALL.iter().map(|kind| kind.file(experiment, variant)));
            }
        }
        files.extend(self.has_checks().then(|| CHECKS.into()));
        files
    }
}

impl Draft {
    /// Writes an outcome's tables and samples.
    pub fn write_outcome(&mut self, outcome: &Outcome) -> Result<()> {
        for (experiment, figures) in outcome.experiments() {
            for &table in &experiment.tables {
                self.write_table(experiment, figures, table)?;
            }
            for (variant, figures) in figures.iter().enumerate() {
                for sample in &figures.samples {
                    self.write(&sample.kind.file(experiment, variant), sample.replay.as_bytes())?;
                }
                for (path, replay) in &figures.replays {
                    self.write(path, replay.as_bytes())?;
                }
            }
        }
        self.write_rows(Outcome::PRICES, &outcome.prices)?;
        self.write_rows(Outcome::LEVERS, &outcome.levers)?;
        self.write_rows(Outcome::HABITS, &outcome.habits)?;
        self.write_rows(Outcome::MODEL_HABITS, &outcome.model_habits)?;
        for (file, table) in &outcome.other_tables {
            self.write(file, table.bytes())?;
        }
        if outcome.manifest.has_checks() {
            let (axes, values) = outcome.axes_of_checks();
            let mut csv = Csv::variant_header(&axes, Checked::default());
            for (check, values) in outcome.checks.iter().zip(&values) {
                csv.append(&Csv::variant_cells(&check.variant, values)).row(&mut check.clone());
            }
            self.write(CHECKS, csv.bytes())?;
        }
        Ok(())
    }

    /// Writes a table that is of no variant, if it has any rows.
    fn write_rows<R: Row + Default>(&mut self, file: &str, rows: &[R]) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        self.row_counts.insert(file.into(), rows.len());
        self.write(file, Csv::of(rows).bytes())
    }

    fn write_table(
        &mut self,
        experiment: &StoredExperiment,
        figures: &[Figures],
        table: Table,
    ) -> Result<()> {
        let mut csv = Csv::variant_header_of(&experiment.axes, Figures::default().rows(table).names());
        let mut count = 0;
        for (variant, figures) in experiment.variants.iter().zip(figures) {
            let start = Csv::variant_cells(&variant.label, &variant.values);
            let rows = figures.rows(table);
            for index in 0..rows.count() {
                csv.append(&start).row_with(|columns| rows.show(index, columns));
            }
            count += rows.count();
        }
        self.row_counts.insert(table.file(experiment), count);
        self.write(&table.file(experiment), csv.bytes())
    }
}
