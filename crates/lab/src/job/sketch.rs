//! What a front that answers at once needs of a job.

use bottomwell_document::{Error, Result};
use bottomwell_replay::Replay;
use bottomwell_results::{Seeds, rows::Pick};

use super::Job;
use crate::play::Variant;

/// A sketch has at least this many games, or this many careers.
const FEWEST_GAMES: u64 = 24;
const FEWEST_CAREERS: u64 = 2;

impl Job {
    /// A copy of it on the first of every so many of its seeds, with no sample games, and with no audit's searches.
    pub fn sketch(&self, one_in: u64) -> Self {
        let mut sketch = Self { is_sketch: true, ..self.clone() };
        for part in &mut sketch.parts {
            let fewest = if part.experiment.unit().is_career() { FEWEST_CAREERS } else { FEWEST_GAMES };
            let all = part.experiment.seeds.count();
            // The careers of a quick audit serve only its search.
            let wanted =
                if part.experiment.kind.is_quick_audit() { 0 } else { (all / one_in).max(fewest).min(all) };
            keep_first(&mut part.experiment.seeds, wanted);
        }
        sketch
    }

    /// Plays one of a variant's picks again.
    pub fn replay_of_pick(&self, experiment: usize, variant: usize, pick: &Pick) -> Result<Replay> {
        let missing = || Error::new("there is no such game");
        let experiment = &self.parts.get(experiment).ok_or_else(missing)?.experiment;
        let variant = experiment.variants.get(variant).ok_or_else(missing)?;
        let study = experiment.study();
        let game_spec = match pick.campaign.zip(pick.run) {
            _ if !study.unit.is_career() => variant.game_spec(pick.seed),
            Some((unit, run)) if unit < study.unit.most() && study.may_have_run(run) => {
                study.game_specs(variant, unit, run as usize)?.swap_remove(run as usize - 1)
            }
            _ => return Err(missing()),
        };
        variant.check_bounded(study.unit.is_career())?;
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
