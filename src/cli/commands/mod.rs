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
    /// Run plans and their checks; with none, the built-in overview
    Run(run::Run),
    /// Open the workbench: change a number in a browser, and see the design answer
    Serve(serve::Serve),
    /// Play many single runs, over variants
    Sweep(sweep::Sweep),
    /// Play many careers: run, get paid, buy skills, run again
    Campaign(campaign::Campaign),
    /// Find how players would break a design: exploits, the best and worst purchases, and dead ends
    Audit(audit::Audit),
    /// Find what each skill is worth, and how soon it pays for itself
    Skills(skills::Skills),
    /// Find which numbers move a metric most
    Sensitivity(sensitivity::Sensitivity),
    /// Set every skill's cost, for a purchase every so many runs or minutes
    Price(price::Price),
    /// Show what a change of balance does
    Compare(compare::Compare),
    /// Search for numbers that meet a plan's checks
    Tune(tune::Tune),
    /// Train a player to do well under a balance
    Train(train::Train),
    /// Make a player for each person of a playtest, from their replays
    Fit(fit::Fit),
    /// Join shards into one result
    Merge(merge::Merge),
    /// Draw report.html again from a result
    Report(report::Report),
    /// Show earth rows: as text, as CSV, or their statistics
    Rows(rows::Rows),
    /// Play in the terminal
    Play(play::Play),
    /// Write the game as one page, for people to play and send their careers back
    Playtest(playtest::Playtest),
    /// Record, verify, show, compare, rerun, view and sum up replays
    #[command(subcommand)]
    Replay(replay::Command),
    /// Start, check, print, compare and edit balance data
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
