//! One moment of a run.

mod backdrop;
mod cells;
mod credits;
mod lessons;
mod narrator;
mod slab;
mod story;
mod telling;

pub use self::{
    backdrop::Backdrop,
    lessons::Lesson,
    narrator::Narrator,
    slab::Slab,
    story::{Story, Told, Topic},
};

pub(crate) use self::credits::Credit;

use bottomwell_core::{End, Game, Piece, Tool, ToolHud};
use bottomwell_document::grouped;
use serde::Serialize;

use self::backdrop::biome_index;
use crate::ending;

/// All that is drawn of a game as it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    /// The game's clock.
    pub time: u64,
    /// How many pieces have locked.
    pub lock: u64,
    /// The symbols of the stack, without the piece in play.
    pub board: String,
    /// The piece in play, or the one that topped out.
    pub piece: Option<char>,
    /// Its cells.
    pub cells: Vec<usize>,
    /// The cells that a hard drop would fill, or blast.
    pub landing: Vec<usize>,
    /// What it is armed with.
    pub armed: Option<Tool>,
    /// What that tool would do.
    pub forecast: Option<String>,
    held: Option<char>,
    queue: String,
    score: String,
    lines: String,
    ore: String,
    coins: String,
    money: String,
    depth: u64,
    /// How many rows have come in from below.
    camera: u64,
    /// An index into the backdrop's biomes.
    pub biome: usize,
    /// What lies under the well.
    pub slab: Slab,
    tools: Vec<ToolStock>,
    purse: Option<String>,
    ending: Option<Ending>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct ToolStock {
    tool: Tool,
    /// `2 left`, or `costs 20`.
    text: String,
    available: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Ending {
    text: &'static str,
    is_top_out: bool,
}

impl Scene {
    /// That of a game.
    pub fn of(game: &Game) -> Self {
        let hud = game.hud();
        let stats = game.stats();
        let piece = game.piece().or(game.stuck_piece());
        let landing = game.ghost().map(|at| {
            let reach = game.board().reach(at, game.armed(), game.setup());
            reach.map_or_else(|| cells::of_piece(at), cells::of_columns)
        });
        Self {
            time: game.now(),
            lock: stats.pieces,
            board: cells::symbols(game.board()),
            piece: piece.map(|at| at.piece.symbol()),
            cells: piece.map(cells::of_piece).unwrap_or_default(),
            landing: landing.unwrap_or_default(),
            armed: game.armed(),
            forecast: hud
                .tools
                .iter()
                .find(|tool| tool.armed)
                .map(|tool| format!("Armed: {}.", tool.forecast())),
            held: game.held().map(Piece::symbol),
            queue: game.queue().map(Piece::symbol).collect(),
            score: grouped(stats.score),
            lines: grouped(stats.lines),
            ore: grouped(stats.ore),
            coins: grouped(stats.coins),
            money: grouped(game.payout().total()),
            depth: stats.depth,
            camera: game.rows_inserted(),
            biome: biome_index(&hud, game.setup().rules()),
            slab: Slab::under(game),
            tools: hud.tools.iter().map(stock).collect(),
            purse: hud.purse.map(grouped),
            ending: game.end().map(|end: End| Ending { text: ending(end), is_top_out: end.is_top_out() }),
        }
    }
}

fn stock(&ToolHud { tool, charges, price, available, .. }: &ToolHud) -> ToolStock {
    let text = if charges > 0 || price == 0 { format!("{charges} left") } else { format!("costs {price}") };
    ToolStock { tool, text, available }
}
