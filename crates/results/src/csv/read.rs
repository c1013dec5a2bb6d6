//! One of our own tables, read back. A cell that is not what we write is an error, never a blank.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use bottomwell_document::{Error, PathText, Result, error};
use csv::StringRecord;

use super::{VARIANT, unguard};
use crate::{Columns, columns::Field};

pub(crate) struct Reader {
    path: PathBuf,
    reader: csv::Reader<File>,
    /// Where the variant's label is, if the table is of variants.
    variant: Option<usize>,
    /// Where each column of the row is. For a column that the table lacks, what stands in for its cells.
    positions: Vec<Result<usize, &'static str>>,
    record: StringRecord,
}

impl Reader {
    /// Opens a table that must have these columns, but for those that have a `stand_in`.
    pub(crate) fn open(
        path: &Path,
        is_of_variants: bool,
        names: &[String],
        stand_in: impl Fn(&str) -> Option<&'static str>,
    ) -> Result<Self> {
        let failed = |cause| Error::io("read", path, cause);
        let mut reader = csv::Reader::from_path(path).map_err(failed)?;
        let header: Vec<_> = reader.headers().map_err(failed)?.iter().map(String::from).collect();
        // From the right, as release 0.1.0 could give an axis the name of a later column.
        let position = |name: &str| {
            let missing = || changed(path, 1, &format!("there is no column `{name}`"));
            header.iter().rposition(|it| it == name).ok_or_else(missing)
        };
        let variant = is_of_variants.then(|| position(VARIANT)).transpose()?;
        let if_there =
            |name: &String| position(name).map(Ok).or_else(|error| stand_in(name).map(Err).ok_or(error));
        let positions = names.iter().map(if_there).collect::<Result<_>>()?;
        Ok(Self { path: path.into(), reader, variant, positions, record: StringRecord::new() })
    }

    /// Moves to the next row that is not blank, and says whether there is one.
    pub(crate) fn advance(&mut self) -> Result<bool> {
        while self
            .reader
            .read_record(&mut self.record)
            .map_err(|cause| Error::io("read", &self.path, cause))?
        {
            if self.record.iter().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The label of this row's variant.
    pub(crate) fn variant(&self) -> &str {
        self.variant.map_or("", |position| unguard(&self.record[position]))
    }

    /// Fills a row's fields from this one.
    pub(crate) fn fill(&self, row: impl FnOnce(&mut Columns<'_>)) -> Result<()> {
        let mut cells = self
            .positions
            .iter()
            .map(|position| position.map_or_else(|stand_in| stand_in, |position| &self.record[position]));
        let mut mistake = None;
        row(&mut Columns(&mut |name, field| {
            let cell = cells.next().unwrap_or_default();
            if let Err(wanted) = read_cell(cell, field) {
                mistake.get_or_insert(format!("`{}` is `{cell}`, and must be {wanted}", name.concat()));
            }
        }));
        mistake.map_or(Ok(()), |mistake| Err(self.refuse(&mistake)))
    }

    /// An error about this row.
    pub(crate) fn refuse(&self, mistake: &str) -> Error {
        changed(&self.path, self.record.position().map_or(1, csv::Position::line), mistake)
    }
}

fn changed(path: &Path, line: u64, mistake: &str) -> Error {
    error!(
        "{}:{line}: {mistake}",
        path.as_text(),
        help = "the table is not as it was written: save it with commas and decimal points, or make the result again"
    )
}

/// Fails with what the cell should have been.
fn read_cell(cell: &str, field: Field<'_>) -> Result<(), &'static str> {
    let whole = || cell.parse().map_err(|_| "a whole number");
    match field {
        Field::Text(text) => *text = unguard(cell).into(),
        Field::Word(word) => word.read(cell).then_some(()).ok_or("one of this column's words")?,
        Field::Whole(value) => *value = whole()?,
        Field::OptionalWhole(value) if cell.is_empty() => *value = None,
        Field::OptionalWhole(value) => *value = Some(whole()?),
        Field::Number(value) if cell.is_empty() => *value = f64::NAN,
        Field::Number(value) => {
            *value = cell.parse().ok().filter(|it: &f64| it.is_finite()).ok_or("a number")?
        }
        Field::Flag(flag) if cell.is_empty() => *flag = None,
        Field::Flag(flag) => *flag = Some(cell.to_lowercase().parse().map_err(|_| "true or false")?),
    }
    Ok(())
}
