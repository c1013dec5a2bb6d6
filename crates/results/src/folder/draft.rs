//! A result that is being written, in a hidden folder inside its destination.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
    time::Duration,
};

use bottomwell_document::{Error, PathText, Result, check_not_read_only, error, uninterrupted};
use parking_lot::Mutex;

use super::{
    commit::{self, COMMITTED, unless_absent},
    is_inside,
};
use crate::Manifest;

const DRAFT: &str = ".bottomwell-draft";

/// The drafts of this process.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// For a process that has [finished writing](bottomwell_document::finish_writing) and is about to
/// exit: deletes its drafts. Gives the destinations in which a run can be resumed.
///
/// It waits only half a second. What it has not deleted by then, the folder's next writer does.
pub fn abandon_drafts() -> Vec<PathBuf> {
    let destinations = DRAFTS.lock().clone();
    let resumable = destinations.iter().filter(|out| has_journal(out)).cloned().collect();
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

pub(super) fn has_journal(out: &Path) -> bool {
    Draft::JOURNALS.iter().any(|name| out.join(name).exists())
}

/// Refuses to replace or remove a file of an earlier result that has been made read-only.
fn check_writable(out: &Path, names: &BTreeSet<String>) -> Result<()> {
    names.iter().try_for_each(|name| check_not_read_only(&out.join(name)))
}

/// A result being written. Dropping it leaves the destination's result as it was.
#[derive(Debug)]
pub struct Draft {
    out: PathBuf,
    files: Vec<String>,
    pub(super) row_counts: BTreeMap<String, usize>,
    /// The files of the result that is being replaced.
    replaced: BTreeSet<String>,
    /// What searches have proposed in its destination, each with its checksum.
    proposals: BTreeMap<String, Option<u32>>,
    /// What this result proposes.
    proposed: Vec<(String, Option<u32>)>,
    _lock: File,
}

impl Draft {
    /// The files in a destination that hold what unfinished runs have played: the older, and then the newer.
    pub const JOURNALS: [&str; 2] = [".bottomwell-journal", ".bottomwell-journal-2"];

    /// Claims a folder, making it if need be.
    pub fn begin(out: &Path) -> Result<Self> {
        uninterrupted(|| {
            let failed = |cause| Error::io("write in", out, cause);
            fs::create_dir_all(out).map_err(failed)?;
            let lock = commit::lock(out)?;
            commit::finish(out)?;
            let mut replaced = BTreeSet::new();
            let mut proposals = BTreeMap::new();
            let old = out.join(Manifest::FILE);
            if old.symlink_metadata().is_ok() {
                let old =
                    Manifest::read(&old, false).map_err(|error| error.within("choose another --out"))?;
                proposals = old.proposals;
                proposals.retain(|name, _| is_inside(name) && out.join(name).is_file());
                replaced.extend(old.files.into_iter().filter(|name| !proposals.contains_key(name)));
                replaced.insert(Manifest::FILE.into());
            }
            check_writable(out, &replaced)?;
            unless_absent(fs::remove_dir_all(out.join(DRAFT))).map_err(failed)?;
            fs::create_dir(out.join(DRAFT)).map_err(failed)?;
            DRAFTS.lock().push(out.into());
            Ok(Self {
                out: out.into(),
                files: Vec::new(),
                row_counts: BTreeMap::new(),
                replaced,
                proposals,
                proposed: Vec::new(),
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
        if let Some(checksum) = self.proposals.get(name) {
            let is_edited =
                checksum.zip(fs::read(&path).ok()).is_some_and(|(was, now)| was != crc32fast::hash(&now));
            let edited = || error!("{} has been edited; move it, or choose another --out", path.as_text());
            return if is_edited { Err(edited()) } else { check_not_read_only(&path) };
        }
        let taken = !self.replaces(name) && path.symlink_metadata().is_ok();
        let blocked = |folder: &&Path| folder.symlink_metadata().is_ok_and(|it| !it.is_dir());
        let obstacle = path.ancestors().skip(1).take(name.matches('/').count()).find(blocked);
        match obstacle.or((taken || path.is_dir() || !is_inside(name)).then_some(&path)) {
            Some(theirs) => Err(error!(
                "{} is in the way and is not part of a result; move it, or choose another --out",
                theirs.as_text()
            )),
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

    /// Writes what a search proposes, which outlasts the rest of its result.
    pub fn write_proposal(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        self.write(name, contents)?;
        self.proposed.push((name.into(), Some(crc32fast::hash(contents))));
        Ok(())
    }

    /// The error for a failed write to one of its files.
    pub fn failed(&self, name: &str, cause: io::Error) -> Error {
        Error::io("write", &self.out.join(name), cause)
    }

    /// Puts the result in the place of any earlier one. A signal waits until that is done.
    pub fn commit(mut self, manifest: &Manifest) -> Result<()> {
        self.files.iter().try_for_each(|name| self.check_free(name))?;
        check_writable(&self.out, &self.replaced)?;
        let manifest = Manifest {
            format: Manifest::FORMAT.into(),
            version: Manifest::VERSION,

            files: self.files.clone(),
            proposals: self.proposals.clone().into_iter().chain(self.proposed.clone()).collect(),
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
            commit::finish(&self.out)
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
        DRAFTS.lock().retain(|out| *out != self.out);
    }
}
