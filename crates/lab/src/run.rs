//! One run as the lab records it.

use bottomwell_bots::{Bot, play};
use bottomwell_core::{AttackOutcome, EarthRow, End, Event, Game, Listener, Payout, Setup, Stats};
use bottomwell_document::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::stats::Fate;

/// `depth.csv` and the metrics of rows cover this many rows of a run.
pub(crate) const ROWS_KEPT: usize = 1000;

/// What the numbers are read from.
struct Ended<'a> {
    game: &'a Game,
    stats: &'a Stats,
    payout: Payout,
}

macro_rules! numbers {
    ($it:ident: $($variant:ident $name:literal $value:expr,)*) => {
        /// A numeric column of `games.csv`. A new line below is a new column and a new metric.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Number {
            $($variant,)*
        }

        impl Number {
            pub(crate) const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            pub(crate) fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            fn all_of($it: &Ended<'_>) -> [u64; Self::ALL.len()] {
                [$($value),*]
            }
        }
    };
}

numbers! { it:
    Duration "duration_ms" it.game.now(),
    Pieces "pieces" it.stats.pieces,
    Lines "lines" it.stats.lines,
    GroundLines "ground_lines" it.stats.ground_lines,
    Score "score" it.stats.score,
    Depth "depth" it.stats.max_depth,
    Ore "ore" it.stats.ore,
    Coins "coins" it.stats.coins,
    BonusOre "bonus_ore" it.stats.bonus_ore,
    BonusCoins "bonus_coins" it.stats.bonus_coins,
    WallsBroken "walls_broken" it.game.walls_broken().len() as u64,
    Money "money" it.payout.total(),
    RepeatMoney "repeat_money" it.game.repeat_payout().total(),
    MoneyScore "money_score" it.payout.score,
    MoneyLines "money_lines" it.payout.lines,
    MoneyDepth "money_depth" it.payout.depth,
    MoneyOre "money_ore" it.payout.ore,
    MoneyCoins "money_coins" it.payout.coins,
    MoneyWalls "money_walls" it.payout.walls,
    Singles "singles" it.stats.clears[0],
    Doubles "doubles" it.stats.clears[1],
    Triples "triples" it.stats.clears[2],
    Quads "quads" it.stats.clears[3],
    RowsPatched "rows_patched" it.stats.rows_patched,
    RowsAligned "rows_aligned" it.stats.rows_aligned,
    RubbleRows "rubble_rows" it.stats.rubble_rows,
}

impl Number {
    pub(crate) const INCOME: [Self; 6] = [
        Self::MoneyScore,
        Self::MoneyLines,
        Self::MoneyDepth,
        Self::MoneyOre,
        Self::MoneyCoins,
        Self::MoneyWalls,
    ];
}

/// A wall met in a run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Meeting {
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

/// What can be counted in an earth row. A row's facts are an array in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowFact {
    Revealed,
    Mined,
    Ore,
    Coins,
    Holes,
    Continues,
    /// Every row but row 0 has a row before it to continue.
    Follows,
    Patched,
    Aligned,
}

pub(crate) type RowFacts = [u8; 9];

pub(crate) fn row_facts(row: EarthRow, above: Option<EarthRow>) -> RowFacts {
    let continues = above.is_some_and(|above| row.continues(above));
    let [ore, coins, holes] = [row.ore(), row.coins(), row.holes()].map(|count| count as u8);
    [
        1,
        0,
        ore,
        coins,
        holes,
        continues.into(),
        above.is_some().into(),
        row.patched().into(),
        row.aligned().into(),
    ]
}

/// Where a career stands after a run and its shopping.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Career {
    /// Indices into the skill tree.
    pub(crate) bought: Vec<usize>,
    pub(crate) wallet: u64,
    pub(crate) earned: u64,
    pub(crate) played_ms: u64,
    pub(crate) skills_owned: u64,
    pub(crate) walls_broken: u64,
}

/// Everything that any table needs from one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) seed: u64,
    pub(crate) end: End,
    pub(crate) numbers: [u64; Number::ALL.len()],
    pub(crate) last_lock_ms: u64,
    pub(crate) meetings: Vec<Meeting>,
    pub(crate) rows: Vec<RowFacts>,
    pub(crate) row_totals: [u16; 9],
    pub(crate) career: Career,
}

impl Run {
    #[inline]
    pub(crate) fn get(&self, number: Number) -> u64 {
        self.numbers[number as usize]
    }

    /// Stands for one row of earth that nobody played.
    pub(crate) fn of_row(seed: u64, facts: RowFacts) -> Self {
        let (numbers, row_totals) = (Default::default(), facts.map(u16::from));
        Self {
            seed,
            end: End::Stopped,
            numbers,
            last_lock_ms: 0,
            meetings: Vec::new(),
            rows: Vec::new(),
            row_totals,
            career: Career::default(),
        }
    }

    pub(crate) fn play(setup: Setup, bot: &mut Bot) -> Result<(Self, Game)> {
        let mut notes = Notes { rows: Vec::with_capacity(40), ..Notes::default() };
        let game = play(setup, bot, &mut notes).map_err(|unbounded| Error::new(unbounded.to_string()))?;
        let (end, stats) = (game.end().unwrap_or(End::Stopped), game.stats());
        if let Some(meeting) = notes.meetings.last_mut().filter(|meeting| meeting.fate != Fate::Broken) {
            meeting.close(
                if end.is_top_out() { Fate::ToppedOut } else { Fate::RanOut },
                game.now(),
                stats.pieces,
            );
            // After a rollback the wall is waiting at full strength.
            meeting.hp_left = game
                .active_wall()
                .map_or(game.setup().rules().walls[meeting.wall].hp, |(_, state)| state.hp());
        }
        let total = |totals: [u16; 9], row: &RowFacts| std::array::from_fn(|i| totals[i] + u16::from(row[i]));
        let run = Self {
            seed: game.setup().seed(),
            end,
            numbers: Number::all_of(&Ended { game: &game, stats, payout: game.payout() }),
            last_lock_ms: notes.last_lock_ms,
            meetings: notes.meetings,
            row_totals: notes.rows.iter().fold([0; 9], total),
            rows: notes.rows,
            career: Career::default(),
        };
        Ok((run, game))
    }
}

impl Meeting {
    fn close(&mut self, fate: Fate, now: u64, pieces: u64) {
        (self.fate, self.clear_ms, self.clear_pieces) =
            (fate, now - self.reached_ms, pieces - self.reached_pieces);
    }
}

/// Takes down from the events what the game's totals do not say.
#[derive(Default)]
struct Notes {
    pieces: u64,
    last_lock_ms: u64,
    meetings: Vec<Meeting>,
    rows: Vec<RowFacts>,
    last_row: Option<EarthRow>,
    /// The index in `rows` of each row of ground, top first; out of range for rubble.
    ground: [u16; 32],
    ground_rows: usize,
}

impl Listener for Notes {
    #[inline(always)]
    fn event(&mut self, at: u64, event: Event) {
        match event {
            Event::Locked { .. } => (self.pieces, self.last_lock_ms) = (self.pieces + 1, at),
            Event::RowInserted { row, index, .. } => self.insert(row, index),
            Event::Cleared { rows, ground_lines: 1.., .. } => self.mine(rows),
            _ => {
                if let Some(wall) = event.wall() {
                    self.at_wall(at, wall, event);
                }
            }
        }
    }
}

impl Notes {
    fn insert(&mut self, row: EarthRow, index: Option<u64>) {
        let kept = index.filter(|&index| index < ROWS_KEPT as u64);
        if kept.is_some() {
            self.rows.push(row_facts(row, self.last_row.replace(row)));
        }
        self.ground[self.ground_rows] = kept.map_or(u16::MAX, |index| index as u16);
        self.ground_rows += 1;
    }

    fn mine(&mut self, cleared: u32) {
        let count = std::mem::take(&mut self.ground_rows);
        for i in 0..count {
            if cleared >> (count - 1 - i) & 1 == 0 {
                self.ground[self.ground_rows] = self.ground[i];
                self.ground_rows += 1;
            } else if let Some(row) = self.rows.get_mut(usize::from(self.ground[i])) {
                row[RowFact::Mined as usize] = 1;
            }
        }
    }

    fn at_wall(&mut self, now: u64, wall: usize, event: Event) {
        let Some(meeting) = self.meetings.last_mut().filter(|meeting| meeting.wall == wall) else {
            let [clear_ms, clear_pieces, hp_left, blocked_hits, healed, timeouts] = [0; 6];
            let (fate, reached_ms, reached_pieces) = (Fate::RanOut, now, self.pieces);
            return self.meetings.push(Meeting {
                wall,
                fate,
                reached_ms,
                reached_pieces,
                clear_ms,
                clear_pieces,
                hp_left,
                blocked_hits,
                healed,
                timeouts,
            });
        };
        match event {
            Event::WallAttacked { attack, .. }
                if !matches!(attack.outcome, AttackOutcome::Applied { .. }) =>
            {
                meeting.blocked_hits += 1
            }
            Event::WallHealed { hp, .. } => meeting.healed += hp,
            Event::WallTimedOut { .. } => meeting.timeouts += 1,
            Event::WallBroken { .. } => meeting.close(Fate::Broken, now, self.pieces),
            _ => {}
        }
    }
}
