//! The tables with a row for each run, for games that were recorded elsewhere.

use bottomwell_core::{Setup, SkillTree};
use bottomwell_replay::Replay;
use bottomwell_results::{
    Columns, Csv, Row,
    rows::{Encounter, Game},
};

use super::runs::{encounter_rows, game_row};
use crate::play::{Number, Run};

/// The axes of every table of recorded play.
pub(crate) const AXES: [&str; 2] = ["player", "skills"];

/// A setup's value on the axis `skills`.
pub(crate) fn skills_cell(setup: &Setup) -> String {
    let skills = setup.loadout().skills.iter().map(String::as_str);
    let skills: Vec<_> = skills.filter(|id| *id != SkillTree::START).collect();
    if skills.is_empty() { "none".into() } else { skills.join(",") }
}

/// A row, and then the file of its replay: people may share seeds, and play one twice.
#[derive(Clone, Default)]
struct FromFile<R>(R, String);

impl<R: Row> Row for FromFile<R> {
    fn columns(&mut self, columns: &mut Columns<'_>) {
        self.0.columns(columns);
        columns.text("file", &mut self.1);
    }
}

/// `games.csv` and `walls.csv`, in which each player is a variant.
#[derive(Clone, Debug, Default)]
pub struct RecordedTables {
    /// A row for each game.
    pub games: Csv,
    /// A row for each wall that was met.
    pub walls: Csv,
}

impl RecordedTables {
    /// Their headers.
    pub fn headers() -> Self {
        let axes = AXES.map(String::from);
        let game = Game {
            numbers: Number::ALL.iter().map(|number| (number.name(), 0)).collect(),
            ..Game::default()
        };
        Self {
            games: Csv::variant_header(&axes, FromFile(game, String::new())),
            walls: Csv::variant_header(&axes, FromFile::<Encounter>::default()),
        }
    }

    /// Adds the rows of one game.
    pub fn add(&mut self, player: &str, file: &str, game: RecordedGame) {
        let start = Csv::variant_cells(player, &[player.into(), game.skills]);
        self.games.append(&start).row(&mut FromFile(game.row, file.into()));
        for row in game.encounters {
            self.walls.append(&start).row(&mut FromFile(row, file.into()));
        }
    }
}

/// What the tables need of one replay.
pub struct RecordedGame {
    skills: String,
    row: Game,
    encounters: Vec<Encounter>,
}

impl RecordedGame {
    /// Plays a replay through.
    pub fn of(replay: &Replay) -> Self {
        let run = Run::of_replay(replay);
        Self {
            skills: skills_cell(replay.setup()),
            row: game_row(&run),
            encounters: encounter_rows(&run, replay.setup().rules()).collect(),
        }
    }
}
