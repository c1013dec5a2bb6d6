//! Replacing the result in a folder that may also hold other people's files.
//!
//! A result is drafted in a hidden folder inside its destination. Renaming that folder is the
//! commit. Then the old manifest, the old files, the new files and the new manifest are moved in
//! that order, so old and new never lie side by side and only a whole result has a manifest. If a
//! kill interrupts this, whoever next opens the folder finishes it.

use std::{
    collections::HashSet,
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    mem,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError, mpsc},
    thread,
    time::Duration,
};

use bottomwell_document::{Error, Result};

use crate::{Manifest, Results};

const LOCK: &str = ".bottomwell-lock";
const DRAFT: &str = ".bottomwell-draft";
const COMMITTED: &str = ".bottomwell-committed";
const OLD_MANIFEST: &str = ".old-manifest";

/// The drafts of this process. Holding it keeps an interrupt from deleting a draft that is in use.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that is about to exit: stops all writing for good, and deletes unfinished drafts.
///
/// It waits only half a second. What it has not deleted by then, the folder's next writer does.
pub fn abandon_drafts() {
    let (done, finished) = mpsc::channel();
    thread::spawn(move || {
        let drafts = drafts();
        drafts.iter().for_each(|draft| drop(fs::remove_dir_all(draft)));
        mem::forget(drafts);
        done.send(())
    });
    let _ = finished.recv_timeout(Duration::from_millis(500));
}

/// A name made safe to be one part of a path.
pub fn file_name(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || matches!(c, '-' | '_') { c } else { '_' };
    name.chars().take(60).map(safe).collect()
}

/// Whether a manifest's name for a file stays within the result.
pub(crate) fn is_inside(file: &str) -> bool {
    file.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']))
}

/// A result being written. Dropping it leaves the destination as it was.
#[derive(Debug)]
pub struct Draft {
    out: PathBuf,
    files: Vec<String>,
    /// The files of the result that is being replaced.
    replaced: HashSet<String>,
    _lock: File,
}

fn lock(out: &Path) -> Result<File> {
    let file = File::create(out.join(LOCK)).map_err(|cause| Error::io("write in", out, cause))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::new(format!(
            "another run is writing to {}; wait for it, or choose another --out",
            out.display()
        ))),
        // Some network file systems have no locks; a lone run must still work there.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

impl Draft {
    /// Claims a folder, making it if need be.
    pub fn begin(out: &Path) -> Result<Self> {
        let failed = |cause| Error::io("write in", out, cause);
        let mut drafts = drafts();
        fs::create_dir_all(out).map_err(failed)?;
        let lock = lock(out)?;
        finish_commit(out)?;
        let old = out.join(Manifest::FILE);
        let replaced = if old.exists() {
            Manifest::read(&old).map_err(|error| error.within("choose another --out"))?.files
        } else {
            Vec::new()
        };
        unless_absent(fs::remove_dir_all(out.join(DRAFT)))
            .and_then(|()| fs::create_dir(out.join(DRAFT)))
            .map_err(failed)?;
        drafts.push(out.join(DRAFT));
        Ok(Self { out: out.into(), files: Vec::new(), replaced: replaced.into_iter().collect(), _lock: lock })
    }

    /// Starts one of the result's files.
    pub fn create(&mut self, name: &str) -> Result<File> {
        let _drafts = drafts();
        self.check_free(name)?;
        let path = self.out.join(DRAFT).join(name);
        self.files.push(name.into());
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| File::create_new(&path))
            .map_err(|cause| self.failed(name, cause))
    }

    /// Writes one of the result's files.
    pub fn write(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        io::Write::write_all(&mut self.create(name)?, contents).map_err(|cause| self.failed(name, cause))
    }

    /// The error for a failed write to one of its files.
    pub fn failed(&self, name: &str, cause: io::Error) -> Error {
        Error::io("write", &self.out.join(name), cause)
    }

    fn check_free(&self, name: &str) -> Result<()> {
        let path = self.out.join(name);
        let taken = !self.replaced.contains(name) && path.symlink_metadata().is_ok();
        let blocked = |folder: &&Path| folder.symlink_metadata().is_ok_and(|it| !it.is_dir());
        let obstacle = path.ancestors().skip(1).take(name.matches('/').count()).find(blocked);
        match obstacle.or((taken || path.is_dir() || !is_inside(name)).then_some(&path)) {
            Some(theirs) => Err(Error::new(format!(
                "{} is in the way and is not part of a result; move it, or choose another --out",
                theirs.display()
            ))),
            None => Ok(()),
        }
    }

    /// What has been written so far, to read.
    pub fn view(&self, manifest: &Manifest) -> Results {
        Results {
            root: self.out.join(DRAFT),
            manifest: Manifest { files: self.files.clone(), ..manifest.clone() },
        }
    }

    /// Puts the result in the place of any earlier one.
    pub fn commit(self, manifest: Manifest) -> Result<Results> {
        let _drafts = drafts();
        self.files.iter().try_for_each(|name| self.check_free(name))?;
        let manifest = Manifest {
            format: Manifest::FORMAT.into(),
            version: Manifest::VERSION,
            files: self.files.clone(),
            ..manifest
        };
        let draft = self.out.join(DRAFT);
        let text = serde_json::to_string_pretty(&manifest).map_err(io::Error::from);
        let written = text.and_then(|text| fs::write(draft.join(Manifest::FILE), text + "\n"));
        written
            .and_then(|()| fs::rename(&draft, self.out.join(COMMITTED)))
            .map_err(|cause| self.failed(Manifest::FILE, cause))?;
        finish_commit(&self.out)?;
        Ok(Results { root: self.out.clone(), manifest })
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let draft = self.out.join(DRAFT);
        let _ = fs::remove_dir_all(&draft);
        drafts().retain(|other| *other != draft);
    }
}

/// Finishes a commit that was cut short, if there is one.
pub(crate) fn recover(out: &Path) -> Result<()> {
    if out.join(COMMITTED).exists() { lock(out).and_then(|_lock| finish_commit(out)) } else { Ok(()) }
}

fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

/// Each step can be repeated, so this may be cut short anywhere and run again.
fn finish_commit(out: &Path) -> Result<()> {
    let failed = |cause| Error::io("replace the result in", out, cause);
    let committed = out.join(COMMITTED);
    let (new, old) = (committed.join(Manifest::FILE), committed.join(OLD_MANIFEST));
    if new.exists() {
        unless_absent(fs::rename(out.join(Manifest::FILE), &old)).map_err(failed)?;
        if old.exists() {
            for name in Manifest::read(&old)?.files.iter().filter(|name| is_inside(name)) {
                remove(out, name).map_err(failed)?;
            }
            fs::remove_file(&old).map_err(failed)?;
        }
        for name in Manifest::read(&new)?.files.iter().filter(|name| is_inside(name)) {
            let path = out.join(name);
            fs::create_dir_all(path.parent().unwrap_or(out))
                .and_then(|()| unless_absent(fs::rename(committed.join(name), &path)))
                .map_err(failed)?;
        }
        fs::rename(&new, out.join(Manifest::FILE)).map_err(failed)?;
    }
    unless_absent(fs::remove_dir_all(&committed)).map_err(failed)
}

/// Removes a file of an old result, and its folders if that empties them. Links are not followed.
fn remove(out: &Path, name: &str) -> io::Result<()> {
    let path = out.join(name);
    let folders = || path.ancestors().skip(1).take(name.matches('/').count());
    if !folders().any(Path::is_symlink) && !path.is_dir() {
        unless_absent(fs::remove_file(&path))?;
        folders().for_each(|folder| drop(fs::remove_dir(folder)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(out: &Path, files: &[&str], text: &str) -> Result<Results> {
        let mut draft = Draft::begin(out)?;
        files.iter().try_for_each(|name| draft.write(name, text.as_bytes()))?;
        draft.commit(Manifest::default())
    }

    fn read(out: &Path, name: &str) -> Option<String> {
        fs::read_to_string(out.join(name)).ok()
    }

    #[test]
    fn a_new_result_removes_the_old_one_and_nothing_else() {
        let out = tempfile::tempdir().unwrap().keep();
        write(&out, &["a.csv", "x/b.csv", "y/c.csv"], "old").unwrap();
        fs::write(out.join("x/notes.txt"), "mine").unwrap();
        write(&out, &["a.csv"], "new").unwrap();
        assert_eq!(
            ["a.csv", "x/b.csv", "x/notes.txt"].map(|name| read(&out, name)),
            [Some("new".into()), None, Some("mine".into())]
        );
        assert!(!out.join("y").exists());

        let refused = write(&out, &["a.csv", "x/notes.txt"], "newer").unwrap_err();
        assert!(refused.to_string().contains("notes.txt is in the way"));
        assert_eq!(["a.csv", "x/notes.txt"].map(|name| read(&out, name).unwrap()), ["new", "mine"]);
        fs::remove_dir_all(out).unwrap();
    }

    #[test]
    fn two_runs_cannot_write_to_one_folder() {
        let out = tempfile::tempdir().unwrap();
        let _first = Draft::begin(out.path()).unwrap();
        assert!(Draft::begin(out.path()).unwrap_err().to_string().contains("another run is writing"));
    }

    #[test]
    fn a_commit_cut_short_after_any_step_is_finished_by_the_next_reader() {
        for steps in 0..=7 {
            let scratch = tempfile::tempdir().unwrap();
            let (out, committed) = (scratch.path().join("out"), scratch.path().join("out").join(COMMITTED));
            write(&out, &["a.csv", "stale.csv"], "old").unwrap();
            write(&committed, &["a.csv", "b.csv"], "new").unwrap();
            let moves = [
                (out.join(Manifest::FILE), committed.join(OLD_MANIFEST)),
                (out.join("a.csv"), scratch.path().join("gone")),
                (out.join("stale.csv"), scratch.path().join("gone")),
                (committed.join(OLD_MANIFEST), scratch.path().join("gone")),
                (committed.join("a.csv"), out.join("a.csv")),
                (committed.join("b.csv"), out.join("b.csv")),
                (committed.join(Manifest::FILE), out.join(Manifest::FILE)),
            ];
            moves.iter().take(steps).for_each(|(from, to)| fs::rename(from, to).unwrap());
            assert_eq!(Results::open(&out).unwrap().manifest.files, ["a.csv", "b.csv"]);
            assert_eq!(
                ["a.csv", "b.csv", "stale.csv"].map(|name| read(&out, name)),
                [Some("new".into()), Some("new".into()), None]
            );
        }
    }

    #[test]
    fn a_manifest_cannot_name_a_file_outside_its_folder() {
        let scratch = tempfile::tempdir().unwrap();
        let out = scratch.path().join("out");
        fs::write(scratch.path().join("precious"), "mine").unwrap();
        fs::create_dir(&out).unwrap();
        fs::write(
            out.join(Manifest::FILE),
            r#"{"format": "bottomwell-result", "version": 1, "files": ["../precious"]}"#,
        )
        .unwrap();
        write(&out, &["a.csv"], "new").unwrap();
        assert_eq!(read(scratch.path(), "precious").unwrap(), "mine");
    }
}
