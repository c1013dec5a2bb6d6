//! `bottomwell replay view`.

use std::path::PathBuf;

use bottomwell_document::{Result, write_atomically};
use bottomwell_replay::Replay;
use bottomwell_report::viewer_html;
use clap::Args;

use super::if_diverged;
use crate::cli::{
    Exit,
    console::Console,
    gate::{FileKind, Gate},
    output::open_page,
};

#[derive(Args)]
#[command(after_help = "Examples:\n  bottomwell replay view game.json --open")]
pub(crate) struct View {
    /// A replay
    file: PathBuf,
    /// The page to write [default: the replay's name, ending in .html]
    #[arg(long, value_name = "PAGE")]
    out: Option<PathBuf>,
    /// Open the page in a browser
    #[arg(long)]
    open: bool,
}

impl View {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let replay = Replay::load(&self.file)?;
        let path = self.out.unwrap_or_else(|| self.file.with_extension("html"));
        Gate::reading([&self.file]).file(&path, FileKind::Page)?;
        let warnings = Vec::from_iter(if_diverged(&replay, &self.file));
        console.warn(&warnings)?;
        let title = self.file.file_stem().unwrap_or_default().to_string_lossy();
        write_atomically(&path, viewer_html(&replay, &title, &warnings).as_bytes())?;
        console.note(format_args!("the viewer is {}", path.display()));
        if self.open { open_page(&path) } else { Ok(()) }.map(|()| Exit::Success)
    }
}
