//! `bottomwell replay cut`.

use std::{ops::RangeInclusive, path::PathBuf};

use bottomwell_document::{Error, PathText, Result, error, write_atomically};
use bottomwell_replay::Replay;
use clap::{Args, ValueEnum};

use super::game::{GameFlags, lock_range};
use crate::cli::{
    console::Console,
    exit::Exit,
    gate::{FileKind, Gate},
};

#[derive(Args)]
#[command(after_help = "The locks keep their numbers, their times and their recorded checks.

Examples:
  bottomwell replay cut game.json --locks 410..412 --out bug.json
  bottomwell replay cut game.json --locks 412 --format rust >> tests/bugs.rs
  bottomwell replay cut career.json --run 3 --out run.json")]
pub(crate) struct Cut {
    #[command(flatten)]
    game: GameFlags,
    /// The locks to keep, from 1: 12, 10..20, 10.. or ..20 [default: all]
    #[arg(long, value_name = "FROM..TO", default_value = "..", hide_default_value = true, value_parser = lock_range)]
    locks: RangeInclusive<u64>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What to make of the locks
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A replay
    Json,
    /// A test, with a drawn board and a line of keys
    Rust,
}

impl Cut {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        if let Some(path) = &self.out {
            let kind = if self.format == Format::Rust { FileKind::New } else { FileKind::Replay };
            Gate::reading([&self.game.file]).file(path, kind)?;
        }
        let whole = self.game.load()?;
        let cut = match self.locks.clone().into_inner() {
            (0, u64::MAX) => Ok(whole.clone()),
            (0, last) => whole.cut(..=last),
            _ => whole.cut(self.locks.clone()),
        };
        let cut = cut.map_err(|why| error!("{} cannot be cut: {why}", self.game.file.as_text()))?;
        let write = if self.format == Format::Rust { Replay::to_test } else { Replay::to_readable_json };
        let text = write(&cut).map_err(|why| Error::from(why).within(&self.game.file.as_text()))?;
        console.warn(&Vec::from_iter(self.game.if_diverged(&cut)))?;
        let Some(path) = &self.out else { return console.print(text).map(|()| Exit::Success) };
        write_atomically(path, text.as_bytes())?;
        let (first, last) = (cut.first_lock(), cut.play(&mut ()).stats().pieces);
        let locks = if last < first { "no locks".into() } else { format!("locks {first} to {last}") };
        let [kept, all] = [&cut, &whole].map(|replay| replay.inputs().len());
        console.print(format_args!("{locks}, with {kept} of the {all} inputs\n")).map(|()| Exit::Success)
    }
}
