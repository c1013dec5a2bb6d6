//! Wildcards in paths. The shells of Windows leave them to the program.

use std::path::PathBuf;

use bottomwell_document::PathText;
use glob::{MatchOptions, glob_with};

/// On Windows, puts the files that a pattern matches in its place. No file there can have `*` or `?` in its name.
pub(super) fn expand(paths: &mut Vec<PathBuf>) {
    if cfg!(windows) {
        *paths = std::mem::take(paths).into_iter().flat_map(matches_of).collect();
    }
}

/// A pattern that matches nothing stays as it is, so that the error names it.
fn matches_of(path: PathBuf) -> Vec<PathBuf> {
    let text = path.as_text();
    if !text.contains(['*', '?']) {
        return vec![path];
    }
    let options =
        MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..MatchOptions::new() };
    // Brackets are plain characters on Windows.
    let found: Vec<_> =
        glob_with(&text.replace('[', "[[]"), options).into_iter().flatten().flatten().collect();
    if found.is_empty() { vec![path] } else { found }
}
