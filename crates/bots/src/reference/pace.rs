//! The keys of a straight drop, and their times.

use bottomwell_core::{Input, Orientation, Piece, Placement};

use super::{plain_game, ragged};
use crate::{Keys, Profile, View, pace::Pace, route::Straight};

#[test]
fn a_straight_drop_is_timed_as_the_plain_list_of_its_keys_is() {
    let (pace, game) = (Pace::of(&Profile::default()), plain_game(&ragged(1, 9), Piece::T));
    let view = View::of(&game).unwrap();
    let turns = [None, Some(Input::Cw), Some(Input::Flip), Some(Input::Ccw)];
    for (orientation, turn) in Orientation::ALL.into_iter().zip(turns) {
        for (first, lock_at) in
            [(None, 0), (None, 900), (Some(Input::Hold), 900), (Some(Input::Hold), 60_000)]
        {
            for dx in -9..=9i8 {
                let shift = if dx < 0 { Input::Left } else { Input::Right };
                let shifts = std::iter::repeat_n(shift, dx.unsigned_abs().into());
                let inputs: Vec<_> =
                    first.into_iter().chain(turn).chain(shifts).chain([Input::HardDrop]).collect();
                let to = Placement { orientation, ..view.piece().shifted(dx, 0) };
                let (mut plain, mut fast) = (Keys::default(), Keys::default());
                pace.schedule(&view, &inputs, lock_at, false, &mut plain);
                pace.schedule_evenly(&view, Straight::new(first, view.piece(), to), lock_at, &mut fast);
                assert_eq!(fast.presses(), plain.presses());
            }
        }
    }
}
