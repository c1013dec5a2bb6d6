//! The games of a variant that are worth watching.

use std::collections::BTreeMap;

use bottomwell_document::Result;
use bottomwell_results::{
    Sample, SampleKind,
    rows::{Pick, PickKind},
};

use super::RunIndex;
use crate::{
    play::{Number, Run, Study},
    stats::Fate,
};

/// A sample holds at most this many locks.
const SAMPLE_LOCKS: u64 = 1000;

struct Found {
    place: RunIndex,
    seed: u64,
    money: u64,
    /// Of a sample that could not be played again.
    replay: Option<String>,
}

pub(super) struct GamePicker {
    /// Its variant's position in the study.
    index: usize,
    /// The first run to earn each sum.
    by_money: BTreeMap<u64, Found>,
    top_out: Option<Found>,
    /// For each wall, the run that spent the most pieces on it in vain.
    stalls: BTreeMap<usize, (u64, Found)>,
}

impl GamePicker {
    pub(super) fn new(index: usize) -> Self {
        Self { index, by_money: BTreeMap::new(), top_out: None, stalls: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, place: RunIndex, run: &Run) {
        let money = run.numbers[Number::Money];
        let found = || Found { place, seed: run.seed, money, replay: None };
        let has_samples = self.index < Sample::VARIANTS;
        let as_sample = || Found { replay: if has_samples { run.replay.clone() } else { None }, ..found() };
        self.by_money.entry(money).or_insert_with(as_sample);
        if run.end.is_top_out() {
            self.top_out.get_or_insert_with(found);
        }
        if let Some(met) = run.encounters.last().filter(|met| met.fate != Fate::Broken)
            && self.stalls.get(&met.wall).is_none_or(|(pieces, _)| *pieces < met.clear_pieces)
        {
            self.stalls.insert(met.wall, (met.clear_pieces, found()));
        }
    }

    fn by_rank(&self, median_money: Option<u64>) -> impl Iterator<Item = (SampleKind, PickKind, &Found)> {
        [
            (
                SampleKind::Typical,
                PickKind::Typical,
                median_money.and_then(|median| self.by_money.get(&median)),
            ),
            (SampleKind::Best, PickKind::Best, self.by_money.values().next_back()),
            (SampleKind::Worst, PickKind::Worst, self.by_money.values().next()),
        ]
        .into_iter()
        .filter_map(|(sample, pick, found)| Some((sample, pick, found?)))
    }

    pub(super) fn picks(&self, study: &Study<'_>, median_money: Option<u64>) -> Vec<Pick> {
        let is_career = study.unit.is_career();
        let pick = |kind, wall: &str, found: &Found| Pick {
            kind,
            wall: wall.into(),
            seed: found.seed,
            money: found.money,
            campaign: is_career.then_some(found.place.unit),
            run: is_career.then_some(found.place.run as u64 + 1),
        };
        let walls = &study.variants[self.index].balance.rules().walls;
        let mut picks: Vec<_> =
            self.by_rank(median_money).map(|(_, kind, found)| pick(kind, "", found)).collect();
        picks.extend(self.top_out.iter().map(|found| pick(PickKind::TopOut, "", found)));
        picks.extend(
            self.stalls.iter().map(|(&wall, (_, found))| pick(PickKind::Stall, &walls[wall].id, found)),
        );
        picks
    }

    /// The typical, the best and the worst game, if its variant is among the first.
    pub(super) fn samples(&self, study: &Study<'_>, median_money: Option<u64>) -> Result<Vec<Sample>> {
        let variant = &study.variants[self.index];
        let again = |RunIndex { unit, run }: RunIndex| -> Result<String> {
            let game_spec = study.game_specs(variant, unit, run + 1)?.swap_remove(run);
            Ok(variant.record_labelled(&game_spec, SAMPLE_LOCKS, false)?.to_json())
        };
        let sample = |(kind, _, found): (SampleKind, PickKind, &Found)| {
            Ok(Sample { kind, replay: found.replay.clone().map_or_else(|| again(found.place), Ok)? })
        };
        if self.index < Sample::VARIANTS {
            self.by_rank(median_money).map(sample).collect()
        } else {
            Ok(Vec::new())
        }
    }
}
