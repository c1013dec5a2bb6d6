//! Scoring every move from one position.

use bottomwell_core::Piece;
use fearless_simd::Simd;

use crate::{
    Profile,
    flood::Landings,
    layout::{Layout, slot_of},
    outlook::Outlook,
    pool::{Pool, Source},
    surface::Surface,
    trials::Trials,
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
pub(crate) fn expand<S: Simd>(trials: &mut Trials<'_, S>, reach: Reach, parent: u16, pool: &mut Pool) {
    let (simd, outlook, from) = (trials.simd, trials.outlook, trials.from);
    simd.vectorize(
        #[inline(always)]
        move || {
            let dealt = piece_at(outlook, from.taken);
            let swapped =
                if reach.hold { from.held.or_else(|| piece_at(outlook, from.taken + 1)) } else { None };
            let Some(first) = dealt.or(swapped) else { return };
            let second = swapped.unwrap_or(first);
            let (layout, surface) = (Layout::of(first, second), Surface::new(trials));
            pool.add_drops(
                simd,
                Source { parent, dealt },
                layout,
                #[inline(always)]
                |sheet| {
                    let mut unscored = sheet.drops.score(&surface, sheet.layout);
                    while unscored != 0 {
                        let slot = slot_of(unscored.trailing_zeros() as usize);
                        sheet.drops.scores[slot] = trials.score(sheet.spot(slot));
                        unscored &= unscored - 1;
                    }
                },
            );
            if reach.tucks && trials.may_take_tucks() {
                for piece in [first, second].into_iter().take(1 + usize::from(first != second)) {
                    if trials.may_tuck(piece) {
                        for spot in Landings::of(simd, &from.field, piece, from.ceiling).tucked() {
                            pool.add_tuck(spot, trials.score(spot));
                        }
                    }
                }
            }
        },
    );
}
