//! One cell of a spreadsheet, and the numbers that it could mean.

use crate::shape::Kind;

/// A spreadsheet's value.
#[derive(Clone, Debug)]
pub struct Cell {
    pub(crate) text: String,
    /// The next cell, if only a comma outside quotes parts the two, so that they may be one value.
    pub(crate) next: Option<String>,
    /// Whether the header has a column for that next cell.
    pub(crate) next_has_column: bool,
}

impl Cell {
    /// If this cell and the next could be one value that a comma has split: both readings, and how
    /// to write each.
    pub(crate) fn split_readings(&self, wanted: &Kind) -> Option<String> {
        let text = &self.text;
        let next = self.next.as_deref()?;
        let digits = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
        let whole = text.trim_start_matches(['-', '+', '\u{2212}']);
        let group = next.split('.').next().unwrap_or_default();
        let as_thousands =
            digits(whole) && whole.len() <= 3 && !whole.starts_with('0') && digits(group) && group.len() == 3;
        let as_fraction = digits(whole) && digits(next);
        let is_split = match wanted {
            Kind::Whole { .. } => as_thousands || (as_fraction && !self.next_has_column),
            Kind::Real { .. } => as_thousands || as_fraction,
            Kind::Text | Kind::List { .. } => {
                let help = format!(
                    "write \"{text}, {next}\" in quotes if it is one value, or \"{text}\" if the rest is a note"
                );
                return (!self.next_has_column).then_some(help);
            }
            _ => false,
        };
        is_split.then(|| {
            let fraction = format!("{text}.{next} for a fraction, or ");
            let fraction = if as_fraction { fraction.as_str() } else { "" };
            format!("write {fraction}{text}{next} for thousands; if {next} is a note, put the value in quotes: \"{text}\"")
        })
    }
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
