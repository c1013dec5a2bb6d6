//! Takes down from a game's events what its totals do not say.

use bottomwell_core::{AttackOutcome, Board, EarthRow, Event, Game, Listener};
use serde::{Deserialize, Serialize};

use super::{BiomeFact, RowFact, RowFacts};
use crate::stats::Fate;

/// `depth.csv` and the metrics of rows cover this many rows of a run.
const ROWS_KEPT: u64 = 1000;

/// A wall met in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WallEncounter {
    pub(crate) wall: usize,
    pub(crate) fate: Fate,
    pub(crate) reached_ms: u64,
    reached_pieces: u64,
    pub(crate) clear_ms: u64,
    pub(crate) clear_pieces: u64,
    pub(crate) hp_left: u64,
    pub(crate) blocked_hits: u64,
    pub(crate) healed: u64,
    pub(crate) timeouts: u64,
}

impl WallEncounter {
    fn close(&mut self, fate: Fate, now: u64, pieces: u64) {
        self.fate = fate;
        self.clear_ms = now - self.reached_ms;
        self.clear_pieces = pieces - self.reached_pieces;
    }
}

#[derive(Default)]
pub(super) struct RunListener {
    pieces: u64,
    pub(super) last_lock_ms: u64,
    pub(super) encounters: Vec<WallEncounter>,
    pub(super) rows: Vec<RowFacts>,
    /// For each biome down to the deepest that was reached.
    pub(super) biomes: Vec<[u64; BiomeFact::COUNT]>,
    last_row: Option<EarthRow>,
    /// The index in `rows` of each row of ground, top first; out of range for rubble.
    ground: [u16; Board::MAX_HEIGHT as usize],
    ground_rows: usize,
}

impl Listener for RunListener {
    #[inline(always)]
    fn event(&mut self, at: u64, event: Event) {
        match event {
            Event::Locked { .. } => {
                self.pieces += 1;
                self.last_lock_ms = at;
            }
            Event::RowInserted { row, index, .. } => self.insert(row, index),
            Event::Cleared { rows, ground_lines: 1.., .. } => self.mine(rows),
            Event::Mined { biome, ore, coins, .. } => {
                self.count(biome, &[(BiomeFact::Ore, ore), (BiomeFact::Coins, coins)])
            }
            Event::Burnt { biome: Some(biome), ore, coins, .. } => {
                self.count(biome, &[(BiomeFact::OreBurnt, ore), (BiomeFact::CoinsBurnt, coins)]);
            }
            Event::Cracked { biome: Some(biome), .. } => self.count(biome, &[(BiomeFact::Cracked, 1)]),
            Event::Exploded { biome: Some(biome), .. } => self.count(biome, &[(BiomeFact::Explosions, 1)]),
            _ => {
                if let Some(wall) = event.wall() {
                    self.at_wall(at, wall, event);
                }
            }
        }
    }
}

impl RunListener {
    pub(super) fn new() -> Self {
        Self { rows: Vec::with_capacity(40), ..Self::default() }
    }

    /// Closes the encounter with a wall that was still standing when the game ended.
    pub(super) fn finish(&mut self, game: &Game) {
        let Some(encounter) = self.encounters.last_mut().filter(|encounter| encounter.fate != Fate::Broken)
        else {
            return;
        };
        let topped_out = game.end().is_some_and(|end| end.is_top_out());
        encounter.close(
            if topped_out { Fate::ToppedOut } else { Fate::RanOut },
            game.now(),
            game.stats().pieces,
        );
        // After a rollback the wall is waiting at full strength.
        let full_strength = game.setup().rules().walls[encounter.wall].hp;
        encounter.hp_left = game.active_wall().map_or(full_strength, |(_, state)| state.hp());
    }

    fn count(&mut self, biome: usize, facts: &[(BiomeFact, u8)]) {
        self.biomes.resize(self.biomes.len().max(biome + 1), Default::default());
        for &(fact, count) in facts {
            self.biomes[biome][fact as usize] += u64::from(count);
        }
    }

    fn insert(&mut self, row: EarthRow, index: Option<u64>) {
        if let Some(biome) = row.biome() {
            self.count(biome, &[(BiomeFact::Rows, 1)]);
        }
        let kept = index.filter(|&index| index < ROWS_KEPT);
        if kept.is_some() {
            self.rows.push(RowFacts::of(row, self.last_row.replace(row)));
        }
        self.ground[self.ground_rows] = kept.map_or(u16::MAX, |index| index as u16);
        self.ground_rows += 1;
    }

    fn mine(&mut self, cleared: u32) {
        let count = std::mem::take(&mut self.ground_rows);
        for i in 0..count {
            let y = count - 1 - i;
            if cleared >> y & 1 == 0 {
                self.ground[self.ground_rows] = self.ground[i];
                self.ground_rows += 1;
            } else if let Some(row) = self.rows.get_mut(usize::from(self.ground[i])) {
                *row = row.with(RowFact::Mined, 1);
            }
        }
    }

    fn at_wall(&mut self, now: u64, wall: usize, event: Event) {
        let Some(encounter) = self.encounters.last_mut().filter(|encounter| encounter.wall == wall) else {
            self.encounters.push(WallEncounter {
                wall,
                reached_ms: now,
                reached_pieces: self.pieces,
                ..WallEncounter::default()
            });
            return;
        };
        match event {
            Event::WallAttacked { attack, .. }
                if !matches!(attack.outcome, AttackOutcome::Applied { .. }) =>
            {
                encounter.blocked_hits += 1;
            }
            Event::WallHealed { hp, .. } => encounter.healed += hp,
            Event::WallTimedOut { .. } => encounter.timeouts += 1,
            Event::WallBroken { .. } => encounter.close(Fate::Broken, now, self.pieces),
            _ => {}
        }
    }
}
