//! The board that bots search: `Copy`, with no colours.

use bottomwell_core::Board;
use fearless_simd::{Simd, prelude::*};

use crate::{
    columns::{Columns, Tall, WALLS},
    shapes::Spot,
};

/// A board's [columns](crate::columns), stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Field([u32; 16]);

impl Field {
    #[inline(always)]
    pub(crate) fn of<S: Simd>(simd: S, board: &Board) -> Self {
        let mut lanes = WALLS;
        lanes[..Board::WIDTH].copy_from_slice(&board.columns());
        Self(Tall::load_array(simd, lanes).reverse_bits().to_array())
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> &[u32; Board::WIDTH] {
        &self.0.as_chunks().0[0]
    }

    #[inline(always)]
    pub(crate) fn vector<S: Simd>(&self, simd: S) -> Tall<S> {
        Tall::load_array_ref(simd, &self.0)
    }

    /// Whether every cell lies in the lowest `rows`.
    #[inline(always)]
    pub(crate) fn is_within<S: Simd>(&self, simd: S, rows: u8) -> bool {
        (self.vector(simd) & !Tall::load_array(simd, WALLS) & u32::MAX >> rows).is_empty()
    }

    /// Where a piece comes to rest if it drops from the sky over a spot.
    #[inline(always)]
    pub(crate) fn dropped(&self, spot: Spot) -> Spot {
        let hits = |(dx, dy): (i8, i8)| self.0[(usize::from(spot.x) + dx as usize) % 16] << dy;
        let blocked = spot.shape().cells.into_iter().fold(0, |all, cell| all | hits(cell));
        Spot { y: 32 - blocked.trailing_zeros() as u8, ..spot }
    }

    /// Adds a piece and removes the rows that it fills, which it gives.
    #[inline(always)]
    pub(crate) fn place<S: Simd>(&mut self, simd: S, spot: Spot) -> u32 {
        let columns = self.vector(simd) | Tall::of_piece(simd, spot);
        // A row can be full only if every column has a cell in the piece's rows, which is rare.
        let may_clear = (columns & 0xf000_0000_u32 >> spot.y).simd_ne(0).all_true();
        let (columns, full) = if may_clear { columns.cleared() } else { (columns, 0) };
        self.0 = columns.to_array();
        full
    }
}
