//! Drawing one of the best moves by lot: plainly, and faster with a lane for each move.
//!
//! A move's appeal is its score, less what a [`Waver`] holds against it. Its odds follow from how far that falls
//! short of the best appeal. The moves are laid end to end by rank, each as long as its odds, and a roll picks a point.

use fearless_simd::{Simd, i32x8, prelude::*, u16x16};

use crate::{
    numbers::Numbers,
    pool::{Move, SLOTS, Sheet},
    search::Search,
    surface::Table,
    trials::Trials,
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
    sheet: &'a Sheet,
    /// How far each move's score falls short of the best score, and how far its appeal does. The most that a lane holds
    /// stands for any move that has no chance.
    by_score: Numbers<S>,
    by_appeal: Numbers<S>,
    last_drawn: usize,
}

impl<'a, S: Simd> Lanes<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, waver: Waver, sheet: &'a Sheet) -> Self {
        let mut by_score = Numbers([u16x16::splat(simd, 0); _]);
        for (numbers, [first, second]) in by_score.0.iter_mut().zip(sheet.scores(simd).as_chunks().0) {
            *numbers = (!*first - !sheet.best).saturating_narrow(!*second - !sheet.best);
        }
        let mut by_appeal = by_score;
        by_appeal.raise(sheet.holds, waver.hold_cost as u16);
        Self { waver, sheet, by_score, by_appeal, last_drawn: 0 }
    }

    /// If more than [`MAX_MOVES`] have a chance beside the best appeal, leaves out the rest. Says whether it did.
    #[inline(always)]
    fn leave_out_the_surplus(&mut self, best: u16x16<S>) -> bool {
        let limit = best + (MAX_HALVINGS * self.waver.halving) as u16;
        let mut kept = self.by_score.slots(
            #[inline(always)]
            |it| it.simd_lt(limit),
        );
        if kept.count_ones() as usize <= MAX_MOVES {
            return false;
        }
        let (mut under_limit, mut last_out) = (self.by_score.taken_from(limit), 0);
        while kept.count_ones() as usize > MAX_MOVES {
            under_limit.step_on();
            last_out = under_limit.zeros();
            kept ^= last_out;
        }
        // Of those that tie for the last places, the first stay.
        for _ in kept.count_ones() as usize..MAX_MOVES {
            kept |= last_out & last_out.wrapping_neg();
            last_out &= last_out - 1;
        }
        self.by_score.raise(!kept, u16::MAX);
        self.by_appeal.raise(!kept, u16::MAX);
        true
    }
}

impl<S: Simd> Lots for Lanes<'_, S> {
    #[inline(always)]
    fn draw(&mut self, roll: u32) -> Option<(usize, Move)> {
        let mut best = self.by_appeal.least();
        if self.leave_out_the_surplus(best) {
            best = self.by_appeal.least();
        }
        let mut each = [[0; 16]; SLOTS / 16];
        let mut total = i32x8::splat(self.by_score.0[0].simd, 0);
        for (each, &shortfalls) in each.iter_mut().zip(&self.by_appeal.0) {
            let odds = quarter_odds(shortfalls - best, self.waver.halving as u16);
            odds.store_array(each);
            total += odds.cast_signed().pairwise_dot_product(1);
        }
        let point = point(total.reduce_sum() as u32, roll);
        let (mut count, mut so_far) = (0, 0);
        // The point lies short of the total, so some move reaches past it.
        self.last_drawn = self.by_score.find_in_order(
            #[inline(always)]
            |slot| {
                (count, so_far) = (count + 1, so_far + u32::from(each.as_flattened()[slot]));
                so_far > point
            },
        );
        Some((count - 1, self.sheet.move_in(self.last_drawn)))
    }

    #[inline(always)]
    fn mark_down_the_last_drawn(&mut self) {
        self.by_appeal.raise(1 << self.last_drawn, self.waver.seal_cost as u16);
    }
}

/// A quarter of [`Waver::odds`] in each lane, which is always whole.
#[inline(always)]
pub(crate) fn quarter_odds<S: Simd>(shortfall: u16x16<S>, halving: u16) -> u16x16<S> {
    let (simd, shortfall) = (shortfall.simd, shortfall.min(MAX_HALVINGS as u16 * halving));
    // Multiplying by the reciprocal gives the quotient or one less, and the remainder tells which.
    let reciprocal = ((64 << 16) / u32::from(halving)) as u16;
    let (first, second) = shortfall.widening_mul(u16x16::splat(simd, reciprocal));
    let nearly = (first >> 16).narrow(second >> 16);
    let remainder = ((shortfall << 6) - nearly * halving).cast_signed();
    let sixty_fourths = nearly - remainder.simd_ge(halving as i16).to_vector().cast_unsigned();
    // The upper byte of each lane looks up a zero.
    let by_halvings = Table::new(simd, [128u8 as i8, 64, 32, 16, 8, 4, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
    let scale = by_halvings.at((sixty_fourths >> 6 | 15 << 8).bitcast());
    (u16x16::splat(simd, 128) - (sixty_fourths & 63)) * scale.bitcast::<u16x16<S>>()
}

impl Waver {
    /// Whether [`quarter_odds`] is exact for it, and a lane holds the shortfall of every move that has a chance.
    #[inline(always)]
    pub(crate) fn fits_lanes(self) -> bool {
        self.halving > 64 && self.hold_cost + self.seal_cost + MAX_HALVINGS * self.halving < u16::MAX.into()
    }

    /// The move to play from the root of a search, and its rank. None if there is no move.
    #[inline(always)]
    pub(crate) fn choose<S: Simd>(
        self,
        search: &mut Search,
        root: &Trials<'_, S>,
        whim: u32,
    ) -> Option<(usize, Move)> {
        match search.only_sheet() {
            Some(sheet) if self.fits_lanes() => {
                self.choose_from(Lanes::new(root.simd, self, sheet), root, whim)
            }
            _ => self.choose_from(OneByOne::new(root.simd, self, search), root, whim),
        }
    }

    /// Whether a move seals a hole is slow to find out, so it is asked only of the one that is drawn.
    /// If it does, it is kept as often as `seal_cost` allows; otherwise it is marked down and the lot
    /// is drawn again. That gives each move the chance that it would have had if all had been asked.
    #[inline(always)]
    pub(crate) fn choose_from<S: Simd>(
        self,
        mut lots: impl Lots,
        root: &Trials<'_, S>,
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
            if !(is_in_doubt && root.seals(drawn.spot)) || roll() < self.odds(self.seal_cost) {
                return Some((rank, drawn));
            }
            lots.mark_down_the_last_drawn();
            marked_down |= 1 << rank;
        }
    }
}
