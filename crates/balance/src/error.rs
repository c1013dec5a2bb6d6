//! Mistakes and warnings about balance data.

use std::fmt;

use bottomwell_document::Diagnostic;

bottomwell_document::public_error! {
    /// Every mistake that was found. Each prints with its file, line and likely fix.
}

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

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[doc(hidden)]
impl From<Warning> for Diagnostic {
    fn from(warning: Warning) -> Self {
        warning.0
    }
}
