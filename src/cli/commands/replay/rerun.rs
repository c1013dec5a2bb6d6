//! `bottomwell replay rerun`.

use std::path::{Path, PathBuf};

use bottomwell_balance::Balance;
use bottomwell_core::{Progress, Setup};
use bottomwell_document::{Error, Result, printable, write_atomically};
use bottomwell_lab::{BuiltIn, Data, Start};
use bottomwell_replay::Replay;
use clap::Args;

use super::{replay_files, revalue::revalued};
use crate::built_in::built_in;
use crate::cli::{
    Exit,
    console::Console,
    flags::{DataFlags, load},
    gate::{FileKind, Gate},
};

#[derive(Args)]
#[command(
    after_help = "Data flags are laid over the replay's own rules. With neither --out nor --in-place, nothing is written.

Examples:
  bottomwell replay rerun game.json --set score.ore=80 --out richer.json
  bottomwell replay rerun replays/default --current --in-place"
)]
pub(crate) struct Rerun {
    /// Replay files, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The file to write, for one replay
    #[arg(long, value_name = "NEW")]
    out: Option<PathBuf>,
    /// Rewrite each replay that changes, after an intended change
    #[arg(long, conflicts_with = "out")]
    in_place: bool,
    /// Use today's balance rather than the replay's own rules
    #[arg(long)]
    current: bool,
    /// Own these skills instead: none, all, or ids joined by commas
    #[arg(long, value_name = "LOADOUT")]
    skills: Option<String>,
    /// Have these walls broken instead: none, all, or ids joined by commas
    #[arg(long, value_name = "IDS")]
    broken: Option<String>,
    /// Also store each board as text
    #[arg(long)]
    boards: bool,
    #[command(flatten)]
    data: DataFlags,
}

/// The data that replays are rerun under.
enum Under {
    /// Each replay's own.
    Own,
    /// Today's balance, which is the same for every replay.
    Today(Balance),
    /// Some data laid over each replay's own rules. Its skills are valued afresh if that has skills.
    OwnAnd { data: Data, built_in: Box<BuiltIn>, has_skills: bool },
}

/// One replay, played again.
struct Again {
    account: String,
    text: String,
    has_changed: bool,
}

impl Rerun {
    pub(in crate::cli) fn run(self, console: &Console) -> Result<Exit> {
        let files = self.paths.iter().map(|path| replay_files(path)).collect::<Result<Vec<_>>>()?.concat();
        let data = self.data.data()?;
        self.check_outputs(&files, &data)?;
        let under = self.under(data, console)?;

        // Every file is rerun before any is written, so that one bad file leaves all as they were.
        let mut errors = Error::default();
        let all: Vec<_> = files.iter().filter_map(|path| errors.absorb(self.again(path, &under))).collect();
        let mut rewritten = 0;
        for (path, again) in files.iter().zip(errors.or(all)?) {
            if let Some(target) = self.out.as_ref().or((self.in_place && again.has_changed).then_some(path)) {
                write_atomically(target, again.text.as_bytes())?;
                rewritten += 1;
            }
            if again.has_changed || files.len() == 1 {
                console.print(format_args!(
                    "{}:\n{}",
                    printable(&path.display().to_string()),
                    again.account
                ))?;
            }
        }
        if self.in_place {
            console.print(format_args!("{rewritten} of {} replays rewritten\n", files.len()))?;
        }
        Ok(Exit::Success)
    }

    fn check_outputs(&self, files: &[PathBuf], data: &Data) -> Result<()> {
        if self.in_place {
            // A file that is no replay is reported as such when it is read.
            for path in files.iter().filter(|path| FileKind::Replay.is_kind_of(path)) {
                Gate::default().file(path, FileKind::Replay)?;
            }
        }
        let Some(out) = &self.out else { return Ok(()) };
        if files.len() > 1 {
            return Err(Error::new(format!(
                "--out takes one replay, and there are {}; use --in-place",
                files.len()
            )));
        }
        Gate::reading(files.iter().chain(data.paths())).file(out, FileKind::Replay)
    }

    fn under(&self, data: Data, console: &Console) -> Result<Under> {
        if self.current {
            return Ok(Under::Today(load(&data, console)?));
        }
        console.note_data(&[vec!["the replay's own rules".into()], data.named_sources()].concat());
        if self.data.is_empty() && self.skills.is_none() && self.broken.is_none() {
            return Ok(Under::Own);
        }
        let built_in = built_in();
        let laid = data.layers(&built_in, None)?;
        let untouched = Data { local: data.local.clone(), ..Data::default() }.layers(&built_in, None)?;
        let has_skills = laid.origins_under("skills") != untouched.origins_under("skills");
        Ok(Under::OwnAnd { data, built_in: built_in.into(), has_skills })
    }

    fn again(&self, path: &Path, under: &Under) -> Result<Again> {
        let old = Replay::load(path)?;
        let setup =
            self.setup(old.setup(), under).map_err(|error| error.within(&path.display().to_string()))?;
        let new = old.clone().under(setup).refreshed(self.boards || old.has_boards());
        Ok(Again { account: account(&old, &new), text: new.to_readable_json()?, has_changed: new != old })
    }

    fn setup(&self, old: &Setup, under: &Under) -> Result<Setup> {
        let (balance, revalues) = match under {
            Under::Own => return Ok(old.clone()),
            Under::Today(balance) => (balance.clone(), true),
            Under::OwnAnd { data, built_in, has_skills } => {
                (data.layers(built_in, Some(old.rules()))?.resolve()?, *has_skills)
            }
        };
        let mut loadout =
            if revalues { revalued(old.loadout(), balance.tree()) } else { old.loadout().clone() };
        let start = Start { skills: self.skills.as_deref(), broken: self.broken.as_deref() };
        let asked = start.added_to(&Progress::default(), &balance)?.loadout(balance.tree());
        if self.skills.is_some() {
            loadout.skills = asked.skills;
            loadout.effects = asked.effects;
        }
        if self.broken.is_some() {
            loadout.broken_walls = asked.broken_walls;
        }
        Ok(Setup::new(balance.rules(), loadout, old.seed()))
    }
}

fn account(old: &Replay, new: &Replay) -> String {
    let diff = old.diff(new);
    let before = old.result().unwrap_or(&diff.outcomes[0]);
    let after = &diff.outcomes[1];
    let mut lines: Vec<_> = diff.setup.iter().map(|change| format!("  setup: {change}")).collect();
    for ((field, before), (_, after)) in before.fields().into_iter().zip(after.fields()) {
        match before == after {
            true if field == "money" => lines.push(format!("  money: {after}, as before")),
            true => {}
            false => lines.push(format!("  {field}: {} -> {}", printable(&before), printable(&after))),
        }
    }
    let unused = new.inputs().iter().filter(|(at, _)| *at > after.duration_ms).count();
    lines.extend((unused > 0).then(|| format!("  {unused} inputs come after the run has ended")));
    lines.push(match &diff.derailment {
        Some(lock) => {
            format!("  the inputs stop making sense at {lock}\n  (A is the original run, and B the rerun)")
        }
        None => "  the inputs make sense throughout: every piece lands where it did".into(),
    });
    lines.join("\n") + "\n"
}
