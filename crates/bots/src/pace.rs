//! When keys are pressed, and whether they will work by then.

use bottomwell_core::{Input, Placement};

use crate::{
    Keys, Profile, View,
    luck::{Luck, Stretch},
    route::{self, Straight},
};

/// A held soft drop repeats this many times in the time of one key press.
const SOFT_DROPS_A_KEY: u64 = 8;
/// A player who has fallen behind makes up at most this many pieces.
const MAX_BEHIND: u64 = 8;
/// A player starts moving at least this long before a resting piece would lock.
const MARGIN_MS: u64 = 40;

/// The part of a piece's time that is not thought: 1 in this many.
const HANDS_SHARE: u64 = 3;
/// A player with uneven timing makes up 1 in this many of its lateness with each piece.
const CATCH_UP: u64 = 4;

/// A beat that locks keep to on average, so that pauses and slow moves are made up for.
#[derive(Clone, Debug)]
pub(crate) struct Pace {
    interval_us: u64,
    beat_us: u64,
    react_ms: u64,
    key_ms: u64,
    /// How much its thinking varies, if it does not keep an even beat.
    thought: Option<Stretch>,
}

impl Pace {
    pub(crate) fn of(profile: &Profile) -> Self {
        let interval_us = (1e6 / profile.pps).round() as u64;
        let thought_spread = profile.gap_spread * HANDS_SHARE as f64 / (HANDS_SHARE - 1) as f64;
        let thought = (profile.gap_spread > 0.0).then(|| Stretch::with_spread(thought_spread));
        Self { interval_us, beat_us: 0, react_ms: profile.react_ms, key_ms: profile.key_ms, thought }
    }

    /// Makes a whole game slower or quicker.
    pub(crate) fn have_day(&mut self, spread: f64, rolls: [u8; 4]) {
        let speed = Stretch::with_spread(spread).apply(Stretch::ONE as u64, rolls);
        self.interval_us = self.interval_us * Stretch::ONE as u64 / speed.max(1);
    }

    /// When the piece that has just appeared should lock.
    #[inline]
    pub(crate) fn next_lock(&mut self, now: u64, luck: &Luck) -> u64 {
        let (now_us, interval) = (now.saturating_mul(1000), self.interval_us);
        let earliest = now_us.saturating_sub(MAX_BEHIND * interval);
        let last_beat = self.beat_us.clamp(earliest, now_us.saturating_add(interval / 2));
        let Some(thought) = self.thought else {
            // An even beat, give or take a fifth.
            self.beat_us = last_beat.saturating_add(interval);
            return (self.beat_us - interval / 5).saturating_add(interval * u64::from(luck.jitter) / 2500)
                / 1000;
        };
        let hands = interval / HANDS_SHARE;
        self.beat_us = last_beat.saturating_add(hands + thought.apply(interval - hands, luck.thought));
        let lateness = now_us.saturating_sub(last_beat);
        self.beat_us.saturating_add(lateness - lateness / CATCH_UP) / 1000
    }

    /// Times the inputs so that the last, a hard drop, comes at `lock_at` if it can. The player
    /// thinks first, unless in a hurry, when it moves as soon as it can react.
    #[inline]
    pub(crate) fn schedule(
        &self,
        view: &View<'_>,
        inputs: &[Input],
        lock_at: u64,
        hurry: bool,
        keys: &mut Keys,
    ) {
        let gap = |input: &Input| {
            if *input == Input::SoftDrop { self.key_ms / SOFT_DROPS_A_KEY } else { self.key_ms }
        };
        let moves = &inputs[..inputs.len() - 1];
        let mut at =
            self.first_key(view, if hurry { 0 } else { lock_at.saturating_sub(moves.iter().map(gap).sum()) });
        keys.clear();
        for input in moves {
            keys.press(at, *input);
            at = at.saturating_add(gap(input));
        }
        keys.press(at.max(lock_at), Input::HardDrop);
    }

    /// [`Pace::schedule`] in no hurry, for inputs that hold no soft drop.
    #[inline(always)]
    pub(crate) fn schedule_evenly(&self, view: &View<'_>, moves: Straight, lock_at: u64, keys: &mut Keys) {
        let busy = moves.len() as u64 * self.key_ms;
        let first = self.first_key(view, lock_at.saturating_sub(busy));
        keys.set_straight(moves, first, self.key_ms, first.saturating_add(busy).max(lock_at));
    }

    /// When the first key is pressed by a player who would like to press it at some time.
    #[inline(always)]
    fn first_key(&self, view: &View<'_>, mut at: u64) -> u64 {
        let earliest = view.now().saturating_add(self.react_ms);
        let rests_by = |rows: u8| view.now().saturating_add(u64::from(rows) * view.gravity_ms());
        let patience = view.rules().timing.lock_delay_ms.saturating_sub(MARGIN_MS);
        if at > rests_by(clear_rows(view)).saturating_add(patience) {
            let rows = view.piece().y.abs_diff(view.board().dropped(view.piece()).y);
            at = at.min(rests_by(rows).saturating_add(patience));
        }
        at.max(earliest)
    }
}

/// How many rows the piece's box can fall before it is level with the stack.
#[inline]
fn clear_rows(view: &View<'_>) -> u8 {
    (view.piece().y - view.board().stack_height() as i8).max(0) as u8
}

/// The part of an amount that answers to the time lost, if a player wants a piece until `lock_at` and it may lock
/// sooner: once it has come down to the stack and rested there.
#[inline]
pub(crate) fn share_of_time_lost(amount: u64, view: &View<'_>, lock_at: u64) -> u64 {
    let wanted = lock_at.saturating_sub(view.now());
    let falling = (u64::from(clear_rows(view)) + 1).saturating_mul(view.gravity_ms());
    match wanted.checked_sub(falling.saturating_add(view.rules().timing.lock_delay_ms)) {
        Some(lost @ 1..) => amount * lost / wanted,
        _ => 0,
    }
}

/// Whether these keys are all pressed while the piece is still above the stack.
#[inline]
pub(crate) fn in_open_air(view: &View<'_>, keys: &Keys) -> bool {
    keys.presses()
        .last()
        .is_some_and(|&(at, _)| at - view.now() < u64::from(clear_rows(view)) * view.gravity_ms())
}

/// Where the player expects these keys to leave the piece, allowing for gravity between them.
pub(crate) fn rehearse(view: &View<'_>, keys: &Keys, swapped_in: Placement) -> Option<Placement> {
    let (board, gravity) = (view.board(), view.gravity_ms());
    let (mut piece, mut last_fall) = (view.piece(), view.now());
    for &(at, input) in keys.presses() {
        if at - last_fall >= gravity {
            let (falls, floor) = ((at - last_fall) / gravity, board.dropped(piece));
            (piece, last_fall) = match i8::try_from(falls) {
                Ok(rows) if rows < piece.y - floor.y => {
                    (piece.shifted(0, -rows), last_fall + falls * gravity)
                }
                _ => (floor, at),
            };
        }
        if matches!(input, Input::Hold | Input::SoftDrop) {
            last_fall = at;
        }
        piece = match input {
            Input::Hold => Some(swapped_in).filter(|&spawned| board.fits(spawned))?,
            _ => route::step(board, piece, input).unwrap_or(piece),
        };
    }
    Some(piece)
}
