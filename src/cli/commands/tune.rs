//! `bottomwell tune`.

use std::path::PathBuf;

use bottomwell_document::Result;
use bottomwell_lab::{Job, Plan, Tuned, Tuning};
use clap::{Args, value_parser};
use serde_json::json;

use crate::{
    built_in::built_in,
    cli::{
        Exit,
        command_line::CommandLine,
        console::Console,
        flags::{CareerFlags, SampleFlags, VariantFlags},
        gate::Gate,
        output::OutputFlags,
        simulate::resolve,
    },
};

const TUNED: &str = "tuned.toml";
const TRIALS: &str = "trials.csv";

#[derive(Args)]
#[command(after_help = "\
It writes tuned.toml and trials.csv, beside the plan's result with the change made. Its last line is the
`run` command that repeats the plan with the change, over the same data.

Examples:
  bottomwell tune plans/pacing.toml")]
pub(crate) struct Tune {
    /// A plan with checks and a `tune` table of keys and ranges
    plan: PathBuf,
    /// The most candidates to try [default: 150, or 600 for more than 6 keys]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    trials: Option<u32>,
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
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let mut plan = Plan::load(&self.plan)?;
        self.variants.apply_to_plan(&mut plan)?;
        self.sample.apply(&self.career, &mut plan, console)?;
        let job = resolve(&plan, None, console)?;
        let built_in = built_in();
        let tuning = Tuning::new(&plan, &job, &built_in, self.trials.map(|trials| trials as usize))?;

        let output = self.output.open(&job, Gate::reading(plan.inputs()), &[TUNED, TRIALS], console)?;
        let (tuned, written) =
            output.journalled(tuning.settings(), self.sample.resume, |mut output, source| {
                let bar = console.progress(tuning.budget(), "trials at most");
                let tuned = tuning.run(source, &|trials| bar.set_position(trials))?;
                drop(bar);
                output.draft.write(TUNED, tuned.proposal.toml.as_bytes())?;
                output.draft.write(TRIALS, tuned.trials.bytes())?;
                let (mut changed, _) = Job::new(&tuned.proposal.plan, &built_in, None)?;
                changed.choose_counts(source)?;
                Ok((tuned, output.write(&changed, source)?))
            })?;

        let command = self.follow_up(&plan, &tuned);
        let text = format!("\n{}\nTo run the plan with these values:\n  {command}\n", tuned.account);
        let about = json!({ "met": tuned.met, "account": tuned.account, "command": command.0 });
        written.sum_up_with(&text, [("tune", about)])?;
        console.note(format_args!("the change is in {}", self.output.out.join(TUNED).display()));
        Ok(Exit::passed(tuned.met && written.outcome.passed()))
    }

    /// The command that plays what the search played, on the plan's own sample.
    fn follow_up(&self, plan: &Plan, tuned: &Tuned) -> CommandLine {
        let command = CommandLine::own().without(&["--trials"]).renamed("tune", "run");
        command.with_proposal(&tuned.proposal, plan.specs[0].data.local.as_deref(), &self.output.out, TUNED)
    }
}
