//! `bottomwell replay rerun`.

use std::path::{Path, PathBuf};

use bottomwell_document::{Error, PathText, Result, bail, printable, write_atomically};
use bottomwell_lab::{Rebalance, Start};
use bottomwell_people::{Inbox, Wanted};
use bottomwell_replay::Replay;
use bottomwell_stack::{Stack, Tier};
use clap::Args;

use super::checked::start_not_played;
use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{DataFlags, load},
    gate::{FileKind, Gate},
    wildcards,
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

/// One replay, played again.
struct Again {
    account: String,
    text: String,
    has_changed: bool,
    has_start: bool,
}

impl Rerun {
    pub(in crate::cli) fn run(mut self, console: &Console) -> Result<Exit> {
        wildcards::expand(&mut self.paths);
        let Inbox { files, passed_over, .. } = Inbox::find(&self.paths, Wanted::JsonFiles)?;
        console.tell_of_files(&passed_over.notes(), &passed_over.warnings())?;
        let stack = self.data.stack()?;
        self.check_outputs(&files, &stack)?;
        let rebalance = self.rebalance(&stack, console)?;

        // Every file is rerun before any is written, so that one bad file leaves all as they were.
        let mut errors = Error::default();
        let all: Vec<_> =
            files.iter().filter_map(|path| errors.absorb(self.again(path, rebalance.as_ref()))).collect();
        let all = errors.or(all)?;
        for (path, _) in files.iter().zip(&all).filter(|(_, again)| self.in_place && again.has_changed) {
            Gate::default().rewrite(path, FileKind::Replay)?;
        }
        let mut rewritten = 0;
        for (path, again) in files.iter().zip(all) {
            if let Some(target) = self.out.as_ref().or((self.in_place && again.has_changed).then_some(path)) {
                write_atomically(target, again.text.as_bytes())?;
                rewritten += 1;
            }
            if again.has_changed || again.has_start || files.len() == 1 {
                console.print(format_args!("{}:\n{}", printable(&path.as_text()), again.account))?;
            }
        }
        if self.in_place {
            console.print(format_args!("{rewritten} of {} replays rewritten\n", files.len()))?;
        }
        Ok(Exit::Success)
    }

    fn check_outputs(&self, files: &[PathBuf], stack: &Stack) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        if files.len() > 1 {
            bail!("--out takes one replay, and there are {}; use --in-place", files.len());
        }
        Gate::reading(files.iter().map(PathBuf::as_path).chain(stack.paths())).file(out, FileKind::Replay)
    }

    /// None if each replay keeps its own setup.
    fn rebalance(&self, stack: &Stack, console: &Console) -> Result<Option<Rebalance>> {
        if self.current {
            load(stack, console)?;
            return Rebalance::replacing(stack).map(Some);
        }
        let mut sources = stack.without(|layer| layer.tier == Tier::NearestFolder).describe();
        sources[0] = "the replay's own rules".into();
        console.note_data(&sources);
        let is_unchanged = self.data.is_empty() && self.skills.is_none() && self.broken.is_none();
        if is_unchanged { Ok(None) } else { Rebalance::laying_over(stack).map(Some) }
    }

    fn again(&self, path: &Path, rebalance: Option<&Rebalance>) -> Result<Again> {
        let old = Replay::load(path)?;
        let start = Start { skills: self.skills.as_deref(), broken: self.broken.as_deref() };
        let setup = rebalance.map_or(Ok(old.setup().clone()), |it| it.setup(old.setup(), start));
        let setup = setup.map_err(|error| error.within(&path.as_text()))?;
        let new = old.clone().under(setup).refreshed(self.boards || old.has_boards());
        if let Some(flaw) = new.flaw() {
            bail!("{}: {flaw}", path.as_text());
        }
        Ok(Again {
            account: account(&old, &new),
            text: new.to_readable_json()?,
            has_changed: new != old,
            has_start: old.start().is_some(),
        })
    }
}

fn account(old: &Replay, new: &Replay) -> String {
    let diff = old.diff(new);
    let before = old.result().unwrap_or(&diff.outcomes[0]);
    let after = &diff.outcomes[1];
    let mut lines: Vec<_> = diff.setup.iter().map(|change| format!("  setup: {change}")).collect();
    for ((field, before), (_, after)) in before.fields().into_iter().zip(after.fields()) {
        match before == after {
            _ if old.result().is_none() && diff.setup.is_empty() => {
                lines.extend((field == "money").then(|| format!("  money: {after}; the file had no result")));
            }
            true if field == "money" && old.result().is_none() => {
                lines.push(format!("  money: {after}, as under its own setup"));
            }
            true if field == "money" => lines.push(format!("  money: {after}, as before")),
            true => {}
            false => lines.push(format!("  {field}: {} -> {}", printable(&before), printable(&after))),
        }
    }
    lines.extend(start_not_played(old).map(|remark| format!("  {remark}")));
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
