//! `bottomwell replay verify`.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use bottomwell_document::{Error, Result, printable};
use bottomwell_lab::{Rebalance, Start};
use bottomwell_playtest::replay_files;
use bottomwell_replay::{Change, Divergence, Replay, VerifyError, setup_changes};
use bottomwell_report::{Case, CaseOutcome};
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{DataFlags, Format, load},
    gate::{FileKind, Gate},
    junit,
};

#[derive(Args)]
#[command(after_help = "Examples:
  bottomwell replay verify replays --junit replays.xml
  bottomwell replay verify replays/default --current")]
pub(crate) struct Verify {
    /// Replay files, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Play them under today's balance, and name the keys that differ; any data flag implies it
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

enum Status {
    /// With the number of locks compared.
    Agrees(u64),
    Diverged(Box<Divergence>),
    Unreadable(Error),
}

struct Checked {
    name: String,
    /// How today's balance differs from the replay's own.
    changes: Vec<Change>,
    status: Status,
    time: Duration,
}

#[derive(Default)]
struct Counts {
    locks: u64,
    agree: usize,
    diverged: usize,
    unreadable: usize,
}

impl Counts {
    fn of(all: &[Checked]) -> Self {
        let mut counts = Self::default();
        for checked in all {
            counts.locks += checked.locks();
            match checked.status {
                Status::Agrees(_) => counts.agree += 1,
                Status::Diverged(_) => counts.diverged += 1,
                Status::Unreadable(_) => counts.unreadable += 1,
            }
        }
        counts
    }
}

impl Verify {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let stack = self.data.stack()?;
        if let Some(path) = &self.junit {
            Gate::reading(self.paths.iter().map(PathBuf::as_path).chain(stack.paths()))
                .file(path, FileKind::Junit)?;
            junit::record_start(path)?;
        }
        let is_current = self.current || !self.data.is_empty();
        let today = is_current
            .then(|| load(&stack, console).and_then(|_| Rebalance::replacing(&stack)))
            .transpose()?;
        let all = self.check_all(today.as_ref());
        let counts = Counts::of(&all);
        self.print(&all, &counts, console)?;
        if let Some(path) = &self.junit {
            junit::write(path, "replay verify", &all.iter().map(Checked::to_case).collect::<Vec<_>>())?;
        }
        Ok(if counts.unreadable > 0 { Exit::BadInput } else { Exit::passed(counts.diverged == 0) })
    }

    fn check_all(&self, today: Option<&Rebalance>) -> Vec<Checked> {
        let mut all = Vec::new();
        for path in &self.paths {
            match replay_files(std::slice::from_ref(path)) {
                Ok(files) => all.par_extend(files.par_iter().map(|file| self.check(file, today))),
                Err(error) => all.push(Checked {
                    name: path.display().to_string(),
                    changes: Vec::new(),
                    status: Status::Unreadable(error),
                    time: Duration::ZERO,
                }),
            }
        }
        all
    }

    fn print(&self, all: &[Checked], counts: &Counts, console: &Console) -> Result<()> {
        for checked in all {
            match (&checked.status, self.format) {
                (Status::Unreadable(error), _) => console.error(error),
                (Status::Agrees(_), _) if checked.changes.is_empty() => {}
                (_, Format::Text) => {
                    console.print(format_args!("{}: {}\n", printable(&checked.name), checked.account()))?
                }
                (_, Format::Json) => {}
            }
        }
        let Counts { locks, agree, diverged, unreadable } = counts;
        if self.format == Format::Json {
            let summary = json!({
                "files": all.len(),
                "locks": locks,
                "ok": agree,
                "diverged": diverged,
                "errors": unreadable,
                "replays": all.iter().map(Checked::to_json).collect::<Vec<_>>(),
            });
            return console.print(format_args!("{summary:#}\n"));
        }
        let files = format!("{} {}", all.len(), if all.len() == 1 { "file" } else { "files" });
        console.print(format_args!(
            "{files}, {locks} locks compared: {agree} ok, {diverged} diverged, {unreadable} unreadable\n"
        ))
    }

    fn check(&self, path: &Path, today: Option<&Rebalance>) -> Checked {
        let started = Instant::now();
        let name = path.display().to_string();
        let mut changes = Vec::new();
        let verdict = Replay::load(path).map_err(Error::from).and_then(|mut replay| {
            if let Some(today) = today {
                let setup = today.setup(replay.setup(), Start::default())?;
                changes = setup_changes(replay.setup(), &setup);
                replay = replay.under(setup);
            }
            Ok(replay
                .verify()
                .and_then(|locks| if self.sync_test { replay.sync_test().map(|_| locks) } else { Ok(locks) }))
        });
        let status = match verdict {
            Ok(Ok(locks)) => Status::Agrees(locks),
            Ok(Err(VerifyError::Diverged(divergence))) => Status::Diverged(divergence),
            Ok(Err(other)) => Status::Unreadable(Error::new(format!("{name}: {other}"))),
            Err(error) => Status::Unreadable(error),
        };
        Checked { name, changes, status, time: started.elapsed() }
    }
}

impl Checked {
    fn status_name(&self) -> &'static str {
        match self.status {
            Status::Agrees(_) => "ok",
            Status::Diverged(_) => "diverged",
            Status::Unreadable(_) => "error",
        }
    }

    fn locks(&self) -> u64 {
        match &self.status {
            Status::Agrees(locks) => *locks,
            Status::Diverged(divergence) => divergence.compared,
            Status::Unreadable(_) => 0,
        }
    }

    fn account(&self) -> String {
        let changes: String =
            self.changes.iter().map(|change| format!("\n  today's balance differs at {change}")).collect();
        match &self.status {
            Status::Agrees(_) => format!("plays the same{changes}"),
            Status::Diverged(divergence) => format!("{divergence}{changes}"),
            Status::Unreadable(error) => error.to_string(),
        }
    }

    fn to_json(&self) -> Json {
        let changes: Vec<_> = self
            .changes
            .iter()
            .map(|it| json!({ "key": it.key, "recorded": it.before, "current": it.after }))
            .collect();
        let mut entry = json!({
            "path": self.name,
            "status": self.status_name(),
            "locks": self.locks(),
            "changed_keys": changes,
        });
        match &self.status {
            Status::Agrees(_) => {}
            Status::Diverged(it) => {
                let fields: Vec<_> = it
                    .mismatches
                    .iter()
                    .map(|it| json!({ "field": it.field, "recorded": it.recorded, "played": it.played }))
                    .collect();
                entry["divergence"] = json!({
                    "lock": it.lock,
                    "time_ms": it.time_ms,
                    "fields": fields,
                    "board": it.board,
                    "recorded_board": it.recorded_board,
                });
            }
            Status::Unreadable(error) => entry["error"] = error.to_string().into(),
        }
        entry
    }

    fn to_case(&self) -> Case {
        let outcome = match self.status {
            Status::Agrees(_) => CaseOutcome::Passed,
            Status::Diverged(_) => CaseOutcome::Failed(self.account()),
            Status::Unreadable(_) => CaseOutcome::Broken(self.account()),
        };
        Case { name: self.name.clone(), outcome, time: self.time }
    }
}
