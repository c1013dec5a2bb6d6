//! Why a replay could not be read or written.

use std::fmt;

/// A replay could not be read or written. It prints with the file, the line and what would be right.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) bottomwell_document::Error);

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

impl std::error::Error for Error {}

#[doc(hidden)]
impl From<Error> for bottomwell_document::Error {
    fn from(error: Error) -> Self {
        error.0
    }
}
