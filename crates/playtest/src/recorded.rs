//! Finding replay files, and reading the games of a playtest.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use bottomwell_core::Ruleset;
use bottomwell_document::{Error, Result, bail, differences, printable};
use bottomwell_replay::{Replay, VerifyError};
use bottomwell_results::Manifest;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

/// Whose a replay is, if it does not say.
const UNNAMED: &str = "unnamed";
/// The name that `play` gives anyone who gives none.
pub const DEFAULT_NAME: &str = "person";
/// The note by which games that have that name are known to be of one account on one computer.
pub const SEAT_NOTE: &str = "seat";

/// Each file as it is, and the JSON files of each folder and its subfolders. A folder must have some.
pub fn replay_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().to_lowercase();
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !name(entry).starts_with('.');
    let mut found = Vec::new();
    for path in paths {
        if !path.metadata().map_err(|cause| Error::io("read", path, cause))?.is_dir() {
            found.push(path.clone());
            continue;
        }
        let earlier = found.len();
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let entry = entry.map_err(|cause| Error::io("read", path, cause))?;
            if !entry.file_type().is_dir()
                && name(&entry).ends_with(".json")
                && name(&entry) != Manifest::FILE
            {
                found.push(entry.into_path());
            }
        }
        if found.len() == earlier {
            bail!("{} has no replays (.json files)", path.display());
        }
    }
    Ok(found)
}

/// One game that can be trusted.
pub struct Recorded<T> {
    /// Where it is.
    pub file: PathBuf,
    /// What was made of it.
    pub kept: T,
    player: Option<String>,
    /// Two files of one game have the same identity, even if one is a rerun under other rules.
    identity: u64,
    has_checks: bool,
    seat: String,
    rules: Ruleset,
}

fn read<T>(file: &Path, keep: impl Fn(Replay) -> T) -> Result<Recorded<T>, String> {
    let replay = Replay::load(file).map_err(|error| format!("it cannot be read: {error}"))?;
    let has_checks = match replay.verify() {
        Err(VerifyError::Diverged(divergence)) => {
            let place = divergence.lock.map_or("in its result".into(), |lock| format!("at lock {lock}"));
            return Err(format!("it does not verify, and diverges {place}"));
        }
        verdict => verdict.is_ok(),
    };
    let player = replay.note("player").map(str::trim).filter(|name| !name.is_empty()).map(String::from);
    let mut hasher = DefaultHasher::new();
    (&player, replay.setup().seed(), replay.inputs()).hash(&mut hasher);
    let seat = replay.note(SEAT_NOTE).unwrap_or_default().into();
    let rules = replay.setup().rules().clone();
    Ok(Recorded {
        file: file.into(),
        player,
        identity: hasher.finish(),
        has_checks,
        seat,
        rules,
        kept: keep(replay),
    })
}

/// The games of some replay files.
pub struct Playtest<T> {
    /// Each player's games.
    pub games: BTreeMap<String, Vec<Recorded<T>>>,
    /// A warning for each file that is not used.
    pub left_out: Vec<String>,
    /// A note for each file that lacks its checks or its player, and for how people and balances were told apart.
    pub notes: Vec<String>,
}

impl<T: Send> Playtest<T> {
    /// Holds what `keep` makes of each game. Some game must be usable.
    pub fn read(files: &[PathBuf], keep: impl Fn(Replay) -> T + Sync) -> Result<Self> {
        let all: Vec<_> = files.par_iter().map(|file| read(file, &keep)).collect();
        let mut playtest = Self { games: BTreeMap::new(), left_out: Vec::new(), notes: Vec::new() };
        let mut first_files = HashMap::new();
        for (file, game) in files.iter().zip(all) {
            let file = printable(&file.display().to_string()).into_owned();
            let game = game.and_then(|game| match first_files.get(&game.identity) {
                Some(first) => Err(format!("it is the same game as {first}, with its seed and its keys")),
                None => Ok(game),
            });
            match game {
                Err(why) => playtest.left_out.push(format!("{file} is left out: {why}")),
                Ok(game) => {
                    if !game.has_checks {
                        playtest.notes.push(format!("{file} has no checks, so its keys are taken on trust"));
                    }
                    if game.player.is_none() {
                        playtest
                            .notes
                            .push(format!("{file} has no `meta.player`, so it counts as `{UNNAMED}`"));
                    }
                    first_files.insert(game.identity, file);
                    playtest
                        .games
                        .entry(game.player.clone().unwrap_or(UNNAMED.into()))
                        .or_default()
                        .push(game);
                }
            }
        }
        if playtest.games.is_empty() {
            bail!("no replay can be used\n{}", playtest.left_out.join("\n"));
        }
        playtest.tell_the_nameless_apart();
        playtest.keep_balances_apart();
        Ok(playtest)
    }

    /// Gives the games of one name to several, if `part_of` says that they are of several.
    fn split(&mut self, name: &str, part_of: impl Fn(&Recorded<T>) -> String) -> Vec<String> {
        if self.games.get(name).is_none_or(|games| games.iter().map(&part_of).all_equal()) {
            return Vec::new();
        }
        let mut names = Vec::new();
        for (part, games) in self
            .games
            .remove(name)
            .into_iter()
            .flatten()
            .into_group_map_by(part_of)
            .into_iter()
            .sorted_by_key(|it| it.0.clone())
        {
            let mut new = format!("{name}_{part}");
            while self.games.contains_key(&new) {
                new.push('_');
            }
            self.games.insert(new.clone(), games);
            names.push(new);
        }
        names
    }

    /// Games with no name of their own are of one person only if they share a folder and a computer.
    fn tell_the_nameless_apart(&mut self) {
        for name in [DEFAULT_NAME, UNNAMED] {
            let place = |game: &Recorded<T>| {
                (game.file.parent().map(PathBuf::from).unwrap_or_default(), game.seat.clone())
            };
            let places = self.games.get(name).into_iter().flatten().map(place).unique().collect_vec();
            let number =
                |game: &Recorded<T>| places.iter().position(|it| *it == place(game)).unwrap_or(0) + 1;
            for new in self.split(name, |game| number(game).to_string()) {
                let first = self.games[&new][0].file.display().to_string();
                self.notes.push(format!(
                    "the games of `{name}` come from several folders or computers, so `{new}` is whoever played {first}"
                ));
            }
            if self.games.get(name).is_some_and(|games| games.len() > 1 && games[0].seat.is_empty()) {
                self.notes.push(format!(
                    "the games of `{name}` count as one person's; if they are not, give each person a folder"
                ));
            }
        }
    }

    /// Nobody's games under one set of rules are mixed with their games under another.
    fn keep_balances_apart(&mut self) {
        let mut firsts: Vec<(Ruleset, PathBuf)> = Vec::new();
        for game in self.games.values().flatten().sorted_by_key(|game| &game.file) {
            if firsts.iter().all(|(rules, _)| *rules != game.rules) {
                firsts.push((game.rules.clone(), game.file.clone()));
            }
        }
        let number =
            |game: &Recorded<T>| firsts.iter().position(|(rules, _)| *rules == game.rules).unwrap_or(0) + 1;
        if firsts.len() < 2 {
            return;
        }
        for name in self.games.keys().cloned().collect_vec() {
            self.split(&name, |game| format!("balance{}", number(game)));
        }
        let of_first = json!(*firsts[0].0);
        for (nth, (rules, file)) in (1..).zip(&firsts) {
            let players = self
                .games
                .iter()
                .filter(|(_, games)| number(&games[0]) == nth)
                .map(|(name, _)| name)
                .join(", ");
            let key = differences(&of_first, &json!(**rules))
                .first()
                .map(|it| format!(" differs from the first in `{}`, and", it.key()));
            self.notes.push(format!(
                "balance {nth} of {}, that of {},{} was played by {players}",
                firsts.len(),
                file.display(),
                key.unwrap_or_default()
            ));
        }
    }
}
