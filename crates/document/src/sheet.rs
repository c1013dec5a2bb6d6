//! `key,value` pairs as a spreadsheet saves them.

use std::{collections::HashMap, sync::Arc};

use crate::{Assignment, Error, MAX_KEYS, Node, Origin, Result, Source, Value, fold};

struct Row {
    cells: Vec<String>,
    at: Origin,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| fold(cell).trim_end_matches('s') == name)
    }
}

/// The rows from the header on, and where in them the keys and values are.
struct Table {
    rows: Vec<Row>,
    delimiter: u8,
    key: usize,
    value: usize,
    /// The header's name for the column after the values.
    after_value: String,
}

impl Assignment {
    /// Reads a spreadsheet's rows, ordered so that the order in the file does not matter.
    /// `by_id` is as for [`Assignment::identity`].
    pub fn from_sheet(source: &Arc<Source>, by_id: &[&str]) -> Result<Vec<Self>> {
        let table = find_table(source)?;
        let (mut errors, mut found, mut seen) = (Error::default(), Vec::new(), HashMap::new());
        for row in &table.rows {
            let Some(Some(assignment)) = errors.absorb(table.read(row)) else { continue };
            match seen.insert(assignment.identity(by_id), &row.at) {
                Some(first) => errors.push(
                    row.at
                        .says(format!("duplicate key `{}`", assignment.key))
                        .help(format!("it is also at {first}")),
                ),
                None => found.push(assignment),
            }
            if errors.is_full() {
                break;
            }
        }
        // A list comes before its entries, and a `type` before the keys that it allows.
        found.sort_by_key(|it| (it.path.len(), it.path.last().is_none_or(|last| fold(last) != "type")));
        errors.or(found)
    }
}

impl Table {
    fn read(&self, row: &Row) -> Result<Option<Assignment>> {
        let (key, value, next) = (row.cell(self.key), row.cell(self.value), row.cell(self.value + 1));
        let heading = value.is_empty() && !is_key(key);
        let header_again = row.column("key") == Some(self.key) && row.column("value") == Some(self.value);
        if heading || header_again || key.starts_with('#') {
            return Ok(None);
        }
        if value.is_empty() {
            return Err(row
                .at
                .says(format!("`{key}` has no value"))
                .help("give it one, or delete the row")
                .into());
        }
        let digits = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
        let spills = self.after_value.is_empty() || !row.cell(self.value + 2).is_empty();
        if self.delimiter == b',' && spills && digits(value.trim_start_matches('-')) && digits(next) {
            let help = format!("write {value}.{next} for a fraction, or {value}{next} for thousands");
            return Err(row
                .at
                .says(format!("`{key}`: a comma has split {value},{next} into two cells"))
                .help(help)
                .into());
        }
        Assignment::new(key, Node { value: Value::Cell(value.into()), at: row.at.clone() }).map(Some)
    }
}

fn is_key(text: &str) -> bool {
    text.trim_matches('.').contains('.') && !text.contains(' ') && text.starts_with(char::is_alphabetic)
}

/// Tries each delimiter: first for a header, then for a sheet that starts straight with a pair.
fn find_table(source: &Arc<Source>) -> Result<Table> {
    let mut headless = None;
    for delimiter in *b",;\t|" {
        let mut rows = read_rows(source, delimiter)?;
        let header = |(i, row): (usize, &Row)| Some((i, row.column("key")?, row.column("value")?));
        if let Some((i, key, value)) = rows.iter().enumerate().find_map(header) {
            let after_value = rows[i].cell(value + 1).into();
            return Ok(Table { rows: rows.split_off(i + 1), delimiter, key, value, after_value });
        }
        let pair = |row: &Row| {
            is_key(row.cell(0)) && !row.cell(0).contains([';', '\t', '|']) && !row.cell(1).is_empty()
        };
        if headless.is_none() && rows.first().is_some_and(pair) {
            headless = Some(Table { rows, delimiter, key: 0, value: 1, after_value: String::new() });
        }
    }
    let help = "name two columns `key` and `value`, with rows such as `timing.round_ms,30000` below";
    headless.ok_or_else(|| source.origin(0).says("this sheet has no `key,value` header").help(help).into())
}

fn read_rows(source: &Arc<Source>, delimiter: u8) -> Result<Vec<Row>> {
    let text = source.text.as_bytes();
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text);
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(|error| Error::new(format!("{}: {error}", source.name)))?;
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let at =
            source.origin(start + text[start..].iter().take_while(|c| matches!(c, b'\r' | b'\n')).count());
        if rows.len() > MAX_KEYS {
            return Err(at.says(format!("past the limit of {MAX_KEYS} rows in a sheet")).into());
        }
        let cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { cells, at });
        }
    }
    Ok(rows)
}

/// Rewrites a cell's number with a decimal point and no grouping, or says why that would be a guess.
pub(crate) fn plain_number(cell: &str) -> Result<String, String> {
    let text: String =
        cell.replace('\u{2212}', "-").chars().filter(|c| !matches!(c, '\'' | '\u{2019}')).collect();
    let spaced: Vec<_> = text.split(char::is_whitespace).collect();
    let thousands = |group: &&str| group.split(['.', ',']).next().is_some_and(|digits| digits.len() == 3);
    let text = if spaced[1..].iter().all(thousands) { spaced.concat() } else { text.clone() };
    let marks: Vec<_> = text.matches(['.', ',']).collect();
    let groups: Vec<_> = text.trim_start_matches(['-', '+']).split(['.', ',']).collect();
    let grouped = |groups: &[&str]| {
        let digits = groups.iter().all(|group| group.bytes().all(|c| c.is_ascii_digit()));
        digits
            && (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|it| it.len() == 3)
    };
    match marks[..] {
        [_] if grouped(&groups) => {
            let (whole, fraction) = (groups.concat(), format!("{}.{}0", groups[0], groups[1]));
            Err(format!("write {whole} for thousands, or {fraction} for a fraction"))
        }
        [first, .., last] if first == last && grouped(&groups) => Ok(text.replace(first, "")),
        [first, .., last] if first != last && grouped(&groups[..groups.len() - 1]) => {
            Ok(text.replace(first, "").replace(last, "."))
        }
        _ => Ok(text.replace(',', ".")),
    }
}

#[cfg(test)]
mod tests {
    use super::plain_number;

    #[test]
    fn numbers_are_read_as_spreadsheets_write_them() {
        let cases = [("1,5", "1.5"), ("0,125", "0.125"), ("60\u{a0}000", "60000"), ("1,000,000", "1000000")];
        let more =
            [("1.234,5", "1234.5"), ("1,234.00", "1234.00"), ("\u{2212}12", "-12"), ("60'000", "60000")];
        for (cell, plain) in cases.into_iter().chain(more) {
            assert_eq!(plain_number(cell).as_deref(), Ok(plain));
        }
    }

    #[test]
    fn a_number_that_could_be_thousands_or_a_fraction_is_not_guessed() {
        for cell in ["60,000", "60.000"] {
            assert_eq!(
                plain_number(cell).unwrap_err(),
                "write 60000 for thousands, or 60.0000 for a fraction"
            );
        }
    }
}
