//! A position, measured once so that [straight drops](crate::drops) can be scored by what they change.

use bottomwell_core::Board;
use fearless_simd::{Simd, prelude::*, u16x16, u32x8};

use crate::{
    Weights,
    evaluate::{BIAS, Counts, DANGER_ROWS, Measures, TALL},
    outlook::{Outlook, Position},
};

/// A table has this many entries of wall to the left of the board, and enough to the right.
const LEFT: usize = 2;

/// One number for each column, which can be read from any of them on.
#[derive(Clone, Copy)]
pub(crate) struct Table([i16; 24]);

impl Table {
    #[inline(always)]
    pub(crate) const fn new(columns: [i16; 16], wall: i16) -> Self {
        let mut table = [wall; 24];
        table.split_at_mut(LEFT).1.split_at_mut(16).0.copy_from_slice(&columns);
        Self(table)
    }

    /// For each column, the entry of the one so far to its right.
    #[inline(always)]
    pub(crate) fn at<S: Simd>(&self, simd: S, dx: isize) -> Counts<S> {
        let start = LEFT.wrapping_add_signed(dx);
        Counts::from_slice(simd, &self.0[start..start + 16])
    }
}

/// Sets of rows here cover only the sixteen from the top of the lowest column up, the first in the top bit.
pub(crate) struct Surface<S: Simd> {
    pub(crate) simd: S,
    pub(crate) weights: WeightPairs<S>,
    /// Its score, but for danger and ready rows.
    pub(crate) score: u32,
    /// The highest that the top of a drop may come, if its differences are to tell the whole story.
    pub(crate) plain_up_to: i16,
    /// The height above which danger begins, and by how much the board is already over it.
    pub(crate) safe_height: i16,
    pub(crate) danger: i16,
    pub(crate) called_for: i16,
    pub(crate) unholed_rows: u16,
    /// For 0 to 5: the rows with just that many empty cells.
    pub(crate) lacking: [u16; 6],
    pub(crate) columns: Table,
    /// Each column's rows up to its top.
    pub(crate) under_top: Table,
    pub(crate) heights: Table,
    /// A piece that lands higher than this leaves a hole above the ground.
    pub(crate) holes_over: Table,
    /// A piece that lands higher than this covers a hole of the top row of ground.
    pub(crate) covers_over: Table,
    pub(crate) hole_depths: Table,
    pub(crate) twice_wells: Table,
    pub(crate) bumps: Table,
}

impl<S: Simd> Surface<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, outlook: &Outlook<'_>, from: &Position) -> Self {
        let board = Measures::of(simd, from);
        let (lowest, top) = (board.heights.reduce_min(), board.top());
        let ground_rows = Counts::splat(simd, from.ground.count_ones() as i16);
        let in_view = |rows: u32| (rows.unbounded_shl(lowest as u32) >> 16) as u16;
        let columns = from.field.sixteen_rows(simd, lowest.min(31) as u32);
        let lacking = rows_lacking(from.field.columns());

        // The differences take for granted that all of the surface is in view, that no row is full yet,
        // and that there is a row over the piece.
        let is_plain = top <= lowest + 16 && lacking[0] == 0;
        let ceiling = i16::from(from.ceiling);
        let covers_over = board.is_open.simd_eq(0).select(Counts::splat(simd, TALL), ground_rows - 1);
        let table = |columns: Counts<S>, wall: i16| Table::new(columns.to_array(), wall);
        Self {
            simd,
            weights: weight_pairs(simd, outlook.weights),
            score: BIAS
                .wrapping_add_signed(from.gain + outlook.quiet_worth(from))
                .wrapping_add_signed(board.worth_of_cells(outlook.weights)),
            plain_up_to: if is_plain { ceiling.min(lowest + 16).min(TALL - 1) } else { 0 },
            safe_height: ceiling - DANGER_ROWS,
            danger: (top + DANGER_ROWS - ceiling).max(0),
            called_for: outlook.called_for_at(from).into(),
            unholed_rows: !in_view(board.holed_rows),
            lacking: lacking.map(in_view),
            columns: table(columns.bitcast(), !0),
            under_top: table((columns | (u16x16::splat(simd, 0) - columns)).bitcast(), 0),
            heights: table(board.heights, TALL),
            holes_over: table(board.heights.max(ground_rows), 0),
            covers_over: table(covers_over, 0),
            hole_depths: table(board.hole_depths, 0),
            twice_wells: table(board.twice_wells(), 0),
            bumps: table(board.bumps(), 0),
        }
    }
}

#[inline(always)]
fn rows_lacking(columns: &[u32; Board::WIDTH]) -> [u32; 6] {
    // Each row's number of empty cells, in binary.
    let [mut ones, mut twos, mut fours, mut eights] = [0; 4];
    for pair in columns.chunks_exact(2) {
        let (a, b) = (!pair[0], !pair[1]);
        let to_twos = a & b | (a ^ b) & ones;
        let to_fours = twos & to_twos;
        eights |= fours & to_fours;
        fours ^= to_fours;
        twos ^= to_twos;
        ones ^= a ^ b;
    }
    let digit = |bits: u32, is_set: bool| if is_set { bits } else { !bits };
    std::array::from_fn(|n| {
        digit(ones, n & 1 != 0) & digit(twos, n & 2 != 0) & digit(fours, n & 4 != 0) & !eights
    })
}

/// The weights of a drop's features, two by two as `drops` adds them up.
pub(crate) type WeightPairs<S> = [Counts<S>; 6];

#[inline(always)]
fn weight_pairs<S: Simd>(simd: S, w: &Weights) -> WeightPairs<S> {
    let pair = |a: i32, b: i32| u32x8::splat(simd, u32::from(a as u16) | (b as u32) << 16).bitcast();
    [
        pair(w.landing_height, w.holes),
        pair(2 * w.row_transitions, 2 * w.column_transitions),
        pair(w.hole_depth, w.rows_with_holes),
        pair(w.wells, w.bumpiness),
        pair(w.cover, w.danger),
        pair(w.ready_rows, w.wall_rows),
    ]
}
