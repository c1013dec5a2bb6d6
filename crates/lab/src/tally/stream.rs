//! The tables with a row for each run: `games.csv` and `walls.csv`, written as the batches come.

use std::{fs::File, io::Write};

use bottomwell_document::Result;
use bottomwell_results::{Draft, Rows};
use rayon::prelude::*;

use crate::{
    Experiment, Variant,
    run::{Number, Run},
    study::Batch,
};

const FILES: [&str; 2] = ["games.csv", "walls.csv"];
const WALL_COLUMNS: [&str; 11] = [
    "seed",
    "wall",
    "archetype",
    "reached_ms",
    "outcome",
    "clear_ms",
    "clear_pieces",
    "hp_left",
    "blocked_hits",
    "healed",
    "timeouts",
];

pub(crate) struct Streams<'a> {
    experiment: &'a Experiment,
    files: [File; 2],
}

impl<'a> Streams<'a> {
    pub(crate) fn open(experiment: &'a Experiment, draft: &mut Draft) -> Result<Self> {
        let career = |columns: &'static [&'static str]| {
            columns.iter().copied().filter(|_| experiment.unit().is_career())
        };
        let games = ["seed", "end"]
            .into_iter()
            .chain(Number::ALL.map(Number::name))
            .chain(career(&["campaign", "run", "bought"]));
        let walls = WALL_COLUMNS.into_iter().chain(career(&["campaign", "run"]));
        let mut streams = Self {
            experiment,
            files: [draft.create(&experiment.file(FILES[0]))?, draft.create(&experiment.file(FILES[1]))?],
        };
        streams.append(&[experiment.header(games), experiment.header(walls)], draft)?;
        Ok(streams)
    }

    fn append(&mut self, rows: &[Rows; 2], draft: &Draft) -> Result<()> {
        let mut parts = self.files.iter_mut().zip(rows).zip(FILES);
        parts.try_for_each(|((file, rows), name)| {
            file.write_all(rows.bytes()).map_err(|cause| draft.failed(&self.experiment.file(name), cause))
        })
    }

    pub(crate) fn add(&mut self, batch: &Batch, draft: &Draft) -> Result<()> {
        const CELLS_A_TASK: usize = 256;
        let (variants, careers) = (&self.experiment.variants, self.experiment.unit().is_career());
        let format = |(task, cells): (usize, &[Vec<Run>])| {
            let mut rows = [Rows::default(), Rows::default()];
            for (cell, runs) in (task * CELLS_A_TASK..).zip(cells) {
                let campaign = batch.units.start + (cell / variants.len()) as u64;
                for (run, number) in runs.iter().zip(1..) {
                    write_run(
                        &variants[cell % variants.len()],
                        run,
                        careers.then_some([campaign, number]),
                        &mut rows,
                    );
                }
            }
            rows
        };
        let parts: Vec<_> = batch.cells.par_chunks(CELLS_A_TASK).enumerate().map(format).collect();
        parts.iter().try_for_each(|rows| self.append(rows, draft))
    }
}

fn write_run(variant: &Variant, run: &Run, place: Option<[u64; 2]>, [games, walls]: &mut [Rows; 2]) {
    games.cells(&variant.prefix).whole(run.seed).word(run.end.name()).wholes(run.numbers);
    if let Some(place) = place {
        let bought: Vec<_> =
            run.career.bought.iter().map(|&i| variant.balance.tree().skills()[i].id.as_str()).collect();
        games.wholes(place).text(&bought.join("+"));
    }
    games.end();
    for met in &run.meetings {
        let wall = &variant.balance.rules().walls[met.wall];
        walls
            .cells(&variant.prefix)
            .whole(run.seed)
            .text(&wall.id)
            .word(wall.archetype.name())
            .whole(met.reached_ms)
            .word(met.fate.name());
        walls.wholes([
            met.clear_ms,
            met.clear_pieces,
            met.hp_left,
            met.blocked_hits,
            met.healed,
            met.timeouts,
        ]);
        walls.wholes(place.into_iter().flatten()).end();
    }
}
