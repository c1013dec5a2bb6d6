//! `bottomwell play`: a session in the terminal.

mod career;
mod draw;
mod round;
mod save;
mod screen;
mod shop;

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use bottomwell_balance::{Balance, load_progress, progress_warnings};
use bottomwell_core::{CareerState, Progress, Setup};
use bottomwell_document::{PathText, Result, bail, printable};
use bottomwell_frontend::{LiveRun, Session};
use bottomwell_lab::Start;
use bottomwell_people::{DEFAULT_NAME, SEAT_NOTE};
use bottomwell_replay::Career;
use clap::{Args, builder::NonEmptyStringValueParser};

use self::{
    career::CareerFile,
    save::Save,
    screen::{Key, Screen, failed},
};
use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{DataFlags, load},
    gate::{FileKind, Gate},
    signals,
};

#[derive(Args)]
#[command(
    after_help = "Keys: left and right move; up or X turns, Z turns back, A flips; down and space drop; C holds; \
D and B arm the drill and the bomb; P pauses; Q ends the run.

Examples:
  bottomwell play --skills all --set timing.round_ms=0
  bottomwell play --save save.json"
)]
pub(crate) struct Play {
    /// The seed of the first run. Each later run takes the next [default: the career's next, or else from the clock]
    #[arg(long)]
    seed: Option<u64>,
    /// Skills to play with: none, all, or ids joined by commas. They are not added to a save
    #[arg(long, value_name = "LOADOUT")]
    skills: Option<String>,
    /// The walls that are broken before the run begins: all, or ids joined by commas
    #[arg(long, value_name = "IDS")]
    broken: Option<String>,
    /// Keep progress in this file: pay out, offer skills, and record the career beside it, in NAME.career.json
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Who is playing, for `replay stats` and `fit`
    #[arg(long, default_value = DEFAULT_NAME, value_parser = NonEmptyStringValueParser::new())]
    name: String,
    /// The replay to write; later runs add their seed to the name [default: out/play-SEED.json]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    data: DataFlags,
}

/// The runs of one sitting.
struct Sitting<'a> {
    flags: &'a Play,
    balance: Balance,
    gate: Gate,
    session: Session,
    save: Option<Save>,
    first_seed: u64,
    /// What to print once the screen is given back.
    log: Vec<String>,
}

impl Play {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let mut sitting = self.sit_down(console)?;
        let exit = sitting.play();
        sitting.log_the_career();
        let printed =
            sitting.log.iter().try_for_each(|line| console.print(format_args!("{}\n", printable(line))));
        // With its window gone, the terminal fails before or after the signal comes.
        match signals::caught() {
            Some(signal) => Ok(Exit::Interrupted(signal)),
            None => printed.and(exit),
        }
    }

    fn sit_down(&self, console: &Console) -> Result<Sitting<'_>> {
        let stack = self.data.stack()?;
        let balance = load(&stack, console)?;
        let mut gate = Gate::reading(stack.paths());
        if let Some(path) = &self.save {
            // A mistake in a save is better told by its line than by the gate.
            if path.is_file() {
                console.warn(&progress_warnings(&load_progress(path)?, &balance))?;
            }
            gate.rewrite(path, FileKind::Save)?;
            gate.rewrite(&CareerFile::path_beside(path), FileKind::Career)?;
        }
        let first_seed = self.seed.unwrap_or_else(|| since_1970().as_secs());
        let state = CareerState::new(balance.rules(), balance.tree(), Progress::default(), first_seed);
        let session = Session::unrecorded(state, "there is no save");
        let mut sitting =
            Sitting { flags: self, balance, gate, session, save: None, first_seed, log: Vec::new() };
        // The career may yet choose another seed, and with it another name for the replay.
        sitting.gate.clone().file(&sitting.replay_path(first_seed), FileKind::Replay)?;
        sitting.next_setup()?;
        if !(std::io::stdin().is_terminal() && std::io::stdout().is_terminal()) {
            bail!("play needs a terminal; `replay record` plays a game without one");
        }
        if let Some(path) = &self.save {
            sitting.open_save(path)?;
        }
        sitting.gate.file(&sitting.replay_path(sitting.first_seed), FileKind::Replay)?;
        Ok(sitting)
    }
}

impl Sitting<'_> {
    /// Takes up a save and, unless the flags add to it, its career.
    fn open_save(&mut self, path: &Path) -> Result<()> {
        let (mut save, saved) = Save::open(path)?;
        let (rules, tree) = (self.balance.rules(), self.balance.tree());
        if self.flags.skills.is_some() || self.flags.broken.is_some() {
            let state = CareerState::new(rules, tree, saved, self.first_seed);
            self.session = Session::unrecorded(state, "--skills or --broken gives what was not earned");
        } else {
            let mut new = Career::new(rules, tree, self.progress_from(&saved)?, self.first_seed);
            new.id = format!("{}-{:x}", seat(), since_1970().as_nanos());
            new.player.clone_from(&self.flags.name);
            let (file, recorder) =
                CareerFile::open(CareerFile::path_beside(path), new, self.flags.seed.is_some())?;
            self.first_seed = recorder.next_setup().seed();
            self.session = Session::recorded(recorder);
            save.career_file = Some(file);
        }
        self.save = Some(save);
        Ok(())
    }

    /// Plays runs until the player leaves.
    fn play(&mut self) -> Result<Exit> {
        signals::defer();
        let mut screen = Screen::open().map_err(failed)?;
        loop {
            let setup = self.next_setup()?;
            let seed = setup.seed();
            let mut run = LiveRun::new(setup, self.session.state().tree());
            let left_with = round::play(&mut screen, &mut run);
            let ended = Instant::now();
            let summary = self.settle(run)?;
            let left_with = match (left_with.map_err(failed)?, &mut self.save) {
                (Some(key @ Key::Interrupt(_)), _) => key,
                (_, Some(save)) => {
                    let key = shop::visit(&mut screen, &summary, &mut self.session, save)?;
                    self.session.add_pause(ended.elapsed().as_millis() as u64);
                    save.write(&mut self.session)?;
                    key
                }
                (_, None) => Key::Quit,
            };
            match left_with {
                Key::Interrupt(signal) => return Ok(Exit::Interrupted(signal)),
                Key::Quit => return Ok(Exit::Success),
                _ => self.gate.file(&self.replay_path(seed.wrapping_add(1)), FileKind::Replay)?,
            }
        }
    }

    /// Pays a run, writes the save and the replay, and says how it went. Each file is written even if the other cannot be.
    fn settle(&mut self, run: LiveRun) -> Result<Vec<String>> {
        let game = run.game().clone();
        let mut replay = self.session.settle(run);
        let mut summary =
            self.session.payslip().map(|payslip| draw::ending(&game, payslip)).unwrap_or_default();
        self.log.extend(summary.clone());
        let saved = self.save.as_mut().map_or(Ok(()), |save| save.write(&mut self.session));

        let path = self.replay_path(replay.setup().seed());
        replay.set_note("player", &self.flags.name);
        if self.flags.name == DEFAULT_NAME {
            replay.set_note(SEAT_NOTE, &seat());
        }
        replay.save(&path)?;
        let kept = format!("replay saved to {}", path.as_text());
        self.log.push(kept.clone());
        summary.push(kept);
        saved.map(|()| summary)
    }

    /// Says what became of the career, if any run was played.
    fn log_the_career(&mut self) {
        let Some(save) = self.save.as_ref().filter(|_| !self.log.is_empty()) else { return };
        match (self.session.career(), &save.career_file) {
            (Err(why), _) => self.log.push(format!("the career is not recorded: {why}")),
            (Ok(_), Some(file)) => {
                self.log.extend(file.set_aside.clone());
                self.log.push(format!("the career is in {}", file.path.as_text()));
            }
            (Ok(_), None) => {}
        }
    }

    /// Saved progress, with what the flags add to it.
    fn progress_from(&self, saved: &Progress) -> Result<Progress> {
        Start { skills: self.flags.skills.as_deref(), broken: self.flags.broken.as_deref() }
            .added_to(saved, &self.balance)
    }

    /// The session's next setup, with what the flags add to it.
    fn next_setup(&self) -> Result<Setup> {
        let state = self.session.state();
        let loadout = self.progress_from(state.progress())?.loadout(state.tree());
        Ok(Setup::new(state.rules(), loadout, state.next_setup().seed()))
    }

    fn replay_path(&self, seed: u64) -> PathBuf {
        match &self.flags.out {
            Some(path) if seed == self.first_seed => path.clone(),
            Some(path) => path.with_file_name(format!(
                "{}-{seed}.json",
                path.file_stem().unwrap_or_default().to_string_lossy()
            )),
            None => format!("out/play-{seed}.json").into(),
        }
    }
}

fn since_1970() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Four digits that tell this account on this computer from most others, and are too few to name it.
fn seat() -> String {
    let place = format!("{:?} {:?}", gethostname::gethostname(), std::env::home_dir());
    format!("{:04x}", crc32fast::hash(place.as_bytes()) as u16)
}
