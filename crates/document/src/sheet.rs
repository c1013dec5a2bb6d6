//! `key,value` pairs as a spreadsheet saves them.
//!
//! A sheet may hold titles, headings and notes, which are passed over. Anything among them that
//! looks like an edit is refused, so that none is ever lost in silence.

use std::{collections::HashMap, sync::Arc};

use crate::{Assignment, Cell, Error, MAX_KEYS, Node, Origin, Result, Source, Value, bail, error, fold};

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// What a sheet's keys look like.
#[derive(Clone, Copy, Debug)]
pub struct Keys<'a> {
    /// The tables that a key may start with.
    pub tables: &'a [&'a str],
    /// Those whose entries have exact ids, as for [`Assignment::identity`].
    pub by_id: &'a [&'a str],
}

impl Keys<'_> {
    /// What follows the key that a text starts with, if it starts with one.
    fn after_key<'t>(&self, text: &'t str) -> Option<&'t str> {
        let text = text.trim_start_matches(['"', '\'', ' ']).trim_start_matches("--set ");
        let ends_key = |c: char| c.is_whitespace() || DELIMITERS.contains(&c) || matches!(c, '=' | ':');
        let (key, rest) = text.split_at(text.find(ends_key).unwrap_or(text.len()));
        let (table, entry) = key.split_once('.')?;
        let is_file = ["toml", "json", "csv", "tsv", "xlsx", "ods"].contains(&entry);
        (self.tables.contains(&fold(table).as_str()) && !entry.is_empty() && !is_file).then(|| rest.trim())
    }

    fn is_key(&self, text: &str) -> bool {
        self.after_key(text) == Some("")
    }

    /// Whether one line of text holds both a key and a value, as `timing.round_ms = 30000` does.
    fn is_pair(&self, text: &str) -> bool {
        self.after_key(text).is_some_and(|rest| {
            let value = rest.trim_start_matches(DELIMITERS).trim_start_matches(['=', ':']).trim();
            let one_word = !value.contains(' ');
            !value.is_empty() && (one_word || rest.starts_with(DELIMITERS) || rest.starts_with('='))
        })
    }
}

struct Row {
    cells: Vec<String>,
    /// The row as it stands in the file, quotes and all.
    raw: String,
    at: Origin,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn columns(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |&i| fold(self.cell(i)).trim_end_matches('s') == name)
    }

    /// The columns of the keys and of the values, if this row is a header.
    fn as_header(&self) -> Option<(usize, usize)> {
        self.columns("key").next().zip(self.columns("value").next())
    }

    /// The first of some cells that holds an edit, alone or with the cell after it.
    fn stray_edit(&self, mut columns: impl Iterator<Item = usize>, keys: Keys<'_>) -> Option<&str> {
        let is_edit = |&i: &usize| {
            keys.is_pair(self.cell(i)) || (keys.is_key(self.cell(i)) && !self.cell(i + 1).is_empty())
        };
        columns.find(is_edit).map(|i| self.cell(i))
    }

    fn refuse(&self, message: String, help: &str) -> Error {
        self.at.says(message).help(help).into()
    }
}

struct Sheet<'a> {
    rows: Vec<Row>,
    delimiter: char,
    /// The index of the header's row, if there is one.
    header: Option<usize>,
    key: usize,
    value: usize,
    keys: Keys<'a>,
}

impl Assignment {
    /// Reads a spreadsheet's rows, ordered so that the order in the file does not matter.
    pub fn from_sheet(source: &Arc<Source>, keys: Keys<'_>) -> Result<Vec<Self>> {
        let sheet = Sheet::find(source, keys)?;
        let mut errors = Error::default();
        let mut found = Vec::new();
        let mut seen = HashMap::new();
        for (index, row) in sheet.rows.iter().enumerate() {
            if errors.is_full() {
                break;
            }
            let Some(Some(assignment)) = errors.absorb(sheet.read(index, row)) else { continue };
            match seen.insert(assignment.identity(keys.by_id), &row.at) {
                Some(first) => errors.push(
                    row.at
                        .says(format!("duplicate key `{}`", assignment.key))
                        .help(format!("it is also at {first}")),
                ),
                None => found.push(assignment),
            }
        }
        // A list comes before its entries, and a `type` before the keys that it allows.
        found.sort_by_key(|it| (it.path.len(), it.path.last().is_none_or(|last| fold(last) != "type")));
        errors.or(found)
    }
}

impl<'a> Sheet<'a> {
    /// Tries each delimiter: first for a header, then for a sheet that starts straight with a pair.
    fn find(source: &Arc<Source>, keys: Keys<'a>) -> Result<Self> {
        let mut headless = None;
        for delimiter in DELIMITERS {
            let rows = read_rows(source, delimiter)?;
            let header = rows.iter().enumerate().find_map(|(index, row)| Some((index, row.as_header()?)));
            if let Some((index, (key, value))) = header {
                return Ok(Self { rows, delimiter, header: Some(index), key, value, keys });
            }
            let is_pair = |row: &Row| {
                is_dotted(row.cell(0)) && !row.cell(0).contains([';', '\t', '|']) && !row.cell(1).is_empty()
            };
            if headless.is_none() && rows.first().is_some_and(is_pair) {
                headless = Some(Self { rows, delimiter, header: None, key: 0, value: 1, keys });
            }
        }
        let help = "name two columns `key` and `value`, with rows such as `timing.round_ms,30000` below";
        headless
            .ok_or_else(|| error!(at = source.origin(0), "this sheet has no `key,value` header", help = help))
    }

    fn heading_of(&self, column: usize) -> &str {
        self.header.map_or("", |index| self.rows[index].cell(column))
    }

    fn read(&self, index: usize, row: &Row) -> Result<Option<Assignment>> {
        self.refuse_swallowed_rows(row)?;
        let key = row.cell(self.key);
        let value = row.cell(self.value);
        let below_header = self.header.is_none_or(|header| index > header);
        if below_header && is_failed_formula(key) {
            let message = format!("`{key}` is a spreadsheet's error, where a key should be");
            return Err(row.refuse(message, "mend the formula, or delete the row"));
        }
        let is_pair = below_header
            && row.as_header() != Some((self.key, self.value))
            && (!value.is_empty() || is_dotted(key));
        if key.starts_with('#') || row.cell(0).starts_with('#') && !is_pair {
            return Ok(None);
        }
        self.refuse_stray_edits(row, is_pair, below_header)?;
        if !is_pair {
            return Ok(None);
        }
        if value.is_empty() {
            let help = "give it one in the `value` column, or delete the row";
            return Err(row.refuse(format!("`{key}` has no value"), help));
        }
        if is_failed_formula(value) {
            let message = format!("`{key}`: `{value}` is a spreadsheet's error, not a value");
            return Err(row.refuse(message, "mend the formula"));
        }
        let value = Node { value: Value::Cell(Box::new(self.cell_of(row))), at: row.at.clone() };
        Assignment::new(key, value).map(Some)
    }

    fn cell_of(&self, row: &Row) -> Cell {
        let text = row.cell(self.value);
        let next = row.cell(self.value + 1);
        let next_has_heading = !self.heading_of(self.value + 1).is_empty();
        let touches = row.raw.contains(&format!("{text},{next}"));
        let is_quoted = row.raw.contains(&format!("{text}\""));
        let may_spill =
            self.delimiter == ',' && !next.is_empty() && !is_quoted && (touches || !next_has_heading);
        let overflows = self.header.is_some_and(|header| row.cells.len() > self.rows[header].cells.len());
        Cell {
            text: text.into(),
            next: may_spill.then(|| next.into()),
            next_has_column: next_has_heading && !overflows,
        }
    }

    /// A quote that is never closed takes the rows after it into its cell.
    fn refuse_swallowed_rows(&self, row: &Row) -> Result<()> {
        let mut later_lines = row.cells.iter().flat_map(|cell| cell.split(['\n', '\r']).skip(1));
        let is_row = |line: &&str| {
            let cells: Vec<_> =
                line.split(self.delimiter).map(|cell| cell.trim_matches(['"', ' '])).collect();
            let is_header = cells.get(self.key).is_some_and(|cell| fold(cell) == "key");
            let has_key = cells
                .get(self.key)
                .is_some_and(|cell| self.keys.is_key(cell) || self.keys.tables.contains(cell));
            (has_key || is_header) && cells.len() > self.value
        };
        match later_lines.find(is_row) {
            Some(line) => Err(row.refuse(
                format!("a quote in this row is not closed, so it swallows the row `{line}`"),
                "close the quote, or delete it",
            )),
            None => Ok(()),
        }
    }

    fn refuse_stray_edits(&self, row: &Row, is_pair: bool, below_header: bool) -> Result<()> {
        if row.as_header().is_some() && row.columns("key").count() > 1 {
            let message = "this sheet has two blocks of keys and values side by side".into();
            return Err(row.refuse(message, "put all the pairs under one `key` and one `value`"));
        }
        // Beside a pair, a column with a heading holds notes, and those may quote any key.
        let is_loose = |&column: &usize| {
            !is_pair || (column != self.key && column != self.value && self.heading_of(column).is_empty())
        };
        let Some(edit) = row.stray_edit((0..row.cells.len()).filter(is_loose), self.keys) else {
            return Ok(());
        };
        let place =
            if below_header { "is not in the `key` and `value` columns" } else { "stands above the header" };
        Err(row.refuse(
            format!("`{edit}` looks like an edit, but {place}"),
            "give its key and its value a cell each, under `key` and `value`; or start its cell with `#`",
        ))
    }
}

fn is_dotted(text: &str) -> bool {
    text.trim_matches('.').contains('.')
        && !text.contains([' ', '='])
        && text.starts_with(char::is_alphabetic)
}

/// `#REF!`, `#N/A`, `#NAME?` and their like, in any language; and `Err:502`.
fn is_failed_formula(text: &str) -> bool {
    let is_shouted = |name: &str| {
        name.contains(char::is_uppercase) && !name.contains(|c: char| c.is_lowercase() || c == ' ')
    };
    let is_marked =
        |name: &str| name.ends_with(['!', '?']) || ["N/A", "N/D", "N/B", "NV", "Н/Д"].contains(&name);
    text.strip_prefix('#').is_some_and(|name| is_shouted(name) && is_marked(name))
        || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

fn read_rows(source: &Arc<Source>, delimiter: char) -> Result<Vec<Row>> {
    let text = source.text.as_bytes();
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text);
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record).map_err(|error| error!("{}: {error}", source.name))? {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = start + text[start..].iter().take_while(|c| matches!(c, b'\r' | b'\n')).count();
        let at = source.origin(start);
        if rows.len() > MAX_KEYS {
            bail!(at = at, "past the limit of {MAX_KEYS} rows in a sheet");
        }
        let cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            let raw = source.text.get(start..reader.position().byte() as usize).unwrap_or_default().into();
            rows.push(Row { cells, raw, at });
        }
    }
    Ok(rows)
}
