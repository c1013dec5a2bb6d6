//! The protocol's messages, and its way of naming a placement.

use bottomwell_bots::View;
use bottomwell_core::{Board, Cell, Orientation, Piece, Placement, Tool, WallStatus};
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// The protocol's board always has this many rows.
const ROWS: usize = 40;

/// What a bot says.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Said {
    Info {},
    Ready {},
    Error {
        #[serde(default)]
        reason: String,
    },
    Suggestion {
        /// Each is read by itself, so that a senseless one spoils no other.
        moves: Vec<Json>,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Move {
    location: Location,
    #[serde(default)]
    spin: Option<String>,
    #[serde(default)]
    bottomwell: Extra,
}

#[derive(Debug, Default, Deserialize)]
struct Extra {
    tool: Option<Tool>,
}

#[derive(Debug, Deserialize)]
struct Location {
    #[serde(rename = "type")]
    piece: char,
    orientation: String,
    x: i64,
    y: i64,
}

const FACINGS: [&str; 4] = ["north", "east", "south", "west"];

impl Move {
    /// Its placement and tool, or what is senseless about it.
    pub(crate) fn wish(&self) -> Result<(Placement, Option<Tool>), String> {
        let Location { piece, orientation, x, y } = &self.location;
        let piece = Piece::from_symbol(*piece).ok_or_else(|| format!("there is no piece `{piece}`"))?;
        let quarters = FACINGS.iter().position(|it| it == orientation);
        let quarters = quarters.ok_or_else(|| format!("there is no orientation `{orientation}`"))?;
        let orientation = Orientation::ALL[quarters];
        // Both ways of naming it cover the same cells, so their lowest left cells agree.
        let (own_x, own_y) = piece.cells(orientation).into_iter().min().unwrap_or_default();
        let (their_x, their_y) = around_centre(piece, quarters).into_iter().min().unwrap_or_default();
        let near = |centre: i64| centre.clamp(-50, 50) as i8;
        let at =
            Placement { piece, orientation, x: near(*x) + their_x - own_x, y: near(*y) + their_y - own_y };
        Ok((at, self.bottomwell.tool))
    }

    pub(crate) fn played(&self) -> Json {
        let Location { piece, orientation, x, y } = &self.location;
        let location = json!({ "type": piece, "orientation": orientation, "x": x, "y": y });
        json!({ "type": "play", "move": { "location": location, "spin": self.spin.as_deref().unwrap_or("none") } })
    }
}

/// A piece's cells around the protocol's centre, after some clockwise `quarters` of a turn.
fn around_centre(piece: Piece, quarters: usize) -> [(i8, i8); 4] {
    let north = match piece {
        Piece::I => [(-1, 0), (0, 0), (1, 0), (2, 0)],
        Piece::O => [(0, 0), (1, 0), (0, 1), (1, 1)],
        Piece::T => [(-1, 0), (0, 0), (1, 0), (0, 1)],
        Piece::S => [(-1, 0), (0, 0), (0, 1), (1, 1)],
        Piece::Z => [(-1, 1), (0, 1), (0, 0), (1, 0)],
        Piece::J => [(-1, 0), (0, 0), (1, 0), (-1, 1)],
        Piece::L => [(-1, 0), (0, 0), (1, 0), (1, 1)],
    };
    north.map(|cell| (0..quarters).fold(cell, |(x, y), _| (y, -x)))
}

/// `bag` is what is left of the bag at the end of the queue.
pub(crate) fn start(view: &View<'_>, queue: &[Piece], bag: &[Piece]) -> Json {
    let cell = |x, y| match view.board().cell(x, y) {
        Cell::Empty => None,
        cell if cell.is_earth() => Some('G'),
        cell => Some(cell.symbol()),
    };
    let row = |y| (0..Board::WIDTH).map(|x| cell(x, y)).collect::<Vec<_>>();
    json!({
        "type": "start",
        "hold": view.held().map(Piece::symbol),
        "queue": queue.iter().map(|piece| piece.symbol()).collect::<Vec<_>>(),
        "randomizer": { "type": "seven_bag", "bag_state": bag.iter().map(|piece| piece.symbol()).collect::<Vec<_>>() },
        "combo": 0,
        "back_to_back": false,
        "board": (0..ROWS).map(row).collect::<Vec<_>>(),
        "bottomwell": extra(view),
    })
}

pub(crate) fn suggest(view: &View<'_>) -> Json {
    json!({ "type": "suggest", "bottomwell": extra(view) })
}

/// What the protocol has no words for.
fn extra(view: &View<'_>) -> Json {
    let board = view.board();
    let wall = view.hud().wall.map(|it| {
        let mut wall = json!({ "id": it.wall.id, "archetype": it.wall.archetype.name(), "hp": it.hp });
        match it.status {
            WallStatus::Regen { heals, ticks_left, .. } => {
                wall["regen"] = json!({ "heals": heals, "in": ticks_left })
            }
            WallStatus::Timed { timer, penalty, .. } => {
                wall["timer"] = json!({ "left": timer, "sealed_for": penalty })
            }
            WallStatus::Combo { gate, carry, .. } => wall["gate"] = json!({ "needs": gate, "carry": carry }),
            WallStatus::Standard => {}
            // A status that has no words of its own here is sent as the core writes it.
            other => wall["status"] = json!(other),
        }
        wall
    });
    let tool = |&tool: &Tool| {
        (tool.name(), json!({ "charges": view.charges(tool), "available": view.is_available(tool) }))
    };
    json!({
        "rows": (0..board.stack_height().into()).map(|y| board.row_text(y)).collect::<Vec<_>>(),
        "height": board.height(),
        "ground_rows": board.ground_rows(),
        "can_hold": view.can_hold(),
        "depth": view.stats().depth,
        "time_left_ms": view.time_left_ms(),
        "attacks": ([1, 2, 3, 4].map(|lines| view.attack(lines))),
        "wall": wall,
        "tools": Tool::ALL.iter().map(tool).collect::<Json>(),
        "purse": view.purse(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(piece: char, orientation: &str) -> [(i8, i8); 4] {
        let location = json!({ "type": piece, "orientation": orientation, "x": 4, "y": 9 });
        let suggested: Move = serde_json::from_value(json!({ "location": location })).unwrap();
        let mut cells = suggested.wish().unwrap().0.cells();
        cells.sort_unstable();
        cells
    }

    #[test]
    fn centres_are_where_the_protocol_says() {
        assert_eq!(cells('O', "north"), [(4, 9), (4, 10), (5, 9), (5, 10)]);
        assert_eq!(cells('O', "south"), [(3, 8), (3, 9), (4, 8), (4, 9)]);
        assert_eq!(cells('I', "north"), [(3, 9), (4, 9), (5, 9), (6, 9)]);
        assert_eq!(cells('I', "east"), [(4, 7), (4, 8), (4, 9), (4, 10)]);
        assert_eq!(cells('I', "west"), [(4, 8), (4, 9), (4, 10), (4, 11)]);
        assert_eq!(cells('J', "east"), [(4, 8), (4, 9), (4, 10), (5, 10)]);
        assert_eq!(cells('S', "north"), [(3, 9), (4, 9), (4, 10), (5, 10)]);
    }
}
