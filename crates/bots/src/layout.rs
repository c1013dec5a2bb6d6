//! The straight drops of two pieces, laid out with a byte lane for each, so that one pass can score 32 of any shapes.

use std::sync::LazyLock;

use bottomwell_core::{Board, Orientation, Piece};

use crate::{
    evaluate::EXTRA_HEIGHT,
    shapes::{Spot, distinct},
};

/// The drops that one pass scores.
pub(crate) const LANES: usize = 32;
/// The most drops that two pieces have, and the passes that they take.
pub(crate) const MAX_DROPS: usize = 68;
pub(crate) const MAX_PASSES: usize = MAX_DROPS.div_ceil(LANES);

/// A number for each drop of a pass.
pub(crate) type Each = [i8; LANES];

/// Stands for a column or a row that a shape does not have: it is too far off to touch anything.
const FAR: i8 = 100;

/// The drops of the piece that was dealt and of the one that hold gives. Each has a slot, and of two that score alike
/// the one in the earlier slot is played.
pub(crate) struct Layout {
    pub(crate) passes: Vec<Pass>,
    /// The drop in each slot, as if it lay on the floor.
    pub(crate) spots: Vec<Spot>,
    /// A bit for each slot whose piece comes by the hold key.
    pub(crate) holds: u128,
    /// Whether any shape is four cells long.
    pub(crate) is_long: bool,
}

/// The shapes and places of 32 drops.
#[derive(Clone, Default)]
#[repr(C, align(32))]
pub(crate) struct Pass {
    /// The lane of each of the board's columns, from two to the left of the shape.
    pub(crate) around: [Each; 8],
    pub(crate) columns: [ShapeColumn; 4],
    pub(crate) rows: [ShapeRow; 4],
    pub(crate) height: Each,
    /// The height that decides the danger, over its lowest row.
    pub(crate) danger_height: Each,
    /// How many of its rows end at a side of the board.
    pub(crate) rows_at_a_side: Each,
    /// All ones for each slot that has a drop.
    pub(crate) is_used: [[i32; 8]; LANES / 8],
    /// A bit for each lane that has a drop.
    pub(crate) used_lanes: u32,
}

#[derive(Clone, Default)]
pub(crate) struct ShapeColumn {
    /// The row of its lowest cell, and the row over its highest.
    pub(crate) bottom: Each,
    pub(crate) top: Each,
    pub(crate) cells: Each,
}

#[derive(Clone, Default)]
pub(crate) struct ShapeRow {
    /// Which row of the shape it is; 0 if the shape does not have it.
    pub(crate) number: Each,
    pub(crate) cells: Each,
    /// The board's cells beside its ends, as bits of columns 0 to 7 or else as bits of columns 2 to 9.
    pub(crate) beside: [Each; 2],
    /// Those bits together; -1, which they never are, if one end is at a side of the board.
    pub(crate) both_beside: Each,
}

/// The byte lane of a slot. Widening within each half of a vector, which is quickest, puts these lanes in slot order.
#[inline(always)]
pub(crate) const fn lane_of(slot: usize) -> usize {
    slot & !28 | (slot & 24) >> 1 | (slot & 4) << 2
}

/// The slot of a byte lane.
#[inline(always)]
pub(crate) const fn slot_of(lane: usize) -> usize {
    lane & !28 | (lane & 12) << 1 | (lane & 16) >> 2
}

impl Layout {
    /// The layout of two pieces. If they are the same, none is held.
    #[inline(always)]
    pub(crate) fn of(dealt: Piece, held: Piece) -> &'static Self {
        static ALL: LazyLock<Vec<Layout>> = LazyLock::new(|| {
            Piece::ALL.into_iter().flat_map(|dealt| Piece::ALL.map(|held| Layout::new(dealt, held))).collect()
        });
        &ALL[Piece::ALL.len() * dealt as usize + held as usize]
    }

    fn new(dealt: Piece, held: Piece) -> Self {
        let spots = in_order_of_precedence(dealt, held);
        let mut passes = vec![Pass::default(); spots.len().div_ceil(LANES)];
        for (slot, &spot) in spots.iter().enumerate() {
            passes[slot / LANES].add(slot % LANES, spot);
        }
        let holds = spots.iter().rev().fold(0, |bits, spot| bits << 1 | u128::from(spot.piece != dealt));
        Self { passes, spots, holds, is_long: dealt == Piece::I || held == Piece::I }
    }
}

/// The order that breaks ties, which is part of how every player plays. Each piece's drops go orientation by
/// orientation, and from left to right. First come the dealt piece's in whole sixteens, or an O's nine, and then the
/// held piece's. What that leaves comes last, beginning with the later of the seven pieces.
fn in_order_of_precedence(dealt: Piece, held: Piece) -> Vec<Spot> {
    let split = |piece: Piece| {
        let places = Orientation::ALL[..distinct(piece)].iter().flat_map(|&orientation| {
            (0..Board::WIDTH as u8).map(move |x| Spot { piece, orientation, x, y: 0 })
        });
        let mut first: Vec<_> =
            places.filter(|spot| spot.x + spot.shape().width <= Board::WIDTH as u8).collect();
        let rest = first.split_off(if piece == Piece::O { first.len() } else { first.len() / 16 * 16 });
        (first, rest)
    };
    let (of_dealt, of_held) = (split(dealt), if held == dealt { Default::default() } else { split(held) });
    let rests = if held as u8 > dealt as u8 { [of_held.1, of_dealt.1] } else { [of_dealt.1, of_held.1] };
    [of_dealt.0, of_held.0, rests.concat()].concat()
}

impl Pass {
    fn add(&mut self, slot: usize, spot: Spot) {
        let (lane, shape, x) = (lane_of(slot), spot.shape(), spot.x as i8);
        self.is_used[slot / 8][slot % 8] = !0;
        self.used_lanes |= 1 << lane;
        self.height[lane] = shape.height as i8;
        for (around, dx) in self.around.iter_mut().zip(-2..) {
            around[lane] = (x + dx).rem_euclid(16);
        }
        for (column, dx) in self.columns.iter_mut().zip(0..) {
            let rows = || shape.cells.iter().filter(|cell| cell.0 == dx).map(|cell| cell.1);
            let top = rows().max().map_or(-FAR, |highest| highest + 1);
            column.bottom[lane] = rows().min().unwrap_or(FAR);
            column.top[lane] = top;
            column.cells[lane] = rows().count() as i8;
            let danger_height = top.saturating_add(EXTRA_HEIGHT[(x + dx) as usize] as i8);
            self.danger_height[lane] = self.danger_height[lane].max(danger_height);
        }
        for (row, dy) in self.rows.iter_mut().zip(0..) {
            let columns = || shape.cells.iter().filter(|cell| cell.1 == dy).map(|cell| x + cell.0);
            let Some((first, last)) = columns().min().zip(columns().max()) else {
                row.cells[lane] = -FAR / 2;
                continue;
            };
            let beside = [first - 1, last + 1].into_iter().filter(|&x| (0..Board::WIDTH as i8).contains(&x));
            let beside = beside.fold(0u16, |bits, x| bits | 1 << x);
            let (half, bits) = if beside <= 0xff { (0, beside as i8) } else { (1, (beside >> 2) as i8) };
            let is_at_a_side = beside.is_power_of_two();
            row.number[lane] = dy;
            row.cells[lane] = last + 1 - first;
            row.beside[half][lane] = bits;
            row.both_beside[lane] = if is_at_a_side { -1 } else { bits };
            self.rows_at_a_side[lane] += i8::from(is_at_a_side);
        }
    }
}
