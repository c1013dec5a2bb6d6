//! The replays that `--keep-replays` asks for.

use bottomwell_document::Result;
use bottomwell_results::{Draft, file_name};
use rayon::prelude::*;

use crate::{
    design::{Experiment, Remarks, Warning},
    measure::{Kept, Place},
    play::{Deal, Variant},
};

/// How the names of a variant's replays begin.
fn name_start(experiment: &Experiment, index: usize) -> String {
    experiment.file(&format!("replays/{}-{}-seed-", index + 1, file_name(&experiment.variants[index].label)))
}

/// Whether an experiment might keep a replay under this name.
pub(crate) fn is_replay_of(experiment: &Experiment, name: &str) -> bool {
    let is_of = |index: usize| {
        let seed =
            name.strip_prefix(&name_start(experiment, index)).and_then(|rest| rest.strip_suffix(".json"));
        seed.is_some_and(|seed| seed.parse::<u64>().is_ok())
    };
    experiment.keep_replays.is_some() && (0..experiment.variants.len()).any(is_of)
}

/// Plays each variant's kept runs again, and writes their replays.
pub(crate) fn write_replays(experiment: &Experiment, kept: &[Kept], draft: &mut Draft) -> Result<Remarks> {
    let mut remarks = Remarks::default();
    for (index, (variant, kept)) in experiment.variants.iter().zip(kept).enumerate() {
        let record = |deal: &Deal| {
            variant.record_labelled(deal, Variant::WHOLE_GAME, false).map(|replay| replay.to_readable_json())
        };
        // A few at a time, since one replay can be large.
        for deals in deals_at(experiment, variant, &kept.places)?.chunks(4 * rayon::current_num_threads()) {
            let texts: Vec<_> = deals.par_iter().map(record).collect();
            for (deal, text) in deals.iter().zip(texts) {
                let file = format!("{}{}.json", name_start(experiment, index), deal.setup.seed());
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
fn deals_at(experiment: &Experiment, variant: &Variant, places: &[Place]) -> Result<Vec<Deal>> {
    let mut wanted = Vec::new();
    for places in places.chunk_by(|a, b| a.unit == b.unit) {
        let last = places[places.len() - 1];
        let deals = experiment.study().deals(variant, last.unit, last.run + 1)?;
        wanted.extend(places.iter().map(|place| deals[place.run].clone()));
    }
    Ok(wanted)
}
