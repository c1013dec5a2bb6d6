//! `bottomwell tune`.

use std::path::PathBuf;

use bottomwell_document::Result;
use bottomwell_lab::{Job, Plan, tune};
use bottomwell_results::Draft;
use clap::Args;

use crate::{
    Exit,
    built_in::built_in,
    console::Console,
    flags::{CareerFlags, Format, SampleFlags, VariantFlags},
    simulate::{OutputFlags, resolve},
};

#[derive(Args)]
#[command(after_help = "It writes tuned.toml and trials.csv, beside the plan's result with the change made.

Examples:
  bottomwell tune plans/pacing.toml
  bottomwell run plans/pacing.toml --balance out/tuned.toml --out check")]
pub(crate) struct Tune {
    /// A plan with checks and a `tune` table of keys and ranges
    plan: PathBuf,
    /// The most candidates to try
    #[arg(long, value_name = "N", default_value = "150", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    trials: u32,
    #[command(flatten)]
    variants: VariantFlags,
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    career: CareerFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Tune {
    pub(crate) fn run(self, console: &Console) -> Result<Exit> {
        let mut plan = Plan::load(&self.plan)?;
        for spec in &mut plan.specs {
            self.variants.apply(spec)?;
            self.sample.apply(&self.career, spec)?;
        }
        let (job, built_in) = (resolve(&plan, None, console)?, built_in());
        let mut draft = Draft::begin(&self.output.out)?;
        let bar = console.progress(self.trials.into(), "trials at most");
        let tuned = tune(&plan, &job, &built_in, self.trials as usize, &|trials| bar.inc(trials))?;
        drop(bar);
        draft.write("tuned.toml", tuned.toml.as_bytes())?;
        draft.write("trials.csv", tuned.trials.bytes())?;
        let (results, passed) =
            self.output.write(&Job::new(&tuned.plan, &built_in, None)?, draft, &[], console)?;
        self.output.sum_up(&results, console)?;
        if self.output.format == Format::Text {
            console.print(format_args!("\n{}\n", tuned.account))?;
        }
        console.note(format_args!("the change is in {}", self.output.out.join("tuned.toml").display()));
        Ok(Exit::passed(tuned.met && passed))
    }
}
