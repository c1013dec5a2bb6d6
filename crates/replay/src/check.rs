//! What a replay remembers of each lock, and of the end.

use bottomwell_core::{End, Game, Piece, Tool, Wall};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One field that came out differently.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// Its name.
    pub field: &'static str,
    /// What the replay says.
    pub recorded: String,
    /// What playing it gave.
    pub played: String,
}

pub(crate) fn mismatches(
    recorded: Vec<(&'static str, String)>,
    played: Vec<(&'static str, String)>,
) -> Vec<Mismatch> {
    let pairs = recorded.into_iter().zip(played).filter(|(recorded, played)| recorded != played);
    pairs.map(|((field, recorded), (_, played))| Mismatch { field, recorded, played }).collect()
}

/// The state after one lock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Check {
    /// Time, score, lines, depth, ore and coins.
    pub(crate) numbers: [u64; 6],
    pub(crate) held: Option<Piece>,
    pub(crate) wall: Vec<u64>,
    pub(crate) hash: u64,
    /// Drill charges, bomb charges, money spent, and the worths of the ore and of the coins.
    pub(crate) digging: [u64; 5],
    /// The rows of the stack, top first, joined by `/`.
    pub(crate) board: Option<String>,
}

impl Check {
    pub(crate) fn of(game: &Game, with_board: bool) -> Self {
        let stats = game.stats();
        let wall = game.active_wall().map(|(wall, state)| [&[state.hp()], state.counters(wall)].concat());
        Self {
            numbers: [game.now(), stats.score, stats.lines, stats.depth, stats.ore, stats.coins],
            held: game.held(),
            wall: wall.unwrap_or_default(),
            hash: game.board().hash(),
            digging: [
                game.charges(Tool::Drill),
                game.charges(Tool::Bomb),
                stats.spent,
                stats.ore_worth,
                stats.coin_worth,
            ],
            board: with_board.then(|| crate::draw::stack(game.board()).join("/")),
        }
    }

    /// What `digging` is in any run of version 1, which does not write it.
    pub(crate) fn plain_digging([.., ore, coins]: [u64; 6]) -> [u64; 5] {
        [0, 0, 0, ore.saturating_mul(100), coins.saturating_mul(100)]
    }

    pub(crate) fn time(&self) -> u64 {
        self.numbers[0]
    }

    pub(crate) fn held_symbol(&self) -> char {
        self.held.map_or('.', Piece::symbol)
    }

    pub(crate) fn rows(&self) -> Option<Vec<String>> {
        self.board
            .as_ref()
            .map(|board| board.split('/').filter(|row| !row.is_empty()).map(String::from).collect())
    }

    /// Whether another says the same. Boards count only if both have one.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let boards = self.board.as_ref().zip(other.board.as_ref());
        (self.numbers, self.held, &self.wall, self.hash, self.digging)
            == (other.numbers, other.held, &other.wall, other.hash, other.digging)
            && boards.is_none_or(|(own, other)| own == other)
    }

    /// The fields in which another differs, with the wall's counters named as `wall` has them.
    pub(crate) fn mismatches(&self, other: &Self, wall: Option<&Wall>) -> Vec<Mismatch> {
        let mut found = mismatches(self.fields(wall), other.fields(wall));
        if [self, other].iter().any(|check| check.digging != Self::plain_digging(check.numbers)) {
            let names = ["drill charges", "bomb charges", "spent", "ore worth", "coin worth"];
            let fields =
                |check: &Self| names.into_iter().zip(check.digging.map(|it| it.to_string())).collect();
            found.extend(mismatches(fields(self), fields(other)));
        }
        found
    }

    fn wall_in_words(&self, wall: Option<&Wall>) -> String {
        let known = wall.map(|wall| wall.archetype.counter_names()).filter(|names| !names.is_empty());
        let names = [&["hp"], known.unwrap_or(&["first counter", "second counter"])].concat();
        let counters: Vec<_> =
            names.iter().zip(&self.wall).map(|(name, value)| format!("{name} {value}")).collect();
        if counters.is_empty() { "none".into() } else { format!("[{}]", counters.join(", ")) }
    }

    fn fields(&self, wall: Option<&Wall>) -> Vec<(&'static str, String)> {
        let numbers = ["time", "score", "lines", "depth", "ore", "coins"]
            .into_iter()
            .zip(self.numbers.map(|n| n.to_string()));
        let rest = [
            ("held", self.held_symbol().into()),
            ("wall", self.wall_in_words(wall)),
            ("board hash", format!("{:016x}", self.hash)),
        ];
        numbers.chain(rest).chain(self.board.clone().map(|board| ("board", board))).collect()
    }
}

/// How a run came out: a replay's `result`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it ended.
    pub end: End,
    /// When it ended.
    pub duration_ms: u64,
    /// Pieces locked.
    pub pieces: u64,
    /// Rows cleared.
    pub lines: u64,
    /// The score.
    pub score: u64,
    /// The greatest depth.
    pub depth: u64,
    /// Ore cells cleared.
    pub ore: u64,
    /// Coins cleared.
    pub coins: u64,
    /// Ore from walls' rewards.
    pub bonus_ore: u64,
    /// Coins from walls' rewards.
    pub bonus_coins: u64,
    /// The ids of the walls broken in this run, in order.
    pub walls_broken: Vec<String>,
    /// The payout.
    pub money: u64,
    /// Money spent on tools. Version 1 does not have it.
    #[serde(default)]
    pub spent: u64,
}

impl Outcome {
    /// The outcome of a game; one that is still going counts as stopped.
    pub fn of(game: &Game) -> Self {
        let stats = game.stats();
        Self {
            end: game.end().unwrap_or(End::Stopped),
            duration_ms: game.now(),
            pieces: stats.pieces,
            lines: stats.lines,
            score: stats.score,
            depth: stats.max_depth,
            ore: stats.ore,
            coins: stats.coins,
            bonus_ore: stats.bonus_ore,
            bonus_coins: stats.bonus_coins,
            walls_broken: game.walls_broken().map(|wall| wall.id.clone()).collect(),
            money: game.payout().total(),
            spent: stats.spent,
        }
    }

    /// Each field by name, as text.
    pub fn fields(&self) -> Vec<(&'static str, String)> {
        let numbers = [
            ("duration_ms", self.duration_ms),
            ("pieces", self.pieces),
            ("lines", self.lines),
            ("score", self.score),
            ("depth", self.depth),
            ("ore", self.ore),
            ("coins", self.coins),
            ("bonus_ore", self.bonus_ore),
            ("bonus_coins", self.bonus_coins),
            ("money", self.money),
        ];
        let numbers = numbers.map(|(name, number)| (name, number.to_string()));
        [("end", self.end.to_string())]
            .into_iter()
            .chain(numbers)
            .chain([("walls_broken", format!("{:?}", self.walls_broken)), ("spent", self.spent.to_string())])
            .collect()
    }
}
