//! A game to watch, with words that say what it shows.

use std::path::Path;

use bottomwell_document::{PathText, shell_line};
use bottomwell_results::{
    Kind, entry_name,
    rows::{Checked, Exploit, Pick, PickKind},
};
use itertools::Itertools;

use crate::data::VariantView;

pub(crate) enum Game<'a> {
    /// One of the result's own games, which can be played again.
    Played(Pick),
    /// The path of a replay within the result.
    Stored(&'a str),
}

pub(crate) struct Example<'a> {
    pub(crate) variant: &'a VariantView<'a>,
    pub(crate) game: Game<'a>,
    /// What may follow `Watch`.
    pub(crate) words: String,
}

impl<'a> VariantView<'a> {
    /// The first of its picks of a kind. `wall` is empty unless the kind is of a wall.
    pub(crate) fn example(&'a self, kind: PickKind, wall: &str) -> Option<Example<'a>> {
        self.example_where(|pick| pick.kind == kind && pick.wall == wall)
    }

    pub(crate) fn example_where(&'a self, is_it: impl Fn(&Pick) -> bool) -> Option<Example<'a>> {
        // Before version 4, a career might go on to break the wall at which it was picked.
        let is_sure =
            |pick: &Pick| pick.kind != PickKind::Stall || pick.run.is_none() || self.manifest.version >= 4;
        self.figures.picks.iter().find(|pick| is_it(pick) && is_sure(pick)).map(|pick| self.example_of(pick))
    }

    /// One game of each kind, but for those that break a wall.
    pub(crate) fn examples(&'a self) -> impl Iterator<Item = Example<'a>> {
        let picks = self.figures.picks.iter().filter(|pick| pick.kind != PickKind::Break);
        picks.unique_by(|pick| (pick.kind, &pick.wall)).map(|pick| self.example_of(pick))
    }

    pub(crate) fn example_of(&'a self, pick: &Pick) -> Example<'a> {
        let who = if pick.member.is_empty() { self.who() } else { format!("the {} player", pick.member) };
        let wall = entry_name(self.names(), "walls", &pick.wall);
        let what = match pick.kind {
            PickKind::Typical => format!("a typical run, which pays {}", pick.money),
            PickKind::Best => format!("the best run, which pays {}", pick.money),
            PickKind::Worst => format!("the worst run, which pays {}", pick.money),
            PickKind::TopOut => format!("{who} top out"),
            PickKind::Stall => format!("{who} fail to break {wall}"),
            PickKind::Break => format!("{who} break {wall}"),
        };
        let when = pick.run.map(|run| format!(" (run {run} of a career)")).unwrap_or_default();
        Example { variant: self, game: Game::Played(pick.clone()), words: what + &when }
    }

    /// The game that a check names as the first outside its bounds.
    pub(crate) fn example_of_failure(&'a self, check: &Checked) -> Option<Example<'a>> {
        let has_games = matches!(self.experiment.kind, Kind::Sweep | Kind::Campaign { .. });
        let seed = check.seed.filter(|_| has_games)?;
        let pick = Pick { seed, campaign: check.campaign, run: check.run, ..Pick::default() };
        Some(Example { variant: self, game: Game::Played(pick), words: format!("the game of seed {seed}") })
    }

    pub(crate) fn example_of_exploit(&'a self, exploit: &'a Exploit) -> Option<Example<'a>> {
        let game = Game::Stored(&exploit.replay);
        (!exploit.replay.is_empty()).then(|| Example { variant: self, game, words: "the exploit".into() })
    }
}

impl Example<'_> {
    /// The commands that show it, if its result has a folder.
    pub(crate) fn command(&self) -> Option<String> {
        let VariantView { manifest, experiment, label, .. } = self.variant;
        let folder = Some(&manifest.folder).filter(|folder| !folder.is_empty())?;
        Some(match &self.game {
            Game::Stored(replay) => {
                let path = Path::new(folder).join(replay);
                // A path that begins with a dash would be taken for a flag.
                let path = if folder.starts_with('-') { Path::new(".").join(path) } else { path };
                format!("bottomwell replay view {} --open", shell_line(&[path.as_text()]))
            }
            Game::Played(pick) => {
                let mut words = vec![format!("--from-result={folder}")];
                if manifest.experiments.len() > 1 {
                    words.push(format!("--experiment={}", experiment.name));
                }
                words.extend([format!("--label={label}"), format!("--seed={}", pick.seed)]);
                words.push(format!("--result-id={}", self.variant.result_id()));
                let at =
                    if matches!(pick.kind, PickKind::TopOut | PickKind::Stall) { " --at end" } else { "" };
                // The PowerShell that comes with Windows has no `&&`, and cmd.exe has no `;`.
                let and_then = if cfg!(windows) { "\n" } else { " && " };
                format!(
                    "bottomwell replay record {} --out=game.json{and_then}bottomwell replay view game.json{at} --open",
                    shell_line(&words)
                )
            }
        })
    }
}
