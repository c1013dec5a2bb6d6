//! The tables of recorded games, in which each player is a variant.

use bottomwell_core::{Setup, SkillTree};
use bottomwell_people::{Observed, Playtest, Yardstick, habits_of};
use bottomwell_replay::Replay;
use bottomwell_results::{
    Axis, Columns, Csv, Outcome, Row,
    rows::{Encounter, Game, PlayerHabits},
};
use itertools::Itertools;

use crate::{
    play::run_of_replay,
    store::{blank_game, encounter_rows, game_row},
};

/// The axes of every table of recorded play.
pub(super) const AXES: [Axis; 2] = [Axis::Player, Axis::Skills];

/// A setup's value on the axis `skills`.
pub(super) fn skills_cell(setup: &Setup) -> String {
    let skills = setup.loadout().skills.iter().filter(|id| *id != SkillTree::START).join(",");
    if skills.is_empty() { "none".into() } else { skills }
}

/// What the tables need of one replay.
pub(super) struct RecordedGame {
    skills: String,
    row: Game,
    encounters: Vec<Encounter>,
    observed: Observed,
}

impl RecordedGame {
    pub(super) fn of(replay: &Replay, yardstick: &Yardstick) -> Self {
        let run = run_of_replay(replay);
        Self {
            skills: skills_cell(replay.setup()),
            row: game_row(&run),
            encounters: encounter_rows(&run, replay.setup().rules()).collect(),
            observed: yardstick.observe(replay),
        }
    }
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

/// An outcome that has the tables of every game, and the habits that the games show.
pub(super) fn tables_of(playtest: Playtest<RecordedGame>, yardstick: &Yardstick) -> Outcome {
    let mut outcome = Outcome::default();
    let mut games = Csv::variant_header(&AXES, FromFile(blank_game(), String::new()));
    let mut walls = Csv::variant_header(&AXES, FromFile::<Encounter>::default());
    for (player, recorded) in playtest.games {
        let mut observed = Vec::new();
        for recorded in recorded {
            let (place, game) = (recorded.place(), recorded.kept);
            let start = Csv::variant_cells(&player, &[player.clone(), game.skills]);
            games.append(&start).row(&mut FromFile(game.row, place.clone()));
            for row in game.encounters {
                walls.append(&start).row(&mut FromFile(row, place.clone()));
            }
            observed.push(game.observed);
        }
        let mut own = PlayerHabits { player, habits: habits_of(&observed), nearest: String::new() };
        if let Some(model) = yardstick.nearest(&own.habits) {
            own.nearest.clone_from(&model.name);
            if outcome.model_habits.iter().all(|known| known.player != model.name) {
                outcome.model_habits.push(PlayerHabits {
                    player: model.name.clone(),
                    habits: model.habits,
                    nearest: String::new(),
                });
            }
        }
        outcome.habits.push(own);
    }
    outcome.other_tables = vec![(Game::FILE, games), (Encounter::FILE, walls)];
    outcome
}
