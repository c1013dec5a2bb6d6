//! The seven pieces and the Super Rotation System.

use core::fmt;

use serde::{Deserialize, Serialize};

use crate::Cell;

/// One of the seven pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each piece is named for its shape")]
pub enum Piece {
    I,
    O,
    T,
    S,
    Z,
    J,
    L,
}

/// Which way a piece faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    /// As it spawns: `0`.
    Spawn,
    /// One turn clockwise: `R`.
    Right,
    /// Upside down: `2`.
    Reverse,
    /// One turn anticlockwise: `L`.
    Left,
}

/// A turn. `turn as usize` is its number of clockwise quarters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// A quarter turn clockwise.
    Clockwise = 1,
    /// A half turn.
    Half = 2,
    /// A quarter turn anticlockwise.
    Anticlockwise = 3,
}

impl Orientation {
    /// All four, clockwise from spawn.
    pub const ALL: [Self; 4] = [Self::Spawn, Self::Right, Self::Reverse, Self::Left];

    /// The orientation after a turn.
    #[inline]
    pub const fn turned(self, turn: Turn) -> Self {
        Self::ALL[(self as usize + turn as usize) % 4]
    }
}

type Offset = (i8, i8);

/// Box size and cells at spawn.
const SPAWN: [(i8, [Offset; 4]); 7] = [
    (4, [(0, 2), (1, 2), (2, 2), (3, 2)]),
    (2, [(0, 0), (1, 0), (0, 1), (1, 1)]),
    (3, [(0, 1), (1, 1), (2, 1), (1, 2)]),
    (3, [(0, 1), (1, 1), (1, 2), (2, 2)]),
    (3, [(1, 1), (2, 1), (0, 2), (1, 2)]),
    (3, [(0, 1), (1, 1), (2, 1), (0, 2)]),
    (3, [(0, 1), (1, 1), (2, 1), (2, 2)]),
];

/// Shifts for a clockwise turn from each orientation: first for J, L, S, T and Z, then for I.
const CLOCKWISE: [[[Offset; 5]; 4]; 2] = [
    [
        [(0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)],
        [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
        [(0, 0), (1, 0), (1, 1), (0, -2), (1, -2)],
        [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
    ],
    [
        [(0, 0), (-2, 0), (1, 0), (-2, -1), (1, 2)],
        [(0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)],
        [(0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)],
        [(0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)],
    ],
];

/// The reverse of a turn uses the same shifts, negated.
const ANTICLOCKWISE: [[[Offset; 5]; 4]; 2] = {
    let mut table = CLOCKWISE;
    let mut i = 0;
    while i < 40 {
        let (family, from, test) = (i / 20, i / 5 % 4, i % 5);
        let (x, y) = CLOCKWISE[family][(from + 3) % 4][test];
        table[family][from][test] = (-x, -y);
        i += 1;
    }
    table
};

impl Piece {
    /// All seven, in the order of an unshuffled bag.
    pub const ALL: [Self; 7] = [Self::I, Self::O, Self::T, Self::S, Self::Z, Self::J, Self::L];

    /// Its cells as (x, y) from the lower left corner of its box, y up.
    pub const fn cells(self, orientation: Orientation) -> [(i8, i8); 4] {
        let (size, mut cells) = SPAWN[self as usize];
        let mut i = 0;
        while i < 4 * orientation as usize {
            let (x, y) = cells[i % 4];
            cells[i % 4] = (y, size - 1 - x);
            i += 1;
        }
        cells
    }

    /// The shifts of the box that a turn tries, in order.
    #[inline]
    pub const fn kicks(self, from: Orientation, turn: Turn) -> &'static [(i8, i8)] {
        let family = matches!(self, Self::I) as usize;
        match (self, turn) {
            (Self::O, _) | (_, Turn::Half) => &[(0, 0)],
            (_, Turn::Clockwise) => &CLOCKWISE[family][from as usize],
            (_, Turn::Anticlockwise) => &ANTICLOCKWISE[family][from as usize],
        }
    }

    /// Its letter.
    pub fn symbol(self) -> char {
        Cell::from(self).symbol()
    }

    /// The piece with this letter.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        Self::ALL.into_iter().find(|piece| piece.symbol() == symbol)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.symbol())
    }
}

/// A piece's cells, lowest first, and counted from the corner of their bounding box.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub(crate) cells: [(u8, u8); 4],
    pub(crate) left: i8,
    pub(crate) bottom: i8,
    pub(crate) width: i8,
    pub(crate) height: i8,
}

static FOOTPRINTS: [[Footprint; 4]; 7] = {
    let mut table = [[Footprint { cells: [(0, 0); 4], left: 3, bottom: 3, width: 0, height: 0 }; 4]; 7];
    let mut i = 0;
    while i < 28 {
        let cells = Piece::ALL[i / 4].cells(Orientation::ALL[i % 4]);
        let print = &mut table[i / 4][i % 4];
        let mut c = 0;
        while c < 4 {
            print.left = if cells[c].0 < print.left { cells[c].0 } else { print.left };
            print.bottom = if cells[c].1 < print.bottom { cells[c].1 } else { print.bottom };
            c += 1;
        }
        // Each of four rows in turn takes those of the four cells that lie in it.
        let (mut tried, mut taken) = (0, 0);
        while tried < 16 {
            let (x, y) = (cells[tried % 4].0 - print.left, cells[tried % 4].1 - print.bottom);
            if y as usize == tried / 4 {
                print.cells[taken] = (x as u8, y as u8);
                print.width = if x < print.width { print.width } else { x + 1 };
                print.height = y + 1;
                taken += 1;
            }
            tried += 1;
        }
        i += 1;
    }
    table
};

/// A piece at a position: the lower left corner of its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    /// Which piece.
    pub piece: Piece,
    /// Which way it faces.
    pub orientation: Orientation,
    /// The box's left column; it may be outside the board.
    pub x: i8,
    /// The box's bottom row; it may be outside the board.
    pub y: i8,
}

impl Placement {
    /// Where a piece spawns on a board of this height.
    #[inline]
    pub const fn spawn(piece: Piece, height: u8) -> Self {
        let (x, below_top) = if matches!(piece, Piece::O) { (4, 2) } else { (3, 3) };
        Self { piece, orientation: Orientation::Spawn, x, y: (height as i8).saturating_sub(below_top) }
    }

    /// Its cells as board (x, y).
    pub fn cells(self) -> [(i8, i8); 4] {
        self.piece.cells(self.orientation).map(|(x, y)| (self.x.saturating_add(x), self.y.saturating_add(y)))
    }

    /// The leftmost column and the lowest row of its cells.
    pub fn corner(self) -> (i8, i8) {
        let print = self.footprint();
        (self.x.saturating_add(print.left), self.y.saturating_add(print.bottom))
    }

    /// The cells of one that lies on the board, lowest first.
    #[inline(always)]
    pub(crate) fn cells_from_the_bottom(self) -> impl Iterator<Item = (usize, u32)> {
        let print = self.footprint();
        let (x, y) = ((self.x + print.left) as u8, (self.y + print.bottom) as u8);
        print.cells.iter().map(move |(dx, dy)| (usize::from(x + dx), u32::from(y + dy)))
    }

    /// The same piece, moved.
    #[inline]
    #[must_use]
    pub const fn shifted(self, dx: i8, dy: i8) -> Self {
        Self { x: self.x.saturating_add(dx), y: self.y.saturating_add(dy), ..self }
    }

    #[inline]
    pub(crate) fn footprint(self) -> &'static Footprint {
        &FOOTPRINTS[self.piece as usize][self.orientation as usize]
    }
}
