//! The piece in play: spawning, inputs, gravity and lock delay.

use serde::{Deserialize, Serialize};

use super::{Game, Phase};
use crate::{End, Event, Input, Listener, Orientation, Piece, Placement, Tool};

/// After this many upward kicks a piece gets no more, so it cannot be kept in the air for ever.
pub(super) const MAX_RISES: u8 = 15;

/// The shift and the clockwise quarters that each input that moves a piece one step tries first, in the order
/// of [`Input::ALL`].
const STEPS: [(i8, i8, u8); 6] = [(-1, 0, 0), (1, 0, 0), (0, 0, 1), (0, 0, 3), (0, 0, 2), (0, -1, 0)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) armed: Option<Tool>,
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
        let Some(resting) = self.board.rests(at) else { return self.top_out(End::BlockOut, at, listener) };
        self.phase = Phase::Falling(Falling {
            at,
            due: 0,
            resting: false,
            first_rest: None,
            lowest: at.y,
            rises: 0,
            armed: None,
        });
        self.come_to(at, resting, false);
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
            Phase::Falling(Falling { at, resting: true, armed, .. }) => self.lock(at, armed, listener),
            Phase::Falling(Falling { at, .. }) => {
                let to = at.shifted(0, -1);
                self.come_to(to, self.board.rests(to) == Some(true), false);
                listener.event(self.now, Event::Moved { to, by: None, from: at, kicked: false });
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
        // Which key comes next is hard for a processor to guess, so all that move share one path.
        let Some(&(dx, dy, quarters)) = STEPS.get(input as usize) else {
            return match input.tool() {
                Some(tool) => self.arm(tool, listener),
                None if input == Input::Hold => self.hold(at.piece, listener),
                None => self.hard_drop(at, self.armed(), listener),
            };
        };
        let orientation = Orientation::ALL[(at.orientation as usize + usize::from(quarters)) % 4];
        let plain = Placement { orientation, x: at.x + dx, y: at.y + dy, ..at };
        let (to, resting) = match self.board.rests(plain) {
            Some(resting) => (plain, resting),
            None => {
                let kicked =
                    input.turn().and_then(|turn| self.board.kicked(at, turn, piece.rises < MAX_RISES));
                let Some(kicked) = kicked else { return false };
                piece.rises += u8::from(kicked.0.y > at.y);
                kicked
            }
        };

        listener.event(self.now, Event::Moved { to, by: Some(input), from: at, kicked: to != plain });
        if input == Input::SoftDrop {
            self.stats.score = self.stats.score.saturating_add(self.setup.rules().score.soft_drop);
        }
        self.come_to(to, resting, input != Input::SoftDrop);
        true
    }

    #[inline(always)]
    pub(super) fn hard_drop(
        &mut self,
        at: Placement,
        tool: Option<Tool>,
        listener: &mut impl Listener,
    ) -> bool {
        let Some(rows) = self.board.clearance(at) else { return false };
        let to = Placement { y: at.y - rows as i8, ..at };
        listener.event(self.now, Event::Moved { to, by: Some(Input::HardDrop), from: at, kicked: false });
        let score = u64::from(rows) * self.setup.rules().score.hard_drop;
        self.stats.score = self.stats.score.saturating_add(score);
        self.lock(to, tool, listener);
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
