//! A position, measured once so that [straight drops](crate::drops) can be scored by what they change.

use bottomwell_core::Board;
use fearless_simd::{Simd, i8x32, prelude::*, u8x32, u32x8, u64x4};

use crate::{
    Weights,
    columns::{Columns, Counts, Low},
    evaluate::{BIAS, DANGER_ROWS, TALL, span},
    trials::Trials,
};

/// A number for each drop of a pass.
pub(crate) type ByteLanes<S> = i8x32<S>;

/// The rows of a surface, from the top of its lowest column up. Heights are counted from there too.
const ROWS: i16 = 15;
/// The height of the lanes of wall. They are further from every column than any two columns are apart.
pub(crate) const WALL: i8 = 64;
/// This is added to the empty cells of a row that has a hole, so that no drop seems to fill it or make it ready.
const HOLED: i8 = 16;
/// This is taken off the square of the danger, so that it fits a byte.
pub(crate) const DANGER_OFFSET: i16 = 128;

/// Sixteen numbers, one for each column or each row, in each half of a vector.
#[derive(Clone, Copy)]
pub(crate) struct Table<S: Simd>(pub(crate) ByteLanes<S>);

impl<S: Simd> Table<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, entries: [i8; 16]) -> Self {
        Self(ByteLanes::from_slice(simd, [entries; 2].as_flattened()))
    }

    #[inline(always)]
    fn of_columns(counts: Counts<S>) -> Self {
        Self(counts.saturating_narrow(counts))
    }

    /// The entry for each index. One that is not from 0 to 15 gives a number of no use.
    #[inline(always)]
    pub(crate) fn at(self, indices: ByteLanes<S>) -> ByteLanes<S> {
        self.0.swizzle_dyn_within_blocks(indices.bitcast::<u8x32<S>>())
    }

    /// Each entry of the column so far to the right, going round.
    #[inline(always)]
    pub(crate) fn further<const BY: usize>(self) -> ByteLanes<S> {
        self.0.slide_within_blocks::<BY>(self.0)
    }
}

pub(crate) struct Surface<S: Simd> {
    pub(crate) simd: S,
    /// The weights of a drop's features, two by two as `drops` adds them up.
    pub(crate) weights: [Counts<S>; 6],
    /// The part of the score that is the same for every drop.
    pub(crate) score: u32,
    /// The height of its lowest column.
    pub(crate) floor: i8,
    /// The highest that the top of a drop may come, if its differences are to tell the whole story.
    pub(crate) plain_up_to: i8,
    pub(crate) ground_height: i8,
    /// The height above which danger begins, and by how much the board is already over it.
    pub(crate) safe_height: i8,
    pub(crate) danger: i8,
    pub(crate) called_for: i8,

    pub(crate) heights: Table<S>,
    /// For each column: a piece that lands higher than this covers a hole of the top row of ground.
    pub(crate) covers_over: Table<S>,
    pub(crate) hole_depths: Table<S>,
    pub(crate) wells: Table<S>,
    pub(crate) bumps: Table<S>,

    /// For each row: its cells in columns 0 to 7, and in columns 2 to 9, as bits.
    pub(crate) cells: [Table<S>; 2],
    /// For each row: its empty cells, and [`HOLED`] if it has a hole.
    pub(crate) lacking: Table<S>,
    /// For each row: how many under it have no hole, and 16 times how many are ready.
    pub(crate) sound_under: Table<S>,
}

impl<S: Simd> Surface<S> {
    #[inline(always)]
    pub(crate) fn new(trials: &Trials<'_, S>) -> Self {
        let (simd, outlook, from, w) = (trials.simd, trials.outlook, trials.from, trials.outlook.weights);
        let board = trials.measures();
        let (floor, top, ceiling) = (board.heights.reduce_min(), board.top(), i16::from(from.ceiling));
        let ground_height = from.ground.count_ones() as i16 - floor;
        let danger = (top + DANGER_ROWS - ceiling).max(0);
        // The differences take for granted that all of the surface is in view, and that there is a row over the piece.
        let is_plain = top <= floor + ROWS && danger < 16;
        let plain_up_to = if is_plain { ceiling.min(floor + ROWS).min(TALL - 1) - floor } else { 0 };

        let walls = Counts::load_array(simd, const { span(Board::WIDTH, 16, WALL as i16) });
        let never = Counts::splat(simd, WALL.into());
        let cells = rows_of(Low::of_tall(from.field.vector(simd) << floor.min(31) as u32));
        let lacking = lacking(cells, board.holed_rows.unbounded_shl(floor as u32));
        let shared = 2 * i32::from(floor) * w.landing_height + i32::from(DANGER_OFFSET) * w.danger;
        Self {
            simd,
            weights: weight_pairs(simd, w),
            score: BIAS
                .wrapping_add_signed(trials.quiet.gain)
                .wrapping_add_signed(board.worth_of_cells(w) + shared),
            floor: floor as i8,
            plain_up_to: plain_up_to as i8,
            ground_height: ground_height as i8,
            safe_height: (ceiling - DANGER_ROWS - floor) as i8,
            danger: danger as i8,
            called_for: outlook.called_for_at(from) as i8,
            heights: Table::of_columns((board.heights - floor).max(walls)),
            covers_over: Table::of_columns(
                board.is_open.simd_eq(0).select(never, Counts::splat(simd, ground_height - 1)),
            ),
            hole_depths: Table::of_columns(board.hole_depths),
            wells: Table::of_columns(board.wells()),
            bumps: Table::of_columns(board.bumps()),
            cells,
            lacking,
            sound_under: sound_under(lacking),
        }
    }
}

/// Turns sixteen rows of columns into rows of cells.
#[inline(always)]
fn rows_of<S: Simd>(columns: Low<S>) -> [Table<S>; 2] {
    let simd = columns.simd;
    let eights = columns.split().0.combine(columns.rotate_elements_left::<2>().split().0);
    let mut cells = [ByteLanes::splat(simd, 0); 8];
    for (x, cells) in (0..).zip(&mut cells) {
        *cells = has_row(eights, x) & 1 << x;
    }
    let [a, b, c, d, e, f, g, h] = cells;
    let (left, right) = ((a | b | (c | d)) | (e | f | (g | h))).split();
    [Table(ByteLanes::block_splat(left)), Table(ByteLanes::block_splat(right))]
}

/// For each row, in each half of a vector: -1 if the column in lane `x` of that half has it.
#[inline(always)]
fn has_row<S: Simd>(columns: Low<S>, x: i8) -> ByteLanes<S> {
    let byte_of_row = Table::new(columns.simd, [1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0]).0 + 2 * x;
    let bit_of_row: ByteLanes<S> = u64x4::splat(columns.simd, 0x0102_0408_1020_4080).bitcast();
    (Table(columns.bitcast()).at(byte_of_row) & bit_of_row).simd_eq(bit_of_row).to_vector()
}

#[inline(always)]
fn lacking<S: Simd>([left, right]: [Table<S>; 2], holed_rows: u32) -> Table<S> {
    let simd = left.0.simd;
    let filled = left.0.count_ones() + (right.0 & 0b1100_0000_u8 as i8).count_ones();
    let is_holed = has_row(Low::of_rows(simd, holed_rows), 0);
    Table((ByteLanes::splat(simd, Board::WIDTH as i8) | is_holed & HOLED) - filled)
}

#[inline(always)]
fn sound_under<S: Simd>(Table(lacking): Table<S>) -> Table<S> {
    let none = ByteLanes::splat(lacking.simd, 0);
    let each = lacking.simd_lt(HOLED).to_vector() & 1 | lacking.simd_eq(1).to_vector() & 16;
    let mut under = none.slide_within_blocks::<15>(each);
    under += none.slide_within_blocks::<15>(under);
    under += none.slide_within_blocks::<14>(under);
    under += none.slide_within_blocks::<12>(under);
    Table(under + none.slide_within_blocks::<8>(under))
}

#[inline(always)]
fn weight_pairs<S: Simd>(simd: S, w: &Weights) -> [Counts<S>; 6] {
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
