//! A short cut for most pieces: a whole straight drop in one step.

use core::hint::select_unpredictable;

use super::{Game, Phase, falling::Falling};
use crate::{Input, Listener, Orientation, Placement};

/// The keys of a straight drop: the hold key or a tool's, at most one turn, some shifts to one side, and a hard drop.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct StraightDrop {
    /// The hold key or a tool's.
    pub first: Option<Input>,
    /// How the piece is to face, and the column of its box.
    pub orientation: Orientation,
    /// See `orientation`.
    pub x: i8,
    /// When the first key is pressed, and the last. The times of the others make no difference in the open.
    pub first_at: u64,
    /// See `first_at`.
    pub last_at: u64,
}

impl Game {
    /// Does what the keys of a straight drop would do, if the piece is over the stack and between the sides all the
    /// while, and the listener [does not hear keys](Listener::hears_keys). Otherwise it does nothing, and says so.
    #[doc(hidden)]
    #[inline(always)]
    pub fn drop_straight(&mut self, keys: StraightDrop, listener: &mut impl Listener) -> bool {
        let Phase::Falling(Falling { at, due, resting: false, armed: None, .. }) = self.phase else {
            return false;
        };
        let is_in_time = self.now <= keys.first_at
            && keys.first_at <= keys.last_at
            && keys.last_at < self.setup.deadline().unwrap_or(u64::MAX);
        let (holds, tool) = (keys.first == Some(Input::Hold), keys.first.and_then(Input::tool));
        if listener.hears_keys() || !is_in_time || tool.is_some_and(|tool| !self.is_available(tool)) {
            return false;
        }
        let gravity = self.setup.gravity_ms();
        let fallen = |from: Placement, due: u64, by: u64| {
            let rows = by.saturating_add(gravity).saturating_sub(due) / gravity;
            Placement { y: from.y.saturating_sub_unsigned(rows.min(u8::MAX.into()) as u8), ..from }
        };
        // Whether the hold key is used is hard for a processor to guess, so both ways are worked out.
        let swapped_in = Placement::spawn(self.held.unwrap_or(self.dealer.next()), self.board.height());
        let (from, from_due) =
            select_unpredictable(holds, (swapped_in, keys.first_at.saturating_add(gravity)), (at, due));
        let turned = Placement { orientation: keys.orientation, ..fallen(from, from_due, keys.last_at) };
        let to = Placement { x: keys.x, ..turned };
        let is_open = self.board.is_far_under(fallen(at, due, keys.first_at))
            & self.board.is_far_under(turned)
            & self.board.is_far_under(to);
        if !(is_open & (self.can_hold() | !holds)) {
            return false;
        }

        if holds & self.held.is_none() {
            self.dealer.deal();
        }
        self.held = select_unpredictable(holds, Some(at.piece), self.held);
        self.hold_used |= holds;
        self.now = keys.last_at;
        self.hard_drop(to, tool, listener)
    }
}
