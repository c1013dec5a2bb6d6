//! Scores straight drops by what they change: one shape at a time, and one column of the board a lane.
//!
//! A drop that fills no row changes only the columns that it lands on, and how those stand to their
//! neighbours. So its score is the [`Surface`]'s plus a few differences, in the features of
//! [`evaluate`](crate::evaluate).

use bottomwell_core::{Board, Piece};
use fearless_simd::{Simd, i32x8, mask16x16, prelude::*, u16x16};

use crate::{
    evaluate::{Counts, EXTRA_HEIGHT, HAS_LEFT},
    shapes::{DROP_SLOTS, SHAPES, Shape, distinct},
    surface::{Surface, Table},
};

/// Every straight drop of one piece, orientation by orientation and from left to right.
#[derive(Clone, Debug)]
#[repr(C, align(32))]
pub(crate) struct Drops {
    /// 0 in a slot that holds no move.
    pub(crate) scores: [u32; DROP_SLOTS],
    /// Where each lands, with room for a whole vector after the first of the last orientation.
    pub(crate) rows: [i16; DROP_SLOTS + 8],
}

impl Drops {
    pub(crate) const NONE: Self = Self { scores: [0; DROP_SLOTS], rows: [0; DROP_SLOTS + 8] };

    /// Scores a piece's drops. Gives a bit for each whose score is of no use, as it fills a row or comes
    /// too high.
    #[inline(always)]
    pub(crate) fn score<S: Simd>(&mut self, surface: &Surface<S>, piece: Piece) -> u64 {
        match piece {
            Piece::I => self.score_piece::<S, 0>(surface),
            Piece::O => self.score_piece::<S, 1>(surface),
            Piece::T => self.score_piece::<S, 2>(surface),
            Piece::S => self.score_piece::<S, 3>(surface),
            Piece::Z => self.score_piece::<S, 4>(surface),
            Piece::J => self.score_piece::<S, 5>(surface),
            Piece::L => self.score_piece::<S, 6>(surface),
        }
    }

    // One copy for each piece, in which its shapes are constants.
    #[inline(never)]
    fn score_piece<S: Simd, const P: usize>(&mut self, surface: &Surface<S>) -> u64 {
        surface.simd.vectorize(
            #[inline(always)]
            move || {
                let mut slot = 0;
                let mut unscored = self.score_shape(surface, const { SHAPES[P][0] }, &mut slot);
                if distinct(Piece::ALL[P]) > 1 {
                    unscored |= self.score_shape(surface, const { SHAPES[P][1] }, &mut slot);
                }
                if distinct(Piece::ALL[P]) > 2 {
                    unscored |= self.score_shape(surface, const { SHAPES[P][2] }, &mut slot);
                    unscored |= self.score_shape(surface, const { SHAPES[P][3] }, &mut slot);
                }
                unscored
            },
        )
    }

    /// Writes one shape's drops from a slot on, and moves that past them.
    #[inline(always)]
    fn score_shape<S: Simd>(&mut self, surface: &Surface<S>, shape: Shape, slot: &mut usize) -> u64 {
        let count = Board::WIDTH + 1 - usize::from(shape.width);
        let first = std::mem::replace(slot, *slot + count);
        let landed = Landed::new(surface, shape);
        let [left, right] = landed.scores();
        self.scores[first..first + 8].copy_from_slice(left.cast_unsigned().as_slice());
        for x in 8..count {
            self.scores[first + x] = right[x - 8] as u32;
        }
        landed.y.store_slice(&mut self.rows[first..first + 16]);
        (!landed.is_plain().to_bitmask() & ((1 << count) - 1)) << first
    }
}

/// One shape, dropped with its left edge in each column.
struct Landed<'s, S: Simd> {
    surface: &'s Surface<S>,
    shape: Shape,
    /// Its lowest row: as a number, and as the set of all rows from there up.
    y: Counts<S>,
    from_y: u16x16<S>,
}

/// Runs a block for each of the first few numbers that a condition allows. Unlike a loop it is sure to
/// be unrolled, so that all it reads of a shape is a constant.
macro_rules! each {
    ($i:ident in [$($value:literal),*] if $condition:expr => $block:block) => {
        $({
            let $i: isize = $value;
            if $condition $block
        })*
    };
}

impl<'s, S: Simd> Landed<'s, S> {
    #[inline(always)]
    fn new(surface: &'s Surface<S>, shape: Shape) -> Self {
        let simd = surface.simd;
        let (mut y, mut blocked) = (Counts::splat(simd, i16::MIN), Counts::splat(simd, 0));
        each!(i in [0, 1, 2, 3] if i < shape.width.into() => {
            y = y.max(surface.heights.at(simd, i) - shape.bottom(i));
            blocked |= surface.under_top.at(simd, i) << shape.bottom(i) as u32;
        });
        Self { surface, shape, y, from_y: (!blocked).bitcast() }
    }

    /// A table's entries for the column so far to the right of the shape's left edge.
    #[inline(always)]
    fn at(&self, table: &Table, dx: isize) -> Counts<S> {
        table.at(self.surface.simd, dx)
    }

    #[inline(always)]
    fn splat(&self, value: i16) -> Counts<S> {
        Counts::splat(self.surface.simd, value)
    }

    /// A number where a condition holds, and 0 elsewhere.
    #[inline(always)]
    fn only(&self, condition: mask16x16<S>, value: Counts<S>) -> Counts<S> {
        condition.to_vector() & value
    }

    #[inline(always)]
    fn width(&self) -> isize {
        self.shape.width.into()
    }

    /// One of the shape's rows, as a set.
    #[inline(always)]
    fn row(&self, row: isize) -> u16x16<S> {
        (self.from_y ^ (self.from_y >> 1)) >> row as u32
    }

    #[inline(always)]
    fn is_plain(&self) -> mask16x16<S> {
        let is_too_high = (self.y + i16::from(self.shape.height)).simd_gt(self.surface.plain_up_to);
        self.rows_left_lacking(0).simd_eq(0) & !is_too_high
    }

    /// The scores of the first eight lanes, and of the rest.
    #[inline(always)]
    fn scores(&self) -> [i32x8<S>; 2] {
        let (surface, w) = (self.surface, &self.surface.weights);
        let unholed = self.unholed_rows();
        let ready = ((self.rows_left_lacking(1) | surface.lacking[1]) & unholed).count_ones().cast_signed();
        let danger = self.danger();
        let mut sum = Sum::new(surface.simd, surface.score as i32);
        sum.add(self.y + self.y + i16::from(self.shape.height), self.holes(), w[0]);
        sum.add(self.pairs_of_row_transitions(), self.columns_left_hanging(), w[1]);
        sum.add(self.hole_depth(), (unholed ^ surface.unholed_rows).count_ones().cast_signed(), w[2]);
        sum.add(self.wells(), self.bumpiness(), w[3]);
        sum.add(self.cover(), danger * danger, w[4]);
        sum.add(ready.min(4), ready.min(surface.called_for), w[5]);
        sum.lanes()
    }

    /// The row of its lowest cell in one of its columns.
    #[inline(always)]
    fn bottom(&self, i: isize) -> Counts<S> {
        self.y + self.shape.bottom(i)
    }

    /// The height of a column, which may be beside the shape.
    #[inline(always)]
    fn height(&self, dx: isize) -> Counts<S> {
        if (0..self.width()).contains(&dx) {
            self.y + self.shape.top(dx)
        } else {
            self.at(&self.surface.heights, dx)
        }
    }

    #[inline(always)]
    fn holes(&self) -> Counts<S> {
        let mut holes = self.splat(0);
        each!(i in [0, 1, 2, 3] if i < self.width() => {
            holes += self.bottom(i) - self.at(&self.surface.heights, i);
        });
        holes
    }

    /// Each has two more transitions.
    #[inline(always)]
    fn columns_left_hanging(&self) -> Counts<S> {
        let mut hanging = self.splat(self.shape.width.into());
        each!(i in [0, 1, 2, 3] if i < self.width() => {
            hanging += self.bottom(i).simd_eq(self.at(&self.surface.heights, i)).to_vector();
        });
        hanging
    }

    /// Each end of each of its rows makes a transition, or takes one away.
    #[inline(always)]
    fn pairs_of_row_transitions(&self) -> Counts<S> {
        let mut pairs = self.splat(-i16::from(self.shape.height));
        each!(row in [0, 1, 2, 3] if row < self.shape.height.into() => {
            let (first, last) = self.shape.ends(row as u32);
            for beside in [first - 1, last + 1] {
                let cell = self.at(&self.surface.columns, beside) & self.row(row).cast_signed();
                pairs -= cell.simd_eq(0).to_vector();
            }
        });
        pairs
    }

    /// Its cells count where they lie over a hole. Over a new one, those below no longer do.
    #[inline(always)]
    fn hole_depth(&self) -> Counts<S> {
        let mut change = self.splat(0);
        each!(i in [0, 1, 2, 3] if i < self.width() => {
            let before = self.at(&self.surface.hole_depths, i);
            let leaves_hole = self.bottom(i).simd_gt(self.at(&self.surface.holes_over, i));
            change += self.only(leaves_hole | before.simd_gt(0), self.splat(self.shape.cells_in(i)));
            change -= self.only(leaves_hole, before);
        });
        change
    }

    #[inline(always)]
    fn cover(&self) -> Counts<S> {
        let mut cover = self.splat(0);
        each!(i in [0, 1, 2, 3] if i < self.width() => {
            let covers = self.bottom(i).simd_gt(self.at(&self.surface.covers_over, i));
            cover += self.only(covers, self.splat(self.shape.cells_in(i)));
        });
        cover
    }

    #[inline(always)]
    fn unholed_rows(&self) -> u16x16<S> {
        let mut rows = u16x16::splat(self.surface.simd, self.surface.unholed_rows);
        each!(i in [0, 1, 2, 3] if i < self.width() => {
            let under_top = self.at(&self.surface.under_top, i).cast_unsigned();
            rows &= under_top | self.from_y >> self.shape.bottom(i) as u32;
        });
        rows
    }

    #[inline(always)]
    fn wells(&self) -> Counts<S> {
        let mut twice = self.splat(0);
        each!(i in [-1, 0, 1, 2, 3, 4] if i <= self.width() => {
            if !self.shape.is_no_well(i) {
                let (rim, height) = (self.height(i - 1).min(self.height(i + 1)), self.height(i));
                let depth = rim.max(height) - height;
                twice += depth * (depth + 1);
            }
            twice -= self.at(&self.surface.twice_wells, i);
        });
        twice >> 1
    }

    #[inline(always)]
    fn bumpiness(&self) -> Counts<S> {
        let mut change = self.splat(0);
        each!(i in [0, 1, 2, 3, 4] if i <= self.width() => {
            let bump = if 0 < i && i < self.width() {
                self.splat((self.shape.top(i - 1) - self.shape.top(i)).abs())
            } else {
                (self.height(i - 1) - self.height(i)).abs() & self.at(&const { Table::new(HAS_LEFT, 0) }, i)
            };
            change += bump - self.at(&self.surface.bumps, i);
        });
        change
    }

    #[inline(always)]
    fn danger(&self) -> Counts<S> {
        let mut over_y = self.splat(0);
        each!(i in [0, 1, 2, 3] if i < self.width() => {
            over_y = over_y.max(self.at(&const { Table::new(EXTRA_HEIGHT, 0) }, i) + self.shape.top(i));
        });
        (self.y + over_y - self.surface.safe_height).max(self.surface.danger)
    }

    /// Those of the shape's rows that it leaves with `cells` empty.
    #[inline(always)]
    fn rows_left_lacking(&self, cells: usize) -> u16x16<S> {
        let mut rows = u16x16::splat(self.surface.simd, 0);
        each!(row in [0, 1, 2, 3] if row < self.shape.height.into() => {
            let (first, last) = self.shape.ends(row as u32);
            rows |= self.row(row) & self.surface.lacking[cells + (last - first) as usize + 1];
        });
        rows
    }
}

/// A sum of counts times weights, in 32 bits. Processors multiply and add two of them at once, and pair
/// them up quickest within each half of a vector. So one part has lanes 0 to 3 and 8 to 11, and the
/// other the rest.
struct Sum<S: Simd>([i32x8<S>; 2]);

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn new(simd: S, start: i32) -> Self {
        Self([i32x8::splat(simd, start); 2])
    }

    #[inline(always)]
    fn add(&mut self, a: Counts<S>, b: Counts<S>, weights: Counts<S>) {
        let (a, b) = (a.split(), b.split());
        self.0[0] += a.0.zip_low(b.0).combine(a.1.zip_low(b.1)).pairwise_dot_product(weights);
        self.0[1] += a.0.zip_high(b.0).combine(a.1.zip_high(b.1)).pairwise_dot_product(weights);
    }

    #[inline(always)]
    fn lanes(self) -> [i32x8<S>; 2] {
        let (low, high) = (self.0[0].split(), self.0[1].split());
        [low.0.combine(high.0), low.1.combine(high.1)]
    }
}
