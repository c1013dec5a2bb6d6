//! `bottomwell replay`.

mod diff;
mod record;
mod rerun;
mod show;
mod verify;
mod view;

use std::path::{Path, PathBuf};

use bottomwell_balance::Balance;
use bottomwell_core::{Loadout, Progress, Setup};
use bottomwell_document::{Error, Result};
use bottomwell_results::Manifest;
use clap::Subcommand;

use crate::{Exit, console::Console};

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
}

impl Command {
    pub(crate) fn run(self, console: &Console) -> Result<Exit> {
        match self {
            Self::Record(it) => it.run(console),
            Self::Verify(it) => it.run(console),
            Self::Show(it) => it.run(console),
            Self::Diff(it) => it.run(console),
            Self::Rerun(it) => it.run(console),
            Self::View(it) => it.run(console),
        }
    }
}

/// A file as it is, or the JSON files of a folder and its subfolders. Finding none is an error.
fn replay_files(path: &Path) -> Result<Vec<PathBuf>> {
    fn walk(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if name.starts_with('.') || name == Manifest::FILE {
                continue;
            } else if entry.file_type()?.is_dir() {
                walk(&entry.path(), found)?;
            } else if name.ends_with(".json") {
                found.push(entry.path());
            }
        }
        Ok(())
    }
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut found = Vec::new();
    walk(path, &mut found).map_err(|cause| Error::io("read", path, cause))?;
    found.sort();
    if found.is_empty() {
        Err(Error::new(format!("{} has no replays (.json files)", path.display())))
    } else {
        Ok(found)
    }
}

/// A replay's loadout with the effects that a balance gives its skills. Effects that came from no
/// skill are kept.
fn revalued(setup: &Setup, balance: &Balance) -> Loadout {
    let mut loadout = setup.loadout().clone();
    if !loadout.skills.is_empty() {
        let mut owner = Progress::default();
        owner.unlocked = loadout.skills.clone();
        loadout.effects = owner.loadout(balance.tree()).effects;
    }
    loadout
}
