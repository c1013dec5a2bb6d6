//! The file of `--junit`. Whatever becomes of a command, it never leaves an earlier pass standing.

use std::{fmt::Display, path::Path, time::Duration};

use bottomwell_document::{Result, write_atomically};
use bottomwell_report::{Case, CaseOutcome, junit};

use super::{command_line::CommandLine, gate::FileKind};

pub(super) fn write(path: &Path, title: &str, cases: &[Case]) -> Result<()> {
    write_atomically(path, junit(title, cases).as_bytes())
}

fn write_broken(path: &Path, why: String) -> Result<()> {
    write(path, "bottomwell", &[Case::of_the_run(CaseOutcome::Broken(why), Duration::ZERO)])
}

/// For the start of the work, in case it is killed.
pub(super) fn record_start(path: &Path) -> Result<()> {
    if path.is_file() { write_broken(path, "the run did not finish".into()) } else { Ok(()) }
}

/// For a command that has failed, perhaps before its flags or its outputs could be checked. So only
/// what is plainly meant for JUnit is written.
pub(super) fn record_failure(error: &impl Display) {
    let command = CommandLine::own();
    let Some(path) = command.value_of("--junit").map(Path::new) else { return };
    let is_meant = if path.exists() {
        path.is_file() && FileKind::Junit.is_kind_of(path)
    } else {
        path.extension().is_some_and(|it| it == "xml")
    };
    if is_meant && !command.0.iter().any(|word| word == "--dry-run") {
        // The command's own error is the one to report.
        let _ = write_broken(path, format!("the run failed: {error}"));
    }
}
