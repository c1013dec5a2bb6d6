//! `bottomwell compare`.

use std::path::PathBuf;

use bottomwell_document::Result;
use bottomwell_lab::Plan;
use bottomwell_results::{Csv, Outcome};
use bottomwell_stack::Side;
use clap::Args;

use crate::built_in;
use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{CareerFlags, SampleFlags, VariantFlags},
    gate::Gate,
    output::OutputFlags,
    simulate::resolve,
};

const CHANGES: &str = "changes.csv";

#[derive(Args)]
#[command(after_help = "\
OLD and NEW are each a folder, a file, git:REV for that revision's balance/, or git:REV:PATH. Each means what \
--balance would, so a file lies over the nearest balance/ and any preset. It exits 1 if a \
check gets a worse verdict: from pass to unclear or fail, or from unclear to fail.

Examples:
  bottomwell compare balance mine.toml
  bottomwell compare git:main balance --plan plans/pacing.toml --format md")]
#[command(mut_arg("balance", |it| it.hide(true).conflicts_with("old")))]
#[command(mut_arg("variant", |it| it.hide(true).conflicts_with("old")))]
#[command(mut_arg("baseline", |it| it.hide(true).conflicts_with("old")))]
pub(crate) struct Compare {
    /// The design before the change
    old: PathBuf,
    /// The design after it
    new: PathBuf,
    /// Play this plan and its checks; it may be repeated [default: some single runs and some careers]
    #[arg(long, value_name = "PLAN")]
    plan: Vec<PathBuf>,
    #[command(flatten)]
    variants: VariantFlags,
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    career: CareerFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Compare {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let [old, new] = [Side::named(&self.old)?, Side::named(&self.new)?];
        let base = built_in::stack();
        let mut plan = if self.plan.is_empty() {
            Plan::for_comparing(&base)
        } else {
            Plan::load_all(&self.plan, &base)?
        };
        self.variants.apply_to_plan(&mut plan)?;
        self.sample.apply(&self.career, &mut plan, console)?;
        plan.look_for_exploits();
        plan.compare(&old, &new)?;

        let job = resolve(&plan, None, console)?;

        let output = self.output.open(&job, Gate::reading(plan.inputs()), &[CHANGES], console)?;
        let list_changes =
            |outcome: &mut Outcome| outcome.other_tables.push((CHANGES, Csv::of(&plan.changes)));
        let written = output.play(job, self.sample.resume, list_changes)?;
        written.sum_up()?;
        Ok(Exit::passed(!written.outcome.has_regressed()))
    }
}
