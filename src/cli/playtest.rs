//! The recorded games that `replay stats` and `fit` read.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use bottomwell_document::{Error, Result, printable};
use bottomwell_playtest::Yardstick;
use bottomwell_replay::{Replay, VerifyError};
use rayon::prelude::*;

use super::{commands::replay_files, console::Console};
use crate::built_in::layers;

/// Whose a replay is, if it does not say.
const UNNAMED: &str = "unnamed";

/// The built-in players, with `average` as the judge of moves.
pub(super) fn yardstick() -> Result<Yardstick> {
    let balance = layers().resolve()?;
    Yardstick::new(balance.players()).ok_or_else(|| Error::new("the built-in players cannot play"))
}

/// Every replay file that some paths name.
pub(super) fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        path.metadata().map_err(|cause| Error::io("read", path, cause))?;
        files.extend(replay_files(path)?);
    }
    Ok(files)
}

/// One game that can be trusted.
pub(super) struct Recorded<T> {
    pub(super) file: PathBuf,
    pub(super) kept: T,
    player: Option<String>,
    /// The same for two files of one game.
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

/// What `keep` makes of each game, by player. Each file that is left out is named in a warning.
pub(super) fn by_player<T: Send>(
    files: &[PathBuf],
    keep: impl Fn(&str, &Path, Replay) -> T + Sync,
    console: &Console,
) -> Result<BTreeMap<String, Vec<Recorded<T>>>> {
    let shown = |file: &Path| printable(&file.display().to_string()).into_owned();
    let all: Vec<_> = files.par_iter().map(|file| read(file, &keep)).collect();
    let mut players = BTreeMap::<_, Vec<_>>::new();
    let mut first_files = HashMap::new();
    let mut left_out = Vec::new();
    for (file, game) in files.iter().zip(all) {
        let game = game.and_then(|game| match first_files.get(&game.identity) {
            Some(first) => Err(format!("it is the same game as {first}")),
            None => Ok(game),
        });
        match game {
            Err(why) => left_out.push(format!("{} is left out: {why}", shown(file))),
            Ok(game) => {
                first_files.insert(game.identity, shown(file));
                if !game.has_checks {
                    console
                        .note(format_args!("{} has no checks, so its keys are taken on trust", shown(file)));
                }
                if game.player.is_none() {
                    console.note(format_args!(
                        "{} has no `meta.player`, so it counts as `{UNNAMED}`",
                        shown(file)
                    ));
                }
                players.entry(game.player.clone().unwrap_or(UNNAMED.into())).or_default().push(game);
            }
        }
    }
    if players.is_empty() {
        return Err(Error::new(format!("no replay can be used\n{}", left_out.join("\n"))));
    }
    console.left_out(&left_out)?;
    Ok(players)
}
