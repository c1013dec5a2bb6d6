//! A result's folder, which may also hold other people's files.

mod commit;
mod draft;
mod read;
mod write;

pub use draft::{Draft, abandon_drafts};
pub use read::{Folder, Scan};

const CHECKS: &str = "checks.csv";

/// A name made safe to be one part of a path.
pub fn file_name(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || matches!(c, '-' | '_') { c } else { '_' };
    name.chars().take(60).map(safe).collect()
}

/// Whether a manifest's name for a file stays within the result.
fn is_inside(file: &str) -> bool {
    file.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']))
}
