//! The tables with a row for each run, written as the batches come.

use std::{fs::File, io::Write};

use bottomwell_core::Rules;
use bottomwell_document::Result;
use bottomwell_results::{
    Csv, Draft, Folder, Scan, file_in,
    rows::{Encounter, Game, Place},
};
use itertools::Itertools;
use rayon::prelude::*;

use super::frames::cells_a_task;
use crate::{
    design::Experiment,
    play::{Batch, Lineup, Number, Played, Run, Variant},
};

/// A run's row, as far as the run alone gives it.
pub(crate) fn game_row(run: &Run) -> Game {
    let numbers = run.numbers.iter().map(|(number, value)| (number.name(), value)).collect();
    Game { seed: run.seed, end: run.end.name().into(), numbers, ..Game::default() }
}

/// The row of each wall that a run met, as far as the run alone gives it.
pub(crate) fn encounter_rows(run: &Run, rules: &Rules) -> impl Iterator<Item = Encounter> {
    run.encounters.iter().map(|met| Encounter {
        seed: run.seed,
        wall: rules.walls[met.wall].id.clone(),
        archetype: rules.walls[met.wall].archetype.name().into(),
        reached_ms: met.reached_ms,
        outcome: met.fate.name().into(),
        clear_ms: met.clear_ms,
        clear_pieces: met.clear_pieces,
        hp_left: met.hp_left,
        blocked_hits: met.blocked_hits,
        healed: met.healed,
        timeouts: met.timeouts,
        place: None,
    })
}

/// A row that has the columns of every table of games.
pub(crate) fn blank_game() -> Game {
    Game { numbers: Number::ALL.iter().map(|number| (number.name(), 0)).collect(), ..Game::default() }
}

/// A row that has the columns of a lineup's games.
fn blank_game_of(lineup: &Lineup<'_>) -> Game {
    let member = lineup.variants.iter().any(|variant| variant.mix.is_crowd).then(String::new);
    Game { career: lineup.unit.is_career().then(Default::default), member, ..blank_game() }
}

/// Goes through the games of a lineup that a result holds.
pub(crate) fn scan_games(folder: &Folder, lineup: &Lineup<'_>) -> Result<Scan<Game>> {
    folder.scan(&file_in(lineup.name, Game::FILE), blank_game_of(lineup))
}

struct Stream {
    name: String,
    file: File,
}

impl Stream {
    fn create(name: String, header: &Csv, draft: &mut Draft) -> Result<Self> {
        let mut stream = Self { file: draft.create(&name)?, name };
        stream.add(header, draft)?;
        Ok(stream)
    }

    fn add(&mut self, rows: &Csv, draft: &Draft) -> Result<()> {
        self.file.write_all(rows.bytes()).map_err(|cause| draft.failed(&self.name, cause))
    }
}

/// Some rows of each of the two tables.
#[derive(Default)]
struct Rows {
    games: Csv,
    walls: Csv,
}

/// `games.csv` and `walls.csv`.
pub(crate) struct RunTables<'a> {
    experiment: &'a Experiment,
    /// The cells that begin each variant's rows.
    starts: Vec<Csv>,
    has_crowd: bool,
    games: Stream,
    walls: Stream,
}

impl<'a> RunTables<'a> {
    pub(crate) fn create(experiment: &'a Experiment, draft: &mut Draft) -> Result<Self> {
        let axes = &experiment.axes;
        let game = blank_game_of(&experiment.lineup());
        let encounter =
            Encounter { place: experiment.unit.is_career().then(Place::default), ..Encounter::default() };
        Ok(Self {
            experiment,
            has_crowd: game.member.is_some(),
            starts: experiment.variants.iter().map(|it| Csv::variant_cells(&it.label, &it.values)).collect(),
            games: Stream::create(experiment.file(Game::FILE), &Csv::variant_header(axes, game), draft)?,
            walls: Stream::create(
                experiment.file(Encounter::FILE),
                &Csv::variant_header(axes, encounter),
                draft,
            )?,
        })
    }

    pub(crate) fn add(&mut self, batch: &Batch, draft: &Draft) -> Result<()> {
        let cells_a_task = cells_a_task(&batch.cells);
        let format = |(task, cells): (usize, &[Played])| {
            let mut rows = Rows::default();
            for (nth, played) in (task * cells_a_task..).zip(cells) {
                let unit = batch.first_unit + (nth / batch.variants) as u64;
                self.format(unit, nth % batch.variants, &played.runs, &mut rows);
            }
            rows
        };
        let parts: Vec<_> = batch.cells.par_chunks(cells_a_task).enumerate().map(format).collect();
        for rows in parts {
            self.games.add(&rows.games, draft)?;
            self.walls.add(&rows.walls, draft)?;
        }
        Ok(())
    }

    fn format(&self, unit: u64, index: usize, runs: &[Run], rows: &mut Rows) {
        let variant = &self.experiment.variants[index];
        let member = &variant.mix.members[variant.mix.draw(runs[0].seed)];
        for (run, number) in runs.iter().zip(1..) {
            let place = self.experiment.unit.is_career().then_some(Place { campaign: unit, run: number });
            let career = place.map(|place| (place, bought(variant, run)));
            let member = self.has_crowd.then(|| member.name.clone());
            rows.games.append(&self.starts[index]).row(&mut Game { career, member, ..game_row(run) });
            for row in encounter_rows(run, variant.balance.rules()) {
                rows.walls.append(&self.starts[index]).row(&mut Encounter { place, ..row });
            }
        }
    }
}

fn bought(variant: &Variant, run: &Run) -> String {
    let skills = variant.balance.tree().skills();
    run.career.bought.iter().map(|&index| skills[index].id.as_str()).join("+")
}
