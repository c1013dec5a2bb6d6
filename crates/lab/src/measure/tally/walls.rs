//! How one wall fared.

use bottomwell_results::{
    Metric, WallMeasure,
    rows::{CurvePoint, WallSummary},
};

use super::summary::comparison;
use crate::{
    measure::{
        VariantRuns,
        terms::{WallTotals, terms},
    },
    play::{Lineup, Variant, WallEncounter},
    stats::{Fate, Incidence, Step, Sums},
};

/// A curve is thinned to one step for each of this many parts of its height and of its length.
const CURVE_POINTS: f64 = 25.0;

#[derive(Default)]
pub(super) struct WallTally {
    wall: usize,
    /// The index of the same wall in the baseline's rules.
    twin: Option<usize>,
    /// One for each measure but the medians.
    ratios: [Sums; WallMeasure::MedianMs as usize],
    /// Empty unless careers are played.
    tries: Sums,
    runs: u64,
    broken: u64,
    topped_out: u64,
    ran_out: u64,
    by_ms: Incidence,
    by_pieces: Incidence,
}

fn encounters(side: VariantRuns<'_>, wall: usize) -> impl Iterator<Item = &WallEncounter> {
    side.runs.iter().flat_map(|run| &run.encounters).filter(move |met| met.wall == wall)
}

impl WallTally {
    pub(super) fn of_each_wall(lineup: &Lineup<'_>, variant: usize) -> Vec<Self> {
        if !lineup.unit.is_played() {
            return Vec::new();
        }
        let walls = |index: usize| &lineup.variants[index].balance.rules().walls;
        let baseline = lineup.variants[variant].baseline;
        let twin = |id: &str| walls(baseline?).iter().position(|wall| wall.id == id);
        let ids = walls(variant).iter().map(|wall| &wall.id);
        ids.enumerate().map(|(wall, id)| Self { wall, twin: twin(id), ..Self::default() }).collect()
    }

    pub(super) fn add(
        &mut self,
        own: VariantRuns<'_>,
        baseline: Option<VariantRuns<'_>>,
        campaign: Option<u64>,
    ) {
        self.runs += own.runs.len() as u64;
        let totals =
            |side: VariantRuns<'_>, wall: usize| WallTotals::of(encounters(side, wall), side.runs.len());
        let (of_own, of_other) =
            (totals(own, self.wall), baseline.zip(self.twin).map(|(side, twin)| totals(side, twin)));
        for (sums, &ratio) in self.ratios.iter_mut().zip(WallMeasure::ALL) {
            sums.add_dealt(
                own.stratum,
                of_own.terms(ratio),
                of_other.as_ref().map_or([0.0; 2], |it| it.terms(ratio)),
            );
        }
        if campaign.is_some() {
            let tries = Metric::Tries(own.variant.balance.rules().walls[self.wall].id.clone());
            self.tries.add_dealt(own.stratum, terms(&tries, own), [0.0; 2]);
        }
        for met in encounters(own, self.wall) {
            match met.fate {
                Fate::Broken => self.broken += 1,
                Fate::ToppedOut => self.topped_out += 1,
                Fate::RanOut => self.ran_out += 1,
            }
            self.by_ms.add(met.clear_ms, met.fate, campaign);
            self.by_pieces.add(met.clear_pieces, met.fate, campaign);
        }
    }

    pub(super) fn summary(&self, variant: &Variant) -> WallSummary {
        let wall = &variant.balance.rules().walls[self.wall];
        let sums = |ratio: WallMeasure| &self.ratios[ratio as usize];
        let estimate =
            |ratio: WallMeasure| sums(ratio).estimate(Metric::Wall(wall.id.clone(), ratio).is_share());
        WallSummary {
            wall: wall.id.clone(),
            archetype: wall.archetype.name().into(),
            n: self.runs,
            reached: self.broken + self.topped_out + self.ran_out,
            broken: self.broken,
            topped_out: self.topped_out,
            ran_out: self.ran_out,
            break_rate: estimate(WallMeasure::BreakRate),
            break_rate_if_reached: estimate(WallMeasure::BreakRateIfReached),
            reached_rate: estimate(WallMeasure::ReachedRate),
            blocked_hits: estimate(WallMeasure::BlockedHits),
            healed: estimate(WallMeasure::Healed),
            timeouts: estimate(WallMeasure::Timeouts),
            pieces_at_wall: estimate(WallMeasure::Pieces),
            median_clear_ms: self.by_ms.median().if_finite(),
            median_clear_pieces: self.by_pieces.median().if_finite(),
            against_baseline: comparison(sums(WallMeasure::BreakRate), true),
            tries: self.tries.estimate(false),
        }
    }

    pub(super) fn curve(&self, variant: &Variant) -> Vec<CurvePoint> {
        let curve = self.by_ms.curve();
        let Some(last) = curve.last() else { return Vec::new() };
        let part = |share: f64| (share * CURVE_POINTS + 1e-9) as usize;
        let place = |step: &Step| {
            (part(step.share.value / last.share.value), part(step.time as f64 / last.time as f64))
        };
        let point = |steps: &[Step]| CurvePoint {
            wall: variant.balance.rules().walls[self.wall].id.clone(),
            ms: steps[0].time,
            broken_rate: steps[0].share,
        };
        curve.chunk_by(|a, b| place(a) == place(b)).map(point).collect()
    }
}
