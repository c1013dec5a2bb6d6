//! Scores any placements in full: one placement a lane, one vector a column.

use bottomwell_core::Board;
use fearless_simd::{Simd, prelude::*};

use crate::{
    outlook::{Outlook, Position},
    shapes::{Batch, LANES},
};

/// Scores are unsigned, with this added, so that 0 can stand for "no such placement".
pub(crate) const BIAS: u32 = 1 << 31;
/// The rows under the ceiling that count as dangerous.
pub(crate) const DANGER_ROWS: u32 = 10;
/// The columns where pieces spawn, which count as this much higher.
pub(crate) const MIDDLE: (std::ops::Range<usize>, u32) = (3..7, 2);

type Columns<S> = [<S as Simd>::u32s; Board::WIDTH];

/// Counts the bits of up to 31 masks. Without an instruction for it, most of the cost of a count is in
/// adding up a lane's four bytes, so that is done once, at the end.
#[derive(Clone, Copy)]
struct BitCount<S: Simd>(S::u8s);

impl<S: Simd> BitCount<S> {
    #[inline(always)]
    fn add(&mut self, mask: S::u32s) {
        self.0 += mask.bitcast::<S::u8s>().count_ones();
    }

    #[inline(always)]
    fn total(self) -> S::u32s {
        let bytes = self.0.bitcast::<S::u32s>();
        let halves = (bytes & 0x00ff_00ff) + (bytes >> 8 & 0x00ff_00ff);
        (halves & 0xffff) + (halves >> 16)
    }
}

/// Scores the placements of any piece in one position.
pub(crate) struct Evaluator<'a, S: Simd> {
    simd: S,
    outlook: &'a Outlook<'a>,
    from: &'a Position,
    /// The rows, worth and insertions of the last clear that was met: the next is often the same.
    last_clear: (u32, i32, u8),
}

impl<'a, S: Simd> Evaluator<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, outlook: &'a Outlook<'a>, from: &'a Position) -> Self {
        Self { simd, outlook, from, last_clear: (0, 0, 0) }
    }

    #[inline(always)]
    fn load(&self, lanes: &[u32; LANES], start: usize) -> S::u32s {
        S::u32s::from_slice(self.simd, &lanes[start..start + S::u32s::LEN])
    }

    #[inline(always)]
    fn splat(&self, value: u32) -> S::u32s {
        S::u32s::splat(self.simd, value)
    }

    /// Scores a batch. `quiet` is the worth of a lock that clears nothing.
    #[inline(always)]
    pub(crate) fn score(&mut self, batch: &Batch, quiet: i32) -> [u32; LANES] {
        let mut scores = [0; LANES];
        for start in (0..LANES).step_by(S::u32s::LEN).take_while(|&start| start < batch.count) {
            self.score_lanes(batch, start, quiet).store_slice(&mut scores[start..start + S::u32s::LEN]);
        }
        scores
    }

    /// Scores up to [`LANES`] positions, each one move on from its own.
    #[inline(always)]
    pub(crate) fn score_positions(&self, positions: &[Position]) -> [u32; LANES] {
        let mut columns = [[0; LANES]; Board::WIDTH];
        let [mut ground, mut inserted, mut gains, mut scores] = [[0; LANES]; 4];
        for (lane, position) in positions.iter().enumerate() {
            for (lanes, &column) in columns.iter_mut().zip(position.field.columns()) {
                lanes[lane] = column;
            }
            ground[lane] = !u32::MAX.unbounded_shr(position.ground.count_ones());
            inserted[lane] = (position.unseen - self.from.unseen).into();
            gains[lane] = BIAS.wrapping_add_signed(position.gain);
        }
        for start in (0..positions.len()).step_by(S::u32s::LEN) {
            let (mut vectors, mut cells) =
                ([self.splat(0); Board::WIDTH], BitCount::<S>(self.splat(0).bitcast()));
            for (vector, lanes) in vectors.iter_mut().zip(&columns) {
                *vector = self.load(lanes, start);
                cells.add(*vector);
            }
            let worth = self.board_worth(
                &vectors,
                cells.total(),
                self.load(&ground, start),
                self.load(&inserted, start),
            );
            (worth + self.load(&gains, start)).store_slice(&mut scores[start..start + S::u32s::LEN]);
        }
        scores
    }

    #[inline(always)]
    fn score_lanes(&mut self, batch: &Batch, start: usize, quiet: i32) -> S::u32s {
        let zero = self.splat(0);
        let (y, height) = (self.load(&batch.rows, start), self.load(&batch.height, start));
        let inside = height.simd_ne(zero) & (y + height).simd_le(self.splat(self.from.ceiling.into()));
        let (mut columns, mut full) = ([zero; Board::WIDTH], inside.select(!zero, zero));
        for (x, column) in columns.iter_mut().enumerate() {
            *column = self.load(&batch.columns[x], start) | self.from.field.0[x];
            full &= *column;
        }

        let mut ground = self.splat(!u32::MAX.unbounded_shr(self.from.ground.count_ones()));
        let (mut worth, mut inserted) = (self.splat(quiet as u32), zero);
        let (mut unpriced, mut cells) = (full, self.splat(self.from.field.cells(self.simd) + 4));
        while unpriced.simd_ne(zero).any_true() {
            let rows = unpriced.reduce_max();
            if rows != self.last_clear.0 {
                let after = self.outlook.aftermath(self.from, rows);
                self.last_clear = (rows, after.worth, after.inserted);
            }
            let alike = unpriced.simd_eq(self.splat(rows));
            worth = alike.select(self.splat(self.last_clear.1 as u32), worth);
            inserted = alike.select(self.splat(self.last_clear.2.into()), inserted);
            unpriced = alike.select(zero, unpriced);
        }
        while full.simd_ne(zero).any_true() {
            // The highest full row and all above it; nothing in a lane that has none.
            let falling = full.simd_eq(zero).select(zero, full ^ (full - 1));
            for column in columns.iter_mut().chain([&mut ground]) {
                *column = *column & !falling | (*column + *column) & falling;
            }
            cells -= full.simd_eq(zero).select(zero, self.splat(Board::WIDTH as u32));
            full &= !falling;
        }

        let landing = (y + y + height) * self.outlook.weights.landing_height as u32;
        let total = self.board_worth(&columns, cells, ground, inserted)
            + landing
            + worth
            + BIAS.wrapping_add_signed(self.from.gain);
        inside.select(total, zero)
    }

    #[inline(always)]
    fn board_worth(
        &self,
        columns: &Columns<S>,
        cells: S::u32s,
        ground: S::u32s,
        inserted: S::u32s,
    ) -> S::u32s {
        let (w, zero) = (self.outlook.weights, self.splat(0));
        let top_ground = ground & (zero - ground);
        let above_ground = ground.simd_eq(zero).select(zero, !ground);

        let mut heights = [zero; Board::WIDTH];
        let [mut row_changes, mut column_changes, mut hole_depth, mut cover] =
            [BitCount::<S>(zero.bitcast()); 4];
        let [mut volume, mut holed_rows, mut one_gap, mut two_gaps] = [zero; 4];
        let mut left = !zero;
        for (&column, height) in columns.iter().zip(&mut heights) {
            let under_top = column | (zero - column);
            let gaps = under_top & !column;
            let stack_gaps = gaps & !ground;
            let over_gap = (stack_gaps & (zero - stack_gaps)).max(self.splat(1)) - 1;
            *height = under_top.count_ones();
            row_changes.add(column ^ left);
            column_changes.add(column ^ (column >> 1 | 1u32 << 31));
            volume += *height;
            hole_depth.add(column & over_gap);
            cover.add((column & top_ground).simd_eq(zero).select(column & above_ground, zero));
            holed_rows |= gaps;
            two_gaps |= one_gap & !column;
            one_gap |= !column;
            left = column;
        }
        row_changes.add(!left);

        let [mut twice_wells, mut bumpiness, mut top] = [zero; 3];
        for (x, &height) in heights.iter().enumerate() {
            let (left, right) = (heights[x.abs_diff(1)], heights[if x == 9 { 8 } else { x + 1 }]);
            let depth = left.min(right).max(height) - height;
            twice_wells += depth * (depth + 1);
            if x > 0 {
                bumpiness += left.max(height) - left.min(height);
            }
            top = top.max(if MIDDLE.0.contains(&x) { height + MIDDLE.1 } else { height });
        }
        let ceiling = self.splat(self.from.ceiling.into());
        let danger = (top + inserted + DANGER_ROWS).max(ceiling) - ceiling;
        let ready = (one_gap & !two_gaps & !holed_rows).count_ones();
        let called_for = self.outlook.called_for_at(self.from);

        // Products wrap, which is the same as signed arithmetic.
        row_changes.total() * w.row_transitions as u32
            + column_changes.total() * w.column_transitions as u32
            + (volume - cells) * w.holes as u32
            + (twice_wells >> 1) * w.wells as u32
            + hole_depth.total() * w.hole_depth as u32
            + holed_rows.count_ones() * w.rows_with_holes as u32
            + bumpiness * w.bumpiness as u32
            + cover.total() * w.cover as u32
            + danger * danger * w.danger as u32
            + ready.min(self.splat(4)) * w.ready_rows as u32
            + ready.min(self.splat(called_for.into())) * w.wall_rows as u32
    }
}
