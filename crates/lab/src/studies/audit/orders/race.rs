//! What an order of purchases is for, and real careers that show how well it does that.

use bottomwell_document::{Result, bail, unknown};
use bottomwell_results::{Length, MINUTE_MS, Number};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::forecast::Wanted;
use crate::{
    measure::Milestone,
    play::{Moment, Policy, Run, RunningTotal, Variant, in_minutes, seeds},
    stats::{Estimate, Sums},
    studies::audit::{Audit, Sample},
};

/// The time that orders are given comes from this many careers of `cheapest`.
const PACING_CAREERS: u64 = 15;
/// A milestone is out of reach if the median of those has not got to it in this many runs.
pub(super) const MAX_RUNS_TO_A_GOAL: usize = 1000;
/// An order is given this many times as long to get to a milestone as that median takes.
const PATIENCE: u64 = 3;

pub(in crate::studies::audit) enum Goal {
    /// The most money, in the time of a `cheapest` career.
    Earned,
    /// The fewest minutes to a milestone.
    Reach(Milestone),
}

impl Goal {
    /// That of the milestone with this id, or with none [`Goal::Earned`].
    pub(in crate::studies::audit) fn named(id: Option<&str>, variant: &Variant) -> Result<Self> {
        let Some(id) = id else { return Ok(Self::Earned) };
        let all = Milestone::all(variant);
        let Some(milestone) = all.iter().find(|it| it.id() == id) else {
            let known = ["earned"].into_iter().chain(all.iter().map(Milestone::id));
            return Err(unknown("goal", id, known));
        };
        if milestone.reached_ms(variant, &[]).is_some() {
            bail!("these careers start with `{id}`, so it cannot be their goal");
        }
        Ok(Self::Reach(milestone.clone()))
    }

    /// A number that is the higher, the nearer a value is to what is wanted.
    pub(super) fn merit(&self, value: f64, wanted: Wanted) -> f64 {
        if matches!(self, Self::Earned) == (wanted == Wanted::Best) { value } else { -value }
    }

    /// One value and another, as the dividend and the divisor of how many times better the first is.
    pub(super) fn better_over_worse<T>(&self, own: T, other: T) -> [T; 2] {
        if matches!(self, Self::Earned) { [own, other] } else { [other, own] }
    }
}

pub(super) struct Race<'a> {
    audit: &'a Audit<'a>,
    pub(super) goal: &'a Goal,
    /// How long each career is followed.
    pub(super) horizon_ms: u64,
}

/// For each of some careers: what it earned or the minutes that it took, and whether it got to the goal in time.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Finishes(Vec<(f64, bool)>);

impl Finishes {
    pub(super) fn mean(&self) -> Estimate {
        self.over(self).estimate(false)
    }

    pub(super) fn reached_rate(&self) -> f64 {
        self.0.iter().filter(|(_, has_reached)| *has_reached).count() as f64 / self.0.len() as f64
    }

    fn over(&self, other: &Self) -> Sums {
        let mut sums = Sums::default();
        self.0.iter().zip(&other.0).for_each(|(own, other)| sums.add([own.0, 1.0], [other.0, 1.0]));
        sums
    }
}

impl<'a> Race<'a> {
    /// None if the goal is a milestone that `cheapest` does not get to.
    pub(super) fn new(audit: &'a Audit<'a>, goal: &'a Goal) -> Result<Option<Self>> {
        let variant = audit.variant;
        let length = audit.experiment.unit.length();
        if let (Goal::Earned, Length::Minutes(minutes)) = (goal, length) {
            return Ok(Some(Self { audit, goal, horizon_ms: minutes * MINUTE_MS }));
        }
        let taken = |runs: &[Run]| match goal {
            Goal::Earned => Some(Moment::after(runs)).filter(|now| now.ends(length)).map(|now| now.ms),
            Goal::Reach(milestone) => milestone.reached_ms(variant, runs).map(|ms| PATIENCE * ms),
        };
        let is_over = |runs: &[Run]| {
            taken(runs).is_some() || matches!(goal, Goal::Reach(_)) && runs.len() >= MAX_RUNS_TO_A_GOAL
        };
        let mut times = careers(audit, &Policy::Cheapest, Sample::Search, PACING_CAREERS, is_over, taken)?;
        times.sort_by_key(|ms| ms.unwrap_or(u64::MAX));
        Ok(times[times.len() / 2].map(|horizon_ms| Self { audit, goal, horizon_ms }))
    }

    /// Plays the first `count` careers of a sample.
    pub(super) fn run(&self, policy: &Policy, sample: Sample, count: u64) -> Result<Finishes> {
        let variant = self.audit.variant;
        let reached = |runs: &[Run]| match self.goal {
            Goal::Earned => None,
            Goal::Reach(milestone) => milestone.reached_ms(variant, runs),
        };
        let is_over = |runs: &[Run]| Moment::after(runs).ms >= self.horizon_ms || reached(runs).is_some();
        let finish = |runs: &[Run]| match (self.goal, reached(runs).filter(|ms| *ms <= self.horizon_ms)) {
            (Goal::Earned, _) => {
                (RunningTotal::of(runs, |run| run.numbers[Number::Money]).by(self.horizon_ms), true)
            }
            (Goal::Reach(_), ms) => (in_minutes(ms.unwrap_or(self.horizon_ms) as f64), ms.is_some()),
        };
        let inputs = ("race", self.audit.inputs(), policy, sample as u64, count);
        self.audit
            .harness
            .step(inputs, || careers(self.audit, policy, sample, count, is_over, finish).map(Finishes))
    }

    /// How many times better some careers did than others on the same seeds.
    pub(super) fn advantage(&self, own: &Finishes, other: &Finishes) -> Estimate {
        let [dividend, divisor] = self.goal.better_over_worse(own, other);
        dividend.over(divisor).ratio(false)
    }
}

/// Plays some careers of a sample, and gives what `read` makes of each.
fn careers<T: Send>(
    audit: &Audit<'_>,
    policy: &Policy,
    sample: Sample,
    count: u64,
    is_over: impl Fn(&[Run]) -> bool + Sync,
    read: impl Fn(&[Run]) -> T + Sync,
) -> Result<Vec<T>> {
    let sample = audit.sample(sample);
    let play = |nth| Ok(read(&audit.career(policy, seeds::of_career(&sample, nth), &is_over)?));
    (0..count).into_par_iter().map(play).collect()
}
