//! Games that start from a drawn position.

mod counters;
mod drawn;

use alloc::{format, string::String, vec::Vec};

use super::Game;
use crate::{Board, Earth, Invalid, Piece, Progress, Setup, SkillTree, bag::Dealer, board::Stratum};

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    board: String,
    pieces: String,
    next_bag: u64,
    depth: u64,
    held: Option<Piece>,
    broken: Vec<String>,
    biomes: Option<Vec<Option<String>>>,
    wall_hp: Option<u64>,
    wall_counters: Vec<(String, u64)>,
    counters: Vec<(String, u64)>,
    skills: Option<(SkillTree, Vec<String>)>,
}

impl Puzzle {
    /// A board as [`Board::from_text`] reads it. If it has less ground than the floor, the first
    /// lock adds rubble.
    pub fn new(board: &str) -> Self {
        Self {
            board: board.into(),
            pieces: String::new(),
            next_bag: 0,
            depth: 0,
            held: None,
            broken: Vec::new(),
            biomes: None,
            wall_hp: None,
            wall_counters: Vec::new(),
            counters: Vec::new(),
            skills: None,
        }
    }

    /// Up to 32 pieces to deal before the seed's bags, as letters: `"OIT"`.
    #[must_use]
    pub fn pieces(self, letters: &str) -> Self {
        Self { pieces: letters.into(), ..self }
    }

    /// Which of the seed's bags comes after those pieces, from 0.
    #[must_use]
    pub fn next_bag(self, next_bag: u64) -> Self {
        Self { next_bag, ..self }
    }

    /// The depth to start at. A wall at exactly this depth is active from the start, and those above it count
    /// as broken in earlier runs. The drawn ground has the biomes of the rows that would be there.
    #[must_use]
    pub fn depth(self, depth: u64) -> Self {
        Self { depth, ..self }
    }

    /// The ids of more walls that count as broken, such as the one at its depth.
    #[must_use]
    pub fn broken(self, ids: &[&str]) -> Self {
        Self { broken: ids.iter().map(|&id| id.into()).collect(), ..self }
    }

    /// The id of the biome of each row of ground, top first. `None` is rubble, and `Some("")` is earth from above the
    /// first biome.
    #[must_use]
    pub fn biomes(self, ids: &[Option<&str>]) -> Self {
        Self { biomes: Some(ids.iter().map(|id| id.map(String::from)).collect()), ..self }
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

    /// Sets a number that the drawing does not show, and that later play can depend on:
    ///
    /// | name | what it decides |
    /// |---|---|
    /// | `now`, `pieces` | when the round ends |
    /// | `max_depth` | which row of earth comes next, after a rollback |
    /// | `rubble_rows`, `last_hole` | which row of rubble comes next, and the column that it may line up with |
    /// | `explosions` | whether rubble holds the depth back, under rules of version 1 |
    /// | `drills`, `bombs` | how many charges are left |
    /// | `ore_worth`, `coin_worth`, `bonus_ore`, `bonus_coins`, `spent` | what is in the purse |
    ///
    /// All but `now` and `last_hole` are the fields of [`Stats`](crate::Stats) that have those names.
    #[must_use]
    pub fn counter(mut self, name: &str, value: u64) -> Self {
        self.counters.push((name.into(), value));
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
        let board = read_board(&setup, &self.board)?;
        let dealer = read_pieces(&setup, &self.pieces, self.next_bag)?;
        let bottom_hole = board.columns().iter().position(|column| column & 1 == 0);
        let mut game = Game::unstarted(setup, board, dealer, 0);
        game.last_hole = bottom_hole.unwrap_or(0) as u8;
        (game.stats.depth, game.stats.max_depth) = (self.depth, self.depth);
        self.set_counters(&mut game)?;
        self.lay_ground(&mut game)?;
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
        game.check_piece()?;
        game.check_progress()?;
        Ok(game)
    }

    fn set_counters(&self, game: &mut Game) -> Result<(), Invalid> {
        for (name, value) in &self.counters {
            let Some(counter) = counters::all().find(|counter| counter.name == name) else {
                let names: Vec<_> = counters::all().map(|counter| counter.name).collect();
                return Err(Invalid::new("counter", format!("{name:?} is not one of {}", names.join(", "))));
            };
            (counter.set)(game, *value);
        }
        Ok(())
    }

    /// Gives the drawn ground its biomes, and has the earth go on under it.
    fn lay_ground(&self, game: &mut Game) -> Result<(), Invalid> {
        let rules = game.setup.rules();
        let next_row = game.stats.max_depth.saturating_add(game.setup.floor().into());
        game.earth = Earth::from_row(&game.setup, next_row);
        let ground_rows = game.board.ground_rows().into();
        let ground = &mut game.board.strata.0[..ground_rows];
        let Some(ids) = &self.biomes else {
            for (stratum, rows_up) in ground.iter_mut().zip(1..) {
                *stratum = Stratum::of_row(rules, next_row.saturating_sub(rows_up));
            }
            return Ok(());
        };
        let count = format!("must have one entry for each of the {ground_rows} rows of ground");
        Invalid::unless(ids.len() == ground_rows, "biomes", &count)?;
        for (stratum, id) in ground.iter_mut().rev().zip(ids) {
            let Some(id) = id else { continue };
            let unknown = || Invalid::new("biomes", format!("no biome has the id {id:?}"));
            *stratum = Stratum::of_biome(rules, id).ok_or_else(unknown)?;
        }
        Ok(())
    }

    /// A setup with its skills, and with the walls above its depth broken.
    fn completed(&self, setup: &Setup) -> Result<Setup, Invalid> {
        let mut loadout = setup.loadout().clone();
        let walls = &setup.rules().walls;
        if let Some(id) = self.broken.iter().find(|id| walls.iter().all(|wall| wall.id != **id)) {
            return Err(Invalid::new("broken", format!("no wall has the id {id:?}")));
        }
        let standing = setup.standing().iter().map(|&index| &walls[index]);
        let fallen = standing.filter(|wall| wall.depth < self.depth || self.broken.contains(&wall.id));
        loadout.broken_walls.extend(fallen.map(|wall| wall.id.clone()));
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
