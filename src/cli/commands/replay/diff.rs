//! `bottomwell replay diff`.

use std::path::PathBuf;

use bottomwell_document::Result;
use bottomwell_replay::Replay;
use clap::Args;

use crate::cli::{console::Console, exit::Exit};

#[derive(Args)]
#[command(
    after_help = "It exits 1 if they differ.\n\nExamples:\n  bottomwell replay diff game.json richer.json"
)]
pub(crate) struct Diff {
    /// One replay
    a: PathBuf,
    /// The other
    b: PathBuf,
}

impl Diff {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let diff = Replay::load(&self.a)?.diff(&Replay::load(&self.b)?);
        console.print(format_args!("{diff}\n")).map(|()| Exit::passed(diff.is_empty()))
    }
}
