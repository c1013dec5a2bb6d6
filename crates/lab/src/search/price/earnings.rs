//! What the median career earns, step by step. A step is a run or a minute, as the length of the careers is.

use bottomwell_document::Result;
use bottomwell_results::{Length, MINUTE_MS, Number};

use super::schedule::Purchase;
use crate::{
    play::{Batch, Harness, Lineup, Moment, Run, RunningTotal, in_minutes},
    stats::{Counts, NEVER},
};

/// Where a career stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub(super) earned: f64,
    pub(super) runs: f64,
    pub(super) minutes: f64,
}

impl Standing {
    fn each(self) -> [f64; 3] {
        [self.earned, self.runs, self.minutes]
    }

    fn from_each([earned, runs, minutes]: [f64; 3]) -> Self {
        Self { earned, runs, minutes }
    }

    /// Those of a career after each step.
    fn of_career(career: &[Run], length: Length) -> Vec<Self> {
        let earned = RunningTotal::of(career, |run| run.numbers[Number::Money]);
        let runs = RunningTotal::of(career, |_| 1);
        let after = |step: u64| {
            let ms = match length {
                Length::Runs(_) => Moment::after(&career[..step as usize]).ms,
                Length::Minutes(_) => step * MINUTE_MS,
            };
            Self { earned: earned.by(ms), runs: runs.by(ms), minutes: in_minutes(ms as f64) }
        };
        (1..=length.count()).map(after).collect()
    }
}

pub(super) struct Earnings {
    /// The medians at the start, and after each step.
    medians: Vec<Standing>,
    /// For each wall, the median step in which it falls.
    pub(super) falls: Vec<u64>,
}

impl Earnings {
    /// Plays the careers of a lineup's one variant.
    pub(super) fn of(lineup: &Lineup<'_>, harness: &Harness<'_>) -> Result<Self> {
        let variant = &lineup.variants[0];
        let length = lineup.unit.length();
        let mut steps = vec![<[Counts; 3]>::default(); length.count() as usize];
        let mut falls = vec![Counts::default(); variant.balance.rules().walls.len()];
        let take = |batch: &Batch| {
            for career in batch.cells.iter().map(|played| &played.runs) {
                for (counts, standing) in steps.iter_mut().zip(Standing::of_career(career, length)) {
                    // The bits of numbers that are not below 0 sort as the numbers do.
                    counts
                        .iter_mut()
                        .zip(standing.each())
                        .for_each(|(counts, value)| counts.add(value.to_bits()));
                }
                for (wall, counts) in falls.iter_mut().enumerate() {
                    let breaks = career.iter().position(|run| run.breaks(wall));
                    let step = |index: usize| match length {
                        Length::Runs(_) => index as u64 + 1,
                        Length::Minutes(_) => Moment::after(&career[..=index]).ms.div_ceil(MINUTE_MS),
                    };
                    counts.add(breaks.map_or(NEVER, step));
                }
            }
        };
        harness.stream_all(lineup, take)?;
        let median = |counts: &Counts| counts.percentiles([50])[0].unwrap_or(0);
        let medians =
            steps.iter().map(|step| Standing::from_each(step.each_ref().map(median).map(f64::from_bits)));
        Ok(Self {
            medians: [Standing::default()].into_iter().chain(medians).collect(),
            falls: falls.iter().map(median).collect(),
        })
    }

    /// Where it stands after some `steps`, which need not be whole.
    pub(super) fn after(&self, steps: f64) -> Standing {
        let whole = (steps as usize).min(self.medians.len() - 2);
        let [from, to] = [whole, whole + 1].map(|step| self.medians[step].each());
        Standing::from_each(std::array::from_fn(|i| from[i] + (to[i] - from[i]) * (steps - whole as f64)))
    }

    /// What it gains from one number of steps to another.
    pub(super) fn between(&self, from: f64, to: f64) -> Standing {
        let [from, to] = [from, to].map(|steps| self.after(steps).each());
        Standing::from_each(std::array::from_fn(|i| to[i] - from[i]))
    }

    /// For each purchase, what is earned since the one before; the first has the money at the `start` too.
    pub(super) fn budgets(&self, purchases: &[Purchase], start: u64) -> Vec<f64> {
        let every = purchases[0].at;
        let mut spent = -(start as f64);
        let budget = |purchase: &Purchase| {
            // Shopping follows a run, so a price that is met in mid-run is paid at its end: half a run later.
            let steps_a_run = every / self.between(purchase.at - every, purchase.at).runs;
            let earned = self.after(purchase.at - every.min(steps_a_run) / 2.0).earned;
            earned - std::mem::replace(&mut spent, earned)
        };
        purchases.iter().map(budget).collect()
    }
}
