//! `bottomwell play`: a front end on the public API of the core, the replays and the loader.

mod draw;
mod round;
mod screen;
mod shop;

use std::{io::IsTerminal, path::PathBuf, time::SystemTime};

use bottomwell_balance::{load_progress, progress_warnings, save_progress};
use bottomwell_core::{Progress, Setup};
use bottomwell_document::{Error, Result, printable};
use bottomwell_lab::Spec;
use clap::Args;
pub(crate) use screen::restore_terminal;

use self::screen::{Key, Screen, failed};
use crate::{Exit, built_in::built_in, console::Console, flags::DataFlags};

#[derive(Args)]
#[command(
    after_help = "Keys: left and right move; up or X turns, Z turns back, A flips; down and space drop; C holds;
P pauses; Q ends the run.

Examples:
  bottomwell play --skills all --set timing.round_ms=0
  bottomwell play --save career.json"
)]
pub(crate) struct Play {
    /// The game's seed; each later run takes the next [default: from the clock]
    #[arg(long)]
    seed: Option<u64>,
    /// Skills to play with: none, all, or ids joined by commas. They are not added to a save
    #[arg(long, value_name = "LOADOUT")]
    skills: Option<String>,
    /// Walls broken before the run: ids joined by commas, or all
    #[arg(long, value_name = "IDS")]
    broken: Option<String>,
    /// Keep a career in this file: pay out, offer skills, and write the progress back
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The replay to write; later runs add their seed to the name [default: out/play-SEED.json]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    data: DataFlags,
}

impl Play {
    pub(crate) fn run(self, console: &Console) -> Result<Exit> {
        let mut log = Vec::new();
        let outcome = self.session(console, &mut log);
        log.iter().try_for_each(|line| console.print(format_args!("{}\n", printable(line))))?;
        outcome
    }

    /// Plays runs until the player leaves. `log` is what to print once the screen is given back.
    fn session(&self, console: &Console, log: &mut Vec<String>) -> Result<Exit> {
        let spec = Spec { broken: self.broken.clone(), ..self.data.spec()? };
        let balance = spec.layers(&built_in())?.resolve()?;
        let mut progress = self
            .save
            .as_ref()
            .filter(|path| path.exists())
            .map(load_progress)
            .transpose()?
            .unwrap_or_default();
        let setup = |progress: &Progress, seed| {
            let loadout = spec.start(progress, self.skills.as_deref(), &balance)?.loadout(balance.tree());
            Result::<_>::Ok(Setup::new(balance.rules(), loadout, seed))
        };
        let first_seed =
            self.seed.unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs()));
        let mut next = setup(&progress, first_seed)?;
        console.note_data(&spec.sources());
        console.warn(&progress_warnings(&progress, &balance))?;
        if !(std::io::stdin().is_terminal() && std::io::stdout().is_terminal()) {
            return Err(Error::new("play needs a terminal; `replay record` plays a game without one"));
        }

        let mut screen = Screen::open().map_err(failed)?;
        loop {
            let seed = next.seed();
            let (mut replay, interrupted) = round::play(&mut screen, next);
            let (game, path) = (replay.play(&mut ()), self.replay_path(seed, seed == first_seed));
            let mut summary = draw::ending(&game);
            log.push(summary.join("; "));
            if let Some(save) = &self.save {
                progress.settle(game);
                save_progress(save, &progress)?;
            }
            replay.set_note("player", "person");
            replay.save(&path)?;
            log.push(format!("replay saved to {}", path.display()));
            summary.extend(log.last().cloned());
            if interrupted.map_err(failed)? {
                return Ok(Exit::Interrupted);
            }
            let Some(save) = &self.save else { return Ok(Exit::Success) };
            match shop::visit(&mut screen, &summary, balance.tree(), &mut progress, save)? {
                Key::Quit => return Ok(Exit::Success),
                Key::Interrupt => return Ok(Exit::Interrupted),
                _ => next = setup(&progress, seed.wrapping_add(1))?,
            }
        }
    }

    fn replay_path(&self, seed: u64, first: bool) -> PathBuf {
        let base = self.out.clone().unwrap_or_else(|| "out/play.json".into());
        let numbered = format!("{}-{seed}.json", base.file_stem().unwrap_or_default().to_string_lossy());
        if first && self.out.is_some() { base } else { base.with_file_name(numbered) }
    }
}
