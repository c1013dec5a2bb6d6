//! `bottomwell replay verify`.

use std::path::PathBuf;

use bottomwell_document::{Result, counted, printable};
use bottomwell_lab::Rebalance;
use bottomwell_people::{Contents, Inbox, PassedOver, Wanted};
use clap::Args;
use rayon::prelude::*;
use serde_json::json;

use super::checked::{Checked, Checker, Status, Today};
use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{DataFlags, Format, load},
    gate::{FileKind, Gate},
    junit, wildcards,
};

#[derive(Args)]
#[command(after_help = "Examples:
  bottomwell replay verify replays --junit replays.xml
  bottomwell replay verify replays/default --current")]
pub(crate) struct Verify {
    /// Replays, careers and zip files of them, or folders to search for those
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Play replays under today's balance, and name the keys that differ; a career must be of that balance. Any data flag implies it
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
        let today = || {
            Ok(Today {
                balance: load(&stack, console)?,
                rebalance: Rebalance::replacing(&stack)?.without_own_effects(),
            })
        };
        let today: Result<_> = is_current.then(today).transpose();
        let (all, passed_over) = self.check_all(&Checker { today: today?, sync_test: self.sync_test });
        console.tell_of_files(&passed_over.notes(), &passed_over.warnings())?;
        self.print(&all, &passed_over.names(), console)?;
        if let Some(path) = &self.junit {
            junit::write(path, "replay verify", &all.iter().map(Checked::to_case).collect::<Vec<_>>())?;
        }
        Ok(all.iter().map(Checked::exit).max_by_key(|exit| exit.code()).unwrap_or(Exit::Success))
    }

    fn check_all(&self, checker: &Checker) -> (Vec<Checked>, PassedOver) {
        let (mut all, mut passed_over) = (Vec::new(), PassedOver::default());
        let check_file = |file: &PathBuf| {
            let contents = Contents::of(file, Wanted::Recordings);
            let each = contents.recordings().map(|(name, recording)| checker.check(name, recording));
            (each.collect::<Vec<_>>(), contents.passed_over)
        };
        for path in &self.paths {
            match Inbox::find(std::slice::from_ref(path), Wanted::Recordings) {
                Ok(inbox) => {
                    passed_over.append(inbox.passed_over);
                    for (checked, others) in inbox.files.par_iter().map(check_file).collect::<Vec<_>>() {
                        all.extend(checked);
                        passed_over.append(others);
                    }
                }
                Err(error) => all.push(Checked::unreadable(path, error)),
            }
        }
        (all, passed_over)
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
