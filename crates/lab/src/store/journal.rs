//! What a run has played so far, kept so that it can be resumed.
//!
//! A command asks for the same cells in the same order whenever it is run. So resuming is running
//! it again from the start, with cells read from the journal for as long as that has any. No table
//! or sum is ever stored half-done.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, BufReader, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_document::{Diagnostic, Error, PathText, Result, write_atomically};
use bottomwell_results::{Draft, Manifest};
use serde_json::{Value as Json, json};

use super::{frames, mismatch::mismatch};
use crate::play::{Lineup, Played, Source};

/// The first frame says what is being played. Each later one begins with a mark: it holds a cell, or the key and the
/// result of one step of a search.
const CELL: u8 = 0;
const STEP: u8 = 1;

/// A source that stores each cell as soon as it has been played.
pub struct Journal {
    path: PathBuf,
    reader: BufReader<File>,
    writer: File,
    /// The bytes that an earlier run stored, and that have not been read yet.
    unread: Range<u64>,
    /// The steps that an earlier run stored. They are taken in parallel, so they come in no fixed order.
    steps: HashMap<u128, Arc<[u8]>>,
    /// Whether it holds any play, of this run or of an earlier one.
    holds_play: bool,
    /// What became of an earlier run's play.
    pub start: JournalStart,
}

/// How a journal was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JournalStart {
    /// No run of the same games had been cut short.
    Begun,
    /// It goes on with such a run.
    Resumed,
    /// It takes the place of such a run, which an outside player played.
    Restarted,
}

impl Journal {
    /// Takes up the journal in a draft's destination that has the same `manifest` and `settings`, or else begins one.
    /// Another run's journal is left alone, until there is a newer one to keep in its place. With `must_resume`,
    /// it is an error if there is only another run's. `settings` are whatever else decides which cells are asked for.
    ///
    /// Nothing shows whether an outside player is still the one that played, so its games need `must_resume`.
    pub fn open(draft: &Draft, manifest: &Manifest, settings: &[String], must_resume: bool) -> Result<Self> {
        let [older, newer] = Draft::JOURNALS.map(|name| draft.out().join(name));

        let head_of = |path: &PathBuf| {
            File::open(path).ok().and_then(|file| frames::read_frame(&mut BufReader::new(file)))
        };
        let stored = [&newer, &older].into_iter().filter(|path| path.exists());
        let mut found: Vec<_> = stored
            .map(|path| (path, check_same(draft, &head_of(path).unwrap_or_default(), manifest, settings)))
            .collect();
        found.sort_by_key(|(_, same)| same.is_err());
        let (path, start) = match found.into_iter().next() {
            Some((path, Ok(()))) if must_resume || manifest.outside_players.is_empty() => {
                (path.clone(), JournalStart::Resumed)
            }
            Some((path, Ok(()))) => (path.clone(), JournalStart::Restarted),
            Some((_, Err(refusal))) if must_resume => return Err(refusal),
            _ => {
                if newer.exists() {
                    fs::rename(&newer, &older).map_err(|cause| Error::io("write", &older, cause))?;
                }
                (if older.exists() { newer } else { older }, JournalStart::Begun)
            }
        };
        if start != JournalStart::Resumed {
            let mut bytes = Vec::new();
            let head = json!({ "manifest": manifest, "settings": settings });
            frames::add_frame(&mut bytes, head.to_string().as_bytes());
            write_atomically(&path, &bytes)?;
        }
        Self::of_file(&path, start).map_err(|cause| Error::io("open", &path, cause))
    }

    /// Goes through a journal once, for its steps and for its end. A kill can leave the last frame torn.
    fn of_file(path: &Path, how: JournalStart) -> io::Result<Self> {
        let mut reader = BufReader::new(File::open(path)?);
        frames::read_frame(&mut reader);
        let start = reader.stream_position()?;
        let mut end = start;
        let mut steps = HashMap::new();
        while let Some(frame) = frames::read_frame(&mut reader) {
            end += (frames::HEAD_BYTES + frame.len()) as u64;
            if let Some((key, result)) = frame.strip_prefix(&[STEP]).and_then(<[u8]>::split_first_chunk) {
                steps.insert(u128::from_le_bytes(*key), result.into());
            }
        }
        reader.seek(SeekFrom::Start(start))?;
        let writer = File::options().write(true).open(path)?;
        let (unread, holds_play) = (start..end, start < end);
        let mut journal = Self { path: path.into(), reader, writer, unread, steps, holds_play, start: how };
        journal.end_at(end).map(|()| journal)
    }

    /// Drops all that lies after some byte, and writes on from there.
    fn end_at(&mut self, end: u64) -> io::Result<()> {
        self.unread.end = end;
        self.writer.set_len(end)?;
        self.writer.seek(SeekFrom::Start(end)).map(drop)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.holds_play = true;
        self.writer.write_all(bytes).map_err(|cause| Error::io("write", &self.path, cause))
    }

    /// Removes the journal, unless it is worth keeping and holds some play. Gives whether it is kept.
    pub fn close(self, is_worth_keeping: bool) -> bool {
        let is_kept = self.holds_play && is_worth_keeping;
        if !is_kept {
            drop((self.reader, self.writer));
            let _ = fs::remove_file(self.path);
        }
        is_kept
    }
}

/// Refuses a stored run that was not playing what is asked for now.
fn check_same(draft: &Draft, head: &[u8], manifest: &Manifest, settings: &[String]) -> Result<()> {
    let refuse = |why: String| {
        let cannot = Diagnostic::new(format!("cannot resume the run in {}: {why}", draft.out().as_text()));
        cannot.help("what it played is kept; repeat its own command, or leave out --resume to start afresh")
    };
    let mut head: serde_json::Map<String, Json> = serde_json::from_slice(head).unwrap_or_default();
    let stored = Manifest::from_json(head.remove("manifest").unwrap_or_default(), true);
    let stored =
        stored.map_err(|_| refuse("its journal is damaged, or of another version of the program".into()))?;
    let difference = mismatch(&stored, manifest)
        .or_else(|| (stored.shard != manifest.shard).then(|| "their shard".into()))
        .or_else(|| (head.get("settings") != Some(&json!(settings))).then(|| "their options".into()));
    match difference {
        Some(what) => {
            let command = bottomwell_document::shell_line(&stored.command);
            Err(refuse(format!("it was `{command}`, and the two differ in {what}")).into())
        }
        None => Ok(()),
    }
}

impl Source for Journal {
    fn read(&mut self, lineup: &Lineup<'_>, mut cells: Range<u64>) -> Result<Vec<Played>> {
        let mut stored = Vec::new();
        while !cells.is_empty() && !self.unread.is_empty() {
            let frame = frames::read_frame(&mut self.reader).unwrap_or_default();
            if frame.first() != Some(&STEP) {
                let played = frame.strip_prefix(&[CELL]).and_then(|bytes| postcard::from_bytes(bytes).ok());
                let Some(played) = played.filter(|played| lineup.fits(cells.start, played)) else {
                    self.end_at(self.unread.start).map_err(|cause| Error::io("write", &self.path, cause))?;
                    break;
                };
                stored.push(played);
                cells.start += 1;
            }
            self.unread.start += (frames::HEAD_BYTES + frame.len()) as u64;
        }
        Ok(stored)
    }

    fn keep(&mut self, cells: &[Played]) -> Result<()> {
        frames::encode(cells, &[CELL]).iter().try_for_each(|bytes| self.write(bytes))
    }

    fn read_step(&self, key: u128) -> Option<Arc<[u8]>> {
        self.steps.get(&key).cloned()
    }

    fn keep_step(&mut self, key: u128, result: &[u8]) -> Result<()> {
        let mut bytes = Vec::new();
        frames::add_frame(&mut bytes, &[&[STEP][..], &key.to_le_bytes(), result].concat());
        self.write(&bytes)
    }
}
