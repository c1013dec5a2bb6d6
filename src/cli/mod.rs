//! The `bottomwell` command.

mod command_line;
mod commands;
mod console;
mod exit;
mod flags;
mod gate;
mod help;
mod junit;
mod output;
mod signals;
mod simulate;
mod terminal;
mod wildcards;

use std::process::ExitCode;

use bottomwell_bots::Vectors;
use bottomwell_document::{Diagnostic, Result, error, suggest};
use clap::{CommandFactory, FromArgMatches, Parser, value_parser};

use self::{console::Console, exit::Exit};

/// A falling-block digging game, simulated exactly, and the balance lab built on it
#[derive(Parser)]
#[command(name = "bottomwell", bin_name = "bottomwell", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Show no progress, notes or warnings
    #[arg(long, short, global = true, help_heading = "General", hide_short_help = true)]
    quiet: bool,
    /// Treat warnings as errors
    #[arg(long, global = true, help_heading = "General", hide_short_help = true)]
    strict: bool,
    /// How many threads to play on. This never changes a result [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "General", hide_short_help = true)]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    signals::listen();
    let matches = help::arranged(Cli::command()).try_get_matches();
    let cli = matches.and_then(|matches| Cli::from_arg_matches(&matches)).unwrap_or_else(|error| {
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
        pool.map_err(|cause| error!("cannot start {threads} threads: {cause}"))?;
    }
    Ok(())
}
