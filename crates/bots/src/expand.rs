//! Scoring every move from one position.
//!
//! Of moves that score alike the one that enters the pool first is played, so the order here is part of
//! how every player plays: each piece's whole batches of straight drops, then the drops that are left
//! over, then tucks.

use bottomwell_core::Piece;
use fearless_simd::Simd;

use crate::{
    evaluate::Evaluator,
    flood::Landings,
    outlook::{Outlook, Position},
    pool::{Pool, Scored, Source},
    search::Reach,
    shapes::{Batch, DROP_SLOTS, DROP_SPOTS, LANES, Spot, drop_count},
    surface::{Drops, Surface},
};

/// The `index`-th piece from the one in play, if it can be seen.
#[inline(always)]
pub(crate) fn piece_at(outlook: &Outlook<'_>, index: u8) -> Option<Piece> {
    if index == 0 {
        Some(outlook.view.piece().piece)
    } else {
        outlook.view.queue().nth(usize::from(index) - 1)
    }
}

/// Adds every move from a position to a pool. It is a function of its own so that it is compiled once.
#[inline(never)]
pub(crate) fn expand<S: Simd>(
    simd: S,
    outlook: &Outlook<'_>,
    reach: Reach,
    from: &Position,
    parent: u16,
    pool: &mut Pool,
    waiting: &mut Waiting,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let dealt = piece_at(outlook, from.taken);
            let swapped =
                if reach.hold { from.held.or_else(|| piece_at(outlook, from.taken + 1)) } else { None };
            let pieces = [dealt, swapped.filter(|_| swapped != dealt)];
            let quiet = outlook.quiet_worth(from);
            let mut moves =
                Moves { simd, outlook, from, quiet, source: Source { parent, dealt }, pool, waiting };
            moves.add_drops(pieces);
            for piece in pieces.into_iter().flatten().filter(|_| reach.tucks) {
                for spot in Landings::of(simd, &from.field, piece, from.ceiling).tucked() {
                    moves.pool.evaluated += 1;
                    moves.wait(spot, None);
                }
            }
            if moves.waiting.batch.count > 0 {
                moves.score_waiting();
            }
        },
    );
}

/// Moves that wait for the full evaluation. It is kept from one position to the next, as emptying the
/// few lanes that were used costs less than making it afresh.
#[derive(Clone, Debug)]
pub(crate) struct Waiting {
    batch: Batch,
    /// For a straight drop: its batch in the pool, and its lane there. Tucks come after all of those.
    homes: [Option<(u32, u8)>; LANES],
}

impl Default for Waiting {
    fn default() -> Self {
        Self { batch: Batch::EMPTY, homes: [None; LANES] }
    }
}

struct Moves<'a, S: Simd> {
    simd: S,
    outlook: &'a Outlook<'a>,
    from: &'a Position,
    quiet: i32,
    source: Source,
    pool: &'a mut Pool,
    waiting: &'a mut Waiting,
}

impl<S: Simd> Moves<'_, S> {
    #[inline(always)]
    fn add_drops(&mut self, pieces: [Option<Piece>; 2]) {
        let surface = Surface::new(self.simd, self.outlook, self.from, self.quiet);
        let mut left_over = self.scored([0; LANES], [0; LANES], Batch::EMPTY.spots);
        let mut left_over_unscored = 0;
        for (piece, other) in [(pieces[0], pieces[1]), (pieces[1], pieces[0])] {
            let Some(piece) = piece else { continue };
            let mut drops = Drops { scores: [0; DROP_SLOTS], rows: [0; DROP_SLOTS], unscored: 0 };
            surface.drops(piece, &mut drops);
            let (spots, count) = (&DROP_SPOTS[piece as usize], drop_count(piece));
            self.pool.evaluated += count as u64;

            let whole = if count > 2 * LANES { 2 } else { 1 };
            for nth in 0..whole {
                let batch = self.scored(
                    drops.scores.as_chunks().0[nth],
                    drops.rows.as_chunks().0[nth],
                    spots.as_chunks().0[nth],
                );
                let index = self.pool.add(self.simd, batch);
                self.wait_for(index, (drops.unscored >> (nth * LANES)) as u16);
            }
            // At most two are left over. The later piece of the seven has the first lanes.
            let (slot, lane) =
                (whole * LANES, if other.is_some_and(|it| it as u8 > piece as u8) { 2 } else { 0 });
            left_over.scores[lane..lane + 2].copy_from_slice(&drops.scores[slot..slot + 2]);
            left_over.rows[lane..lane + 2].copy_from_slice(&drops.rows[slot..slot + 2]);
            left_over.spots[lane..lane + 2].copy_from_slice(&spots[slot..slot + 2]);
            left_over_unscored |= ((drops.unscored >> slot) as u16) << lane;
        }
        let index = self.pool.add(self.simd, left_over);
        self.wait_for(index, left_over_unscored);
    }

    #[inline(always)]
    fn scored(&self, scores: [u32; LANES], rows: [u32; LANES], spots: [Spot; LANES]) -> Scored {
        Scored { scores, rows, spots, source: self.source, tucked: false }
    }

    #[inline(always)]
    fn wait_for(&mut self, batch: usize, mut lanes: u16) {
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as u8;
            self.wait(self.pool.spot(batch, lane.into()), Some((batch as u32, lane)));
            lanes &= lanes - 1;
        }
    }

    #[inline(always)]
    fn wait(&mut self, spot: Spot, home: Option<(u32, u8)>) {
        let waiting = &mut *self.waiting;
        waiting.homes[waiting.batch.count] = home;
        waiting.batch.push(spot);
        if waiting.batch.count == LANES {
            self.score_waiting();
        }
    }

    #[inline(never)]
    fn score_waiting(&mut self) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let Waiting { batch, homes } = &*self.waiting;
                let mut scores = Evaluator::new(self.simd, self.outlook, self.from).score(batch, self.quiet);
                for (score, home) in scores.iter_mut().zip(&homes[..batch.count]) {
                    let Some((index, lane)) = *home else { break };
                    self.pool.fill_in(index as usize, lane.into(), std::mem::take(score));
                }
                if homes[batch.count - 1].is_none() {
                    self.pool.add(
                        self.simd,
                        Scored { tucked: true, ..self.scored(scores, batch.rows, batch.spots) },
                    );
                }
                self.waiting.batch.clear();
            },
        );
    }
}
