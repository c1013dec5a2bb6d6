//! Finding replay files, and reading the games of a playtest.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use bottomwell_core::Rules;
use bottomwell_document::{Error, Result, bail, differences, printable};
use bottomwell_replay::{Recording, Replay, VerifyError};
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
    /// Its number there, if that is a career.
    run: Option<u64>,
    /// What was made of it.
    pub kept: T,
    player: Option<String>,
    /// Two files of one game have the same identity, even if one is a rerun under other rules.
    identity: u64,
    has_checks: bool,
    seat: String,
    /// With no wall that returns, since only a career says which do.
    rules: Rules,
}

impl<T> Recorded<T> {
    fn new(file: &Path, replay: Replay, has_checks: bool, keep: impl Fn(Replay) -> T) -> Self {
        let player = replay.note("player").map(str::trim).filter(|name| !name.is_empty()).map(String::from);
        let mut hasher = DefaultHasher::new();
        (&player, replay.setup().seed(), replay.inputs()).hash(&mut hasher);
        Self {
            file: file.into(),
            run: None,
            player,
            identity: hasher.finish(),
            has_checks,
            seat: replay.note(SEAT_NOTE).unwrap_or_default().into(),
            rules: replay.setup().rules().of_one_run(),
            kept: keep(replay),
        }
    }

    /// Its file, and its run if that is a career.
    pub fn place(&self) -> String {
        let run = self.run.map(|run| format!(" run {run}")).unwrap_or_default();
        format!("{}{run}", self.file.display())
    }
}

/// The games of a file, or why it cannot be used.
fn read<T>(file: &Path, keep: impl Fn(Replay) -> T) -> Result<Vec<Recorded<T>>, String> {
    match Recording::load(file).map_err(|error| format!("it cannot be read: {error}"))? {
        Recording::Replay(replay) if replay.start().is_some() => {
            Err("it starts from a stored state, so it is not a whole game".into())
        }
        Recording::Replay(replay) => match replay.verify() {
            Err(VerifyError::Diverged(found)) => {
                Err(format!("it does not verify, and diverges {}", found.place()))
            }
            verdict => Ok(vec![Recorded::new(file, *replay, verdict.is_ok(), keep)]),
        },
        Recording::Career(career) if career.runs().is_empty() => Err("it is a career with no runs".into()),
        Recording::Career(career) => {
            let mut games = Vec::new();
            for (run, replay) in (1..).zip(career.replays()) {
                let replay = replay.map_err(|why| format!("it does not verify, since {}", why.in_short()))?;
                let game = Recorded::new(file, replay, true, &keep);
                games.push(Recorded { run: Some(run), seat: career.id.clone(), ..game });
            }
            Ok(games)
        }
    }
}

/// The games of some replays and careers.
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
        let mut first_places = HashMap::new();
        for (file, games) in files.iter().zip(all) {
            let file = printable(&file.display().to_string()).into_owned();
            match games {
                Ok(games) => playtest.add(&file, games, &mut first_places),
                Err(why) => playtest.left_out.push(format!("{file} is left out: {why}")),
            }
        }
        if playtest.games.is_empty() {
            bail!("no replay can be used\n{}", playtest.left_out.join("\n"));
        }
        playtest.tell_the_nameless_apart();
        playtest.keep_balances_apart();
        Ok(playtest)
    }

    /// Takes in those of a file's games that are new. `first_places` says where each identity was first seen.
    fn add(&mut self, file: &str, games: Vec<Recorded<T>>, first_places: &mut HashMap<u64, String>) {
        let (repeated, new): (Vec<_>, Vec<_>) =
            games.into_iter().partition(|game| first_places.contains_key(&game.identity));
        if let Some(game) = repeated.first() {
            let first = &first_places[&game.identity];
            self.left_out.push(match game.run {
                None => format!("{file} is left out: it is the same game as {first}, with its seed and its keys"),
                Some(run) => format!(
                    "{} of the runs of {file} are left out, as games that were read before: run {run} is {first}",
                    repeated.len()
                ),
            });
        }
        if new.iter().any(|game| !game.has_checks) {
            self.notes.push(format!("{file} has no checks, so its keys are taken on trust"));
        }
        if let Some(game) = new.iter().find(|game| game.player.is_none()) {
            let key = if game.run.is_some() { "player" } else { "meta.player" };
            self.notes.push(format!("{file} has no `{key}`, so it counts as `{UNNAMED}`"));
        }
        for game in new {
            first_places.insert(game.identity, printable(&game.place()).into());
            self.games.entry(game.player.clone().unwrap_or(UNNAMED.into())).or_default().push(game);
        }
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
        let mut firsts: Vec<(Rules, PathBuf)> = Vec::new();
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
        let of_first = json!(firsts[0].0);
        for (nth, (rules, file)) in (1..).zip(&firsts) {
            let players = self
                .games
                .iter()
                .filter(|(_, games)| number(&games[0]) == nth)
                .map(|(name, _)| name)
                .join(", ");
            let key = differences(&of_first, &json!(rules))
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
