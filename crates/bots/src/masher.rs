//! Pressing keys without looking at the board.

use bottomwell_core::{Input, Noise};

use crate::{Keys, Player, Profile, View, luck::Luck, pace::Pace};

/// What is done with each piece.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mash {
    /// Nothing at all.
    Idle,
    /// A hard drop where it appears.
    Pile,
    /// A hard drop on the left, on the right and in the middle by turns, so that it falls further.
    Spread,
    /// As [`Mash::Spread`], but with the soft drop key. Where it can, it also drops each piece before holding it.
    SpreadSoftly,
}

/// A player with a profile's reaction, key speed and slips, who takes no time to think.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Masher {
    mash: Mash,
    profile: Profile,
    pace: Pace,
}

impl Masher {
    /// The profile must have no [problems](Profile::problems).
    pub fn new(profile: &Profile, mash: Mash) -> Self {
        Self { mash, profile: profile.clone(), pace: Pace::of(profile) }
    }
}

impl Player for Masher {
    fn play(&mut self, view: &View<'_>, noise: &mut Noise, keys: &mut Keys) {
        let pieces = view.stats().pieces;
        let sideways: &[Input] = match (self.mash, pieces % 3) {
            (Mash::Idle, _) => return,
            (Mash::Pile, _) | (_, 2) => &[],
            (_, 0) => &[Input::Left; 3],
            _ => &[Input::Right; 4],
        };
        let mut inputs = sideways.to_vec();
        if self.mash == Mash::SpreadSoftly {
            let open_rows = view.board().height() - view.board().ground_rows();
            inputs.extend(std::iter::repeat_n(Input::SoftDrop, open_rows.into()));
            if self.profile.hold && view.can_hold() {
                inputs.push(Input::Hold);
                inputs.extend_from_within(..inputs.len() - 1);
            }
        }
        inputs.push(Input::HardDrop);
        self.pace.schedule(view, &inputs, view.now() + self.profile.key_ms, true, keys);
        Luck::of_piece(noise, pieces).misdrop(&self.profile, keys);
    }
}
