//! What a whole board is worth: one column a lane.

use bottomwell_core::Board;
use fearless_simd::{Simd, prelude::*};

use crate::{
    Weights,
    columns::{Columns, Counts},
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
const HAS_LEFT: [i16; 16] = span(1, Board::WIDTH, -1);
const WALL_HEIGHTS: [i16; 16] = span(Board::WIDTH, 16, TALL);

/// `value` in the lanes from `first` up to `end`, and 0 elsewhere.
pub(crate) const fn span(first: usize, end: usize, value: i16) -> [i16; 16] {
    let (mut lanes, mut x) = ([0; 16], first);
    while x < end {
        lanes[x] = value;
        x += 1;
    }
    lanes
}

/// What a move does besides changing cells, as far as its score goes.
#[derive(Clone, Copy)]
pub(crate) struct Effects {
    /// Its worth, with that of the moves before it.
    pub(crate) gain: i32,
    /// As in the position that it leads to.
    ground: u32,
    inserted: u8,
}

impl Effects {
    /// Those of the move from one position to the next.
    #[inline(always)]
    pub(crate) fn of(from: &Position, to: &Position) -> Self {
        Self { gain: to.gain, ground: to.ground, inserted: to.unseen - from.unseen }
    }

    #[inline(always)]
    pub(crate) fn plus(self, worth: i32) -> Self {
        Self { gain: self.gain + worth, ..self }
    }
}

/// The score of a move from a position, given the board that it leaves.
#[inline(always)]
pub(crate) fn score<S: Simd>(
    outlook: &Outlook<'_>,
    from: &Position,
    left: impl Columns<S>,
    effects: Effects,
) -> u32 {
    let (w, board) = (outlook.weights, Measures::of(left, effects.ground));
    let room = i16::from(from.ceiling) - i16::from(effects.inserted);
    let danger = i32::from((board.top() + DANGER_ROWS - room).max(0));
    let ready = left.ready_rows().count_ones() as i32;
    let worth = board.worth_of_cells(w)
        + danger * danger * w.danger
        + ready.min(4) * w.ready_rows
        + ready.min(outlook.called_for_at(from).into()) * w.wall_rows;
    BIAS.wrapping_add_signed(effects.gain).wrapping_add_signed(worth)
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
    /// As a [set of rows](Columns).
    pub(crate) holed_rows: u32,
}

impl<S: Simd> Measures<S> {
    /// `ground` is as in a [`Position`].
    #[inline(always)]
    pub(crate) fn of<C: Columns<S>>(columns: C, ground: u32) -> Self {
        let (simd, zero, under_top) = (columns.token(), columns.zero(), columns.under_top());
        let ground = C::of_rows(simd, !u32::MAX.unbounded_shr(ground.count_ones()));
        let floor = C::of_rows(simd, 1 << 31);
        // An empty row changes at each wall.
        let of_rows_left_out =
            Counts::load_array(simd, const { span(0, 1, 2 * C::ROWS.count_zeros() as i16) });
        let gaps = under_top & !columns;
        let stack_gaps = gaps & !ground;
        let over_gap = stack_gaps.simd_eq(zero).select(zero, !stack_gaps & !(zero - stack_gaps));
        let top_ground = ground & (zero - ground);
        let is_open = (!columns & top_ground).simd_eq(zero).select(zero, !zero);
        Self {
            heights: under_top.count_ones().counts().max(Counts::load_array(simd, WALL_HEIGHTS)),
            holes: gaps.count_ones().counts(),
            row_changes: (columns ^ columns.rotate_elements_right::<1>()).count_ones().counts()
                + of_rows_left_out,
            column_changes: (columns ^ (columns >> 1 | floor)).count_ones().counts(),
            hole_depths: (columns & over_gap).count_ones().counts(),
            is_open: is_open.counts(),
            cover: (columns & !ground & is_open).count_ones().counts(),
            holed_rows: gaps.rows(),
        }
    }

    /// For each column, the sum of the depths of the cells in its well.
    #[inline(always)]
    pub(crate) fn wells(&self) -> Counts<S> {
        let heights = self.heights;
        let rim = heights.rotate_elements_right::<1>().min(heights.rotate_elements_left::<1>());
        let depth = rim.max(heights) - heights;
        (depth * (depth + 1)) >> 1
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

    /// Its worth, but for danger and ready rows.
    #[inline(always)]
    pub(crate) fn worth_of_cells(&self, w: &Weights) -> i32 {
        let times = |counts: Counts<S>, weight: i32| counts.pairwise_dot_product(weight as i16);
        let worth = times(self.row_changes, w.row_transitions)
            + times(self.column_changes, w.column_transitions)
            + times(self.holes, w.holes)
            + times(self.wells(), w.wells)
            + times(self.hole_depths, w.hole_depth)
            + times(self.bumps(), w.bumpiness)
            + times(self.cover, w.cover);
        worth.reduce_sum() + self.holed_rows.count_ones() as i32 * w.rows_with_holes
    }
}
