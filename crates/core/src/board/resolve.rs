//! What a lock does to the cells: the piece or its tool, cracks, and cleared rows.

use serde::Serialize;
use wide::u32x4;

use super::{ANY_HAZARD, Board};
use crate::{Cell, Event, Placement, Setup, Tool, effect::PERCENT};

/// Ore and coins that were mined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Haul {
    /// Ore cells.
    pub ore: u8,
    /// Coins.
    pub coins: u8,
    /// The sum of the ore cells' worths, each in hundredths of the usual.
    pub ore_worth: u64,
    /// The same for the coins.
    pub coin_worth: u64,
    /// What they score.
    pub score: u64,
}

/// What a lock did to a board, before any row is inserted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Resolved {
    /// Bit `y` is set for each row `y` that was removed.
    pub rows: u32,
    /// How many.
    pub lines: u8,
    /// How many of them were ground.
    pub ground_lines: u8,
    /// What was mined from them.
    pub cleared: Haul,
    /// What a bomb mined.
    pub blasted: Haul,
    /// The piece cells that a bomb emptied.
    pub cells_blasted: u8,
    /// The hazards that a bomb turned to stone.
    pub defused: u8,
    /// The full rows that cracked instead of clearing.
    pub cracked: u8,
    /// The ore cells that lava burnt.
    pub ore_burnt: u8,
    /// The coins that lava burnt.
    pub coins_burnt: u8,
    /// The removed rows whose gas explodes.
    pub explosions: u8,
    /// The removed rows whose gas was vented safely.
    pub vented: u8,
    /// The removed rows from the lowest up, with four bits for each cell's id.
    #[serde(skip)]
    removed: [u64; 4],
}

impl Resolved {
    // Inlined, it costs nothing for a listener that does not look.
    #[inline(always)]
    pub(crate) fn removed_cells(&self) -> [[Cell; Board::WIDTH]; 4] {
        let mut rows = [[Cell::Empty; Board::WIDTH]; 4];
        for (row, ids) in rows.iter_mut().zip(self.removed) {
            for (x, cell) in row.iter_mut().enumerate() {
                *cell = Cell::ALL.get((ids >> (4 * x) & 15) as usize).map_or(Cell::Empty, |it| *it);
            }
        }
        rows
    }
}

impl Haul {
    /// Adds some cells of one row.
    #[inline]
    fn mine(&mut self, ore: u8, coins: u8, biome: Option<usize>, setup: &Setup) {
        let (rules, bonus) = (setup.rules(), setup.modifiers());
        let biome = biome.and_then(|index| rules.biomes.get(index));
        let (ore_worth, coin_worth) = biome.map_or((PERCENT, PERCENT), |it| (it.ore_worth, it.coin_worth));
        self.ore += ore;
        self.coins += coins;
        self.ore_worth += u64::from(ore) * ore_worth;
        self.coin_worth += u64::from(coins) * coin_worth;
        self.score += u64::from(ore) * ((rules.score.ore + bonus.ore_score) * ore_worth / PERCENT)
            + u64::from(coins) * ((rules.score.coin + bonus.coin_score) * coin_worth / PERCENT);
    }
}

impl Board {
    /// The board after a piece locks, armed or not, and what happened on the way. No row is inserted:
    /// what the earth holds is not a board's to know. None if the piece does not fit, or locks out.
    ///
    /// ```
    /// use bottomwell_core::{Board, Loadout, Piece, Placement, Rules, Setup, Tool};
    ///
    /// let setup = Setup::new(&Rules::default().check()?, Loadout::default(), 0);
    /// let board = Board::from_text(20, "
    ///     .#########
    ///     %###.##*##")?;
    /// let at = board.dropped(Placement::spawn(Piece::O, 20));
    /// assert_eq!(board.after(at, None, &setup).unwrap().1.lines, 0);
    /// assert_eq!(board.after(at, Some(Tool::Drill), &setup).unwrap().1.cleared.ore, 1);
    /// # Ok::<(), bottomwell_core::Invalid>(())
    /// ```
    #[inline(always)]
    pub fn after(&self, at: Placement, tool: Option<Tool>, setup: &Setup) -> Option<(Board, Resolved)> {
        if !(self.fits(at) && self.holds(at)) {
            return None;
        }
        let mut board = self.clone();
        let resolved = board.resolve(at, tool, setup, |_| ());
        Some((board, resolved))
    }

    /// The cells that a lock would act on: those that the piece or its drill fills, or those that its bomb's blast
    /// covers. Bit `y` of a column is row `y`. None if the piece does not fit, or locks out.
    pub fn reach(&self, at: Placement, tool: Option<Tool>, setup: &Setup) -> Option<[u32; Self::WIDTH]> {
        if !(self.fits(at) && self.holds(at)) {
            return None;
        }
        let mut reach = [0; 16];
        let fill = |(x, y): (usize, u32)| reach[x] |= 1 << y;
        match tool {
            None => at.cells_from_the_bottom().for_each(fill),
            Some(Tool::Drill) => self.drilled(at, setup).into_iter().for_each(fill),
            Some(Tool::Bomb) => reach = Self::blast_area(at, setup),
        }
        Some(core::array::from_fn(|x| reach[x] & u32::MAX >> (32 - self.height)))
    }

    /// Locks a piece that fits and that the board holds, and tells what befalls each row.
    #[inline(always)]
    pub(crate) fn resolve(
        &mut self,
        at: Placement,
        tool: Option<Tool>,
        setup: &Setup,
        mut tell: impl FnMut(Event),
    ) -> Resolved {
        let mut resolved = Resolved::default();
        match tool {
            None => self.write(at),
            Some(Tool::Drill) => {
                self.drilled(at, setup).into_iter().for_each(|(x, y)| self.fill(x, y, at.piece.into()));
            }
            Some(Tool::Bomb) => self.blast(at, setup, &mut resolved, &mut tell),
        }
        let full = self.filled[..Self::WIDTH].iter().fold(!0, |all, column| all & column);
        if full != 0 {
            self.clear(full, setup, &mut resolved, &mut tell);
        }
        resolved
    }

    fn blast(&mut self, at: Placement, setup: &Setup, resolved: &mut Resolved, tell: &mut impl FnMut(Event)) {
        let (area, targets) = (Self::blast_area(at, setup), self.blast_targets());
        for x in (0..Self::WIDTH).filter(|&x| area[x] != 0) {
            let [pieces, ore, coins, hazards] =
                [targets.pieces[x], targets.ore[x], targets.coins[x], targets.hazards[x]]
                    .map(|cells| cells & area[x]);
            let mut loot = ore | coins;
            resolved.cells_blasted += pieces.count_ones() as u8;
            resolved.defused += hazards.count_ones() as u8;
            self.empty_cells(x, pieces);
            self.turn_to_stone(x, hazards | loot);
            while loot != 0 {
                let y = loot.trailing_zeros();
                let coins = (coins >> y & 1) as u8;
                self.mine(y, 1 - coins, coins, &mut resolved.blasted, setup, tell);
                loot &= loot - 1;
            }
        }
        self.survey();
    }

    #[inline]
    fn mine(&self, y: u32, ore: u8, coins: u8, haul: &mut Haul, setup: &Setup, tell: &mut impl FnMut(Event)) {
        let biome = self.biome(y as usize);
        haul.mine(ore, coins, biome, setup);
        if let Some(biome) = biome {
            tell(Event::Mined { biome, ore, coins });
        }
    }

    #[inline]
    fn empty_cells(&mut self, x: usize, rows: u32) {
        self.filled[x] &= !rows;
        self.ids[x] &= u32x4::splat(!rows);
    }

    #[inline]
    fn turn_to_stone(&mut self, x: usize, rows: u32) {
        self.ids[x] = self.ids[x] & u32x4::splat(!rows) | u32x4::from_array([rows, 0, 0, rows]);
    }

    /// Cracks or removes each of the full rows.
    fn clear(&mut self, full: u32, setup: &Setup, resolved: &mut Resolved, tell: &mut impl FnMut(Event)) {
        let cracking = if full & self.hazard_rows() == 0 { 0 } else { full & self.rows_with(Cell::Rock) };
        if cracking != 0 {
            self.crack(cracking, resolved, tell);
        }
        resolved.rows = full & !cracking;
        resolved.lines = resolved.rows.count_ones() as u8;
        let explodes = u64::from(resolved.lines) < setup.rules().hazards.gas_safe_lines;

        let mut left = resolved.rows;
        while left != 0 {
            let y = left.ilog2();
            let census = self.census(y);
            let ids = (0..Self::WIDTH).rev().fold(0, |ids, x| ids << 4 | u64::from(self.id(x, y)));
            resolved.removed[(left.count_ones() as usize - 1) % 4] = ids;
            let (row, biome) = (y as u8, self.biome(y as usize));
            let (ore, coins) = (census.of(Cell::Ore), census.of(Cell::Coin));
            if ore + coins > 0 && census.of(Cell::Lava) == 0 {
                self.mine(y, ore, coins, &mut resolved.cleared, setup, tell);
            } else if ore + coins > 0 {
                resolved.ore_burnt += ore;
                resolved.coins_burnt += coins;
                tell(Event::Burnt { row, biome, ore, coins });
            }
            if census.of(Cell::Gas) > 0 && explodes {
                resolved.explosions += 1;
                tell(Event::Exploded { row, biome });
            } else if census.of(Cell::Gas) > 0 {
                resolved.vented += 1;
                tell(Event::Vented { row, biome });
            }
            resolved.ground_lines += u8::from(self.remove_row(y));
            left ^= 1 << y;
        }
    }

    #[cold]
    fn crack(&mut self, rows: u32, resolved: &mut Resolved, tell: &mut impl FnMut(Event)) {
        for x in 0..Self::WIDTH {
            let [odd, bit_1, bit_2, earth] = self.ids[x].to_array();
            self.empty_cells(x, rows & !earth);
            self.turn_to_stone(x, rows & earth & bit_2 & !bit_1 & !odd);
        }
        self.survey();
        for row in (0..self.height).rev().filter(|y| rows >> y & 1 == 1) {
            resolved.cracked += 1;
            tell(Event::Cracked { row, biome: self.biome(row.into()) });
        }
    }

    /// Says whether the row was ground.
    #[inline]
    fn remove_row(&mut self, y: u32) -> bool {
        let below = (1 << y) - 1;
        for column in &mut self.filled[..=ANY_HAZARD] {
            *column = *column & below | *column >> 1 & !below;
        }
        let below_each = u32x4::splat(below);
        for column in &mut self.ids {
            *column = *column & below_each | *column >> 1 & !below_each;
        }
        let was_ground = y < self.ground.into();
        if was_ground {
            self.ground -= 1;
            self.strata.remove(y as usize);
        }
        was_ground
    }
}
