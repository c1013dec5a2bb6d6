//! Rows of tidy CSV, built in memory so that threads can format them.

/// The first characters that make a spreadsheet run a cell as a formula.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Whether a text gets an apostrophe in front. One that only looks guarded does too, so that
/// reading can always take one off.
fn needs_guard(text: &str) -> bool {
    let number = text.starts_with('-') && text.parse::<f64>().is_ok_and(f64::is_finite);
    text.trim_start_matches('\'').starts_with(FORMULA) && !number
}

pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// A number with up to six decimals, or six significant digits if it is below one.
pub fn decimal(value: f64) -> String {
    let zeros = if value == 0.0 { 0.0 } else { -value.abs().log10().floor() - 1.0 };
    let text = format!("{value:.*}", 6 + zeros.clamp(0.0, 6.0) as usize);
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        trimmed => trimmed.into(),
    }
}

/// CSV text. Every cell is followed by a comma, which [`Rows::end`] turns into a line end.
#[derive(Clone, Debug, Default)]
pub struct Rows(Vec<u8>);

impl Rows {
    /// Adds cells that were formatted earlier.
    #[inline]
    pub fn cells(&mut self, cells: &Rows) -> &mut Self {
        self.0.extend_from_slice(&cells.0);
        self
    }

    /// Adds a cell of text. It stays text in a spreadsheet, and is safe to print.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let text = bottomwell_document::printable(text);
        let quote = if text.contains([',', '"', ';']) { "\"" } else { "" };
        let guard = if needs_guard(&text) { "'" } else { "" };
        let text = if quote.is_empty() { text } else { text.replace('"', "\"\"").into() };
        [quote, guard, &text, quote, ","]
            .into_iter()
            .for_each(|part| self.0.extend_from_slice(part.as_bytes()));
        self
    }

    /// Adds one of the program's own words, which needs no quotes or guard.
    #[inline]
    pub fn word(&mut self, word: &'static str) -> &mut Self {
        self.0.extend_from_slice(word.as_bytes());
        self.0.push(b',');
        self
    }

    /// Adds several whole numbers.
    #[inline]
    pub fn wholes(&mut self, values: impl IntoIterator<Item = u64>) -> &mut Self {
        values.into_iter().fold(self, Self::whole)
    }

    /// Adds several cells of text.
    pub fn texts(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        texts.into_iter().fold(self, |rows, text| rows.text(text.as_ref()))
    }

    /// Adds a whole number.
    #[inline]
    pub fn whole(&mut self, value: u64) -> &mut Self {
        self.0.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
        self.0.push(b',');
        self
    }

    /// Adds a number, or an empty cell if there is none or it is not finite.
    pub fn number(&mut self, value: impl Into<Option<f64>>) -> &mut Self {
        self.0
            .extend(value.into().filter(|value| value.is_finite()).map(decimal).unwrap_or_default().bytes());
        self.0.push(b',');
        self
    }

    /// Ends a row of at least one cell.
    #[inline]
    pub fn end(&mut self) {
        self.0.pop();
        self.0.push(b'\n');
    }

    /// The text so far.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_no_value_is_an_empty_cell() {
        let mut rows = Rows::default();
        rows.texts(["=1+1", "-2", "-x", "@a,b", "say \"hi\"", "\x1b[31m"])
            .number(f64::NAN)
            .number(None)
            .number(-1e-20)
            .end();
        assert_eq!(
            str::from_utf8(rows.bytes()).unwrap(),
            "'=1+1,-2,'-x,\"'@a,b\",\"say \"\"hi\"\"\",\\u{1b}[31m,,,0\n"
        );
        assert_eq!(["'=1+1", "''=x", "'tis"].map(unguard), ["=1+1", "'=x", "'tis"]);
    }

    #[test]
    fn decimals_keep_six_digits() {
        assert_eq!([1200.0, 2.0 / 3.0, 1.0 / 3000.0].map(decimal), ["1200", "0.666667", "0.000333333"]);
    }
}
