//! The one check on every output, made before any work: it can be written, it is no input of the
//! command, and it replaces only a file of its own kind.

use std::{fs, path::Path};

use bottomwell_balance::load_progress;
use bottomwell_document::{MIB, Result, Source, check_replaceable, error};
use bottomwell_lab::{Job, People, Trained};
use bottomwell_pages::PAGE_MARK;
use bottomwell_replay::{Career, Replay};
use bottomwell_results::Draft;

use crate::result_folder::{PathsInUse, check_names, real, refuse};

const SEAL: &str = "# The command that wrote this file replaces it only while it matches this checksum: ";

/// What a command writes to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    Junit,
    Page,
    Replay,
    Career,
    Save,
    TrainedPlayer,
    FittedPlayers,
    /// Something that replaces nothing.
    New,
}

impl FileKind {
    fn name(self) -> &'static str {
        match self {
            Self::Junit => "JUnit XML",
            Self::Page => "a page that Bottomwell drew",
            Self::Replay => "a replay",
            Self::Career => "a career",
            Self::Save => "a save",
            Self::TrainedPlayer => "a file that `train` wrote",
            Self::FittedPlayers => "a file that `fit` wrote",
            Self::New => "to be overwritten",
        }
    }

    /// Whether an existing file is one.
    pub(super) fn is_kind_of(self, path: &Path) -> bool {
        let Ok(source) = Source::read(path, 256 * MIB) else { return false };
        let text = source.text().trim_start();
        let has_format =
            |format: &str| text.starts_with(['{', '/']) && text.contains(&format!("\"{format}\""));
        match self {
            Self::Junit => text.starts_with('<') && text.contains("<testsuite"),
            Self::Page => text.contains(PAGE_MARK),
            Self::Replay => has_format(Replay::FORMAT),
            Self::Career => has_format(Career::FORMAT),
            Self::Save => load_progress(path).is_ok(),
            Self::TrainedPlayer => text.starts_with(Trained::HEADING),
            Self::FittedPlayers => text.starts_with(People::HEADING),
            Self::New => false,
        }
    }
}

/// A command's inputs, and the outputs that it has been allowed so far.
#[derive(Clone, Default)]
pub(super) struct Gate(PathsInUse);

impl Gate {
    /// For a command that reads these files, and the balance files in these folders.
    pub(super) fn reading(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(PathsInUse::reading(paths))
    }

    /// Allows a file to be written.
    pub(super) fn file(&mut self, path: &Path, kind: FileKind) -> Result<()> {
        let existing = fs::metadata(path).ok();
        let names_a_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        if names_a_folder || path.file_name().is_none() || existing.as_ref().is_some_and(fs::Metadata::is_dir)
        {
            return Err(refuse(path, "it is a folder", "name a file"));
        }
        // A device or a pipe takes anything, and loses nothing.
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return Ok(());
        }
        check_names(path)?;
        let place = real(path);
        if self.0.inputs.contains(&place) {
            return Err(refuse(path, "it is an input of this command", "name another file"));
        }
        if self.0.outputs.iter().any(|other| other.starts_with(&place) || place.starts_with(other)) {
            return Err(refuse(
                path,
                "this command writes something else there",
                "give each output its own name",
            ));
        }
        if existing.is_some_and(|it| it.len() > 0 || kind == FileKind::New) && !kind.is_kind_of(path) {
            let why = format!("it already exists, and is not {}", kind.name());
            return Err(refuse(path, &why, "choose another name, or move that file"));
        }
        let is_sealed = matches!(kind, FileKind::TrainedPlayer | FileKind::FittedPlayers);
        if is_sealed
            && Source::read(path, 256 * MIB).is_ok_and(|it| !it.text().is_empty() && !is_unedited(it.text()))
        {
            let why = "it may have been edited since it was written, and those edits would be lost";
            return Err(refuse(path, why, "choose another --out, or delete that file"));
        }
        check_replaceable(path)?;
        self.0.outputs.push(place);
        Ok(())
    }

    /// Allows a JSON file to be read, changed and written again, which would drop any comments in it.
    pub(super) fn rewrite(&mut self, path: &Path, kind: FileKind) -> Result<()> {
        self.file(path, kind)?;
        if path.is_file()
            && let Some(comment) = Source::read(path, 256 * MIB).ok().and_then(|it| it.first_comment())
        {
            let help = "move the comments out of it, or work on a copy that has none";
            return Err(error!(at = comment, "nothing was written: this comment would be lost", help = help));
        }
        Ok(())
    }

    /// Allows a job's result to be written, with some `other_files`, and claims its folder.
    pub(super) fn result(&self, out: &Path, job: &Job, other_files: &[&str]) -> Result<Draft> {
        self.0.claim(out, job, other_files)
    }
}

/// A file of players, with a last line by which it is known later not to have been edited.
pub(super) fn sealed(text: &str) -> String {
    format!("{text}\n{SEAL}{:08x}\n", crc32fast::hash(text.as_bytes()))
}

fn is_unedited(text: &str) -> bool {
    let text = text.replace("\r\n", "\n");
    text.rsplit_once(&format!("\n{SEAL}")).is_some_and(|(body, _)| sealed(body).trim_end() == text.trim_end())
}
