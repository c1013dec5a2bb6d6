//! `bottomwell replay rerun`.

use std::path::{Path, PathBuf};

use bottomwell_document::{Error, PathText, Result, bail, printable, write_together};
use bottomwell_lab::{Action, Rebalance, Refresher, Start, Vouched};
use bottomwell_people::{Inbox, Wanted};
use bottomwell_replay::{Recording, Replay};
use bottomwell_stack::{Stack, Tier};
use clap::{Args, ValueEnum};
use rayon::prelude::*;

use super::review::review;
use crate::cli::{
    console::Console,
    exit::Exit,
    flags::{DataFlags, load},
    gate::{FileKind, Gate},
    wildcards,
};
use crate::verify::start_not_played;

#[derive(Args)]
#[command(
    after_help = "Data flags are laid over the replay's own rules. With neither --out nor --in-place, nothing is written.

--in-place keeps a file's keys if every piece still lands where it did. Otherwise the model that recorded it plays its \
seed again. If no model did, the file is left as it is, and the command exits 1.

Examples:
  bottomwell replay rerun game.json --set score.ore=80 --out richer.json
  bottomwell replay rerun replays/default --current --in-place"
)]
pub(crate) struct Rerun {
    /// Replays and careers, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The file to write, for one replay. It gets the same keys, whatever comes of them
    #[arg(long, value_name = "NEW")]
    out: Option<PathBuf>,
    /// Bring each file up to date, after a change that you meant
    #[arg(long, conflicts_with = "out")]
    in_place: bool,
    /// Press the old keys even where they no longer make sense
    #[arg(long, conflicts_with = "player")]
    same_keys: bool,
    /// Take older files that have this name, but no note of a model, as that player's or that crowd's
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "out")]
    player: Vec<String>,
    /// How to print the review
    #[arg(long, value_enum, default_value = "text", conflicts_with = "out")]
    format: Format,
    /// Use today's design rather than the replay's own rules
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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    /// Markdown, for a pull request
    Md,
}

impl Rerun {
    pub(in crate::cli) fn run(mut self, console: &Console) -> Result<Exit> {
        wildcards::expand(&mut self.paths);
        let Inbox { files, passed_over, .. } = Inbox::find(&self.paths, Wanted::JsonFiles)?;
        console.tell_of_files(&passed_over.notes(), &passed_over.warnings())?;
        let stack = self.data.stack()?;
        if let Some(out) = &self.out {
            if files.len() > 1 {
                bail!("--out takes one replay, and there are {}; use --in-place", files.len());
            }
            Gate::reading(files.iter().map(PathBuf::as_path).chain(stack.paths()))
                .file(out, FileKind::Replay)?;
        }
        let rebalance = self.rebalance(&stack, console)?;

        let is_a_question = !self.in_place && self.format == Format::Text && self.player.is_empty();
        if let [only] = &files[..]
            && is_a_question
        {
            match Recording::load(only)? {
                Recording::Replay(replay) => return self.press_its_keys(only, &replay, &rebalance, console),
                Recording::Career(_) if self.out.is_some() => bail!(
                    "--out is for the replay of one run, and {} is a career",
                    only.as_text(),
                    help = "copy it, and give the copy to --in-place"
                ),
                Recording::Career(_) => {}
            }
        }
        let vouched = if self.player.is_empty() {
            Vouched::default()
        } else {
            Vouched::named(&self.player, &stack.resolve()?)?
        };
        let Self { same_keys, boards, .. } = self;
        self.refresh(
            &files,
            &Refresher { rebalance: &rebalance, start: self.start(), same_keys, boards, vouched },
            console,
        )
    }

    fn start(&self) -> Start<'_> {
        Start { skills: self.skills.as_deref(), broken: self.broken.as_deref() }
    }

    fn rebalance(&self, stack: &Stack, console: &Console) -> Result<Rebalance> {
        if self.current {
            load(stack, console)?;
            return Rebalance::replacing(stack);
        }
        let mut sources = stack.without(|layer| layer.tier == Tier::NearestFolder).describe();
        sources[0] = "the replay's own rules".into();
        console.note_data(&sources);
        Rebalance::laying_over(stack)
    }

    /// Answers what the same keys would do under other numbers.
    fn press_its_keys(
        &self,
        path: &Path,
        old: &Replay,
        rebalance: &Rebalance,
        console: &Console,
    ) -> Result<Exit> {
        let setup =
            rebalance.setup(old.setup(), self.start()).map_err(|error| error.within(&path.as_text()))?;
        let mut new = old.clone().under(setup).refreshed(self.boards || old.has_boards());
        if let Some(flaw) = new.flaw() {
            bail!("{}: {flaw}", path.as_text());
        }
        if old.diff(&new).derailment.is_some() {
            new.set_model(None);
        }
        if let Some(out) = &self.out {
            new.save(out)?;
        }
        console.print(format_args!("{}:\n{}", printable(&path.as_text()), account(old, &new)))?;
        Ok(Exit::Success)
    }

    /// Every file is refreshed before any is written, so that one bad file leaves all as they were.
    fn refresh(&self, files: &[PathBuf], refresher: &Refresher<'_>, console: &Console) -> Result<Exit> {
        let refresh = |path: &PathBuf| {
            let recording = Recording::load(path)?;
            let refreshed = refresher.refresh(&recording).map_err(|error| error.within(&path.as_text()))?;
            Ok(match recording {
                Recording::Replay(replay) => (refreshed, FileKind::Replay, start_not_played(&replay)),
                Recording::Career(_) => (refreshed, FileKind::Career, None),
            })
        };
        let mut errors = Error::default();
        let all: Vec<Result<_>> = files.par_iter().map(refresh).collect();
        let all: Vec<_> = all.into_iter().filter_map(|one| errors.absorb(one)).collect();

        let (mut reviewed, mut rewrites) = (Vec::new(), Vec::new());
        for (path, (refreshed, kind, remark)) in files.iter().zip(errors.or(all)?) {
            if let (true, Some(text)) = (self.in_place, &refreshed.text) {
                Gate::default().rewrite(path, kind)?;
                rewrites.push((path.as_path(), text.clone().into_bytes()));
            }
            remark.iter().for_each(|remark| console.note(format_args!("{}: {remark}", path.as_text())));
            reviewed.push((path.as_text(), refreshed));
        }
        write_together(&rewrites)?;
        let review = review(&reviewed, self.in_place);
        console.print(if self.format == Format::Md { review.to_markdown() } else { review.to_text() })?;
        let is_any_left = reviewed.iter().any(|(_, file)| matches!(file.action, Action::Left { .. }));
        Ok(Exit::passed(!(self.in_place && is_any_left)))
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
