//! The best straight drop of a piece that is armed with a tool.

use std::hint::select_unpredictable;

use bottomwell_core::{Board, Orientation, Piece, Tool};
use fearless_simd::{Simd, prelude::*};

use crate::{
    View,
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
            let tries = Tries::of(root.outlook.view, tool);
            let mut best = (0, tries.spot(0));
            if tool == Tool::Drill {
                for above in tries {
                    let spot = root.from.field.dropped(above);
                    let score = score_of_drill(root, spot);
                    best = select_unpredictable(score > best.0, (score, spot), best);
                }
            } else {
                let blasts = Blasts::new(root);
                for above in tries {
                    let spot = root.from.field.dropped(above);
                    let score = blasts.score(root, spot);
                    best = select_unpredictable(score > best.0, (score, spot), best);
                }
            }
            (best.0 > 0).then_some(best)
        },
    )
}

/// The orientations and columns in which a tool is worth trying.
pub(crate) struct Tries {
    piece: Piece,
    /// Bit `16 * orientation + x` is set for each that is left.
    bits: u64,
}

impl Tries {
    #[inline(always)]
    pub(crate) fn of(view: &View<'_>, tool: Tool) -> Self {
        let piece = view.piece().piece;
        let drillable = if tool == Tool::Drill { drillable(view) } else { 0 };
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
    fn spot(&self, bit: u32) -> Spot {
        Spot {
            piece: self.piece,
            orientation: Orientation::ALL[bit as usize / 16 % 4],
            x: bit as u8 % 16,
            y: 0,
        }
    }
}

impl Iterator for Tries {
    type Item = Spot;

    #[inline(always)]
    fn next(&mut self) -> Option<Spot> {
        let spot = (self.bits != 0).then(|| self.spot(self.bits.trailing_zeros()))?;
        self.bits &= self.bits - 1;
        Some(spot)
    }
}

/// The columns whose tops have a hole within the drill's reach.
#[inline(always)]
fn drillable(view: &View<'_>) -> u16 {
    // So short a drill passes through nothing, but it settles a piece into any gap.
    if view.drill_reach() < 2 {
        return !0;
    }
    let is_drillable = |column: u32| {
        let height = 32 - column.leading_zeros();
        let reach = view.drill_reach().min(height.into()) as u32;
        column.unbounded_shr(height - reach).count_ones() < reach
    };
    view.board()
        .columns()
        .into_iter()
        .rev()
        .fold(0, |mask, column| mask << 1 | u16::from(is_drillable(column)))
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
    pieces: Tall<S>,
    ore: Tall<S>,
    coins: Tall<S>,
    hazards: Tall<S>,
    /// The rows that hold any of the last three. In all of these, bit `y` is row `y`.
    rows_of_note: u32,
}

impl<S: Simd> Blasts<S> {
    #[inline(always)]
    pub(crate) fn new(root: &Trials<'_, S>) -> Self {
        let (simd, targets) = (root.simd, root.outlook.view.board().blast_targets());
        let (ore, coins) = (Tall::load_array(simd, targets.ore), Tall::load_array(simd, targets.coins));
        let (pieces, hazards) =
            (Tall::load_array(simd, targets.pieces), Tall::load_array(simd, targets.hazards));
        Self { pieces, ore, coins, hazards, rows_of_note: (ore | coins | hazards).rows() }
    }

    /// 0 if the piece locks out.
    #[inline(always)]
    pub(crate) fn score(&self, root: &Trials<'_, S>, spot: Spot) -> u32 {
        if spot.top() > root.from.ceiling {
            return 0;
        }
        let outlook = root.outlook;
        let area = Tall::load_array(root.simd, Board::blast_area(spot.placement(), outlook.view.setup()));
        let (ore, coins, hazards) = (area & self.ore, area & self.coins, area & self.hazards);
        let (mut mined, mut defused, mut rows) = ([0; 2], 0, self.rows_of_note);
        while rows != 0 {
            let y = rows.trailing_zeros();
            let [ore_worth, coin_worth] = outlook.worths_in(y);
            mined[0] += u64::from(cells_in_row(ore, y)) * ore_worth;
            mined[1] += u64::from(cells_in_row(coins, y)) * coin_worth;
            defused += cells_in_row(hazards, y);
            rows &= rows - 1;
        }
        let effects = root.quiet.plus(outlook.landing_worth(spot) + outlook.easing_worth(mined, 0, defused));
        let emptied = (area & self.pieces).reverse_bits();
        with_columns!(root, columns => root.score_board(without(columns, emptied), effects))
    }
}

#[inline(always)]
fn cells_in_row<S: Simd>(cells: Tall<S>, y: u32) -> u32 {
    (cells << (31 - y)).cast_signed().simd_lt(0).to_bitmask().count_ones()
}

#[inline(always)]
fn without<S: Simd, C: Columns<S>>(columns: C, cells: Tall<S>) -> C {
    columns & !C::of_tall(cells)
}
