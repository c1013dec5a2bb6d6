//! A folder, read back into an outcome.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use bottomwell_document::{Diagnostic, Error, MIB, PathText, Result, Source, printable};

use super::{CHECKS, commit, is_inside};
use crate::{
    Figures, Kind, Length, Manifest, Outcome, Row, Sample, SampleKind, Search, StoredExperiment,
    columns::names_of,
    csv::Reader,
    figures::Table,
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
        commit::recover(folder)?;
        let path = folder.join(Manifest::FILE);
        if path.exists() {
            return Ok(Self { root: folder.into(), manifest: Manifest::read(&path)? });
        }
        let missing =
            Diagnostic::new(format!("{} is not a result: it has no {}", folder.as_text(), Manifest::FILE));
        if super::draft::has_journal(folder) {
            return Err(missing
                .help("a run was interrupted there; the same command finishes it, with or without --resume")
                .into());
        }
        Err(missing.into())
    }

    /// Where one of its files is, if it has that file.
    pub fn path(&self, file: &str) -> Option<PathBuf> {
        (is_inside(file) && self.manifest.files.iter().any(|it| it == file)).then(|| self.root.join(file))
    }

    fn reader(&self, file: &str, names: &[String]) -> Result<Reader> {
        let unlisted = || Error::new(format!("the manifest of {} does not list {file}", self.root.as_text()));

        Reader::open(&self.path(file).ok_or_else(unlisted)?, file != Search::PRICES, names, |column| {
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
        let (checks, prices) = (self.read_checks()?, self.read_prices()?);
        Ok(Outcome { manifest: self.manifest.clone(), figures, checks, prices })
    }

    fn read_prices(&self) -> Result<Vec<Price>> {
        let Some(Search::Price { purchases, .. }) = self.manifest.search else { return Ok(Vec::new()) };
        let rows = self.scan(Search::PRICES, Price::default())?;
        let mut prices: Vec<_> = rows.map(|row| Ok(row?.1)).collect::<Result<_>>()?;
        self.check_count(Search::PRICES, prices.len(), purchases)?;
        prices.sort_by(|a, b| a.run.total_cmp(&b.run));
        Ok(prices)
    }

    fn read_figures(&self, experiment: &StoredExperiment) -> Result<Vec<Figures>> {
        let mut all = vec![Figures::default(); experiment.variants.len()];
        for table in Table::of(experiment).filter(|&table| !self.manifest.predates(table)) {
            self.read_table(experiment, table, &mut all)?;
            self.check_whole(experiment, table, &all)?;
        }
        for (index, (variant, figures)) in experiment.variants.iter().zip(&mut all).enumerate() {
            figures.put_in_order(&experiment.data_of(variant));
            // The quick audit of `price` shares its folder with a campaign, whose samples are not its own.
            for &kind in SampleKind::ALL {
                if index < Sample::VARIANTS
                    && !experiment.kind.is_audit()
                    && let Some(path) = self.path(&kind.file(experiment, index))
                {
                    figures
                        .samples
                        .push(Sample { kind, replay: Source::read(&path, 16 * MIB)?.text().into() });
                }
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

    /// Refuses a table that has lost or gained rows. Release 0.1.0 did not count them, so its tables
    /// are held to what their experiment implies.
    fn check_whole(&self, experiment: &StoredExperiment, table: Table, all: &[Figures]) -> Result<()> {
        let file = table.file(experiment);
        let counts: Vec<_> = all.iter().map(|figures| figures.rows(table).count()).collect();
        let implied = match (table, &experiment.kind) {
            _ if self.manifest.shard.is_some() => None,
            (Table::Summary | Table::Endings, _) => counts.iter().max().map(|&most| most.max(1)),
            (Table::Economy, Kind::Campaign { length: Length::Runs(runs) }) => Some(*runs as usize),
            _ => None,
        };
        let expected = self.manifest.row_counts.get(&file).copied().or(implied.map(|each| each * all.len()));
        expected.map_or(Ok(()), |expected| self.check_count(&file, counts.iter().sum(), expected))
    }

    fn check_count(&self, file: &str, found: usize, expected: usize) -> Result<()> {
        if found == expected {
            return Ok(());
        }
        let message =
            format!("{} has {found} rows, and was written with {expected}", self.root.join(file).as_text());
        Err(Diagnostic::new(message).help("restore the table, or make the result again").into())
    }

    fn read_checks(&self) -> Result<Vec<Checked>> {
        if !self.manifest.has_checks() {
            return Ok(Vec::new());
        }
        let rows = self.scan(CHECKS, Checked::default())?;
        let checks: Vec<_> =
            rows.map(|row| row.map(|(variant, row)| Checked { variant, ..row })).collect::<Result<_>>()?;
        self.check_count(CHECKS, checks.len(), self.manifest.checks.len())?;
        Ok(checks)
    }
}
