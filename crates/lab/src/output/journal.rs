//! What a run has played so far, kept so that it can be resumed.
//!
//! A command asks for the same cells in the same order whenever it is run. So resuming is running
//! it again from the start, with cells read from the journal for as long as that has any. No table
//! or sum is ever stored half-done.

use std::{
    fs::{self, File},
    io::{self, BufReader, Seek, SeekFrom, Write},
    ops::Range,
    path::PathBuf,
    sync::Arc,
};

use bottomwell_document::{Diagnostic, Error, PathText, Result, write_atomically};
use bottomwell_results::{Draft, Manifest};
use serde::{Deserialize, Serialize};

use super::{mismatch::mismatch, record};
use crate::play::{LiveSource, RunCache, Source, Study, UnitRuns};

/// The first frame: what is being played.
#[derive(Serialize, Deserialize)]
struct Head {
    manifest: Manifest,
    /// Whatever else decides which cells are asked for.
    settings: Vec<String>,
}

/// A source that plays, and stores each cell as soon as it has been played.
pub struct Journal {
    path: PathBuf,
    file: BufReader<File>,
    /// While stored cells are being read: where the next one starts.
    reading_at: Option<u64>,
    /// The command of the run that began it, if this is a later one.
    resumed_from: Option<Vec<String>>,
    live: LiveSource,
}

impl Journal {
    /// Takes up the journal in a draft's destination that has the same `manifest` and `settings`, or else begins one.
    /// Another run's journal is left alone, until there is a newer one to keep in its place. With `must_resume`,
    /// it is an error if there is only another run's.
    pub fn open(
        draft: &Draft,
        manifest: Manifest,
        settings: Vec<String>,
        must_resume: bool,
        cache: RunCache,
    ) -> Result<Self> {
        let [older, newer] = Draft::JOURNALS.map(|name| draft.out().join(name));
        let head = Head { manifest, settings };
        let head_of = |path: &PathBuf| {
            File::open(path).ok().and_then(|file| record::read_frame(&mut BufReader::new(file)))
        };
        let stored = [&newer, &older].into_iter().filter(|path| path.exists());
        let mut found: Vec<_> =
            stored.map(|path| (path, check_same(draft, &head_of(path).unwrap_or_default(), &head))).collect();
        found.sort_by_key(|(_, command)| command.is_err());
        let (path, resumed_from) = match found.into_iter().next() {
            Some((path, Ok(command))) => (path.clone(), Some(command)),
            Some((_, Err(refusal))) if must_resume => return Err(refusal),
            _ => {
                if newer.exists() {
                    fs::rename(&newer, &older).map_err(|cause| Error::io("write", &older, cause))?;
                }
                let path = if older.exists() { newer } else { older };
                let mut bytes = Vec::new();
                record::add_frame(&mut bytes, &serde_json::to_vec(&head).unwrap_or_default());
                write_atomically(&path, &bytes)?;
                (path, None)
            }
        };
        let opened = File::options().read(true).write(true).open(&path);
        let mut file = BufReader::new(opened.map_err(|cause| Error::io("open", &path, cause))?);
        let frame = record::read_frame(&mut file).unwrap_or_default();

        let reading_at = Some((record::HEAD_BYTES + frame.len()) as u64);
        Ok(Self { path, file, reading_at, resumed_from, live: LiveSource::new(Arc::default(), cache) })
    }

    /// The command of the interrupted run that it takes up, if it takes one up.
    pub fn resumed_from(&self) -> Option<&[String]> {
        self.resumed_from.as_deref()
    }

    /// Removes the journal, unless the run has failed and it holds an earlier run's play.
    pub fn close(self, has_succeeded: bool) {
        if has_succeeded || self.resumed_from.is_none() {
            drop(self.file);
            let _ = fs::remove_file(self.path);
        }
    }

    /// The first of these cells that are stored. A kill can leave the last frame torn, which ends them.
    fn read(&mut self, study: &Study<'_>, cells: Range<u64>) -> io::Result<Vec<UnitRuns>> {
        let mut stored = Vec::new();
        for cell in cells {
            let Some(at) = self.reading_at else { break };
            let frame = record::read_frame(&mut self.file).unwrap_or_default();
            if let Some(runs) = record::decode(&frame).filter(|runs| study.fits(cell, runs)) {
                self.reading_at = Some(at + (record::HEAD_BYTES + frame.len()) as u64);
                stored.push(runs);
            } else {
                self.reading_at = None;
                self.file.get_mut().set_len(at)?;
                self.file.seek(SeekFrom::Start(at))?;
            }
        }
        Ok(stored)
    }
}

/// Gives the command of the stored run, if that was playing what is asked for now.
fn check_same(draft: &Draft, stored: &[u8], asked: &Head) -> Result<Vec<String>> {
    let refuse = |why: String| {
        let cannot = Diagnostic::new(format!("cannot resume the run in {}: {why}", draft.out().as_text()));
        cannot.help("what it played is kept; repeat its own command, or leave out --resume to start afresh")
    };
    let stored: Head = serde_json::from_slice(stored).map_err(|_| refuse("its journal is damaged".into()))?;
    let difference = mismatch(&stored.manifest, &asked.manifest)
        .or_else(|| (stored.manifest.shard != asked.manifest.shard).then(|| "their shard".into()))
        .or_else(|| (stored.settings != asked.settings).then(|| "their options".into()));
    match difference {
        Some(what) => {
            let command = bottomwell_document::shell_line(&stored.manifest.command);
            Err(refuse(format!("it was `{command}`, and the two differ in {what}")).into())
        }
        None => Ok(stored.manifest.command),
    }
}

impl Source for Journal {
    fn next(&mut self, study: &Study<'_>, cells: Range<u64>) -> Result<Vec<UnitRuns>> {
        let stored =
            self.read(study, cells.clone()).map_err(|cause| Error::io("write", &self.path, cause))?;
        if !stored.is_empty() {
            return Ok(stored);
        }
        let played = self.live.next(study, cells)?;
        for bytes in record::encode(&played) {
            self.file.get_mut().write_all(&bytes).map_err(|cause| Error::io("write", &self.path, cause))?;
        }
        Ok(played)
    }

    fn cache(&self) -> RunCache {
        self.live.cache()
    }
}
