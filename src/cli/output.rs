//! Where a result goes, and what is said of it.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use bottomwell_document::{Error, PathText, Result, write_atomically};
use bottomwell_lab::{
    BalanceSearch, Harness, Job, Journal, JournalStart, NamedFactory, Proposal, RunCache, Source,
};
use bottomwell_report::{REPORT_FILE, checks_as_cases, summary_json, summary_markdown, summary_text};
use bottomwell_results::{Draft, Manifest, Outcome};
use clap::{Args, ValueEnum};
use parking_lot::Mutex;
use serde_json::Value as Json;

use super::{
    command_line::CommandLine,
    console::Console,
    exit::Exit,
    gate::{FileKind, Gate},
    junit,
};
use crate::result_folder;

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
    /// The folder for the result
    ///
    /// It replaces an earlier result there, and touches nothing else
    #[arg(long, value_name = "DIR", default_value = "out")]
    pub(super) out: PathBuf,
    /// How to print the summary
    #[arg(long, value_enum, default_value = "text", hide_short_help = true)]
    pub(super) format: Format,
    /// Also write the checks as JUnit XML
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    junit: Option<PathBuf>,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
}

/// A result whose outputs have passed the gate.
pub(super) struct Output<'a> {
    flags: &'a OutputFlags,
    console: &'a Console,
    draft: Draft,
    /// The job's manifest before any play.
    manifest: Manifest,
    externals: Vec<NamedFactory>,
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
    /// Those of a command that only has `--out` and `--open`.
    pub(super) fn plain(out: PathBuf, open: bool) -> Self {
        Self { out, format: Format::Text, junit: None, open }
    }

    /// Makes a command play what a search has proposed, into a folder within the search's own.
    pub(super) fn follow_up<S: BalanceSearch>(
        &self,
        command: CommandLine,
        proposal: &Proposal,
    ) -> CommandLine {
        // The proposal may well lie over a tweak, of which --strict would complain.
        let mut command =
            command.without(&["--out", "--format", "--junit", "--open", "--resume", "--strict"]);
        if !proposal.plan.changes.is_empty() {
            command = command.with("--balance", &self.out.join(S::FILE).as_text());
        }
        // No experiment can have this name, so it never meets a folder of the result.
        command.with("--out", &self.out.join(S::FILE.replace(".toml", "~run")).as_text())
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
        let draft = gate.result(&self.out, job, other_files)?;
        if let Some(path) = &self.junit {
            junit::record_start(path)?;
        }
        let command = CommandLine::own().without(&["--resume"]);
        Ok(Output {
            flags: self,
            console,
            draft,
            manifest,
            externals: job.externals().cloned().collect(),
            command,
            started: Instant::now(),
        })
    }
}

impl<'a> Output<'a> {
    /// Plays a job in a way that can be resumed, and commits its result with whatever `complete` adds.
    pub(super) fn play(
        self,
        mut job: Job,
        resume: bool,
        complete: impl FnOnce(&mut Outcome),
    ) -> Result<Written<'a>> {
        self.journalled(&job.settings(), resume, RunCache::for_one_job(), |output, harness| {
            output.console.remark(&job.choose_counts(harness)?)?;
            output.write(&job, harness, complete)
        })
    }

    /// Runs a search for balance values, and commits its files beside the result that confirms them.
    pub(super) fn search<S: BalanceSearch>(self, search: S, resume: bool) -> Result<(Proposal, Written<'a>)> {
        self.journalled(&search.settings(), resume, RunCache::for_many_jobs(), |mut output, harness| {
            let proposal = search.run(harness)?;
            let (mut confirming, _) = Job::new(&proposal.plan, None)?;
            confirming.choose_counts(harness)?;
            output.draft.write_proposal(S::FILE, proposal.toml.as_bytes())?;
            let written = output.write(&confirming, harness, &proposal.complete)?;
            Ok((proposal, written))
        })
    }

    /// Runs a job on the runs of a source, and commits its result with whatever `complete` adds.
    pub(super) fn read(
        self,
        job: &Job,
        source: impl Source + 'static,
        complete: impl FnOnce(&mut Outcome),
    ) -> Result<Written<'a>> {
        let (progress, source) = (self.console.progress(), Mutex::new(source));
        self.write(job, &Harness::new(RunCache::for_one_job(), &progress).reading(&source), complete)
    }

    /// Does some work that can be resumed. `settings` are whatever decides its games besides the manifest.
    fn journalled<T>(
        mut self,
        settings: &[String],
        resume: bool,
        cache: RunCache,
        work: impl FnOnce(Self, &Harness<'_>) -> Result<T>,
    ) -> Result<T> {
        self.manifest.command.clone_from(&self.command.0);
        let journal = Journal::open(&self.draft, &self.manifest, settings, resume)?;
        let (console, out) = (self.console, self.flags.out.as_text());
        match journal.start {
            JournalStart::Begun => {}
            JournalStart::Resumed => console.note(format_args!("resuming the run in {out}")),
            JournalStart::Restarted => console.note(format_args!(
                "starting the run in {out} afresh: an outside player may have changed, so only --resume keeps its games"
            )),
        }
        let (progress, journal) = (console.progress(), Mutex::new(journal));
        let externals = std::mem::take(&mut self.externals);
        let done = work(self, &Harness::new(cache, &progress).reading(&journal));
        // Games that were refused as not an outside player's own must not come back by resuming.
        let is_worth_keeping = done.is_err() && externals.iter().all(|it| it.factory.warning().is_ok());
        if journal.into_inner().close(is_worth_keeping) {
            console.note(format_args!("what was played is kept in {out}; once the error below is mended, --resume goes on from there"));
        }
        done
    }

    fn write(
        mut self,
        job: &Job,
        harness: &Harness<'_>,
        complete: impl FnOnce(&mut Outcome),
    ) -> Result<Written<'a>> {
        let finished = job.write(harness, &mut self.draft)?;
        self.console.remark(&finished.remarks)?;

        let mut outcome = finished.outcome;
        outcome.manifest.command = self.command.0;
        complete(&mut outcome);
        result_folder::commit(self.draft, &mut outcome)?;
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
            Format::Text => self.console.print(summary_text(&self.outcome)? + text)?,
            Format::Md => self.console.print(summary_markdown(&self.outcome)? + &indented(text))?,
            Format::Json => {
                let mut summary = summary_json(&self.outcome)?;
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

/// Writes a page that has passed the gate, says where it is, and opens it if that is wanted. `what` is its name.
pub(super) fn publish_page(
    what: &str,
    path: &Path,
    html: &str,
    open: bool,
    console: &Console,
) -> Result<Exit> {
    write_atomically(path, html.as_bytes())?;
    console.note(format_args!("the {what} is {}", path.as_text()));
    if open {
        open_page(path)?;
    }
    Ok(Exit::Success)
}

fn open_page(path: &Path) -> Result<()> {
    std::path::absolute(path)
        .and_then(open::that_detached)
        .map_err(|cause| Error::io("open a browser for", path, cause))
}

/// Text as a block of Markdown that is shown as it is.
fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}
