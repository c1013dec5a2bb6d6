//! Scored moves, from which the best are drawn one at a time.
//!
//! Of moves that score alike the one that comes first is played, so the order here is part of how every
//! player plays: position by position, each one's [straight drops](PRECEDENCE) and then its tucks.

use bottomwell_core::Piece;
use fearless_simd::{Simd, prelude::*, u32x8};

use crate::{
    drops::Drops,
    shapes::{DROP_SLOTS, DROP_SPOTS, Spot, drop_count},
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

/// The straight drops from one position: of the piece that was dealt, and of the one that hold gives.
///
/// To be drawn in order, those that score just over some `floor` are given keys: how far over it they
/// are, and under that a byte that breaks ties. The next drop is then the one with the next lower key.
#[derive(Clone, Debug)]
pub(crate) struct DropsFrom {
    pub(crate) drops: [Drops; 2],
    /// Any piece will do for one that has no drops.
    pieces: [Piece; 2],
    source: Source,
    keys: [[u32; DROP_SLOTS]; 2],
    floor: u32,
    /// The key of the best that is left; 0 if it has none yet.
    next: u32,
}

/// How far over the floor a score with a key can be.
const KEYED_RANGE: u32 = u32::MAX >> 8;

/// The byte that breaks ties: by piece, by which of a position's two it is, by which is the later, and by
/// slot. Ties go by group and then by slot. Groups 0 and 1 are each piece's drops in whole sixteens, or an
/// O's nine. Group 2 is what that leaves of the later piece's, and 3 of the other's.
static PRECEDENCE: [[[[u32; DROP_SLOTS]; 2]; 2]; 7] = {
    let mut table = [[[[0; DROP_SLOTS]; 2]; 2]; 7];
    let mut i = 0;
    while i < 7 * 4 * DROP_SLOTS {
        let (row, slot) = (i / DROP_SLOTS, i % DROP_SLOTS);
        let (piece, nth, later) = (row / 4, row / 2 % 2, row % 2);
        let in_sixteens = if drop_count(Piece::ALL[piece]) > 32 { 32 } else { 16 };
        let group = if slot < in_sixteens { nth } else { 2 + (nth ^ later) };
        table[piece][nth][later][slot] = 255 - (64 * group + slot) as u32;
        i += 1;
    }
    table
};

impl DropsFrom {
    #[inline(always)]
    pub(crate) fn spot(&self, nth: usize, slot: usize) -> Spot {
        Spot { y: self.drops[nth].rows[slot] as u8, ..DROP_SPOTS[self.pieces[nth] as usize][slot] }
    }

    #[inline(always)]
    fn scores(&self) -> [&[u32; DROP_SLOTS]; 2] {
        [&self.drops[0].scores, &self.drops[1].scores]
    }

    /// Which of the two is the later of the seven pieces.
    #[inline(always)]
    fn later(&self) -> usize {
        usize::from(self.pieces[1] as u8 > self.pieces[0] as u8)
    }

    /// Gives keys to the drops, from the best score down.
    #[inline(always)]
    fn make_keys<S: Simd>(&mut self, simd: S, best: u32) {
        self.floor = best.saturating_sub(KEYED_RANGE);
        let (floor, later, mut greatest) = (self.floor, self.later(), u32x8::splat(simd, 0));
        for nth in 0..2 {
            let precedence = PRECEDENCE[self.pieces[nth] as usize][nth][later].as_chunks().0;
            let (scores, keys) = (self.drops[nth].scores.as_chunks().0, self.keys[nth].as_chunks_mut().0);
            for ((scores, precedence), keys) in scores.iter().zip(precedence).zip(keys) {
                let over = u32x8::load_array_ref(simd, scores).max(floor) - floor;
                let key = over << 8 | u32x8::load_array_ref(simd, precedence);
                key.store_array(keys);
                greatest = greatest.max(key);
            }
        }
        self.next = greatest.reduce_max();
    }

    /// The best that is left, which has this score.
    #[inline(always)]
    fn best<S: Simd>(&mut self, simd: S, score: u32) -> Move {
        if self.next == 0 {
            self.make_keys(simd, score);
        }
        let place = usize::from(!self.next as u8);
        let (group, slot) = (place / 64, place % 64);
        let nth = (group % 2) ^ ((group / 2) & self.later());
        Move { source: self.source, spot: self.spot(nth, slot), tucked: false, score }
    }

    /// Moves on from the best, and gives the next score; 0 if there is none.
    #[inline(always)]
    fn pass<S: Simd>(&mut self, simd: S) -> u32 {
        self.next = greatest_under(simd, [&self.keys[0], &self.keys[1]], self.next);
        if self.next >> 8 != 0 { self.floor + (self.next >> 8) } else { self.drop_keyed() }
    }

    /// Takes out all that have keys, and gives the best score of the rest.
    #[cold]
    fn drop_keyed(&mut self) -> u32 {
        self.next = 0;
        let scores = self.drops.iter_mut().flat_map(|drops| &mut drops.scores);
        scores.filter(|score| **score > self.floor).for_each(|score| *score = 0);
        self.scores().into_iter().flatten().copied().max().unwrap_or(0)
    }
}

/// The greatest of some numbers that is under a limit, where 0 stands for no limit. There must be one.
#[inline(always)]
fn greatest_under<S: Simd>(simd: S, numbers: [&[u32; DROP_SLOTS]; 2], limit: u32) -> u32 {
    // Taking the limit away wraps those under it round to the top.
    let mut greatest = u32x8::splat(simd, 0);
    for numbers in numbers {
        for lanes in numbers.as_chunks().0 {
            greatest = greatest.max(u32x8::load_array_ref(simd, lanes) - limit);
        }
    }
    greatest.reduce_max().wrapping_add(limit)
}

#[derive(Clone, Copy, Debug)]
enum Entry {
    /// An index into the pool's drops.
    Drops(usize),
    Tuck(Move),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    /// Only so many are in use. The rest are kept, as it costs less to empty one than to make it.
    drops: Vec<DropsFrom>,
    drops_used: usize,
    entries: Vec<Entry>,
    /// The best score left in each entry, or 0.
    best: Vec<u32>,
    /// The entry that was last drawn from, whose best is yet to be found again.
    drawn_from: Option<usize>,
    /// Every placement that has ever been scored.
    pub(crate) evaluated: u64,
}

impl Pool {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        (self.drops_used, self.drawn_from) = (0, None);
        self.entries.clear();
        self.best.clear();
    }

    /// Adds the straight drops from a position, which a function scores.
    #[inline(always)]
    pub(crate) fn add_drops<S: Simd>(
        &mut self,
        simd: S,
        source: Source,
        pieces: [Option<Piece>; 2],
        score: impl FnOnce(&mut DropsFrom),
    ) {
        self.evaluated += pieces.into_iter().flatten().map(drop_count).sum::<usize>() as u64;
        let pieces = pieces.map(|piece| piece.unwrap_or(Piece::I));
        if self.drops_used == self.drops.len() {
            let (drops, keys) = ([Drops::NONE; 2], [[0; DROP_SLOTS]; 2]);
            self.drops.push(DropsFrom { drops, pieces, source, keys, floor: 0, next: 0 });
        }
        let from = &mut self.drops[self.drops_used];
        (from.pieces, from.source, from.next) = (pieces, source, 0);
        from.drops.iter_mut().for_each(|drops| drops.scores = Drops::NONE.scores);
        score(from);
        self.best.push(greatest_under(simd, from.scores(), 0));
        self.entries.push(Entry::Drops(self.drops_used));
        self.drops_used += 1;
    }

    pub(crate) fn add_tuck(&mut self, tuck: Move) {
        self.best.push(tuck.score);
        self.entries.push(Entry::Tuck(tuck));
        self.evaluated += 1;
    }

    /// Takes out the best move.
    #[inline(always)]
    pub(crate) fn pop<S: Simd>(&mut self, simd: S) -> Option<Move> {
        if let Some(index) = self.drawn_from.take() {
            self.best[index] = match self.entries[index] {
                Entry::Drops(nth) => self.drops[nth].pass(simd),
                Entry::Tuck(_) => 0,
            };
        }
        // With one entry, as is usual for a first move, the next draw need not wait to learn which is best.
        let (mut index, mut score) = (0, *self.best.first()?);
        for (i, &best) in self.best.iter().enumerate().skip(1) {
            (index, score) = std::hint::select_unpredictable(best > score, (i, best), (index, score));
        }
        if score == 0 {
            return None;
        }
        self.drawn_from = Some(index);
        Some(match self.entries[index] {
            Entry::Drops(nth) => self.drops[nth].best(simd, score),
            Entry::Tuck(tuck) => tuck,
        })
    }
}
