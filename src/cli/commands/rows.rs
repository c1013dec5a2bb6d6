//! `bottomwell rows`.

use std::io::Write;

use bottomwell_document::Result;
use bottomwell_lab::{MAX_GAMES, RowStats, write_rows};
use clap::{Args, value_parser};

use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{ONE_LOADOUT, VariantFlags, hide_unused, only_variant},
};

#[derive(Args)]
#[command(after_help = "Cells: . hole, # garbage, % stone, * ore, $ coin.

Examples:
  bottomwell rows --seed 42 --skills guideRails3
  bottomwell rows --stats --count 100000 --skills backfill2")]
#[command(mut_args(hide_unused(&["vary", "variant", "baseline", "player", "outside", "think_ms", "outside_timeout_ms", "broken"])))]
#[command(mut_arg("skills", |it| it.help(ONE_LOADOUT)))]
pub(crate) struct Rows {
    /// The game's seed, as in games.csv
    #[arg(long, default_value = "0")]
    seed: u64,
    /// The first row
    #[arg(long, value_name = "ROW", default_value = "0")]
    from: u64,
    /// The number of rows [default: 40, or 10000 with --stats]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_GAMES))]
    count: Option<u64>,
    /// Print their statistics instead
    #[arg(long)]
    stats: bool,
    /// Print CSV
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    variant: VariantFlags,
}

impl Rows {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let variant = only_variant(&self.variant.sweep()?, console)?;
        variant.check_has_earth()?;
        let setup = variant.setup(self.seed);
        let count = self.count.unwrap_or(if self.stats { 10_000 } else { 40 });
        console.stream(|out| match (self.stats, self.csv) {
            (true, true) => out.write_all(RowStats::of(&setup, self.from, count).to_csv().bytes()),
            (true, false) => writeln!(out, "{}", RowStats::of(&setup, self.from, count)),
            (false, csv) => write_rows(out, &setup, self.from, count, csv),
        })?;
        Ok(Exit::Success)
    }
}
