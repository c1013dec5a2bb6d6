//! A game's position as a puzzle, and a puzzle as Rust.

use alloc::{string::String, vec::Vec};
use core::fmt;

use super::{Puzzle, counters};
use crate::{Game, Piece, board::Stratum};

impl Puzzle {
    /// The position of a game. Started with that game's setup, it plays on as the game would, but its score starts
    /// from 0. A piece in play starts its turn again: where it spawned, unarmed, and free to be held.
    ///
    /// ```
    /// use bottomwell_core::{Game, Loadout, Puzzle, Rules, Setup};
    ///
    /// let setup = Setup::new(&Rules::default().check()?, Loadout::default(), 42);
    /// let mut game = Game::new(setup.clone());
    /// game.play_keys("column=0 drop")?;
    ///
    /// let puzzle = Puzzle::from_game(&game);
    /// assert_eq!(puzzle.start(setup)?.board(), game.board());
    /// println!("{puzzle}"); // the Rust that makes it
    /// # Ok::<(), bottomwell_core::Invalid>(())
    /// ```
    pub fn from_game(game: &Game) -> Self {
        let (board, rules) = (&game.board, game.setup.rules());
        let rows: Vec<_> = (0..board.stack_height().into()).rev().map(|y| board.row_text(y)).collect();
        let pieces = game.piece().map(|at| at.piece).into_iter().chain(game.dealer.upcoming());
        let mut puzzle = Self::new(&rows.join("\n"))
            .pieces(&pieces.map(Piece::symbol).collect::<String>())
            .next_bag(game.dealer.next_bag)
            .depth(game.stats.depth);
        puzzle.held = game.held;
        puzzle.broken = game.walls_broken().map(|wall| wall.id.clone()).collect();
        if !rules.biomes.is_empty() {
            let biome_of = |&stratum: &Stratum| {
                let id = stratum.biome().map(|index| rules.biomes[index].id.clone());
                (stratum != Stratum::NONE).then(|| id.unwrap_or_default())
            };
            let ground = &board.strata.0[..board.ground_rows().into()];
            puzzle.biomes = Some(ground.iter().rev().map(biome_of).collect());
        }
        if let Some((wall, state)) = game.active_wall() {
            puzzle.wall_hp = Some(state.hp());
            for (name, &value) in wall.archetype.counter_names().iter().zip(state.counters(wall)) {
                puzzle = puzzle.wall_counter(name, value);
            }
        }
        let is_in_time = |deadline| game.next_spawn().is_none_or(|due| due < deadline);
        let goes_on = game.end().is_none() && game.setup.deadline().is_none_or(is_in_time);
        let of_the_round: &[_] = if goes_on { &counters::OF_THE_ROUND } else { &[] };
        for counter in of_the_round.iter().chain(&counters::OF_THE_DIGGING) {
            puzzle = puzzle.counter(counter.name, (counter.get)(game));
        }
        puzzle
    }

    /// The same puzzle without each detail that it can do without: those whose loss leaves a puzzle that `still_serves`.
    /// Its board and its depth always stay, and so do its first `pieces`.
    #[must_use]
    pub fn simplified(mut self, pieces: usize, mut still_serves: impl FnMut(&Self) -> bool) -> Self {
        while let Some(simpler) = self.with_one_detail_less(pieces).into_iter().find(&mut still_serves) {
            self = simpler;
        }
        self
    }

    fn with_one_detail_less(&self, least_pieces: usize) -> Vec<Self> {
        let mut all = Vec::new();
        let mut add = |leave_out: &dyn Fn(&mut Self)| {
            let mut simpler = self.clone();
            leave_out(&mut simpler);
            if simpler != *self {
                all.push(simpler);
            }
        };
        // Some counters only matter together, such as what was mined and what was spent.
        add(&|puzzle| puzzle.counters.clear());
        for index in 0..self.counters.len() {
            add(&|puzzle| drop(puzzle.counters.remove(index)));
        }
        for index in 0..self.wall_counters.len() {
            add(&|puzzle| drop(puzzle.wall_counters.remove(index)));
        }
        for index in 0..self.broken.len() {
            add(&|puzzle| drop(puzzle.broken.remove(index)));
        }
        for count in least_pieces..=self.pieces.len() {
            add(&|puzzle| (puzzle.pieces, puzzle.next_bag) = (self.pieces.chars().take(count).collect(), 0));
        }
        add(&|puzzle| puzzle.biomes = None);
        add(&|puzzle| puzzle.held = None);
        add(&|puzzle| puzzle.wall_hp = None);
        all
    }
}

/// The Rust expression that makes it. If it has skills, that calls their tree `tree`.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            board,
            pieces,
            next_bag,
            depth,
            held,
            broken,
            biomes,
            wall_hp,
            wall_counters,
            counters,
            skills,
        } = self;
        let rows: Vec<_> = board.split_whitespace().collect();
        write!(f, "Puzzle::new(\n    \"{}\",\n)", rows.join("\n     "))?;
        if !pieces.is_empty() {
            write!(f, "\n.pieces({pieces:?})")?;
        }
        if *next_bag > 0 {
            write!(f, "\n.next_bag({next_bag})")?;
        }
        if let Some(piece) = held {
            write!(f, "\n.held(Piece::{piece:?})")?;
        }
        if *depth > 0 {
            write!(f, "\n.depth({depth})")?;
        }
        if !broken.is_empty() {
            write!(f, "\n.broken(&{broken:?})")?;
        }
        if let Some(biomes) = biomes {
            write!(f, "\n.biomes(&{biomes:?})")?;
        }
        if let Some(hp) = wall_hp {
            write!(f, "\n.wall_hp({hp})")?;
        }
        for (name, value) in wall_counters {
            write!(f, "\n.wall_counter({name:?}, {value})")?;
        }
        for (name, value) in counters {
            write!(f, "\n.counter({name:?}, {value})")?;
        }
        if let Some((_, ids)) = skills {
            write!(f, "\n.skills(&tree, &{ids:?})")?;
        }
        Ok(())
    }
}
