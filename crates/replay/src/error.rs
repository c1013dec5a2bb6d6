//! Why a replay or a career could not be read or written.

bottomwell_document::public_error! {
    /// A replay or a career could not be read, made or written. It prints with the file, the line and what would be right.
}

impl Error {
    pub(crate) fn new(why: impl std::fmt::Display) -> Self {
        Self(bottomwell_document::Error::new(why))
    }
}
