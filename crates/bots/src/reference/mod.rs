//! Move generation, evaluation and choice done plainly, and the tests that hold the fast paths to them.

mod beam;
mod lots;
mod moves;
mod order;
mod pace;
mod scores;
mod straight;
mod tools;

use std::collections::BTreeSet;

use bottomwell_core::{Board, Cell, Game, Loadout, Noise, Piece, Placement, Puzzle, Rules, Setup};

type Cells = BTreeSet<(i8, i8)>;

fn fits(board: &Board, at: Placement) -> bool {
    at.cells()
        .iter()
        .all(|&(x, y)| (0..10).contains(&x) && y >= 0 && board.cell(x as usize, y as usize) == Cell::Empty)
}

/// Ragged boards of every height, full of overhangs and caves.
fn ragged(seed: u64, most_rows: u32) -> String {
    let mut noise = Noise::new(seed, 1);
    let [rows, density, ..] = noise.rolls(0, [most_rows, 45, 1, 1]);
    let row = |y: u32| {
        let gap = noise.rolls(1000 + u64::from(y), [10; 4])[0];
        let cell = |x| {
            if x != gap && noise.rolls(u64::from(1 + y * 10 + x), [100; 4])[0] < 12 + density {
                'J'
            } else {
                '.'
            }
        };
        (0..10).map(cell).chain(['\n']).collect::<String>()
    };
    (0..=rows).map(row).collect()
}

fn plain_game(board: &str, piece: Piece) -> Game {
    game_of_height(20, board, piece)
}

fn game_of_height(open_rows: u64, board: &str, piece: Piece) -> Game {
    let mut rules = Rules::default();
    (rules.earth.enabled, rules.board.open_rows, rules.money.score_divisor) = (false, open_rows, 100);
    rules.caps.deep_shaft_rows = 0;
    let setup = Setup::new(&rules.check().unwrap(), Loadout::default(), 0);
    Puzzle::new(board).pieces(&piece.to_string()).start(setup).unwrap()
}
