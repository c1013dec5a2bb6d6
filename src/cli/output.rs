//! Where a result goes, and what is said of it.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use bottomwell_document::{Error, PathText, Result};
use bottomwell_lab::{Harness, Job, Journal, Proposed, RunCache, Search, Source};
use bottomwell_report::{REPORT_FILE, checks_as_cases, report_html, summary_markdown, summary_text};
use bottomwell_results::{Draft, Manifest, Outcome};
use clap::{Args, ValueEnum};
use serde_json::Value as Json;

use super::{
    command_line::CommandLine,
    console::Console,
    gate::{FileKind, Gate},
    junit,
};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    /// Markdown, for a pull request
    Md,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    /// The folder for the result. It replaces an earlier result there, and touches nothing else
    #[arg(long, value_name = "DIR", default_value = "out")]
    pub(super) out: PathBuf,
    /// How to print the summary
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: Format,
    /// Also write the checks as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
}

/// A result whose outputs have passed the gate.
pub(super) struct Output<'a> {
    flags: &'a OutputFlags,
    console: &'a Console,
    pub(super) draft: Draft,
    /// The job's manifest before any play.
    manifest: Manifest,
    /// The command that the result will say made it.
    pub(super) command: CommandLine,
    started: Instant,
}

/// A result that has been committed.
pub(super) struct Written<'a> {
    flags: &'a OutputFlags,
    console: &'a Console,
    pub(super) outcome: Outcome,
}

impl OutputFlags {
    /// Makes a command play what a search has proposed, into a folder within the search's own.
    pub(super) fn follow_up<P: Proposed>(&self, command: CommandLine, found: &P) -> CommandLine {
        // The proposal may well lie over a tweak, of which --strict would complain.
        let mut command =
            command.without(&["--out", "--format", "--junit", "--open", "--resume", "--strict"]);
        if !found.proposal().plan.changes.is_empty() {
            command = command.with("--balance", &self.out.join(P::FILE).as_text());
        }
        // No experiment can have this name, so it never meets a folder of the result.
        command.with("--out", &self.out.join(P::FILE.replace(".toml", "~run")).as_text())
    }

    /// Checks every output of a job, whose result will also have `other_files`.
    pub(super) fn open<'a>(
        &'a self,
        job: &Job,
        mut gate: Gate,
        other_files: &[&str],
        console: &'a Console,
    ) -> Result<Output<'a>> {
        if let Some(path) = &self.junit {
            gate.file(path, FileKind::Junit)?;
        }
        let manifest = job.manifest();
        let draft = gate.result(&self.out, job, &manifest, other_files)?;
        if let Some(path) = &self.junit {
            junit::record_start(path)?;
        }
        let command = CommandLine::own().without(&["--resume"]);
        Ok(Output { flags: self, console, draft, manifest, command, started: Instant::now() })
    }
}

/// Runs a search under a progress bar.
pub(super) fn run_search<S: Search>(
    search: S,
    source: &mut dyn Source,
    console: &Console,
) -> Result<S::Found> {
    let bar = console.progress(search.steps(), S::STEPS);
    search.run(&mut Harness { source, progress: &|done| bar.set_position(done) })
}

impl<'a> Output<'a> {
    /// Does some work with a source that can be resumed. `settings` are whatever decides its games
    /// besides the manifest.
    pub(super) fn journalled<T>(
        mut self,
        settings: Vec<String>,
        resume: bool,
        cache: RunCache,
        work: impl FnOnce(Self, &mut dyn Source) -> Result<T>,
    ) -> Result<T> {
        let manifest = Manifest { command: self.command.0.clone(), ..std::mem::take(&mut self.manifest) };
        let mut journal = Journal::open(&self.draft, manifest, settings, resume, cache)?;
        if let Some(command) = journal.resumed_from() {
            self.console.note(format_args!("resuming the run in {}", self.flags.out.as_text()));
            self.command = CommandLine(command.into());
        }
        let done = work(self, &mut journal);
        journal.close(done.is_ok());
        done
    }

    /// Runs a job, and commits its result.
    pub(super) fn write(self, job: &Job, source: &mut dyn Source) -> Result<Written<'a>> {
        self.write_with(job, source, |_, _| Ok(()))
    }

    /// Runs a search for balance values, and commits its files beside the result that confirms them.
    pub(super) fn search<S: Search<Found: Proposed>>(
        self,
        search: S,
        resume: bool,
    ) -> Result<(S::Found, Written<'a>)> {
        self.journalled(search.settings(), resume, RunCache::for_many_jobs(), |output, source| {
            let found = run_search(search, source, output.console)?;
            let (mut confirming, _) = Job::new(&found.proposal().plan, None)?;
            confirming.choose_counts(source)?;
            let written = output.write_with(&confirming, source, |outcome, draft| {
                draft.write_proposal(S::Found::FILE, found.proposal().toml.as_bytes())?;
                draft.write(S::Found::TABLE, found.complete(outcome).bytes())
            })?;
            Ok((found, written))
        })
    }

    /// Runs a job, and commits its result with more files that are made from what it came to.
    fn write_with(
        mut self,
        job: &Job,
        source: &mut dyn Source,
        write_more: impl FnOnce(&mut Outcome, &mut Draft) -> Result<()>,
    ) -> Result<Written<'a>> {
        let bar = self.console.progress(job.work(), "runs");
        let finished = job.write(source, &mut self.draft, &|runs| bar.set_position(runs))?;
        drop(bar);
        self.console.remark(&finished.remarks)?;

        let mut outcome = finished.outcome;
        outcome.manifest.command = self.command.0;
        write_more(&mut outcome, &mut self.draft)?;
        self.draft.write(REPORT_FILE, report_html(&outcome)?.as_bytes())?;
        self.draft.commit(&outcome.manifest)?;
        if let Some(path) = &self.flags.junit {
            junit::write(path, &outcome.manifest.title, &checks_as_cases(&outcome, self.started.elapsed()))?;
        }
        Ok(Written { flags: self.flags, console: self.console, outcome })
    }
}

impl Written<'_> {
    /// Prints the summary, and says where the rest is.
    pub(super) fn sum_up(&self) -> Result<()> {
        self.sum_up_with("", [])
    }

    /// Prints the summary with some more `text` after it or, as JSON, some more `fields` in it.
    pub(super) fn sum_up_with<const N: usize>(&self, text: &str, fields: [(&str, Json); N]) -> Result<()> {
        match self.flags.format {
            Format::Text => self.console.print(summary_text(&self.outcome) + text)?,
            Format::Md => self.console.print(summary_markdown(&self.outcome) + &indented(text))?,
            Format::Json => {
                let mut summary = self.outcome.to_json();
                for (name, value) in fields {
                    summary[name] = value;
                }
                self.console.print(format_args!("{summary:#}\n"))?;
            }
        }
        let out = &self.flags.out;
        let report = out.join(REPORT_FILE);
        self.console.note(format_args!(
            "tables are in {}; the report is {}",
            out.as_text(),
            report.as_text()
        ));
        if self.flags.open { open_page(&report) } else { Ok(()) }
    }
}

pub(super) fn open_page(path: &Path) -> Result<()> {
    std::path::absolute(path)
        .and_then(open::that_detached)
        .map_err(|cause| Error::io("open a browser for", path, cause))
}

/// Text as a block of Markdown that is shown as it is.
fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}
