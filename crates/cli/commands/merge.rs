//! `bottomwell merge`.

use std::path::PathBuf;

use bottomwell_document::{Error, Result};
use bottomwell_lab::{Job, check_shards};
use bottomwell_results::Draft;
use clap::Args;

use crate::{Exit, console::Console, simulate::OutputFlags};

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
    pub(crate) fn run(self, console: &Console) -> Result<Exit> {
        let shards = check_shards(&self.shards)?;
        let out = self.output.out.canonicalize().ok();
        if self.shards.iter().any(|shard| shard.canonicalize().ok() == out) {
            return Err(Error::new(
                "--out is one of the shards, which the merge would replace; choose another folder",
            ));
        }
        let job = Job::of_shards(&shards)?;
        console.note_data(job.sources());
        let (results, passed) = self.output.write(&job, Draft::begin(&self.output.out)?, &shards, console)?;
        self.output.sum_up(&results, console).map(|()| Exit::passed(passed))
    }
}
