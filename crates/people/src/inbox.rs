//! Finding replays and careers as people send them: in folders, in zip files, and under any name.

use std::{
    fs::File,
    io::{Cursor, Read, Seek},
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_document::{Error, MIB, PathText, Result, Source, bail, error, printable};
use bottomwell_replay::{Career, Recording, Replay};
use bottomwell_results::{Manifest, Outcome};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

/// How every zip file begins.
const ZIP_MARK: [u8; 2] = *b"PK";
/// The most that one zip file may hold, with any zip files in it.
const MAX_UNPACKED_BYTES: u64 = 256 * MIB;
const MAX_ENTRIES: usize = 20_000;
const MAX_NESTED_ZIPS: usize = 3;

/// The files of some paths.
#[derive(Default)]
pub struct Inbox {
    /// Each file that was named, and those of the folders that hold replays or careers, or are named as if they did.
    pub files: Vec<PathBuf>,
    /// The other files of the folders, apart from hidden ones and those of a result.
    pub passed_over: Vec<PathBuf>,
}

impl Inbox {
    /// Looks through folders and their subfolders. Each must have some replay or career.
    pub fn find(paths: &[PathBuf]) -> Result<Self> {
        Self::find_by(paths, holds_recordings)
    }

    /// Each file that is named, and only the JSON files of the folders: never a backup, or a zip file.
    pub fn json_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        Self::find_by(paths, is_named_as_a_recording).map(|inbox| inbox.files)
    }

    fn find_by(paths: &[PathBuf], is_wanted: fn(&Path) -> bool) -> Result<Self> {
        // The result of an earlier look at these files keeps copies of some of their runs.
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0
                || !is_hidden(&entry.file_name().to_string_lossy()) && !is_a_playtests_result(entry.path())
        };
        let mut inbox = Self::default();
        for path in paths {
            if !path.metadata().map_err(|cause| Error::io("read", path, cause))?.is_dir() {
                inbox.files.push(path.clone());
                continue;
            }
            let earlier = inbox.files.len();
            for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown) {
                let entry = entry.map_err(|cause| Error::io("read", path, cause))?;
                if entry.file_type().is_dir() {
                    continue;
                }
                if is_wanted(entry.path()) {
                    inbox.files.push(entry.into_path());
                } else if !entry.path().with_file_name(Manifest::FILE).exists() {
                    inbox.passed_over.push(entry.into_path());
                }
            }
            if inbox.files.len() == earlier {
                bail!("{} has no replays or careers", path.as_text());
            }
        }
        Ok(inbox)
    }
}

fn is_a_playtests_result(folder: &Path) -> bool {
    [Manifest::FILE, Outcome::HABITS].iter().all(|name| folder.join(name).is_file())
}

/// A file that is named as if it did counts too, so that reading it can say what is wrong.
fn holds_recordings(file: &Path) -> bool {
    if is_named_as_a_recording(file) {
        return true;
    }
    if is_zip(file) || has_extension(file, "zip") {
        return Contents::of_zip(file).map_or(has_extension(file, "zip"), |it| !it.texts.is_empty());
    }
    let is_small = file.metadata().is_ok_and(|it| it.is_file() && it.len() <= Career::MAX_BYTES);
    is_small && Source::read(file, Career::MAX_BYTES).is_ok_and(|it| names_its_format(&it))
}

/// What macOS adds to a zip file is hidden too.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn is_named_as_a_recording(file: &Path) -> bool {
    has_extension(file, "json")
        && file.file_name().is_some_and(|name| !name.eq_ignore_ascii_case(Manifest::FILE))
}

fn names_its_format(source: &Source) -> bool {
    let text = source.text().trim_start();
    text.starts_with(['{', '/'])
        && [Career::FORMAT, Replay::FORMAT].iter().any(|it| text.contains(&format!("\"{it}\"")))
}

/// A pipe is never looked into, since what is read of it is gone.
fn is_zip(file: &Path) -> bool {
    let mut mark = [0; 2];
    file.is_file() && File::open(file).and_then(|mut it| it.read_exact(&mut mark)).is_ok() && mark == ZIP_MARK
}

/// What a file holds.
#[derive(Default)]
pub struct Contents {
    /// A file in a zip file is named as if that were a folder.
    texts: Vec<(PathBuf, Result<Arc<Source>>)>,
    /// The files in a zip file that are no replay and no career.
    pub passed_over: Vec<PathBuf>,
    unpacked_bytes: u64,
    entries: usize,
}

impl Contents {
    /// Reads a replay, a career, or a zip file of them.
    pub fn of(file: &Path) -> Self {
        let only = |text| Self { texts: vec![(file.into(), text)], ..Self::default() };
        if !is_zip(file) && !has_extension(file, "zip") {
            return only(Source::read(file, Career::MAX_BYTES));
        }
        match Self::of_zip(file) {
            Ok(contents) if contents.texts.is_empty() => {
                only(Err(error!("{} has no replays or careers", file.as_text())))
            }
            Ok(contents) => contents,
            // A career is still a career under the name of a zip file.
            Err(error) => only(
                Source::read(file, Career::MAX_BYTES).ok().filter(|it| names_its_format(it)).ok_or(error),
            ),
        }
    }

    /// Each replay or career with its name, or why it cannot be read.
    pub fn recordings(&self) -> impl IndexedParallelIterator<Item = (&Path, Result<Recording>)> {
        self.texts.par_iter().map(|(name, text)| {
            (name.as_path(), text.clone().and_then(|source| Ok(Recording::parse(&source)?)))
        })
    }

    fn of_zip(file: &Path) -> Result<Self> {
        let mut contents = Self::default();
        contents.unpack(file, File::open(file).map_err(|cause| Error::io("read", file, cause))?, 1)?;
        Ok(contents)
    }

    fn unpack(&mut self, zip: &Path, reader: impl Read + Seek, depth: usize) -> Result<()> {
        let refuse = |why: &dyn std::fmt::Display| error!("cannot unpack {}: {why}", zip.as_text());
        let mut archive = ZipArchive::new(reader)
            .map_err(|why| refuse(&format_args!("it is damaged, cut short or not a zip file ({why})")))?;
        self.entries += archive.len();
        if self.entries > MAX_ENTRIES {
            return Err(refuse(&format_args!("it is past the limit of {MAX_ENTRIES} files")));
        }
        for index in 0..archive.len() {
            let (name, size, is_folder) = {
                let entry = archive.by_index_raw(index).map_err(|why| refuse(&why))?;
                (entry.name().map_err(|why| refuse(&why))?.replace('\\', "/"), entry.size(), entry.is_dir())
            };
            if is_folder || name.split('/').any(|part| is_hidden(part) && !matches!(part, "." | "..")) {
                continue;
            }
            let name = PathBuf::from(format!("{}/{}", zip.as_text(), printable(&name)));
            if size > Career::MAX_BYTES && !is_named_as_a_recording(&name) && !has_extension(&name, "zip") {
                self.passed_over.push(name);
                continue;
            }
            self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
            if self.unpacked_bytes > MAX_UNPACKED_BYTES {
                return Err(refuse(&format_args!(
                    "it holds more than the limit of {} MiB",
                    MAX_UNPACKED_BYTES / MIB
                )));
            }
            let mut bytes = Vec::new();
            // Reading on to the end is what checks an entry's checksum.
            let read =
                archive.by_index(index).and_then(|entry| Ok(entry.take(size + 1).read_to_end(&mut bytes)?));
            let taken = match read {
                Ok(_) => self.take(&name, bytes, depth),
                Err(why) => Err(error!("cannot unpack {}: {why}", name.as_text())),
            };
            self.texts.extend(taken.err().map(|error| (name, Err(error))));
        }
        Ok(())
    }

    /// Takes in one file of a zip file that lies so deep.
    fn take(&mut self, name: &Path, bytes: Vec<u8>, depth: usize) -> Result<()> {
        if bytes.starts_with(&ZIP_MARK) {
            if depth == MAX_NESTED_ZIPS {
                bail!("{} is past the limit of {MAX_NESTED_ZIPS} zip files, one in another", name.as_text());
            }
            return self.unpack(name, Cursor::new(bytes), depth + 1);
        }
        let text = Source::decode(&name.as_text(), &bytes);
        if is_named_as_a_recording(name) || text.as_ref().is_ok_and(|it| names_its_format(it)) {
            self.texts.push((name.into(), text));
        } else {
            self.passed_over.push(name.into());
        }
        Ok(())
    }
}
