//! Finding replays and careers as people send them: in folders, through links, and under any name.

use std::{
    collections::HashSet,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use bottomwell_document::{Error, PathText, Result, bail, counted, listed, printable};
use bottomwell_results::{Manifest, Outcome};
use itertools::Itertools;
use walkdir::WalkDir;

use crate::contents::{Contents, is_named_as_a_recording};

/// A sentence names no more files than this.
const MAX_FILES_NAMED: usize = 20;

/// Why something was passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Reason {
    /// An archive that is no zip file, or is one that cannot be opened. It may hold recordings.
    Packed,
    DeadLink,
    Hidden,
    AResult,
    NoRecording,
    /// Only JSON files are wanted.
    NotJson,
}

/// The files and folders that were not read.
#[derive(Clone, Debug, Default)]
pub struct PassedOver(Vec<(Reason, PathBuf)>);

impl PassedOver {
    pub(crate) fn add(&mut self, reason: Reason, path: impl Into<PathBuf>) {
        self.0.push((reason, path.into()));
    }

    /// Adds others.
    pub fn append(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// The path of each.
    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|(_, path)| path.as_text()).collect()
    }

    /// A sentence for each kind that may well hold recordings.
    pub fn warnings(&self) -> Vec<String> {
        self.in_words(|reason| reason <= Reason::DeadLink)
    }

    /// A sentence for each other kind.
    pub fn notes(&self) -> Vec<String> {
        self.in_words(|reason| reason > Reason::DeadLink)
    }

    fn in_words(&self, is_told: fn(Reason) -> bool) -> Vec<String> {
        let by_reason = self.0.iter().filter(|(reason, _)| is_told(*reason)).cloned().into_group_map();
        let sentence = |(reason, paths): (Reason, Vec<PathBuf>)| {
            let (noun, why) = match reason {
                Reason::Packed => ("archive", " that cannot be opened here; unpack it first"),
                Reason::DeadLink => ("link", " to nothing"),
                Reason::Hidden => ("hidden name", ""),
                Reason::AResult => ("result", " of an earlier command"),
                Reason::NoRecording => ("file", " with no replay or career"),
                Reason::NotJson => ("file", " not named .json"),
            };
            let names = listed(paths.iter().map(|path| path.as_text()), MAX_FILES_NAMED);
            printable(&format!("passed over {}{why}: {names}", counted(paths.len(), noun))).into_owned()
        };
        by_reason.into_iter().sorted().map(sentence).collect()
    }
}

/// What is looked for in folders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Every replay and career.
    Recordings,
    /// Those that are no part of a result, whose games are of models or are copies.
    PeoplesGames,
    /// Only JSON files: never a backup, or a zip file.
    JsonFiles,
}

/// The files of some paths.
pub struct Inbox {
    /// Each file that was named, and those of the folders that hold replays or careers, or are named as if they did.
    pub files: Vec<PathBuf>,
    /// All else in the folders, but for what systems and version control leave about, and the tables of a result.
    pub passed_over: PassedOver,
    pub(crate) wanted: Wanted,
}

impl Inbox {
    /// Looks through folders, their subfolders and what they link to. Each must have some replay or career.
    pub fn find(paths: &[PathBuf], wanted: Wanted) -> Result<Self> {
        let mut inbox = Self { files: Vec::new(), passed_over: PassedOver::default(), wanted };
        for path in paths {
            if !path.metadata().map_err(|cause| Error::io("read", path, cause))?.is_dir() {
                inbox.files.push(path.clone());
                continue;
            }
            let earlier = inbox.files.len();
            inbox.look_through(path)?;
            if inbox.files.len() == earlier {
                let others = [inbox.passed_over.warnings(), inbox.passed_over.notes()].concat();
                let others: String = others.iter().map(|sentence| format!("; {sentence}")).collect();
                bail!("{} has no replays or careers{others}", path.as_text());
            }
        }
        Ok(inbox)
    }

    fn look_through(&mut self, folder: &Path) -> Result<()> {
        // Links can lead to one place by several ways.
        let mut visited = HashSet::new();
        let mut entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(cause) if cause.loop_ancestor().is_some() => continue,
                Err(cause) => match cause.path().filter(|path| path.is_symlink() && !path.exists()) {
                    Some(link) => {
                        self.passed_over.add(Reason::DeadLink, link);
                        continue;
                    }
                    None => return Err(Error::io("read", folder, cause)),
                },
            };
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
            let is_within = entry.depth() > 0;
            let is_skipped = if is_within && is_litter(&name) {
                true
            } else if is_within && name.starts_with('.') {
                self.passed_over.add(Reason::Hidden, path);
                true
            } else if is_within && self.is_an_unwanted_result(path) {
                self.passed_over.add(Reason::AResult, path);
                true
            } else {
                !visited.insert(path.canonicalize().map_err(|cause| Error::io("read", path, cause))?)
            };
            match (entry.file_type().is_dir(), is_skipped) {
                (true, true) => entries.skip_current_dir(),
                (false, false) => self.sort_in(path),
                _ => {}
            }
        }
        Ok(())
    }

    /// The result of a playtest keeps only copies of runs.
    fn is_an_unwanted_result(&self, folder: &Path) -> bool {
        (self.wanted == Wanted::PeoplesGames || folder.join(Outcome::HABITS).is_file()) && is_a_result(folder)
    }

    fn sort_in(&mut self, file: &Path) {
        let reason = if is_named_as_a_recording(file) {
            None
        } else if self.wanted == Wanted::JsonFiles {
            Some(Reason::NotJson)
        } else {
            Contents::reason_to_pass_over(file, self.wanted)
        };
        match reason {
            None => self.files.push(file.into()),
            Some(Reason::NoRecording | Reason::NotJson) if file.parent().is_some_and(is_a_result) => {}
            Some(reason) => self.passed_over.add(reason, file),
        }
    }
}

fn is_a_result(folder: &Path) -> bool {
    let mut start = Vec::new();
    let read =
        File::open(folder.join(Manifest::FILE)).and_then(|file| file.take(200).read_to_end(&mut start));
    read.is_ok() && is_a_manifest(&start)
}

/// Whether some bytes begin as a result's manifest does.
pub(crate) fn is_a_manifest(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(&bytes[..bytes.len().min(200)]).contains(Manifest::FORMAT)
}

/// What systems, version control and our own commands leave in folders and in zip files.
pub(crate) fn is_litter(name: &str) -> bool {
    [".DS_Store", "__MACOSX", ".git", ".gitignore", ".gitattributes", ".gitkeep"].contains(&name)
        || ["._", ".bottomwell"].iter().any(|start| name.starts_with(start))
}
