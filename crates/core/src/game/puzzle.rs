//! Games that start from a drawn position.

use alloc::{format, string::String, vec::Vec};

use super::Game;
use crate::{Board, Invalid, Piece, Progress, Setup, SkillTree, bag::Dealer, board::Stratum};

/// A position to start from, for tests and puzzles.
///
/// ```
/// use bottomwell_core::{Loadout, Puzzle, Rules, Setup};
///
/// let setup = Setup::new(&Rules::default().check()?, Loadout::default(), 0);
/// let mut game = Puzzle::new("
///     JJJJ..LLLL
///     *###..###$").pieces("O").start(setup)?;
/// game.play_keys("drop")?;
/// assert_eq!((game.stats().lines, game.stats().ore, game.stats().coins), (2, 1, 1));
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle {
    board: String,
    pieces: String,
    depth: u64,
    held: Option<Piece>,
    wall_hp: Option<u64>,
    wall_counters: Vec<(String, u64)>,
    skills: Option<(SkillTree, Vec<String>)>,
}

impl Puzzle {
    /// A board as [`Board::from_text`] reads it. If it has less ground than the floor, the first
    /// lock adds rubble.
    pub fn new(board: &str) -> Self {
        Self {
            board: board.into(),
            pieces: String::new(),
            depth: 0,
            held: None,
            wall_hp: None,
            wall_counters: Vec::new(),
            skills: None,
        }
    }

    /// Up to 32 pieces to deal before the seed's bags, as letters: `"OIT"`.
    #[must_use]
    pub fn pieces(self, letters: &str) -> Self {
        Self { pieces: letters.into(), ..self }
    }

    /// The depth to start at. A wall at exactly this depth is active from the start, and those above it count
    /// as broken in earlier runs. The drawn ground has the biomes of the rows that would be there.
    #[must_use]
    pub fn depth(self, depth: u64) -> Self {
        Self { depth, ..self }
    }

    /// The piece in the hold slot.
    #[must_use]
    pub fn held(self, piece: Piece) -> Self {
        Self { held: Some(piece), ..self }
    }

    /// The HP that the wall at its depth has left.
    #[must_use]
    pub fn wall_hp(self, hp: u64) -> Self {
        Self { wall_hp: Some(hp), ..self }
    }

    /// Sets a counter of the wall at its depth, by one of the [names](crate::Archetype::counter_names) that its
    /// archetype has.
    #[must_use]
    pub fn wall_counter(mut self, name: &str, value: u64) -> Self {
        self.wall_counters.push((name.into(), value));
        self
    }

    /// Skills to own besides the setup's, as [`Progress::grant`] takes them.
    #[must_use]
    pub fn skills(self, tree: &SkillTree, ids: &[&str]) -> Self {
        Self { skills: Some((tree.clone(), ids.iter().map(|&id| id.into()).collect())), ..self }
    }

    /// Starts a game from the position.
    pub fn start(&self, setup: Setup) -> Result<Game, Invalid> {
        let setup = self.completed(&setup)?;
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
        Invalid::unless(self.held.is_none() || game.setup.rules().board.hold, "held", "needs `board.hold`")?;
        game.held = self.held;
        game.meet_wall(&mut ());
        if self.wall_hp.is_some() || !self.wall_counters.is_empty() {
            let no_wall = || Invalid::new("depth", format!("is {}, where no wall stands", self.depth));
            let (wall, fresh) = game.active_wall().ok_or_else(no_wall)?;
            game.wall = Some(fresh.edited(wall, self.wall_hp, &self.wall_counters)?);
            game.recent.activated = false;
        }
        game.spawn_next(&mut ());
        Ok(game)
    }

    /// A setup with its skills, and with the walls above its depth broken.
    fn completed(&self, setup: &Setup) -> Result<Setup, Invalid> {
        let mut loadout = setup.loadout().clone();
        let standing = setup.standing().iter().map(|&index| &setup.rules().walls[index]);
        loadout
            .broken_walls
            .extend(standing.filter(|wall| wall.depth < self.depth).map(|wall| wall.id.clone()));
        if let Some((tree, ids)) = &self.skills {
            let mut owner = Progress::default();
            owner.unlocked.clone_from(&loadout.skills);
            owner.grant(tree, &ids.iter().map(String::as_str).collect::<Vec<_>>())?;
            let added = owner.unlocked[loadout.skills.len()..].iter().filter_map(|id| tree.get(id));
            loadout.effects.extend(added.flat_map(|skill| &skill.effects));
            loadout.skills = owner.unlocked;
        }
        Ok(Setup::new(setup.rules(), loadout, setup.seed()))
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
