//! A board in vector lanes: ten columns and six lanes of wall, upside down, so that the top bit is the bottom row.
//!
//! That way round a carry runs towards the floor, so `c | -c` fills in under a column's top and an addition drops a
//! piece any distance. Most boards leave the upper rows empty, and then lanes of half the size will do.

use bottomwell_core::{Board, Piece};
use fearless_simd::{Simd, i16x16, prelude::*, u16x16, u32x16};

use crate::shapes::{SHAPES, Spot};

/// A small number for each column.
pub(crate) type Counts<S> = i16x16<S>;

/// Any board.
pub(crate) type Tall<S> = u32x16<S>;
/// A board with no cell over its lowest [`LOW_ROWS`].
pub(crate) type Low<S> = u16x16<S>;
pub(crate) const LOW_ROWS: u8 = 15;

/// The empty board.
pub(crate) const WALLS: [u32; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, !0, !0, !0, !0, !0, !0];

/// Some cells on the floor, between empty columns. Where the reading of it starts decides which columns they are in.
pub(crate) struct Stencil {
    tall: [u32; Self::LEFT + 16],
    low: [u16; Self::LEFT + 16],
}

impl Stencil {
    const LEFT: usize = Board::WIDTH;

    const fn of(columns: [u32; 4]) -> Self {
        let (mut stencil, mut x) = (Self { tall: [0; _], low: [0; _] }, 0);
        while x < 4 {
            stencil.tall[Self::LEFT + x] = columns[x];
            stencil.low[Self::LEFT + x] = (columns[x] >> 16) as u16;
            x += 1;
        }
        stencil
    }
}

static CELL: Stencil = Stencil::of([1 << 31, 0, 0, 0]);
static PIECES: [Stencil; 7 * 4] = {
    let (mut table, mut i) = ([const { Stencil::of([0; 4]) }; _], 0);
    while i < table.len() {
        table[i] = Stencil::of(SHAPES[i / 4][i % 4].columns);
        i += 1;
    }
    table
};

/// A board of either size. Whatever the size, a set of rows is a `u32` whose bit 31 is the bottom row.
pub(crate) trait Columns<S: Simd>: SimdInt<S> {
    /// The rows that a lane holds.
    const ROWS: u32;

    fn of_tall(columns: Tall<S>) -> Self;

    /// The same rows in every lane.
    fn of_rows(simd: S, rows: u32) -> Self;

    /// A stencil's cells, from column `x` on.
    fn of_stencil(simd: S, stencil: &Stencil, x: usize) -> Self;

    /// The rows that any lane has.
    fn rows(self) -> u32;

    /// The rows that the first lane has.
    fn first_rows(self) -> u32;

    /// Lanes that hold small numbers.
    fn counts(self) -> Counts<S>;

    /// One cell, with no walls.
    #[inline(always)]
    fn of_cell(simd: S, x: usize, y: u32) -> Self {
        Self::of_stencil(simd, &CELL, x) >> y
    }

    /// A piece's cells, with no walls.
    #[inline(always)]
    fn of_piece(simd: S, spot: Spot) -> Self {
        let stencil = &PIECES[4 * spot.piece as usize + spot.orientation as usize];
        Self::of_stencil(simd, stencil, spot.x.into()) >> u32::from(spot.y)
    }

    #[inline(always)]
    fn zero(self) -> Self {
        Self::of_rows(self.token(), 0)
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.simd_eq(self.zero()).all_true()
    }

    /// Each column's rows up to its top.
    #[inline(always)]
    fn under_top(self) -> Self {
        self | (self.zero() - self)
    }

    /// The board without its full rows, and those rows.
    #[inline(always)]
    fn cleared(mut self) -> (Self, u32) {
        let simd = self.token();
        let full = !(!self).rows() & Self::ROWS;
        let mut left = full;
        // The first round does nothing if no row is full. That costs less than a branch which cannot be guessed.
        loop {
            let row = left & left.wrapping_neg();
            let above = row.saturating_sub(1);
            self = self & !Self::of_rows(simd, above | row) | (self & Self::of_rows(simd, above)) << 1;
            left ^= row;
            if left == 0 {
                return (self | Self::of_tall(Tall::load_array(simd, WALLS)), full);
            }
        }
    }

    /// The rows that lack one cell, and have no hole.
    #[inline(always)]
    fn ready_rows(self) -> u32 {
        // Each step joins two groups of columns. A hole spoils a row as a second empty cell does.
        let (mut lacking, mut spoilt) = (!self, self.under_top() & !self);
        macro_rules! join {
            ($($columns:literal)*) => {$(
                let others = lacking.rotate_elements_left::<$columns>();
                spoilt |= spoilt.rotate_elements_left::<$columns>() | lacking & others;
                lacking |= others;
            )*};
        }
        join!(8 4 2 1);
        (lacking & !spoilt).first_rows()
    }

    /// Whether a piece would leave more empty cells with no way to the sky than there are now.
    #[inline(always)]
    fn is_sealed_by(self, spot: Spot) -> bool {
        let (after, _) = (self | Self::of_piece(self.token(), spot)).cleared();
        // Both are flooded from the sky in one loop, as the processor cannot guess when a loop will end.
        let empty = [!self, !after];
        let mut open = [(!self.under_top()).spread() & empty[0], (!after.under_top()).spread() & empty[1]];
        loop {
            let grown = [open[0].spread() & empty[0], open[1].spread() & empty[1]];
            if ((grown[0] ^ open[0]) | (grown[1] ^ open[1])).is_empty() {
                let more =
                    (empty[1] ^ open[1]).count_ones().counts() - (empty[0] ^ open[0]).count_ones().counts();
                return more.reduce_sum() > 0;
            }
            open = grown;
        }
    }

    /// Some cells, and all that touch them.
    #[inline(always)]
    fn spread(self) -> Self {
        self | self << 1 | self >> 1 | self.rotate_elements_left::<1>() | self.rotate_elements_right::<1>()
    }

    /// False only if no piece could lie under an overhang. One that does has a cell in a hole that
    /// is open to the side, or else all four in holes.
    #[inline(always)]
    fn may_take_tucks(self) -> bool {
        let under_top = self.under_top();
        let holes = under_top & !self;
        let is_shut = under_top.rotate_elements_left::<1>() & under_top.rotate_elements_right::<1>();
        // Among four holes that touch, one touches two others.
        let (left, right) = (holes.rotate_elements_right::<1>(), holes.rotate_elements_left::<1>());
        let (above, below) = (holes << 1, holes >> 1);
        let touches_two = left & right | above & below | (left | right) & (above | below);
        !(holes & (!is_shut | touches_two)).is_empty()
    }

    /// False only if a piece fits nowhere below its straight drops.
    #[inline(always)]
    fn has_room_to_tuck(self, piece: Piece) -> bool {
        let further_right = [
            self,
            self.rotate_elements_left::<1>(),
            self.rotate_elements_left::<2>(),
            self.rotate_elements_left::<3>(),
        ];
        let mut room = self.zero();
        for shape in &SHAPES[piece as usize] {
            let mut blocked = self.zero();
            for (dx, dy) in shape.cells {
                blocked |= further_right[dx as usize % 4] << (dy as u32 % 4);
            }
            room |= blocked.under_top() & !blocked;
        }
        !room.is_empty()
    }
}

impl<S: Simd> Columns<S> for Low<S> {
    const ROWS: u32 = !0 << 16;

    #[inline(always)]
    fn of_tall(columns: Tall<S>) -> Self {
        let (left, right) = (columns.cast_signed() >> 16).split();
        left.saturating_narrow(right).bitcast()
    }

    #[inline(always)]
    fn of_rows(simd: S, rows: u32) -> Self {
        Self::splat(simd, (rows >> 16) as u16)
    }

    #[inline(always)]
    fn of_stencil(simd: S, stencil: &Stencil, x: usize) -> Self {
        Self::from_slice(simd, &stencil.low[Stencil::LEFT - x..][..16])
    }

    #[inline(always)]
    fn rows(self) -> u32 {
        u32::from(self.to_array().into_iter().fold(0, |all, rows| all | rows)) << 16
    }

    #[inline(always)]
    fn first_rows(self) -> u32 {
        u32::from(self[0]) << 16
    }

    #[inline(always)]
    fn counts(self) -> Counts<S> {
        self.bitcast()
    }
}

impl<S: Simd> Columns<S> for Tall<S> {
    const ROWS: u32 = !0;

    #[inline(always)]
    fn of_tall(columns: Self) -> Self {
        columns
    }

    #[inline(always)]
    fn of_rows(simd: S, rows: u32) -> Self {
        Self::splat(simd, rows)
    }

    #[inline(always)]
    fn of_stencil(simd: S, stencil: &Stencil, x: usize) -> Self {
        Self::from_slice(simd, &stencil.tall[Stencil::LEFT - x..][..16])
    }

    #[inline(always)]
    fn rows(self) -> u32 {
        self.to_array().into_iter().fold(0, |all, rows| all | rows)
    }

    #[inline(always)]
    fn first_rows(self) -> u32 {
        self[0]
    }

    #[inline(always)]
    fn counts(self) -> Counts<S> {
        let (left, right) = self.cast_signed().split();
        left.saturating_narrow(right)
    }
}
