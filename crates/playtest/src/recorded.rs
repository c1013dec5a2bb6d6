//! Finding replay files, and reading the games of a playtest.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use bottomwell_document::{Error, Result, bail, printable};
use bottomwell_replay::{Replay, VerifyError};
use bottomwell_results::Manifest;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

/// Whose a replay is, if it does not say.
const UNNAMED: &str = "unnamed";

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
    /// Two files of one game have the same identity.
    identity: u64,
    has_checks: bool,
}

fn read<T>(file: &Path, keep: impl Fn(&str, &Path, Replay) -> T) -> Result<Recorded<T>, String> {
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
    (&player, replay.to_json()).hash(&mut hasher);
    let kept = keep(player.as_deref().unwrap_or(UNNAMED), file, replay);
    Ok(Recorded { file: file.into(), kept, player, identity: hasher.finish(), has_checks })
}

/// The games of some replay files.
pub struct Playtest<T> {
    /// Each player's games.
    pub games: BTreeMap<String, Vec<Recorded<T>>>,
    /// A warning for each file that is not used.
    pub left_out: Vec<String>,
    /// A note for each file that lacks its checks or its player.
    pub notes: Vec<String>,
}

impl<T: Send> Playtest<T> {
    /// Holds what `keep` makes of each game, given its player and its file. Some game must be usable.
    pub fn read(files: &[PathBuf], keep: impl Fn(&str, &Path, Replay) -> T + Sync) -> Result<Self> {
        let all: Vec<_> = files.par_iter().map(|file| read(file, &keep)).collect();
        let mut playtest = Self { games: BTreeMap::new(), left_out: Vec::new(), notes: Vec::new() };
        let mut first_files = HashMap::new();
        for (file, game) in files.iter().zip(all) {
            let file = printable(&file.display().to_string()).into_owned();
            let game = game.and_then(|game| match first_files.get(&game.identity) {
                Some(first) => Err(format!("it is the same game as {first}")),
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
        Ok(playtest)
    }
}
