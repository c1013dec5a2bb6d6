//! How much work a job is.

use std::time::{Duration, Instant};

use bottomwell_document::Result;

use super::{Job, JobPart};
use crate::{
    audit,
    output::units_of,
    play::{Study, Variant},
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

    /// Its runs, and about as many more as the searches of its audits play. Progress is counted in these.
    pub fn work(&self) -> u64 {
        self.runs() + self.parts.iter().map(|part| self.searching_in(part)).sum::<u64>()
    }

    /// About how many games an experiment's searches play. A shard leaves them to `merge`.
    pub(super) fn searching_in(&self, part: &JobPart) -> u64 {
        let each = if self.head.shard.is_some() { 0 } else { audit::usual_games(&part.experiment.kind) };
        each * part.experiment.variants.len() as u64
    }

    fn runs_of(&self, part: &JobPart) -> u64 {
        let study = part.study();
        let units = units_of(self.head.shard, study.seeds.count());
        study.variants.len() as u64 * (units.end - units.start) * study.unit.size()
    }

    /// Whether some of its variants may have games in common, which are played only once.
    pub fn shares_runs(&self) -> bool {
        self.parts.iter().any(|part| part.study().shares_runs())
    }

    /// About how long it would take to play every game, from timing the starts of a few games.
    pub fn estimate(&self) -> Result<Duration> {
        let mut seconds = 0.0;
        for part in self.parts.iter().filter(|part| part.experiment.unit().is_played()) {
            let variants = part.study().variants;
            let timed = variants.iter().step_by(variants.len().div_ceil(VARIANTS).max(1));
            let times: Vec<_> = timed.map(seconds_a_game).collect::<Result<_>>()?;
            let games =
                self.runs_of(part) as f64 * games_a_run(&part.study()) + self.searching_in(part) as f64;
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
        let game = variant.play_up_to(&variant.game_spec(seed), LOCKS, &mut ())?;
        let scale = if game.end().is_none() { variant.most_pieces(false) as f64 / LOCKS as f64 } else { 1.0 };
        seconds += start.elapsed().as_secs_f64() * scale;
    }
    Ok(seconds / SEEDS as f64)
}

/// About how many games are played for each run, counting those that value skills.
fn games_a_run(study: &Study<'_>) -> f64 {
    let games: f64 = study.variants.iter().map(|variant| study.games_a_cell(variant)).sum();
    games / (study.variants.len() as u64 * study.unit.size()).max(1) as f64
}
