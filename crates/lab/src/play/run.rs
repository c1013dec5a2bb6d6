//! One run as the lab records it.

use bottomwell_bots::{Bot, Driver, Unbounded};
use bottomwell_core::{End, Game, Progress, Rules, Setup};
use bottomwell_document::{Error, Result};
use bottomwell_replay::{Replay, Tape};
use serde::{Deserialize, Serialize};

use super::{
    ActivePlayer, BiomeFact, CareerState, Number, Numbers, RowFacts, RowTotals, WallEncounter,
    listener::RunListener,
};
use crate::stats::Fate;

/// Everything that any table needs from one run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub(crate) seed: u64,
    pub(crate) end: End,
    pub(crate) numbers: Numbers,
    pub(crate) last_lock_ms: u64,
    pub(crate) encounters: Vec<WallEncounter>,
    pub(crate) rows: Vec<RowFacts>,
    pub(crate) row_totals: RowTotals,
    pub(crate) biomes: Vec<[u64; BiomeFact::COUNT]>,
    pub(crate) career: CareerState,
    /// As JSON, if its player might not play it the same way again.
    pub(crate) replay: Option<String>,
}

impl Run {
    /// Stands for one row of earth that nobody played.
    pub(super) fn of_row(seed: u64, facts: RowFacts) -> Self {
        Self { row_totals: RowTotals::of(&[facts]), ..Self::blank(seed) }
    }

    /// Stands for a whole career, of which only the values of its skills are wanted.
    pub(super) fn of_appraisals(seed: u64, career: Vec<Self>) -> Self {
        let appraisals = career.into_iter().flat_map(|run| run.career.appraisals).collect();
        Self { career: CareerState { appraisals, ..CareerState::default() }, ..Self::blank(seed) }
    }

    fn blank(seed: u64) -> Self {
        Self {
            seed,
            end: End::Stopped,
            numbers: Numbers::starting_with(&[]),
            last_lock_ms: 0,
            encounters: Vec::new(),
            rows: Vec::new(),
            row_totals: RowTotals::default(),
            biomes: Vec::new(),
            career: CareerState::default(),
            replay: None,
        }
    }

    /// Plays a game, unless the player has it in a cache.
    pub(crate) fn play(setup: Setup, player: &mut ActivePlayer) -> Result<Self> {
        Unbounded::check(&setup).map_err(|unbounded| Error::new(unbounded.to_string()))?;
        match player {
            ActivePlayer::Ours(bot, Some(runs)) => {
                Ok(runs.get_or_play(setup, |setup| Self::of_bot(setup, bot)))
            }
            ActivePlayer::Ours(bot, None) => Ok(Self::of_bot(setup, bot)),
            ActivePlayer::External(..) => Self::of_external(setup, player),
        }
    }

    /// The setup must have a limit.
    pub(super) fn of_bot(setup: Setup, bot: &mut Bot) -> Self {
        let mut listener = RunListener::new();
        let mut game = Game::new_with(setup, &mut listener);
        let mut driver = Driver::new(&game);
        while game.end().is_none() {
            driver.step(&mut game, bot, &mut listener);
        }
        Self::of(&game, listener)
    }

    fn of_external(setup: Setup, player: &mut ActivePlayer) -> Result<Self> {
        let Some(name) = player.recorded_as().map(String::from) else {
            let mut listener = RunListener::new();
            let mut game = Game::new_with(setup, &mut listener);
            player.play(&mut game, u64::MAX, &mut listener)?;
            return Ok(Self::of(&game, listener));
        };
        let mut tape = Tape::new();
        let mut game = Game::new_with(setup, &mut tape);
        player.play(&mut game, u64::MAX, &mut tape)?;
        let mut replay = tape.so_far(&game);
        replay.set_note("player", &name);
        Ok(Self { replay: Some(replay.to_readable_json()?), ..Self::of_replay(&replay) })
    }

    /// The run that a replay holds.
    pub(crate) fn of_replay(replay: &Replay) -> Self {
        let mut listener = RunListener::new();
        let game = replay.play(&mut listener);
        Self::of(&game, listener)
    }

    /// Pays a run into some progress, as [`Progress::settle`] would its game.
    pub(super) fn settle(&self, progress: &mut Progress, rules: &Rules) {
        progress.bank(self.numbers[Number::Money], self.broken_walls().map(|wall| &rules.walls[wall]));
    }

    /// The index in the rules of each wall that it broke.
    pub(crate) fn broken_walls(&self) -> impl Iterator<Item = usize> {
        self.encounters.iter().filter(|met| met.fate == Fate::Broken).map(|met| met.wall)
    }

    /// Whether it broke the wall with this index.
    pub(crate) fn breaks(&self, wall: usize) -> bool {
        self.broken_walls().any(|broken| broken == wall)
    }

    fn of(game: &Game, mut listener: RunListener) -> Self {
        listener.finish(game);
        Self {
            seed: game.setup().seed(),
            end: game.end().unwrap_or(End::Stopped),
            numbers: Numbers::of(game),
            last_lock_ms: listener.last_lock_ms,
            encounters: listener.encounters,
            row_totals: RowTotals::of(&listener.rows),
            rows: listener.rows,
            biomes: listener.biomes,
            career: CareerState::default(),
            replay: None,
        }
    }
}
