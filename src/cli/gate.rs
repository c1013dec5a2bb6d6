//! The one check on every output, made before any work: it can be written, it is no input of the
//! command, and it replaces only a file of its own kind.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use bottomwell_balance::load_progress;
use bottomwell_document::{
    Error, MIB, PathText, Result, Source, check_replaceable, check_writable, error, is_name_of_device,
};
use bottomwell_lab::{Job, People, Trained};
use bottomwell_pages::PAGE_MARK;
use bottomwell_replay::{Career, Replay};
use bottomwell_report::REPORT_FILE;
use bottomwell_results::{Draft, Manifest};
use bottomwell_stack::files_at;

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
pub(super) struct Gate {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

impl Gate {
    /// For a command that reads these files, and the balance files in these folders.
    pub(super) fn reading(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut gate = Self::default();
        for path in paths {
            gate.inputs.push(real(path.as_ref()));
            gate.inputs.extend(files_at(path.as_ref()).map(|file| real(&file)));
        }
        gate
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
        if self.inputs.contains(&place) {
            return Err(refuse(path, "it is an input of this command", "name another file"));
        }
        if self.outputs.iter().any(|other| other.starts_with(&place) || place.starts_with(other)) {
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
        self.outputs.push(place);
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
    pub(super) fn result(
        &mut self,
        out: &Path,
        job: &Job,
        manifest: &Manifest,
        other_files: &[&str],
    ) -> Result<Draft> {
        let mut names = manifest.expected_files();
        names.extend(other_files.iter().chain(&[REPORT_FILE, Manifest::FILE]).map(|&name| name.into()));
        let draft = self.folder(out, &names, |name| job.may_also_write(name))?;
        job.check_other_files(&draft)?;
        Ok(draft)
    }

    /// Claims the folder of a result that has just these files, and any that `may_also_write` allows.
    fn folder(
        &mut self,
        out: &Path,
        names: &[String],
        may_also_write: impl Fn(&str) -> bool,
    ) -> Result<Draft> {
        const HELP: &str = "choose another --out";
        check_names(out)?;
        let place = real(out);
        if self.inputs.contains(&place) {
            return Err(refuse(out, "it is an input of this command", HELP));
        }
        if out.exists() && !out.is_dir() {
            return Err(refuse(out, "it is a file, and a result is a folder", HELP));
        }
        let name_within = |path: &Path| {
            let parts = path.strip_prefix(&place).ok()?.iter().map(|part| part.to_string_lossy());
            Some(parts.collect::<Vec<_>>().join("/"))
        };
        for other in &self.outputs {
            let clashes = |name: String| {
                may_also_write(&name) || names.iter().any(|ours| Path::new(ours).starts_with(&name))
            };
            if place.starts_with(other) || name_within(other).is_some_and(clashes) {
                return Err(refuse(other, "the result needs that name", "give each output its own name"));
            }
        }
        check_writable(out, &place)?;

        let draft = Draft::begin(out)?;
        if let Some(lost) = self
            .inputs
            .iter()
            .filter_map(|input| name_within(input))
            .find(|name| draft.replaces(name) || names.contains(name))
        {
            let why = format!(
                "the new result would replace {}, which is an input of this command",
                out.join(lost).as_text()
            );
            return Err(refuse(out, &why, HELP));
        }
        names.iter().try_for_each(|name| draft.check_free(name))?;
        Ok(draft)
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

/// Refuses a path of which a part names a device.
fn check_names(path: &Path) -> Result<()> {
    match path.iter().map(|part| part.to_string_lossy()).find(|part| is_name_of_device(part)) {
        Some(name) => {
            Err(refuse(path, &format!("Windows keeps the name `{name}` for a device"), "choose another name"))
        }
        None => Ok(()),
    }
}

fn refuse(path: &Path, why: &str, help: &str) -> Error {
    error!("cannot write {}: {why}", path.as_text(), help = help)
}

/// Where a path leads, through any links, whether or not it exists yet.
fn real(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        if part == Component::ParentDir {
            place.pop();
        } else {
            place.push(part);
            // A drive without its root, as in `X:`, would lead to the working folder there.
            if !matches!(part, Component::Prefix(_)) {
                place = place.canonicalize().unwrap_or(place);
            }
        }
    }
    place
}
