//! `bottomwell run`.

use std::path::{Path, PathBuf};

use bottomwell_document::{Result, Source};
use bottomwell_lab::Plan;
use clap::Args;

use crate::{
    built_in,
    cli::{console::Console, exit::Exit, flags::CareerFlags, simulate::Simulation, wildcards},
};

const OVERVIEW: &str = include_str!("../../../plans/overview.toml");

#[derive(Args)]
#[command(
    after_help = "A plan is a file of experiments, and of checks that their figures must meet. A flag that you give wins \
over the same setting in a plan. The command exits 1 unless every check passes.

Examples:
  bottomwell run
  bottomwell run plans/progression.toml --settle
  bottomwell run plans/pacing.toml --set money.per_line=2 --junit checks.xml"
)]
pub(crate) struct Run {
    /// The plans to play. Several make one result [default: the overview]
    #[arg(value_name = "PLAN")]
    plans: Vec<PathBuf>,
    /// Play each experiment until its checks have a verdict: fewer games than it asks for, or up to ten times as many
    #[arg(long, help_heading = "Sample")]
    settle: bool,
    #[command(flatten)]
    simulation: Simulation,
    #[command(flatten)]
    career: CareerFlags,
}

pub(in crate::cli) fn plan_or_overview(paths: &[PathBuf]) -> Result<Plan> {
    if paths.is_empty() {
        Plan::parse(&Source::new("overview.toml", OVERVIEW), Path::new(""), &built_in::stack())
    } else {
        Plan::load_all(paths, &built_in::stack())
    }
}

impl Run {
    pub(in crate::cli) fn run(mut self, console: &Console) -> Result<Exit> {
        wildcards::expand(&mut self.plans);
        let mut plan = plan_or_overview(&self.plans)?;
        if self.settle {
            plan.set_settling(true);
        }
        self.simulation.run(plan, &self.career, console)
    }
}
