//! A result, read back.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use bottomwell_document::{Error, Result};
use csv::StringRecord;

use crate::{Manifest, folder, write::unguard};

/// A finished result, or one that is about to be committed.
#[derive(Clone, Debug)]
pub struct Results {
    pub(crate) root: PathBuf,
    /// Its manifest.
    pub manifest: Manifest,
}

impl Results {
    /// Opens a result folder.
    pub fn open(folder: &Path) -> Result<Self> {
        folder::recover(folder)?;
        let path = folder.join(Manifest::FILE);
        if !path.exists() {
            return Err(Error::new(format!(
                "{} is not a result: it has no {}",
                folder.display(),
                Manifest::FILE
            )));
        }
        Ok(Self { root: folder.into(), manifest: Manifest::read(&path)? })
    }

    /// Where one of its files is, if it has that file.
    pub fn path(&self, file: &str) -> Option<PathBuf> {
        (folder::is_inside(file) && self.manifest.files.iter().any(|it| it == file))
            .then(|| self.root.join(file))
    }

    /// One of its tables; empty if it has no such table.
    pub fn table(&self, file: &str) -> Result<Table> {
        self.table_where(file, |_| true)
    }

    /// Some rows of one of its tables.
    pub fn table_where(&self, file: &str, keep: impl Fn(Record<'_>) -> bool) -> Result<Table> {
        let mut rows = Vec::new();
        let header = self.scan(file, |record| {
            rows.extend(keep(record).then(|| record.cells.clone()));
            ControlFlow::Continue(())
        })?;
        Ok(Table { header, rows })
    }

    /// Goes through a table of any size, a row at a time. Gives its header.
    pub fn scan(
        &self,
        file: &str,
        mut visit: impl FnMut(Record<'_>) -> ControlFlow<()>,
    ) -> Result<Vec<String>> {
        let Some(path) = self.path(file) else { return Ok(Vec::new()) };
        let failed = |cause| Error::io("read", &path, cause);
        let mut reader = csv::Reader::from_path(&path).map_err(failed)?;
        let header: Vec<_> =
            reader.headers().map_err(failed)?.iter().map(|name| unguard(name).to_owned()).collect();
        let mut cells = StringRecord::new();
        while reader.read_record(&mut cells).map_err(failed)?
            && visit(Record { header: &header, cells: &cells }).is_continue()
        {}
        Ok(header)
    }
}

/// A table in memory.
#[derive(Clone, Debug, Default)]
pub struct Table {
    header: Vec<String>,
    rows: Vec<StringRecord>,
}

impl Table {
    /// Its rows.
    pub fn rows(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        self.rows.iter().map(|cells| Record { header: &self.header, cells })
    }

    /// The rows that have this text in this column.
    pub fn having<'a>(
        &'a self,
        column: &str,
        text: &str,
    ) -> impl Iterator<Item = Record<'a>> + Clone + use<'a> {
        let (index, text) = (self.header.iter().position(|name| name == column), text.to_owned());
        self.rows()
            .filter(move |row| index.and_then(|index| row.cells.get(index)).map(unguard) == Some(&text))
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

/// One row of a table.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    header: &'a [String],
    cells: &'a StringRecord,
}

impl<'a> Record<'a> {
    /// A cell's text; empty if there is no such column.
    pub fn text(&self, column: &str) -> &'a str {
        self.header
            .iter()
            .position(|name| name == column)
            .and_then(|index| self.cells.get(index))
            .map_or("", unguard)
    }

    /// A cell's number, if it has one.
    pub fn number(&self, column: &str) -> Option<f64> {
        self.text(column).parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// Each column's name with its text.
    pub fn cells(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.header.iter().map(String::as_str).zip(self.cells.iter().map(unguard))
    }
}
