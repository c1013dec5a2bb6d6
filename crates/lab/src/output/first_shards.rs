//! Reading the shards of version 1, whose runs have another layout and no checksum.

use bottomwell_core::End;
use bottomwell_document::Result;
use bottomwell_results::{Folder, Scan, file_in, rows::Game};
use serde::Deserialize;

use super::{game_row, scan_games};
use crate::play::{
    CareerState, Numbers, RowFact, RowFacts, RowTotals, Run, RunCache, StopFlag, Study, UnitRuns,
    WallEncounter,
};

/// A shard with no table of games has this many of its cells played again.
const CELLS_REPLAYED: usize = 64;

/// Tells whether the runs in a `shard.bin` are those of its folder.
pub(super) enum OwnerCheck {
    /// They must be the rows of the folder's `games.csv`.
    Games(Box<Scan<Game>>),
    /// So many more must come out the same when they are played again.
    Replay(usize),
}

impl OwnerCheck {
    pub(super) fn new(folder: &Folder, study: &Study<'_>) -> Result<Self> {
        let has_games = folder.path(&file_in(study.name, Game::FILE)).is_some_and(|games| games.exists());
        Ok(if has_games {
            Self::Games(scan_games(folder, study)?.into())
        } else {
            Self::Replay(CELLS_REPLAYED)
        })
    }

    /// Checks the next cell of the file, which has this number in the study.
    pub(super) fn accepts(&mut self, study: &Study<'_>, cell: u64, runs: &[Run]) -> Result<bool> {
        match self {
            Self::Games(rows) => {
                let listed: Vec<_> = rows.take(runs.len()).collect::<Result<_>>()?;
                let is_listed = |((_, row), run): (&(String, Game), _)| game_row(run).numbers == row.numbers;
                Ok(listed.len() == runs.len() && listed.iter().zip(runs).all(is_listed))
            }
            Self::Replay(0) => Ok(true),
            Self::Replay(left) => {
                *left -= 1;
                Ok(study.play(cell..cell + 1, &RunCache::default(), &StopFlag::default())?[0] == runs)
            }
        }
    }
}

pub(super) fn decode(frame: &[u8]) -> Option<UnitRuns> {
    #[derive(Deserialize)]
    struct FirstRun {
        seed: u64,
        end: End,
        numbers: [u64; 26],
        last_lock_ms: u64,
        encounters: Vec<WallEncounter>,
        rows: Vec<[u8; 9]>,
        row_totals: [u16; 9],
        bought: Vec<usize>,
        /// The wallet, the money earned, the time played, the skills owned and the walls broken.
        standing: [u64; 5],
    }
    let career = |bought, [wallet, earned, played_ms, skills_owned, walls_broken]: [u64; 5]| CareerState {
        bought,
        wallet,
        earned,
        played_ms,
        skills_owned,
        walls_broken,
        ..CareerState::default()
    };
    let facts = |counts: &[u8; 9]| {
        RowFact::ALL
            .into_iter()
            .zip(counts)
            .fold(RowFacts::default(), |facts, (fact, &count)| facts.with(fact, count))
    };
    let migrated = |old: FirstRun| Run {
        seed: old.seed,
        end: old.end,
        numbers: Numbers::starting_with(&old.numbers),
        last_lock_ms: old.last_lock_ms,
        encounters: old.encounters,
        rows: old.rows.iter().map(facts).collect(),
        row_totals: RowTotals(std::array::from_fn(|i| old.row_totals.get(i).copied().unwrap_or(0).into())),
        biomes: Vec::new(),
        career: career(old.bought, old.standing),
        replay: None,
    };
    Some(postcard::from_bytes::<Vec<FirstRun>>(frame).ok()?.into_iter().map(migrated).collect())
}
