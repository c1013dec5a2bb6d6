//! Variants on the same seeds. Their cells are numbered unit by unit, and within a unit variant by
//! variant.

use std::{collections::HashMap, ops::Range};

use bottomwell_document::{Result, bail};
use bottomwell_results::{
    Length, Seeds,
    rows::{GameRef, Place},
};
use itertools::Itertools;
use rayon::prelude::*;

use super::{
    Appraisal, Bench, Career, EarthRows, GameSpec, Moment, Played, Run, RunCache, SampleUnit, Variant, seeds,
};
use crate::limits::{MAX_CAREERS, MAX_RUNS, MAX_VARIANT_RUNS_BY_THE_CLOCK};

/// Where careers are played beside single games, there is one for this many games.
const GAMES_A_CAREER: u64 = 5;

/// Variants to play on the same seeds.
#[derive(Clone, Copy)]
pub struct Lineup<'a> {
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
    pub(crate) cells: Vec<Played>,
    /// How many runs have been made since the batch before, whether or not their unit is whole.
    pub(crate) runs_made: u64,
}

impl Batch {
    /// Each unit's number, with the runs of each variant in it.
    pub(crate) fn units(&self) -> impl Iterator<Item = (u64, &[Played])> {
        (self.first_unit..).zip(self.cells.chunks(self.variants))
    }
}

impl Lineup<'_> {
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
        let ours = self.variants.iter().filter(|variant| variant.mix.are_all_ours());
        let mut scopes = ours.flat_map(|variant| (0..variant.mix.members.len()).map(|it| variant.scope(it)));
        self.unit.is_played() && !scopes.all_unique()
    }

    /// The unit of a cell, and the index of its variant.
    pub(crate) fn place_of(&self, cell: u64) -> (u64, usize) {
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

    /// The first seed of the career that a cell plays, if it plays one.
    fn career_seed(&self, cell: u64) -> Option<u64> {
        let (unit, _) = self.place_of(cell);
        if self.unit.is_career() {
            return Some(self.first_seed(unit));
        }
        // The careers of `campaign` on the same sample are spread among the units.
        let has_one = self.variant_at(cell).career_runs.is_some() && unit.is_multiple_of(GAMES_A_CAREER);
        has_one.then(|| seeds::of_career(&seeds::another(self.seeds, 0, 0), unit / GAMES_A_CAREER))
    }

    /// Works out, on every thread, how each player of some cells shops. `check_running` may stop that.
    pub(crate) fn prepare(
        &self,
        cells: Range<u64>,
        cache: &RunCache,
        check_running: impl Fn() -> Result<()> + Sync,
    ) -> Result<()> {
        let shopper =
            |cell| Some((self.place_of(cell).1, self.variant_at(cell).mix.draw(self.career_seed(cell)?)));
        let shoppers = cells.filter_map(shopper).unique().collect_vec();
        shoppers.into_par_iter().try_for_each(|(variant, member)| {
            check_running()?;
            self.variants[variant].policy_of(member, cache).map(drop)
        })
    }

    /// Plays some cells, one after another.
    pub(crate) fn play(&self, cells: Range<u64>, cache: &RunCache, bench: &mut Bench) -> Result<Vec<Played>> {
        let mut shafts = HashMap::new();
        let play = |cell: u64| {
            let (unit, index) = self.place_of(cell);
            let variant = &self.variants[index];
            let seed = self.first_seed(unit);
            match (self.unit, variant.career_runs) {
                (SampleUnit::Game, None) => {
                    let GameSpec { setup, member, .. } = variant.game_spec(seed);
                    Ok(vec![bench.play((index, member), setup, || variant.new_player(member, cache))?].into())
                }
                // Of such a career only the appraisals are wanted.
                (SampleUnit::Game, Some(runs)) => {
                    let Some(first_seed) = self.career_seed(cell) else { return Ok(Played::default()) };
                    let career = variant.play_career(first_seed, Length::Runs(runs), MAX_RUNS, cache)?;
                    Ok(Played { runs: Vec::new(), ..career })
                }
                (SampleUnit::Career(length), _) => variant.play_career(
                    seed,
                    length,
                    MAX_VARIANT_RUNS_BY_THE_CLOCK / self.variants.len() as u64,
                    cache,
                ),
                (SampleUnit::Row { from }, _) => {
                    let open = || EarthRows::from_row(&variant.setup(seed), from.saturating_add(unit));
                    let row = shafts.entry(index).or_insert_with(open).next();
                    Ok(Played { row: row.map(|(_, facts)| facts), ..Played::default() })
                }
            }
        };
        cells.map(play).collect()
    }

    /// About how many games one of a variant's cells takes.
    pub(crate) fn games_a_cell(&self, variant: &Variant) -> f64 {
        let purchases = if variant.values_skills { variant.skills_in_all() } else { 0 };
        let career = |runs: u64| (runs + purchases.min(2 * runs) * Appraisal::GAMES) as f64;
        variant.career_runs.map_or(career(self.unit.size()), |runs| career(runs) / GAMES_A_CAREER as f64)
    }

    /// The variant that plays a cell.
    pub(crate) fn variant_at(&self, cell: u64) -> &Variant {
        &self.variants[self.place_of(cell).1]
    }

    /// Whether what was stored could be what a cell plays.
    pub(crate) fn fits(&self, cell: u64, Played { runs, appraisals, row }: &Played) -> bool {
        let variant = self.variant_at(cell);
        let mut walls = runs.iter().flat_map(|run| &run.encounters).map(|met| met.wall);
        let bought = runs.iter().flat_map(|run| &run.career.bought);
        let mut skills = bought.chain(appraisals.iter().flat_map(|appraisal| &appraisal.skills));
        let seeds = seeds::from_first(self.first_seed(self.place_of(cell).0));
        let is_whole = match self.unit {
            SampleUnit::Game => runs.len() == usize::from(variant.career_runs.is_none()),
            SampleUnit::Career(length) => {
                let member = variant.mix.draw(self.first_seed(self.place_of(cell).0));
                (1..=runs.len()).find(|&count| variant.is_over(member, length, &runs[..count]))
                    == Some(runs.len())
            }
            SampleUnit::Row { .. } => runs.is_empty() && row.is_some(),
        };
        is_whole
            && runs.iter().zip(seeds).all(|(run, seed)| run.seed == seed)
            && walls.all(|wall| wall < variant.balance.rules().walls.len())
            && skills.all(|&skill| skill < variant.balance.tree().skills().len())
    }

    /// The reference to the run with this index in a unit.
    pub(crate) fn game_ref(&self, unit: u64, index: usize, run: &Run) -> GameRef {
        GameRef {
            seed: run.seed,
            place: self.unit.is_career().then_some(Place { campaign: unit, run: index as u64 + 1 }),
        }
    }

    /// Finds one of a variant's games.
    pub(crate) fn find_game(&self, variant: &Variant, game: GameRef) -> Result<GameSpec> {
        Ok(self.find_games(variant, &[game])?.swap_remove(0))
    }

    /// Finds some of a variant's games. A career is played once for all of its games that come together.
    pub(crate) fn find_games(&self, variant: &Variant, games: &[GameRef]) -> Result<Vec<GameSpec>> {
        variant.check_bounded(self.unit.is_career())?;
        let SampleUnit::Career(length) = self.unit else {
            return Ok(games.iter().map(|game| variant.game_spec(game.seed)).collect());
        };
        let max_runs = if let Length::Runs(runs) = length { runs } else { MAX_RUNS };
        let places: Vec<_> = games.iter().map(|game| game.place.unwrap_or_default()).collect();
        if places.iter().any(|place| place.campaign >= MAX_CAREERS || !(1..=max_runs).contains(&place.run)) {
            bail!("there is no such game: its `campaign` and `run` are not of this result");
        }
        let mut found = Vec::new();
        for places in places.chunk_by(|a, b| a.campaign == b.campaign) {
            let first_seed = self.first_seed(places[0].campaign);
            let (member, no_cache) = (variant.mix.draw(first_seed), RunCache::default());
            let (mut player, policy) =
                (variant.new_player(member, &no_cache)?, variant.policy_of(member, &no_cache)?);
            let mut career = Career::new(variant, variant.start.clone());
            let runs = places.iter().map(|place| place.run as usize).max().unwrap_or(0);
            let setups: Vec<_> = seeds::from_first(first_seed)
                .take(runs)
                .map(|seed| career.step(&mut player, policy, seed))
                .try_collect()?;
            let game_after = |earlier: usize| GameSpec {
                setup: setups[earlier].clone(),
                member,
                practice_ms: Moment::after(&career.runs[..earlier]).ms,
            };
            found.extend(places.iter().map(|place| game_after(place.run as usize - 1)));
        }
        Ok(found)
    }
}
