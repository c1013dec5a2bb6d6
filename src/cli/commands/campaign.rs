//! `bottomwell campaign`.

use bottomwell_document::Result;
use bottomwell_lab::{Plan, Spec};
use bottomwell_results::Kind;
use clap::Args;

use crate::{
    built_in,
    cli::{
        console::Console,
        exit::Exit,
        flags::{CareerFlags, hide_unused},
        simulate::Simulation,
    },
};

#[derive(Args)]
#[command(after_help = "\
In a career the player plays a run, is paid, buys skills, and plays again. The result tells when each \
skill is bought, when each wall falls, and how income grows.

Examples:
  bottomwell campaign --policy cheapest,extraction,excavation
  bottomwell campaign --player novice --minutes 90 --vary money.per_line=1..3")]
#[command(mut_args(hide_unused(&["games", "seeds"])))]
pub(crate) struct Campaign {
    /// Also find what each skill is worth where it is bought, for skills.csv. This takes about three times as long
    #[arg(long, hide_short_help = true)]
    value_skills: bool,
    #[command(flatten)]
    career: CareerFlags,
    #[command(flatten)]
    simulation: Simulation,
}

impl Campaign {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        self.simulation.sample.refuse_games()?;
        let mut spec = Spec::new(Kind::Campaign, built_in::stack());
        spec.value_skills = self.value_skills;
        self.simulation.run(Plan::of("Careers", spec), &self.career, console)
    }
}
