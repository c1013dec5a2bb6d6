//! Variants on the same seeds. Their cells are numbered unit by unit, and within a unit variant by
//! variant.

use std::{collections::HashMap, ops::Range};

use bottomwell_document::Result;
use bottomwell_results::{Length, Seeds};
use itertools::Itertools;

use super::{Appraisal, EarthRows, GameSpec, Run, RunCache, SampleUnit, StopFlag, Variant, seeds};
use crate::limits::{MAX_RUNS, MAX_VARIANT_RUNS_BY_THE_CLOCK};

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

    /// Whether a run of one variant could stand for that of another.
    pub(crate) fn shares_runs(&self) -> bool {
        let ours = self.variants.iter().filter(|variant| variant.mix.externals().next().is_none());
        let mut scopes = ours.flat_map(|variant| (0..variant.mix.members.len()).map(|it| variant.scope(it)));
        self.unit.is_played() && !scopes.all_unique()
    }

    /// The unit of a cell, and the index of its variant.
    fn place_of(&self, cell: u64) -> (u64, usize) {
        let width = self.variants.len() as u64;
        (cell / width, (cell % width) as usize)
    }

    /// The seed of a unit's first run.
    pub(crate) fn first_seed(&self, unit: u64) -> u64 {
        match self.unit {
            SampleUnit::Game => seeds::of_game(self.seeds, unit),
            SampleUnit::Career(_) => seeds::of_career(self.seeds, unit),
            SampleUnit::Row { .. } => seeds::sample_number(self.seeds),
        }
    }

    /// Plays some cells, one after another.
    pub(crate) fn play(&self, cells: Range<u64>, cache: &RunCache, stop: &StopFlag) -> Result<Vec<UnitRuns>> {
        let mut shafts = HashMap::new();
        let play = |cell: u64| {
            stop.check()?;
            let (unit, index) = self.place_of(cell);
            let variant = &self.variants[index];
            let seed = self.first_seed(unit);
            match self.unit {
                SampleUnit::Game => Ok(vec![match variant.career_runs {
                    Some(runs) => {
                        Run::of_appraisals(seed, self.career_among_games(variant, unit, runs, cache)?)
                    }
                    None => variant.play(variant.game_spec(seed), cache)?,
                }]),
                SampleUnit::Career(length) => {
                    let most_runs = MAX_VARIANT_RUNS_BY_THE_CLOCK / self.variants.len() as u64;
                    variant.play_career(seed, length, most_runs, cache, |_| ())
                }
                SampleUnit::Row { from } => {
                    let open = || EarthRows::from_row(&variant.setup(seed), from.saturating_add(unit));
                    let row = shafts.entry(index).or_insert_with(open).next();
                    Ok(row.map(|(_, facts)| Run::of_row(seed, facts)).into_iter().collect())
                }
            }
        };
        cells.map(play).collect()
    }

    /// The careers of `campaign` on the same sample, spread among the units; no runs for the rest.
    fn career_among_games(
        &self,
        variant: &Variant,
        unit: u64,
        runs: u64,
        cache: &RunCache,
    ) -> Result<Vec<Run>> {
        if !unit.is_multiple_of(GAMES_A_CAREER) {
            return Ok(Vec::new());
        }
        let sample = seeds::another(self.seeds, 0, 0);
        variant.play_career(
            seeds::of_career(&sample, unit / GAMES_A_CAREER),
            Length::Runs(runs),
            MAX_RUNS,
            cache,
            |_| (),
        )
    }

    /// About how many games one of a variant's cells takes.
    pub(crate) fn games_a_cell(&self, variant: &Variant) -> f64 {
        let purchases = if variant.values_skills { variant.skills_in_all() } else { 0 };
        let career = |runs: u64| (runs + purchases.min(2 * runs) * Appraisal::GAMES) as f64;
        variant.career_runs.map_or(career(self.unit.size()), |runs| career(runs) / GAMES_A_CAREER as f64)
    }

    /// Whether stored runs could be those of a cell.
    pub(crate) fn fits(&self, cell: u64, runs: &[Run]) -> bool {
        let (unit, index) = self.place_of(cell);
        let variant = &self.variants[index];
        let balance = &variant.balance;
        let is_sound = |run: &Run| {
            run.encounters.iter().all(|met| met.wall < balance.rules().walls.len())
                && run
                    .career
                    .bought
                    .iter()
                    .chain(run.career.appraisals.iter().flat_map(|it| &it.skills))
                    .all(|&skill| skill < balance.tree().skills().len())
        };
        let ends_with = |count: usize| variant.moment_after(&runs[..count]).ends(self.unit.length());
        (1..=runs.len()).find(|&count| ends_with(count)) == Some(runs.len())
            && runs.iter().map(|run| run.seed).eq(seeds::from_first(self.first_seed(unit)).take(runs.len()))
            && runs.iter().all(is_sound)
    }

    /// Whether it could have a run with this number, from 1, in a unit.
    pub(crate) fn may_have_run(&self, run: u64) -> bool {
        let most = if let Length::Runs(runs) = self.unit.length() { runs } else { MAX_RUNS };
        (1..=most).contains(&run)
    }

    /// The first `runs` games of a variant's unit.
    pub(crate) fn game_specs(&self, variant: &Variant, unit: u64, runs: usize) -> Result<Vec<GameSpec>> {
        let seed = self.first_seed(unit);
        let first = variant.game_spec(seed);
        if !self.unit.is_career() {
            return Ok(vec![first]);
        }
        let mut game_specs = Vec::new();
        variant.clone().valuing_skills(false).play_career(
            seed,
            Length::Runs(runs as u64),
            MAX_RUNS,
            &RunCache::default(),
            |setup| game_specs.push(GameSpec { setup: setup.clone(), ..first }),
        )?;
        Ok(game_specs)
    }
}
