//! Careers, minute by minute.

use bottomwell_results::{ClockMeasure, Length, Metric, rows::Minute};

use crate::{
    limits::{MAX_MINUTES, MAX_VARIANT_RUNS_BY_THE_CLOCK},
    measure::{VariantRuns, minutes::Minutes},
    play::{Lineup, SampleUnit},
    stats::Mean,
};

/// Empty unless careers are played.
pub(super) struct ClockTally {
    last_minute: u64,
    careers: u64,
    /// For each minute: the careers that lasted so long, and a mean of each measure.
    minutes: Vec<(u64, [Mean; ClockMeasure::ALL.len()])>,
}

impl ClockTally {
    pub(super) fn new(lineup: &Lineup<'_>) -> Self {
        let last_minute = match lineup.unit {
            SampleUnit::Career(Length::Minutes(minutes)) => minutes,
            SampleUnit::Career(Length::Runs(_)) => {
                MAX_MINUTES.min(MAX_VARIANT_RUNS_BY_THE_CLOCK / lineup.variants.len() as u64)
            }
            SampleUnit::Game | SampleUnit::Row { .. } => 0,
        };
        Self::up_to(last_minute)
    }

    pub(super) fn up_to(last_minute: u64) -> Self {
        Self { last_minute, careers: 0, minutes: Vec::new() }
    }

    pub(super) fn add(&mut self, career: VariantRuns<'_>) {
        if self.last_minute == 0 {
            return;
        }
        self.careers += 1;
        let minutes = Minutes::of(career);
        let count = minutes.count().min(self.last_minute);
        self.minutes.resize(self.minutes.len().max(count as usize), Default::default());
        for (minute, (careers, means)) in (1..=count).zip(&mut self.minutes) {
            *careers += 1;
            for (mean, &measure) in means.iter_mut().zip(ClockMeasure::ALL) {
                mean.add(career.stratum, minutes.value(minute, measure));
            }
        }
    }

    pub(super) fn rows(&self) -> Vec<Minute> {
        let row = |(minute, (n, means)): (u64, &(u64, [Mean; ClockMeasure::ALL.len()]))| {
            let mean = |measure: ClockMeasure| {
                means[measure as usize].estimate(self.careers, Metric::Clock(minute, measure).is_share())
            };
            Minute {
                minute,
                n: *n,
                income_per_min: mean(ClockMeasure::Income),
                money_mean: mean(ClockMeasure::Money),
                earned_mean: mean(ClockMeasure::Earned),
                skills_owned_mean: mean(ClockMeasure::SkillsOwned),
                walls_broken_mean: mean(ClockMeasure::WallsBroken),
                playing_rate: mean(ClockMeasure::Playing),
            }
        };
        (1..).zip(&self.minutes).map(row).collect()
    }
}
