//! `bottomwell compare`.

use std::path::PathBuf;

use bottomwell_document::Result;
use bottomwell_lab::Plan;
use bottomwell_results::Csv;
use clap::Args;

use crate::cli::{
    Exit,
    console::Console,
    flags::{CareerFlags, SampleFlags, VariantFlags},
    gate::Gate,
    output::OutputFlags,
    side::Side,
    simulate::resolve,
};

const CHANGES: &str = "changes.csv";

#[derive(Args)]
#[command(after_help = "\
OLD and NEW are each a folder, a file, git:REV for that revision's balance/, or git:REV:PATH. It exits 1 if a
check that passed no longer does.

Examples:
  bottomwell compare balance tweak.toml
  bottomwell compare git:main balance --plan plans/pacing.toml --format md")]
#[command(mut_arg("balance", |it| it.hide(true).conflicts_with("old")))]
#[command(mut_arg("variant", |it| it.hide(true).conflicts_with("old")))]
#[command(mut_arg("baseline", |it| it.hide(true).conflicts_with("old")))]
#[command(mut_arg("player", |it| it.help("Players or crowds; several make an axis [default: the plan's, or crowd]")))]
pub(crate) struct Compare {
    /// The balance before the change
    old: PathBuf,
    /// The balance after it
    new: PathBuf,
    /// Play this plan and its checks; it may be repeated [default: a sweep and a campaign]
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
        let old = Side::read(&self.old)?;
        let new = Side::read(&self.new)?;
        let mut plan = if self.plan.is_empty() { Plan::for_comparing() } else { Plan::load_all(&self.plan)? };
        self.variants.apply_to_plan(&mut plan)?;
        self.sample.apply(&self.career, &mut plan, console)?;
        let sides = [old.path, new.path];
        let in_words = format!("{} (old) or {} (new)", self.old.display(), self.new.display());
        plan.compare(old.layers, new.layers, &sides, &in_words)?;
        plan.title = format!("What changes from {} to {}", self.old.display(), self.new.display());
        let mut job = resolve(&plan, None, console)?;

        let output =
            self.output.open(&job, Gate::reading(plan.inputs().chain(&sides)), &[CHANGES], console)?;
        let written = output.journalled(job.settings(), self.sample.resume, |mut output, source| {
            console.remark(&job.choose_counts(source)?)?;
            output.draft.write(CHANGES, Csv::of(&plan.changes).bytes())?;
            output.write(&job, source)
        })?;
        written.sum_up()?;
        Ok(Exit::passed(!written.outcome.has_regressed()))
    }
}
