//! A run saved at any moment, as plain versioned data.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    Game, Phase, Recent, Stats,
    falling::MAX_RISES,
    puzzle::{read_board, read_pieces},
};
use crate::{Board, Invalid, Loadout, Piece, Rules, Setup, WallState, board::Stratum, effect::PERCENT};

/// The latest version. A run that needs only version 1 is written as that.
const VERSION: u32 = 2;

/// A run at one moment, with its rules. Store it with a self-describing serde format such as JSON.
///
/// ```
/// use bottomwell_core::{Game, Input, Loadout, Rules, Setup};
///
/// let mut game = Game::new(Setup::new(&Rules::default().check()?, Loadout::default(), 7));
/// game.apply(250, Input::Cw)?;
/// let saved = serde_json::to_string(&game.snapshot())?;
///
/// let restored = Game::restore(serde_json::from_str(&saved)?)?;
/// assert_eq!(restored.piece(), game.piece());
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// Text, so that tools which read numbers as doubles cannot round it.
    seed: String,
    #[serde(serialize_with = "write_rules")]
    rules: Rules,
    loadout: Loadout,
    now: u64,
    /// The rows of the stack, top first.
    board: Vec<String>,
    /// For each row of ground, from the bottom, if there are biomes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    strata: Vec<Stratum>,
    last_hole: u8,
    phase: Phase,
    held: Option<Piece>,
    hold_used: bool,
    pieces: String,
    next_bag: u64,
    stats: Stats,
    walls_broken: usize,
    wall: Option<WallState>,
    recent: Recent,
}

fn known_version<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    crate::problem::read_version(from, "snapshot", VERSION)
}

fn write_rules<S: serde::Serializer>(rules: &Rules, to: S) -> Result<S::Ok, S::Error> {
    if rules.is_first_version() { rules.first_version().serialize(to) } else { rules.serialize(to) }
}

impl Game {
    /// Whether version 1 can say all that there is to say of it. A puzzle can draw hazards under any rules.
    fn is_first_version(&self) -> bool {
        let Stats { rocks_cracked, explosions, ore_burnt, coins_burnt, .. } = self.stats;
        self.setup.is_first_version()
            && self.setup.rules().walls.iter().all(|wall| !wall.returns)
            && self.board.hazard_rows() == 0
            && [rocks_cracked, explosions, ore_burnt, coins_burnt] == [0; 4]
            && super::is_default(&self.recent.dug)
    }

    /// Saves the run. For rollback within one process, [`Clone`] and [`Game::checksum`] are cheaper.
    pub fn snapshot(&self) -> Snapshot {
        let is_first = self.is_first_version();
        let with_strata = if self.setup.rules().biomes.is_empty() { 0 } else { self.board.ground_rows() };
        Snapshot {
            version: if is_first { 1 } else { VERSION },
            strata: self.board.strata.0[..with_strata.into()].into(),
            seed: format!("{}", self.setup.seed()),
            rules: Rules::clone(self.setup.rules()),
            loadout: self.setup.loadout().clone(),
            now: self.now,
            board: (0..self.board.stack_height().into()).rev().map(|y| self.board.row_text(y)).collect(),
            last_hole: self.last_hole,
            phase: self.phase,
            held: self.held,
            hold_used: self.hold_used,
            pieces: self.dealer.upcoming().map(Piece::symbol).collect(),
            next_bag: self.dealer.next_bag,
            stats: if is_first { Stats { ore_worth: 0, coin_worth: 0, ..self.stats } } else { self.stats },
            walls_broken: self.broken,
            wall: self.wall,
            recent: self.recent,
        }
    }

    /// Continues a saved run, after checking that the state is one that the game can be in.
    pub fn restore(snapshot: Snapshot) -> Result<Self, Invalid> {
        let Snapshot {
            now,
            last_hole,
            phase,
            held,
            hold_used,
            mut stats,
            walls_broken: broken,
            wall,
            recent,
            ..
        } = snapshot;
        let seed = snapshot.seed.parse().map_err(|_| Invalid::new("seed", "must be a whole number"))?;
        let setup = Setup::new(&snapshot.rules.check()?, snapshot.loadout, seed);
        if snapshot.version == 1 {
            Invalid::unless(
                setup.is_first_version(),
                "version",
                "is 1, but the rules or effects are of version 2",
            )?;
            (stats.ore_worth, stats.coin_worth) =
                (stats.ore.saturating_mul(PERCENT), stats.coins.saturating_mul(PERCENT));
        }
        let mut board = read_board(&setup, &snapshot.board.join("\n"))?;
        read_strata(&mut board, &snapshot.strata, setup.rules())?;
        let dealer = read_pieces(&setup, &snapshot.pieces, snapshot.next_bag)?;
        let next_row = stats.max_depth.saturating_add(setup.floor().into());
        let blank = Self::unstarted(setup, board, dealer, next_row);
        let game = Self { now, last_hole, phase, held, hold_used, stats, broken, wall, recent, ..blank };
        game.check_piece()?;
        game.check_progress()?;
        Ok(game)
    }

    pub(super) fn check_piece(&self) -> Result<(), Invalid> {
        let in_time =
            self.end().is_some() || self.setup.deadline().is_none_or(|deadline| self.now < deadline);
        Invalid::unless(in_time, "now", "is past the end of the round")?;
        Invalid::unless(
            self.next_timer().is_none_or(|due| due >= self.now),
            "phase",
            "has a timer in the past",
        )?;
        if let Phase::Falling(piece) = self.phase {
            let reachable =
                piece.rises <= MAX_RISES && piece.at.y <= (self.board.height() + 2 * piece.rises) as i8;
            let resting = !self.board.fits(piece.at.shifted(0, -1));
            let sound = reachable && self.board.fits(piece.at) && piece.resting == resting;
            Invalid::unless(sound, "phase", "has a piece that cannot be where it is")?;
            let is_paid_for = piece.armed.is_none_or(|tool| self.is_available(tool));
            Invalid::unless(is_paid_for, "phase", "has a piece armed with a tool that is not available")?;
        }
        Ok(())
    }

    pub(super) fn check_progress(&self) -> Result<(), Invalid> {
        Invalid::unless(usize::from(self.last_hole) < Board::WIDTH, "last_hole", "must be a column, 0 to 9")?;
        Invalid::unless(self.stats.depth <= self.stats.max_depth, "stats.depth", "is above `max_depth`")?;
        Invalid::unless(
            self.broken <= self.setup.standing().len(),
            "walls_broken",
            "is more than there are",
        )?;
        if let Some(wall) = self.next_wall().filter(|wall| wall.depth < self.stats.depth) {
            let why = format!("is past the unbroken wall {:?} at {}", wall.id, wall.depth);
            return Err(Invalid::new("stats.depth", why));
        }
        let sound = match (self.next_wall().filter(|wall| wall.depth == self.stats.depth), self.wall) {
            (Some(wall), Some(state)) => state.is_possible(wall),
            (wall, state) => wall.is_none() && state.is_none(),
        };
        Invalid::unless(sound, "wall", "does not suit the wall at this depth")
    }
}

fn read_strata(board: &mut Board, strata: &[Stratum], rules: &Rules) -> Result<(), Invalid> {
    let count = if rules.biomes.is_empty() { 0 } else { board.ground_rows().into() };
    let is_known = |stratum: &Stratum| stratum.biome().is_none_or(|index| index < rules.biomes.len());
    let sound = strata.len() == count && strata.iter().all(is_known);
    Invalid::unless(sound, "strata", "must give each row of ground one of the rules' biomes, or none")?;
    board.strata.0[..count].copy_from_slice(strata);
    Ok(())
}
