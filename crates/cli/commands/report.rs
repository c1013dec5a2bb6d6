//! `bottomwell report`.

use std::path::PathBuf;

use bottomwell_document::{Result, write_atomically};
use bottomwell_report::{REPORT_FILE, report_html};
use bottomwell_results::Results;
use clap::Args;

use crate::{Exit, console::Console, simulate::open_page};

#[derive(Args)]
#[command(after_help = "Examples:\n  bottomwell report out --open")]
pub(crate) struct Report {
    /// A result's folder
    #[arg(default_value = "out")]
    dir: PathBuf,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
}

impl Report {
    pub(crate) fn run(self, console: &Console) -> Result<Exit> {
        let path = self.dir.join(REPORT_FILE);
        write_atomically(&path, report_html(&Results::open(&self.dir)?)?.as_bytes())?;
        console.note(format_args!("the report is {}", path.display()));
        if self.open { open_page(&path) } else { Ok(()) }.map(|()| Exit::Success)
    }
}
