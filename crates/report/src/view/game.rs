//! A game to watch, with words that say what it shows.

use std::path::Path;

use bottomwell_document::{PathText, shell_line};
use bottomwell_results::{
    rows::{Checked, Exploit, Pick, PickKind},
    wall_name,
};

use super::VariantView;

#[derive(Clone)]
pub(crate) struct Game {
    /// What may follow `Watch`.
    pub(crate) words: String,
    /// The commands that show it, if its result has a folder.
    pub(crate) command: Option<String>,
    /// What names it to the workbench's server.
    pub(crate) query: String,
}

impl VariantView<'_> {
    /// The first of its picks of a kind. `wall` is empty unless the kind is of a wall.
    pub(crate) fn game(&self, kind: PickKind, wall: &str) -> Option<Game> {
        self.game_where(|pick| pick.kind == kind && pick.wall == wall)
    }

    pub(crate) fn game_where(&self, is_it: impl Fn(&Pick) -> bool) -> Option<Game> {
        let mut picks = self.figures.picks.iter().filter(|pick| self.manifest.vouches_for(pick));
        picks.find(|pick| is_it(pick)).map(|pick| self.game_of(pick))
    }

    pub(crate) fn game_of(&self, pick: &Pick) -> Game {
        let who = if pick.member.is_empty() { self.who() } else { format!("the {} player", pick.member) };
        let wall = wall_name(self.design, &pick.wall);
        let what = match pick.kind {
            PickKind::Typical => format!("a typical run, which pays {}", pick.money),
            PickKind::Best => format!("the best run, which pays {}", pick.money),
            PickKind::Worst => format!("the worst run, which pays {}", pick.money),
            PickKind::TopOut => format!("{who} top out"),
            PickKind::Stall => format!("{who} fail to break {wall}"),
            PickKind::Break => format!("{who} break {wall}"),
        };
        let when = pick.run.map(|run| format!(" (run {run} of a career)")).unwrap_or_default();
        let (experiment, variant) = self.place;
        let (campaign, run) = (pick.campaign.unwrap_or(0), pick.run.unwrap_or(1));
        Game {
            words: what + &when,
            command: self.folder().map(|folder| self.commands_that_make(pick, folder)),
            query: format!("game={experiment}/{variant}/{}/{campaign}/{run}", pick.seed),
        }
    }

    /// The game that a check names as the first outside its bounds.
    pub(crate) fn game_of_failure(&self, check: &Checked) -> Option<Game> {
        let pick = Pick { seed: check.seed?, campaign: check.campaign, run: check.run, ..Pick::default() };
        let words = format!("the game of seed {}", pick.seed);
        self.experiment.lists_games().then(|| Game { words, ..self.game_of(&pick) })
    }

    pub(crate) fn game_of_exploit(&self, exploit: &Exploit) -> Option<Game> {
        let command = self.folder().map(|folder| {
            let path = Path::new(folder).join(&exploit.replay);
            // A path that begins with a dash would be taken for a flag.
            let path = if folder.starts_with('-') { Path::new(".").join(path) } else { path };
            format!(
                "bottomwell replay view {} --result-id={} --open",
                shell_line(&[path.as_text()]),
                self.result_id
            )
        });
        let (experiment, variant) = self.place;
        let nth = self.figures.replays.iter().position(|(path, _)| *path == exploit.replay).unwrap_or(0);
        let query = format!("exploit={experiment}/{variant}/{nth}");
        (!exploit.replay.is_empty()).then(|| Game { words: "the exploit".into(), command, query })
    }

    fn folder(&self) -> Option<&str> {
        Some(self.manifest.folder.as_str()).filter(|folder| !folder.is_empty())
    }

    fn commands_that_make(&self, pick: &Pick, folder: &str) -> String {
        let mut words = vec![format!("--from-result={folder}")];
        if self.manifest.experiments.len() > 1 {
            words.push(format!("--experiment={}", self.experiment.name));
        }
        words.extend([format!("--label={}", self.label), format!("--seed={}", pick.seed)]);
        words.push(format!("--result-id={}", self.result_id));
        let flags = shell_line(&words);
        let at = if matches!(pick.kind, PickKind::TopOut | PickKind::Stall) { " --at end" } else { "" };
        // The PowerShell that comes with Windows has no `&&`, and cmd.exe has no `;`.
        let and_then = if cfg!(windows) { "\n" } else { " && " };
        format!(
            "bottomwell replay record {flags} --out=game.json{and_then}bottomwell replay view game.json{at} --open"
        )
    }
}
