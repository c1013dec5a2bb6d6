//! Mistakes and warnings about balance data.

use std::fmt;

use bottomwell_document::{self as document, Diagnostic};

/// Every mistake that was found. Each prints with its file, line and likely fix.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) document::Error);

/// Something that is legal but surely unmeant. It prints with its file and line.
#[derive(Clone, Debug)]
pub struct Warning(pub(crate) Diagnostic, pub(crate) Cause);

/// What a warning is about, where a caller needs to know.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Effects add up to more than their cap.
    CapSwallows,
    /// A file adds a player whose name is nearly a known one.
    MisspeltPlayer(String),
    /// Anything else.
    Other,
}

impl Warning {
    pub(crate) fn new(diagnostic: Diagnostic) -> Self {
        Self(diagnostic, Cause::Other)
    }

    #[doc(hidden)]
    pub fn cause(&self) -> &Cause {
        &self.1
    }
}

impl Error {
    /// What kind of thing went wrong first.
    pub fn kind(&self) -> crate::ErrorKind {
        self.0.kind()
    }

    /// Each mistake, with its file and line.
    pub fn mistakes(&self) -> Vec<crate::Mistake> {
        self.0.mistakes()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl From<Error> for document::Error {
    fn from(error: Error) -> Self {
        error.0
    }
}

#[doc(hidden)]
impl From<Warning> for Diagnostic {
    fn from(warning: Warning) -> Self {
        warning.0
    }
}
