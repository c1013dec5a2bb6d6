//! `bottomwell merge`.

use std::path::PathBuf;

use bottomwell_document::{PathText, Result};
use bottomwell_lab::{Job, Shards};
use clap::Args;

use crate::cli::{
    command_line::CommandLine, console::Console, exit::Exit, gate::Gate, output::OutputFlags, wildcards,
};

#[derive(Args)]
#[command(after_help = "Examples:
  bottomwell sweep --shard 1/2 --out shards/1
  bottomwell sweep --shard 2/2 --out shards/2
  bottomwell merge shards/1 shards/2")]
pub(crate) struct Merge {
    /// Every shard's folder, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Merge {
    pub(in crate::cli) fn run(mut self, console: &Console) -> Result<Exit> {
        wildcards::expand(&mut self.shards);
        let shards = Shards::open(&self.shards)?;
        let job = Job::of_shards(&shards)?;
        console.note_data(job.sources());
        let mut output = self.output.open(&job, Gate::reading(&self.shards), &[], console)?;
        // The command that would have made the whole result at once.
        output.command = CommandLine(shards.command().into()).without(&["--shard", "--out"]);
        if self.output.out.as_os_str() != "out" {
            output.command = output.command.with("--out", &self.output.out.as_text());
        }
        let written = output.read(&job, shards, |_| ())?;
        written.sum_up()?;
        Ok(Exit::passed(written.outcome.passed()))
    }
}
