//! `bottomwell replay show`.

use std::ops::RangeInclusive;

use bottomwell_core::Event;
use bottomwell_document::Result;
use clap::{Args, builder::PossibleValuesParser};

use super::game::{GameFlags, lock_range};
use crate::cli::{console::Console, exit::Exit};

#[derive(Args)]
#[command(after_help = "Examples:
  bottomwell replay show game.json --only wall_healed
  bottomwell replay show game.json --locks 10..14")]
pub(crate) struct Show {
    #[command(flatten)]
    game: GameFlags,
    /// Show only every N-th lock
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Show only the locks that clear lines (clears), that touch a wall (walls), or that have one event, such as wall_healed
    #[arg(long, value_name = "EVENT", hide_possible_values = true, value_parser = kinds_of_lock())]
    only: Option<String>,
    /// Show only these locks, from 1: 12, 10..20, 10.. or ..20
    #[arg(long, value_name = "FROM..TO", default_value = "..", hide_default_value = true, value_parser = lock_range)]
    locks: RangeInclusive<u64>,
}

fn kinds_of_lock() -> PossibleValuesParser {
    PossibleValuesParser::new(["clears", "walls"].iter().chain(Event::NAMES))
}

impl Show {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let replay = self.game.load()?;
        console.warn(&Vec::from_iter(self.game.if_diverged(&replay)))?;
        let color = anstream::stdout().current_choice() != anstream::ColorChoice::Never;
        let timeline = replay.timeline().every(self.every).locks(self.locks).color(color);
        let timeline = match &self.only {
            Some(name) => timeline.only_named(name)?,
            None => timeline,
        };
        if timeline.shown_locks().is_empty() {
            console.note("no lock is of those that were asked for");
        }
        console.print(format_args!("{timeline}\n")).map(|()| Exit::Success)
    }
}
