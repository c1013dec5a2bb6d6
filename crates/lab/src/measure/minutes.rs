//! One career, minute by minute.

use std::borrow::Cow;

use bottomwell_results::{ClockMeasure, MINUTE_MS, Number};

use super::VariantRuns;
use crate::play::{Moment, Run, RunningTotal, Variant};

/// Each payout is spread over its run and its pause. Skills and walls count from the end of that pause.
pub(super) struct Minutes<'a> {
    variant: &'a Variant,
    runs: Cow<'a, [Run]>,
    /// When its player quit, if it did.
    quit_ms: Option<u64>,
    money: RunningTotal,
    repeat_money: RunningTotal,
}

impl<'a> Minutes<'a> {
    pub(super) fn of(career: VariantRuns<'a>) -> Self {
        let runs = career.with_missed_runs();
        let [money, repeat_money] = [Number::Money, Number::RepeatMoney]
            .map(|number| RunningTotal::of(&runs, |run| run.numbers[number]));
        let quit_ms = career.has_quit().then(|| career.end().ms);
        Self { variant: career.variant, runs, quit_ms, money, repeat_money }
    }

    /// How many whole minutes it lasts.
    pub(super) fn count(&self) -> u64 {
        Moment::after(&self.runs).ms / MINUTE_MS
    }

    /// A measure during a minute, counted from 1, or at its end.
    pub(super) fn value(&self, minute: u64, measure: ClockMeasure) -> f64 {
        let Self { variant, runs, .. } = self;
        let end = minute * MINUTE_MS;
        let during = |total: &RunningTotal| total.by(end) - total.by(end - MINUTE_MS);
        let standing = || variant.standing_after(&runs[..self.money.runs_by(end)]);
        match measure {
            ClockMeasure::Income => during(&self.repeat_money),
            ClockMeasure::Money => during(&self.money),
            ClockMeasure::Earned => self.money.by(end),
            ClockMeasure::SkillsOwned => standing().skills_owned as f64,
            ClockMeasure::WallsBroken => standing().walls_broken as f64,
            ClockMeasure::Playing => self.quit_ms.is_none_or(|ms| ms > end).into(),
        }
    }
}
