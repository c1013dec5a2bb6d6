//! Takes down from a game's events what its totals do not say.

use bottomwell_core::{AttackOutcome, Board, EarthRow, End, Event, Game, Listener};
use bottomwell_results::{Numbers, runs::Standing};

use super::{BiomeFact, RowFact, RowFacts, RowTotals, Run, WallEncounter};
use crate::stats::Fate;

/// `depth.csv` and the metrics of rows cover this many rows of a run.
const ROWS_KEPT: u64 = 1000;

fn close(encounter: &mut WallEncounter, fate: Fate, now: u64, pieces: u64) {
    encounter.fate = fate;
    encounter.clear_ms = now - encounter.reached_ms;
    encounter.clear_pieces = pieces - encounter.reached_pieces;
}

#[derive(Default)]
pub(super) struct RunListener {
    pieces: u64,
    last_lock_ms: u64,
    encounters: Vec<WallEncounter>,
    rows: Vec<RowFacts>,
    /// For each biome down to the deepest that was reached.
    biomes: Vec<[u64; BiomeFact::COUNT]>,
    last_row: Option<EarthRow>,
    /// The index in `rows` of each row of ground, top first; out of range for rubble.
    ground: [u16; Board::MAX_HEIGHT as usize],
    ground_rows: usize,
}

impl Listener for RunListener {
    #[inline(always)]
    fn hears_keys(&self) -> bool {
        false
    }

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

    /// The run of the game that it has heard, with no pause.
    pub(super) fn into_run(mut self, game: &Game) -> Run {
        self.finish(game);
        Run {
            seed: game.setup().seed(),
            end: game.end().unwrap_or(End::Stopped),
            numbers: Numbers::of(game),
            last_lock_ms: self.last_lock_ms,
            pause_ms: 0,
            encounters: self.encounters,
            row_totals: RowTotals::of(&self.rows),
            rows: self.rows,
            biomes: self.biomes,
            career: Standing::default(),
            replay: None,
        }
    }

    /// Closes the encounter with a wall that was still standing when the game ended.
    fn finish(&mut self, game: &Game) {
        let Some(encounter) = self.encounters.last_mut().filter(|encounter| encounter.fate != Fate::Broken)
        else {
            return;
        };
        let topped_out = game.end().is_some_and(|end| end.is_top_out());
        close(
            encounter,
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
                fate: Fate::RanOut,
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
            Event::WallBroken { .. } => close(encounter, Fate::Broken, now, self.pieces),
            _ => {}
        }
    }
}
