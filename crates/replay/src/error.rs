//! Why a replay could not be read or written.

bottomwell_document::public_error! {
    /// A replay could not be read or written. It prints with the file, the line and what would be right.
}
