//! What a whole board is worth: one column a lane.

use bottomwell_core::Board;
use fearless_simd::{Simd, i16x16, prelude::*, u16x16, u32x16};

use crate::{
    Weights,
    outlook::{Outlook, Position},
};

/// Scores are unsigned, with this added, so that 0 can stand for "no such placement".
pub(crate) const BIAS: u32 = 1 << 31;
/// The rows under the ceiling that count as dangerous.
pub(crate) const DANGER_ROWS: i16 = 10;
/// The height of the lanes of wall.
pub(crate) const TALL: i16 = 32;

/// The columns where pieces spawn count as this much higher, and the lanes of wall as nothing.
pub(crate) const EXTRA_HEIGHT: [i16; 16] =
    [0, 0, 0, 2, 2, 2, 2, 0, 0, 0, -TALL, -TALL, -TALL, -TALL, -TALL, -TALL];
/// A mask of the columns that have one of the board to their left.
pub(crate) const HAS_LEFT: [i16; 16] = span(1, Board::WIDTH, -1);
const WALL_HEIGHTS: [i16; 16] = span(Board::WIDTH, 16, TALL);

/// `value` in the lanes from `first` up to `end`, and 0 elsewhere.
const fn span(first: usize, end: usize, value: i16) -> [i16; 16] {
    let (mut lanes, mut x) = ([0; 16], first);
    while x < end {
        lanes[x] = value;
        x += 1;
    }
    lanes
}

/// A small number for each column.
pub(crate) type Counts<S> = i16x16<S>;

/// The score of a position that is one move on from another.
#[inline(always)]
pub(crate) fn score<S: Simd>(simd: S, outlook: &Outlook<'_>, from: &Position, to: &Position) -> u32 {
    let (w, board) = (outlook.weights, Measures::of(simd, to));
    let inserted = i16::from(to.unseen - from.unseen);
    let danger = i32::from((board.top() + inserted + DANGER_ROWS - i16::from(from.ceiling)).max(0));
    let ready = board.ready_rows().count_ones() as i32;
    let worth = board.worth_of_cells(w)
        + danger * danger * w.danger
        + ready.min(4) * w.ready_rows
        + ready.min(outlook.called_for_at(from).into()) * w.wall_rows;
    BIAS.wrapping_add_signed(to.gain).wrapping_add_signed(worth)
}

/// A board's features, column by column. The lanes of wall count nothing but their height, and the first
/// of them its changes along the rows.
pub(crate) struct Measures<S: Simd> {
    pub(crate) heights: Counts<S>,
    holes: Counts<S>,
    row_changes: Counts<S>,
    column_changes: Counts<S>,
    /// The cells over its highest hole above the ground.
    pub(crate) hole_depths: Counts<S>,
    /// -1 if it is empty in the top row of ground, and then the cells over that.
    pub(crate) is_open: Counts<S>,
    cover: Counts<S>,
    /// As a [`Field`](crate::field::Field) column.
    pub(crate) holed_rows: u32,
}

impl<S: Simd> Measures<S> {
    #[inline(always)]
    pub(crate) fn of(simd: S, position: &Position) -> Self {
        let ground = !u32::MAX.unbounded_shr(position.ground.count_ones());
        // Most boards leave the upper 17 rows empty, and then lanes of half the size will do.
        if position.field.is_within(simd, 15) && ground << 15 == 0 {
            let mut measures = Self::of_columns(position.field.sixteen_rows(simd, 0), ground);
            measures.row_changes += Counts::load_array(simd, const { span(0, 1, 2 * 16) });
            measures
        } else {
            Self::of_columns(position.field.vector(simd), ground)
        }
    }

    #[inline(always)]
    fn of_columns<C: Columns<S>>(columns: C, ground: u32) -> Self {
        let simd = columns.token();
        let (zero, ground, floor) = (C::of(simd, 0), C::of(simd, ground), C::of(simd, 1 << 31));
        let under_top = columns | (zero - columns);
        let gaps = under_top & !columns;
        let stack_gaps = gaps & !ground;
        let over_gap = stack_gaps.simd_eq(zero).select(zero, !stack_gaps & !(zero - stack_gaps));
        let top_ground = ground & (zero - ground);
        let is_open = (!columns & top_ground).simd_eq(zero).select(zero, !zero);
        Self {
            heights: under_top.count_ones().counts().max(Counts::load_array(simd, WALL_HEIGHTS)),
            holes: gaps.count_ones().counts(),
            row_changes: (columns ^ columns.rotate_elements_right::<1>()).count_ones().counts(),
            column_changes: (columns ^ (columns >> 1 | floor)).count_ones().counts(),
            hole_depths: (columns & over_gap).count_ones().counts(),
            is_open: is_open.counts(),
            cover: (columns & !ground & is_open).count_ones().counts(),
            holed_rows: gaps.rows(),
        }
    }

    /// For each column, twice the sum of the depths of the cells in its well.
    #[inline(always)]
    pub(crate) fn twice_wells(&self) -> Counts<S> {
        let heights = self.heights;
        let rim = heights.rotate_elements_right::<1>().min(heights.rotate_elements_left::<1>());
        let depth = rim.max(heights) - heights;
        depth * (depth + 1)
    }

    /// Each column's difference in height from the one to its left.
    #[inline(always)]
    pub(crate) fn bumps(&self) -> Counts<S> {
        let (left, heights) = (self.heights.rotate_elements_right::<1>(), self.heights);
        (left.max(heights) - left.min(heights)) & Counts::load_array(heights.simd, HAS_LEFT)
    }

    /// The height that decides the danger.
    #[inline(always)]
    pub(crate) fn top(&self) -> i16 {
        (self.heights + Counts::load_array(self.heights.simd, EXTRA_HEIGHT)).reduce_max()
    }

    /// The rows with no hole that lack one cell: those that only the lowest column does not reach.
    #[inline(always)]
    fn ready_rows(&self) -> u32 {
        let lowest = self.heights.reduce_min();
        let is_lowest = self.heights.simd_eq(lowest);
        let next = is_lowest.select(Counts::splat(self.heights.simd, TALL), self.heights).reduce_min();
        let next = if is_lowest.to_bitmask().is_power_of_two() { next } else { lowest };
        let from_row = |row: i16| (u64::from(u32::MAX) >> row) as u32;
        from_row(lowest) & !from_row(next) & !self.holed_rows
    }

    /// Its worth, but for danger and ready rows.
    #[inline(always)]
    pub(crate) fn worth_of_cells(&self, w: &Weights) -> i32 {
        let times = |counts: Counts<S>, weight: i32| counts.pairwise_dot_product(weight as i16);
        let worth = times(self.row_changes, w.row_transitions)
            + times(self.column_changes, w.column_transitions)
            + times(self.holes, w.holes)
            + times(self.twice_wells() >> 1, w.wells)
            + times(self.hole_depths, w.hole_depth)
            + times(self.bumps(), w.bumpiness)
            + times(self.cover, w.cover);
        worth.reduce_sum() + self.holed_rows.count_ones() as i32 * w.rows_with_holes
    }
}

/// The columns of a [`Field`](crate::field::Field), whole or only their lowest rows.
trait Columns<S: Simd>: SimdInt<S> {
    /// The same rows in every lane, from a [`Field`](crate::field::Field) column.
    fn of(simd: S, rows: u32) -> Self;
    /// The rows that any lane has, as a [`Field`](crate::field::Field) column.
    fn rows(self) -> u32;
    /// Lanes that hold small numbers.
    fn counts(self) -> Counts<S>;
}

impl<S: Simd> Columns<S> for u16x16<S> {
    #[inline(always)]
    fn of(simd: S, rows: u32) -> Self {
        Self::splat(simd, (rows >> 16) as u16)
    }

    #[inline(always)]
    fn rows(self) -> u32 {
        u32::from(self.to_array().into_iter().fold(0, |all, rows| all | rows)) << 16
    }

    #[inline(always)]
    fn counts(self) -> Counts<S> {
        self.bitcast()
    }
}

impl<S: Simd> Columns<S> for u32x16<S> {
    #[inline(always)]
    fn of(simd: S, rows: u32) -> Self {
        Self::splat(simd, rows)
    }

    #[inline(always)]
    fn rows(self) -> u32 {
        self.to_array().into_iter().fold(0, |all, rows| all | rows)
    }

    #[inline(always)]
    fn counts(self) -> Counts<S> {
        let (left, right) = self.cast_signed().split();
        left.saturating_narrow(right)
    }
}
