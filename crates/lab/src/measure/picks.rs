//! The games of a variant that are worth watching.

use std::collections::BTreeMap;

use bottomwell_document::Result;
use bottomwell_results::{
    Sample, SampleKind,
    rows::{GameRef, Pick, PickKind},
};
use itertools::Itertools;
use rayon::prelude::*;

use super::VariantRuns;
use crate::{
    play::{Lineup, Number},
    stats::Fate,
};

/// A sample holds at most this many locks.
const SAMPLE_LOCKS: u64 = 1000;

struct Found {
    game: GameRef,
    money: u64,
    /// The position of its player in the variant's crowd.
    member: usize,
    /// Of a sample that could not be played again.
    replay: Option<String>,
}

pub(super) struct GamePicker {
    /// Its variant's position in the lineup.
    index: usize,
    /// The first run to earn each sum.
    by_money: BTreeMap<u64, Found>,
    top_out: Option<Found>,
    /// For each wall and member, the run that spent the most pieces on it, of those whose unit never breaks it.
    stalls: BTreeMap<(usize, usize), (u64, Found)>,
    /// For each wall, the first run to break it.
    breaks: BTreeMap<usize, Found>,
}

impl GamePicker {
    pub(super) fn new(index: usize) -> Self {
        Self {
            index,
            by_money: BTreeMap::new(),
            top_out: None,
            stalls: BTreeMap::new(),
            breaks: BTreeMap::new(),
        }
    }

    /// Takes in one game, or one career.
    pub(super) fn add(&mut self, lineup: &Lineup<'_>, unit: u64, own: VariantRuns<'_>) {
        let member = own.member;
        let has_samples = self.index < Sample::VARIANTS;
        let is_ever_broken = |wall: usize| own.runs.iter().any(|run| run.breaks(wall));
        for (nth, run) in own.runs.iter().enumerate() {
            let money = run.numbers[Number::Money];
            let found = || Found { game: lineup.game_ref(unit, nth, run), money, member, replay: None };
            let as_sample =
                || Found { replay: if has_samples { run.replay.clone() } else { None }, ..found() };
            self.by_money.entry(money).or_insert_with(as_sample);
            if run.end.is_top_out() {
                self.top_out.get_or_insert_with(found);
            }
            for met in &run.encounters {
                if met.fate == Fate::Broken {
                    self.breaks.entry(met.wall).or_insert_with(found);
                } else if self
                    .stalls
                    .get(&(met.wall, member))
                    .is_none_or(|(most, _)| *most < met.clear_pieces)
                    && !is_ever_broken(met.wall)
                {
                    self.stalls.insert((met.wall, member), (met.clear_pieces, found()));
                }
            }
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

    pub(super) fn picks(&self, lineup: &Lineup<'_>, median_money: Option<u64>) -> Vec<Pick> {
        let variant = &lineup.variants[self.index];
        let pick = |kind, wall: &str, found: &Found| Pick {
            kind,
            wall: wall.into(),
            seed: found.game.seed,
            money: found.money,
            campaign: found.game.place.map(|place| place.campaign),
            run: found.game.place.map(|place| place.run),
            member: variant.mix.crowd().get(found.member).map(|it| it.name.clone()).unwrap_or_default(),
        };
        let walls = &variant.balance.rules().walls;
        let mut picks: Vec<_> =
            self.by_rank(median_money).map(|(_, kind, found)| pick(kind, "", found)).collect();
        picks.extend(self.top_out.iter().map(|found| pick(PickKind::TopOut, "", found)));
        let stalls = self
            .stalls
            .iter()
            .map(|(&(wall, _), (_, found))| (wall, pick(PickKind::Stall, &walls[wall].id, found)));
        picks.extend(stalls.sorted_by_key(|(wall, pick)| (*wall, pick.member.clone())).map(|(_, pick)| pick));
        picks.extend(self.breaks.iter().map(|(&wall, found)| pick(PickKind::Break, &walls[wall].id, found)));
        picks
    }

    /// The typical, the best and the worst game, if its variant is among the first.
    pub(super) fn samples(&self, lineup: &Lineup<'_>, median_money: Option<u64>) -> Result<Vec<Sample>> {
        let variant = &lineup.variants[self.index];
        let again = |game: GameRef| -> Result<String> {
            let game_spec = lineup.find_game(variant, game)?;
            Ok(variant.record_labelled(&game_spec, SAMPLE_LOCKS, false)?.to_json())
        };
        let sample = |(kind, _, found): (SampleKind, PickKind, &Found)| {
            Ok(Sample { kind, replay: found.replay.clone().map_or_else(|| again(found.game), Ok)? })
        };
        if self.index < Sample::VARIANTS {
            self.by_rank(median_money).collect_vec().into_par_iter().map(sample).collect()
        } else {
            Ok(Vec::new())
        }
    }
}
