//! The well, as ten column bitboards with the cell ids in planes beside them.

mod resolve;
mod strata;
mod tools;

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use wide::u32x4;

pub use self::resolve::{Haul, Resolved};
use self::strata::Strata;
pub(crate) use self::strata::Stratum;
use crate::{Cell, EarthRow, Invalid, Placement, Turn};

/// Where a board keeps the rows that hold any cell, and those that hold any hazard.
const ANY_CELL: usize = Board::WIDTH;
const ANY_HAZARD: usize = Board::WIDTH + 1;

/// The well. Column 0 is on the left and row 0 at the bottom.
///
/// As text it is one line a row, top row first, in the characters of [`Cell::symbol`].
#[derive(Clone, PartialEq, Eq)]
pub struct Board {
    /// The columns, then [`ANY_CELL`] and [`ANY_HAZARD`], which rise and fall with them. Padded, so that it
    /// moves as whole vectors and an index needs no check.
    filled: [u32; 16],
    /// For each column, lane `b` holds bit `b` of its cells' ids.
    ids: [u32x4; Board::WIDTH],
    pub(crate) strata: Strata,
    height: u8,
    ground: u8,
}

impl Board {
    /// The number of columns.
    pub const WIDTH: usize = 10;
    /// The most rows that a board can have.
    pub const MAX_HEIGHT: u8 = 32;

    pub(crate) fn empty(height: u8) -> Self {
        Self {
            filled: [0; 16],
            ids: [u32x4::ZERO; Self::WIDTH],
            strata: Strata::default(),
            height,
            ground: 0,
        }
    }

    /// Reads a board of the given height from a drawing of its lowest rows.
    ///
    /// Blank lines and indentation are ignored. The lowest rows that hold earth are ground.
    ///
    /// ```
    /// use bottomwell_core::{Board, Cell};
    ///
    /// let board = Board::from_text(20, "
    ///     OO........
    ///     %#*#.##$##")?;
    /// assert_eq!((board.cell(2, 0), board.ground_rows()), (Cell::Ore, 1));
    /// # Ok::<(), bottomwell_core::Invalid>(())
    /// ```
    pub fn from_text(height: u8, text: &str) -> Result<Self, Invalid> {
        let refuse = |message: String| Err(Invalid::new("board", message));
        let rows: Vec<_> = text.split_whitespace().collect();
        if !(4..=Self::MAX_HEIGHT).contains(&height) {
            return refuse(format!("the height is {height}; it must be 4 to {}", Self::MAX_HEIGHT));
        }
        if rows.len() > height.into() {
            return refuse(format!("{} rows are drawn, but the height is {height}", rows.len()));
        }
        let mut board = Self::empty(height);
        for (y, row) in rows.iter().rev().enumerate() {
            let cells: Option<Vec<_>> = row.chars().map(Cell::from_symbol).collect();
            let Some(cells) = cells.filter(|cells| cells.len() == Self::WIDTH) else {
                return refuse(format!("the row {row:?} must be ten of the characters .IOTSZJL#%*$@&~"));
            };
            if !cells.contains(&Cell::Empty) {
                return refuse(format!("the row {row:?} is full; every row needs an empty cell"));
            }
            if usize::from(board.ground) == y && cells.iter().any(|cell| cell.is_earth()) {
                board.ground += 1;
            }
            for (x, cell) in cells.into_iter().enumerate().filter(|(_, cell)| *cell != Cell::Empty) {
                board.fill(x, y as u32, cell);
            }
        }
        board.survey();
        Ok(board)
    }

    /// The number of rows. It never changes in a run.
    #[inline]
    pub fn height(&self) -> u8 {
        self.height
    }

    /// How many of the lowest rows are ground: inserted, and not yet cleared.
    #[inline]
    pub fn ground_rows(&self) -> u8 {
        self.ground
    }

    /// The number of rows up to the highest filled cell.
    #[inline]
    pub fn stack_height(&self) -> u8 {
        32 - self.filled[ANY_CELL].leading_zeros() as u8
    }

    /// The filled cells of each column; bit `y` is row `y`.
    #[inline]
    pub fn columns(&self) -> [u32; Self::WIDTH] {
        core::array::from_fn(|x| self.filled[x])
    }

    /// The cell at a position; outside the board it is empty.
    #[inline]
    pub fn cell(&self, x: usize, y: usize) -> Cell {
        if x >= Self::WIDTH || y >= self.height.into() {
            return Cell::Empty;
        }
        Cell::ALL[self.id(x, y as u32) as usize]
    }

    #[inline]
    fn id(&self, x: usize, y: u32) -> u32 {
        (self.ids[x] << (31 - y)).to_bitmask()
    }

    /// One row as text.
    pub fn row_text(&self, y: usize) -> String {
        (0..Self::WIDTH).map(|x| self.cell(x, y).symbol()).collect()
    }

    /// How many ore and coin cells lie in the rows whose bits are set.
    #[inline]
    pub fn loot(&self, rows: u32) -> (u32, u32) {
        let (mut ore, mut coins, mut left) = (0, 0, rows);
        while left != 0 {
            let census = self.census(left.trailing_zeros());
            ore += u32::from(census.of(Cell::Ore));
            coins += u32::from(census.of(Cell::Coin));
            left &= left - 1;
        }
        (ore, coins)
    }

    #[inline(always)]
    fn census(&self, y: u32) -> Census {
        Census((0..Self::WIDTH).map(|x| Census::ONE[self.id(x, y) as usize]).sum())
    }

    /// The rows that hold a kind of cell; bit `y` is row `y`.
    #[inline]
    pub fn rows_with(&self, cell: Cell) -> u32 {
        let unset = (u32x4::splat(cell as u32) & u32x4::from_array([1, 2, 4, 8])).simd_eq(u32x4::ZERO);
        let in_column =
            |ids: &u32x4| (*ids ^ unset).to_array().into_iter().fold(!0, |all, plane| all & plane);
        self.ids.iter().fold(0, |any, ids| any | in_column(ids)) & u32::MAX >> (32 - self.height)
    }

    /// The rows that hold any hazard.
    #[inline]
    pub fn hazard_rows(&self) -> u32 {
        self.filled[ANY_HAZARD]
    }

    /// The biome that a row belongs to, as an index into [`Rules::biomes`](crate::Rules::biomes).
    #[inline]
    pub fn biome(&self, y: usize) -> Option<usize> {
        self.strata.0.get(y)?.biome()
    }

    /// The corner of a piece's bounding box, if that is between the sides and over the floor.
    #[inline(always)]
    fn corner(at: Placement) -> Option<(i32, i32)> {
        let print = at.footprint();
        let (x, y) = (i32::from(at.x) + i32::from(print.left), i32::from(at.y) + i32::from(print.bottom));
        (x >= 0 && x <= Self::WIDTH as i32 - i32::from(print.width) && y >= 0).then_some((x, y))
    }

    /// Whether a piece is between the sides, with an empty row under its whole box.
    #[inline(always)]
    pub(crate) fn is_far_under(&self, at: Placement) -> bool {
        let print = at.footprint();
        let x = at.x.wrapping_add(print.left) as u8;
        (x <= Self::WIDTH as u8 - print.width as u8) & (at.y > self.stack_height() as i8)
    }

    /// Whether a piece lies on something; none if it does not fit.
    #[inline(always)]
    pub(crate) fn rests(&self, at: Placement) -> Option<bool> {
        let (_, y) = Self::corner(at)?;
        // Most moves are made in the open, with an empty row under the piece. The floor is row -1.
        if (u64::from(self.filled[ANY_CELL]) << 1 | 1) >> y.min(63) == 0 {
            return Some(false);
        }
        Some(self.clearance(at)? == 0)
    }

    /// How many rows a piece can fall; none if it does not fit.
    #[inline(always)]
    pub(crate) fn clearance(&self, at: Placement) -> Option<u8> {
        let (print, (x, y)) = (at.footprint(), Self::corner(at)?);
        let hits = |&(dx, dy): &(u8, u8)| self.filled[(x as usize + usize::from(dx)) % 16] >> dy;
        // The rows at which the piece would hit something, up to its own; the floor is row -1.
        let blocked = u64::from(print.cells.iter().fold(0, |all, cell| all | hits(cell))) << 1 | 1;
        let rest = (blocked & ((4 << y.min(32)) - 1)).ilog2() as i32;
        (rest <= y).then_some((y - rest) as u8)
    }

    /// Whether every cell of the piece is between the sides, and empty or above the board.
    #[inline]
    pub fn fits(&self, at: Placement) -> bool {
        self.rests(at).is_some()
    }

    /// Where a piece comes to rest if it drops straight down. One that does not fit stays put.
    #[inline]
    pub fn dropped(&self, at: Placement) -> Placement {
        Placement { y: at.y.saturating_sub_unsigned(self.clearance(at).unwrap_or(0)), ..at }
    }

    /// Where a turn takes a piece: the first of its shifts that fits.
    #[inline]
    pub fn turned(&self, at: Placement, turn: Turn) -> Option<Placement> {
        self.kicked(at, turn, true).map(|(to, _)| to)
    }

    /// The same with whether it rests there, and without upward shifts unless it `may_rise`.
    #[inline]
    pub(crate) fn kicked(&self, at: Placement, turn: Turn, may_rise: bool) -> Option<(Placement, bool)> {
        let turned = Placement { orientation: at.orientation.turned(turn), ..at };
        let kicks = at.piece.kicks(at.orientation, turn).iter().filter(|(_, dy)| may_rise || *dy <= 0);
        kicks.map(|&(dx, dy)| turned.shifted(dx, dy)).find_map(|to| Some((to, self.rests(to)?)))
    }

    /// 64-bit FNV-1a over the cell ids, from the bottom row up and left to right.
    pub fn hash(&self) -> u64 {
        const PRIME: u64 = 0x0100_0000_01b3;
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let stack = self.stack_height();
        for y in 0..stack {
            let ids = (0..Self::WIDTH).map(|x| self.id(x, y.into()));
            hash = ids.fold(hash, |hash, id| (hash ^ u64::from(id)).wrapping_mul(PRIME));
        }
        // An empty cell only multiplies.
        hash.wrapping_mul(PRIME.wrapping_pow(u32::from(self.height - stack) * Self::WIDTH as u32))
    }

    #[inline]
    pub(crate) fn holds(&self, at: Placement) -> bool {
        let print = at.footprint();
        at.y + print.bottom + print.height <= self.height as i8
    }

    #[inline]
    fn fill(&mut self, x: usize, y: u32, cell: Cell) {
        self.filled[x] |= 1 << y;
        self.filled[ANY_CELL] |= 1 << y;
        let bits = (u32x4::splat(cell as u32) & u32x4::from_array([1, 2, 4, 8])).simd_ne(u32x4::ZERO);
        self.ids[x] |= bits & u32x4::splat(1 << y);
    }

    /// Finds [`ANY_CELL`] and [`ANY_HAZARD`] afresh, after cells have changed where they lie.
    #[inline(always)]
    fn survey(&mut self) {
        self.filled[ANY_CELL] = self.columns().into_iter().fold(0, |any, column| any | column);
        // Only the ids of hazards have both bit 3 and bit 2.
        self.filled[ANY_HAZARD] = self
            .ids
            .iter()
            .map(|ids| ids.to_array())
            .fold(0, |any, [_, _, bit_2, bit_3]| any | bit_2 & bit_3);
    }

    /// Writes a piece that fits and that the board [holds](Self::holds).
    #[inline(always)]
    fn write(&mut self, at: Placement) {
        for (x, y) in at.cells_from_the_bottom() {
            self.fill(x, y, at.piece.into());
        }
    }

    #[inline]
    pub(crate) fn insert(&mut self, row: EarthRow) {
        let inside = u32::MAX >> (32 - self.height);
        let solid = !row.holes & EarthRow::COLUMNS;
        let [rock, gas, lava] = row.hazard_columns();
        let bottom = u32::from(solid) | 1 << ANY_CELL | u32::from(rock | gas | lava != 0) << ANY_HAZARD;
        for (x, column) in self.filled[..=ANY_HAZARD].iter_mut().enumerate() {
            *column = (*column << 1 | u32::from(bottom & 1 << x != 0)) & inside;
        }
        // Garbage, stone, ore, coin, rock, gas and lava are ids 8 to 14.
        let planes = [row.stone | row.coins | gas, row.ore | row.coins | lava, rock | gas | lava, solid];
        let bits = u32x4::from_array(planes.map(u32::from));
        for (x, column) in (0u32..).zip(&mut self.ids) {
            *column = (*column << 1 | bits >> x & u32x4::ONE) & u32x4::splat(inside);
        }
        self.strata.insert(row.stratum);
        self.ground = self.height.min(self.ground + 1);
    }
}

/// How many cells of each kind a row has, in four bits for each id.
#[derive(Clone, Copy)]
struct Census(u64);

impl Census {
    /// What one cell adds, by its id.
    const ONE: [u64; 16] = {
        let (mut ones, mut id) = ([1; 16], 1);
        while id < 16 {
            ones[id] = ones[id - 1] << 4;
            id += 1;
        }
        ones
    };

    #[inline]
    fn of(self, cell: Cell) -> u8 {
        (self.0 >> (4 * cell as u32) & 15) as u8
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.height.into()).rev().try_for_each(|y| writeln!(f, "{}", self.row_text(y)))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board with {} ground rows:\n{self}", self.ground)
    }
}
