//! The replays that `--keep-replays` asks for, and those of outside players.

use std::{cmp::Reverse, collections::BinaryHeap};

use bottomwell_document::Result;
use bottomwell_results::{Draft, file_name, rows::GameRef};
use itertools::Itertools;
use rayon::prelude::*;

use crate::{
    design::{Experiment, Keep, Remarks},
    limits::MAX_REPLAYS,
    play::{Batch, GameSpec, Number, Run, Variant},
};

/// How the names of a variant's replays begin.
fn name_start(experiment: &Experiment, index: usize) -> String {
    experiment.file(&format!("replays/{}-{}-seed-", index + 1, file_name(&experiment.variants[index].label)))
}

pub(crate) fn replay_name(experiment: &Experiment, index: usize, seed: u64) -> String {
    format!("{}{seed}.json", name_start(experiment, index))
}

/// Whether an experiment might keep a replay under this name.
pub(crate) fn is_replay_of(experiment: &Experiment, name: &str) -> bool {
    let is_of = |index: usize| {
        let seed =
            name.strip_prefix(&name_start(experiment, index)).and_then(|rest| rest.strip_suffix(".json"));
        seed.is_some_and(|seed| seed.parse::<u64>().is_ok())
    };
    experiment.has_replays() && (0..experiment.variants.len()).any(is_of)
}

/// The replays of one experiment.
pub(crate) struct ReplayFiles<'a> {
    experiment: &'a Experiment,
    /// How many each variant may keep.
    room: usize,
    chosen: Vec<Chosen>,
}

/// The games of one variant that are to be played again.
#[derive(Clone, Default)]
struct Chosen {
    /// Each has its merit and its unit. The least wanted is on top, to be dropped first.
    games: BinaryHeap<(Reverse<u64>, u64, GameRef)>,
    has_overflowed: bool,
}

impl<'a> ReplayFiles<'a> {
    pub(crate) fn new(experiment: &'a Experiment) -> Self {
        let room = match experiment.keep_replays {
            Some(Keep::Best(count) | Keep::Worst(count)) => count,
            _ => MAX_REPLAYS / experiment.variants.len() as u64,
        };
        Self { experiment, room: room as usize, chosen: vec![Chosen::default(); experiment.variants.len()] }
    }

    /// Writes the replays that were recorded as they were played, and chooses among the other runs.
    pub(crate) fn add(&mut self, batch: &Batch, draft: &mut Draft) -> Result<()> {
        let Self { experiment, room, chosen } = self;
        for (unit, cells) in batch.units() {
            for (variant, (played, chosen)) in cells.iter().zip(&mut *chosen).enumerate() {
                for (index, run) in played.runs.iter().enumerate() {
                    if let Some(replay) = &run.replay {
                        draft.write(&replay_name(experiment, variant, run.seed), replay.as_bytes())?;
                    } else if let Some(merit) = experiment.keep_replays.and_then(|keep| merit(keep, run)) {
                        chosen.games.push((
                            Reverse(merit),
                            unit,
                            experiment.lineup().game_ref(unit, index, run),
                        ));
                    }
                    if chosen.games.len() > *room {
                        chosen.games.pop();
                        chosen.has_overflowed |= matches!(experiment.keep_replays, Some(Keep::Ending(_)));
                    }
                }
            }
        }
        Ok(())
    }

    /// Plays each variant's chosen runs again, and writes their replays.
    pub(crate) fn finish(self, draft: &mut Draft) -> Result<Remarks> {
        let experiment = self.experiment;
        let mut remarks = Remarks::default();
        for (index, (variant, chosen)) in experiment.variants.iter().zip(self.chosen).enumerate() {
            let in_order = chosen.games.into_iter().map(|(_, unit, game)| (unit, game)).sorted();
            let games = in_order.map(|(_, game)| game).collect_vec();
            let record = |game_spec: &GameSpec| {
                variant
                    .record_labelled(game_spec, Variant::WHOLE_GAME, false)
                    .map(|replay| replay.to_readable_json())
            };
            // A few at a time, since one replay can be large.
            for game_specs in
                experiment.lineup().find_games(variant, &games)?.chunks(4 * rayon::current_num_threads())
            {
                let texts: Vec<_> = game_specs.par_iter().map(record).collect();
                for (game_spec, text) in game_specs.iter().zip(texts) {
                    let file = replay_name(experiment, index, game_spec.setup.seed());
                    match text? {
                        Ok(text) => draft.write(&file, text.as_bytes())?,
                        Err(why) => remarks.warn(format!("{file} was not kept: {why}")),
                    }
                }
            }
            if chosen.has_overflowed {
                remarks.warn(format!(
                    "only the first {} replays of `{}` were kept",
                    games.len(),
                    variant.label
                ));
            }
        }
        Ok(remarks)
    }
}

/// How much a run's replay is wanted, if at all.
fn merit(keep: Keep, run: &Run) -> Option<u64> {
    match keep {
        Keep::Best(_) => Some(run.numbers[Number::Money]),
        Keep::Worst(_) => Some(u64::MAX - run.numbers[Number::Money]),
        Keep::All => Some(0),
        Keep::Ending(end) => (end == run.end).then_some(0),
    }
}
