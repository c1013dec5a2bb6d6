//! What a clear is worth in this game: its pay, the digging, and its effect on the wall.

use bottomwell_core::{Cell, Piece, Reveal, Tool, Wall, WallState};
use fearless_simd::Simd;

use crate::{View, Weights, field::Field, shapes::Spot};

/// Keeps the sum of a line of play's clears far inside 32 bits.
const MAX_WORTH: i64 = 10_000_000;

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

    /// The same cells, with all else that a lock changes.
    #[inline(always)]
    pub(crate) fn after(&self, lock: &Aftermath) -> Self {
        Self {
            wall: lock.wall,
            ground: lock.ground,
            unseen: self.unseen.saturating_add(lock.inserted),
            ceiling: self.ceiling.saturating_sub(lock.inserted),
            gain: self.gain + lock.worth,
            ..*self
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
    /// The position after a plain move, but for which pieces are at hand.
    #[inline(always)]
    pub(crate) fn play<S: Simd>(&self, simd: S, from: &Position, spot: Spot) -> Position {
        let mut field = from.field;
        let full = field.place(simd, spot);
        if self.cracks(from, full)
            && let Some(cracked) = self.resolved(simd, from, spot, None)
        {
            return cracked;
        }
        let to = from.after(&self.aftermath(from, full));
        Position { field, gain: to.gain + self.landing_worth(spot), ..to }
    }

    /// Whether a rock is known to crack in some full rows, so that they do not all clear. Only a first move knows that.
    #[inline(always)]
    pub(crate) fn cracks(&self, from: &Position, full: u32) -> bool {
        let (board, full) = (self.view.board(), full.reverse_bits());
        from.taken == 0 && board.hazard_rows() & full != 0 && board.rows_with(Cell::Rock) & full != 0
    }

    #[inline(always)]
    pub(crate) fn landing_worth(&self, spot: Spot) -> i32 {
        self.weights.landing_height * spot.landing_height()
    }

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
            let (for_loot, rubble) = if mined == 0 { (0, 0) } else { self.dig(mined, lines) };
            let pay = self.prices.lines[usize::from(lines)] + for_loot;
            let own_cells: u32 =
                from.field.columns().iter().map(|column| (full & !column).count_ones()).sum();
            let ground_lines = mined.count_ones() as u8;
            (after.ground, after.inserted) = (from.ground & !mined, self.inserted(from, lines, ground_lines));
            let counted = w.eroded_cells * i32::from(lines) * own_cells as i32
                + w.ground_lines * i32::from(ground_lines)
                + w.rows_inserted * i32::from(after.inserted);
            hundredths += i64::from(w.pay) * pay + 100 * i64::from(counted);
            // A row of rubble undoes the digging of one.
            hundredths -= 100
                * i64::from(rubble)
                * i64::from(w.ground_lines + w.rows_inserted).max(self.hole_cost() / 2);
            after.inserted += rubble;
        }
        after.worth = (hundredths / 100).clamp(-MAX_WORTH, MAX_WORTH) as i32;
        after
    }

    /// How many ready rows count towards a position's wall.
    #[inline(always)]
    pub(crate) fn called_for_at(&self, from: &Position) -> u8 {
        if from.wall.is_some() && self.called_for > 1 { self.called_for } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn hole_cost(&self) -> i64 {
        self.weights.hole_cost().into()
    }

    /// What the ore and coins of some worths pay. Each is held to what the sums can bear.
    #[inline(always)]
    fn price(&self, ore_worth: u64, coin_worth: u64) -> i64 {
        let [ore, coins] = [ore_worth, coin_worth].map(|worth| worth.min(1_000_000) as i64);
        (self.prices.ore * ore + self.prices.coin * coins) / 100
    }

    /// What some of the real board's rows pay in a clear of `lines`, and the rubble that they set off.
    #[inline(always)]
    fn dig(&self, mined: u32, lines: u8) -> (i64, u8) {
        let board = self.view.board();
        if self.view.rules().biomes.is_empty() && board.hazard_rows() & mined == 0 {
            let (ore, coins) = board.loot(mined);
            return (self.prices.ore * i64::from(ore) + self.prices.coin * i64::from(coins), 0);
        }
        self.dig_among_hazards(mined, lines)
    }

    #[inline(never)]
    fn dig_among_hazards(&self, mined: u32, lines: u8) -> (i64, u8) {
        let (board, rules) = (self.view.board(), self.view.rules());
        let holding =
            |hazard: Cell| if board.hazard_rows() & mined == 0 { 0 } else { board.rows_with(hazard) & mined };
        let mut paying = mined & !holding(Cell::Lava) & !holding(Cell::Rock);
        let mut pay = 0;
        while paying != 0 {
            let y = paying.trailing_zeros();
            let (ore, coins) = board.loot(1 << y);
            let [ore_worth, coin_worth] = self.worths_in(y);
            pay += self.price(u64::from(ore) * ore_worth, u64::from(coins) * coin_worth);
            paying &= paying - 1;
        }
        let is_safe = u64::from(lines) >= rules.hazards.gas_safe_lines;
        let explosions = if is_safe { 0 } else { holding(Cell::Gas).count_ones() };
        (pay, (u64::from(explosions) * rules.hazards.gas_rubble) as u8)
    }

    /// The position after a first move, by the core's own account of its lock. That is slower than
    /// a field's, so it is kept for the moves that crack a rock.
    #[inline(never)]
    pub(crate) fn resolved<S: Simd>(
        &self,
        simd: S,
        root: &Position,
        spot: Spot,
        tool: Option<Tool>,
    ) -> Option<Position> {
        simd.vectorize(
            #[inline(always)]
            || {
                let (board, resolved) = self.view.after(spot.placement(), tool)?;
                let to = root.after(&self.aftermath(root, resolved.rows.reverse_bits()));
                let blasted = [resolved.blasted.ore_worth, resolved.blasted.coin_worth];
                let eased = self.easing_worth(blasted, resolved.cracked.into(), resolved.defused.into());
                Some(Position {
                    field: Field::of(simd, &board),
                    gain: to.gain + self.landing_worth(spot) + eased,
                    ..to
                })
            },
        )
    }

    /// The worth of the ore and the coins that a lock blasts, the rows that it cracks and the hazards that it defuses.
    #[inline(always)]
    pub(crate) fn easing_worth(&self, [ore_worth, coin_worth]: [u64; 2], cracked: u32, defused: u32) -> i32 {
        let blasted = i64::from(self.weights.pay) * self.price(ore_worth, coin_worth) / 100;
        // A rock must be cracked before its row can be dug, whatever that leaves on top.
        let eased = self.hole_cost() * i64::from(6 * cracked + defused) / 2;
        (blasted + eased).clamp(-MAX_WORTH, MAX_WORTH) as i32
    }

    /// What an ore cell and a coin in one of the real board's rows are worth, in hundredths of the usual.
    #[inline(always)]
    pub(crate) fn worths_in(&self, row: u32) -> [u64; 2] {
        let biome = self.view.board().biome(row as usize).map(|index| &self.view.rules().biomes[index]);
        biome.map_or([100; 2], |biome| [biome.ore_worth, biome.coin_worth])
    }

    /// The rows of earth and rubble that a clear is expected to push in.
    #[inline(always)]
    fn inserted(&self, from: &Position, lines: u8, ground_lines: u8) -> u8 {
        let earth = &self.view.rules().earth;
        let digs = earth.enabled && from.wall.is_none();
        // Under `earth_clears`, extra ground from an explosion is not made up for.
        let revealed = match earth.reveal {
            Reveal::EveryClear => lines,
            _ if self.view.is_first_version() => ground_lines,
            _ => 0,
        };
        let ground_left = (from.ground.count_ones() as u8 - ground_lines).saturating_add(from.unseen);
        self.view.floor().saturating_sub(ground_left).max(if digs { revealed } else { 0 })
    }
}

/// Which of the real board's rows of ground are among a field's full rows.
#[inline(always)]
fn mined(mut ground: u32, mut full: u32) -> u32 {
    let mut mined = 0;
    full &= !u32::MAX.unbounded_shr(ground.count_ones());
    if ground & ground.wrapping_add(1) == 0 {
        // None is missing yet.
        return full.reverse_bits();
    }
    while full != 0 {
        let lowest = ground & ground.wrapping_neg();
        mined |= lowest * (full >> 31);
        (ground, full) = (ground ^ lowest, full << 1);
    }
    mined
}
