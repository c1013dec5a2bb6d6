//! Looking ahead.

use bottomwell_core::{Cell, Game, Piece, Placement};

use super::{
    Cells, fits, plain_game,
    scores::{Grid, plain_board_worth, plain_score},
};
use crate::{
    Bot, Driver, Profile, View, Weights,
    outlook::{Outlook, Prices},
    placements,
};

/// A line of play in a game with no earth and no walls, where nothing is hidden but the queue's end.
#[derive(Clone)]
struct Line {
    first: Placement,
    board: String,
    /// The worth of its clears and landings, and that with the worth of its last board.
    gain: i32,
    score: i32,
}

/// Each way to drop a piece straight at the end of a line, scored cell by cell.
fn plain_steps(from: Option<&Line>, board: &str, piece: Piece, weights: &Weights) -> Vec<Line> {
    let game = plain_game(board, piece);
    let view = View::of(&game).unwrap();
    let outlook = Outlook { view: &view, weights, prices: &Prices::of(&view), wall: None, called_for: 1 };
    let is_straight = |at: &Placement| (at.y..20).all(|y| fits(game.board(), Placement { y, ..*at }));
    let step = |at: Placement| {
        let is_filled = |x: usize, y: usize| {
            game.board().cell(x, y) != Cell::Empty || at.cells().contains(&(x as i8, y as i8))
        };
        let rows = (0..20).map(|y| std::array::from_fn(|x| is_filled(x, y)));
        let grid: Grid = rows.filter(|row| *row != [true; 10]).collect();
        let draw = |row: &[bool; 10]| String::from_iter(row.map(|it| if it { 'J' } else { '.' })) + "\n";
        let score = from.map_or(0, |line| line.gain) + plain_score(&outlook, at);
        let gain = score - plain_board_worth(&grid, 0, game.board().height().into(), 0, weights);
        Line {
            first: from.map_or(at, |line| line.first),
            board: grid.iter().rev().map(draw).collect(),
            gain,
            score,
        }
    };
    placements(game.board(), piece).into_iter().filter(is_straight).map(step).collect()
}

#[test]
fn the_beam_plays_the_first_move_of_the_line_that_a_plain_beam_finds() {
    let (mut compared, mut changed_by_looking) = (0, 0);
    for (seed, lookahead, beam) in [(0, 1, 4), (1, 2, 3), (2, 3, 2)] {
        let mut profile = Profile { hold: false, lookahead, beam, mistake_bp: 2000, ..Profile::default() };
        // Uneven weights make ties rare.
        profile.weights.each_mut().zip(1..).for_each(|((_, weight), i)| *weight += 7 * i);
        let mut game = Game::new(plain_game("", Piece::T).setup().with_seed(seed));
        let (mut driver, mut bot) = (Driver::new(&game), Bot::new(&profile).unwrap());
        while game.stats().pieces < 20 {
            if let Some(view) = View::of(&game) {
                let mut lines =
                    plain_steps(None, &view.board().to_string(), view.piece().piece, &profile.weights);
                lines.sort_by_key(|line| -line.score);
                let (greedy, mut is_tied) =
                    (lines[0].first, lines[beam as usize - 1].score == lines[beam as usize].score);
                for piece in view.queue().take(lookahead as usize) {
                    let kept = lines.iter().take(beam as usize);
                    lines = kept
                        .flat_map(|line| plain_steps(Some(line), &line.board, piece, &profile.weights))
                        .collect();
                    lines.sort_by_key(|line| -line.score);
                    is_tied |=
                        lines.windows(2).take(beam as usize).any(|pair| pair[0].score == pair[1].score);
                }
                if !is_tied {
                    assert_eq!(
                        Cells::from(bot.rank(&view)[0].at.cells()),
                        lines[0].first.cells().into(),
                        "{:?}",
                        view.board()
                    );
                    compared += 1;
                    changed_by_looking += usize::from(lines[0].first != greedy);
                }
            }
            driver.step(&mut game, &mut bot, &mut ());
        }
    }
    assert!(compared > 30 && changed_by_looking > 5, "{compared} positions, {changed_by_looking} changed");
}
