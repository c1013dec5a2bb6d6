//! Scored moves, from which the best are drawn one at a time.
//!
//! Of moves that score alike the one that comes first is played, so the order here is part of how every
//! player plays: position by position, each one's [straight drops](Layout) and then its tucks.

use bottomwell_core::{Orientation, Piece};
use fearless_simd::{Simd, prelude::*, u32x8};

use crate::{
    drops::Drops,
    layout::{Layout, MAX_DROPS, lane_of},
    shapes::Spot,
};

/// Which position a move is made from, and the piece that was dealt there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub(crate) parent: u16,
    pub(crate) dealt: Option<Piece>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub(crate) source: Source,
    pub(crate) spot: Spot,
    pub(crate) tucked: bool,
    pub(crate) score: u32,
}

impl Move {
    /// Whether its piece comes by the hold key.
    #[inline(always)]
    pub(crate) fn holds(&self) -> bool {
        Some(self.spot.piece) != self.source.dealt
    }
}

/// The moves that one [`Sheet`] has room for.
pub(crate) const SLOTS: usize = 80;
const TUCK_SLOTS: usize = SLOTS - MAX_DROPS;

/// Moves from one position, with a slot for each: its drops, and after the most that there can be of those, some tucks.
#[derive(Clone)]
pub(crate) struct Sheet {
    pub(crate) drops: Drops,
    pub(crate) layout: &'static Layout,
    source: Source,
    tucks: [Spot; TUCK_SLOTS],
    tuck_count: usize,
    /// A bit for each slot whose piece comes by the hold key.
    pub(crate) holds: u128,
    /// The best score that is left, or 0.
    pub(crate) best: u32,
}

impl Sheet {
    #[inline(always)]
    pub(crate) fn spot(&self, slot: usize) -> Spot {
        match self.layout.spots.get(slot) {
            Some(&on_the_floor) => Spot { y: self.drops.rows[lane_of(slot)] as u8, ..on_the_floor },
            None => self.tucks[slot - MAX_DROPS],
        }
    }

    #[inline(always)]
    pub(crate) fn move_in(&self, slot: usize) -> Move {
        let (spot, score) = (self.spot(slot), self.drops.scores[slot]);
        Move { source: self.source, spot, tucked: slot >= MAX_DROPS, score }
    }

    #[inline(always)]
    pub(crate) fn scores<S: Simd>(&self, simd: S) -> [u32x8<S>; SLOTS / 8] {
        let mut vectors = [u32x8::splat(simd, 0); _];
        for (vector, scores) in vectors.iter_mut().zip(self.drops.scores.as_chunks().0) {
            *vector = u32x8::load_array_ref(simd, scores);
        }
        vectors
    }

    #[inline(always)]
    fn find_best<S: Simd>(&mut self, simd: S) {
        let [a, b, c, d, e, f, g, h, i, j] = self.scores(simd);
        self.best = (a.max(b).max(c.max(d))).max(e.max(f).max(g.max(h))).max(i.max(j)).reduce_max();
    }

    /// The first slot that has the best score.
    #[inline(always)]
    fn best_slot<S: Simd>(&self, simd: S) -> usize {
        let mut slots = 0u128;
        for (nth, scores) in self.scores(simd).into_iter().enumerate() {
            slots |= u128::from(scores.simd_eq(self.best).to_bitmask()) << (8 * nth);
        }
        slots.trailing_zeros() as usize
    }
}

#[derive(Clone, Default)]
pub(crate) struct Pool {
    /// The first `used` are in use. The rest are kept, as it costs less to empty one than to make it.
    sheets: Vec<Sheet>,
    used: usize,
    /// The sheet and the slot of the move that was drawn last, which is yet to be taken out.
    drawn: Option<(usize, usize)>,
    /// Every placement that has ever been scored.
    pub(crate) evaluated: u64,
}

impl Pool {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        (self.used, self.drawn) = (0, None);
    }

    /// Adds the straight drops from a position, which a function scores.
    #[inline(always)]
    pub(crate) fn add_drops<S: Simd>(
        &mut self,
        simd: S,
        source: Source,
        layout: &'static Layout,
        score: impl FnOnce(&mut Sheet),
    ) {
        self.evaluated += layout.spots.len() as u64;
        let sheet = self.add_sheet(source, layout);
        score(sheet);
        sheet.find_best(simd);
    }

    #[inline(always)]
    fn add_sheet(&mut self, source: Source, layout: &'static Layout) -> &mut Sheet {
        if self.used == self.sheets.len() {
            let tucks = [Spot { piece: Piece::I, orientation: Orientation::Spawn, x: 0, y: 0 }; _];
            self.sheets.push(Sheet {
                drops: Drops::NONE,
                layout,
                source,
                tucks,
                tuck_count: 0,
                holds: 0,
                best: 0,
            });
        }
        self.used += 1;
        let sheet = &mut self.sheets[self.used - 1];
        (sheet.layout, sheet.source, sheet.tuck_count, sheet.holds) = (layout, source, 0, layout.holds);
        sheet
    }

    /// Adds a tuck from the position whose drops were added last.
    pub(crate) fn add_tuck(&mut self, spot: Spot, score: u32) {
        let Sheet { source, layout, tuck_count, .. } = self.sheets[self.used - 1];
        if tuck_count == TUCK_SLOTS {
            let another = self.add_sheet(source, layout);
            (another.drops, another.best) = (Drops::NONE, 0);
        }
        let sheet = &mut self.sheets[self.used - 1];
        let slot = MAX_DROPS + sheet.tuck_count;
        (sheet.tucks[sheet.tuck_count], sheet.drops.scores[slot]) = (spot, score);
        sheet.holds |= u128::from(Some(spot.piece) != source.dealt) << slot;
        sheet.best = sheet.best.max(score);
        sheet.tuck_count += 1;
        self.evaluated += 1;
    }

    /// The score of the best move in a pool that has not been drawn from.
    #[inline(always)]
    pub(crate) fn best_score(&self) -> Option<u32> {
        self.sheets[..self.used].iter().map(|sheet| sheet.best).max().filter(|&score| score > 0)
    }

    /// The sheet of a pool that has not been drawn from, if it has all of its moves on one.
    #[inline(always)]
    pub(crate) fn only_sheet(&self) -> Option<&Sheet> {
        self.sheets.first().filter(|sheet| self.used == 1 && sheet.best > 0)
    }

    /// Takes out the best move.
    #[inline(always)]
    pub(crate) fn pop<S: Simd>(&mut self, simd: S) -> Option<Move> {
        if let Some((index, slot)) = self.drawn.take() {
            self.sheets[index].drops.scores[slot] = 0;
            self.sheets[index].find_best(simd);
        }
        // With one sheet, as is usual for a first move, the next draw need not wait to learn which is best.
        let sheets = &self.sheets[..self.used];
        let (mut index, mut score) = (0, sheets.first()?.best);
        for (i, sheet) in sheets.iter().enumerate().skip(1) {
            (index, score) =
                std::hint::select_unpredictable(sheet.best > score, (i, sheet.best), (index, score));
        }
        if score == 0 {
            return None;
        }
        let slot = sheets[index].best_slot(simd);
        self.drawn = Some((index, slot));
        Some(sheets[index].move_in(slot))
    }
}
