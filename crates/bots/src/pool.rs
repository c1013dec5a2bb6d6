//! Scored moves, from which the best are drawn one at a time.

use bottomwell_core::Piece;
use fearless_simd::{Simd, prelude::*, u32x16};

use crate::{
    evaluate::Evaluator,
    shapes::{Batch, LANES, Spot},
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

#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Scored {
    scores: [u32; LANES],
    rows: [u32; LANES],
    spots: [Spot; LANES],
    source: Source,
    tucked: bool,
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

    /// Scores a batch of straight drops, or of tucks at their own rows.
    #[inline(always)]
    pub(crate) fn add<S: Simd>(
        &mut self,
        simd: S,
        evaluator: &mut Evaluator<'_, S>,
        (batch, heights): (&Batch, &[u32; LANES]),
        source: Source,
        tucked: bool,
    ) {
        let mut rows = if tucked { batch.spots.map(|spot| spot.y.into()) } else { [0; LANES] };
        let mut scores = [0; LANES];
        self.evaluated += u64::from(evaluator.score(batch, heights, !tucked, &mut rows, &mut scores));
        self.best.push(u32x16::load_array(simd, scores).reduce_max());
        self.batches.push(Scored { scores, rows, spots: batch.spots, source, tucked });
    }

    /// Gives some moves another score.
    #[inline(always)]
    pub(crate) fn rescore(&mut self, mut score_of: impl FnMut(Spot) -> Option<u32>) {
        for (batch, best) in self.batches.iter_mut().zip(&mut self.best) {
            for (lane, score) in batch.scores.iter_mut().enumerate().filter(|(_, score)| **score != 0) {
                *score = score_of(Spot { y: batch.rows[lane] as u8, ..batch.spots[lane] }).unwrap_or(*score);
            }
            *best = batch.scores.into_iter().max().unwrap_or(0);
        }
    }

    /// Takes out the best move; of equals, the one that was added first.
    #[inline(always)]
    pub(crate) fn pop<S: Simd>(&mut self, simd: S) -> Option<Move> {
        let score = self.best.iter().copied().max().filter(|&score| score != 0)?;
        let index = self.best.iter().position(|&best| best == score)?;
        let batch = &mut self.batches[index];
        let scores = u32x16::load_array_ref(simd, &batch.scores);
        let lane = scores.simd_eq(score).to_bitmask().trailing_zeros() as usize % LANES;
        let lanes = u32x16::from_fn(simd, |i| i as u32);
        let rest = lanes.simd_eq(lane as u32).select(u32x16::splat(simd, 0), scores);
        (batch.scores, self.best[index]) = (rest.to_array(), rest.reduce_max());
        let spot = Spot { y: batch.rows[lane] as u8, ..batch.spots[lane] };
        Some(Move { source: batch.source, spot, tucked: batch.tucked, score })
    }
}
