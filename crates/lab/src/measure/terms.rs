//! What a game or a career adds to a metric. All but the percentiles are `Σa / Σb`, or a function of that.

use bottomwell_results::{
    CareerMeasure, Metric, MilestoneMeasure, Number, RowMeasure, SkillMeasure, WallMeasure,
};

use super::{Milestone, VariantRuns};
use crate::{
    play::{RowFact, Run, WallEncounter},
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
            Metric::Skill(_, SkillMeasure::Payback) => Self::Inverse,
            Metric::IncomeGrowth(from, to) => Self::Root(to - from),
            Metric::Wall(_, WallMeasure::MedianMs | WallMeasure::MedianPieces)
            | Metric::Milestone(_, MilestoneMeasure::Run(_) | MilestoneMeasure::Minutes) => Self::Percentile,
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
        Metric::PerMinute(_) => Some(60_000.0),
        Metric::Pace => Some(1000.0),
        _ => None,
    }
}

/// What one game or career adds to `a` and `b`.
#[inline]
pub(super) fn terms(metric: &Metric, side: VariantRuns<'_>) -> [f64; 2] {
    #[inline]
    fn sum(runs: &[Run], terms: impl Fn(&Run) -> [u64; 2]) -> [f64; 2] {
        runs.iter().map(terms).fold([0.0; 2], |[a, b], [x, y]| [a + x as f64, b + y as f64])
    }
    let runs = side.runs;
    let nth = |run: &u64| &runs[*run as usize - 1];
    let [a, b] = match metric {
        Metric::Mean(number) => sum(runs, |run| [run.numbers[*number], 1]),
        Metric::TopOutRate => sum(runs, |run| [run.end.is_top_out().into(), 1]),
        Metric::PerMinute(number) => sum(runs, |run| [run.numbers[*number], run.numbers[Number::Duration]]),
        Metric::Pace => sum(runs, |run| [run.numbers[Number::Pieces], run.last_lock_ms]),
        Metric::Rows(measure) => sum(runs, |run| row_facts(*measure).map(|fact| run.row_totals[fact])),
        Metric::Wall(id, measure) => wall_terms(*measure, side.encounters(id), runs.len()),
        Metric::Milestone(id, measure) => {
            let last = if let MilestoneMeasure::ByRun(run) = measure { *run } else { u64::MAX };
            [Milestone::with_id_reached(id, side).is_some_and(|at| at.run <= last).into(), 1.0]
        }
        Metric::Economy(run, measure) => [career_value(*measure, nth(run)) as f64, 1.0],
        Metric::IncomeGrowth(from, to) => [to, from].map(|run| nth(run).numbers[Number::RepeatMoney] as f64),
        Metric::LongestPurchaseGap => {
            let gaps = side.split_at_last_purchase().0.split(|run| !run.career.bought.is_empty());
            [gaps.map(<[Run]>::len).max().unwrap_or(0) as f64, 1.0]
        }
        Metric::RunsWithNothingLeft => [side.split_at_last_purchase().1.len() as f64, 1.0],
        Metric::Skill(id, SkillMeasure::Gain) => {
            [side.worth_and_cost(id)[0], side.purchases(id).count() as f64]
        }
        Metric::Skill(id, SkillMeasure::Payback) => side.worth_and_cost(id),
    };
    [a * milliseconds(metric).unwrap_or(1.0), b]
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

#[inline]
pub(super) fn wall_terms<'a>(
    measure: WallMeasure,
    encounters: impl Iterator<Item = &'a WallEncounter>,
    runs: usize,
) -> [f64; 2] {
    let [total, met] =
        encounters.fold([0.0; 2], |[total, n], met| [total + wall_value(measure, met) as f64, n + 1.0]);
    let is_of_all_runs = matches!(measure, WallMeasure::BreakRate | WallMeasure::ReachedRate);
    [total, if is_of_all_runs { runs as f64 } else { met }]
}

pub(super) fn career_value(measure: CareerMeasure, run: &Run) -> u64 {
    match measure {
        CareerMeasure::Mean(number) => run.numbers[number],
        CareerMeasure::Wallet => run.career.wallet,
        CareerMeasure::Earned => run.career.earned,
        CareerMeasure::SkillsOwned => run.career.skills_owned,
        CareerMeasure::WallsBroken => run.career.walls_broken,
        CareerMeasure::BoughtRate => (!run.career.bought.is_empty()).into(),
        CareerMeasure::TopOutRate => run.end.is_top_out().into(),
    }
}
