//! Paths as text, the same on every platform.

use std::path::{MAIN_SEPARATOR, Path};

/// A path as messages, tables and commands have it.
pub trait PathText {
    /// It has `/` between its parts, which Windows takes too.
    fn as_text(&self) -> String;
}

impl PathText for Path {
    fn as_text(&self) -> String {
        let text = dunce::simplified(self).to_string_lossy();
        // Windows takes a path of this one kind only as it stands.
        if text.starts_with(r"\\?\") { text.into() } else { text.replace(MAIN_SEPARATOR, "/") }
    }
}

/// Whether this platform keeps a name for a device, so that no file or folder can have it. Windows keeps `aux`, `con`,
/// `nul` and others, in any case and with any extension.
pub fn is_name_of_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_lowercase();
    let is_port =
        |kind| stem.strip_prefix(kind).is_some_and(|number| matches!(number.as_bytes(), [b'0'..=b'9']));
    cfg!(windows)
        && (["aux", "con", "nul", "prn"].contains(&stem.as_str()) || is_port("com") || is_port("lpt"))
}
