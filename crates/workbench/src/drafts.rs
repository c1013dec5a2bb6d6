//! Edits that are not saved yet, kept on disk so that they outlast their tab and the server.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use bottomwell_document::{Error, MIB, Result, Source, bail, write_atomically};
use serde_json::Value as Json;

/// Within the folder that the server was started in. It has a file for each tab, named by the tab's id.
const FOLDER: &str = ".bottomwell/edits";

/// What tells the folder that the server was started in from any other.
pub(crate) fn folder_id() -> u64 {
    let mut hasher = DefaultHasher::new();
    std::env::current_dir().ok().hash(&mut hasher);
    hasher.finish()
}

fn path_of(tab: &str) -> Result<PathBuf> {
    if !(1..=64).contains(&tab.len())
        || !tab.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-')
    {
        bail!("a tab's id must be letters, digits and dashes");
    }
    Ok(Path::new(FOLDER).join(format!("{tab}.json")))
}

/// Keeps a tab's draft, whose form only the page knows. Null drops it.
pub(crate) fn keep(tab: &str, draft: &Json) -> Result<()> {
    let path = path_of(tab)?;
    if draft.is_null() {
        return match fs::remove_file(&path) {
            Err(cause) if ![ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&cause.kind()) => {
                Err(Error::io("remove", &path, cause))
            }
            _ => Ok(()),
        };
    }
    let ignore = Path::new(FOLDER).join(".gitignore");
    if !ignore.exists() {
        write_atomically(&ignore, b"*\n")?;
    }
    write_atomically(&path, draft.to_string().as_bytes())
}

/// Every draft that can be read, by its tab's id.
pub(crate) fn all() -> Json {
    let read = |path: PathBuf| {
        let tab = path.file_name()?.to_str()?.strip_suffix(".json")?.to_owned();
        Some((tab, serde_json::from_str::<Json>(Source::read(&path, MIB).ok()?.text()).ok()?))
    };
    fs::read_dir(FOLDER).into_iter().flatten().flatten().filter_map(|entry| read(entry.path())).collect()
}
