//! What a clear is worth in this game: its pay, the digging, and its effect on the wall.

use bottomwell_core::{Piece, Reveal, Wall, WallState};
use fearless_simd::Simd;

use crate::{View, Weights, field::Field};

/// Keeps the sum of a line of play's clears far inside 32 bits.
const MOST_WORTH: i64 = 10_000_000;

/// A position in a search. Rows that a clear would reveal are unknown, so they are left out and
/// the ceiling is lowered instead.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) field: Field,
    pub(crate) wall: Option<WallState>,
    /// Which of the real board's rows of ground are still there; bit `y` is row `y`.
    pub(crate) ground: u32,
    /// The rows that have been left out.
    pub(crate) unseen: u8,
    pub(crate) ceiling: u8,
    pub(crate) held: Option<Piece>,
    /// How many pieces of the sequence have been taken.
    pub(crate) taken: u8,
    /// The worth of the moves that led here.
    pub(crate) gain: i32,
    /// The index of the first of those moves.
    pub(crate) first_move: u16,
}

impl Position {
    #[inline(always)]
    pub(crate) fn of<S: Simd>(simd: S, view: &View<'_>) -> Self {
        Self {
            field: Field::of(simd, view.board()),
            wall: view.wall().map(|(_, state)| state),
            ground: !u32::MAX.unbounded_shl(view.board().ground_rows().into()),
            unseen: 0,
            ceiling: view.board().height(),
            held: view.held(),
            taken: 0,
            gain: 0,
            first_move: 0,
        }
    }
}

/// What things pay, in hundredths of a plain single.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Prices {
    pub(crate) lines: [i64; 5],
    pub(crate) ore: i64,
    pub(crate) coin: i64,
}

impl Prices {
    pub(crate) fn of(view: &View<'_>) -> Self {
        let (money, bonus) = (&view.rules().money, view.modifiers());
        // Everything is counted in score, at `score_divisor` to one of money.
        let worth =
            |score: u64, pay: u64| u128::from(score) + u128::from(pay) * u128::from(money.score_divisor);
        let lines = [0, 1, 2, 3, 4]
            .map(|n| worth(view.clear_score(n, 0, 0), u64::from(n) * (money.per_line + money.per_depth)));
        let ore = worth(view.clear_score(0, 1, 0), money.ore + bonus.ore_money);
        let coin = worth(view.clear_score(0, 0, 1), money.coin + bonus.coin_money);
        // If a single pays next to nothing, the dearest thing sets the scale instead.
        let unit = lines[1].max(lines.into_iter().chain([ore, coin]).max().unwrap_or(0) / 20).max(1);
        let price = |worth: u128| (worth * 100 / unit) as i64;
        Self { lines: lines.map(price), ore: price(ore), coin: price(coin) }
    }
}

/// The size of clear that a wall calls for: the smallest with which steady play breaks it without
/// a timeout, or else the one that hurts it most. Found by playing the core's own wall turns, so it
/// holds for any archetype and any numbers.
pub(crate) fn clear_called_for(view: &View<'_>, wall: &Wall) -> u8 {
    const LOCKS: u8 = 48;
    const LOCKS_A_LINE: u8 = 2;
    let hp_left = |size: u8| {
        let mut state = WallState::fresh(wall);
        for lock in 1..=LOCKS {
            let lines = if lock % (LOCKS_A_LINE * size) == 0 { size } else { 0 };
            let before = state.hp();
            let turn = state.take_turn(wall, lines, view.attack(lines));
            if turn.broke || turn.penalty.is_some() {
                return if turn.broke { 0 } else { before };
            }
        }
        // A wall that outlasts the trial only has to be losing.
        if state.hp() + view.attack(size) < wall.hp { 0 } else { state.hp() }
    };
    (1..=4)
        .find(|&size| hp_left(size) == 0)
        .or_else(|| (1..=4).min_by_key(|&size| hp_left(size)))
        .unwrap_or(1)
}

/// Everything that is fixed during one decision.
pub(crate) struct Outlook<'a> {
    pub(crate) view: &'a View<'a>,
    pub(crate) weights: &'a Weights,
    pub(crate) prices: &'a Prices,
    pub(crate) wall: Option<&'a Wall>,
    pub(crate) called_for: u8,
}

/// What a lock changes besides the cells.
#[derive(Clone, Copy)]
pub(crate) struct Aftermath {
    pub(crate) worth: i32,
    pub(crate) inserted: u8,
    pub(crate) ground: u32,
    pub(crate) wall: Option<WallState>,
}

impl Outlook<'_> {
    /// The aftermath of a lock that fills these rows of a position, or none.
    #[inline(always)]
    pub(crate) fn aftermath(&self, from: &Position, full: u32) -> Aftermath {
        let (w, lines) = (self.weights, full.count_ones() as u8);
        let mut after = Aftermath { worth: 0, inserted: 0, ground: from.ground, wall: from.wall };
        let mut hundredths = 0;
        if let (Some(wall), Some(state)) = (self.wall, &mut after.wall) {
            let hp = state.hp() as i64;
            let broke = state.take_turn(wall, lines, self.view.attack(lines)).broke;
            if state.hp() as i64 != hp {
                let unit = self.view.attack(1).max(self.view.attack(4) / 8).max(1) as i64;
                hundredths += i64::from(w.wall_damage) * ((hp - state.hp() as i64) * 100 / unit);
            }
            if broke {
                (hundredths, after.wall) = (hundredths + 100 * i64::from(w.wall_break), None);
            } else if lines < self.called_for {
                hundredths += 100 * i64::from(w.small_clears) * i64::from(lines);
            }
        }
        if lines > 0 {
            let mined = mined(from.ground, full);
            let (ore, coins) = if mined == 0 { (0, 0) } else { self.view.board().loot(mined) };
            let pay = self.prices.lines[usize::from(lines)]
                + self.prices.ore * i64::from(ore)
                + self.prices.coin * i64::from(coins);
            let own_cells: u32 =
                from.field.columns().iter().map(|column| (full & !column).count_ones()).sum();
            let ground_lines = mined.count_ones() as u8;
            (after.ground, after.inserted) = (from.ground & !mined, self.inserted(from, lines, ground_lines));
            let counted = w.eroded_cells * i32::from(lines) * own_cells as i32
                + w.ground_lines * i32::from(ground_lines)
                + w.rows_inserted * i32::from(after.inserted);
            hundredths += i64::from(w.pay) * pay + 100 * i64::from(counted);
        }
        after.worth = (hundredths / 100).clamp(-MOST_WORTH, MOST_WORTH) as i32;
        after
    }

    /// The rows of earth and rubble that a clear is expected to push in.
    #[inline(always)]
    fn inserted(&self, from: &Position, lines: u8, ground_lines: u8) -> u8 {
        let earth = &self.view.rules().earth;
        let digs = earth.enabled && from.wall.is_none();
        let revealed = if earth.reveal == Reveal::EveryClear { lines } else { ground_lines };
        let ground_left = from.ground.count_ones() as u8 + from.unseen - ground_lines;
        self.view.floor().saturating_sub(ground_left).max(if digs { revealed } else { 0 })
    }
}

/// Which of the real board's rows of ground are among a field's full rows.
#[inline(always)]
fn mined(mut ground: u32, mut full: u32) -> u32 {
    let mut mined = 0;
    full &= !u32::MAX.unbounded_shr(ground.count_ones());
    while full != 0 {
        let lowest = ground & ground.wrapping_neg();
        mined |= lowest * (full >> 31);
        (ground, full) = (ground ^ lowest, full << 1);
    }
    mined
}
