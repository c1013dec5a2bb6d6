//! Games that start from a drawn position.

use alloc::{format, string::String, vec::Vec};

use super::Game;
use crate::{Board, Invalid, Piece, Setup, bag::Dealer, board::Stratum};

/// A position to start from, for tests and puzzles.
///
/// ```
/// use bottomwell_core::{Input, Loadout, Puzzle, Rules, Setup};
///
/// let setup = Setup::new(&Rules::default().check()?, Loadout::default(), 0);
/// let mut game = Puzzle::new("
///     JJJJ..LLLL
///     *###..###$").pieces("O").start(setup)?;
/// game.apply(0, Input::HardDrop)?;
/// assert_eq!((game.stats().lines, game.stats().ore, game.stats().coins), (2, 1, 1));
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle {
    board: String,
    pieces: String,
    depth: u64,
}

impl Puzzle {
    /// A board as [`Board::from_text`] reads it. If it has less ground than the floor, the first
    /// lock adds rubble.
    pub fn new(board: &str) -> Self {
        Self { board: board.into(), pieces: String::new(), depth: 0 }
    }

    /// Up to 32 pieces to deal before the seed's bags, as letters: `"OIT"`.
    #[must_use]
    pub fn pieces(self, letters: &str) -> Self {
        Self { pieces: letters.into(), ..self }
    }

    /// The depth to start at. A wall at exactly this depth is active from the start. The
    /// drawn ground has the biomes of the rows that would be there.
    #[must_use]
    pub fn depth(self, depth: u64) -> Self {
        Self { depth, ..self }
    }

    /// Starts a game from the position.
    pub fn start(&self, setup: Setup) -> Result<Game, Invalid> {
        let (board, dealer) = (read_board(&setup, &self.board)?, read_pieces(&setup, &self.pieces, 0)?);
        let bottom_hole = board.columns().iter().position(|column| column & 1 == 0);
        let next_row = self.depth.saturating_add(setup.floor().into());
        let mut game = Game::unstarted(setup, board, dealer, next_row);
        let ground_rows = game.board.ground_rows().into();
        let ground = &mut game.board.strata.0[..ground_rows];
        for (stratum, rows_up) in ground.iter_mut().zip(1..) {
            *stratum = Stratum::of_row(game.setup.rules(), next_row.saturating_sub(rows_up));
        }
        game.last_hole = bottom_hole.unwrap_or(0) as u8;
        (game.stats.depth, game.stats.max_depth) = (self.depth, self.depth);
        game.check_depth()?;
        game.meet_wall(&mut ());
        game.spawn_next(&mut ());
        Ok(game)
    }
}

impl Game {
    pub(super) fn check_depth(&self) -> Result<(), Invalid> {
        match self.next_wall().filter(|wall| wall.depth < self.stats.depth) {
            Some(wall) => Err(Invalid::new(
                "depth",
                format!("is past the unbroken wall {:?} at {}", wall.id, wall.depth),
            )),
            None => Ok(()),
        }
    }
}

pub(super) fn read_board(setup: &Setup, text: &str) -> Result<Board, Invalid> {
    let board = Board::from_text(setup.height(), text)?;
    let room = board.stack_height() + setup.floor().saturating_sub(board.ground_rows()) <= board.height();
    Invalid::unless(room, "board", "leaves no room for the floor; draw its ground too")?;
    Ok(board)
}

pub(super) fn read_pieces(setup: &Setup, letters: &str, next_bag: u64) -> Result<Dealer, Invalid> {
    let pieces: Option<Vec<_>> = letters.chars().map(Piece::from_symbol).collect();
    match pieces.filter(|pieces| pieces.len() <= Dealer::CAPACITY) {
        Some(pieces) => Ok(Dealer::new(setup.seed(), &pieces, next_bag)),
        None => Err(Invalid::new(
            "pieces",
            format!("must be at most {} of the letters IOTSZJL", Dealer::CAPACITY),
        )),
    }
}
