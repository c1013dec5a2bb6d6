//! CSV text, built in memory so that threads can format it.

use bottomwell_document::{free_name, printable};

use super::{VARIANT, needs_guard};
use crate::{
    Axis, Columns, Row,
    columns::{Field, names_of},
    decimal,
};

/// Some rows, or the start of one. Every cell is followed by a comma until its row ends.
#[derive(Clone, Debug, Default)]
pub struct Csv(Vec<u8>);

impl Csv {
    /// The header of a table of rows like this one.
    pub fn header(row: impl Row) -> Self {
        Self::header_of(Vec::new(), names_of(row))
    }

    /// A whole table.
    pub fn of<R: Row + Default>(rows: &[R]) -> Self {
        let mut csv = Self::header(R::default());
        for row in rows {
            csv.row(&mut row.clone());
        }
        csv
    }

    /// The header of a table that starts with the variant and its value on each axis.
    pub fn variant_header(axes: &[Axis], row: impl Row) -> Self {
        Self::variant_header_of(axes, names_of(row))
    }

    pub(crate) fn variant_header_of(axes: &[Axis], own: Vec<String>) -> Self {
        // A whole table can be varied, and `money` is then both an axis and a number of the run.
        let axis = |axis: &Axis| {
            let name = axis.name().to_owned();
            if own.contains(&name) { format!("vary_{name}") } else { name }
        };
        Self::header_of([VARIANT.into()].into_iter().chain(axes.iter().map(axis)).collect(), own)
    }

    fn header_of(mut names: Vec<String>, own: Vec<String>) -> Self {
        for name in own {
            names.push(free_name(&name, |nth| format!("{name} ({nth})"), |it| !names.contains(it)));
        }
        let mut header = Self::default();
        for name in &names {
            header.text(name);
        }
        header.end_row();
        header
    }

    /// The cells that begin each of a variant's rows.
    pub fn variant_cells(label: &str, values: &[String]) -> Self {
        let mut cells = Self::default();
        cells.text(label);
        for value in values {
            cells.text(value);
        }
        cells
    }

    /// Adds what was formatted earlier: whole rows, or the start of the next.
    pub fn append(&mut self, earlier: &Self) -> &mut Self {
        self.0.extend_from_slice(&earlier.0);
        self
    }

    /// Adds a row, or the rest of one.
    pub fn row(&mut self, row: &mut impl Row) {
        self.row_with(|columns| row.columns(columns));
    }

    pub(crate) fn row_with(&mut self, show: impl FnOnce(&mut Columns<'_>)) {
        show(&mut Columns(&mut |_, field| self.field(field)));
        self.end_row();
    }

    /// Empties it.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The text so far.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn field(&mut self, field: Field<'_>) {
        match field {
            Field::Text(text) => self.text(text),
            Field::Word(word) => self.cell(&word.word()),
            Field::Whole(value) | Field::OptionalWhole(Some(value)) => {
                self.cell(itoa::Buffer::new().format(*value))
            }
            Field::Number(value) if value.is_finite() => self.cell(&decimal(*value)),
            Field::Flag(Some(true)) => self.cell("true"),
            Field::Flag(Some(false)) => self.cell("false"),
            Field::Number(_) | Field::OptionalWhole(None) | Field::Flag(None) => self.cell(""),
        }
    }

    /// Adds a cell that stays text in a spreadsheet, and is safe to print.
    fn text(&mut self, text: &str) {
        if text.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_') {
            return self.cell(text);
        }
        let text = printable(text);
        let guard = if needs_guard(&text) { "'" } else { "" };
        if text.contains([',', '"', ';']) {
            self.cell(&format!("\"{guard}{}\"", text.replace('"', "\"\"")));
        } else {
            self.cell(&format!("{guard}{text}"));
        }
    }

    fn cell(&mut self, cell: &str) {
        self.0.extend_from_slice(cell.as_bytes());
        self.0.push(b',');
    }

    fn end_row(&mut self) {
        self.0.pop();
        self.0.push(b'\n');
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::unguard;

    #[test]
    fn text_stays_text_and_no_value_is_an_empty_cell() {
        let texts = ["-2", "-x", "@a,b", "say \"hi\"", "\x1b[31m"].map(String::from);
        let mut csv = Csv::variant_cells("=1+1", &texts);
        csv.row_with(|columns| {
            columns.number("", &mut { f64::NAN });
            columns.optional_whole("", &mut None);
            columns.number("", &mut -1e-20);
        });
        assert_eq!(
            str::from_utf8(csv.bytes()).unwrap(),
            "'=1+1,-2,'-x,\"'@a,b\",\"say \"\"hi\"\"\",\\u{1b}[31m,,,0\n"
        );
        assert_eq!(["'=1+1", "''=x", "'tis"].map(unguard), ["=1+1", "'=x", "'tis"]);
    }

    #[test]
    fn no_two_columns_have_one_name() {
        let own = ["money", "stage", "stage"].map(String::from).to_vec();
        let header = Csv::variant_header_of(&[Axis::Player, Axis::Key("money".into())], own);
        assert_eq!(header.bytes(), b"variant,player,vary_money,money,stage,stage (2)\n");
    }
}
