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

/// How many vectors hold the drops of two pieces.
const DROP_VECTORS: usize = 2 * DROP_SLOTS / 8;
pub(crate) const KEYED_VECTORS: usize = DROP_VECTORS + 1;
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

    /// The keys of both pieces' drops over some floor.
    #[inline(always)]
    fn keys_over<S: Simd>(&self, simd: S, floor: u32) -> [u32x8<S>; DROP_VECTORS] {
        let mut keys = [u32x8::splat(simd, 0); DROP_VECTORS];
        for (nth, keys) in keys.chunks_exact_mut(DROP_VECTORS / 2).enumerate() {
            let precedence = PRECEDENCE[self.pieces[nth] as usize][nth][self.later()].as_chunks().0;
            let scores = self.drops[nth].scores.as_chunks().0;
            for ((scores, precedence), keys) in scores.iter().zip(precedence).zip(keys) {
                let over = u32x8::load_array_ref(simd, scores).max(floor) - floor;
                *keys = over << 8 | u32x8::load_array_ref(simd, precedence);
            }
        }
        keys
    }

    /// Which of the two pieces a key is of, and its slot.
    #[inline(always)]
    fn place_of(&self, key: u32) -> (usize, usize) {
        let place = usize::from(!key as u8);
        let (group, slot) = (place / 64, place % 64);
        ((group % 2) ^ ((group / 2) & self.later()), slot)
    }

    /// Gives keys to the drops, from the best score down.
    #[inline(always)]
    fn make_keys<S: Simd>(&mut self, simd: S, best: u32) {
        self.floor = best.saturating_sub(KEYED_RANGE);
        let keys = self.keys_over(simd, self.floor);
        for (keys, stored) in keys.iter().zip(self.keys.as_flattened_mut().as_chunks_mut().0) {
            keys.store_array(stored);
        }
        self.next = greatest_key_under(&keys, 0);
    }

    /// The best that is left, which has this score.
    #[inline(always)]
    fn best<S: Simd>(&mut self, simd: S, score: u32) -> Move {
        if self.next == 0 {
            self.make_keys(simd, score);
        }
        let (nth, slot) = self.place_of(self.next);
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

/// The greatest of some keys that is under a limit, where 0 stands for no limit. There must be one.
#[inline(always)]
pub(crate) fn greatest_key_under<S: Simd, const N: usize>(keys: &[u32x8<S>; N], limit: u32) -> u32 {
    // Taking the limit away wraps those under it round to the top.
    let mut greatest = keys[0] - limit;
    for &keys in &keys[1..] {
        greatest = greatest.max(keys - limit);
    }
    greatest.reduce_max().wrapping_add(limit)
}

/// [`greatest_key_under`], for a number in each slot of two pieces' drops.
#[inline(always)]
fn greatest_under<S: Simd>(simd: S, numbers: [&[u32; DROP_SLOTS]; 2], limit: u32) -> u32 {
    let mut vectors = [u32x8::splat(simd, 0); DROP_VECTORS];
    for (vectors, numbers) in vectors.chunks_exact_mut(DROP_VECTORS / 2).zip(numbers) {
        for (vector, lanes) in vectors.iter_mut().zip(numbers.as_chunks().0) {
            *vector = u32x8::load_array_ref(simd, lanes);
        }
    }
    greatest_key_under(&vectors, limit)
}

/// Every move from one position at once, with one lane for each: both pieces' drops, and then one vector of tucks.
pub(crate) struct Keyed<'a, S: Simd> {
    /// As in [`DropsFrom`]. A lane that holds no move is 0 over the floor.
    pub(crate) keys: [u32x8<S>; KEYED_VECTORS],
    /// All ones for a move that needs the hold key.
    pub(crate) holds: [u32x8<S>; KEYED_VECTORS],
    floor: u32,
    from: &'a DropsFrom,
    tucks: &'a [Entry],
}

impl<S: Simd> Keyed<'_, S> {
    /// The lane that has a key, counted through all the vectors.
    #[inline(always)]
    pub(crate) fn lane_of(&self, key: u32) -> usize {
        let ((nth, slot), tie) = (self.from.place_of(key), key as u8);
        let as_tuck = 2 * DROP_SLOTS + usize::from(7u8.wrapping_sub(tie));
        std::hint::select_unpredictable(tie < 8, as_tuck, nth * DROP_SLOTS + slot)
    }

    /// The move that has a key.
    #[inline(always)]
    pub(crate) fn move_of(&self, key: u32) -> Move {
        let tuck = self.lane_of(key).checked_sub(2 * DROP_SLOTS).map(|nth| self.tucks[nth]);
        if let Some(Entry::Tuck(tuck)) = tuck {
            return tuck;
        }
        let (nth, slot) = self.from.place_of(key);
        let score = self.floor + (key >> 8);
        Move { source: self.from.source, spot: self.from.spot(nth, slot), tucked: false, score }
    }
}

#[derive(Clone, Copy, Debug)]
enum Entry {
    /// An index into the pool's drops.
    Drops(usize),
    Tuck(Move),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    /// How many are in use. The rest are kept, as it costs less to empty one than to make it.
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

    /// The score of the best move in a pool that has not been drawn from.
    #[inline(always)]
    pub(crate) fn best_score(&self) -> Option<u32> {
        self.best.iter().copied().max().filter(|&score| score > 0)
    }

    /// The moves of a pool that holds one position's and has not been drawn from. None if they do not fit.
    #[inline(always)]
    pub(crate) fn keyed<S: Simd>(&self, simd: S) -> Option<Keyed<'_, S>> {
        let (from, tucks) = (self.drops.first()?, self.entries.get(1..).filter(|tucks| tucks.len() <= 8)?);
        let floor = self.best_score()?.checked_sub(KEYED_RANGE)?;
        let none = u32x8::splat(simd, 0);
        let mut keyed = Keyed { keys: [none; _], holds: [none; _], floor, from, tucks };
        keyed.keys[..DROP_VECTORS].copy_from_slice(&from.keys_over(simd, floor));
        keyed.holds[DROP_VECTORS / 2..DROP_VECTORS].fill(!none);
        // Tucks lose ties to every drop, so they take the lowest bytes.
        let ties = u32x8::load_array(simd, [7, 6, 5, 4, 3, 2, 1, 0]);
        for (entry, tie) in tucks.iter().zip((0..8).rev()) {
            let Entry::Tuck(tuck) = entry else { return None };
            let lane = ties.simd_eq(tie).to_vector().cast_unsigned();
            keyed.keys[DROP_VECTORS] |= lane & (tuck.score.saturating_sub(floor) << 8 | tie);
            keyed.holds[DROP_VECTORS] |= lane & u32::from(tuck.holds()).wrapping_neg();
        }
        Some(keyed)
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
