//! Why a replay or a career could not be read or written.

bottomwell_document::public_error! {
    /// A replay or a career could not be read, made or written. It prints with the file, the line and what would be right.
}

impl Error {
    /// Why a skill could not be bought, if that is what it is about.
    pub fn buy_error(&self) -> Option<&bottomwell_core::BuyError> {
        std::error::Error::source(self)?.downcast_ref()
    }

    pub(crate) fn new(why: impl std::fmt::Display) -> Self {
        Self(bottomwell_document::Error::new(why))
    }
}
