//! What the commands that play many games have in common: resolve, check the outputs, play, sum up.

use bottomwell_document::{Result, printable};
use bottomwell_lab::{Experiment, Harness, Job, Keep, Plan, Spec, parse_shard};
use bottomwell_report::plain;
use bottomwell_results::Shard;
use clap::Args;
use serde_json::json;

use super::{
    console::Console,
    exit::Exit,
    flags::{CareerFlags, SampleFlags, VariantFlags},
    gate::Gate,
    output::{Format, OutputFlags},
};

#[derive(Args)]
pub(super) struct Simulation {
    #[command(flatten)]
    variants: VariantFlags,
    #[command(flatten)]
    pub(super) sample: SampleFlags,
    /// Play only part I of N, such as 1/4. `merge` joins the parts
    #[arg(long, value_name = "I/N", value_parser = parse_shard, help_heading = "Sample", hide_short_help = true)]
    shard: Option<Shard>,
    /// Also play weaker and stronger players, and give the range of each headline and check
    #[arg(long, help_heading = "Sample", hide_short_help = true)]
    robustness: bool,
    /// List the variants and estimate the time, but write nothing
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    dry_run: bool,
    /// Save replays beside the tables: all, the best:N or worst:N by money, or those with one ending, such as block_out
    #[arg(long, value_name = "WHICH", help_heading = "Output", hide_short_help = true)]
    keep_replays: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Simulation {
    /// Lays the flags over a plan and runs it.
    pub(super) fn run(&self, mut plan: Plan, career: &CareerFlags, console: &Console) -> Result<Exit> {
        let keep: Option<Keep> = self.keep_replays.as_deref().map(str::parse).transpose()?;
        // If no experiment can keep replays, each is asked to, and refuses.
        let can_any_keep = plan.specs.iter().any(Spec::lists_games);
        for spec in plan.specs.iter_mut().filter(|spec| spec.lists_games() || !can_any_keep) {
            spec.keep_replays = keep.or(spec.keep_replays);
        }
        plan.specs.iter_mut().for_each(|spec| spec.robustness |= self.robustness);
        self.variants.apply_to_plan(&mut plan)?;
        self.sample.apply(career, &mut plan, console)?;
        let mut job = resolve(&plan, self.shard, console)?;
        if self.dry_run {
            console.remark(&job.choose_counts(&Harness::default())?)?;
            return describe(&job, self.output.format, console).map(|()| Exit::Success);
        }

        let output = self.output.open(&job, Gate::reading(plan.inputs()), &[], console)?;
        let written = output.play(job, self.sample.resume, |_| ())?;
        written.sum_up()?;
        Ok(Exit::passed(written.outcome.passed()))
    }
}

/// Resolves a plan, says which data it uses, and warns of what looks unmeant.
pub(super) fn resolve(plan: &Plan, shard: Option<Shard>, console: &Console) -> Result<Job> {
    let (job, remarks) = Job::new(plan, shard)?;
    console.note_data(job.sources());
    console.remark(&remarks)?;
    Ok(job)
}

fn describe(job: &Job, format: Format, console: &Console) -> Result<()> {
    let runs = job.runs();
    let checks = job.checks().len();
    let seconds = job.estimate()?.as_secs_f64();
    if format == Format::Json {
        let entry = |it: &Experiment| {
            let labels: Vec<_> = it.variants.iter().map(|variant| &variant.label).collect();
            json!({ "name": it.name, "size": it.size(), "variants": labels })
        };
        let experiments: Vec<_> = job.experiments().map(entry).collect();
        let summary = json!({ "experiments": experiments, "runs": runs, "checks": checks, "estimated_seconds": seconds });
        return console.print(format_args!("{summary:#}\n"));
    }
    for experiment in job.experiments() {
        let name = if experiment.name.is_empty() { String::new() } else { format!("{}: ", experiment.name) };
        let labels: String =
            experiment.variants.iter().map(|it| format!("  {}\n", printable(&it.label))).collect();
        console.print(format_args!("{name}{}\n{labels}", experiment.size()))?;
    }
    let time = if seconds < 120.0 {
        format!("{:.1} s", seconds.max(0.1))
    } else {
        format!("{} min", plain((seconds / 60.0).round()))
    };
    let or_less = if job.shares_runs() { ", or less if variants have games in common" } else { "" };
    let settling = if job.settles() { "; settling may play fewer runs, or more" } else { "" };
    console.print(format_args!(
        "{} runs and {checks} checks, in about {time}{or_less}{settling}\n",
        plain(runs as f64)
    ))
}
