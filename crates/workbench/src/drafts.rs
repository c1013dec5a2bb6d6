//! Edits that are not saved yet, kept on disk so that they outlast their tab and the server.

use std::{
    fs::{self, File, TryLockError},
    hash::{DefaultHasher, Hash, Hasher},
    io::ErrorKind,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use bottomwell_document::{Error, MIB, PathText, Result, Source, bail, write_atomically};
use serde_json::{Value as Json, json};

/// Within the folder that the server was started in. It has a file for each tab, named by the tab's id.
const FOLDER: &str = ".bottomwell/edits";
/// The extension of the file that marks a draft's tab as open.
const MARK: &str = "open";

/// A tab that has not asked for this long is taken to be closed. Browsers let a hidden one ask once a minute.
pub(crate) const SILENCE: Duration = Duration::from_secs(90);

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
        // Whether or not this goes, it marks nothing once the draft has gone.
        let _ = fs::remove_file(path.with_extension(MARK));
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

/// Tells every server in the folder that a draft's tab is open. Its mark is locked for as long as this server runs, and
/// has the time at which the tab last asked.
#[derive(Default)]
pub(crate) struct Presence(Option<(File, Instant)>);

impl Presence {
    /// If the mark cannot be written, neither can the draft, and the page says that.
    pub(crate) fn renew(&mut self, tab: &str) {
        let Some(mark) = path_of(tab).ok().filter(|draft| draft.exists()).map(|it| it.with_extension(MARK))
        else {
            self.0 = None;
            return;
        };
        if self.0.as_ref().is_none_or(|(_, since)| since.elapsed() > SILENCE / 10 || !mark.exists()) {
            self.0 = None;
            let file = File::create(mark).ok().filter(|file| file.try_lock().is_ok());
            self.0 = file
                .filter(|file| file.set_modified(SystemTime::now()).is_ok())
                .map(|file| (file, Instant::now()));
        }
    }
}

fn is_open(draft: &Path) -> bool {
    let Ok(mark) = File::open(draft.with_extension(MARK)) else { return false };
    let age = mark.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
    matches!(mark.try_lock_shared(), Err(TryLockError::WouldBlock)) && age.is_none_or(|age| age < SILENCE)
}

/// Every draft, with its tab's id, its file, and whether that tab is open. One that cannot be read is null.
pub(crate) fn all() -> Json {
    let read = |path: PathBuf| {
        let tab = path.file_name()?.to_str()?.strip_suffix(".json")?;
        let draft = Source::read(&path, MIB).ok().and_then(|it| serde_json::from_str::<Json>(it.text()).ok());
        Some(json!({ "id": tab, "file": path.as_text(), "isOpen": is_open(&path), "draft": draft }))
    };
    fs::read_dir(FOLDER).into_iter().flatten().flatten().filter_map(|entry| read(entry.path())).collect()
}
