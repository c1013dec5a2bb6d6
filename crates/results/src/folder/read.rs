//! A folder, read back into an outcome.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use bottomwell_document::{Diagnostic, MIB, PathText, Result, Source, error, printable};

use itertools::Itertools;

use super::{CHECKS, commit, is_inside};
use crate::{
    Check, Figures, Manifest, Outcome, Question, Row, Sample, SampleKind, StoredExperiment, Table,
    columns::names_of,
    csv::Reader,
    rows::{Checked, Price},
};

/// A finished result on disk.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    /// Its manifest.
    pub manifest: Manifest,
}

/// The rows of a table of any length, each with its variant's label.
pub struct Scan<R> {
    reader: Reader,
    like: R,
}

impl<R: Row> Iterator for Scan<R> {
    type Item = Result<(String, R)>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut read = || {
            if !self.reader.advance()? {
                return Ok(None);
            }
            let mut row = self.like.clone();
            self.reader.fill(|columns| row.columns(columns))?;
            Ok(Some((self.reader.variant().to_owned(), row)))
        };
        read().transpose()
    }
}

impl Folder {
    /// Opens a result, first finishing its commit if that was cut short.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_with(folder, true)
    }

    /// Opens a result whose experiments may be `known`. If they are, its own manifest goes without them, which is far quicker.
    pub fn open_beside(folder: &Path, known: &Manifest) -> Result<Self> {
        let without = Self::open_with(folder, false)?;
        if without.manifest.id() == known.id() { Ok(without) } else { Self::open(folder) }
    }

    fn open_with(folder: &Path, experiments: bool) -> Result<Self> {
        commit::recover(folder)?;
        let path = folder.join(Manifest::FILE);
        if path.exists() {
            return Ok(Self { root: folder.into(), manifest: Manifest::read(&path, experiments)? });
        }
        let missing =
            Diagnostic::new(format!("{} is not a result: it has no {}", folder.as_text(), Manifest::FILE));
        Err(if commit::is_locked(folder) {
            missing.help("a command is still running there; wait for it").into()
        } else if super::draft::has_journal(folder) {
            missing.help("a run was interrupted there; the same command with --resume finishes it").into()
        } else {
            missing.into()
        })
    }

    /// Where one of its files is, if it has that file.
    pub fn path(&self, file: &str) -> Option<PathBuf> {
        (is_inside(file) && self.manifest.files.iter().any(|it| it == file)).then(|| self.root.join(file))
    }

    fn reader(&self, file: &str, names: &[String]) -> Result<Reader> {
        let unlisted = || error!("the manifest of {} does not list {file}", self.root.as_text());

        let is_of_variants =
            ![Outcome::PRICES, Outcome::LEVERS, Outcome::HABITS, Outcome::MODEL_HABITS].contains(&file);
        Reader::open(&self.path(file).ok_or_else(unlisted)?, is_of_variants, names, |column| {
            self.manifest.cell_of_absent_column(file, column)
        })
    }

    /// Goes through a table whose rows have the columns of this one.
    pub fn scan<R: Row>(&self, file: &str, like: R) -> Result<Scan<R>> {
        Ok(Scan { reader: self.reader(file, &names_of(like.clone()))?, like })
    }

    /// Reads all that a report is drawn from.
    pub fn read(&self) -> Result<Outcome> {
        let experiments = self.manifest.experiments.iter();
        let figures = experiments.map(|experiment| self.read_figures(experiment)).collect::<Result<_>>()?;
        let mut prices: Vec<Price> = Vec::new();
        if matches!(self.manifest.question, Question::Price { .. }) {
            prices = self.read_rows(Outcome::PRICES)?;
            prices.sort_by(|a, b| a.run.total_cmp(&b.run));
        }
        Ok(Outcome {
            manifest: self.manifest.clone(),
            figures,
            checks: self.read_checks()?,
            prices,
            levers: self.read_rows(Outcome::LEVERS)?,
            habits: self.read_rows(Outcome::HABITS)?,
            model_habits: self.read_rows(Outcome::MODEL_HABITS)?,
            other_tables: Vec::new(),
        })
    }

    /// The rows of a table that is of no variant; none if the result lacks it.
    fn read_rows<R: Row + Default>(&self, file: &str) -> Result<Vec<R>> {
        if self.path(file).is_none() {
            return Ok(Vec::new());
        }
        let rows: Vec<_> = self.scan(file, R::default())?.map(|row| Ok(row?.1)).collect::<Result<_>>()?;
        self.check_count(file, rows.len(), self.manifest.row_counts.get(file).copied())?;
        Ok(rows)
    }

    fn read_replay(&self, file: &str) -> Result<Option<String>> {
        self.path(file).map(|path| Ok(Source::read(&path, 16 * MIB)?.text().into())).transpose()
    }

    fn read_figures(&self, experiment: &StoredExperiment) -> Result<Vec<Figures>> {
        let mut all = vec![Figures::default(); experiment.variants.len()];
        for &table in &experiment.tables {
            self.read_table(experiment, table, &mut all)?;
            let counts: Vec<_> = all.iter().map(|figures| figures.rows(table).count()).collect();
            let expected = self.manifest.rows_expected(experiment, table, &counts);
            self.check_count(&table.file(experiment), counts.iter().sum(), expected)?;
        }
        for (index, (variant, figures)) in experiment.variants.iter().zip(&mut all).enumerate() {
            figures.put_in_order(&variant.balance);
            if experiment.lists_games() && index < Sample::VARIANTS {
                for &kind in SampleKind::ALL {
                    let replay = self.read_replay(&kind.file(experiment, index))?;
                    figures.samples.extend(replay.map(|replay| Sample { kind, replay }));
                }
            }
            for career in &figures.career_summary {
                let replay = self.read_replay(&career.last_run)?;
                figures.replays.extend(replay.map(|replay| (career.last_run.clone(), replay)));
            }
        }
        Ok(all)
    }

    fn read_table(&self, experiment: &StoredExperiment, table: Table, all: &mut [Figures]) -> Result<()> {
        let labels = experiment.variants.iter().map(|variant| printable(&variant.label));
        let indices: HashMap<_, _> = labels.zip(0..).collect();
        let mut reader = self.reader(&table.file(experiment), &Figures::default().rows(table).names())?;
        while reader.advance()? {
            let Some(&index) = indices.get(reader.variant()) else {
                return Err(reader.refuse(&format!("the manifest has no variant `{}`", reader.variant())));
            };
            let figures: &mut Figures = &mut all[index];
            reader.fill(|columns| figures.rows_mut(table).add(columns))?;
        }
        Ok(())
    }

    /// Refuses a table that has lost or gained rows.
    fn check_count(&self, file: &str, found: usize, expected: Option<usize>) -> Result<()> {
        let Some(expected) = expected.filter(|&expected| expected != found) else { return Ok(()) };
        let message =
            format!("{} has {found} rows, and was written with {expected}", self.root.join(file).as_text());
        Err(Diagnostic::new(message).help("restore the table, or make the result again").into())
    }

    fn read_checks(&self) -> Result<Vec<Checked>> {
        if !self.manifest.has_checks() {
            return Ok(Vec::new());
        }
        let rows = self.scan(CHECKS, Checked::default())?;
        let mut checks: Vec<_> =
            rows.map(|row| row.map(|(variant, row)| Checked { variant, ..row })).collect::<Result<_>>()?;
        self.check_count(CHECKS, checks.len(), Some(self.manifest.checks.len()))?;

        // A spreadsheet may have sorted them, so each is put back at the place of its own check.
        let names = |check: &Check| {
            let experiment = &self.manifest.experiments[check.experiment];
            [&check.name, &check.metric.name, &experiment.name, &experiment.variants[check.variant].label]
                .map(|name| printable(name).into_owned())
        };
        let mut places = self.manifest.checks.iter().map(names).zip(0..checks.len()).rev().into_group_map();
        checks.sort_by_cached_key(|row| {
            places
                .get_mut(&[&row.check, &row.metric, &row.experiment, &row.variant].map(String::clone))?
                .pop()
        });
        Ok(checks)
    }
}
