//! `bottomwell replay`.

mod cut;
mod diff;
mod game;
mod record;
mod rerun;
mod review;
mod show;
mod stats;
mod verified;
mod verify;
mod view;

use bottomwell_document::Result;
use clap::Subcommand;

use crate::cli::{console::Console, exit::Exit};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play one bot game, or a whole career, and save it
    Record(Box<record::Record>),
    /// Check that replays and careers still play as they were recorded
    Verify(verify::Verify),
    /// Print the board and the events at each lock, which is when a piece comes to rest
    Show(show::Show),
    /// Make a short replay of some locks of a longer one
    Cut(cut::Cut),
    /// Show what differs between two replays
    Diff(diff::Diff),
    /// Play a replay's keys again under other numbers, or bring a folder of stored games up to date
    Rerun(rerun::Rerun),
    /// Write a page that plays a replay
    View(view::View),
    /// Report on a playtest: each person's games, careers and habits
    Stats(stats::Stats),
}

impl Command {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        match self {
            Self::Record(it) => it.run(console),
            Self::Verify(it) => it.run(console),
            Self::Show(it) => it.run(console),
            Self::Cut(it) => it.run(console),
            Self::Diff(it) => it.run(console),
            Self::Rerun(it) => it.run(console),
            Self::Stats(it) => it.run(console),
            Self::View(it) => it.run(console),
        }
    }
}
