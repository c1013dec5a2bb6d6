//! `bottomwell tune`.

use std::path::PathBuf;

use bottomwell_document::{PathText, Result};
use bottomwell_lab::{BalanceSearch, Plan, Tuning};
use bottomwell_report::search_account;
use bottomwell_results::{Outcome, Question};
use clap::{Args, value_parser};
use serde_json::json;

use crate::{
    built_in,
    cli::{
        command_line::CommandLine,
        console::Console,
        exit::Exit,
        flags::{CareerFlags, SampleFlags, VariantFlags},
        gate::Gate,
        output::OutputFlags,
        simulate::resolve,
    },
};

#[derive(Args)]
#[command(after_help = "\
It looks for the smallest change to the rules and the skills that passes every check. It writes that to \
tuned.toml, the best single changes for each failing check to levers.csv, and each trial to trials.csv. It \
ends by printing the command that plays the plan with those values. It exits 1 if no values passed every check.

Examples:
  bottomwell tune plans/shippable.toml")]
pub(crate) struct Tune {
    /// A plan with checks. Its `tune` table, if it has one, says which keys may change
    plan: PathBuf,
    /// The most designs to try
    #[arg(long, value_name = "N", default_value_t = Tuning::USUAL_TRIALS, value_parser = value_parser!(u32).range(1..=100_000))]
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
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let mut plan = Plan::load_all(std::slice::from_ref(&self.plan), &built_in::stack())?;
        self.variants.apply_to_plan(&mut plan)?;
        self.sample.apply(&self.career, &mut plan, console)?;
        let job = resolve(&plan, None, console)?;
        let tuning = Tuning::new(&plan, &job, self.trials)?;
        let output = self.output.open(
            &job,
            Gate::reading(plan.inputs()),
            &[Tuning::FILE, Tuning::TABLE, Outcome::LEVERS],
            console,
        )?;
        let (tuned, written) = output.search(tuning, self.sample.resume)?;

        let command = self
            .output
            .follow_up::<Tuning>(CommandLine::own().without(&["--trials"]).renamed("tune", "run"), &tuned);
        let met = matches!(tuned.plan.question, Question::Tune { met: true, .. });
        let text = format!("\nTo run the plan with these values:\n  {command}\n");
        let account =
            search_account(&tuned.plan.question, &[], &serde_json::Value::Null).split_off(1).join("\n");
        let about = json!({ "met": met, "account": account, "command": command.0 });
        written.sum_up_with(&text, [("tune", about)])?;
        console.note(format_args!("the change is in {}", self.output.out.join(Tuning::FILE).as_text()));
        if !written.outcome.levers.is_empty() {
            let levers = self.output.out.join(Outcome::LEVERS);
            console.note(format_args!(
                "single changes that help each check are in the report, and in {}",
                levers.as_text()
            ));
        }
        Ok(Exit::passed(met && written.outcome.passed()))
    }
}
