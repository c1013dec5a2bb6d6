//! Trying single moves from one position, each by the whole board that it leaves.

use bottomwell_core::{Piece, Tool};
use fearless_simd::{Simd, prelude::*, u32x8};

use crate::{
    columns::{Columns, LOW_ROWS, Low},
    evaluate::{Effects, Measures, score},
    outlook::{Outlook, Position},
    shapes::Spot,
};

/// Runs an expression with a position's columns: in low lanes, if those hold it, and whatever is added up to some row.
macro_rules! with_columns {
    ($trials:expr, $columns:ident $(up to $top:expr)? => $body:expr) => {
        match $trials.low {
            Some($columns) $(if $top <= LOW_ROWS)? => $body,
            _ => {
                let $columns = $trials.from.field.vector($trials.simd);
                $body
            }
        }
    };
}

pub(crate) use with_columns;

/// A position, with what its moves have in common.
pub(crate) struct Trials<'a, S: Simd> {
    pub(crate) simd: S,
    pub(crate) outlook: &'a Outlook<'a>,
    pub(crate) from: &'a Position,
    pub(crate) low: Option<Low<S>>,
    /// Many moves fill the same rows. These are the last sets of rows that were filled, and for each what that does,
    /// unless it cracks a rock.
    filled: u32x8<S>,
    effects: [Option<Effects>; 8],
    next_lane: usize,
    /// What a lock does that fills no row.
    pub(crate) quiet: Effects,
}

impl<'a, S: Simd> Trials<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, outlook: &'a Outlook<'a>, from: &'a Position) -> Self {
        let is_low = from.field.is_within(simd, LOW_ROWS) && from.ground.count_ones() <= LOW_ROWS.into();
        let quiet = Effects::of(from, &from.after(&outlook.aftermath(from, 0)));
        // No row is filled in every lane at first, and the first lane that matches is the one that is read.
        let mut effects = [None; 8];
        effects[0] = Some(quiet);
        Self {
            simd,
            outlook,
            from,
            low: is_low.then_some(Low::of_tall(from.field.vector(simd))),
            filled: u32x8::splat(simd, 0),
            effects,
            next_lane: 1,
            quiet,
        }
    }

    #[inline(always)]
    pub(crate) fn measures(&self) -> Measures<S> {
        with_columns!(self, columns => Measures::of(columns, self.from.ground))
    }

    /// False only if no piece could lie under an overhang.
    #[inline(always)]
    pub(crate) fn may_take_tucks(&self) -> bool {
        with_columns!(self, columns => columns.may_take_tucks())
    }

    /// False only if this piece could not.
    #[inline(always)]
    pub(crate) fn may_tuck(&self, piece: Piece) -> bool {
        with_columns!(self, columns => columns.has_room_to_tuck(piece))
    }

    /// Whether a piece would leave more empty cells with no way to the sky than there are now.
    #[inline(always)]
    pub(crate) fn seals(&self, spot: Spot) -> bool {
        with_columns!(self, columns up to spot.top() => columns.is_sealed_by(spot))
    }

    /// The score of a plain move; 0 if it is not under the ceiling. It is a function of its own so that it is
    /// compiled once.
    #[inline(never)]
    pub(crate) fn score(&mut self, spot: Spot) -> u32 {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            move || {
                with_columns!(self, columns up to spot.top() => {
                    self.score_lock(with_piece(columns, spot), spot, None)
                })
            },
        )
    }

    /// The score of a lock that leaves these columns before any row clears; 0 if it is not under the ceiling.
    #[inline(always)]
    pub(crate) fn score_lock<C: Columns<S>>(&mut self, columns: C, spot: Spot, tool: Option<Tool>) -> u32 {
        if spot.top() > self.from.ceiling {
            return 0;
        }
        let (columns, full) = columns.cleared();
        let known = self.filled.simd_eq(full).to_bitmask();
        let lane = if known == 0 { self.learn(full) } else { known.trailing_zeros() as usize };
        match self.effects[lane % 8] {
            Some(effects) => self.score_board(columns, effects.plus(self.outlook.landing_worth(spot))),
            None => self.score_by_the_core(spot, tool),
        }
    }

    #[inline(always)]
    pub(crate) fn score_board<C: Columns<S>>(&self, columns: C, effects: Effects) -> u32 {
        score(self.outlook, self.from, columns, effects)
    }

    /// Works out what filling some rows does, and gives the lane that has it.
    #[inline(never)]
    fn learn(&mut self, full: u32) -> usize {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let (outlook, from, lane) = (self.outlook, self.from, self.next_lane % 8);
                self.effects[lane] = if outlook.cracks(from, full) {
                    None
                } else {
                    Some(Effects::of(from, &from.after(&outlook.aftermath(from, full))))
                };
                let is_its_lane = u32x8::load_array(self.simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_eq(lane as u32);
                self.filled = is_its_lane.select(u32x8::splat(self.simd, full), self.filled);
                self.next_lane += 1;
                lane
            },
        )
    }

    /// The score of a first move, from [the core's account](Outlook::resolved) of its lock; 0 if it locks out.
    #[inline(never)]
    pub(crate) fn score_by_the_core(&self, spot: Spot, tool: Option<Tool>) -> u32 {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            move || {
                let Some(to) = self.outlook.resolved(simd, self.from, spot, tool) else { return 0 };
                self.score_board(to.field.vector(simd), Effects::of(self.from, &to))
            },
        )
    }
}

#[inline(always)]
fn with_piece<S: Simd, C: Columns<S>>(columns: C, spot: Spot) -> C {
    columns | C::of_piece(columns.token(), spot)
}
