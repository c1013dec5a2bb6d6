//! `bottomwell train`.

use std::path::PathBuf;

use bottomwell_document::{PathText, Result, bail, printable, write_atomically};
use bottomwell_lab::{Harness, RunCache, Sampling, Trained, Training, TrainingOptions};
use bottomwell_report::{plain, signed};
use clap::{Args, value_parser};

use crate::cli::{
    command_line::CommandLine,
    console::Console,
    exit::Exit,
    flags::{VariantFlags, hide_unused, one_player, resolve_spec},
    gate::{FileKind, Gate, sealed},
};

#[derive(Args)]
#[command(
    after_help = "Training changes only what the player likes in a move. Its pace, lookahead and mistakes stay those of \
--player. If you give several variants or metrics, one player is trained for them all. It ends by \
printing the command that compares the new player with the old.

Examples:
  bottomwell train --metric ore --skills all --name miner --out miner.toml"
)]
#[command(mut_arg("player", one_player("The one player to start from [default: regular]")))]
#[command(mut_args(hide_unused(&["baseline", "outside", "think_ms", "outside_timeout_ms"])))]
pub(crate) struct Train {
    /// What the player is trained to raise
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
    #[arg(long, value_name = "N", default_value = "30", value_parser = value_parser!(u64).range(1..=10_000), hide_short_help = true)]
    generations: u64,
    /// Candidates in each round
    #[arg(long, value_name = "N", default_value = "60", value_parser = value_parser!(u64).range(4..=1000), hide_short_help = true)]
    population: u64,
    /// Games that each candidate plays in each variant
    #[arg(long, value_name = "N", default_value = "100", hide_short_help = true)]
    games: u64,
    /// Games for the final judgement, on seeds that training never saw
    #[arg(long, value_name = "N", default_value = "2000", value_parser = value_parser!(u64).range(2..=1_000_000), hide_short_help = true)]
    test_games: u64,
    /// The seed of the training
    #[arg(long, value_name = "S", default_value = "0", hide_short_help = true)]
    seed: u64,
    #[command(flatten)]
    variants: VariantFlags,
}

impl Train {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let mut spec = self.variants.sweep()?;
        if spec.players.is_empty() {
            spec.players.push("regular".into());
        }
        if !spec.externals.is_empty() {
            bail!("an --outside player has no weights of ours, so it cannot be trained");
        }
        Sampling { seed: Some(self.seed), games: Some(self.games), ..Sampling::default() }.apply(&mut spec);
        let experiment = resolve_spec(&spec, console)?;
        Gate::reading(spec.inputs()).file(&self.out, FileKind::TrainedPlayer)?;

        let options = TrainingOptions {
            metrics: self.metric.clone(),
            minimize: self.minimize,
            generations: self.generations,
            population: self.population,
            test_games: self.test_games,
            name: self.name.clone(),
        };
        let trained = Training::new(options, &experiment)?
            .run(&Harness::new(RunCache::for_one_job(), &console.progress()))?;
        write_atomically(&self.out, sealed(&trained.toml).as_bytes())?;
        let command = self.follow_up(experiment.variants[0].player());
        console.print(format_args!("{}To play it:\n  {command}\n", self.judgement(&trained)))?;
        Ok(Exit::Success)
    }

    fn judgement(&self, trained: &Trained) -> String {
        let mut text = format!("On {} games that training never saw (95% intervals):\n", self.test_games);
        for (what, before, gain) in &trained.judgement {
            text += &format!("  {}: ", printable(what));
            if !gain.low.is_finite() {
                text += "too few games had a value to judge it\n";
                continue;
            }
            let [before, after] = [*before, before + gain.value].map(plain);
            let noise = if gain.low <= 0.0 && gain.high >= 0.0 { ", which may be noise" } else { "" };
            let [gain, low, high] = [gain.value, gain.low, gain.high].map(signed);
            text += &format!("{before} -> {after}, {gain} ({low} to {high}){noise}\n");
        }
        text
    }

    fn follow_up(&self, untrained: &str) -> CommandLine {
        let of_training =
            ["--metric", "--minimize", "--name", "--generations", "--population", "--test-games"];
        let command =
            CommandLine::own().without(&of_training).without(&["--out", "--games", "--seed", "--player"]);
        let players =
            if untrained == self.name { self.name.clone() } else { format!("{untrained},{}", self.name) };
        command.renamed("train", "sweep").with("--balance", &self.out.as_text()).with("--player", &players)
    }
}
