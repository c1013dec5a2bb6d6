//! What one file holds: a replay, a career, or a zip file of them.

use std::{
    collections::HashSet,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_document::{Error, MIB, PathText, Result, Source, bail, error, free_name, printable};
use bottomwell_replay::{Career, Recording, Replay};
use bottomwell_results::Manifest;
use rayon::prelude::*;
use rc_zip_sync::{EntryHandle, ReadZip};

use crate::inbox::{PassedOver, Reason, Wanted, is_a_manifest, is_litter};

/// How a zip file begins, and how one with nothing in it does.
const ZIP_MARKS: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
/// The extensions of other archives, and of downloads that are not finished.
const OTHER_ARCHIVES: [&str; 10] =
    ["7z", "rar", "tar", "tgz", "gz", "bz2", "xz", "zst", "part", "crdownload"];
/// The most that one zip file may hold, with any zip files in it.
const MAX_UNPACKED_BYTES: u64 = 256 * MIB;
const MAX_ENTRIES: usize = 20_000;
const MAX_NESTED_ZIPS: usize = 3;

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

pub(crate) fn is_named_as_a_recording(file: &Path) -> bool {
    has_extension(file, "json")
        && file.file_name().is_some_and(|name| !name.eq_ignore_ascii_case(Manifest::FILE))
}

fn is_named_as_another_archive(file: &Path) -> bool {
    OTHER_ARCHIVES.iter().any(|extension| has_extension(file, extension))
}

/// Why a file that holds no recording is passed over.
fn reason_by_name(file: &Path) -> Reason {
    if is_named_as_another_archive(file) { Reason::Packed } else { Reason::NoRecording }
}

fn names_its_format(source: &Source) -> bool {
    let text = source.text().trim_start();
    text.starts_with(['{', '/'])
        && [Career::FORMAT, Replay::FORMAT].iter().any(|it| text.contains(&format!("\"{it}\"")))
}

fn begins_as_a_zip(bytes: &[u8]) -> bool {
    ZIP_MARKS.iter().any(|mark| bytes.starts_with(mark))
}

/// A pipe is never looked into, since what is read of it is gone.
fn is_zip(file: &Path) -> bool {
    let mut mark = [0; 4];
    has_extension(file, "zip")
        || file.is_file()
            && File::open(file).and_then(|mut it| it.read_exact(&mut mark)).is_ok()
            && begins_as_a_zip(&mark)
}

/// What a file holds.
pub struct Contents {
    /// A file in a zip file is named as if that were a folder.
    texts: Vec<(PathBuf, Result<Arc<Source>>)>,
    /// The other files of a zip file.
    pub passed_over: PassedOver,
    wanted: Wanted,
    unpacked_bytes: u64,
    entries: usize,
}

impl Contents {
    fn empty(wanted: Wanted) -> Self {
        Self { texts: Vec::new(), passed_over: PassedOver::default(), wanted, unpacked_bytes: 0, entries: 0 }
    }

    /// Reads a replay, a career, or a zip file of them.
    pub fn of(file: &Path, wanted: Wanted) -> Self {
        let only = |text| Self { texts: vec![(file.into(), text)], ..Self::empty(wanted) };
        // A career is still a career under the name of an archive.
        let as_text_or = |error| {
            only(Source::read(file, Career::MAX_BYTES).ok().filter(|it| names_its_format(it)).ok_or(error))
        };
        if is_zip(file) {
            return match Self::of_zip(file, wanted) {
                Ok(mut contents) if contents.texts.is_empty() => {
                    contents
                        .texts
                        .push((file.into(), Err(error!("{} has no replays or careers", file.as_text()))));
                    contents
                }
                Ok(contents) => contents,
                Err(error) => as_text_or(error),
            };
        }
        if is_named_as_another_archive(file) && file.is_file() {
            return as_text_or(error!(
                "{} is an archive, but not a zip file; unpack it first",
                file.as_text()
            ));
        }
        only(Source::read(file, Career::MAX_BYTES))
    }

    /// None for a file that is worth reading. One that is named as a zip file is, so that reading it can say what is
    /// wrong.
    pub(crate) fn reason_to_pass_over(file: &Path, wanted: Wanted) -> Option<Reason> {
        if is_zip(file) {
            return match Self::of_zip(file, wanted) {
                Ok(contents) if !contents.texts.is_empty() => None,
                Ok(contents) if contents.passed_over.warnings().is_empty() => Some(Reason::NoRecording),
                Err(_) if has_extension(file, "zip") => None,
                _ => Some(Reason::Packed),
            };
        }
        let is_small = file.metadata().is_ok_and(|it| it.is_file() && it.len() <= Career::MAX_BYTES);
        let is_one = is_small && Source::read(file, Career::MAX_BYTES).is_ok_and(|it| names_its_format(&it));
        (!is_one).then(|| reason_by_name(file))
    }

    /// Each replay or career with its name, or why it cannot be read.
    pub fn recordings(&self) -> impl IndexedParallelIterator<Item = (&Path, Result<Recording>)> {
        self.texts.par_iter().map(|(name, text)| {
            (name.as_path(), text.clone().and_then(|source| Ok(Recording::parse(&source)?)))
        })
    }

    fn of_zip(file: &Path, wanted: Wanted) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = File::open(file).and_then(|it| it.take(MAX_UNPACKED_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| Error::io("read", file, cause))? as u64 > MAX_UNPACKED_BYTES {
            return Err(too_large(file));
        }
        let mut contents = Self::empty(wanted);
        contents.unpack(file, &bytes, 1).map(|()| contents)
    }

    fn unpack(&mut self, zip: &Path, bytes: &[u8], depth: usize) -> Result<()> {
        let archive = bytes.read_zip().map_err(|why| {
            error!("cannot unpack {}: it is damaged, cut short or not a zip file ({why})", zip.as_text())
        })?;
        self.entries += archive.entries().count();
        if self.entries > MAX_ENTRIES {
            bail!("cannot unpack {}: it is past the limit of {MAX_ENTRIES} files", zip.as_text());
        }
        let mut names = HashSet::new();
        let mut results = Vec::new();
        for entry in archive.entries() {
            let (inner, size) = (entry.name.replace('\\', "/"), entry.uncompressed_size);
            // The last byte of a Japanese name can be that of a backslash, so only an empty entry is a folder.
            if inner.ends_with('/') && size == 0 || inner.split('/').any(is_litter) {
                continue;
            }
            let whole = format!("{}/{}", zip.as_text(), printable(inner.trim_end_matches('/')));
            let is_named_so = is_named_as_a_recording(Path::new(&whole));
            let name = PathBuf::from(free_name(
                &whole,
                |nth| format!("{whole} ({nth})"),
                |it| names.insert(it.clone()),
            ));
            if inner.split('/').any(|part| part.starts_with('.') && !matches!(part, "." | "..")) {
                self.passed_over.add(Reason::Hidden, name);
                continue;
            }
            if size > Career::MAX_BYTES && !is_named_so && !has_extension(&name, "zip") {
                self.passed_over.add(reason_by_name(&name), name);
                continue;
            }
            self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
            if self.unpacked_bytes > MAX_UNPACKED_BYTES {
                return Err(too_large(zip));
            }
            let taken = unpacked(&entry, &name).and_then(|bytes| {
                if name.ends_with(Manifest::FILE) && is_a_manifest(&bytes) {
                    results.extend(name.parent().map(PathBuf::from));
                }
                self.take(&name, is_named_so, &bytes, depth)
            });
            self.texts.extend(taken.err().map(|error| (name, Err(error))));
        }
        for result in
            results.into_iter().filter(|folder| self.wanted == Wanted::PeoplesGames && folder != zip)
        {
            self.texts.retain(|(name, _)| !name.starts_with(&result));
            self.passed_over.add(Reason::AResult, result);
        }
        Ok(())
    }

    /// Takes in one file of a zip file that lies at some `depth`. It may be named as a recording.
    fn take(&mut self, name: &Path, is_named_so: bool, bytes: &[u8], depth: usize) -> Result<()> {
        if begins_as_a_zip(bytes) {
            if depth == MAX_NESTED_ZIPS {
                bail!("{} is past the limit of {MAX_NESTED_ZIPS} zip files, one in another", name.as_text());
            }
            return self.unpack(name, bytes, depth + 1);
        }
        let text = Source::decode(&name.as_text(), bytes);
        if is_named_so || text.as_ref().is_ok_and(|it| names_its_format(it)) {
            self.texts.push((name.into(), text));
        } else {
            self.passed_over.add(reason_by_name(name), name);
        }
        Ok(())
    }
}

fn too_large(zip: &Path) -> Error {
    error!(
        "cannot unpack {}: it holds more than the limit of {} MiB",
        zip.as_text(),
        MAX_UNPACKED_BYTES / MIB
    )
}

fn unpacked(entry: &EntryHandle<'_, &[u8]>, name: &Path) -> Result<Vec<u8>> {
    const IS_ENCRYPTED: u16 = 1;
    if entry.flags & IS_ENCRYPTED != 0 {
        bail!("cannot unpack {}: it has a password; unpack it first", name.as_text());
    }
    let mut bytes = Vec::new();
    // Reading on to the end is what checks an entry's checksum.
    match entry.reader().take(entry.uncompressed_size + 1).read_to_end(&mut bytes) {
        Ok(count) if count as u64 == entry.uncompressed_size => Ok(bytes),
        Ok(_) => bail!("cannot unpack {}: it is not of the size that it states", name.as_text()),
        Err(why) => bail!("cannot unpack {}: {why}", name.as_text()),
    }
}
