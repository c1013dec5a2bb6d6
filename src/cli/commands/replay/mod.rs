//! `bottomwell replay`.

mod diff;
mod record;
mod rerun;
mod show;
mod stats;
mod verify;
mod view;

use std::path::Path;

use bottomwell_document::{Result, printable};
use bottomwell_replay::{Replay, VerifyError};
use clap::Subcommand;

use crate::cli::{console::Console, exit::Exit};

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
