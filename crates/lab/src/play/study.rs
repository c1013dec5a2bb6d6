//! Variants on the same seeds. Their cells are numbered unit by unit, and within a unit variant by
//! variant.

use std::{collections::HashMap, ops::Range};

use bottomwell_document::Result;
use bottomwell_results::Seeds;

use super::{Appraisal, EarthRows, GameSpec, Run, SampleUnit, Variant, seeds};

/// Where careers are played beside single games, there is one for this many games.
const GAMES_A_CAREER: u64 = 5;

/// The runs of one variant in one unit: a game, a career or a row.
pub(crate) type UnitRuns = Vec<Run>;

/// Variants to play on the same seeds.
#[derive(Clone, Copy)]
pub struct Study<'a> {
    /// The name of its experiment.
    pub(crate) name: &'a str,
    pub(crate) variants: &'a [Variant],
    pub(crate) unit: SampleUnit,
    pub(crate) seeds: &'a Seeds,
}

/// The runs of every variant in some consecutive units. There may be none, while a long unit is
/// still being played.
pub(crate) struct Batch {
    pub(crate) first_unit: u64,
    pub(crate) variants: usize,
    pub(crate) cells: Vec<UnitRuns>,
    /// How many runs have been made since the batch before, whether or not their unit is whole.
    pub(crate) runs_made: u64,
}

impl Batch {
    /// Each unit's number, with the runs of each variant in it.
    pub(crate) fn units(&self) -> impl Iterator<Item = (u64, &[UnitRuns])> {
        (self.first_unit..).zip(self.cells.chunks(self.variants))
    }
}

impl Study<'_> {
    /// Refuses variants whose games might not end in good time.
    pub(crate) fn check_bounded(&self) -> Result<()> {
        if !self.unit.is_played() {
            return Ok(());
        }
        self.variants.iter().try_for_each(|variant| {
            variant.check_bounded(self.unit.is_career() || variant.career_runs.is_some())
        })
    }

    /// The unit of a cell, and the index of its variant.
    pub(super) fn place_of(&self, cell: u64) -> (u64, usize) {
        let width = self.variants.len() as u64;
        (cell / width, (cell % width) as usize)
    }

    /// The seed of each run of a unit.
    pub(crate) fn seeds_of(&self, unit: u64) -> Vec<u64> {
        match self.unit {
            SampleUnit::Game => vec![seeds::of_game(self.seeds, unit)],
            SampleUnit::Career { runs } => {
                (0..runs).map(|run| seeds::of_run(self.seeds, unit, run)).collect()
            }
            SampleUnit::Row { .. } => vec![seeds::sample_number(self.seeds)],
        }
    }

    /// Plays some cells, one after another.
    pub(crate) fn play(&self, cells: Range<u64>) -> Result<Vec<UnitRuns>> {
        let mut shafts = HashMap::new();
        let play = |cell: u64| {
            let (unit, index) = self.place_of(cell);
            let variant = &self.variants[index];
            let seeds = self.seeds_of(unit);
            match self.unit {
                SampleUnit::Game => Ok(vec![match variant.career_runs {
                    Some(runs) => Run::of_appraisals(seeds[0], self.career_among_games(variant, unit, runs)?),
                    None => variant.play(variant.game_spec(seeds[0]))?,
                }]),
                SampleUnit::Career { .. } => variant.play_career(&seeds, |_| ()),
                SampleUnit::Row { from } => {
                    let open = || EarthRows::from_row(&variant.setup(seeds[0]), from.saturating_add(unit));
                    let row = shafts.entry(index).or_insert_with(open).next();
                    Ok(row.map(|(_, facts)| Run::of_row(seeds[0], facts)).into_iter().collect())
                }
            }
        };
        cells.map(play).collect()
    }

    /// The careers of `campaign` on the same sample, spread among the units; no runs for the rest.
    fn career_among_games(&self, variant: &Variant, unit: u64, runs: u64) -> Result<Vec<Run>> {
        if !unit.is_multiple_of(GAMES_A_CAREER) {
            return Ok(Vec::new());
        }
        let sample = seeds::another(self.seeds, 0, 0);
        let seeds: Vec<_> = (0..runs).map(|run| seeds::of_run(&sample, unit / GAMES_A_CAREER, run)).collect();
        variant.play_career(&seeds, |_| ())
    }

    /// About how many games one of a variant's cells takes.
    pub(crate) fn games_a_cell(&self, variant: &Variant) -> f64 {
        let purchases = if variant.values_skills { variant.skills_in_all() } else { 0 };
        let career = |runs: u64| (runs + purchases.min(2 * runs) * Appraisal::GAMES) as f64;
        variant.career_runs.map_or(career(self.unit.runs()), |runs| career(runs) / GAMES_A_CAREER as f64)
    }

    /// Whether stored runs could be those of a cell.
    pub(crate) fn fits(&self, cell: u64, runs: &[Run]) -> bool {
        let (unit, index) = self.place_of(cell);
        let balance = &self.variants[index].balance;
        let is_sound = |run: &Run| {
            run.encounters.iter().all(|met| met.wall < balance.rules().walls.len())
                && run
                    .career
                    .bought
                    .iter()
                    .chain(run.career.appraisals.iter().flat_map(|it| &it.skills))
                    .all(|&skill| skill < balance.tree().skills().len())
        };
        runs.iter().map(|run| run.seed).eq(self.seeds_of(unit)) && runs.iter().all(is_sound)
    }

    /// The first `runs` games of a variant's unit.
    pub(crate) fn game_specs(&self, variant: &Variant, unit: u64, runs: usize) -> Result<Vec<GameSpec>> {
        let seeds = self.seeds_of(unit);
        let first = variant.game_spec(seeds[0]);
        if !self.unit.is_career() {
            return Ok(vec![first]);
        }
        let mut game_specs = Vec::new();
        variant.clone().valuing_skills(false).play_career(&seeds[..runs], |setup| {
            game_specs.push(GameSpec { setup: setup.clone(), ..first })
        })?;
        Ok(game_specs)
    }
}
