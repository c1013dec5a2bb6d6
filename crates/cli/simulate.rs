//! What the commands that play many games have in common: resolve, play, write, sum up.

use std::path::{Path, PathBuf};

use bottomwell_document::{Error, Result, printable, write_atomically};
use bottomwell_lab::{Job, Plan, parse_shard};
use bottomwell_report::{
    REPORT_FILE, checks_as_cases, junit, plain, report_html, summary_json, summary_text,
};
use bottomwell_results::{Draft, Manifest, Results, Shard};
use clap::Args;

use crate::{
    Exit,
    built_in::built_in,
    console::Console,
    flags::{CareerFlags, Format, SampleFlags, VariantFlags},
};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputFlags {
    /// The folder for the result. It replaces an earlier result there, and touches nothing else
    #[arg(long, value_name = "DIR", default_value = "out")]
    pub(crate) out: PathBuf,
    /// How to print the summary
    #[arg(long, value_enum, default_value = "text")]
    pub(crate) format: Format,
    /// Also write the checks as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
}

#[derive(Args)]
pub(crate) struct Simulation {
    #[command(flatten)]
    variants: VariantFlags,
    #[command(flatten)]
    pub(crate) sample: SampleFlags,
    /// Play only part I of N, from 1, for `merge` to join
    #[arg(long, value_name = "I/N", value_parser = parse_shard, help_heading = "Sample")]
    shard: Option<Shard>,
    /// List the variants and estimate the time, but write nothing
    #[arg(long, help_heading = "Output")]
    dry_run: bool,
    /// Save replays beside the tables: all, best:N, worst:N (by money), or a way to end
    #[arg(long, value_name = "WHICH", help_heading = "Output")]
    keep_replays: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Simulation {
    /// Lays the flags over a plan and runs it.
    pub(crate) fn run(&self, mut plan: Plan, career: &CareerFlags, console: &Console) -> Result<Exit> {
        for spec in &mut plan.specs {
            self.variants.apply(spec)?;
            self.sample.apply(career, spec)?;
            spec.keep_replays = self.keep_replays.clone().or(spec.keep_replays.take());
        }
        let job = resolve(&plan, self.shard, console)?;
        if self.dry_run {
            return describe(&job, self.output.format, console).map(|()| Exit::Success);
        }
        let (results, passed) = self.output.write(&job, Draft::begin(&self.output.out)?, &[], console)?;
        self.output.sum_up(&results, console).map(|()| Exit::passed(passed))
    }
}

/// Resolves a plan, says which data it uses, and warns of what looks unmeant.
pub(crate) fn resolve(plan: &Plan, shard: Option<Shard>, console: &Console) -> Result<Job> {
    let job = Job::new(plan, &built_in(), shard)?;
    console.note_data(job.sources());
    console.warn(&job.doubts).map(|()| job)
}

fn describe(job: &Job, format: Format, console: &Console) -> Result<()> {
    let (runs, seconds, checks) = (job.runs()?, job.estimate()?.as_secs_f64(), job.check_count());
    let labels = |experiment: &bottomwell_lab::Experiment| {
        experiment.variants.iter().map(|it| it.label.clone()).collect::<Vec<_>>()
    };
    if format == Format::Json {
        let experiments = job
            .experiments
            .iter()
            .map(|it| serde_json::json!({ "name": it.name, "size": it.size(), "variants": labels(it) }));
        let summary = serde_json::json!({ "experiments": experiments.collect::<Vec<_>>(), "runs": runs, "checks": checks, "estimated_seconds": seconds });
        return console.print(format_args!("{summary:#}\n"));
    }
    for experiment in &job.experiments {
        let variants: String =
            labels(experiment).iter().map(|label| format!("  {}\n", printable(label))).collect();
        let name = if experiment.name.is_empty() { String::new() } else { format!("{}: ", experiment.name) };
        console.print(format_args!("{name}{}\n{variants}", experiment.size()))?;
    }
    let time = if seconds < 120.0 {
        format!("{:.1} s", seconds.max(0.1))
    } else {
        format!("{} min", plain((seconds / 60.0).round()))
    };
    console.print(format_args!("{} runs and {checks} checks, in about {time}\n", plain(runs as f64)))
}

impl OutputFlags {
    /// Plays a job, or merges its shards, and commits the result. Says whether its checks passed.
    pub(crate) fn write(
        &self,
        job: &Job,
        mut draft: Draft,
        shards: &[Results],
        console: &Console,
    ) -> Result<(Results, bool)> {
        let bar = console.progress(job.runs()?, "runs");
        let outcome = job.run(&mut draft, shards, &|runs| bar.inc(runs))?;
        drop(bar);
        console.warn(&outcome.doubts)?;
        let command = shards.first().map_or_else(own_command, |shard| without_shard(&shard.manifest.command));
        let manifest = Manifest { command, ..outcome.manifest };
        let page = report_html(&draft.view(&manifest))?;
        draft.write(REPORT_FILE, page.as_bytes())?;
        Ok((draft.commit(manifest)?, outcome.passed))
    }

    pub(crate) fn sum_up(&self, results: &Results, console: &Console) -> Result<()> {
        match self.format {
            Format::Text => console.print(summary_text(results)?)?,
            Format::Json => console.print(format_args!("{:#}\n", summary_json(results)?))?,
        }
        if let Some(path) = self.junit.as_ref().filter(|_| results.manifest.shard.is_none()) {
            write_atomically(path, junit(&results.manifest.title, &checks_as_cases(results)?).as_bytes())?;
        }
        let report = self.out.join(REPORT_FILE);
        console.note(format_args!(
            "tables are in {}; the report is {}",
            self.out.display(),
            report.display()
        ));
        if self.open { open_page(&report) } else { Ok(()) }
    }
}

pub(crate) fn open_page(path: &Path) -> Result<()> {
    std::path::absolute(path)
        .and_then(open::that_detached)
        .map_err(|cause| Error::io("open a browser for", path, cause))
}

fn own_command() -> Vec<String> {
    ["bottomwell".into()]
        .into_iter()
        .chain(std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()))
        .collect()
}

/// The command that would have made the whole result at once.
fn without_shard(command: &[String]) -> Vec<String> {
    let own = |word: &str| ["--shard", "--out"].contains(&word);
    let dropped = |&(i, word): &(usize, &String)| {
        own(word.split('=').next().unwrap_or(word)) || (i > 0 && own(&command[i - 1]))
    };
    command.iter().enumerate().filter(|word| !dropped(word)).map(|(_, word)| word.clone()).collect()
}
