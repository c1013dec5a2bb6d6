//! The `bottomwell` command.

mod command_line;
mod commands;
mod console;
mod exit;
mod flags;
mod gate;
mod junit;
mod output;
mod signals;
mod simulate;
mod terminal;

use std::process::ExitCode;

use bottomwell_bots::Vectors;
use bottomwell_document::{Diagnostic, Error, Result, suggest};
use clap::{CommandFactory, Parser, value_parser};

use self::{console::Console, exit::Exit};

const EXAMPLES: &str = "\
Examples:
  bottomwell run                                    the overview, into out/
  bottomwell serve --open                           the workbench, in a browser
  bottomwell sweep --vary walls.roots.hp=10..22:4   what if I change this number?
  bottomwell balance init                           an editable copy of the numbers
  bottomwell replay verify replays                  do these games still play the same?

Exit status: 0 success; 1 a check did not pass or replays differ; 2 bad usage, bad input or a
failed write; 130 interrupted.";

/// A falling-block digging game, simulated exactly, and the balance lab built on it
#[derive(Parser)]
#[command(name = "bottomwell", bin_name = "bottomwell", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Show no progress, notes or warnings
    #[arg(long, short, global = true, help_heading = "General")]
    quiet: bool,
    /// Treat warnings as errors
    #[arg(long, global = true, help_heading = "General")]
    strict: bool,
    /// Threads to play on; it never changes a result [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    signals::listen();
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() {
            junit::record_failure(&error);
        }
        error.exit()
    });
    let console = Console::new(cli.quiet, cli.strict);
    let exit =
        prepare(cli.threads).and_then(|()| cli.command.run(&console, Cli::command)).unwrap_or_else(|error| {
            console.error(&error);
            junit::record_failure(&error);
            Exit::BadInput
        });
    ExitCode::from(exit.code())
}

fn prepare(threads: Option<u16>) -> Result<()> {
    let wanted = std::env::var(Vectors::VARIABLE).unwrap_or_default();
    if !wanted.is_empty() && Vectors::detect().name() != wanted {
        let lacking = format!("{} is `{wanted}`, which this processor does not have", Vectors::VARIABLE);
        let help = suggest("", Vectors::available().into_iter().map(Vectors::name));
        return Err(Diagnostic::new(lacking).help(help).into());
    }
    if let Some(threads) = threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        pool.map_err(|cause| Error::new(format!("cannot start {threads} threads: {cause}")))?;
    }
    Ok(())
}
