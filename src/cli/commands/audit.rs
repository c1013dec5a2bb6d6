//! `bottomwell audit`.

use bottomwell_document::Result;
use bottomwell_lab::{Plan, Spec, audit};
use clap::Args;

use crate::{
    built_in,
    cli::{
        console::Console,
        exit::Exit,
        flags::{CareerFlags, with_help, without},
        simulate::Simulation,
    },
};

#[derive(Args)]
#[command(after_help = "\
It looks for ways to earn more a minute than honest play does, for the best and the worst order of \
purchases, for walls and skills that cannot be had, and for traps and grinds. It exits 1 if it finds an exploit or a dead end, \
or if it cannot tell whether a tactic is an exploit.

Examples:
  bottomwell audit --open
  bottomwell audit --preset frontier --player keen --goal all_walls")]
#[command(mut_arg(
    "player",
    with_help("Who tries to break the design. A crowd is audited member by member [default: crowd]")
))]
#[command(mut_arg(
    "campaigns",
    with_help("How many careers each variant plays, and each order of purchases [default: 60]")
))]
#[command(mut_args(without(&["games", "seeds", "precision", "max_games", "keep_replays"])))]
pub(crate) struct Audit {
    /// What the best order of purchases aims at: `earned` for the most money, or a milestone to reach soonest, such as all_walls or a skill's id
    #[arg(long, value_name = "GOAL", default_value = "earned")]
    goal: String,
    #[command(flatten)]
    career: CareerFlags,
    #[command(flatten)]
    simulation: Simulation,
}

impl Audit {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let spec = Spec::new(audit(Some(&self.goal), false), built_in::stack());
        self.simulation.run(Plan::of("Audit", spec), &self.career, console)
    }
}
