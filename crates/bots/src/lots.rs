//! Drawing one of the best moves by lot: plainly, and faster with a lane for each move.
//!
//! A move's appeal is its score, less what a [`Waver`] holds against it. Its odds follow from how far that falls
//! short of the best appeal. The moves are laid end to end by rank, each as long as its odds, and a roll picks a point.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*, u32x8};

use crate::{
    field::Field,
    pool::{KEYED_VECTORS, Keyed, Move, greatest_key_under},
    search::Search,
    waver::{MAX_HALVINGS, Waver},
};

/// No more moves than this are weighed against each other.
const MAX_MOVES: usize = 24;

pub(crate) trait Lots {
    /// The move that a roll below 65,536 picks, and its rank. None if there is no move.
    fn draw(&mut self, roll: u32) -> Option<(usize, Move)>;

    /// Takes the cost of sealing a hole off that move's appeal.
    fn mark_down_the_last_drawn(&mut self);
}

#[inline(always)]
fn point(total_odds: u32, roll: u32) -> u32 {
    ((u64::from(total_odds) * u64::from(roll)) >> 16) as u32
}

/// Takes moves from a search in their order, for as long as they have a chance.
pub(crate) struct OneByOne<'a, S> {
    simd: S,
    waver: Waver,
    search: &'a mut Search,
    appeals: [u32; MAX_MOVES],
    count: usize,
    last_drawn: usize,
}

impl<'a, S: Simd> OneByOne<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, waver: Waver, search: &'a mut Search) -> Self {
        Self { simd, waver, search, appeals: [0; MAX_MOVES], count: 0, last_drawn: 0 }
    }
}

impl<S: Simd> Lots for OneByOne<'_, S> {
    #[inline(always)]
    fn draw(&mut self, roll: u32) -> Option<(usize, Move)> {
        let waver = self.waver;
        let mut best = self.appeals[..self.count].iter().copied().max().unwrap_or(0);
        while self.count < MAX_MOVES
            && let Some(next) = self.search.choice(self.simd, self.count)
            && next.score + MAX_HALVINGS * waver.halving > best
        {
            self.appeals[self.count] = next.score - if next.holds() { waver.hold_cost } else { 0 };
            best = best.max(self.appeals[self.count]);
            self.count += 1;
        }
        let appeals = &self.appeals[..self.count];
        let odds = || appeals.iter().map(|appeal| waver.odds(best - appeal));
        let (point, mut so_far) = (point(odds().sum(), roll), 0);
        let by_lot = odds().position(|odds| {
            so_far += odds;
            so_far > point
        });
        // A player who does not waver at all gives no move any odds.
        self.last_drawn = by_lot.or_else(|| appeals.iter().position(|&appeal| appeal == best))?;
        Some((self.last_drawn, self.search.choice(self.simd, self.last_drawn)?))
    }

    #[inline(always)]
    fn mark_down_the_last_drawn(&mut self) {
        self.appeals[self.last_drawn] -= self.waver.seal_cost;
    }
}

/// Sums the odds of all moves in no order, and then ranks only as many as come before the point.
pub(crate) struct Lanes<'a, S: Simd> {
    waver: Waver,
    moves: &'a Keyed<'a, S>,
    appeals: [i32x8<S>; KEYED_VECTORS],
    /// Moves with keys up to this one are known not to be among the [`MAX_MOVES`] best.
    left_out_up_to: u32,
    last_drawn: u32,
}

impl<'a, S: Simd> Lanes<'a, S> {
    /// The waverings for which [`odds`] is exact.
    pub(crate) const HALVINGS: Range<u32> = 1..1 << 16;

    #[inline(always)]
    pub(crate) fn new(waver: Waver, moves: &'a Keyed<'a, S>) -> Self {
        let mut appeals = [moves.keys[0].cast_signed(); KEYED_VECTORS];
        for (nth, appeals) in appeals.iter_mut().enumerate() {
            *appeals = ((moves.keys[nth] >> 8) - (moves.holds[nth] & waver.hold_cost)).cast_signed();
        }
        Self { waver, moves, appeals, left_out_up_to: 0, last_drawn: 0 }
    }

    #[inline(always)]
    fn best_appeal(&self) -> i32 {
        let mut best = self.appeals[0];
        for &appeals in &self.appeals[1..] {
            best = best.max(appeals);
        }
        best.reduce_max()
    }

    /// If more than [`MAX_MOVES`] have a chance beside the best appeal, leaves out the rest. Says whether it did.
    #[inline(always)]
    fn leave_out_the_surplus(&mut self, best: i32) -> bool {
        let keys = &self.moves.keys;
        let mut limit = (best as u32 - MAX_HALVINGS * self.waver.halving) << 8 | 0xff;
        let mut counts = i32x8::splat(keys[0].simd, 0);
        for keys in keys {
            counts -= keys.simd_gt(limit).to_vector();
        }
        let count = counts.reduce_sum() as usize;
        if count <= MAX_MOVES || self.left_out_up_to > 0 {
            return false;
        }
        // With their bits turned over, the least key over a limit is the greatest under it.
        let mut turned = *keys;
        for keys in &mut turned {
            *keys = !*keys;
        }
        for _ in MAX_MOVES..count {
            limit = !greatest_key_under(&turned, !limit);
        }
        for (appeals, keys) in self.appeals.iter_mut().zip(keys) {
            *appeals &= keys.simd_gt(limit).to_vector();
        }
        self.left_out_up_to = limit;
        true
    }
}

impl<S: Simd> Lots for Lanes<'_, S> {
    #[inline(always)]
    fn draw(&mut self, roll: u32) -> Option<(usize, Move)> {
        let mut best = self.best_appeal();
        if self.leave_out_the_surplus(best) {
            best = self.best_appeal();
        }
        let keys = &self.moves.keys;
        let mut each = [[0; 8]; KEYED_VECTORS];
        let mut total = u32x8::splat(keys[0].simd, 0);
        for (each, &appeals) in each.iter_mut().zip(&self.appeals) {
            let odds = odds(-appeals + best, self.waver.halving);
            odds.store_array(each);
            total += odds;
        }
        let point = point(total.reduce_sum(), roll);
        let (mut key, mut so_far) = (0, 0);
        for rank in 0..MAX_MOVES {
            key = greatest_key_under(keys, key);
            so_far += each.as_flattened()[self.moves.lane_of(key)];
            if so_far > point {
                self.last_drawn = key;
                return Some((rank, self.moves.move_of(key)));
            }
        }
        None
    }

    #[inline(always)]
    fn mark_down_the_last_drawn(&mut self) {
        for (appeals, keys) in self.appeals.iter_mut().zip(&self.moves.keys) {
            *appeals -= keys.simd_eq(self.last_drawn).to_vector() & self.waver.seal_cost as i32;
        }
    }
}

/// [`Waver::odds`] in each lane.
///
/// A quotient under 512 that is not whole lies at least `1 / halving` from a whole number, which is more than a
/// float can be rounded by. And the bits of a float count down just as the odds do: evenly, between powers of two.
#[inline(always)]
pub(crate) fn odds<S: Simd>(shortfall: i32x8<S>, halving: u32) -> u32x8<S> {
    let sixty_fourths: i32x8<S> = (shortfall.to_float::<f32x8<S>>() / (halving as f32 / 64.0)).to_int();
    let bits = -(sixty_fourths << 17) + 65_536f32.to_bits() as i32;
    let odds: i32x8<S> = bits.bitcast::<f32x8<S>>().to_int();
    (odds & shortfall.simd_lt((MAX_HALVINGS * halving) as i32).to_vector()).cast_unsigned()
}

impl Waver {
    /// The move to play, and its rank. None if there is no move.
    #[inline(always)]
    pub(crate) fn choose<S: Simd>(
        self,
        simd: S,
        search: &mut Search,
        field: &Field,
        whim: u32,
    ) -> Option<(usize, Move)> {
        match search.keyed(simd) {
            Some(moves) if Lanes::<S>::HALVINGS.contains(&self.halving) => {
                self.choose_from(simd, Lanes::new(self, &moves), field, whim)
            }
            _ => self.choose_from(simd, OneByOne::new(simd, self, search), field, whim),
        }
    }

    /// Whether a move seals a hole is slow to find out, so it is asked only of the one that is drawn.
    /// If it does, it is kept as often as `seal_cost` allows; otherwise it is marked down and the lot
    /// is drawn again. That gives each move the chance that it would have had if all had been asked.
    #[inline(always)]
    pub(crate) fn choose_from<S: Simd>(
        self,
        simd: S,
        mut lots: impl Lots,
        field: &Field,
        mut whim: u32,
    ) -> Option<(usize, Move)> {
        let mut roll = || {
            whim = whim.wrapping_mul(0x9e37_79b1).wrapping_add(1);
            whim >> 16
        };
        let mut marked_down = 0u32;
        loop {
            let (rank, drawn) = lots.draw(roll())?;
            let is_in_doubt = self.seal_cost > 0 && marked_down >> rank & 1 == 0;
            if !(is_in_doubt && field.seals(simd, drawn.spot)) || roll() < self.odds(self.seal_cost) {
                return Some((rank, drawn));
            }
            lots.mark_down_the_last_drawn();
            marked_down |= 1 << rank;
        }
    }
}
