//! Where a piece can go, and by which keys.

use std::collections::{BTreeSet, VecDeque};

use bottomwell_core::{Board, Input, Piece, Placement, Turn};

use super::{Cells, fits, game_of_height, plain_game, ragged};
use crate::{Vectors, keys_to, perft_with, placements, route::step};

pub(super) fn plain_placements(board: &Board, piece: Piece) -> BTreeSet<Cells> {
    let mut seen: Vec<_> =
        Some(Placement::spawn(piece, board.height())).into_iter().filter(|&at| fits(board, at)).collect();
    let mut next = 0;
    while let Some(&at) = seen.get(next) {
        let turned = [Turn::Clockwise, Turn::Anticlockwise].map(|turn| {
            let turned = Placement { orientation: at.orientation.turned(turn), ..at };
            piece
                .kicks(at.orientation, turn)
                .iter()
                .map(|&(dx, dy)| turned.shifted(dx, dy))
                .find(|&to| fits(board, to))
        });
        for to in [at.shifted(-1, 0), at.shifted(1, 0), at.shifted(0, -1)]
            .into_iter()
            .chain(turned.into_iter().flatten())
        {
            if fits(board, to) && !seen.contains(&to) {
                seen.push(to);
            }
        }
        next += 1;
    }
    let locks = |at: &&Placement| {
        !fits(board, at.shifted(0, -1)) && at.cells().iter().all(|cell| cell.1 < board.height() as i8)
    };
    seen.iter().filter(locks).map(|at| at.cells().into()).collect()
}

/// The first of the routes with fewest steps, where `down` is the step that lowers a piece.
fn plain_route(board: &Board, from: Placement, goal: &Cells, down: Input) -> Option<Vec<Input>> {
    let (mut seen, mut waiting) = (vec![from], VecDeque::from([(from, Vec::new())]));
    while let Some((at, keys)) = waiting.pop_front() {
        if Cells::from(board.dropped(at).cells()) == *goal {
            return Some([keys, vec![Input::HardDrop]].concat());
        }
        for input in [Input::Left, Input::Right, Input::Cw, Input::Ccw, down] {
            let Some(to) = step(board, at, input).filter(|to| !seen.contains(to)) else { continue };
            let pressed =
                if input == down { vec![Input::SoftDrop; (at.y - to.y) as usize] } else { vec![input] };
            seen.push(to);
            waiting.push_back((to, [keys.clone(), pressed].concat()));
        }
    }
    None
}

#[test]
fn perft_matches_the_counts_of_cobra_movegen_at_every_level() {
    let queue: Vec<_> = "IOLJSZ".chars().filter_map(Piece::from_symbol).collect();
    for vectors in Vectors::available() {
        let counts = [1, 2, 3, 4, 5, 6]
            .map(|depth| perft_with(vectors, &Board::from_text(24, "").unwrap(), &queue[..depth]));
        assert_eq!(counts, [17, 153, 5_266, 188_374, 3_497_187, 67_002_200], "{}", vectors.name());
    }
}

#[test]
fn the_flood_finds_what_a_plain_search_finds_and_the_keys_reach_it_in_the_real_game() {
    let mut tucks = 0;
    for (seed, piece) in (0..250).flat_map(|seed| Piece::ALL.map(|piece| (seed, piece))) {
        let game = plain_game(&ragged(seed, 20), piece);
        let (board, found) = (game.board(), placements(game.board(), piece));
        let plain = plain_placements(board, piece);
        assert_eq!(
            found.iter().map(|at| at.cells().into()).collect::<BTreeSet<Cells>>(),
            plain,
            "{piece} on {board:?}"
        );
        for vectors in Vectors::available() {
            assert_eq!(perft_with(vectors, board, &[piece]), plain.len() as u64);
        }
        for at in found {
            let keys = keys_to(board, game.piece().unwrap(), at).unwrap();
            let (mut game, mut events) = (game.clone(), Vec::new());
            assert!(keys.iter().all(|&key| game.apply_with(0, key, &mut events).unwrap()));
            let locked = events.iter().find_map(|event| match event {
                bottomwell_core::Event::Locked { at, .. } => Some(Cells::from(at.cells())),
                _ => None,
            });
            assert_eq!(locked, Some(at.cells().into()));
            tucks += usize::from(keys.contains(&Input::SoftDrop));
        }
    }
    assert!(tucks > 5000, "only {tucks} placements needed a tuck");
}

#[test]
fn a_route_is_the_one_that_a_plain_search_finds_first() {
    let mut stopped_in_the_air = 0;
    for (seed, piece) in (0..40).flat_map(|seed| Piece::ALL.map(|piece| (seed, piece))) {
        let rows = [20, 32][seed as usize % 2];
        let game = game_of_height(rows.into(), &ragged(seed, rows), piece);
        let (board, Some(from)) = (game.board(), game.piece()) else { continue };
        for to in placements(board, piece) {
            let goal = to.cells().into();
            let plain = plain_route(board, from, &goal, Input::HardDrop).or_else(|| {
                stopped_in_the_air += 1;
                plain_route(board, from, &goal, Input::SoftDrop)
            });
            assert_eq!(keys_to(board, from, to), plain, "{to:?} on {board:?}");
        }
    }
    assert!(stopped_in_the_air > 50, "only {stopped_in_the_air} routes stop in the air");
}
