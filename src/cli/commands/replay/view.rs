//! `bottomwell replay view`.

use std::{ops::RangeInclusive, path::PathBuf};

use bottomwell_document::{PathText, Result, bail};
use bottomwell_pages::{Showing, viewer_html};
use bottomwell_results::{Folder, Manifest};
use clap::Args;

use super::game::{GameFlags, check_result_id, lock_range};
use crate::cli::{
    console::Console,
    exit::Exit,
    gate::{FileKind, Gate},
    output::publish_page,
};

#[derive(Args)]
#[command(after_help = "Examples:
  bottomwell replay view game.json --open
  bottomwell replay view game.json --locks 10..40 --at 13")]
pub(crate) struct View {
    #[command(flatten)]
    game: GameFlags,
    /// The page to write [default: the replay's name, ending in .html]
    #[arg(long, value_name = "PAGE")]
    out: Option<PathBuf>,
    /// Open at this lock, or at the end
    #[arg(long, value_name = "LOCK|end", value_parser = moment)]
    at: Option<u64>,
    /// Put only these locks on the page, counted from 1. It has room for 5000 [default: the first, or those around --at]
    #[arg(long, value_name = "FROM..TO", value_parser = lock_range)]
    locks: Option<RangeInclusive<u64>>,
    /// Refuse the file unless it is in the result with this id, which its report gives
    #[arg(long, value_name = "ID")]
    result_id: Option<String>,
    /// Open the page in a browser
    #[arg(long)]
    open: bool,
}

const END: u64 = u64::MAX;

fn moment(text: &str) -> Result<u64, &'static str> {
    if text == "end" { Ok(END) } else { text.parse().map_err(|_| "write the number of a lock, or `end`") }
}

impl View {
    /// What the page holds of a replay with these locks, and a warning if that is less than was asked for.
    fn showing(&self, own_first: u64, count: u64) -> Result<(Showing, Option<String>)> {
        let asked = self.locks.clone().unwrap_or(1..=END);
        let first = (*asked.start()).max(own_first);
        let last = count.min(*asked.end());
        if first > count.max(own_first) {
            bail!("--locks starts at {first}, but the game has {count} locks");
        }
        if *asked.end() < first && own_first > 1 {
            bail!("--locks ends at {}, but the replay starts at lock {first}", asked.end());
        }
        if let Some(at) = self.at.filter(|&at| at != END && !(first - 1..=last).contains(&at)) {
            bail!("--at {at} is not among the locks {first} to {last}");
        }
        let centred = self.at.map_or(first, |at| at.min(last).saturating_sub(Showing::MAX_LOCKS / 2));
        let from = centred.min(last.saturating_add(1).saturating_sub(Showing::MAX_LOCKS)).max(first);
        let to = last.min(from.saturating_add(Showing::MAX_LOCKS - 1));
        let cut = ((from, to) != (first, last)).then(|| {
            format!("the page holds only locks {from} to {to} of {count}; --locks or --at chooses others")
        });
        Ok((Showing { locks: from..=to, at: self.at.map(|at| at.min(to.saturating_add(1))) }, cut))
    }

    /// Another result may have a file of the same name, which is another game.
    fn check_result(&self) -> Result<()> {
        let Some(id) = &self.result_id else { return Ok(()) };
        let Some(folder) = self.game.file.ancestors().skip(1).find(|it| it.join(Manifest::FILE).is_file())
        else {
            bail!(
                "{} is in no result",
                self.game.file.as_text(),
                help = "run this where the result was made, or leave out --result-id"
            );
        };
        check_result_id(&Folder::open(folder)?, folder, id)
    }

    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        self.check_result()?;
        let replay = self.game.load()?;
        let (showing, cut) = self.showing(replay.first_lock(), replay.play(&mut ()).stats().pieces)?;
        let title = self.game.title();
        let path = self.out.unwrap_or_else(|| self.game.file.with_file_name(format!("{title}.html")));
        Gate::reading([&self.game.file]).file(&path, FileKind::Page)?;
        let warnings = Vec::from_iter(self.game.if_diverged(&replay).into_iter().chain(cut));
        console.warn(&warnings)?;
        let title = match (replay.note("tactic"), replay.note("player")) {
            (Some(tactic), Some(player)) => {
                format!("The tactic “{}”, played by {player}", tactic.replace('_', " "))
            }
            _ => title,
        };
        publish_page("viewer", &path, &viewer_html(&replay, &title, &warnings, &showing), self.open, console)
    }
}
