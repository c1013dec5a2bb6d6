//! The piece in play: spawning, inputs, gravity and lock delay.

use serde::{Deserialize, Serialize};

use super::{Game, Phase};
use crate::{End, Event, Input, Listener, Piece, Placement};

/// After this many upward kicks a piece gets no more, so it cannot be kept in the air for ever.
pub(super) const MAX_RISES: u8 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Falling {
    pub(super) at: Placement,
    /// When it locks if it is resting, or else falls.
    pub(super) due: u64,
    pub(super) resting: bool,
    pub(super) first_rest: Option<u64>,
    /// The lowest that its box has been.
    pub(super) lowest: i8,
    pub(super) rises: u8,
}

impl Game {
    #[inline]
    pub(super) fn spawn_next(&mut self, listener: &mut impl Listener) {
        let piece = self.dealer.deal();
        self.spawn(piece, listener);
    }

    #[inline]
    fn spawn(&mut self, piece: Piece, listener: &mut impl Listener) {
        let at = Placement::spawn(piece, self.board.height());
        let Some(clearance) = self.board.clearance(at) else { return self.finish(End::BlockOut, listener) };
        self.phase =
            Phase::Falling(Falling { at, due: 0, resting: false, first_rest: None, lowest: at.y, rises: 0 });
        self.come_to(at, clearance == 0, false);
        listener.event(self.now, Event::Spawned { at });
    }

    /// Puts the piece at a position that fits, and sets its one timer.
    #[inline(always)]
    fn come_to(&mut self, at: Placement, resting: bool, keep_fall: bool) {
        let Phase::Falling(piece) = &mut self.phase else { return };
        if at.y < piece.lowest {
            (piece.lowest, piece.first_rest) = (at.y, None);
        }

        if resting {
            let timing = &self.setup.rules().timing;
            let latest = piece.first_rest.get_or_insert(self.now).saturating_add(timing.max_lock_delay_ms);
            piece.due = self.now.saturating_add(timing.lock_delay_ms).min(latest).max(self.now);
        } else if piece.resting || !keep_fall {
            piece.due = self.now.saturating_add(self.setup.gravity_ms());
        }
        (piece.at, piece.resting) = (at, resting);
    }

    pub(super) fn fire_timer(&mut self, listener: &mut impl Listener) {
        match self.phase {
            Phase::Falling(Falling { at, resting: true, .. }) => self.lock(at, listener),
            Phase::Falling(Falling { at, .. }) => {
                let to = at.shifted(0, -1);
                self.come_to(to, self.board.clearance(to) == Some(0), false);
                listener.event(self.now, Event::Moved { to, by: None });
            }
            Phase::Spawning { .. } => self.spawn_next(listener),
            Phase::Ended(_) => {}
        }
    }

    /// Carries an input out if it can be; otherwise nothing changes.
    #[inline]
    pub(super) fn press(&mut self, input: Input, listener: &mut impl Listener) -> bool {
        let Phase::Falling(piece) = &mut self.phase else { return false };
        let at = piece.at;
        let tried = |to| Some((to, self.board.clearance(to)?));
        let landed = match input {
            Input::Hold => return self.hold(at.piece, listener),
            Input::HardDrop => Some((self.board.dropped(at), 0)),
            Input::SoftDrop => tried(at.shifted(0, -1)),
            Input::Left | Input::Right => tried(at.shifted(if input == Input::Left { -1 } else { 1 }, 0)),
            Input::Cw | Input::Ccw | Input::Flip => {
                input.turn().and_then(|turn| self.board.kicked(at, turn, piece.rises < MAX_RISES))
            }
        };
        let Some((to, clearance)) = landed else { return false };
        piece.rises += u8::from(to.y > at.y);
        listener.event(self.now, Event::Moved { to, by: Some(input) });
        let score = &self.setup.rules().score;
        match input {
            Input::HardDrop => {
                self.stats.score = self.stats.score.saturating_add((at.y - to.y) as u64 * score.hard_drop);
                self.lock(to, listener);
            }
            Input::SoftDrop => {
                self.stats.score = self.stats.score.saturating_add(score.soft_drop);
                self.come_to(to, clearance == 0, false);
            }
            _ => self.come_to(to, clearance == 0, true),
        }
        true
    }

    fn hold(&mut self, piece: Piece, listener: &mut impl Listener) -> bool {
        if !self.can_hold() {
            return false;
        }
        self.hold_used = true;
        listener.event(self.now, Event::Held { piece });
        let next = self.held.replace(piece).unwrap_or_else(|| self.dealer.deal());
        self.spawn(next, listener);
        true
    }
}
