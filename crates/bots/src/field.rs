//! The board that bots search: `Copy`, with no colours.

use bottomwell_core::Board;
use fearless_simd::{Simd, prelude::*, u16x16, u32x16};

use crate::shapes::Spot;

/// Ten columns and six lanes of wall, upside down: bit 31 is the bottom row.
///
/// That way round a carry runs towards the floor, so `c | -c` fills in under a column's top and an
/// addition drops a piece any distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Field(pub(crate) [u32; 16]);

impl Field {
    #[inline(always)]
    pub(crate) fn of<S: Simd>(simd: S, board: &Board) -> Self {
        let mut lanes = [!0; 16];
        lanes[..Board::WIDTH].copy_from_slice(&board.columns());
        Self(u32x16::load_array(simd, lanes).reverse_bits().to_array())
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> &[u32; Board::WIDTH] {
        &self.0.as_chunks().0[0]
    }

    #[inline(always)]
    pub(crate) fn vector<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0)
    }

    /// Sixteen rows of each column, from one up.
    #[inline(always)]
    pub(crate) fn sixteen_rows<S: Simd>(&self, simd: S, first: u32) -> u16x16<S> {
        let (left, right) = ((self.vector(simd) << first).cast_signed() >> 16).split();
        left.saturating_narrow(right).bitcast()
    }

    /// Whether every cell lies in the lowest `rows`.
    #[inline(always)]
    pub(crate) fn is_within<S: Simd>(&self, simd: S, rows: u32) -> bool {
        (self.vector(simd) & !WALLS.vector(simd) & u32::MAX >> rows).simd_eq(0).all_true()
    }

    /// False only if no piece could lie under an overhang. One that does has a cell in a hole that
    /// is open to the side, or else all four in holes.
    #[inline(always)]
    pub(crate) fn may_take_tucks<S: Simd>(&self, simd: S) -> bool {
        let columns = self.vector(simd);
        let under_top = columns | (u32x16::splat(simd, 0) - columns);
        let holes = under_top & !columns;
        let is_shut = under_top.rotate_elements_left::<1>() & under_top.rotate_elements_right::<1>();
        // Among four holes that touch, one touches two others.
        let (left, right) = (holes.rotate_elements_right::<1>(), holes.rotate_elements_left::<1>());
        let (above, below) = (holes << 1, holes >> 1);
        let touches_two = left & right | above & below | (left | right) & (above | below);
        (holes & (!is_shut | touches_two)).simd_ne(0).any_true()
    }

    /// Adds a piece and removes the rows that it fills, which it gives as a mask.
    #[inline(always)]
    pub(crate) fn place<S: Simd>(&mut self, simd: S, spot: Spot) -> u32 {
        let piece = &LAID_OUT[spot.piece as usize][spot.orientation as usize][usize::from(spot.x)];
        let mut columns = self.vector(simd) | piece.vector(simd) >> u32::from(spot.y);
        // A row can be full only if every column has a cell in the piece's rows, which is rare.
        let rows = 0xf000_0000_u32 >> spot.y;
        if (columns & rows).simd_eq(0).any_true() {
            self.0 = columns.to_array();
            return 0;
        }
        let full = columns.to_array().into_iter().fold(!0, |all, column| all & column);
        let mut left = full;
        while left != 0 {
            let row = left & left.wrapping_neg();
            let above = row - 1;
            columns = columns & !(above | row) | (columns & above) << 1;
            left ^= row;
        }
        self.0 = (columns | WALLS.vector(simd)).to_array();
        full
    }

    /// Whether a piece would leave more empty cells with no way to the sky than there are now.
    #[inline(always)]
    pub(crate) fn seals<S: Simd>(&self, simd: S, spot: Spot) -> bool {
        let mut after = *self;
        after.place(simd, spot);
        // Both are flooded from the sky in one loop, as the processor cannot guess when a loop will end.
        let empty = [!self.vector(simd), !after.vector(simd)];
        let mut open = [empty[0] & !(empty[0] + 1), empty[1] & !(empty[1] + 1)];
        loop {
            let grown = [spread(open[0]) & empty[0], spread(open[1]) & empty[1]];
            if ((grown[0] ^ open[0]) | (grown[1] ^ open[1])).simd_eq(0).all_true() {
                let more = (empty[1] ^ open[1]).count_ones() - (empty[0] ^ open[0]).count_ones();
                return more.cast_signed().reduce_sum() > 0;
            }
            open = grown;
        }
    }
}

/// Some cells, and all that touch them.
#[inline(always)]
fn spread<S: Simd>(cells: u32x16<S>) -> u32x16<S> {
    cells | cells << 1 | cells >> 1 | cells.rotate_elements_left::<1>() | cells.rotate_elements_right::<1>()
}

/// The empty field.
pub(crate) const WALLS: Field = Field([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, !0, !0, !0, !0, !0, !0]);

/// Each piece in each orientation and column, on the floor of a field with no walls.
static LAID_OUT: [[[Field; Board::WIDTH]; 4]; 7] = {
    let mut table = [[[Field([0; 16]); Board::WIDTH]; 4]; 7];
    let mut i = 0;
    while i < 7 * 4 * Board::WIDTH * 4 {
        let (piece, orientation, x, column) = (i / 160, i / 40 % 4, i / 4 % 10, i % 4);
        table[piece][orientation][x].0[x + column] =
            crate::shapes::SHAPES[piece][orientation].columns[column];
        i += 1;
    }
    table
};
