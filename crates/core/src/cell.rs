//! What a square of the board holds.

use serde::{Deserialize, Serialize};

use crate::Piece;

/// What a square of the board holds. `cell as u8` is its id, 0 to 14.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
#[non_exhaustive]
pub enum Cell {
    /// Nothing.
    Empty,
    /// Part of an I piece.
    I,
    /// Part of an O piece.
    O,
    /// Part of a T piece.
    T,
    /// Part of an S piece.
    S,
    /// Part of a Z piece.
    Z,
    /// Part of a J piece.
    J,
    /// Part of an L piece.
    L,
    /// Plain earth.
    Garbage,
    /// Earth that looks harder and pays nothing.
    Stone,
    /// Ore, which pays when its row is cleared.
    Ore,
    /// A coin, which pays when its row is cleared.
    Coin,
    /// A hazard: its row cracks when it is first full, and must be filled again.
    Rock,
    /// A hazard: a small clear of its row sets it off, which brings in rubble.
    Gas,
    /// A hazard: the ore and coins of its row burn when that is cleared.
    Lava,
}

impl Cell {
    /// Every cell, in the order of their ids.
    pub const ALL: &'static [Cell] = {
        use Cell::*;
        &[Empty, I, O, T, S, Z, J, L, Garbage, Stone, Ore, Coin, Rock, Gas, Lava]
    };

    /// The character that stands for this cell in a board drawn as text.
    pub const fn symbol(self) -> char {
        b".IOTSZJL#%*$@&~"[self as usize] as char
    }

    /// The cell that a character stands for.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        Self::ALL.iter().copied().find(|cell| cell.symbol() == symbol)
    }

    /// A colour to draw it in, as sRGB red, green and blue, chosen for a dark well.
    pub const fn color(self) -> [u8; 3] {
        match self {
            Self::Empty => [0x14, 0x16, 0x1c],
            Self::I => [0x4c, 0xc9, 0xe8],
            Self::O => [0xe6, 0xdc, 0x8a],
            Self::T => [0xb0, 0x7c, 0xe0],
            Self::S => [0x6c, 0xc6, 0x72],
            Self::Z => [0xe5, 0x62, 0x68],
            Self::J => [0x58, 0x82, 0xe6],
            Self::L => [0xee, 0x9a, 0x4d],
            Self::Garbage => [0x6b, 0x53, 0x40],
            Self::Stone => [0x7d, 0x80, 0x88],
            Self::Ore => [0x9d, 0xf5, 0xdf],
            Self::Coin => [0xff, 0xc8, 0x1e],
            Self::Rock => [0xc4, 0xc8, 0xd8],
            Self::Gas => [0xb4, 0xe0, 0x28],
            Self::Lava => [0xff, 0x4a, 0x14],
        }
    }

    /// Whether it is rock, gas or lava.
    pub const fn is_hazard(self) -> bool {
        self as u8 >= Self::Rock as u8
    }

    /// Whether it came out of the earth rather than from a piece.
    pub const fn is_earth(self) -> bool {
        self as u8 >= Self::Garbage as u8
    }
}

impl From<Piece> for Cell {
    #[inline]
    fn from(piece: Piece) -> Self {
        Self::ALL[piece as usize + 1]
    }
}
