use bottomwell_core::{Cell, End, Game, Input::*, Orientation, Piece, Turn};

use super::*;

fn corner(game: &Game) -> (i8, i8, Orientation) {
    game.piece().map(|at| (at.x, at.y, at.orientation)).unwrap()
}

#[test]
fn bags_are_those_of_an_independent_implementation() {
    let vectors = [
        (0, "LISTZJO SJLZTOI ZOTJISL ITLOZSJ"),
        (42, "JZSOLTI JZISLTO SOLZITJ SOLJTIZ"),
        (u64::MAX, "TOJLSZI LTZOISJ LZJTISO OZJSLIT"),
    ];
    for (seed, bags) in vectors {
        let tall = |rules: &mut Rules| {
            (rules.earth.enabled, rules.board.open_rows, rules.board.next_queue) = (false, 32, 14)
        };
        let (mut game, mut dealt) = (Game::new(setup(tall, &[]).with_seed(seed)), String::new());
        for _ in 0..13 {
            dealt.push(game.piece().unwrap().piece.symbol());
            drop_piece(&mut game);
        }
        dealt.extend(game.piece().map(|at| at.piece).into_iter().chain(game.queue()).map(Piece::symbol));
        assert_eq!(dealt, bags.replace(' ', ""));
    }
}

#[test]
fn each_piece_spawns_in_the_top_two_rows() {
    let expected = [
        ("I", [(3, 19), (4, 19), (5, 19), (6, 19)]),
        ("O", [(4, 18), (5, 18), (4, 19), (5, 19)]),
        ("T", [(3, 18), (4, 18), (5, 18), (4, 19)]),
        ("S", [(3, 18), (4, 18), (4, 19), (5, 19)]),
        ("Z", [(4, 18), (5, 18), (3, 19), (4, 19)]),
        ("J", [(3, 18), (4, 18), (5, 18), (3, 19)]),
        ("L", [(3, 18), (4, 18), (5, 18), (5, 19)]),
    ];
    for (piece, cells) in expected {
        assert_eq!(plain(|_| (), "", piece).piece().unwrap().cells(), cells, "{piece}");
    }
}

#[test]
fn kicks_are_those_of_the_super_rotation_system() {
    let (t, i) = (Piece::T, Piece::I);
    let clockwise = [
        (t, Orientation::Spawn, [(0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)]),
        (t, Orientation::Right, [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)]),
        (t, Orientation::Reverse, [(0, 0), (1, 0), (1, 1), (0, -2), (1, -2)]),
        (t, Orientation::Left, [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)]),
        (i, Orientation::Spawn, [(0, 0), (-2, 0), (1, 0), (-2, -1), (1, 2)]),
        (i, Orientation::Right, [(0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)]),
        (i, Orientation::Reverse, [(0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)]),
        (i, Orientation::Left, [(0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)]),
    ];
    for (piece, from, kicks) in clockwise {
        assert_eq!(piece.kicks(from, Turn::Clockwise), kicks);
        assert_eq!(
            piece.kicks(from.turned(Turn::Clockwise), Turn::Anticlockwise),
            kicks.map(|(x, y)| (-x, -y))
        );
        assert_eq!(piece.kicks(from, Turn::Half), [(0, 0)]);
        assert_eq!(Piece::O.kicks(from, Turn::Clockwise), [(0, 0)]);
    }
}

#[test]
fn a_quarter_turn_kicks_off_the_side_and_a_half_turn_does_not() {
    let mut game = plain(|_| (), "", "T");
    press(&mut game, &[Cw, Left, Left, Left, Left]);
    assert_eq!(corner(&game), (-1, 17, Orientation::Right));
    assert_eq!(game.apply(0, Flip), Ok(false));
    assert_eq!(game.apply(0, Ccw), Ok(true));
    assert_eq!(corner(&game), (0, 17, Orientation::Spawn));
}

#[test]
fn a_piece_takes_fifteen_upward_kicks_and_no_more() {
    let mut game = plain(|_| (), "", "T");
    press(&mut game, &[SoftDrop; 18]);
    for _ in 0..15 {
        assert_eq!(game.apply(0, Cw), Ok(true));
        assert_eq!(corner(&game), (2, 0, Orientation::Right));
        press(&mut game, &[Ccw, SoftDrop, Right]);
    }
    assert_eq!(game.apply(0, Cw), Ok(false));
}

#[test]
fn drops_score_by_the_row() {
    let mut game = plain(|_| (), "", "O");
    press(&mut game, &[SoftDrop, SoftDrop, SoftDrop, HardDrop]);
    assert_eq!(game.stats().score, 3 + 15 * 2);
    assert_eq!(stack(&game), ["....OO....", "....OO...."]);
}

#[test]
fn hold_works_once_between_two_locks() {
    let mut game = plain(|_| (), "", "TSZ");
    let state = |game: &Game| (game.piece().unwrap().piece, game.held());
    assert_eq!([game.apply(0, Hold), game.apply(0, Hold)], [Ok(true), Ok(false)]);
    assert_eq!(state(&game), (Piece::S, Some(Piece::T)));
    press(&mut game, &[HardDrop, Hold]);
    assert_eq!(state(&game), (Piece::T, Some(Piece::Z)));
    assert_eq!(plain(|rules| rules.board.hold = false, "", "T").apply(0, Hold), Ok(false));
}

#[test]
fn a_player_sees_only_the_next_queue() {
    let queue =
        |length| plain(|rules| rules.board.next_queue = length, "", "TSZI").queue().collect::<Vec<_>>();
    assert_eq!((queue(0), queue(2)), (vec![], vec![Piece::S, Piece::Z]));
}

#[test]
fn a_piece_that_does_not_fit_where_it_spawns_blocks_out() {
    let mut game = plain(|rules| rules.board.open_rows = 4, "", "OOO");
    drop_piece(&mut game);
    assert_eq!(game.end(), None);
    drop_piece(&mut game);
    assert_eq!((game.end(), game.stats().pieces), (Some(End::BlockOut), 2));
}

#[test]
fn a_lock_above_the_board_writes_nothing_and_does_not_count() {
    // Upright, the I stands in rows 1 to 4: above a board of four rows, and within one of five.
    let mut game = plain(|rules| rules.board.open_rows = 4, "JJJJJJJJJ.", "I");
    press(&mut game, &[Cw, HardDrop]);
    assert_eq!((game.end(), game.stats().pieces), (Some(End::LockOut), 0));
    assert_eq!(stack(&game), ["JJJJJJJJJ."]);

    let mut game = plain(|rules| rules.board.open_rows = 5, "JJJJJJJJJ.", "I");
    press(&mut game, &[Cw, HardDrop]);
    assert_eq!((game.stats().pieces, game.stats().score), (1, 2));
}

#[test]
fn each_of_the_fifteen_cells_has_its_own_symbol_and_colour() {
    assert_eq!(Cell::ALL.iter().map(|cell| cell.symbol()).collect::<String>(), ".IOTSZJL#%*$@&~");
    assert!(Cell::ALL.iter().zip(0..).all(|(&cell, id)| cell as u8 == id));
    assert_eq!(Cell::ALL.iter().map(|cell| cell.color()).collect::<std::collections::HashSet<_>>().len(), 15);
}
