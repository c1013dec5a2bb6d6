//! Playing a design that passes on samples that no other design has seen.

use bottomwell_document::Result;
use bottomwell_results::rows::Verdict;
use itertools::Itertools;

use super::{search::Search, space::Point, trials::Sitting};
use crate::design::Scrutiny;

/// Confirmations are played on the samples from this one on, counted from the plan's own.
const FIRST_SAMPLE: u64 = 1000;
/// A design has room if it passes on the first of this many fresh samples, and on all but one of the rest.
const SAMPLES_FOR_ROOM: u64 = 10;
/// It also has room if each value on the first is this many times its interval's reach from its bounds.
const PLAIN_ROOM: f64 = 3.5;

/// What came of confirming a design.
pub(super) struct Confirmation {
    pub(super) point: Point,
    /// The first of its fresh samples.
    pub(super) sample: u64,
    /// How many of those it played, and on how many it passed.
    pub(super) played: u64,
    pub(super) passed: u64,
    size: f64,
    /// Unless it has room: a check that did not pass on the last sample that it played.
    pub(super) let_down: Option<usize>,
}

impl Confirmation {
    /// Whether it will seldom be unclear on other seeds.
    pub(super) fn has_room(&self) -> bool {
        self.let_down.is_none()
    }

    /// One that has room, or else the best of those that passed on a sample. One more key must be worth about one more.
    pub(super) fn best_of(all: &[Self]) -> Option<&Self> {
        let merit = |it: &Self| it.passed as f64 - it.size;
        let passing = all.iter().rev().filter(|it| it.passed > 0);
        passing.max_by(|a, b| a.has_room().cmp(&b.has_room()).then(merit(a).total_cmp(&merit(b))))
    }
}

impl Search<'_> {
    /// Confirms the design that it stands on, after some `earlier` ones.
    pub(super) fn confirm(&mut self, earlier: usize) -> Result<Confirmation> {
        let sample = FIRST_SAMPLE + earlier as u64 * SAMPLES_FOR_ROOM;
        let (mut played, mut passed, mut let_down) = (0, 0, self.let_down_on(0)?);
        while let_down.is_none() && played < SAMPLES_FOR_ROOM && !self.is_plain_on(sample) {
            let is_excused = passed > 0 && passed == played;
            let miss = self.let_down_on(sample + played)?;
            played += 1;
            passed += u64::from(miss.is_none());
            let_down = miss.filter(|_| !is_excused);
        }
        let size = self.space().size(&self.base);
        Ok(Confirmation { point: self.base.clone(), sample, played, passed, size, let_down })
    }

    /// The first check that does not pass on a sample. Each such is searched on that sample from then on, for more room.
    fn let_down_on(&mut self, sample: u64) -> Result<Option<usize>> {
        let sittings =
            self.groups().map(|group| Sitting { group, scrutiny: Scrutiny::Whole, sample }).collect();
        self.trials.play([(self.base.clone(), sittings)])?;
        let reading = |check: usize| self.trials.reading(&self.base, check, Scrutiny::Whole, sample);
        let let_down = self
            .checks()
            .filter(|&check| reading(check).is_none_or(|it| it.verdict != Verdict::Pass))
            .collect_vec();
        for &check in &let_down {
            self.goals[check].tighten();
            self.samples[self.trials.group_of(check)] = sample;
        }
        Ok(let_down.first().copied())
    }

    fn is_plain_on(&self, sample: u64) -> bool {
        self.trials.job.checks().iter().zip(&self.goals).enumerate().all(|(index, (check, goal))| {
            let reading = self.trials.reading(&self.base, index, Scrutiny::Whole, sample);
            // What finds nothing on one sample may well find something on the next.
            !check.passes_by_finding_nothing()
                && reading.is_some_and(|it| goal.is_clear(goal.level(it), PLAIN_ROOM))
        })
    }
}
