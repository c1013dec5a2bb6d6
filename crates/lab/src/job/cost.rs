//! How much work a job is.

use std::time::{Duration, Instant};

use bottomwell_document::Result;

use super::{Job, JobPart};
use crate::{
    play::{GameSpec, Lineup, RunCache, Variant},
    store::units_of,
};

/// A game is timed for this many locks, on this many seeds, for about this many variants.
const LOCKS: u64 = 300;
const SEEDS: u64 = 4;
const VARIANTS: usize = 16;

impl Job {
    /// The number of runs, or rows, that it plays.
    pub fn runs(&self) -> u64 {
        self.parts.iter().map(|part| self.runs_of(part)).sum()
    }

    /// Its runs, and about as many more as its analyses play to finish. Progress is counted in these.
    pub(super) fn work(&self) -> u64 {
        self.runs() + self.parts.iter().map(|part| self.games_to_finish(part)).sum::<u64>()
    }

    /// About how many games an experiment's analysis plays to finish. A shard leaves them to `merge`.
    pub(super) fn games_to_finish(&self, part: &JobPart) -> u64 {
        if self.head.shard.is_some() {
            return 0;
        }
        let own = part.experiment.study.terms().games_to_finish * part.experiment.variants.len() as u64;
        own + if part.experiment.tries_other_players { 2 * (self.runs_of(part) + own) } else { 0 }
    }

    fn runs_of(&self, part: &JobPart) -> u64 {
        let lineup = part.lineup();
        let units = units_of(self.head.shard, lineup.seeds.count());
        lineup.variants.len() as u64 * (units.end - units.start) * lineup.unit.size()
    }

    /// Whether some of its variants may have games in common, which are played only once.
    pub fn shares_runs(&self) -> bool {
        self.parts.iter().any(|part| part.lineup().shares_runs())
    }

    /// About how long it would take to play every game, from timing the starts of a few games.
    pub fn estimate(&self) -> Result<Duration> {
        let mut seconds = 0.0;
        for part in self.parts.iter().filter(|part| part.experiment.unit.is_played()) {
            let variants = part.lineup().variants;
            let timed = variants.iter().step_by(variants.len().div_ceil(VARIANTS).max(1));
            let times: Vec<_> = timed.map(seconds_a_game).collect::<Result<_>>()?;
            let games =
                self.runs_of(part) as f64 * games_a_run(&part.lineup()) + self.games_to_finish(part) as f64;
            seconds += games * times.iter().sum::<f64>() / times.len().max(1) as f64;
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = rayon::current_num_threads().min(cores);
        Ok(Duration::try_from_secs_f64(seconds / threads as f64).unwrap_or(Duration::MAX))
    }
}

fn seconds_a_game(variant: &Variant) -> Result<f64> {
    let mut seconds = 0.0;
    for seed in 0..SEEDS {
        let start = Instant::now();
        let GameSpec { setup, member, .. } = variant.game_spec(seed);
        let game = variant.new_player(member, &RunCache::default())?.play_up_to(setup, LOCKS, &mut ())?;
        let scale = if game.end().is_none() { variant.max_pieces(false) as f64 / LOCKS as f64 } else { 1.0 };
        seconds += start.elapsed().as_secs_f64() * scale;
    }
    Ok(seconds / SEEDS as f64)
}

/// About how many games are played for each run, counting those that value skills.
fn games_a_run(lineup: &Lineup<'_>) -> f64 {
    let games: f64 = lineup.variants.iter().map(|variant| lineup.games_a_cell(variant)).sum();
    games / (lineup.variants.len() as u64 * lineup.unit.size()).max(1) as f64
}
