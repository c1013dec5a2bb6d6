//! The best straight drop of a piece that is armed with a tool.

use bottomwell_core::{Board, Orientation, Piece, Tool};
use fearless_simd::{Simd, prelude::*};

use crate::{
    columns::{Columns, LOW_ROWS, Tall},
    shapes::{SHAPES, Spot, distinct},
    trials::{Trials, with_columns},
};

/// The score and the spot of the best drop from the root of a search. Of equals, it is the first that is tried.
#[inline(never)]
pub(crate) fn best_drop<S: Simd>(root: &mut Trials<'_, S>, tool: Tool) -> Option<(u32, Spot)> {
    let simd = root.simd;
    simd.vectorize(
        #[inline(always)]
        move || {
            let tries = Tries::of(root, tool);
            // A try's score, and under that a number which is greater for an earlier try.
            let key = |score: u32, bit: u32| u64::from(score) << 32 | u64::from(!bit);
            let mut best = 0;
            if tool == Tool::Drill {
                for bit in tries.bits() {
                    best = best.max(key(score_of_drill(root, root.from.field.dropped(tries.spot(bit))), bit));
                }
            } else {
                let blasts = Blasts::new(root);
                for bit in tries.bits() {
                    best = best.max(key(blasts.score(root, root.from.field.dropped(tries.spot(bit))), bit));
                }
            }
            let (score, bit) = ((best >> 32) as u32, !best as u32);
            (score > 0).then(|| (score, root.from.field.dropped(tries.spot(bit))))
        },
    )
}

/// The orientations and columns in which a tool is worth trying.
pub(crate) struct Tries {
    piece: Piece,
    /// Bit `16 * orientation + x` is set for each.
    bits: u64,
}

impl Tries {
    #[inline(always)]
    pub(crate) fn of<S: Simd>(root: &Trials<'_, S>, tool: Tool) -> Self {
        let (view, piece) = (root.outlook.view, root.outlook.view.piece().piece);
        let drillable = if tool == Tool::Drill { drillable(root) } else { 0 };
        let mut bits = 0;
        for (nth, shape) in SHAPES[piece as usize].iter().enumerate() {
            let columns = match tool {
                Tool::Drill => {
                    (0..4).fold(0, |any, dx| any | if dx < shape.width { drillable >> dx } else { 0 })
                }
                // A wide blast is much the same a column further on.
                _ if view.rules().tools.bomb.radius > 1 => 0b01_0101_0101,
                _ => !0,
            };
            bits |= u64::from(columns & ((2 << (Board::WIDTH as u8 - shape.width)) - 1)) << (16 * nth);
        }
        // A blast is much the same however its piece is turned.
        let orientations = if tool == Tool::Drill { distinct(piece) } else { 1 };
        Self { piece, bits: bits & u64::MAX >> (64 - 16 * orientations) }
    }

    #[inline(always)]
    pub(crate) fn bits(&self) -> impl Iterator<Item = u32> + use<> {
        set_bits(self.bits)
    }

    /// Where a try would lie on the floor.
    #[inline(always)]
    pub(crate) fn spot(&self, bit: u32) -> Spot {
        Spot {
            piece: self.piece,
            orientation: Orientation::ALL[bit as usize / 16 % 4],
            x: bit as u8 % 16,
            y: 0,
        }
    }
}

/// The position of each bit that is set, from the lowest.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// The columns whose tops have a hole within the drill's reach.
#[inline(always)]
fn drillable<S: Simd>(root: &Trials<'_, S>) -> u16 {
    let (columns, reach) = (root.from.field.vector(root.simd), root.outlook.view.drill_reach());
    // So short a drill passes through nothing, but it settles a piece into any gap.
    if reach < 2 {
        return !0;
    }
    let out_of_reach = columns.under_top() << (reach.min(32) as u32 - 1) << 1;
    (columns.under_top() & !columns & !out_of_reach).simd_ne(0).to_bitmask() as u16
}

/// 0 if the piece locks out.
#[inline(always)]
pub(crate) fn score_of_drill<S: Simd>(root: &mut Trials<'_, S>, spot: Spot) -> u32 {
    if spot.top() > root.from.ceiling {
        return 0;
    }
    let view = root.outlook.view;
    let cells = view.board().drilled(spot.placement(), view.setup());
    with_columns!(root, columns up to spot.top() => {
        root.score_lock(with_cells(columns, cells), spot, Some(Tool::Drill))
    })
}

#[inline(always)]
fn with_cells<S: Simd, C: Columns<S>>(mut columns: C, cells: [(usize, u32); 4]) -> C {
    for (x, y) in cells {
        columns |= C::of_cell(columns.token(), x, y);
    }
    columns
}

/// What a bomb can hit on the real board.
pub(crate) struct Blasts<S: Simd> {
    /// In these two, bit `y` is row `y`.
    pieces: Tall<S>,
    rows_of_note: u32,
    /// For each row of note: its ore, its coins and its hazards, with a bit for each column.
    cells: [[u16; 3]; Board::MAX_HEIGHT as usize],
}

impl<S: Simd> Blasts<S> {
    #[inline(always)]
    pub(crate) fn new(root: &Trials<'_, S>) -> Self {
        let (simd, targets) = (root.simd, root.outlook.view.board().blast_targets());
        let (ore, coins) = (Tall::load_array(simd, targets.ore), Tall::load_array(simd, targets.coins));
        let (pieces, hazards) =
            (Tall::load_array(simd, targets.pieces), Tall::load_array(simd, targets.hazards));
        let mut blasts = Self { pieces, rows_of_note: (ore | coins | hazards).rows(), cells: [[0; 3]; _] };
        for y in set_bits(blasts.rows_of_note.into()) {
            blasts.cells[y as usize % 32] = [row_of(ore, y), row_of(coins, y), row_of(hazards, y)];
        }
        blasts
    }

    /// 0 if the piece locks out.
    #[inline(always)]
    pub(crate) fn score(&self, root: &Trials<'_, S>, spot: Spot) -> u32 {
        if spot.top() > root.from.ceiling {
            return 0;
        }
        let outlook = root.outlook;
        let area = Tall::load_array(root.simd, Board::blast_area(spot.placement(), outlook.view.setup()));
        let (mut mined, mut defused) = ([0; 2], 0);
        for y in set_bits(self.rows_of_note.into()) {
            let ([ore, coins, hazards], covered) = (self.cells[y as usize % 32], row_of(area, y));
            let [ore_worth, coin_worth] = outlook.worths_in(y);
            mined[0] += u64::from((ore & covered).count_ones()) * ore_worth;
            mined[1] += u64::from((coins & covered).count_ones()) * coin_worth;
            defused += (hazards & covered).count_ones();
        }
        let effects = root.quiet.plus(outlook.landing_worth(spot) + outlook.easing_worth(mined, 0, defused));
        let emptied = (area & self.pieces).reverse_bits();
        with_columns!(root, columns => root.score_board(without(columns, emptied), effects))
    }
}

#[inline(always)]
fn row_of<S: Simd>(cells: Tall<S>, y: u32) -> u16 {
    (cells << (31 - y)).cast_signed().simd_lt(0).to_bitmask() as u16
}

#[inline(always)]
fn without<S: Simd, C: Columns<S>>(columns: C, cells: Tall<S>) -> C {
    columns & !C::of_tall(cells)
}
