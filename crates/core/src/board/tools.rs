//! Which cells a tool acts on. The game and the bots both ask here.

use wide::u32x4;

use super::Board;
use crate::{Placement, Setup};

/// Some cells of a board, column by column; bit `y` is row `y`. Sixteen columns make whole vectors.
type Cells = [u32; 16];

/// For each radius and each column: all ones in the columns that a blast there covers.
static COVERED: [[Cells; Board::WIDTH]; Board::WIDTH] = {
    let (mut table, mut i) = ([[[0; 16]; Board::WIDTH]; Board::WIDTH], 0);
    while i < Board::WIDTH.pow(3) {
        let (radius, centre, x) =
            (i / Board::WIDTH.pow(2), i / Board::WIDTH % Board::WIDTH, i % Board::WIDTH);
        table[radius][centre][x] = if x.abs_diff(centre) <= radius { !0 } else { 0 };
        i += 1;
    }
    table
};

/// The cells that a blast acts on, if it covers them.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlastTargets {
    /// These are emptied.
    pub pieces: Cells,
    /// These are mined.
    pub ore: Cells,
    /// So are these.
    pub coins: Cells,
    /// These are defused.
    pub hazards: Cells,
}

#[doc(hidden)]
impl Board {
    /// The column and the row that a drill sinks each cell of a piece to. The piece must lie on the board.
    #[inline(always)]
    pub fn drilled(&self, at: Placement, setup: &Setup) -> [(usize, u32); 4] {
        let mut sunk = [(Self::WIDTH, 0); 4];
        for (nth, (x, y)) in at.cells_from_the_bottom().enumerate() {
            let taken =
                sunk[..nth].iter().fold(0, |rows, &(column, row)| rows | u32::from(column == x) << row);
            let deepest = u64::from(y).saturating_sub(setup.drill_reach());
            sunk[nth] = (x, (!(self.filled[x % 16] | taken) >> deepest << deepest).trailing_zeros());
        }
        sunk
    }

    /// The cells that the blast of a piece covers. They may run past the top of the board.
    #[inline(always)]
    pub fn blast_area(at: Placement, setup: &Setup) -> Cells {
        let radius = setup.rules().tools.bomb.radius as u32;
        let mut area = [0; 16];
        for (centre, y) in at.cells_from_the_bottom() {
            let rows = ((2u64 << (y + radius)) - (1 << y.saturating_sub(radius))) as u32;
            for (column, is_covered) in area.iter_mut().zip(&COVERED[radius as usize][centre]) {
                *column |= rows & is_covered;
            }
        }
        area
    }

    /// The cells that a blast could act on.
    #[inline(always)]
    pub fn blast_targets(&self) -> BlastTargets {
        let mut targets = BlastTargets::default();
        for x in [0, 4, 8] {
            let ids = [0, 1, 2, 3].map(|dx| self.ids.get(x + dx).copied().unwrap_or(u32x4::ZERO));
            let [odd, bit_1, bit_2, earth] = u32x4::transpose(ids);
            let loot = earth & bit_1 & !bit_2;
            let put = |into: &mut Cells, cells: u32x4| into[x..x + 4].copy_from_slice(&cells.to_array());
            put(&mut targets.pieces, (odd | bit_1 | bit_2) & !earth);
            put(&mut targets.ore, loot & !odd);
            put(&mut targets.coins, loot & odd);
            put(&mut targets.hazards, earth & bit_2);
        }
        targets
    }
}
