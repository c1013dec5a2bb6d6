//! `bottomwell replay rerun`.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
};

use bottomwell_balance::Balance;
use bottomwell_core::{Progress, Rules, Setup};
use bottomwell_document::{Error, Result, printable, write_atomically};
use bottomwell_lab::{BuiltIn, Spec};
use bottomwell_replay::Replay;
use clap::Args;

use super::{replay_files, revalued};
use crate::{Exit, built_in::built_in, console::Console, flags::DataFlags};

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
struct Data {
    spec: Spec,
    built_in: BuiltIn,
    current: bool,
    /// What `--current` resolves to, which is the same for every replay.
    today: OnceCell<Result<(Balance, bool)>>,
}

impl Data {
    /// The balance for a replay with these rules, and whether its skills are to be valued afresh.
    fn balance(&self, own: &Rules) -> Result<(Balance, bool)> {
        let Self { spec, built_in, current, today } = self;
        let resolve = || {
            let layers = if *current { spec.layers(built_in)? } else { spec.layers_over(own, built_in)? };
            let (balance, untouched) = (layers.resolve()?, Spec::new(spec.kind.clone()).layers(built_in)?);
            let tree_was_laid = layers.origin("skills") != untouched.origin("skills")
                || balance.tree() != untouched.resolve()?.tree();
            Ok((balance, *current || tree_was_laid))
        };
        if *current { today.get_or_init(resolve).clone() } else { resolve() }
    }
}

impl Rerun {
    pub(crate) fn run(self, console: &Console) -> Result<Exit> {
        let files = self.paths.iter().map(|path| replay_files(path)).collect::<Result<Vec<_>>>()?.concat();
        if self.out.is_some() && files.len() > 1 {
            return Err(Error::new(format!(
                "--out takes one replay, and there are {}; use --in-place",
                files.len()
            )));
        }
        let spec = Spec { broken: self.broken.clone(), ..self.data.spec()? };
        let own = (!self.current).then(|| "the replay's own rules".to_owned());
        let laid = spec.sources().into_iter().skip(if self.current {
            0
        } else {
            1 + usize::from(spec.uses_local_balance())
        });
        console.note_data(&own.into_iter().chain(laid).collect::<Vec<_>>());
        let data = Data { spec, built_in: built_in(), current: self.current, today: OnceCell::new() };

        // Every file is rerun before any is written, so that one bad file leaves all as they were.
        let mut errors = Error::default();
        let reruns: Vec<_> = files.iter().filter_map(|path| errors.absorb(self.rerun(path, &data))).collect();
        let mut rewritten = 0;
        for (path, (account, text, changed)) in files.iter().zip(errors.or(reruns)?) {
            if let Some(target) = self.out.as_ref().or((self.in_place && changed).then_some(path)) {
                write_atomically(target, text.as_bytes())?;
                rewritten += 1;
            }
            if changed || files.len() == 1 {
                console.print(format_args!("{}:\n{account}", printable(&path.display().to_string())))?;
            }
        }
        if self.in_place {
            console.print(format_args!("{rewritten} of {} replays rewritten\n", files.len()))?;
        }
        Ok(Exit::Success)
    }

    /// An account of the change, the new file, and whether it differs from the old.
    fn rerun(&self, path: &Path, data: &Data) -> Result<(String, String, bool)> {
        let old = Replay::load(path)?;
        let setup =
            self.setup(old.setup(), data).map_err(|error| error.within(&path.display().to_string()))?;
        let new = old.clone().under(setup).refreshed(self.boards || old.has_boards());
        Ok((account(&old, &new), new.to_readable_json()?, new != old))
    }

    fn setup(&self, old: &Setup, data: &Data) -> Result<Setup> {
        if !self.current && self.data.is_empty() && self.skills.is_none() && self.broken.is_none() {
            return Ok(old.clone());
        }
        let (balance, revalue) = data.balance(old.rules())?;
        let mut loadout = if revalue { revalued(old, &balance) } else { old.loadout().clone() };
        let asked =
            data.spec.start(&Progress::default(), self.skills.as_deref(), &balance)?.loadout(balance.tree());
        if self.skills.is_some() {
            (loadout.skills, loadout.effects) = (asked.skills, asked.effects);
        }
        if self.broken.is_some() {
            loadout.broken_walls = asked.broken_walls;
        }
        Ok(Setup::new(balance.rules(), loadout, old.seed()))
    }
}

fn account(old: &Replay, new: &Replay) -> String {
    let diff = old.diff(new);
    let (before, after) = (old.result().unwrap_or(&diff.outcomes[0]), &diff.outcomes[1]);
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
