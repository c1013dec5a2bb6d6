//! `bottomwell playtest`.

use std::path::PathBuf;

use bottomwell_core::Progress;
use bottomwell_document::Result;
use bottomwell_lab::Start;
use bottomwell_pages::{PlayableDesign, game_html};
use clap::Args;

use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{DataFlags, ONE_LOADOUT, check},
    gate::{FileKind, Gate},
    output::publish_page,
};

#[derive(Args)]
#[command(
    after_help = "Send the page to your players. Each plays a career in a browser, and saves it as a file to send \
back. `replay stats` and `fit` read those files.

Examples:
  bottomwell playtest --out game.html --open
  bottomwell playtest --preset frontier --set board.open_rows=24 --out taller.html"
)]
pub(crate) struct Playtest {
    /// The page to write
    #[arg(long, value_name = "PAGE", default_value = "game.html")]
    out: PathBuf,
    /// The seed of everyone's first run. Each later run takes the next [default: each career draws its own]
    #[arg(long)]
    seed: Option<u64>,
    #[arg(long, value_name = "LOADOUT", help = format!("Skills to begin with: {ONE_LOADOUT}"))]
    skills: Option<String>,
    /// Walls that are broken from the beginning: ids joined by commas, or all
    #[arg(long, value_name = "IDS")]
    broken: Option<String>,
    /// Open the page in a browser
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    data: DataFlags,
}

impl Playtest {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let stack = self.data.stack()?;
        let (balance, remarks) = check(&stack, console)?;
        console.remark(&remarks)?;
        let start = Start { skills: self.skills.as_deref(), broken: self.broken.as_deref() };
        let from = start.added_to(&Progress::default(), &balance)?;
        Gate::reading(stack.paths()).file(&self.out, FileKind::Page)?;
        let playable =
            PlayableDesign { rules: balance.rules(), tree: balance.tree(), from: &from, seed: self.seed };
        publish_page("game", &self.out, &game_html(playable), self.open, console)
    }
}
