//! Telling whose the runs of a shard are, if it has no checksum of them.

use bottomwell_document::Result;
use bottomwell_results::{Folder, Scan, file_in, rows::Game};

use super::{game_row, scan_games};
use crate::play::{Bench, Lineup, Played, RunCache};

/// A shard with no table of games has this many of its cells played again.
const CELLS_REPLAYED: usize = 64;

/// Tells whether the runs in a `shard.bin` are those of its folder.
pub(super) enum OwnerCheck {
    /// They must be the rows of the folder's `games.csv`.
    Games(Box<Scan<Game>>),
    /// This many more must come out the same when they are played again.
    Replay(usize),
}

impl OwnerCheck {
    pub(super) fn new(folder: &Folder, lineup: &Lineup<'_>) -> Result<Self> {
        let has_games = folder.path(&file_in(lineup.name, Game::FILE)).is_some_and(|games| games.exists());
        Ok(if has_games {
            Self::Games(scan_games(folder, lineup)?.into())
        } else {
            Self::Replay(CELLS_REPLAYED)
        })
    }

    /// Checks the next cell of the file, which has this number in the lineup.
    pub(super) fn accepts(&mut self, lineup: &Lineup<'_>, cell: u64, played: &Played) -> Result<bool> {
        let runs = &played.runs;
        match self {
            Self::Games(rows) => {
                let listed: Vec<_> = rows.take(runs.len()).collect::<Result<_>>()?;
                let is_listed = |((_, row), run): (&(String, Game), _)| game_row(run).numbers == row.numbers;
                Ok(listed.len() == runs.len() && listed.iter().zip(runs).all(is_listed))
            }
            Self::Replay(0) => Ok(true),
            Self::Replay(left) => {
                *left -= 1;
                Ok(lineup.play(cell..cell + 1, &RunCache::default(), &mut Bench::default())?[0] == *played)
            }
        }
    }
}
