//! Single values, each for one dotted key.

use bottomwell_document::{Assignment, Result};

/// Some values to lay over a design, in order.
#[derive(Clone, Debug, Default)]
pub struct Patch(pub Vec<Assignment>);

impl Patch {
    /// Reads the `KEY=VALUE`s of the flag with this name.
    pub fn from_flags(flag: &str, texts: &[String]) -> Result<Self> {
        texts.iter().map(|text| Assignment::from_flag(flag, text)).collect::<Result<_>>().map(Self)
    }

    /// Whether it has no values.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A balance file that makes the same change, with one value on each line.
    pub fn to_toml(&self) -> String {
        self.0.iter().map(Assignment::to_toml).map(|(key, value)| format!("{key} = {value}\n")).collect()
    }
}
