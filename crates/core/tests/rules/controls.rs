//! Held keys and the clock that pauses.

use bottomwell_core::{Controls, EventLog, Input::*, KeyRepeat};
use proptest::{prelude::*, sample::select};

use super::{properties::config, *};

#[derive(Clone, Copy, Debug)]
enum Deed {
    Down(Input),
    Up(Input),
    Pause,
    Resume,
}
use Deed::*;

/// The real clock does not start at 0.
const EPOCH: u64 = 7_000;

/// Plays some deeds, each at its real time, with a frame every so often. Gives all that the game told.
fn played(mut game: Game, deeds: &[(u64, Deed)], frame_ms: u64, until: u64) -> EventLog {
    let mut controls =
        Controls::new(&game, EPOCH, KeyRepeat { delay_ms: 100, shift_ms: 30, soft_drop_ms: 20 });
    let mut log = EventLog::default();
    let mut deeds = deeds.iter().peekable();
    for frame in (0..until).step_by(frame_ms as usize).chain([until]) {
        while let Some(&(at, deed)) = deeds.next_if(|(at, _)| *at <= frame) {
            match deed {
                Down(input) => controls.press(EPOCH + at, input),
                Up(input) => controls.release(EPOCH + at, input),
                Pause => controls.pause(EPOCH + at),
                Resume => controls.resume(EPOCH + at),
            }
        }
        controls.update(EPOCH + frame, &mut game, &mut log);
    }
    log
}

fn presses(log: &EventLog) -> Vec<(u64, Input)> {
    let press = |&(at, event): &(u64, Event)| {
        if let Event::Pressed { input, .. } = event { Some((at, input)) } else { None }
    };
    log.0.iter().filter_map(press).collect()
}

/// An O starts 4 columns from either side, and dropping it there clears two lines, which takes 180 ms.
fn pressed(deeds: &[(u64, Deed)]) -> Vec<(u64, Input)> {
    presses(&played(at_wall(99, Archetype::Standard, &[]), deeds, 16, 1_000))
}

#[test]
fn a_held_key_repeats_after_its_delay_and_not_against_the_side() {
    let left = [10, 110, 140, 170].map(|at| (at, Left));
    assert_eq!(pressed(&[(10, Down(Left)), (50, Down(Left))]), left);
    assert_eq!(pressed(&[(10, Down(Left)), (140, Up(Left))]), left[..2]);
    assert_eq!(pressed(&[(0, Down(SoftDrop)), (50, Up(SoftDrop))]), [0, 20, 40].map(|at| (at, SoftDrop)));
    assert_eq!(pressed(&[(0, Down(Hold)), (5, Down(Drill)), (9, Up(Hold)), (10, Down(Hold))]), [(0, Hold)]);
}

#[test]
fn the_later_of_left_and_right_counts_and_the_other_then_waits_its_delay_again() {
    assert_eq!(
        pressed(&[(0, Down(Left)), (50, Down(Right)), (160, Up(Right)), (270, Up(Left))]),
        [(0, Left), (50, Right), (150, Right), (260, Left)]
    );
}

#[test]
fn keys_wait_through_a_clear_but_repeats_do_not_pile_up() {
    assert_eq!(
        pressed(&[(0, Down(HardDrop)), (10, Down(Hold)), (20, Down(Left)), (215, Up(Left))]),
        [(0, HardDrop), (180, Hold), (180, Left), (180, Left), (210, Left)]
    );
}

#[test]
fn no_piece_is_dropped_before_it_could_be_seen() {
    let drop_at = |at: u64| [(at, Down(HardDrop)), (at + 1, Up(HardDrop))];
    let drops = |deeds: &[(u64, Deed)], until: u64| {
        let log = played(at_wall(99, Archetype::Standard, &[]), deeds, 16, until);
        presses(&log)
            .into_iter()
            .filter(|(_, input)| *input == HardDrop)
            .map(|(at, _)| at)
            .collect::<Vec<_>>()
    };
    // The second piece comes at 180 ms.
    assert_eq!(drops(&[0, 90, 180, 279, 281].map(drop_at).concat(), 400), [0, 281]);

    // Beside the gap a piece clears nothing, so the next comes at once, as the player meant it to.
    let aside = [(0, Down(Left)), (1, Up(Left))];
    assert_eq!(drops(&[aside, drop_at(10), drop_at(20)].concat(), 400), [10, 20]);

    let left_alone = played(at_wall(99, Archetype::Standard, &[]), &aside, 16, 30_000);
    let came = left_alone.0.iter().find(|(_, event)| matches!(event, Event::Spawned { .. })).unwrap().0;
    assert_eq!(drops(&[aside, drop_at(came + 50), drop_at(came + 100)].concat(), 30_000), [came + 100]);
}

#[test]
fn a_pause_stops_the_clock_lets_go_of_the_keys_and_hears_none() {
    let deeds = [
        (0, Down(Left)),
        (50, Pause),
        (60, Down(HardDrop)),
        (450, Resume),
        (700, Down(Right)),
        (701, Up(Right)),
    ];
    assert_eq!(pressed(&deeds), [(0, Left), (300, Right)]);
}

#[test]
fn the_frame_rate_makes_no_difference_and_every_press_does_something() {
    let deed = prop_oneof![
        8 => select(Input::ALL).prop_map(Down),
        8 => select(Input::ALL).prop_map(Up),
        1 => Just(Pause),
        3 => Just(Resume),
    ];
    let total = std::cell::Cell::new(0);
    proptest!(config(60), |(mut deeds in prop::collection::vec((0..4_000u64, deed), 150), frame_ms in 1..300u64)| {
        deeds.sort_by_key(|(at, _)| *at);
        let mut game = at_wall(99, Archetype::Standard, &[Effect::AddBombCharges { charges: 1 }]);
        let log = played(game.clone(), &deeds, frame_ms, 4_000);
        prop_assert_eq!(&log, &played(game.clone(), &deeds, 4_000, 4_000));
        for (at, input) in presses(&log) {
            prop_assert_eq!(game.apply(at, input), Ok(true));
            total.set(total.get() + 1);
        }
    });
    assert!(total.get() > 1_000);
}
