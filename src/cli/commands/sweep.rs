//! `bottomwell sweep`.

use bottomwell_document::Result;
use bottomwell_lab::{Plan, Spec};
use bottomwell_results::Kind;
use clap::Args;

use crate::{
    built_in,
    cli::{console::Console, exit::Exit, flags::CareerFlags, simulate::Simulation},
};

#[derive(Args)]
#[command(after_help = "\
A variant is one design, with one player and one loadout. Every variant plays the same seeds, so it meets the same pieces \
and the same earth, and a difference is due to your change.

Examples:
  bottomwell sweep --skills none --skills all --player novice,expert
  bottomwell sweep --vary walls.roots.hp=10..22:4 --precision money=1%
  bottomwell sweep --variant today --variant mine=mine.toml")]
pub(crate) struct Sweep {
    #[command(flatten)]
    simulation: Simulation,
}

impl Sweep {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        self.simulation.run(
            Plan::of("Sweep", Spec::new(Kind::Sweep, built_in::stack())),
            &CareerFlags::default(),
            console,
        )
    }
}
