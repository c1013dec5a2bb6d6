//! `bottomwell rows`.

use std::io::Write;

use bottomwell_core::Setup;
use bottomwell_document::Result;
use bottomwell_lab::{MAX_GAMES, RowSpeed, RowStats, write_rows};
use clap::{Args, value_parser};

use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{ONE_LOADOUT, VariantFlags, hide_unused, only_variant, with_help},
};

#[derive(Args)]
#[command(after_help = "Cells: . hole, # garbage, % stone, * ore, $ coin.

Examples:
  bottomwell rows --seed 42 --skills guideRails3
  bottomwell rows --stats --count 100000 --skills backfill2
  bottomwell rows --bench --skills all --max-ratio 2")]
#[command(mut_args(hide_unused(&["vary", "variant", "baseline", "player", "outside", "think_ms", "outside_timeout_ms", "broken"])))]
#[command(mut_arg("skills", with_help(ONE_LOADOUT)))]
pub(crate) struct Rows {
    /// The game's seed, as in games.csv
    #[arg(long, default_value = "0")]
    seed: u64,
    /// The first row
    #[arg(long, value_name = "ROW", default_value = "0")]
    from: u64,
    /// The number of rows [default: 40, or 10000 with --stats or --bench]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_GAMES))]
    count: Option<u64>,
    /// Print their statistics instead
    #[arg(long)]
    stats: bool,
    /// Print CSV
    #[arg(long)]
    csv: bool,
    /// Time making them instead, against as many bare ChaCha8 blocks
    #[arg(long, conflicts_with_all = ["stats", "csv"])]
    bench: bool,
    /// Exit 1 if they take more than this many times as long as those blocks
    #[arg(long, value_name = "R", requires = "bench", value_parser = ratio)]
    max_ratio: Option<f64>,
    #[command(flatten)]
    variant: VariantFlags,
}

fn ratio(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|ratio: &f64| ratio.is_finite() && *ratio > 0.0)
        .ok_or("write a number above 0, such as 1.5")
}

impl Rows {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let variant = only_variant(&self.variant.sweep()?, console)?;
        variant.check_has_earth()?;
        let setup = variant.setup(self.seed);
        let count = self.count.unwrap_or(if self.stats || self.bench { 10_000 } else { 40 });
        if self.bench {
            return self.time(&setup, count, console);
        }
        console.stream(|out| match (self.stats, self.csv) {
            (true, true) => out.write_all(RowStats::of(&setup, self.from, count).to_csv().bytes()),
            (true, false) => writeln!(out, "{}", RowStats::of(&setup, self.from, count)),
            (false, csv) => write_rows(out, &setup, self.from, count, csv),
        })?;
        Ok(Exit::Success)
    }

    fn time(&self, setup: &Setup, count: u64, console: &Console) -> Result<Exit> {
        if cfg!(debug_assertions) {
            console.warn(&["this is a debug build, whose times are not those of a release"])?;
        }
        let speed = RowSpeed::of(setup, self.from, count)?;
        console.print(format_args!("{speed}\n"))?;
        let Some(most) = self.max_ratio else { return Ok(Exit::Success) };
        let verdict = if speed.ratio <= most { "within" } else { "above" };
        console.print(format_args!("that is {verdict} --max-ratio {most}\n"))?;
        Ok(Exit::passed(speed.ratio <= most))
    }
}
