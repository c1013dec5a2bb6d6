//! `bottomwell report`.

use std::path::{Path, PathBuf};

use bottomwell_document::{PathText, Result};
use bottomwell_report::{REPORT_FILE, report_html};
use bottomwell_results::Folder;
use clap::Args;

use crate::cli::{
    console::Console,
    exit::Exit,
    gate::{FileKind, Gate},
    output::publish_page,
};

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
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let path = self.dir.join(REPORT_FILE);
        let mut outcome = Folder::open(&self.dir)?.read()?;
        // The report's commands name the folder, which may have been moved or copied.
        if Path::new(&outcome.manifest.folder).canonicalize().ok() != self.dir.canonicalize().ok() {
            outcome.manifest.folder = self.dir.as_text();
        }
        Gate::default().file(&path, FileKind::Page)?;
        publish_page("report", &path, &report_html(&outcome)?, self.open, console)
    }
}
