//! `bottomwell replay`.

mod diff;
mod record;
mod rerun;
mod revalue;
mod show;
mod stats;
mod verify;
mod view;

use std::path::{Path, PathBuf};

use bottomwell_document::{Error, Result, printable};
use bottomwell_replay::{Replay, VerifyError};
use bottomwell_results::Manifest;
use clap::Subcommand;
use walkdir::{DirEntry, WalkDir};

use crate::cli::{Exit, console::Console};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play one bot game and save it
    Record(Box<record::Record>),
    /// Check that replays still play as they were recorded
    Verify(verify::Verify),
    /// Print the board timeline
    Show(show::Show),
    /// Show what differs between two replays
    Diff(diff::Diff),
    /// Play the same inputs under other numbers, and write fresh checks
    Rerun(rerun::Rerun),
    /// Write a page that plays a replay
    View(view::View),
    /// Make tables of recorded games, and of each player's habits
    Stats(stats::Stats),
}

impl Command {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        match self {
            Self::Record(it) => it.run(console),
            Self::Verify(it) => it.run(console),
            Self::Show(it) => it.run(console),
            Self::Diff(it) => it.run(console),
            Self::Rerun(it) => it.run(console),
            Self::Stats(it) => it.run(console),
            Self::View(it) => it.run(console),
        }
    }
}

/// A file as it is, or the JSON files of a folder and its subfolders. Finding none is an error.
pub(in crate::cli) fn replay_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().to_lowercase();
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !name(entry).starts_with('.');
    let mut found = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|cause| Error::io("read", path, cause))?;
        if !entry.file_type().is_dir() && name(&entry).ends_with(".json") && name(&entry) != Manifest::FILE {
            found.push(entry.into_path());
        }
    }
    if found.is_empty() {
        return Err(Error::new(format!("{} has no replays (.json files)", path.display())));
    }
    Ok(found)
}

/// A warning for a command that shows a replay, if what it shows is not the game that was recorded.
fn if_diverged(replay: &Replay, path: &Path) -> Option<String> {
    let Err(VerifyError::Diverged(divergence)) = replay.verify() else { return None };
    let place = divergence.lock.map_or("in its result".into(), |lock| format!("at lock {lock}"));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Some(format!(
        "{} does not verify: it diverges {place}, so this is not the game that was recorded",
        printable(&name)
    ))
}
