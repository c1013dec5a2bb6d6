//! What one lock did.

use bottomwell_core::{Board, Cell, Event, Setup, Tone, Tool};
use serde::Serialize;

use super::cells;

/// A lock: the board at its instant, and what came of it in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Story {
    /// Its number, from 1.
    pub lock: u64,
    /// The board before any row cracked or went, unless the piece did nothing but land.
    pub instant: Option<Instant>,
    /// What happened, in order.
    pub told: Vec<Told>,
    /// The cells that came up, and that a skill had changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<usize>,
}

/// The board as a piece locks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Instant {
    /// The symbols of the stack, with the piece.
    pub board: String,
    /// The cells of the piece, where its tool left them.
    pub cells: Vec<usize>,
    /// The cells that a bomb covers.
    pub blast: Vec<usize>,
    /// Each full row, and whether it is `cleared`, `cracked`, `burnt`, `vented` or `exploded`.
    pub rows: Vec<(u8, &'static str)>,
}

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Told {
    /// What it is about.
    pub topic: Topic,
    /// How it should feel.
    pub tone: Tone,
    /// One sentence, or two.
    pub text: String,
    /// A few words to flash over the well, if it deserves them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callout: Option<String>,
}

/// What a sentence is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// A hold, or a row that came in as rows always do.
    Routine,
    /// A clear.
    Clear,
    /// What a wall suffered or did.
    Wall,
    /// The breaking of a wall.
    Broken,
    /// A drill or a bomb.
    Tool,
    /// Rock, gas or lava.
    Hazard,
    /// A new biome.
    Biome,
    /// What a skill did.
    Skill,
}

impl Told {
    pub(crate) fn new(topic: Topic, tone: Tone, text: impl Into<String>) -> Self {
        Self { topic, tone, text: text.into(), callout: None }
    }

    pub(crate) fn calling(self, callout: impl Into<String>) -> Self {
        Self { callout: Some(callout.into()), ..self }
    }
}

impl Instant {
    /// That of the lock which has these events, from the board as it was before it.
    pub(crate) fn of(before: &Board, events: &[Event], setup: &Setup) -> Option<Self> {
        let mut piece = None;
        let mut tool = None;
        let mut rows = Vec::new();
        for event in events {
            match *event {
                Event::Locked { at, .. } => piece = Some(at),
                Event::ToolUsed { tool: used, .. } => tool = Some(used),
                Event::Cracked { row, .. } => rows.push((row, "cracked")),
                Event::Burnt { row, .. } => rows.push((row, "burnt")),
                Event::Vented { row, .. } => rows.push((row, "vented")),
                Event::Exploded { row, .. } => rows.push((row, "exploded")),
                Event::Cleared { rows: cleared, .. } => {
                    rows.extend(
                        (0..before.height()).filter(|y| cleared >> y & 1 == 1).map(|y| (y, "cleared")),
                    );
                }
                _ => {}
            }
        }
        if tool.is_none() && rows.is_empty() {
            return None;
        }
        let piece = piece?;
        let reach = cells::of_columns(before.reach(piece, tool, setup)?);
        let (cells, blast) =
            if tool == Some(Tool::Bomb) { (cells::of_piece(piece), reach) } else { (reach, Vec::new()) };
        let mut board: Vec<_> = cells::symbols(before).chars().collect();
        for &cell in &cells {
            board.resize(board.len().max(cell + 1), Cell::Empty.symbol());
            board[cell] = piece.piece.symbol();
        }
        Some(Self { board: board.into_iter().collect(), cells, blast, rows })
    }
}
