//! The commands, one file each.

mod audit;
mod balance;
mod campaign;
mod compare;
mod completions;
mod fit;
mod merge;
mod play;
mod playtest;
mod price;
mod replay;
mod report;
mod rows;
mod run;
mod sensitivity;
mod serve;
mod skills;
mod sweep;
mod train;
mod tune;

use crate::cli::{console::Console, exit::Exit};
use bottomwell_document::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play a plan and judge its checks, or get an overview of the game
    Run(run::Run),
    /// Open the workbench, to change a number and see what it does
    Serve(serve::Serve),
    /// Compare variants over many single runs
    Sweep(sweep::Sweep),
    /// Compare variants over whole careers
    Campaign(campaign::Campaign),
    /// Find a design's exploits, traps and dead ends
    Audit(audit::Audit),
    /// Find what each skill is worth, and how soon it pays for itself
    Skills(skills::Skills),
    /// Find which numbers move a metric most
    Sensitivity(sensitivity::Sensitivity),
    /// Set every skill's cost, for purchases at even steps
    Price(price::Price),
    /// Review what changed between two designs
    Compare(compare::Compare),
    /// Search for numbers that meet a plan's checks
    Tune(tune::Tune),
    /// Train a model to get the most out of the design
    Train(train::Train),
    /// Make a model of each person in a playtest, from their games
    Fit(fit::Fit),
    /// Join the parts that --shard played into one result
    Merge(merge::Merge),
    /// Draw a result's report again from its tables
    Report(report::Report),
    /// Print rows of earth, sum them up, or time them
    Rows(rows::Rows),
    /// Play in the terminal
    Play(play::Play),
    /// Write the game as one page, for people to play
    Playtest(playtest::Playtest),
    /// Record, verify, watch, cut and compare replays
    #[command(subcommand)]
    Replay(replay::Command),
    /// Copy, check, print and edit the game's numbers
    #[command(subcommand)]
    Balance(balance::Command),
    /// Print a shell's completion script
    Completions(completions::Completions),
}

impl Command {
    /// `whole` describes the whole command line, for a completion script.
    pub(in crate::cli) fn run(self, console: &Console, whole: fn() -> clap::Command) -> Result<Exit> {
        match self {
            Self::Run(it) => it.run(console),
            Self::Serve(it) => it.run(console),
            Self::Sweep(it) => it.run(console),
            Self::Campaign(it) => it.run(console),
            Self::Audit(it) => it.run(console),
            Self::Skills(it) => it.run(console),
            Self::Sensitivity(it) => it.run(console),
            Self::Price(it) => it.run(console),
            Self::Compare(it) => it.run(console),
            Self::Tune(it) => it.run(console),
            Self::Train(it) => it.run(console),
            Self::Fit(it) => it.run(console),
            Self::Merge(it) => it.run(console),
            Self::Report(it) => it.run(console),
            Self::Rows(it) => it.run(console),
            Self::Play(it) => it.run(console),
            Self::Playtest(it) => it.run(console),
            Self::Replay(it) => it.run(console),
            Self::Balance(it) => it.run(console),
            Self::Completions(it) => it.run(console, whole()),
        }
    }
}
