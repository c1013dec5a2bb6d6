//! Why data was refused.

use alloc::{format, string::String, vec, vec::Vec};
use core::fmt;

/// One thing that is wrong or doubtful, and the key that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The path to the value. List entries are given by index: `["walls", "2", "hp"]`.
    pub path: Vec<String>,
    /// What is wrong, and what would be right.
    pub message: String,
}

impl Problem {
    pub(crate) fn new(key: &str, message: impl Into<String>) -> Self {
        let path = key.split('.').filter(|part| !part.is_empty()).map(String::from).collect();
        Self { path, message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "`{}`: ", self.path.join("."))?;
        }
        f.write_str(&self.message)
    }
}

/// Data that the game refuses, with every problem that was found in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid(Vec<Problem>);

impl Invalid {
    pub(crate) fn new(key: &str, message: impl Into<String>) -> Self {
        Self(vec![Problem::new(key, message)])
    }

    pub(crate) fn unless_empty(problems: Vec<Problem>) -> Result<(), Self> {
        if problems.is_empty() { Ok(()) } else { Err(Self(problems)) }
    }

    pub(crate) fn unless(holds: bool, key: &str, message: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(key, message)) }
    }

    /// The problems; there is at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, problem) in self.0.iter().enumerate() {
            write!(f, "{}{problem}", if i == 0 { "" } else { "; " })?;
        }
        Ok(())
    }
}

impl core::error::Error for Invalid {}

/// A version is written first, so newer data is refused for it and not for its keys.
pub(crate) fn read_version<'de, D: serde::Deserializer<'de>>(
    from: D,
    what: &str,
    known: u32,
) -> Result<u32, D::Error> {
    match serde::Deserialize::deserialize(from)? {
        version if (1..=known).contains(&version) => Ok(version),
        other => Err(serde::de::Error::custom(format!(
            "{what} version {other}: this release reads up to version {known}"
        ))),
    }
}
