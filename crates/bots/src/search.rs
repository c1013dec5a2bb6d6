//! Choosing a move: one ply, or a beam over the visible queue.

use fearless_simd::Simd;

use crate::{
    expand::{Reach, expand, piece_at},
    outlook::{Outlook, Position},
    pool::{Move, Pool, Sheet},
    trials::Trials,
};

/// A search's working memory, kept from one decision to the next so that none allocates.
#[derive(Clone, Default)]
pub(crate) struct Search {
    first_moves: Pool,
    later_moves: Pool,
    /// First moves already drawn from their pool, best first.
    drawn: Vec<Move>,
    beam: Vec<Position>,
    next_beam: Vec<Position>,
}

impl Search {
    pub(crate) fn evaluated(&self) -> u64 {
        self.first_moves.evaluated + self.later_moves.evaluated
    }

    /// Ranks the moves for the piece in play, for [`Search::choice`] to hand out.
    #[inline(always)]
    pub(crate) fn run<S: Simd>(&mut self, root: &mut Trials<'_, S>, reach: Reach) {
        let (simd, outlook) = (root.simd, root.outlook);
        self.drawn.clear();
        self.first_moves.clear();
        let first = Reach { hold: reach.hold && outlook.view.can_hold(), ..reach };
        expand(root, first, 0, &mut self.first_moves);
        if reach.lookahead > 0 {
            simd.vectorize(
                #[inline(always)]
                || self.look_ahead(simd, outlook, reach, root.from),
            );
        }
    }

    /// The `rank`-th best move, from 0.
    #[inline(always)]
    pub(crate) fn choice<S: Simd>(&mut self, simd: S, rank: usize) -> Option<Move> {
        while self.drawn.len() <= rank {
            self.drawn.push(self.first_moves.pop(simd)?);
        }
        Some(self.drawn[rank])
    }

    /// The score of the best move, if there is any move.
    #[inline(always)]
    pub(crate) fn best_score(&self) -> Option<u32> {
        self.drawn.first().map_or_else(|| self.first_moves.best_score(), |best| Some(best.score))
    }

    /// All the moves at once, if none has been handed out or reordered by looking ahead.
    #[inline(always)]
    pub(crate) fn only_sheet(&self) -> Option<&Sheet> {
        if self.drawn.is_empty() { self.first_moves.only_sheet() } else { None }
    }

    /// Brings the first move of the best line of play to the front.
    #[inline(always)]
    fn look_ahead<S: Simd>(&mut self, simd: S, outlook: &Outlook<'_>, reach: Reach, root: &Position) {
        let reach = Reach { hold: reach.hold && outlook.view.rules().board.hold, ..reach };
        self.beam.clear();
        for rank in 0..reach.beam {
            let Some(first) = self.choice(simd, rank) else { break };
            self.beam.push(Position { first_move: rank as u16, ..play(simd, outlook, root, first) });
        }
        let plies = reach.lookahead.min(outlook.view.queue().len());
        for ply in 1..=plies {
            self.later_moves.clear();
            for (parent, position) in self.beam.iter().enumerate() {
                expand(
                    &mut Trials::new(simd, outlook, position),
                    reach,
                    parent as u16,
                    &mut self.later_moves,
                );
            }
            self.next_beam.clear();
            let mut last_score = 0;
            while self.next_beam.len() < if ply == plies { 1 } else { reach.beam } {
                let Some(next) = self.later_moves.pop(simd) else { break };
                // The same moves in another order score the same, and would crowd the beam.
                if std::mem::replace(&mut last_score, next.score) != next.score {
                    self.next_beam.push(play(
                        simd,
                        outlook,
                        &self.beam[usize::from(next.source.parent)],
                        next,
                    ));
                }
            }
            if self.next_beam.is_empty() {
                break;
            }
            std::mem::swap(&mut self.beam, &mut self.next_beam);
        }
        if let Some(best) = self.beam.first() {
            // Scores stay with their ranks, so that the move it has planned for also looks best.
            for rank in (0..usize::from(best.first_move)).rev() {
                let (ahead, behind) = (self.drawn[rank], self.drawn[rank + 1]);
                self.drawn[rank] = Move { score: ahead.score, ..behind };
                self.drawn[rank + 1] = Move { score: behind.score, ..ahead };
            }
        }
    }
}

#[inline(always)]
fn play<S: Simd>(simd: S, outlook: &Outlook<'_>, from: &Position, next: Move) -> Position {
    let mut to = outlook.play(simd, from, next.spot);
    to.taken += 1 + u8::from(next.holds() && from.held.is_none());
    if next.holds() {
        to.held = piece_at(outlook, from.taken);
    }
    to
}
