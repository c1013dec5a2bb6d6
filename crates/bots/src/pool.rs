//! Scored moves, from which the best are drawn one at a time.

use bottomwell_core::Piece;
use fearless_simd::{Simd, prelude::*, u32x16};

use crate::shapes::{LANES, Spot};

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

/// Up to [`LANES`] moves from one position. A score of 0 stands for no move.
#[derive(Clone, Debug)]
#[repr(C, align(32))]
pub(crate) struct Scored {
    pub(crate) scores: [u32; LANES],
    /// These stand for the spots' own.
    pub(crate) rows: [u32; LANES],
    pub(crate) spots: [Spot; LANES],
    pub(crate) source: Source,
    pub(crate) tucked: bool,
}

impl Scored {
    #[inline(always)]
    pub(crate) fn spot(&self, lane: usize) -> Spot {
        Spot { y: self.rows[lane] as u8, ..self.spots[lane] }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    batches: Vec<Scored>,
    /// The best score left in each batch.
    best: Vec<u32>,
    /// Every placement that has ever been scored.
    pub(crate) evaluated: u64,
}

impl Pool {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.batches.clear();
        self.best.clear();
    }

    /// Gives the batch's index.
    #[inline(always)]
    pub(crate) fn add<S: Simd>(&mut self, simd: S, batch: Scored) -> usize {
        self.best.push(u32x16::load_array(simd, batch.scores).reduce_max());
        self.batches.push(batch);
        self.batches.len() - 1
    }

    #[inline(always)]
    pub(crate) fn spot(&self, batch: usize, lane: usize) -> Spot {
        self.batches[batch].spot(lane)
    }

    /// Scores a move that was added with none.
    #[inline(always)]
    pub(crate) fn fill_in(&mut self, batch: usize, lane: usize, score: u32) {
        self.batches[batch].scores[lane] = score;
        self.best[batch] = self.best[batch].max(score);
    }

    /// Gives some moves another score.
    #[inline(always)]
    pub(crate) fn rescore(&mut self, mut score_of: impl FnMut(Spot) -> Option<u32>) {
        for (batch, best) in self.batches.iter_mut().zip(&mut self.best) {
            for lane in 0..LANES {
                if batch.scores[lane] != 0
                    && let Some(score) = score_of(batch.spot(lane))
                {
                    batch.scores[lane] = score;
                }
            }
            *best = batch.scores.into_iter().max().unwrap_or(0);
        }
    }

    /// Takes out the best move; of equals, the one that was added first.
    #[inline(always)]
    pub(crate) fn pop<S: Simd>(&mut self, simd: S) -> Option<Move> {
        // The earlier batch has the greater key.
        let key = |(index, &best): (usize, &u32)| u64::from(best) << 32 | u64::from(!(index as u32));
        let key = self.best.iter().enumerate().map(key).max().filter(|key| key >> 32 != 0)?;
        let (score, index) = ((key >> 32) as u32, !(key as u32) as usize);
        let batch = &mut self.batches[index];
        let scores = u32x16::load_array_ref(simd, &batch.scores);
        let lane = scores.simd_eq(score).to_bitmask().trailing_zeros() as usize % LANES;
        let lanes = u32x16::from_fn(simd, |i| i as u32);
        let rest = lanes.simd_eq(lane as u32).select(u32x16::splat(simd, 0), scores);
        (batch.scores, self.best[index]) = (rest.to_array(), rest.reduce_max());
        Some(Move { source: batch.source, spot: batch.spot(lane), tucked: batch.tucked, score })
    }
}
