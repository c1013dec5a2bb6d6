//! What a game or a career adds to a metric. All but the percentiles are `Σa / Σb`, or a function of that.

use bottomwell_results::{
    CareerMeasure, ClockMeasure, Length, MINUTE_MS, Metric, MilestoneMeasure, Number, RowMeasure,
    SkillMeasure, WallMeasure,
};

use super::{Milestone, VariantRuns, milestone::Reached, minutes::Minutes, waits::can_be_open};
use crate::{
    play::{Appraisal, RowFact, Run, WallEncounter, in_minutes},
    stats::{Estimate, Fate},
};

/// How a metric is estimated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// As `Σa / Σb`.
    Ratio,
    /// As one over that, which is endless unless the ratio is above 0.
    Inverse,
    /// As this root of the ratio.
    Root(u64),
    /// From the order of its values.
    Percentile,
}

impl Method {
    pub(crate) fn of(metric: &Metric) -> Self {
        match metric {
            Metric::Skill(_, SkillMeasure::Payback | SkillMeasure::PaybackMinutes) => Self::Inverse,
            Metric::IncomeGrowth(from, to) | Metric::ClockGrowth(from, to) => Self::Root(to - from),
            Metric::Wall(_, WallMeasure::MedianMs | WallMeasure::MedianPieces)
            | Metric::Milestone(_, MilestoneMeasure::Run(_) | MilestoneMeasure::Minutes(_))
            | Metric::Percentile(..) => Self::Percentile,
            _ => Self::Ratio,
        }
    }

    /// The metric, given its ratio.
    pub(crate) fn apply(self, ratio: Estimate) -> Estimate {
        match self {
            Self::Inverse => {
                let inverse = ratio.map(|it| if it <= 0.0 { f64::INFINITY } else { 1.0 / it });
                Estimate { value: inverse.value, low: inverse.high, high: inverse.low }
            }
            Self::Root(n) => ratio.map(|it| if it < 0.0 { 0.0 } else { it.powf(1.0 / n as f64) }),
            Self::Ratio | Self::Percentile => ratio,
        }
    }
}

/// If a metric is a count over a time: the milliseconds in its unit of time.
pub(super) fn milliseconds(metric: &Metric) -> Option<f64> {
    match metric {
        Metric::PerMinute(_) | Metric::Income => Some(MINUTE_MS as f64),
        Metric::Pace => Some(1000.0),
        _ => None,
    }
}

/// What one game or career adds to `a` and `b`.
#[inline(always)]
pub(super) fn terms(metric: &Metric, side: VariantRuns<'_>) -> [f64; 2] {
    #[inline]
    fn sum(runs: &[Run], terms: impl Fn(&Run) -> [u64; 2]) -> [f64; 2] {
        runs.iter().map(terms).fold([0.0; 2], |[a, b], [x, y]| [a + x as f64, b + y as f64])
    }
    let runs = side.runs;
    let index = |run: &u64| *run as usize - 1;
    let metric = metric.inner();
    let [a, b] = match metric {
        Metric::Mean(number) => sum(runs, |run| [run.numbers[*number], 1]),
        Metric::TopOutRate => sum(runs, |run| [run.end.is_top_out().into(), 1]),
        Metric::PerMinute(number) => sum(runs, |run| [run.numbers[*number], run.numbers[Number::Duration]]),
        Metric::Income => {
            sum(&side.with_missed_runs(), |run| [run.numbers[Number::RepeatMoney], run.span_ms()])
        }
        Metric::Pace => sum(runs, |run| [run.numbers[Number::Pieces], run.last_lock_ms]),
        Metric::Rows(measure) => match side.row {
            Some(row) => row_facts(*measure).map(|fact| row.get(fact) as f64),
            None => sum(runs, |run| row_facts(*measure).map(|fact| run.row_totals[fact])),
        },
        Metric::Wall(id, measure) => WallTotals::of(side.encounters(id), runs.len()).terms(*measure),
        Metric::Milestone(id, measure) => {
            let is_in_time = |at: Reached| match *measure {
                MilestoneMeasure::ByRun(run) => at.run <= run,
                MilestoneMeasure::ByMinute(minute) => at.ms <= minute.saturating_mul(MINUTE_MS),
                _ => true,
            };
            [Milestone::with_id_reached(id, side).is_some_and(is_in_time).into(), 1.0]
        }
        Metric::Economy(..) | Metric::IncomeGrowth(..) | Metric::Clock(..) | Metric::ClockGrowth(..)
            if ends_too_soon(metric, side) =>
        {
            [0.0; 2]
        }
        Metric::Economy(run, CareerMeasure::Income) => income_of_a_run(&side.with_missed_runs()[index(run)]),
        Metric::Economy(run, measure) => {
            [career_value(*measure, &side.with_missed_runs()[index(run)]) as f64, 1.0]
        }
        Metric::Clock(minute, measure) => [Minutes::of(side).value(*minute, *measure), 1.0],
        Metric::ClockGrowth(from, to) => {
            let minutes = Minutes::of(side);
            [to, from].map(|&minute| minutes.value(minute, ClockMeasure::Income))
        }
        Metric::IncomeGrowth(from, to) => {
            let runs = side.with_missed_runs();
            [to, from].map(|run| runs[index(run)].numbers[Number::RepeatMoney] as f64)
        }
        Metric::Tries(_)
        | Metric::PurchaseGap
        | Metric::LongestPurchaseGap
        | Metric::LongestPurchaseGapMinutes => {
            let waits = side.waits(metric);
            [waits.iter().sum(), waits.len() as f64]
        }
        Metric::QuitRate => [side.has_quit().into(), 1.0],
        Metric::RunsWithNothingLeft => [side.split_at_last_purchase().1.len() as f64, 1.0],
        Metric::Skill(id, measure) => {
            let [worth, cost] = side.worth_and_cost(id, counted_in(*measure));
            [
                worth,
                if Method::of(metric) == Method::Inverse { cost } else { side.purchases(id).count() as f64 },
            ]
        }

        // No one career has a share in what an audit finds, and there is no percentile of a percentile.
        Metric::Audit(_) | Metric::Percentile(..) => [0.0; 2],
    };
    [a * milliseconds(metric).unwrap_or(1.0), b]
}

/// The terms whose ratio is a run's income a minute.
pub(super) fn income_of_a_run(run: &Run) -> [f64; 2] {
    [run.numbers[Number::RepeatMoney] as f64, in_minutes(run.span_ms() as f64)]
}

/// The values that one game or career gives the percentiles of a metric.
pub(super) fn values_in(metric: &Metric, side: VariantRuns<'_>) -> Vec<f64> {
    if can_be_open(metric) {
        return side.waits(metric);
    }
    Vec::from_iter(Some(value_in(metric, side).abs()).filter(|value| !value.is_nan()))
}

/// A metric's value in one game or career, or NaN if it has none there.
pub(super) fn value_in(metric: &Metric, side: VariantRuns<'_>) -> f64 {
    match terms(metric, side) {
        [_, 0.0] => f64::NAN,
        [a, b] => Method::of(metric).apply(Estimate::without_interval(a / b)).value,
    }
}

/// Whether a career ends before the run or the minute that a metric asks about, so that it cannot answer.
pub(super) fn ends_too_soon(metric: &Metric, side: VariantRuns<'_>) -> bool {
    let ends_before = |length: Length| !side.planned_end().ends(length);
    let is_awaited = |id: &str| Milestone::with_id_reached(id, side).is_none();
    match metric.inner() {
        Metric::Economy(run, _) | Metric::IncomeGrowth(_, run) => ends_before(Length::Runs(*run)),
        Metric::Clock(minute, _) | Metric::ClockGrowth(_, minute) => ends_before(Length::Minutes(*minute)),
        Metric::Milestone(id, MilestoneMeasure::ByRun(run)) => {
            ends_before(Length::Runs(*run)) && is_awaited(id)
        }
        Metric::Milestone(id, MilestoneMeasure::ByMinute(minute)) => {
            ends_before(Length::Minutes(*minute)) && is_awaited(id)
        }
        _ => false,
    }
}

/// The position among [`Appraisal::metrics`] of the one that a measure of a skill is counted in.
pub(super) fn counted_in(measure: SkillMeasure) -> usize {
    match measure {
        SkillMeasure::Gain | SkillMeasure::Payback => Appraisal::REPEAT_MONEY,
        SkillMeasure::WorthPerMinute | SkillMeasure::PaybackMinutes => Appraisal::INCOME,
    }
}

/// The facts of a row whose sums are `a` and `b`.
pub(crate) fn row_facts(measure: RowMeasure) -> [RowFact; 2] {
    match measure {
        RowMeasure::Ore => [RowFact::Ore, RowFact::Revealed],
        RowMeasure::Coins => [RowFact::Coins, RowFact::Revealed],
        RowMeasure::Holes => [RowFact::Holes, RowFact::Revealed],
        RowMeasure::Continuity => [RowFact::Continues, RowFact::Follows],
        RowMeasure::Patched => [RowFact::Patched, RowFact::Revealed],
        RowMeasure::Aligned => [RowFact::Aligned, RowFact::Follows],
        RowMeasure::Rock => [RowFact::Rock, RowFact::Revealed],
        RowMeasure::Gas => [RowFact::Gas, RowFact::Revealed],
        RowMeasure::Lava => [RowFact::Lava, RowFact::Revealed],
    }
}

/// What one meeting with a wall gives a measure.
#[inline]
pub(super) fn wall_value(measure: WallMeasure, met: &WallEncounter) -> u64 {
    match measure {
        WallMeasure::BreakRate | WallMeasure::BreakRateIfReached => (met.fate == Fate::Broken).into(),
        WallMeasure::ReachedRate => 1,
        WallMeasure::BlockedHits => met.blocked_hits,
        WallMeasure::Healed => met.healed,
        WallMeasure::Timeouts => met.timeouts,
        WallMeasure::Pieces | WallMeasure::MedianPieces => met.clear_pieces,
        WallMeasure::MedianMs => met.clear_ms,
    }
}

/// What the meetings of some runs with one wall add up to.
pub(super) struct WallTotals {
    by_measure: [f64; WallMeasure::ALL.len()],
    meetings: f64,
    runs: f64,
}

impl WallTotals {
    #[inline]
    pub(super) fn of<'a>(encounters: impl Iterator<Item = &'a WallEncounter>, runs: usize) -> Self {
        let mut totals = Self { by_measure: Default::default(), meetings: 0.0, runs: runs as f64 };
        for met in encounters {
            totals.meetings += 1.0;
            for (total, &measure) in totals.by_measure.iter_mut().zip(WallMeasure::ALL) {
                *total += wall_value(measure, met) as f64;
            }
        }
        totals
    }

    #[inline]
    pub(super) fn terms(&self, measure: WallMeasure) -> [f64; 2] {
        let is_of_all_runs = matches!(measure, WallMeasure::BreakRate | WallMeasure::ReachedRate);
        [self.by_measure[measure as usize], if is_of_all_runs { self.runs } else { self.meetings }]
    }
}

/// What one run gives a measure; for income, its money.
pub(super) fn career_value(measure: CareerMeasure, run: &Run) -> u64 {
    match measure {
        CareerMeasure::Mean(number) => run.numbers[number],
        CareerMeasure::Income => run.numbers[Number::RepeatMoney],
        CareerMeasure::Wallet => run.career.wallet,
        CareerMeasure::Earned => run.career.earned,
        CareerMeasure::SkillsOwned => run.career.skills_owned,
        CareerMeasure::WallsBroken => run.career.walls_broken,
        CareerMeasure::BoughtRate => (!run.career.bought.is_empty()).into(),
        CareerMeasure::TopOutRate => run.end.is_top_out().into(),
    }
}
