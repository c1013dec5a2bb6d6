//! Scores straight drops by what they change, with a byte lane for each.
//!
//! A drop that fills no row changes only the columns that it lands on, and how those stand to their
//! neighbours. So its score is the [`Surface`]'s plus a few differences, in the features of
//! [`evaluate`](crate::evaluate). A mask is -1 where it holds, so taking one away counts it.

use fearless_simd::{Simd, i32x8, mask8x32, prelude::*, u8x32};

use crate::{
    columns::Counts,
    layout::{Each, LANES, Layout, MAX_PASSES, Pass},
    surface::{ByteLanes, DANGER_OFFSET, Surface, Table, WALL},
};

/// Every straight drop of a layout.
#[derive(Clone, Debug)]
#[repr(C, align(32))]
pub(crate) struct Drops {
    /// By slot; 0 in one that holds no move.
    pub(crate) scores: [u32; MAX_PASSES * LANES],
    /// By lane: the row where it lands.
    pub(crate) rows: [i8; MAX_PASSES * LANES],
}

impl Drops {
    pub(crate) const NONE: Self = Self { scores: [0; _], rows: [0; _] };

    /// Scores a layout's drops. Gives a bit for the lane of each whose score is of no use: it fills a row, comes too
    /// high, or lies among very deep wells.
    #[inline(always)]
    pub(crate) fn score<S: Simd>(&mut self, surface: &Surface<S>, layout: &Layout) -> u128 {
        self.scores[LANES..].fill(0);
        if layout.is_long {
            self.score_within::<S, 4>(surface, layout)
        } else {
            self.score_within::<S, 3>(surface, layout)
        }
    }

    /// The same, for shapes that fit a square of `SIDE` cells.
    #[inline(always)]
    fn score_within<S: Simd, const SIDE: usize>(&mut self, surface: &Surface<S>, layout: &Layout) -> u128 {
        let before = Before::of::<SIDE>(surface);
        let mut unscored = 0;
        let outputs = self.scores.as_chunks_mut::<LANES>().0.iter_mut().zip(self.rows.as_chunks_mut().0);
        for (nth, (pass, (scores, rows))) in layout.passes.iter().zip(outputs).enumerate() {
            let landed = Landed::<S, SIDE>::new(surface, pass);
            (landed.y + surface.floor).store_array(rows);
            let (sum, is_odd) = landed.differences(&before);
            for ((part, is_used), scores) in
                sum.parts().into_iter().zip(&pass.is_used).zip(scores.as_chunks_mut().0)
            {
                let is_used = i32x8::load_array_ref(surface.simd, is_used);
                ((part + surface.score as i32) & is_used).cast_unsigned().store_array(scores);
            }
            unscored |= u128::from(is_odd.to_bitmask() as u32 & pass.used_lanes) << (LANES * nth);
        }
        unscored
    }
}

/// For each column that a square could start in: the sums over all that a shape in that square can change.
struct Before<S: Simd> {
    wells: Table<S>,
    bumps: Table<S>,
}

impl<S: Simd> Before<S> {
    #[inline(always)]
    fn of<const SIDE: usize>(Surface { wells, bumps, .. }: &Surface<S>) -> Self {
        let two_wells = Table(wells.0.saturating_add(wells.further::<1>()));
        let two_bumps = Table(bumps.0 + bumps.further::<1>());
        let last_wells = if SIDE == 4 { two_wells.further::<3>() } else { wells.further::<3>() };
        let four_bumps = two_bumps.0 + two_bumps.further::<2>();
        Self {
            wells: Table(
                two_wells.further::<15>().saturating_add(two_wells.further::<1>()).saturating_add(last_wells),
            ),
            bumps: Table(if SIDE == 4 { four_bumps + bumps.further::<4>() } else { four_bumps }),
        }
    }
}

/// The drops of one pass, where they have come to rest.
struct Landed<'a, S: Simd, const SIDE: usize> {
    surface: &'a Surface<S>,
    pass: &'a Pass,
    /// The lowest row of each.
    y: ByteLanes<S>,
    /// The heights of the columns from two to its left, before it came.
    heights: [ByteLanes<S>; 8],
}

/// What the drops of a pass do to the columns that they land on.
struct ColumnChanges<S: Simd> {
    /// As in [`Landed`], with the drop.
    heights: [ByteLanes<S>; 8],
    holes: ByteLanes<S>,
    /// The columns with a new hole. Each has two more transitions.
    hanging: ByteLanes<S>,
    hole_depth: ByteLanes<S>,
    cover: ByteLanes<S>,
    /// The rows with a new hole are those from the first of these up to the second. No shape leaves a row out.
    holed_rows: [ByteLanes<S>; 2],
}

/// What they do to the rows that they land in.
struct RowChanges<S: Simd> {
    pairs_of_transitions: ByteLanes<S>,
    made_ready: ByteLanes<S>,
    is_any_full: mask8x32<S>,
}

impl<'a, S: Simd, const SIDE: usize> Landed<'a, S, SIDE> {
    #[inline(always)]
    fn new(surface: &'a Surface<S>, pass: &'a Pass) -> Self {
        let none = ByteLanes::splat(surface.simd, 0);
        let mut landed = Self { surface, pass, y: none, heights: [none; 8] };
        for nth in 0..SIDE + 4 {
            landed.heights[nth] = surface.heights.at(landed.each(&pass.around[nth]));
        }
        for dx in 0..SIDE {
            landed.y = landed.y.max(landed.heights[dx + 2] - landed.each(&pass.columns[dx].bottom));
        }
        landed
    }

    #[inline(always)]
    fn each(&self, numbers: &Each) -> ByteLanes<S> {
        ByteLanes::load_array_ref(self.surface.simd, numbers)
    }

    #[inline(always)]
    fn splat(&self, value: i8) -> ByteLanes<S> {
        ByteLanes::splat(self.surface.simd, value)
    }

    /// The weighted differences, and the lanes in which they do not tell the whole story.
    #[inline(always)]
    fn differences(&self, before: &Before<S>) -> (Sum<S>, mask8x32<S>) {
        let (surface, w, x) = (self.surface, &self.surface.weights, self.each(&self.pass.around[2]));
        let mut sum = Sum::new(surface.simd);
        let columns = self.column_changes();
        let top = self.y + self.each(&self.pass.height);
        sum.add(self.y + top, columns.holes, w[0]);
        sum.add(columns.cover, self.danger_squared(), w[4]);

        let (wells, wells_before) = (self.wells(&columns.heights), before.wells.at(x));
        sum.add(wells - wells_before, self.bumps(&columns.heights) - before.bumps.at(x), w[3]);

        let [first_holed, last_holed] = columns.holed_rows;
        let spoilt = surface.sound_under.at(last_holed) - surface.sound_under.at(first_holed);
        sum.add(columns.hole_depth, spoilt & 15, w[2]);

        let rows = self.row_changes(columns.holed_rows);
        let still_ready = (surface.sound_under.at(self.splat(15)) - spoilt).cast_unsigned() >> 4;
        let ready = still_ready.cast_signed() + rows.made_ready;
        sum.add(rows.pairs_of_transitions, columns.hanging, w[1]);
        sum.add(ready.min(4), ready.min(surface.called_for), w[5]);

        let is_too_deep = wells.max(wells_before).simd_eq(i8::MAX);
        (sum, rows.is_any_full | top.simd_gt(surface.plain_up_to) | is_too_deep)
    }

    #[inline(always)]
    fn column_changes(&self) -> ColumnChanges<S> {
        let (surface, none) = (self.surface, self.splat(0));
        let (mut holes, mut hanging, mut hole_depth, mut cover) = (none, none, none, none);
        let (mut heights, mut first_holed, mut last_holed) = (self.heights, self.splat(i8::MAX), none);
        for dx in 0..SIDE {
            let (shape, column) = (&self.pass.columns[dx], self.each(&self.pass.around[dx + 2]));
            let (before, cells) = (self.heights[dx + 2], self.each(&shape.cells));
            heights[dx + 2] = before.max(self.y + self.each(&shape.top));
            let bottom = heights[dx + 2] - cells;
            let hangs = bottom.simd_gt(before).to_vector();
            holes += bottom - before;
            hanging -= hangs;
            first_holed = first_holed.min(before | !hangs & i8::MAX);
            last_holed = last_holed.max(bottom & hangs);

            // Its cells count where they lie over a hole above the ground. Over a new one, those below no longer do.
            let depth_before = surface.hole_depths.at(column);
            let leaves_hole = hangs & bottom.simd_gt(surface.ground_height).to_vector();
            hole_depth += (leaves_hole | depth_before.simd_gt(0).to_vector()) & cells;
            hole_depth -= leaves_hole & depth_before;
            cover += bottom.simd_gt(surface.covers_over.at(column)).to_vector() & cells;
        }
        let holed_rows = [first_holed.min(last_holed), last_holed];
        ColumnChanges { heights, holes, hanging, hole_depth, cover, holed_rows }
    }

    #[inline(always)]
    fn row_changes(&self, [first_holed, last_holed]: [ByteLanes<S>; 2]) -> RowChanges<S> {
        let surface = self.surface;
        let mut changes = RowChanges {
            pairs_of_transitions: -self.each(&self.pass.rows_at_a_side),
            made_ready: self.splat(0),
            is_any_full: mask8x32::splat(surface.simd, false),
        };
        for dy in 0..SIDE {
            let shape = &self.pass.rows[dy];
            let row = if dy == 0 { self.y } else { self.y + self.each(&shape.number) };
            // Between two empty cells a row of the shape makes two transitions, and between two filled ones it ends two.
            let beside = surface.cells[0].at(row) & self.each(&shape.beside[0])
                | surface.cells[1].at(row) & self.each(&shape.beside[1]);
            changes.pairs_of_transitions -= beside.simd_eq(0).to_vector();
            changes.pairs_of_transitions += beside.simd_eq(self.each(&shape.both_beside)).to_vector();

            let lacking = surface.lacking.at(row) - self.each(&shape.cells);
            changes.is_any_full |= lacking.simd_eq(0);
            let is_ready = lacking.simd_eq(1);
            // No shape hangs over more than two of its own rows.
            let is_holed = row.simd_ge(first_holed) & row.simd_lt(last_holed);
            changes.made_ready -= (if dy < 2 { is_ready & !is_holed } else { is_ready }).to_vector();
        }
        changes
    }

    /// The wells in and beside the square, up to the most that a lane holds.
    #[inline(always)]
    fn wells(&self, heights: &[ByteLanes<S>; 8]) -> ByteLanes<S> {
        let by_depth =
            Table::new(self.surface.simd, [0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 78, 91, 105, 120]);
        let mut wells = self.splat(0);
        for nth in 1..SIDE + 3 {
            let rim: u8x32<S> = heights[nth - 1].min(heights[nth + 1]).cast_unsigned();
            let depth = rim.saturating_sub(heights[nth].cast_unsigned());
            wells = wells.saturating_add(by_depth.at(depth.cast_signed()));
        }
        wells
    }

    /// The steps in height within the square and at its sides.
    #[inline(always)]
    fn bumps(&self, heights: &[ByteLanes<S>; 8]) -> ByteLanes<S> {
        let mut bumps = self.splat(0);
        for nth in 2..SIDE + 3 {
            let step = (heights[nth - 1] - heights[nth]).abs();
            bumps += step & step.simd_lt(WALL / 2).to_vector();
        }
        bumps
    }

    #[inline(always)]
    fn danger_squared(&self) -> ByteLanes<S> {
        const SQUARES: [i8; 16] = {
            let (mut squares, mut danger) = ([0; 16], 0);
            while danger < 16 {
                squares[danger as usize] = (danger * danger - DANGER_OFFSET) as i8;
                danger += 1;
            }
            squares
        };
        let own = self.y + self.each(&self.pass.danger_height) - self.surface.safe_height;
        Table::new(self.surface.simd, SQUARES).at(own.max(self.surface.danger))
    }
}

/// A sum of counts times weights, in 32 bits. Processors multiply and add two 16-bit numbers at once. Each count is
/// the upper byte of one, which keeps its sign, so the sum is 256 times too great. With no weight over
/// [`Weights::LIMIT`](crate::Weights::LIMIT), that still fits.
struct Sum<S: Simd>([i32x8<S>; 4]);

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self([i32x8::splat(simd, 0); 4])
    }

    #[inline(always)]
    fn add(&mut self, a: ByteLanes<S>, b: ByteLanes<S>, weights: Counts<S>) {
        let none = ByteLanes::splat(a.simd, 0);
        let [first, second] = zip_within_halves(a, b);
        let words = [zip_within_halves(none, first), zip_within_halves(none, second)];
        for (part, pairs) in self.0.iter_mut().zip(words.as_flattened()) {
            *part += pairs.bitcast::<Counts<S>>().pairwise_dot_product(weights);
        }
    }

    /// In the order of the slots.
    #[inline(always)]
    fn parts(self) -> [i32x8<S>; 4] {
        let [a, b, c, d] = self.0;
        [a >> 8, b >> 8, c >> 8, d >> 8]
    }
}

#[inline(always)]
fn zip_within_halves<S: Simd>(a: ByteLanes<S>, b: ByteLanes<S>) -> [ByteLanes<S>; 2] {
    let (a, b) = (a.split(), b.split());
    [a.0.zip_low(b.0).combine(a.1.zip_low(b.1)), a.0.zip_high(b.0).combine(a.1.zip_high(b.1))]
}
