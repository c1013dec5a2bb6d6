//! Scoring every move from one position.

use bottomwell_core::Piece;
use fearless_simd::Simd;

use crate::{
    Profile,
    evaluate::score,
    flood::Landings,
    outlook::{Outlook, Position},
    pool::{Move, Pool, Source},
    shapes::Spot,
    surface::Surface,
};

/// What a search may do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub(crate) hold: bool,
    pub(crate) tucks: bool,
    pub(crate) lookahead: usize,
    pub(crate) beam: usize,
}

impl Reach {
    pub(crate) fn of(profile: &Profile) -> Self {
        Self {
            hold: profile.hold,
            tucks: profile.tucks,
            lookahead: profile.lookahead as usize,
            beam: profile.beam as usize,
        }
    }
}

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
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let dealt = piece_at(outlook, from.taken);
            let swapped =
                if reach.hold { from.held.or_else(|| piece_at(outlook, from.taken + 1)) } else { None };
            let (source, pieces) = (Source { parent, dealt }, [dealt, swapped.filter(|_| swapped != dealt)]);
            let surface = Surface::new(simd, outlook, from);
            pool.add_drops(
                simd,
                source,
                pieces,
                #[inline(always)]
                |moves| {
                    let mut unscored = 0u128;
                    for (nth, piece) in pieces.into_iter().enumerate() {
                        if let Some(piece) = piece {
                            unscored |= u128::from(moves.drops[nth].score(&surface, piece)) << (64 * nth);
                        }
                    }
                    while unscored != 0 {
                        let bit = unscored.trailing_zeros() as usize;
                        let (nth, slot) = (bit / 64, bit % 64);
                        moves.drops[nth].scores[slot] =
                            score_in_full(simd, outlook, from, moves.spot(nth, slot));
                        unscored &= unscored - 1;
                    }
                },
            );
            if reach.tucks && from.field.may_take_tucks(simd) {
                for piece in pieces.into_iter().flatten() {
                    for spot in Landings::of(simd, &from.field, piece, from.ceiling).tucked() {
                        let score = score_in_full(simd, outlook, from, spot);
                        pool.add_tuck(Move { source, spot, tucked: true, score });
                    }
                }
            }
        },
    );
}

/// The score of any move, from the whole board that it leaves; 0 if it is not under the ceiling.
#[inline(never)]
fn score_in_full<S: Simd>(simd: S, outlook: &Outlook<'_>, from: &Position, spot: Spot) -> u32 {
    simd.vectorize(
        #[inline(always)]
        move || {
            if spot.y + spot.shape().height > from.ceiling {
                return 0;
            }
            score(simd, outlook, from, &outlook.play(simd, from, spot))
        },
    )
}
