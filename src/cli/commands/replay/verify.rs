//! `bottomwell replay verify`.

use std::{path::PathBuf, time::Instant};

use bottomwell_document::{Result, counted, printable};
use clap::Args;
use serde_json::json;

use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{DataFlags, Format, load},
    gate::{FileKind, Gate},
    junit, wildcards,
};
use crate::verify::{Checked, Checker, Status};

#[derive(Args)]
#[command(after_help = "Examples:
  bottomwell replay verify replays --junit replays.xml
  bottomwell replay verify replays/default --current")]
pub(crate) struct Verify {
    /// Replays, careers and zip files of them, or folders to search for those
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Play replays under today's design, and name the keys that differ; a career must be of that design. Any data flag implies it
    #[arg(long)]
    current: bool,
    /// Also save, restore and re-simulate the game at every lock
    #[arg(long)]
    sync_test: bool,
    /// How to print the outcome
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Also write the outcome as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    data: DataFlags,
}

impl Verify {
    pub(in crate::cli) fn run(mut self, console: &Console) -> Result<Exit> {
        wildcards::expand(&mut self.paths);
        let stack = self.data.stack()?;
        if let Some(path) = &self.junit {
            Gate::reading(self.paths.iter().map(PathBuf::as_path).chain(stack.paths()))
                .file(path, FileKind::Junit)?;
            junit::record_start(path)?;
        }
        let is_current = self.current || !self.data.is_empty();
        let today = is_current.then(|| load(&stack, console)).transpose()?;
        let started = Instant::now();
        let (all, passed_over) =
            Checker { today: today.as_ref(), sync_test: self.sync_test }.check_all(&self.paths);
        let time_each = started.elapsed() / all.len().max(1) as u32;
        console.tell_of_files(&passed_over.notes(), &passed_over.warnings())?;
        self.print(&all, &passed_over.names(), console)?;
        if let Some(path) = &self.junit {
            junit::write(
                path,
                "replay verify",
                &all.iter().map(|it| it.to_case(time_each)).collect::<Vec<_>>(),
            )?;
        }
        Ok(all.iter().map(Checked::exit).max_by_key(|exit| exit.code()).unwrap_or(Exit::Success))
    }

    fn print(&self, all: &[Checked], passed_over: &[String], console: &Console) -> Result<()> {
        for checked in all {
            match (&checked.status, self.format) {
                (Status::Unreadable(error), _) => console.error(error),
                _ if checked.is_unremarkable() => {}
                (_, Format::Text) => {
                    console.print(format_args!("{}: {}\n", printable(&checked.name), checked.account()))?
                }
                (_, Format::Json) => {}
            }
        }
        let locks: u64 = all.iter().map(|checked| checked.locks).sum();
        let [agree, diverged, unreadable] = [Exit::Success, Exit::Failed, Exit::BadInput]
            .map(|exit| all.iter().filter(|checked| checked.exit() == exit).count());
        if self.format == Format::Json {
            let summary = json!({
                "files": all.len(),
                "locks": locks,
                "ok": agree,
                "diverged": diverged,
                "errors": unreadable,
                "passed_over": passed_over,
                "replays": all.iter().map(Checked::to_json).collect::<Vec<_>>(),
            });
            return console.print(format_args!("{summary:#}\n"));
        }
        let files = counted(all.len(), "file");
        let others = if passed_over.is_empty() {
            String::new()
        } else {
            format!("; {} passed over", passed_over.len())
        };
        console.print(format_args!(
            "{files}, {locks} locks compared: {agree} ok, {diverged} diverged, {unreadable} unreadable{others}\n"
        ))
    }
}
