//! Rows and the board done cell by cell, as the rules word them, for the fast paths to be held to.

use bottomwell_core::{Board, Cell, Noise, Orientation, Piece, Placement, Setup, Tool};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

type Row = [Cell; 10];

fn block(seed: u64, stream: u64, index: u64) -> [u64; 16] {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let mut rng = ChaCha8Rng::from_seed(key);
    rng.set_stream(stream);
    rng.set_word_pos(16 * u128::from(index));
    [(); 16].map(|()| u64::from(rng.next_u32()))
}

/// Earth row `index`, or rubble row `index`, and its first hole. `above` is the hole that it may align to.
pub(crate) fn row(setup: &Setup, rubble: bool, index: u64, above: Option<u64>) -> (Row, u64) {
    let words = block(setup.seed(), if rubble { 2 } else { 1 }, index);
    let below = |word: usize, n: u64| (words[word] * n) >> 32;
    let (earth, skills) = (&setup.rules().earth, setup.modifiers());

    let biome = setup.rules().biomes.iter().rfind(|biome| !rubble && biome.from_row <= index);

    let mut holes = vec![below(1, 10)];
    if below(0, 10_000) < biome.and_then(|biome| biome.two_hole_bp).unwrap_or(earth.two_hole_bp) {
        holes.push((holes[0] + 1 + below(2, 9)) % 10);
    }
    if below(3, 10_000) < skills.hole_patch_bp {
        holes.truncate(1);
    }
    match above.filter(|_| below(4, 10_000) < skills.hole_align_bp) {
        Some(p) if holes.get(1) == Some(&p) => holes.swap(0, 1),
        Some(p) => holes[0] = p,
        None => {}
    }
    let band = earth.bands.iter().rfind(|band| band.from_row <= index).unwrap();
    let ore = if rubble { 0 } else { (band.ore + skills.ore_weight).min(earth.max_ore) };
    let coin = if rubble { 0 } else { (band.coin + skills.coin_weight).min(earth.max_coin) };
    let cell = |x: usize| match below(6 + x, 100) {
        _ if holes.contains(&(x as u64)) => Cell::Empty,
        roll if roll < coin => Cell::Coin,
        roll if roll >= 100 - ore => Cell::Ore,
        roll if roll < coin + earth.stone => Cell::Stone,
        _ => Cell::Garbage,
    };
    let mut cells: Row = std::array::from_fn(cell);
    let words = block(setup.seed(), 3, index);
    let hazards =
        biome.map(|it| [(Cell::Rock, it.rock_bp), (Cell::Gas, it.gas_bp), (Cell::Lava, it.lava_bp)]);
    for (k, (hazard, bp)) in hazards.into_iter().flatten().enumerate() {
        let plain: Vec<_> = (0..10).filter(|&x| matches!(cells[x], Cell::Garbage | Cell::Stone)).collect();
        if (words[2 * k] * 10_000) >> 32 < bp * (10_000 - skills.hazard_ward_bp) / 10_000 && !plain.is_empty()
        {
            cells[plain[((words[2 * k + 1] * plain.len() as u64) >> 32) as usize]] = hazard;
        }
    }
    (cells, holes[0])
}

/// A board as a list of rows, bottom first, that makes its own earth and rubble.
#[derive(Debug)]
pub(crate) struct PlainBoard {
    setup: Setup,
    rows: Vec<Row>,
    /// The worths of each row's ore and coins.
    worths: Vec<[u64; 2]>,
    /// The sums of the worths of what has been mined.
    pub(crate) mined: [u64; 2],
    earth_hole: Option<u64>,
    last_hole: Option<u64>,
    rubble_rows: u64,
}

impl PlainBoard {
    pub(crate) fn new(setup: &Setup) -> Self {
        let rows = vec![[Cell::Empty; 10]; setup.height().into()];
        Self {
            setup: setup.clone(),
            worths: vec![[100; 2]; rows.len()],
            mined: [0; 2],
            rows,
            earth_hole: None,
            last_hole: None,
            rubble_rows: 0,
        }
    }

    fn mine(&mut self, x: usize, y: usize) {
        if let Some(kind) = [Cell::Ore, Cell::Coin].iter().position(|&it| it == self.rows[y][x]) {
            self.mined[kind] += self.worths[y][kind];
        }
    }

    pub(crate) fn lock(&mut self, at: Placement, tool: Option<Tool>) {
        let (tools, height) = (self.setup.rules().tools.clone(), self.rows.len());
        let is_piece = |cell: Cell| (1..=7).contains(&(cell as u8));
        let mut cells = at.cells().map(|(x, y)| (x as usize, y as usize));
        cells.sort_by_key(|cell| cell.1);
        if tool == Some(Tool::Bomb) {
            let is_near = |&(x, y): &(usize, usize)| {
                cells
                    .iter()
                    .any(|cell| cell.0.abs_diff(x).max(cell.1.abs_diff(y)) as u64 <= tools.bomb.radius)
            };
            for (x, y) in (0..10 * height).map(|i| (i % 10, i / 10)).filter(is_near) {
                self.mine(x, y);
                self.rows[y][x] = match self.rows[y][x] {
                    cell if is_piece(cell) => Cell::Empty,
                    cell @ (Cell::Empty | Cell::Garbage) => cell,
                    _ => Cell::Stone,
                };
            }
        } else {
            let reach =
                if tool.is_some() { tools.drill.reach + self.setup.modifiers().drill_reach } else { 0 };
            for (x, y) in cells {
                let place = (y.saturating_sub(reach as usize)..=y).find(|&y| self.rows[y][x] == Cell::Empty);
                self.rows[place.unwrap()][x] = at.piece.into();
            }
        }
        for y in (0..height).rev() {
            let row = self.rows[y];
            if row.contains(&Cell::Empty) {
                continue;
            }
            if row.contains(&Cell::Rock) {
                let cracked = |cell| {
                    if cell == Cell::Rock {
                        Cell::Stone
                    } else if is_piece(cell) {
                        Cell::Empty
                    } else {
                        cell
                    }
                };
                self.rows[y] = row.map(cracked);
                continue;
            }
            (0..10).filter(|_| !row.contains(&Cell::Lava)).for_each(|x| self.mine(x, y));
            self.rows.remove(y);
            self.worths.remove(y);
            self.worths.push([100; 2]);
        }
        self.rows.resize(height, [Cell::Empty; 10]);
    }

    /// Inserts an earth row, or with no index the next rubble row.
    pub(crate) fn insert(&mut self, index: Option<u64>) {
        let (cells, hole) = match index {
            Some(index) => row(&self.setup, false, index, self.earth_hole),
            None => row(&self.setup, true, self.rubble_rows, self.last_hole),
        };
        (self.earth_hole, self.last_hole) = (index.map(|_| hole).or(self.earth_hole), Some(hole));
        self.rubble_rows += u64::from(index.is_none());
        let biome = self.setup.rules().biomes.iter().rfind(|biome| Some(biome.from_row) <= index);
        self.worths.insert(0, biome.map_or([100; 2], |biome| [biome.ore_worth, biome.coin_worth]));
        self.rows.insert(0, cells);
        assert_eq!(self.rows.pop(), Some([Cell::Empty; 10]), "only an empty row may be pushed off the top");
    }

    pub(crate) fn dropped(&self, mut at: Placement) -> Placement {
        let free = |(x, y): (i8, i8)| {
            y >= 0 && self.rows.get(y as usize).is_none_or(|row| row[x as usize] == Cell::Empty)
        };
        while at.shifted(0, -1).cells().into_iter().all(free) {
            at = at.shifted(0, -1);
        }
        at
    }

    pub(crate) fn assert_is(&self, board: &Board) {
        let rows: Vec<Row> =
            (0..board.height().into()).map(|y| std::array::from_fn(|x| board.cell(x, y))).collect();
        assert_eq!(rows, self.rows);
        let holding = |test: fn(Cell) -> bool| {
            rows.iter().rev().fold(0u32, |mask, row| mask << 1 | u32::from(row.iter().copied().any(test)))
        };
        assert_eq!(board.hazard_rows(), holding(Cell::is_hazard));
        assert_eq!(u32::from(board.stack_height()), 32 - holding(|cell| cell != Cell::Empty).leading_zeros());
        let count = |kind: Cell| rows.as_flattened().iter().filter(|&&cell| cell == kind).count() as u32;
        assert_eq!(board.loot(!0), (count(Cell::Ore), count(Cell::Coin)));
        let fnv = |hash: u64, &cell: &Cell| (hash ^ cell as u64).wrapping_mul(0x0100_0000_01b3);
        assert_eq!(board.hash(), rows.as_flattened().iter().fold(0xcbf2_9ce4_8422_2325, fnv));
    }
}

#[test]
fn noise_is_the_same_in_any_order_of_asking() {
    let mut noise = Noise::new(9, 2);
    for index in [0, 1, 5, 15, 16, 3, 64, 63, u64::MAX, 0, 1 << 40] {
        let words = &block(9, 18, index / 4)[index as usize % 4 * 4..][..4];
        let plain: Vec<_> = words.iter().map(|word| ((word * 1000) >> 32) as u32).collect();
        assert_eq!(noise.rolls(index, [1000; 4])[..], plain, "{index}");
    }
}

#[test]
fn a_piece_fits_and_drops_as_its_cells_say_wherever_it_is() {
    let board = Board::from_text(32, &"J...J..... ......J..J .......... ..J....... ".repeat(8)).unwrap();
    let fits = |at: Placement| {
        let free = |(x, y): (i8, i8)| {
            (0..10).contains(&x) && y >= 0 && board.cell(x as usize, y as usize) == Cell::Empty
        };
        at.cells().into_iter().all(free)
    };
    for (piece, orientation) in Piece::ALL.into_iter().flat_map(|it| Orientation::ALL.map(|way| (it, way))) {
        let far = |near: std::ops::Range<i8>| near.chain([i8::MIN, i8::MAX]);
        for (x, y) in far(-4..12).flat_map(|x| far(-4..38).map(move |y| (x, y))) {
            let at = Placement { piece, orientation, x, y };
            let lowest =
                std::iter::successors(Some(at), |at| Some(at.shifted(0, -1))).take_while(|&at| fits(at));
            assert_eq!(
                (board.fits(at), board.dropped(at)),
                (fits(at), lowest.last().unwrap_or(at)),
                "{at:?}"
            );
        }
    }
}
