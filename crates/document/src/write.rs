//! Text to disk: whole or not at all, and with the file still the one that its owner had.

use std::{
    fs::{self, File, Metadata},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{PoisonError, RwLock},
};

use tempfile::NamedTempFile;

use crate::{Error, PathText, Result, bail};

/// Shared by the writes that are under way, and taken for good by a process that is about to exit.
static WRITING: RwLock<()> = RwLock::new(());

/// Makes a change on disk that [`finish_writing`] waits for. Such changes must not nest.
pub fn uninterrupted<T>(change: impl FnOnce() -> T) -> T {
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    change()
}

/// For a process that is about to exit: waits for the changes under way, and lets no other begin.
pub fn finish_writing() {
    std::mem::forget(WRITING.write());
}

/// Refuses a file that is read-only.
pub fn check_not_read_only(path: &Path) -> Result<()> {
    if fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().readonly()) {
        bail!(
            "cannot write {}: it is read-only",
            path.as_text(),
            help = "make it writable, or check it out, if it is meant to change"
        );
    }
    Ok(())
}

/// Refuses a file that is read-only, or that could not be made where it belongs.
pub fn check_replaceable(path: &Path) -> Result<()> {
    check_not_read_only(path)?;
    let target =
        fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into());
    if target.is_file() {
        File::options().append(true).open(&target).map_err(|cause| Error::io("write", path, cause))?;
    }
    check_writable(path, target.parent().unwrap_or(&target))
}

/// Whether `output` can be made in `folder`, or in as much of that as exists.
pub fn check_writable(output: &Path, folder: &Path) -> Result<()> {
    let existing = folder.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    if !existing.is_dir() {
        let name = existing.file_name().unwrap_or_default().to_string_lossy();
        bail!("cannot write {}: {name} is not a folder", output.as_text(), help = "choose another path");
    }
    tempfile::tempfile_in(existing).map(drop).map_err(|cause| Error::io("write", output, cause))
}

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let existing = fs::metadata(path).ok();
    let written = match &existing {
        // A device or a pipe must be written to, not replaced.
        Some(other) if !other.is_file() => fs::write(path, contents),
        _ => uninterrupted(|| Replacement::new(path, contents)?.commit()),
    };
    written.map_err(|cause| Error::io("write", path, cause))
}

/// Writes several files, all or none. Only a kill between two renames could part them.
pub fn write_together(files: &[(&Path, Vec<u8>)]) -> Result<()> {
    uninterrupted(|| {
        let mut drafts = Vec::new();
        for (path, contents) in files {
            let draft = Replacement::new(path, contents).map_err(|cause| Error::io("write", path, cause))?;
            drafts.push((path, fs::read(path).ok(), draft));
        }
        let mut replaced = Vec::new();
        for (path, old, draft) in drafts {
            if let Err(cause) = draft.commit() {
                for (path, old) in replaced {
                    // The first failure is the one to report.
                    let _ = put_back(path, old);
                }
                return Err(Error::io("write", path, cause));
            }
            replaced.push((*path, old));
        }
        Ok(())
    })
}

fn put_back(path: &Path, old: Option<Vec<u8>>) -> io::Result<()> {
    old.map_or_else(|| fs::remove_file(path), |old| Replacement::new(path, &old)?.commit())
}

/// A file's next contents, on the disk beside it.
struct Replacement {
    draft: NamedTempFile,
    target: PathBuf,
    /// Whether a new file can stand for the old one. If not, the old one is filled from the draft.
    can_be_renamed: bool,
}

impl Replacement {
    fn new(path: &Path, contents: &[u8]) -> io::Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = target.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut draft =
            tempfile::Builder::new().prefix(".bottomwell-").make_in(folder, |name| File::create_new(name))?;
        let mut can_be_renamed = true;
        if let Ok(existing) = fs::metadata(path) {
            if existing.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            can_be_renamed = can_stand_for(draft.as_file(), &existing);
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.write_all(contents)?;
        draft.as_file().sync_all()?;
        Ok(Self { draft, target, can_be_renamed })
    }

    fn commit(self) -> io::Result<()> {
        if self.can_be_renamed {
            return self.draft.persist(self.target).map(drop).map_err(|failed| failed.error);
        }
        let old = fs::read(&self.target)?;
        let fill = |contents: &[u8]| {
            // Not truncating first keeps the blocks that the old contents would need, were the disk full.
            let mut file = File::options().write(true).open(&self.target)?;
            file.write_all(contents)?;
            file.set_len(contents.len() as u64)?;
            file.sync_all()
        };
        fill(&fs::read(self.draft.path())?).inspect_err(|_| drop(fill(&old)))
    }
}

/// Gives a draft the owner of a file. False if it cannot have that, or if the file has other names.
#[cfg(unix)]
fn can_stand_for(draft: &File, existing: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    existing.nlink() == 1 && fchown(draft, Some(existing.uid()), Some(existing.gid())).is_ok()
}

#[cfg(not(unix))]
fn can_stand_for(_: &File, _: &Metadata) -> bool {
    true
}
