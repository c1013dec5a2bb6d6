//! A result that is being written, in a hidden folder inside its destination.

use std::{
    collections::{BTreeMap, HashSet},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError, mpsc},
    thread,
    time::Duration,
};

use bottomwell_document::{Error, Result, uninterrupted};

use super::{
    commit::{self, COMMITTED, unless_absent},
    is_inside,
};
use crate::Manifest;

const DRAFT: &str = ".bottomwell-draft";

/// The drafts of this process.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that has [finished writing](bottomwell_document::finish_writing) and is about to
/// exit: deletes its drafts. Gives the destinations in which a run can be resumed.
///
/// It waits only half a second. What it has not deleted by then, the folder's next writer does.
pub fn abandon_drafts() -> Vec<PathBuf> {
    let destinations = drafts().clone();
    let resumable = destinations.iter().filter(|out| out.join(Draft::JOURNAL).exists()).cloned().collect();
    let (done, finished) = mpsc::channel();
    thread::spawn(move || {
        for out in destinations {
            let _ = fs::remove_dir_all(out.join(DRAFT));
        }
        done.send(())
    });
    let _ = finished.recv_timeout(Duration::from_millis(500));
    resumable
}

/// A result being written. Dropping it leaves the destination's result as it was.
#[derive(Debug)]
pub struct Draft {
    out: PathBuf,
    files: Vec<String>,
    pub(super) row_counts: BTreeMap<String, usize>,
    /// The files of the result that is being replaced.
    replaced: HashSet<String>,
    _lock: File,
}

impl Draft {
    /// The file in a destination that holds what an unfinished run has played. A commit removes it.
    pub const JOURNAL: &str = ".bottomwell-journal";

    /// Claims a folder, making it if need be.
    pub fn begin(out: &Path) -> Result<Self> {
        uninterrupted(|| {
            let failed = |cause| Error::io("write in", out, cause);
            fs::create_dir_all(out).map_err(failed)?;
            let lock = commit::lock(out)?;
            commit::finish(out)?;
            let mut replaced = HashSet::new();
            let old = out.join(Manifest::FILE);
            if old.symlink_metadata().is_ok() {
                replaced.extend(
                    Manifest::read(&old).map_err(|error| error.within("choose another --out"))?.files,
                );
                replaced.insert(Manifest::FILE.into());
            }
            unless_absent(fs::remove_dir_all(out.join(DRAFT))).map_err(failed)?;
            fs::create_dir(out.join(DRAFT)).map_err(failed)?;
            drafts().push(out.into());
            Ok(Self {
                out: out.into(),
                files: Vec::new(),
                row_counts: BTreeMap::new(),
                replaced,
                _lock: lock,
            })
        })
    }

    /// Its destination.
    pub fn out(&self) -> &Path {
        &self.out
    }

    /// Whether its commit will remove the file with this name.
    pub fn replaces(&self, name: &str) -> bool {
        self.replaced.contains(name)
    }

    /// Refuses a name that someone else's file has, or stands in the way of.
    pub fn check_free(&self, name: &str) -> Result<()> {
        let path = self.out.join(name);
        let taken = !self.replaces(name) && path.symlink_metadata().is_ok();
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

    /// Starts one of the result's files.
    pub fn create(&mut self, name: &str) -> Result<File> {
        self.check_free(name)?;
        self.files.push(name.into());
        let path = self.out.join(DRAFT).join(name);
        let create =
            || fs::create_dir_all(path.parent().unwrap_or(&path)).and_then(|()| File::create_new(&path));
        uninterrupted(create).map_err(|cause| self.failed(name, cause))
    }

    /// Writes one of the result's files.
    pub fn write(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        self.create(name)?.write_all(contents).map_err(|cause| self.failed(name, cause))
    }

    /// The error for a failed write to one of its files.
    pub fn failed(&self, name: &str, cause: io::Error) -> Error {
        Error::io("write", &self.out.join(name), cause)
    }

    /// Puts the result in the place of any earlier one. A signal waits until that is done.
    pub fn commit(mut self, manifest: &Manifest) -> Result<()> {
        self.files.iter().try_for_each(|name| self.check_free(name))?;
        let manifest = Manifest {
            format: Manifest::FORMAT.into(),
            version: Manifest::VERSION,

            files: self.files.clone(),
            row_counts: std::mem::take(&mut self.row_counts),
            ..manifest.clone()
        };
        let text = serde_json::to_string_pretty(&manifest)
            .map_err(|cause| self.failed(Manifest::FILE, cause.into()))?;
        self.write(Manifest::FILE, (text + "\n").as_bytes())?;
        if !self.replaced.is_empty() {
            self.sync()?;
        }
        uninterrupted(|| {
            let renamed = fs::rename(self.out.join(DRAFT), self.out.join(COMMITTED));
            renamed.map_err(|cause| self.failed(Manifest::FILE, cause))?;
            commit::finish(&self.out)?;
            unless_absent(fs::remove_file(self.out.join(Self::JOURNAL)))
                .map_err(|cause| self.failed(Self::JOURNAL, cause))
        })
    }

    /// Waits until the files are on the disk, so that a power cut cannot take both results.
    fn sync(&self) -> Result<()> {
        // One wait for the whole disk is far quicker than one for each of thousands of replays.
        #[cfg(target_os = "linux")]
        if self.files.len() > 200 {
            let synced = File::open(&self.out).and_then(|out| Ok(rustix::fs::syncfs(out)?));
            return synced.map_err(|cause| Error::io("write in", &self.out, cause));
        }
        for name in &self.files {
            let file = File::options().append(true).open(self.out.join(DRAFT).join(name));
            file.and_then(|file| file.sync_all()).map_err(|cause| self.failed(name, cause))?;
        }
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.out.join(DRAFT));
        drafts().retain(|out| *out != self.out);
    }
}
