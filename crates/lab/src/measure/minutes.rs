//! One career, minute by minute.

use bottomwell_results::{ClockMeasure, MINUTE_MS, Number};

use super::VariantRuns;
use crate::play::RunningTotal;

/// Each payout is spread over its run and its pause. Skills and walls count from the end of that pause.
pub(super) struct Minutes<'a> {
    career: VariantRuns<'a>,
    money: RunningTotal,
    repeat_money: RunningTotal,
}

impl<'a> Minutes<'a> {
    pub(super) fn of(career: VariantRuns<'a>) -> Self {
        let spread = |number: Number| RunningTotal::of(career.runs, |run| run.numbers[number]);
        Self { career, money: spread(Number::Money), repeat_money: spread(Number::RepeatMoney) }
    }

    /// How many whole minutes it lasts.
    pub(super) fn count(&self) -> u64 {
        self.career.end().ms / MINUTE_MS
    }

    /// A measure during a minute, counted from 1, or at its end.
    pub(super) fn value(&self, minute: u64, measure: ClockMeasure) -> f64 {
        let VariantRuns { variant, runs, .. } = self.career;
        let end = minute * MINUTE_MS;
        let during = |total: &RunningTotal| total.by(end) - total.by(end - MINUTE_MS);
        let standing = || variant.standing_after(&runs[..self.money.runs_by(end)]);
        match measure {
            ClockMeasure::Income => during(&self.repeat_money),
            ClockMeasure::Money => during(&self.money),
            ClockMeasure::Earned => self.money.by(end),
            ClockMeasure::SkillsOwned => standing().skills_owned as f64,
            ClockMeasure::WallsBroken => standing().walls_broken as f64,
        }
    }
}
