//! Turning a chosen placement into timed keys.

use std::hint::select_unpredictable;

use bottomwell_core::{Input, Noise, Placement, Tool};

use crate::{
    Keys, Profile, ProfileError, View,
    luck::Luck,
    pace::{self, Pace},
    pool::{Move, Source},
    route::{self, Straight},
    shapes::Spot,
};

/// A profile's pace, reactions and speed of keys, without its judgement. With these a player of your
/// own only has to say where a piece should go.
#[derive(Clone, Debug)]
pub struct Hands {
    pub(crate) pace: Pace,
    inputs: Vec<Input>,
    tucks: bool,
    /// Whether a straight drop goes all the way by the soft drop key.
    pub(crate) drops_softly: bool,
    /// The pace at the start of a game, and how much that varies from game to game.
    fresh: (Pace, f64),
}

impl Hands {
    /// The hands of a profile. They can tuck and spin, whether or not it would.
    pub fn new(profile: &Profile) -> Result<Self, ProfileError> {
        match profile.problems().into_iter().next() {
            Some(problem) => Err(problem),
            None => Ok(Self { tucks: true, ..Self::of(profile) }),
        }
    }

    pub(crate) fn of(profile: &Profile) -> Self {
        let pace = Pace::of(profile);
        Self {
            fresh: (pace.clone(), profile.day_spread),
            pace,
            inputs: Vec::new(),
            tucks: profile.tucks,
            drops_softly: false,
        }
    }

    pub(crate) fn begin_game(&mut self, noise: &mut Noise) {
        let day_spread;
        (self.pace, day_spread) = self.fresh.clone();
        if day_spread > 0.0 {
            self.pace.have_day(day_spread, Luck::of_day(noise));
        }
    }

    /// Plans the keys for the first of some placements that can be reached in time, each with the tool to
    /// arm, and gives its index. Another piece than the one in play is fetched with the hold key. If none
    /// can be reached, the piece is dropped where it is.
    pub fn place(
        &mut self,
        view: &View<'_>,
        noise: &mut Noise,
        wishes: &[(Placement, Option<Tool>)],
        keys: &mut Keys,
    ) -> Option<usize> {
        if view.stats().pieces == 0 {
            self.begin_game(noise);
        }
        let lock_at = self.pace.next_lock(view.now(), &Luck::of_piece(noise, view.stats().pieces));
        let found = wishes.iter().position(|&(at, tool)| {
            legal_move(view, at, tool).is_some_and(|choice| self.carry_out(view, choice, tool, lock_at, keys))
        });
        if found.is_none() {
            self.pace.schedule(view, &[Input::HardDrop], lock_at, false, keys);
        }
        found
    }

    /// Plans the keys for a move, unless the stack or gravity would spoil them.
    #[inline(always)]
    pub(crate) fn carry_out(
        &mut self,
        view: &View<'_>,
        choice: Move,
        tool: Option<Tool>,
        lock_at: u64,
        keys: &mut Keys,
    ) -> bool {
        let spawned = Placement::spawn(choice.spot.piece, view.board().height());
        let from = select_unpredictable(choice.holds(), spawned, view.piece());
        let first = select_unpredictable(choice.holds(), Some(Input::Hold), tool.map(Input::from));
        let straight = Straight::new(first, from, choice.spot.placement());
        if !choice.tucked && !self.drops_softly {
            self.pace.schedule_evenly(view, straight, lock_at, keys);
            if pace::in_open_air(view, keys) {
                return true;
            }
        }
        !choice.tucked && self.go_straight(view, straight, from, choice.spot, lock_at, keys)
            || self.tucks && self.find_a_way(view, first, from, choice.spot, lock_at, keys)
    }

    #[inline(never)]
    fn go_straight(
        &mut self,
        view: &View<'_>,
        straight: Straight,
        from: Placement,
        goal: Spot,
        lock_at: u64,
        keys: &mut Keys,
    ) -> bool {
        let soft_drops = if self.drops_softly { from.y.abs_diff(goal.placement().y) } else { 0 };
        self.inputs.clear();
        self.inputs.extend((0..straight.len()).map(|nth| straight.input(nth)));
        self.inputs.extend(std::iter::repeat_n(Input::SoftDrop, soft_drops.into()).chain([Input::HardDrop]));
        if self.drops_softly {
            self.pace.schedule(view, &self.inputs, lock_at, false, keys);
        }
        pace::in_open_air(view, keys) || self.works(view, goal, lock_at, keys)
    }

    #[inline(never)]
    fn find_a_way(
        &mut self,
        view: &View<'_>,
        first: Option<Input>,
        from: Placement,
        goal: Spot,
        lock_at: u64,
        keys: &mut Keys,
    ) -> bool {
        self.inputs.clear();
        self.inputs.extend(first);
        view.board().fits(from)
            && route::searched(view.board(), from, goal, &mut self.inputs)
            && self.works(view, goal, lock_at, keys)
    }

    fn works(&self, view: &View<'_>, goal: Spot, lock_at: u64, keys: &mut Keys) -> bool {
        [false, true].into_iter().any(|hurry| {
            self.pace.schedule(view, &self.inputs, lock_at, hurry, keys);
            pace::rehearse(view, keys, Placement::spawn(goal.piece, view.board().height())).map(Spot::of)
                == Some(goal)
        })
    }
}

fn legal_move(view: &View<'_>, at: Placement, tool: Option<Tool>) -> Option<Move> {
    let board = view.board();
    let dealt = view.piece().piece;
    let is_at_hand = match tool {
        Some(tool) => at.piece == dealt && view.is_available(tool),
        None => at.piece == dealt || view.can_hold() && view.held().or(view.queue().next()) == Some(at.piece),
    };
    let is_near = (-2..10).contains(&at.x) && (-2..board.height() as i8).contains(&at.y);
    (is_at_hand && is_near && board.fits(at) && board.dropped(at) == at).then(|| Move {
        source: Source { parent: 0, dealt: Some(dealt) },
        spot: Spot::of(at),
        tucked: board.dropped(Placement { y: board.height() as i8, ..at }) != at,
        score: 0,
    })
}
