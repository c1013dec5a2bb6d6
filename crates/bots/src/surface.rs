//! Scores straight drops by what they change: one column of the board a lane.
//!
//! A drop that fills no row changes only the columns that it lands on, and how those stand to their
//! neighbours. So each column is measured once, and a drop's score is the board's worth plus a few
//! differences. The features are those of [`Evaluator`](crate::evaluate::Evaluator), which scores
//! the drops that do fill a row.

use bottomwell_core::{Board, Piece};
use fearless_simd::{Simd, prelude::*, u32x16};

use crate::{
    Weights,
    evaluate::{BIAS, DANGER_ROWS, MIDDLE},
    field::WALLS,
    outlook::{Outlook, Position},
    shapes::{DROP_SLOTS, SHAPES, Shape, distinct},
};

/// The height of a wall, and of a row that nothing reaches.
const TALL: u32 = 32;
/// A table has this many entries of wall to the left of the board, and enough to the right.
const LEFT: usize = 2;

/// One number for each column, which can be read from any of them on.
#[derive(Clone, Copy)]
struct Table([u32; 24]);

impl Table {
    #[inline(always)]
    fn new<S: Simd>(columns: u32x16<S>, wall: u32) -> Self {
        let mut table = [wall; 24];
        columns.store_slice(&mut table[LEFT..LEFT + 16]);
        Self(table)
    }

    /// `value` for the columns from `first` up to `end`, and 0 elsewhere.
    const fn span(first: usize, end: usize, value: u32) -> Self {
        let (mut table, mut x) = ([0; 24], first);
        while x < end {
            table[LEFT + x] = value;
            x += 1;
        }
        Self(table)
    }

    #[inline(always)]
    fn whole<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::from_slice(simd, &self.0[LEFT..LEFT + 16])
    }
}

/// The columns that have one of the board to their left.
static HAS_LEFT: Table = Table::span(1, Board::WIDTH, !0);
static EXTRA_HEIGHT: Table = Table::span(MIDDLE.0.start, MIDDLE.0.end, MIDDLE.1);

/// Every straight drop of one piece, orientation by orientation and from left to right.
#[repr(align(64))]
pub(crate) struct Drops {
    /// 0 for one that does not fit, or is `unscored`.
    pub(crate) scores: [u32; DROP_SLOTS],
    pub(crate) rows: [u32; DROP_SLOTS],
    /// A bit for each that needs the full evaluation.
    pub(crate) unscored: u64,
}

/// A position, measured.
pub(crate) struct Surface<'a, S: Simd> {
    simd: S,
    weights: &'a Weights,
    ceiling: u32,
    /// Its score, but for danger, ready rows and rows with holes, which are not sums over columns.
    score: u32,
    top: u32,
    holed_rows: u32,
    /// For 0 to 5: the rows with just that many empty cells.
    lacking: [u32; 6],
    called_for: u32,
    columns: Table,
    heights: Table,
    /// The cells over each column's top.
    sky: Table,
    /// A piece that lands higher than this leaves a hole above the ground.
    holes_from: Table,
    /// The worth of the cells over its highest hole, and of as many holes as it is high.
    depth_worth: Table,
    height_worth: Table,
    /// A piece that lands this high or higher covers a hole of the top row of ground.
    covers_from: Table,
    twice_wells: Table,
    /// Against the column to the left.
    bumps: Table,
}

impl<'a, S: Simd> Surface<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, outlook: &'a Outlook<'a>, from: &Position, quiet: i32) -> Self {
        let w = outlook.weights;
        let zero = u32x16::splat(simd, 0);
        let columns = from.field.vector(simd);
        let ground_rows = from.ground.count_ones();
        let ground = !u32::MAX.unbounded_shr(ground_rows);

        let under_top = columns | (zero - columns);
        let heights = under_top.count_ones();
        let gaps = under_top & !columns;
        let stack_gaps = gaps & !ground;
        let over_gap = stack_gaps.simd_eq(zero).select(zero, (stack_gaps & (zero - stack_gaps)) - 1);
        let depth_worth = (columns & over_gap).count_ones() * w.hole_depth as u32;
        let height_worth = heights * w.holes as u32;
        let is_open = (!columns & (ground & ground.wrapping_neg())).simd_ne(zero);
        let (left, right) = (heights.rotate_elements_right::<1>(), heights.rotate_elements_left::<1>());
        let depth = left.min(right).max(heights) - heights;
        let twice_wells = depth * (depth + 1);
        let bumps = (left.max(heights) - left.min(heights)) & HAS_LEFT.whole(simd);

        let row_changes = columns ^ columns.rotate_elements_right::<1>();
        let column_changes = columns ^ (columns >> 1 | 1u32 << 31);
        // The lanes of wall add nothing, but for the first one's changes along the rows.
        let worth = row_changes.count_ones() * w.row_transitions as u32
            + column_changes.count_ones() * w.column_transitions as u32
            + gaps.count_ones() * w.holes as u32
            + (twice_wells >> 1) * w.wells as u32
            + depth_worth
            + bumps * w.bumpiness as u32
            + is_open.select(columns & !ground, zero).count_ones() * w.cover as u32;
        let tall = u32x16::splat(simd, TALL);
        Self {
            simd,
            weights: w,
            ceiling: from.ceiling.into(),
            score: worth.reduce_sum().wrapping_add(BIAS).wrapping_add_signed(from.gain + quiet),
            top: if w.danger == 0 {
                0
            } else {
                ((heights + EXTRA_HEIGHT.whole(simd)) & !WALLS.vector(simd)).reduce_max()
            },
            holed_rows: gaps.to_array().into_iter().fold(0, |all, gaps| all | gaps),
            lacking: rows_lacking(from.field.columns()),
            called_for: outlook.called_for_at(from).into(),
            columns: Table::new(columns, !0),
            heights: Table::new(heights, TALL),
            sky: Table::new(!under_top, 0),
            holes_from: Table::new(heights.max(u32x16::splat(simd, ground_rows)), TALL),
            depth_worth: Table::new(depth_worth, 0),
            height_worth: Table::new(height_worth, 0),
            covers_from: Table::new(is_open.select(u32x16::splat(simd, ground_rows), tall), TALL),
            twice_wells: Table::new(twice_wells, 0),
            bumps: Table::new(bumps, 0),
        }
    }

    #[inline(always)]
    pub(crate) fn drops(&self, piece: Piece, drops: &mut Drops) {
        match piece {
            Piece::I => self.drops_of::<0>(drops),
            Piece::O => self.drops_of::<1>(drops),
            Piece::T => self.drops_of::<2>(drops),
            Piece::S => self.drops_of::<3>(drops),
            Piece::Z => self.drops_of::<4>(drops),
            Piece::J => self.drops_of::<5>(drops),
            Piece::L => self.drops_of::<6>(drops),
        }
    }

    // One copy for each piece, in which its shapes are constants.
    #[inline(never)]
    fn drops_of<const P: usize>(&self, drops: &mut Drops) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                drops.unscored = 0;
                let mut slot = self.add_drops(const { SHAPES[P][0] }, 0, drops);
                if distinct(Piece::ALL[P]) > 1 {
                    slot = self.add_drops(const { SHAPES[P][1] }, slot, drops);
                }
                if distinct(Piece::ALL[P]) > 2 {
                    slot = self.add_drops(const { SHAPES[P][2] }, slot, drops);
                    self.add_drops(const { SHAPES[P][3] }, slot, drops);
                }
            },
        );
    }

    /// Writes one shape's drops from a slot on, and gives the next slot. The lanes past its last column
    /// meet the wall, so they score 0 until the next shape overwrites them.
    #[inline(always)]
    fn add_drops(&self, shape: Shape, slot: usize, drops: &mut Drops) -> usize {
        let count = Board::WIDTH + 1 - usize::from(shape.width);
        let mut x = 0;
        while x < count {
            let lanes = Lanes { surface: self, shape, x };
            let y = lanes.landing_rows();
            let (scores, unscored) = lanes.scores(y);
            scores.store_slice(&mut drops.scores[slot + x..][..S::u32s::LEN]);
            y.store_slice(&mut drops.rows[slot + x..][..S::u32s::LEN]);
            drops.unscored |= unscored << (slot + x);
            x += S::u32s::LEN;
        }
        slot + count
    }
}

#[inline(always)]
fn rows_lacking(columns: &[u32]) -> [u32; 6] {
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

/// One shape, with its left edge in each of some columns from `x` on.
struct Lanes<'s, S: Simd> {
    surface: &'s Surface<'s, S>,
    shape: Shape,
    x: usize,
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

impl<S: Simd> Lanes<'_, S> {
    /// A table's entries for the column so far to the right of the shape's left edge.
    #[inline(always)]
    fn at(&self, table: &Table, dx: isize) -> S::u32s {
        let start = (LEFT + self.x).wrapping_add_signed(dx);
        S::u32s::from_slice(self.surface.simd, &table.0[start..start + S::u32s::LEN])
    }

    #[inline(always)]
    fn splat(&self, value: u32) -> S::u32s {
        S::u32s::splat(self.surface.simd, value)
    }

    #[inline(always)]
    fn width(&self) -> isize {
        self.shape.width.into()
    }

    #[inline(always)]
    fn landing_rows(&self) -> S::u32s {
        let mut y = self.splat(0);
        each!(i in [0, 1, 2, 3] if i < self.width() => {
            y = small::max::<S>(y, self.at(&self.surface.heights, i) - self.shape.bottom(i as usize));
        });
        y
    }

    /// The scores, and a bit for each lane that needs the full evaluation.
    #[inline(always)]
    fn scores(&self, y: S::u32s) -> (S::u32s, u64) {
        let (surface, zero) = (self.surface, self.splat(0));
        let (w, height) = (surface.weights, u32::from(self.shape.height));
        let lowest_row = self.splat(1 << 31) >> (y & 31);
        let (of_columns, holed_rows) = self.columns(y, lowest_row);

        // Products wrap, which is the same as signed arithmetic. Each row higher is a hole more in each column.
        let each_row = (2 * w.landing_height + self.width() as i32 * w.holes) as u32;
        let mut score = y * each_row
            + surface.score.wrapping_add_signed(height as i32 * w.landing_height)
            + self.row_transitions(lowest_row)
            + of_columns
            + holed_rows.count_ones() * w.rows_with_holes as u32
            + self.wells(y) * w.wells as u32;
        if w.bumpiness != 0 {
            score += self.bumpiness(y) * w.bumpiness as u32;
        }
        if w.danger != 0 {
            let danger = self.danger(y);
            score += small::product::<S>(danger, danger) * w.danger as u32;
        }
        if w.ready_rows != 0 || surface.called_for > 0 {
            let ready =
                ((self.rows_left_lacking(1, lowest_row) | surface.lacking[1]) & !holed_rows).count_ones();
            score += small::min::<S>(ready, self.splat(4)) * w.ready_rows as u32
                + small::min::<S>(ready, self.splat(surface.called_for)) * w.wall_rows as u32;
        }

        // The top row of the tallest board has no row over it, which the differences take for granted.
        let always = if surface.ceiling == TALL { !0 } else { surface.lacking[0] };
        let is_plain = (self.rows_left_lacking(0, lowest_row) | always).simd_eq(zero);
        let fits = small::is_less::<S>(y + height, self.splat(surface.ceiling + 1));
        ((fits & is_plain).select(score, zero), (fits & !is_plain).to_bitmask())
    }

    /// So many times a weight, in every lane.
    #[inline(always)]
    fn times(&self, count: u32, weight: i32) -> S::u32s {
        self.splat(count.wrapping_mul(weight as u32))
    }

    /// Each end of each of its rows makes a transition, or takes one away. This is their worth.
    #[inline(always)]
    fn row_transitions(&self, lowest_row: S::u32s) -> S::u32s {
        let (surface, zero) = (self.surface, self.splat(0));
        let two = self.times(2, surface.weights.row_transitions);
        let mut worth = self.times(2 * u32::from(self.shape.height), -surface.weights.row_transitions);
        each!(row in [0, 1, 2, 3] if row < self.shape.height.into() => {
            let (first, last) = self.shape.ends(row as u32);
            for beside in [first - 1, last + 1] {
                let is_empty = (self.at(&surface.columns, beside) & (lowest_row >> row as u32)).simd_eq(zero);
                worth += is_empty.select(two, zero);
            }
        });
        worth
    }

    /// The worth of what changes within its own columns, and the rows that then have holes.
    #[inline(always)]
    fn columns(&self, y: S::u32s, lowest_row: S::u32s) -> (S::u32s, S::u32s) {
        let (surface, shape, zero) = (self.surface, &self.shape, self.splat(0));
        let w = surface.weights;
        let mut worth = zero;
        let mut holed_rows = self.splat(surface.holed_rows);
        each!(i in [0, 1, 2, 3] if i < self.width() => {
            let (cells, rise) = (shape.columns[i as usize].count_ones(), shape.bottom(i as usize));
            let bottom = y + rise;
            let old_depth = self.at(&surface.depth_worth, i);
            let own_depth = self.times(cells, w.hole_depth);
            let kept_depth = old_depth.simd_eq(zero).select(zero, own_depth);
            let is_clear = small::is_less::<S>(bottom, self.at(&surface.covers_from, i));
            worth += is_clear.select(zero, self.times(cells, w.cover));
            worth += self.times(rise, w.holes) - self.at(&surface.height_worth, i);
            if shape.width == 1 {
                worth += kept_depth;
            } else {
                let touches = bottom.simd_eq(self.at(&surface.heights, i));
                let leaves_hole = small::is_less::<S>(self.at(&surface.holes_from, i), bottom);
                worth += touches.select(zero, self.times(2, w.column_transitions));
                worth += leaves_hole.select(own_depth - old_depth, kept_depth);
                holed_rows |= (zero - (lowest_row >> rise << 1)) & self.at(&surface.sky, i);
            }
        });
        (worth, holed_rows)
    }

    /// The height of a column, which may be beside the shape, once that has landed.
    #[inline(always)]
    fn height(&self, y: S::u32s, dx: isize) -> S::u32s {
        if (0..self.width()).contains(&dx) {
            y + self.shape.top(dx as usize)
        } else {
            self.at(&self.surface.heights, dx)
        }
    }

    #[inline(always)]
    fn wells(&self, y: S::u32s) -> S::u32s {
        let mut twice = self.splat(0);
        each!(i in [-1, 0, 1, 2, 3, 4] if i <= self.width() => {
            if !self.shape.is_no_well(i) {
                let height = self.height(y, i);
                let rim = small::min::<S>(self.height(y, i - 1), self.height(y, i + 1));
                let depth = small::max::<S>(rim, height) - height;
                twice += small::product::<S>(depth, depth + 1);
            }
            twice -= self.at(&self.surface.twice_wells, i);
        });
        (twice.bitcast::<S::i32s>() >> 1).bitcast()
    }

    #[inline(always)]
    fn bumpiness(&self, y: S::u32s) -> S::u32s {
        let mut change = self.splat(0);
        each!(i in [0, 1, 2, 3, 4] if i <= self.width() => {
            let bump = if 0 < i && i < self.width() {
                self.splat(self.shape.top(i as usize - 1).abs_diff(self.shape.top(i as usize)))
            } else {
                let (left, right) = (self.height(y, i - 1), self.height(y, i));
                (small::max::<S>(left, right) - small::min::<S>(left, right)) & self.at(&HAS_LEFT, i)
            };
            change += bump - self.at(&self.surface.bumps, i);
        });
        change
    }

    #[inline(always)]
    fn danger(&self, y: S::u32s) -> S::u32s {
        let mut top = self.splat(self.surface.top);
        each!(i in [0, 1, 2, 3] if i < self.width() => {
            top = small::max::<S>(top, self.height(y, i) + self.at(&EXTRA_HEIGHT, i));
        });
        let ceiling = self.splat(self.surface.ceiling);
        small::max::<S>(top + DANGER_ROWS, ceiling) - ceiling
    }

    /// Those of the shape's rows that it leaves with so many empty cells.
    #[inline(always)]
    fn rows_left_lacking(&self, cells: usize, lowest_row: S::u32s) -> S::u32s {
        let mut rows = self.splat(0);
        each!(row in [0, 1, 2, 3] if row < self.shape.height.into() => {
            let (first, last) = self.shape.ends(row as u32);
            rows |= (lowest_row >> row as u32) & self.surface.lacking[cells + (last - first) as usize + 1];
        });
        rows
    }
}

/// Arithmetic on numbers that fit in 16 bits with their sign, for which every level has one instruction.
mod small {
    use fearless_simd::{Simd, prelude::*};

    #[inline(always)]
    pub(super) fn min<S: Simd>(a: S::u32s, b: S::u32s) -> S::u32s {
        a.bitcast::<S::i16s>().min(b.bitcast::<S::i16s>()).bitcast()
    }

    /// At least one of them must not be negative.
    #[inline(always)]
    pub(super) fn max<S: Simd>(a: S::u32s, b: S::u32s) -> S::u32s {
        a.bitcast::<S::i16s>().max(b.bitcast::<S::i16s>()).bitcast()
    }

    #[inline(always)]
    pub(super) fn product<S: Simd>(a: S::u32s, b: S::u32s) -> S::u32s {
        (a.bitcast::<S::i16s>() * b.bitcast::<S::i16s>()).bitcast()
    }

    #[inline(always)]
    pub(super) fn is_less<S: Simd>(a: S::u32s, b: S::u32s) -> S::mask32s {
        a.bitcast::<S::i32s>().simd_lt(b.bitcast::<S::i32s>())
    }
}
