//! A percentile of one variant against another's, when both have played the same seeds.

use bottomwell_results::Relation;
use itertools::Itertools;
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use super::{
    Estimate, Fate, against,
    incidence::{Curve, has_reached},
};

/// With this many resamples, the tenth from either end bounds 95% of them.
const RESAMPLES: usize = 399;
const OUTSIDE: usize = 9;
/// Resampling needs this many units beyond the percentile, on its nearer side.
const FEWEST_BEYOND: usize = 10;
/// More units than this are not kept, so that memory does not grow with their number.
const MOST_KEPT: usize = 20_000;

/// A value, what became of it, and the number of its game or career. One that is simply known counts as broken.
type Observed = (f64, Fate, usize);

/// What each unit gave on two sides, for a bootstrap that draws whole pairs.
#[derive(Clone, Debug, Default)]
pub struct PairedPercentile {
    sides: [Vec<Observed>; 2],
    units: usize,
    has_differed: bool,
}

impl PairedPercentile {
    /// Adds what one game or career gave on each side.
    pub fn add(&mut self, unit: [&[(f64, Fate)]; 2]) {
        self.has_differed |= unit[0] != unit[1];
        if self.units < MOST_KEPT {
            for (side, own) in self.sides.iter_mut().zip(unit) {
                side.extend(own.iter().map(|&(value, fate)| (value, fate, self.units)));
            }
        }
        self.units += 1;
    }

    /// The first side's percentile against the second's, given the estimate of each. Where resampling cannot
    /// give an end of the interval, the sides are taken as independent, which makes it wider.
    ///
    /// For an interval `wider` times the usual, the sides' must be so too. Fewer pairs are then drawn in each resample.
    pub fn estimate(
        &self,
        percent: u64,
        [own, other]: [Estimate; 2],
        relation: Relation,
        wider: f64,
    ) -> Estimate {
        let drawn = (self.units as f64 / (wider * wider)) as usize;
        let unpaired = against(own, other, relation);
        let value = unpaired.value;
        if !value.is_finite() || drawn < 2 * FEWEST_BEYOND {
            return unpaired;
        }
        if !self.has_differed {
            return Estimate::exactly(value);
        }
        let beyond = drawn * percent.min(100 - percent) as usize / 100;
        if beyond < FEWEST_BEYOND || self.units > MOST_KEPT {
            return unpaired;
        }
        let resampled = self.resampled(percent, relation, drawn);
        // A resample in which neither side gets so far could lie beyond either end.
        let end = |sign: f64| {
            let outwards = resampled.iter().map(|it| if it.is_nan() { f64::INFINITY } else { sign * it });
            let end = outwards.sorted_by(|a, b| b.total_cmp(a)).nth(OUTSIDE)?;
            end.is_finite().then_some(sign * end.max(sign * value))
        };
        Estimate { value, low: end(-1.0).unwrap_or(unpaired.low), high: end(1.0).unwrap_or(unpaired.high) }
    }

    /// The draws are always the same, so that a result can be made again.
    fn resampled(&self, percent: u64, relation: Relation, drawn: usize) -> Vec<f64> {
        let mut sides = self.sides.clone();
        sides.iter_mut().for_each(|side| side.sort_by(|a, b| a.0.total_cmp(&b.0)));
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let resample = |_| {
            let mut times_drawn = vec![0.0; self.units];
            for _ in 0..drawn {
                times_drawn[random.next_u32() as usize % self.units] += 1.0;
            }
            let [own, other] = sides.each_ref().map(|side| percentile(side, &times_drawn, percent));
            if relation == Relation::Ratio { own / other } else { own - other }
        };
        (0..RESAMPLES).map(resample).collect()
    }
}

/// That of some sorted values, each of which counts as often as its unit was drawn.
fn percentile(sorted: &[Observed], times_drawn: &[f64], percent: u64) -> f64 {
    let mut curve = Curve::of(sorted.iter().map(|&(.., unit)| times_drawn[unit]).sum());
    for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
        let mut fates = [0.0; 3];
        tied.iter().for_each(|&(_, fate, unit)| fates[fate as usize] += times_drawn[unit]);
        curve.step(fates);
        if has_reached(curve.broken, percent as f64 / 100.0) {
            return tied[0].0;
        }
    }
    f64::INFINITY
}
