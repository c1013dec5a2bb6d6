//! `bottomwell replay view`.

use std::path::PathBuf;

use bottomwell_document::{Error, Result, write_atomically};
use bottomwell_replay::Replay;
use bottomwell_report::viewer_html;
use clap::Args;

use crate::{Exit, console::Console, simulate::open_page};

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
    pub(crate) fn run(self, console: &Console) -> Result<Exit> {
        let page = viewer_html(
            &Replay::load(&self.file)?,
            &self.file.file_stem().unwrap_or_default().to_string_lossy(),
        );
        let path = self.out.unwrap_or_else(|| self.file.with_extension("html"));
        if path.canonicalize().ok() == self.file.canonicalize().ok() {
            return Err(Error::new("the page would replace the replay; choose another --out"));
        }
        write_atomically(&path, page.as_bytes())?;
        console.note(format_args!("the viewer is {}", path.display()));
        if self.open { open_page(&path) } else { Ok(()) }.map(|()| Exit::Success)
    }
}
