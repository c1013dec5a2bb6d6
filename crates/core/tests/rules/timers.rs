use bottomwell_core::{End, Input::*};

use super::*;

fn resting_o() -> Game {
    let mut game = plain(|_| (), "", "O");
    press(&mut game, &[SoftDrop; 18]);
    game
}

#[test]
fn an_untouched_piece_falls_a_row_each_gravity_and_then_waits_the_lock_delay() {
    let mut game = plain(|_| (), "", "O");
    let mut at = |time| game.advance(time).map(|()| (game.stats().pieces, game.piece().unwrap().y)).unwrap();
    assert_eq!([at(499), at(500), at(9000), at(9499)], [(0, 18), (0, 17), (0, 0), (0, 0)]);
    assert_eq!(at(9500).0, 1);
}

#[test]
fn faster_gravity_rounds_down_and_stops_at_the_minimum() {
    let gravity = |base, percent| {
        setup(|rules| rules.timing.gravity_ms = base, &[Effect::FasterGravity { percent }]).gravity_ms()
    };
    assert_eq!([gravity(333, 10), gravity(520, 95), gravity(400, 95), gravity(0, 0)], [299, 26, 25, 25]);
}

#[test]
fn a_pending_fall_keeps_its_time_through_moves_but_not_through_a_soft_drop() {
    for (key, due) in
        [(Left, 500), (Right, 500), (Cw, 500), (Ccw, 500), (Flip, 500), (SoftDrop, 800), (Hold, 800)]
    {
        let mut game = plain(|_| (), "", "T");
        game.apply(300, key).unwrap();
        assert_eq!(game.next_timer(), Some(due), "{key}");
    }
}

#[test]
fn moves_put_off_a_lock_up_to_the_longest_delay() {
    let mut game = resting_o();
    let due = [(400, Left), (800, Cw), (1200, Right), (1600, Left), (1999, Right)]
        .map(|(at, key)| game.apply(at, key).map(|_| game.next_timer().unwrap()).unwrap());
    assert_eq!(due, [900, 1300, 1700, 2000, 2000]);
}

#[test]
fn a_key_that_does_nothing_leaves_the_timer() {
    let mut game = resting_o();
    assert_eq!(
        (game.apply(400, SoftDrop), game.next_timer(), game.stats().score),
        (Ok(false), Some(500), 18)
    );
}

#[test]
fn going_lower_than_ever_starts_the_longest_delay_again() {
    let mut game = plain(|rules| rules.timing.max_lock_delay_ms = 600, "....J.....", "O");
    press(&mut game, &[SoftDrop; 17]);
    game.apply(400, Right).unwrap();
    assert_eq!(game.next_timer(), Some(900), "off the ledge it falls, a whole gravity later");
    game.apply(450, SoftDrop).unwrap();
    game.apply(900, Right).unwrap();
    assert_eq!(game.next_timer(), Some(450 + 600));
}

#[test]
fn a_timer_runs_before_an_input_of_the_same_time() {
    let mut game = resting_o();
    game.apply(500, Left).unwrap();
    assert_eq!(stack(&game), ["....OO....", "....OO...."]);
}

#[test]
fn the_next_piece_waits_only_after_a_clear() {
    let mut game = plain(|_| (), "JJJJ..JJJJ", "OO");
    game.apply(100, HardDrop).unwrap();
    assert_eq!((game.piece(), game.apply(279, Left)), (None, Ok(false)));
    assert_eq!(game.apply(280, HardDrop), Ok(true));
    assert!(game.piece().is_some());
}

#[test]
fn nothing_happens_at_the_end_of_the_round_or_later() {
    let round = |key_at| {
        let mut game = Game::new(setup(
            |rules| rules.timing.round_ms = 1000,
            &[Effect::AddRoundTimeSeconds { seconds: 2 }],
        ));
        game.apply(key_at, HardDrop).unwrap();
        game.advance(99_999).unwrap();
        (game.end(), game.now(), game.stats().pieces)
    };
    assert_eq!([round(2999), round(3000)], [(Some(End::TimeUp), 3000, 1), (Some(End::TimeUp), 3000, 0)]);
}

#[test]
fn a_round_of_zero_has_no_limit_even_with_extra_seconds() {
    assert_eq!(
        setup(|rules| rules.timing.round_ms = 0, &[Effect::AddRoundTimeSeconds { seconds: 2 }]).deadline(),
        None
    );
}

#[test]
fn the_piece_limit_ends_the_run_at_its_last_lock() {
    let mut game = plain(|rules| rules.timing.piece_limit = 2, "", "");
    let ends = [10, 20, 30].map(|at| game.apply(at, HardDrop).map(|_| (game.end(), game.now())).unwrap());
    assert_eq!(ends, [(None, 10), (Some(End::PieceLimit), 20), (Some(End::PieceLimit), 20)]);
}

#[test]
fn a_time_in_the_past_is_an_error_that_changes_nothing() {
    let mut game = plain(|_| (), "", "");
    game.advance(700).unwrap();
    let before = game.snapshot();
    assert!(game.apply(699, HardDrop).is_err() && game.advance(0).is_err());
    assert_eq!(game.snapshot(), before);
}

#[test]
fn an_endless_round_left_alone_tops_out_whatever_time_is_asked_for() {
    let mut game = plain(|rules| rules.timing.round_ms = 0, "", "");
    game.advance(u64::MAX).unwrap();
    assert!(game.end().unwrap().is_top_out());
}
