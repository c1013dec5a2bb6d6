//! How a row names its columns, whatever they are then written as.

use std::borrow::Cow;

use bottomwell_document::printable;

use crate::Estimate;

/// One row of a table.
pub trait Row: Clone {
    /// Hands over each field with its column's name, in order. The fields may be read or filled in.
    fn columns(&mut self, columns: &mut Columns<'_>);
}

/// A field that is one of a few words.
pub(crate) trait Word {
    /// How it is written.
    fn word(&self) -> Cow<'static, str>;
    /// Becomes the value that is written so, if there is one.
    fn read(&mut self, word: &str) -> bool;
}

pub(crate) enum Field<'a> {
    Text(&'a mut String),
    Word(&'a mut dyn Word),
    Whole(&'a mut u64),
    OptionalWhole(&'a mut Option<u64>),
    /// It has no value unless it is finite.
    Number(&'a mut f64),
    Flag(&'a mut Option<bool>),
}

/// A column's name, in two parts so that none is put together for every row.
pub(crate) type Name<'a> = [&'a str; 2];

const LOW: &str = "_ci_low";
const HIGH: &str = "_ci_high";

/// Takes the fields of a row.
pub struct Columns<'a>(pub(crate) &'a mut dyn FnMut(Name<'_>, Field<'_>));

impl Columns<'_> {
    /// Text, which may be a user's.
    pub fn text(&mut self, name: &str, text: &mut String) {
        self.0([name, ""], Field::Text(text));
    }

    pub(crate) fn word(&mut self, name: &str, word: &mut dyn Word) {
        self.0([name, ""], Field::Word(word));
    }

    /// A whole number.
    pub fn whole(&mut self, name: &str, value: &mut u64) {
        self.0([name, ""], Field::Whole(value));
    }

    /// A whole number that may be absent.
    pub fn optional_whole(&mut self, name: &str, value: &mut Option<u64>) {
        self.0([name, ""], Field::OptionalWhole(value));
    }

    /// A number, which is absent unless it is finite.
    pub fn number(&mut self, name: &str, value: &mut f64) {
        self.0([name, ""], Field::Number(value));
    }

    pub(crate) fn flag(&mut self, name: &str, value: &mut Option<bool>) {
        self.0([name, ""], Field::Flag(value));
    }

    /// `NAME`, `NAME_ci_low` and `NAME_ci_high`.
    pub(crate) fn estimate(&mut self, name: &str, estimate: &mut Estimate) {
        self.number(name, &mut estimate.value);
        self.interval(name, estimate);
    }

    /// `NAME_ci_low` and `NAME_ci_high`.
    pub(crate) fn interval(&mut self, name: &str, estimate: &mut Estimate) {
        self.0([name, LOW], Field::Number(&mut estimate.low));
        self.0([name, HIGH], Field::Number(&mut estimate.high));
    }

    /// A table's main figure: `NAME`, `ci_low` and `ci_high`.
    pub(crate) fn main_estimate(&mut self, name: &str, estimate: &mut Estimate) {
        self.number(name, &mut estimate.value);
        self.number("ci_low", &mut estimate.low);
        self.number("ci_high", &mut estimate.high);
    }
}

pub(crate) fn names_of(mut row: impl Row) -> Vec<String> {
    let mut names = Vec::new();
    row.columns(&mut Columns(&mut |name, _| names.push(name.concat())));
    names
}

/// Each of a row's columns of numbers, with its interval if it has one.
pub(crate) fn estimates_of(row: &impl Row) -> Vec<(String, Estimate)> {
    let mut found: Vec<(String, Estimate)> = Vec::new();
    row.clone().columns(&mut Columns(&mut |[name, part], field| {
        let value = match field {
            Field::Number(value) => *value,
            Field::Whole(value) => *value as f64,
            Field::OptionalWhole(value) => value.map_or(f64::NAN, |value| value as f64),
            Field::Text(_) | Field::Word(_) | Field::Flag(_) => return,
        };
        match (part, found.iter_mut().rfind(|(known, _)| known == name)) {
            (LOW, Some((_, estimate))) => estimate.low = value,
            (HIGH, Some((_, estimate))) => estimate.high = value,
            _ => found.push(([name, part].concat(), Estimate { value, ..Estimate::UNKNOWN })),
        }
    }));
    found
}

/// One of those columns. An end of an interval counts as a column too.
pub(crate) fn estimate_in(row: &impl Row, column: &str) -> Option<Estimate> {
    estimates_of(row).into_iter().find_map(|(name, estimate)| match column.strip_prefix(&name)? {
        "" => Some(estimate),
        LOW => Some(Estimate { value: estimate.low, ..Estimate::UNKNOWN }),
        HIGH => Some(Estimate { value: estimate.high, ..Estimate::UNKNOWN }),
        _ => None,
    })
}

/// Makes a field just what it will be when it has been written and read back.
pub(crate) fn round(_: Name<'_>, field: Field<'_>) {
    match field {
        Field::Number(value) if !value.is_finite() => *value = f64::NAN,
        Field::Number(value) => *value = decimal(*value).parse().unwrap_or(f64::NAN),
        Field::Text(text) => *text = printable(text).into_owned(),
        Field::Word(_) | Field::Whole(_) | Field::OptionalWhole(_) | Field::Flag(_) => {}
    }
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

/// A kind of field, which is one column or a few.
pub(crate) trait Column {
    fn hand_over(&mut self, name: &str, columns: &mut Columns<'_>);
}

macro_rules! plain_columns {
    ($($kind:ty => $method:ident,)*) => {
        $(impl Column for $kind {
            fn hand_over(&mut self, name: &str, columns: &mut Columns<'_>) {
                columns.$method(name, self);
            }
        })*
    };
}

plain_columns! {
    String => text,
    u64 => whole,
    Option<u64> => optional_whole,
    f64 => number,
    Option<bool> => flag,
    Estimate => estimate,
}

impl<W: Word> Column for W {
    fn hand_over(&mut self, name: &str, columns: &mut Columns<'_>) {
        columns.word(name, self);
    }
}

/// Defines a row whose columns are its fields, in order and under their own names. A field with
/// `=> function` is handed over by that function, which is given the columns, the name and the field.
macro_rules! row {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty $(=> $by:expr)?,)* }) => {
        #[derive(Clone, Debug, Default)]
        $(#[$doc])*
        pub struct $name {
            $($(#[$field_doc])* pub $field: $kind,)*
        }

        impl $crate::Row for $name {
            fn columns(&mut self, columns: &mut $crate::Columns<'_>) {
                $(row!(@ columns, stringify!($field), &mut self.$field $(, $by)?);)*
            }
        }
    };
    (@ $columns:ident, $name:expr, $field:expr) => { $crate::columns::Column::hand_over($field, $name, $columns) };
    (@ $columns:ident, $name:expr, $field:expr, $by:expr) => { $by(&mut *$columns, $name, $field) };
}
pub(crate) use row;

/// Defines an enum whose values are words in a table. The first is the default.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$value_doc:meta])* $value:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[allow(missing_docs, reason = "a value's word may say it all")]
        pub enum $name {
            $($(#[$value_doc])* #[serde(rename = $word)] $value,)*
        }

        impl $name {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$value),*];

            /// How tables write it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $word,)*
                }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl $crate::columns::Word for $name {
            fn word(&self) -> std::borrow::Cow<'static, str> { self.name().into()
            }

            fn read(&mut self, word: &str) -> bool {
                Self::ALL.iter().find(|it| it.name() == word).map(|found| *self = *found).is_some()
            }
        }
    };
}

pub(crate) use words;

#[cfg(test)]
mod tests {
    #[test]
    fn decimals_keep_six_digits() {
        assert_eq!(
            [1200.0, 2.0 / 3.0, 1.0 / 3000.0].map(super::decimal),
            ["1200", "0.666667", "0.000333333"]
        );
    }
}
