//! What a front that answers at once needs of a job.

use bottomwell_document::{Result, error};
use bottomwell_replay::Replay;
use bottomwell_results::{Seeds, rows::GameRef};

use super::Job;
use crate::{design::Detail, play::Variant};

/// A sketch has at least this many games, or this many careers.
const FEWEST_GAMES: u64 = 24;
const FEWEST_CAREERS: u64 = 2;

impl Job {
    /// A copy of it on one in `one_in` of its seeds, which plays no more games to finish.
    pub fn sketch(&self, one_in: u64) -> Self {
        let mut sketch = Self { detail: Detail::Sketch, ..self.clone() };
        for part in &mut sketch.parts {
            let fewest = if part.experiment.unit.is_career() { FEWEST_CAREERS } else { FEWEST_GAMES };
            let all = part.experiment.seeds.count();

            let wanted =
                if part.experiment.study.terms().is_aside { 0 } else { (all / one_in).max(fewest).min(all) };
            keep_first(&mut part.experiment.seeds, wanted);
        }
        sketch
    }

    /// Plays one of a variant's games again.
    pub fn replay_of(&self, experiment: usize, variant: usize, game: GameRef) -> Result<Replay> {
        let missing = || error!("there is no such game");
        let experiment = &self.parts.get(experiment).ok_or_else(missing)?.experiment;
        let variant = experiment.variants.get(variant).ok_or_else(missing)?;
        let game_spec = experiment.lineup().find_game(variant, game)?;
        variant.record_labelled(&game_spec, Variant::WHOLE_GAME, false)
    }
}

fn keep_first(seeds: &mut Seeds, mut wanted: u64) {
    match seeds {
        Seeds::Sample { count, .. } => *count = wanted,
        Seeds::Listed { ranges } => ranges.retain_mut(|(first, last)| {
            let taken = wanted.min(*last - *first + 1);
            wanted -= taken;
            *last = *first + taken.saturating_sub(1);
            taken > 0
        }),
    }
}
