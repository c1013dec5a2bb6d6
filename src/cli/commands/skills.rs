//! `bottomwell skills`.

use bottomwell_document::Result;
use bottomwell_lab::{Plan, Spec, valuing_skills};
use clap::Args;

use crate::{
    built_in,
    cli::{console::Console, exit::Exit, flags::CareerFlags, simulate::Simulation},
};

#[derive(Args)]
#[command(after_help = "\
A skill is worth what it adds to income a minute, at the point where careers buy it.

Examples:
  bottomwell skills --player novice,average
  bottomwell skills --preset endless --broken all")]
pub(crate) struct Skills {
    /// Call a skill dead if it surely adds less than this percent to income_per_min [default: 1]
    #[arg(long, value_name = "PERCENT")]
    dead_below: Option<f64>,
    /// Call a skill runaway if it surely pays for itself in fewer runs than this [default: 2]
    #[arg(long, value_name = "RUNS")]
    runaway_below: Option<f64>,
    /// How many runs each career has. Skills are valued where careers buy them, and one career is played for every five games [default: 30]
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// How those careers shop, as for `campaign` [default: cheapest]
    #[arg(long, value_name = "A,B")]
    policy: Vec<String>,
    #[command(flatten)]
    simulation: Simulation,
}

impl Skills {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let mut spec =
            Spec::new(valuing_skills(self.dead_below, self.runaway_below, self.runs), built_in::stack());
        spec.policies = self.policy;
        self.simulation.run(Plan::of("Skill values", spec), &CareerFlags::default(), console)
    }
}
