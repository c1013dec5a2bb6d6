//! The tables with a row for each run. They are too long to hold, so they are no part of an outcome.

use crate::{Columns, Row};

/// Where a run stands in a campaign.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// From 0.
    pub campaign: u64,
    /// From 1.
    pub run: u64,
}

impl Place {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.whole("campaign", &mut self.campaign);
        columns.whole("run", &mut self.run);
    }
}

/// A row of `games.csv`.
#[derive(Clone, Debug, Default)]
pub struct Game {
    pub seed: u64,
    pub end: String,
    /// Each number of the run, with its column.
    pub numbers: Vec<(&'static str, u64)>,
    /// In a campaign: its place, and the ids that were bought after it.
    pub career: Option<(Place, String)>,
    /// Who played it, if the table has a crowd.
    pub member: Option<String>,
}

impl Game {
    /// Its file's name.
    pub const FILE: &str = "games.csv";
}

impl Row for Game {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.whole("seed", &mut self.seed);
        columns.text("end", &mut self.end);
        for (name, value) in &mut self.numbers {
            columns.whole(name, value);
        }
        if let Some((place, bought)) = &mut self.career {
            place.columns(columns);
            columns.text("bought", bought);
        }
        if let Some(member) = &mut self.member {
            columns.text("member", member);
        }
    }
}

/// A row of `walls.csv`.
#[derive(Clone, Debug, Default)]
pub struct Encounter {
    pub seed: u64,
    pub wall: String,
    pub archetype: String,
    pub reached_ms: u64,
    pub outcome: String,
    pub clear_ms: u64,
    pub clear_pieces: u64,
    pub hp_left: u64,
    pub blocked_hits: u64,
    pub healed: u64,
    pub timeouts: u64,
    pub place: Option<Place>,
}

impl Encounter {
    /// Its file's name.
    pub const FILE: &str = "walls.csv";
}

impl Row for Encounter {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.whole("seed", &mut self.seed);
        columns.text("wall", &mut self.wall);
        columns.text("archetype", &mut self.archetype);
        columns.whole("reached_ms", &mut self.reached_ms);
        columns.text("outcome", &mut self.outcome);
        columns.whole("clear_ms", &mut self.clear_ms);
        columns.whole("clear_pieces", &mut self.clear_pieces);
        columns.whole("hp_left", &mut self.hp_left);
        columns.whole("blocked_hits", &mut self.blocked_hits);
        columns.whole("healed", &mut self.healed);
        columns.whole("timeouts", &mut self.timeouts);
        if let Some(place) = &mut self.place {
            place.columns(columns);
        }
    }
}
