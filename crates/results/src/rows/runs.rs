//! The tables with a row for each run. They are too long to hold, so they are no part of an outcome.

use crate::{
    Columns, Row,
    columns::{Column, row},
};

/// Where a run stands in a career.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// From 0.
    pub campaign: u64,
    /// From 1.
    pub run: u64,
}

/// Which of a variant's games is meant. That is enough to play it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameRef {
    pub seed: u64,
    /// None for a single game.
    pub place: Option<Place>,
}

impl GameRef {
    /// That of a row which has these three cells.
    pub fn of_cells(seed: u64, campaign: Option<u64>, run: Option<u64>) -> Self {
        Self { seed, place: campaign.zip(run).map(|(campaign, run)| Place { campaign, run }) }
    }
}

impl Place {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        columns.whole("campaign", &mut self.campaign);
        columns.whole("run", &mut self.run);
    }
}

impl Column for Option<Place> {
    fn hand_over(&mut self, _: &str, columns: &mut Columns<'_>) {
        self.iter_mut().for_each(|place| place.columns(columns));
    }
}

/// A row of `games.csv`.
#[derive(Clone, Debug, Default)]
pub struct Game {
    pub seed: u64,
    pub end: String,
    /// Each number of the run, with its column.
    pub numbers: Vec<(&'static str, u64)>,
    /// In a career: its place, and the ids that were bought after it.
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

row! {
    /// A row of `walls.csv`.
    Encounter {
        seed: u64,
        wall: String,
        archetype: String,
        reached_ms: u64,
        outcome: String,
        clear_ms: u64,
        clear_pieces: u64,
        hp_left: u64,
        blocked_hits: u64,
        healed: u64,
        timeouts: u64,
        place: Option<Place>,
    }
}

impl Encounter {
    /// Its file's name.
    pub const FILE: &str = "walls.csv";
}
