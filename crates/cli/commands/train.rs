//! `bottomwell train`.

use std::path::PathBuf;

use bottomwell_document::{Result, printable, write_atomically};
use bottomwell_lab::{Spec, Training};
use bottomwell_report::{plain, signed};
use bottomwell_results::Kind;
use clap::{Args, value_parser};

use crate::{Exit, built_in::built_in, console::Console, flags::VariantFlags};

#[derive(Args)]
#[command(
    after_help = "Only the weights are trained: pace, lookahead and mistakes stay those of --player. With several
variants or metrics, one player is fitted to them all.

Examples:
  bottomwell train --metric ore --skills all --name miner --out miner.toml
  bottomwell sweep --balance miner.toml --player average,miner --skills all"
)]
pub(crate) struct Train {
    /// What to fit the player to
    #[arg(long, value_name = "A,B", default_value = "money", value_delimiter = ',')]
    metric: Vec<String>,
    /// Lower the metric rather than raise it
    #[arg(long)]
    minimize: bool,
    /// The new player's name
    #[arg(long, default_value = "trained")]
    name: String,
    /// The players file to write
    #[arg(long, value_name = "FILE", default_value = "out/trained.toml")]
    out: PathBuf,
    /// Rounds of selection
    #[arg(long, value_name = "N", default_value = "30", value_parser = value_parser!(u64).range(1..=10_000))]
    generations: u64,
    /// Candidates in each round
    #[arg(long, value_name = "N", default_value = "60", value_parser = value_parser!(u64).range(4..=1000))]
    population: u64,
    /// Games that each candidate plays in each variant
    #[arg(long, value_name = "N", default_value = "100")]
    games: u64,
    /// Games for the final judgement, on seeds that training never saw
    #[arg(long, value_name = "N", default_value = "2000", value_parser = value_parser!(u64).range(2..=1_000_000))]
    test_games: u64,
    /// The seed of the training
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    #[command(flatten)]
    variants: VariantFlags,
}

impl Train {
    pub(crate) fn run(self, console: &Console) -> Result<Exit> {
        let Self { metric: metrics, minimize, name, generations, population, test_games, .. } = self;
        let mut spec = Spec::new(Kind::Sweep);
        self.variants.apply(&mut spec)?;
        spec.sample(Some(self.seed), Some(self.games));
        let (experiment, doubts) = spec.resolve(&built_in())?;
        console.note_data(&spec.sources());
        console.warn(&doubts)?;

        let training = Training { metrics, minimize, generations, population, test_games, name };
        let bar = console.progress(training.games(&experiment), "games");
        let trained = training.run(&experiment, &|games| bar.inc(games))?;
        drop(bar);
        write_atomically(&self.out, trained.toml.as_bytes())?;
        console.print(format_args!("On {test_games} games that training never saw (95% intervals):\n"))?;
        for (what, before, gain) in trained.judgement.iter().filter(|(_, _, gain)| gain.low.is_finite()) {
            let noise = if gain.low <= 0.0 && gain.high >= 0.0 { ", which may be noise" } else { "" };
            let ([before, after], [gain, low, high]) =
                ([*before, before + gain.value].map(plain), [gain.value, gain.low, gain.high].map(signed));
            console.print(format_args!(
                "  {}: {before} -> {after}, {gain} ({low} to {high}){noise}\n",
                printable(what)
            ))?;
        }
        console.note(format_args!(
            "play it with --balance {} --player {}",
            self.out.display(),
            training.name
        ));
        Ok(Exit::Success)
    }
}
