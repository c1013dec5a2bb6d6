//! The replays that `--keep-replays` asks for, and those of outside players.

use bottomwell_document::Result;
use bottomwell_results::{Draft, file_name};
use rayon::prelude::*;

use crate::{
    design::{Experiment, Remarks, Warning},
    measure::{Kept, RunIndex},
    play::{Batch, GameSpec, Variant},
};

/// How the names of a variant's replays begin.
fn name_start(experiment: &Experiment, index: usize) -> String {
    experiment.file(&format!("replays/{}-{}-seed-", index + 1, file_name(&experiment.variants[index].label)))
}

pub(crate) fn replay_name(experiment: &Experiment, index: usize, seed: u64) -> String {
    format!("{}{seed}.json", name_start(experiment, index))
}

/// Writes the replays that were recorded as they were played.
pub(crate) fn write_recorded(experiment: &Experiment, batch: &Batch, draft: &mut Draft) -> Result<()> {
    for (nth, runs) in batch.cells.iter().enumerate() {
        for (seed, replay) in runs.iter().filter_map(|run| Some((run.seed, run.replay.as_ref()?))) {
            draft.write(&replay_name(experiment, nth % batch.variants, seed), replay.as_bytes())?;
        }
    }
    Ok(())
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

/// Plays each variant's kept runs again, and writes their replays.
pub(crate) fn write_replays(experiment: &Experiment, kept: &[Kept], draft: &mut Draft) -> Result<Remarks> {
    let mut remarks = Remarks::default();
    for (index, (variant, kept)) in experiment.variants.iter().zip(kept).enumerate() {
        let record = |game_spec: &GameSpec| {
            variant
                .record_labelled(game_spec, Variant::WHOLE_GAME, false)
                .map(|replay| replay.to_readable_json())
        };
        // A few at a time, since one replay can be large.
        for game_specs in
            game_specs_at(experiment, variant, &kept.places)?.chunks(4 * rayon::current_num_threads())
        {
            let texts: Vec<_> = game_specs.par_iter().map(record).collect();
            for (game_spec, text) in game_specs.iter().zip(texts) {
                let file = replay_name(experiment, index, game_spec.setup.seed());
                match text? {
                    Ok(text) => draft.write(&file, text.as_bytes())?,
                    Err(why) => remarks.warn(Warning::ReplayTooLarge { file, why: why.to_string() }),
                }
            }
        }
        if kept.overflowed {
            remarks.warn(Warning::TooManyReplays { variant: variant.label.clone(), kept: kept.places.len() });
        }
    }
    Ok(remarks)
}

/// The game at each place. A career is played once for all its places.
fn game_specs_at(experiment: &Experiment, variant: &Variant, places: &[RunIndex]) -> Result<Vec<GameSpec>> {
    let mut wanted = Vec::new();
    for places in places.chunk_by(|a, b| a.unit == b.unit) {
        let last = places[places.len() - 1];
        let game_specs = experiment.study().game_specs(variant, last.unit, last.run + 1)?;
        wanted.extend(places.iter().map(|place| game_specs[place.run].clone()));
    }
    Ok(wanted)
}
