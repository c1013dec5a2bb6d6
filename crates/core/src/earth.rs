//! Earth and rubble rows, each made in a few passes from its own blocks of rolls.

use core::{
    fmt::{self, Write},
    hint::select_unpredictable,
};

use serde::{Deserialize, Serialize};
use wide::{bytemuck::cast, i8x16, i16x8, i32x4, u32x4};

use crate::{
    Board, Cell, Setup,
    board::Stratum,
    effect::{BASIS_POINTS, PERCENT},
    rolls::{self, Block, Stream, below, limit},
};

/// The rolls of this many rows of earth are made at once.
const ROWS_AHEAD: usize = 16;

/// One row of earth or rubble. As text it is ten cell characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EarthRow {
    pub(crate) holes: u16,
    pub(crate) stone: u16,
    pub(crate) ore: u16,
    pub(crate) coins: u16,
    /// For rock, gas and lava, four bits each: 0 for none, or else its column and 1.
    hazards: u16,
    pub(crate) stratum: Stratum,
    pub(crate) first_hole: u8,
    patched: bool,
    aligned: bool,
}

impl EarthRow {
    pub(crate) const COLUMNS: u16 = (1 << Board::WIDTH) - 1;

    /// Its cells, left to right.
    pub fn cells(self) -> [Cell; Board::WIDTH] {
        let [rock, gas, lava] = self.hazard_columns();
        let kinds = [
            (self.holes, Cell::Empty),
            (self.stone, Cell::Stone),
            (self.ore, Cell::Ore),
            (self.coins, Cell::Coin),
            (rock, Cell::Rock),
            (gas, Cell::Gas),
            (lava, Cell::Lava),
        ];
        core::array::from_fn(|x| {
            kinds.iter().find(|(mask, _)| mask >> x & 1 == 1).map_or(Cell::Garbage, |kind| kind.1)
        })
    }

    /// Masks of the rock, the gas and the lava.
    #[inline]
    pub(crate) fn hazard_columns(self) -> [u16; 3] {
        [0, 4, 8].map(|shift| 1 << (self.hazards >> shift & 15) >> 1)
    }

    /// Whether it holds this hazard.
    #[inline]
    pub fn has_hazard(self, hazard: Cell) -> bool {
        hazard.is_hazard() && self.hazard_columns()[hazard as usize - Cell::Rock as usize] != 0
    }

    /// Its biome, as an index into [`Rules::biomes`](crate::Rules::biomes). Rubble has none.
    #[inline]
    pub fn biome(self) -> Option<usize> {
        self.stratum.biome()
    }

    /// The hazard pass: each that is rolled takes one of the `plain` columns. Gives the row's `hazards`,
    /// and the columns that stay plain.
    fn roll_hazards(mut plain: u16, rolls: &Block, chances: [u32; 3]) -> (u16, u16) {
        let mut hazards = 0;
        for (kind, chance) in chances.into_iter().enumerate() {
            if below(rolls[2 * kind], BASIS_POINTS as u32) < chance && plain != 0 {
                let skipped = 0..below(rolls[2 * kind + 1], plain.count_ones());
                let column = skipped.fold(plain, |left, _| left & (left - 1)).trailing_zeros() as u16;
                plain &= !(1 << column);
                hazards |= (column + 1) << (4 * kind);
            }
        }
        (hazards, plain)
    }

    /// The number of holes: 1 or 2.
    #[inline]
    pub fn holes(self) -> u32 {
        self.holes.count_ones()
    }

    /// The number of ore cells.
    #[inline]
    pub fn ore(self) -> u32 {
        self.ore.count_ones()
    }

    /// The number of coins.
    #[inline]
    pub fn coins(self) -> u32 {
        self.coins.count_ones()
    }

    /// Whether the patch pass took a second hole away.
    #[inline]
    pub fn patched(self) -> bool {
        self.patched
    }

    /// Whether the align pass put its first hole under that of the row before.
    #[inline]
    pub fn aligned(self) -> bool {
        self.aligned
    }

    /// Whether one of its holes lies under a hole of `above`.
    #[inline]
    pub fn continues(self, above: EarthRow) -> bool {
        self.holes & above.holes != 0
    }
}

impl fmt::Display for EarthRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells().iter().try_for_each(|cell| f.write_char(cell.symbol()))
    }
}

/// The chances of the three hole passes, as [limits](limit) on the raw words.
#[derive(Clone, Copy, Debug)]
struct HoleOdds {
    two: u64,
    patch: u64,
    align: u64,
}

impl HoleOdds {
    fn of(setup: &Setup) -> Self {
        let (earth, modifiers) = (&setup.rules().earth, setup.modifiers());
        let [two, patch, align] = [earth.two_hole_bp, modifiers.hole_patch_bp, modifiers.hole_align_bp]
            .map(|chance| limit(chance, BASIS_POINTS));
        Self { two, patch, align }
    }

    #[inline]
    fn aligns(self, rolls: &Block) -> bool {
        u64::from(rolls[4]) < self.align
    }

    // Written without branches: every one of these rolls is a coin toss to the processor.
    #[inline(always)]
    fn row(self, rolls: &Block, above: Option<u8>, fill: FillOdds) -> EarthRow {
        let base = below(rolls[1], 10);
        let second = (base + 1 + below(rolls[2], 9)) % 10;
        let rolled_two = u64::from(rolls[0]) < self.two;
        let patched = rolled_two & (u64::from(rolls[3]) < self.patch);

        let aligned = above.is_some() & self.aligns(rolls);
        let first = select_unpredictable(aligned, u32::from(above.unwrap_or(0)), base);
        let second = select_unpredictable(second == first, base, second);
        let holes = 1 << first | u16::from(rolled_two & !patched) << second;

        let [coins, ore, stone] = fill.cells(rolls).map(|mask| mask & !holes);
        EarthRow {
            holes,
            stone,
            ore,
            coins,
            hazards: 0,
            stratum: Stratum::NONE,
            first_hole: first as u8,
            patched,
            aligned,
        }
    }
}

/// The fill pass, as the greatest raw word that is not yet ore and the [limits](limit) of the rest. Each is
/// [signed], and in every lane.
#[derive(Clone, Copy, Debug)]
struct FillOdds {
    coin_below: i32x4,
    stone_below: i32x4,
    ore_above: i32x4,
}

/// Words as signed numbers in the same order, which are the only kind that every processor compares in vectors.
#[inline(always)]
fn signed(words: u32x4) -> i32x4 {
    (words ^ u32x4::splat(1 << 31)).cast_signed()
}

impl FillOdds {
    fn new(ore: u64, coin: u64, stone: u64) -> Self {
        let lanes = |word: u64| signed(u32x4::splat(word as u32));
        Self {
            coin_below: lanes(limit(coin, PERCENT)),
            stone_below: lanes(limit(coin + stone, PERCENT)),
            ore_above: lanes(limit(PERCENT - ore, PERCENT) - 1),
        }
    }

    /// Masks of the coin, ore and stone columns.
    #[inline(always)]
    fn cells(self, rolls: &Block) -> [u16; 3] {
        // Twelve words rather than ten make three whole vectors; the first two are shifted out.
        let words = [4, 8, 12].map(|at| signed(u32x4::from_array(core::array::from_fn(|i| rolls[at + i]))));
        let columns = |[a, b, c]: [i32x4; 3]| {
            let halves = [[a, b], [c, i32x4::ZERO]].map(|pair| i16x8::from_i32x8_saturate(cast(pair)));
            i8x16::from_i16x16_saturate(cast(halves)).to_bitmask() as u16 >> 2
        };
        let under = |limit: i32x4| columns(words.map(|words| words.simd_lt(limit)));
        let ore = columns(words.map(|words| words.simd_gt(self.ore_above)));
        let coins = under(self.coin_below);
        [coins, ore, under(self.stone_below) & !coins]
    }
}

/// A stretch of rows in one band and one biome.
#[derive(Clone, Copy, Debug)]
struct Layer {
    holes: HoleOdds,
    fill: FillOdds,
    /// The chances of rock, gas and lava in basis points, unless all are 0.
    hazards: Option<[u32; 3]>,
    stratum: Stratum,
    last_row: u64,
}

impl Layer {
    #[cold]
    fn at(setup: &Setup, row: u64) -> Self {
        let (rules, modifiers) = (setup.rules(), setup.modifiers());
        let earth = &rules.earth;
        let next_band = earth.bands.partition_point(|band| band.from_row <= row);
        let band = &earth.bands[next_band - 1];
        let ore = (band.ore + modifiers.ore_weight).min(earth.max_ore);
        let coin = (band.coin + modifiers.coin_weight).min(earth.max_coin);

        let index = rules.biome_of_row(row);
        let biome = index.map(|index| &rules.biomes[index]);
        let two_hole_bp = biome.and_then(|biome| biome.two_hole_bp).unwrap_or(earth.two_hole_bp);
        let warded = |chance: u64| (chance * (BASIS_POINTS - modifiers.hazard_ward_bp) / BASIS_POINTS) as u32;
        let hazards = biome.map(|biome| [biome.rock_bp, biome.gas_bp, biome.lava_bp].map(warded));

        let next_rows = [
            earth.bands.get(next_band).map(|band| band.from_row),
            rules.biomes.get(index.map_or(0, |index| index + 1)).map(|biome| biome.from_row),
        ];
        Self {
            holes: HoleOdds { two: limit(two_hole_bp, BASIS_POINTS), ..HoleOdds::of(setup) },
            fill: FillOdds::new(ore, coin, earth.stone),
            hazards: hazards.filter(|chances| *chances != [0; 3]),
            stratum: Stratum::of_row(rules, row),
            last_row: next_rows.into_iter().flatten().min().map_or(u64::MAX, |next| next - 1),
        }
    }
}

/// The endless earth under a run: an iterator over its rows, from the top down.
///
/// ```
/// use bottomwell_core::{Earth, Loadout, Rules, Setup};
///
/// let setup = Setup::new(&Rules::default().check()?, Loadout::default(), 42);
/// assert_eq!(Earth::new(&setup).next().unwrap().to_string(), "#%##*##.##");
/// assert_eq!(Earth::from_row(&setup, 7).next().unwrap().to_string(), "##.##.*#%#");
/// # Ok::<(), bottomwell_core::Invalid>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "generate_earth_row")]
pub struct Earth {
    setup: Setup,
    stream: Stream<ROWS_AHEAD>,
    layer: Layer,
    /// Opened when a row first needs it.
    hazard_stream: Option<Stream>,
    index: u64,
    above: Option<u8>,
}

impl Earth {
    /// The earth from row 0.
    pub fn new(setup: &Setup) -> Self {
        Self::from_row(setup, 0)
    }

    /// The earth from any row, without making the rows before it.
    pub fn from_row(setup: &Setup, index: u64) -> Self {
        let (layer, mut stream) = (Layer::at(setup, index), Stream::new(setup.seed(), rolls::EARTH));
        let above = index.checked_sub(1).map(|row| Self::first_hole(&mut stream, layer.holes, row));
        Self { setup: setup.clone(), stream, layer, hazard_stream: None, index, above }
    }

    /// A row inherits its first hole from the nearest row above it that did not align.
    fn first_hole(stream: &mut Stream<ROWS_AHEAD>, odds: HoleOdds, row: u64) -> u8 {
        let mut row = if odds.align > u32::MAX.into() { 0 } else { row };
        loop {
            let rolls = stream.block(row);
            if row == 0 || !odds.aligns(&rolls) {
                return below(rolls[1], 10) as u8;
            }
            row -= 1;
        }
    }

    #[inline(always)]
    pub(crate) fn dig(&mut self) -> EarthRow {
        if self.index > self.layer.last_row {
            self.layer = Layer::at(&self.setup, self.index);
        }
        // Every row owns a whole block, so a skill that skips a roll cannot shift later rows.
        let row = self.layer.holes.row(&self.stream.block(self.index), self.above, self.layer.fill);
        let mut row = EarthRow { stratum: self.layer.stratum, ..row };
        if let Some(chances) = self.layer.hazards {
            let plain = EarthRow::COLUMNS & !(row.holes | row.ore | row.coins);
            let (hazards, plain) = self.roll_hazards(plain, chances);
            (row.hazards, row.stone) = (hazards, row.stone & plain);
        }
        self.index = self.index.saturating_add(1);
        self.above = Some(row.first_hole);
        row
    }

    // Handing this the whole row would put every row through memory, which is slow.
    #[inline(never)]
    fn roll_hazards(&mut self, plain: u16, chances: [u32; 3]) -> (u16, u16) {
        let stream = self.hazard_stream.get_or_insert_with(|| Stream::new(self.setup.seed(), rolls::HAZARDS));
        EarthRow::roll_hazards(plain, &stream.block(self.index), chances)
    }
}

impl Iterator for Earth {
    type Item = EarthRow;

    // Inlined into a caller's debug build, it would lose the optimisation that this crate has been given.
    #[cfg_attr(debug_assertions, inline(never))]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<EarthRow> {
        Some(self.dig())
    }
}

/// The barren rows that hold the floor up while no earth is revealed.
#[derive(Clone, Debug)]
pub(crate) struct Rubble {
    stream: Stream,
    holes: HoleOdds,
    fill: FillOdds,
}

impl Rubble {
    pub(crate) fn new(setup: &Setup) -> Self {
        let fill = FillOdds::new(0, 0, setup.rules().earth.stone);
        Self { stream: Stream::new(setup.seed(), rolls::RUBBLE), holes: HoleOdds::of(setup), fill }
    }

    pub(crate) fn row(&mut self, index: u64, last_hole: u8) -> EarthRow {
        self.holes.row(&self.stream.block(index), Some(last_hole), self.fill)
    }
}
