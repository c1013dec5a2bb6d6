//! Verdicts on a plan's checks.

use bottomwell_document::counted;
use bottomwell_results::{
    Bounds, decimal,
    rows::{GameRef, Verdict},
};

use super::{
    Estimator,
    per_run_bounds::{Failure, PerRunBounds},
};
use crate::{play::SampleUnit, stats::Estimate};

/// What a check came to.
#[derive(Clone, Debug)]
pub(crate) struct CheckResult {
    pub(crate) estimate: Estimate,
    pub(crate) verdict: Verdict,
    /// About how many units would settle it.
    pub(crate) needed: Option<u64>,
    pub(crate) note: String,
    /// If it must hold in every game: the first in which it does not.
    pub(crate) game: Option<GameRef>,
    /// Whether it is unclear since the careers are too short, however many there are.
    pub(crate) needs_longer_careers: bool,
    /// What a search should follow in place of the estimate, if that moves in jumps or has no usual interval.
    pub(crate) guide: Option<Estimate>,
}

const NOTHING_TO_MEASURE: &str = "there is nothing to measure it on";

pub(crate) fn ends(bounds: Bounds) -> (f64, f64) {
    (bounds.min.unwrap_or(f64::NEG_INFINITY), bounds.max.unwrap_or(f64::INFINITY))
}

/// An estimate this near to a bound says nothing of how many units would settle it: it would take more than
/// this many times as many, and the true value may well be ten times as far off, or on the bound.
const MAX_TIMES_MORE: f64 = 100.0;

impl CheckResult {
    /// That of a figure which more units would not settle.
    pub(crate) fn of_estimate(estimate: Estimate, bounds: Bounds, note: String) -> Self {
        Self::new(estimate, judge(estimate, bounds), None, note)
    }

    fn new(estimate: Estimate, verdict: Verdict, needed: Option<u64>, note: String) -> Self {
        Self { estimate, verdict, needed, note, game: None, needs_longer_careers: false, guide: None }
    }

    /// Reads an estimator that has seen `count` units, by an interval `wider` times the usual.
    pub(crate) fn of(
        estimator: &Estimator,
        bounds: Bounds,
        unit: SampleUnit,
        count: u64,
        wider: f64,
    ) -> Self {
        let mut result = match &estimator.every {
            Some(every) => Self::of_every(every),
            None => Self::of_interval(estimator, bounds, unit, count, wider),
        };
        let (min, max) = ends(bounds);
        let is_too_short = match result.verdict {
            Verdict::Pass => max.is_finite() && estimator.ends_before(max),
            Verdict::Fail => estimator.ends_before(min.ceil() - 1.0),
            Verdict::Unclear => false,
        };
        if is_too_short {
            result.verdict = Verdict::Unclear;
            result.note = too_short(unit);
        }
        let could_turn = result.verdict == Verdict::Unclear
            || estimator.every.is_some() && result.verdict == Verdict::Pass;
        let undecided = estimator.every.as_ref().map(|every| every.undecided).filter(|count| *count > 0);
        let open = estimator.open_across((min, max)).max(undecided).filter(|_| could_turn && !is_too_short);
        if let Some(open) = open {
            let (careers, units) = (counted(open as usize, "career"), unit.length().units());
            result.verdict = Verdict::Unclear;
            result.needed = None;
            result.note = format!(
                "it was still growing at the end of {careers}, and could cross the bound; unless their players quit, play more `{units}`"
            );
        }
        if estimator.cut_short > 0 {
            let (cut_short, units) = (estimator.cut_short, unit.length().units());
            result.verdict = Verdict::Unclear;
            result.needed = None;
            result.note = format!("{cut_short} of {count} careers end before that; play more `{units}`");
        }
        result.needs_longer_careers = is_too_short || open.is_some() || estimator.cut_short > 0;
        result
    }

    fn of_interval(estimator: &Estimator, bounds: Bounds, unit: SampleUnit, count: u64, wider: f64) -> Self {
        let plain = estimator.estimate_within(wider);
        let beyond_equal_values = estimator.estimate_beyond_equal_values(plain, wider);
        let all_alike = beyond_equal_values.is_some();
        let estimate = beyond_equal_values.unwrap_or(plain);
        let Estimate { value, low, high } = estimate;
        let (min, max) = ends(bounds);
        let verdict = judge(estimate, bounds);
        let cautious =
            estimator.estimate_beyond_few_values(plain).map_or(verdict, |widest| judge(widest, bounds));
        if cautious != verdict {
            let needed = Estimator::ENOUGH.max(2 * count);
            let units = unit.plural();
            let note =
                format!("so few {units} may lack a rare one that would move it; about {needed} would tell");
            return Self::new(estimate, cautious, Some(needed), note);
        }

        // An interval shrinks with the root of the count. What equal values can hide shrinks with the count.
        let times_too_few = |bound: f64, is_least: bool| {
            let is_inside = if is_least { value >= bound } else { value <= bound };
            let reach = if is_inside == is_least { value - low } else { high - value };
            // A payback's interval is even about its inverse, which is what was measured.
            let too_wide_by = if estimator.is_payback() {
                ((1.0 / low - 1.0 / value) / (1.0 / value - 1.0 / bound)).abs()
            } else {
                (reach / (value - bound)).abs()
            };
            estimator
                .times_too_few(bound, is_least)
                .map(|times| times * wider * wider)
                .unwrap_or(too_wide_by.powi(if all_alike { 1 } else { 2 }))
        };
        // To fail, it must clear the bound that it is beyond. To pass, it must clear each that it reaches.
        let crossed = [(min, true, low < min && value <= max), (max, false, high > max && value >= min)];
        let each =
            crossed.into_iter().filter(|it| it.2).map(|(bound, is_least, _)| times_too_few(bound, is_least));
        // Doubling the count that would just do gives a four in five chance.
        let times_more = 2.0 * each.max_by(f64::total_cmp).unwrap_or(f64::NAN).clamp(1.0, f64::INFINITY);
        let is_open = verdict == Verdict::Unclear;
        let needed = (is_open && value.is_finite() && times_more <= MAX_TIMES_MORE)
            .then(|| round_up(times_more * count as f64));

        let units = unit.plural();
        let is_on_a_bound = value == min || value == max;
        let note = match needed {
            Some(needed) => format!("about {needed} {units} would settle it"),
            None if is_open && value.is_nan() && estimator.is_of_a_skill() => {
                "no career paid for it; play longer careers, or make it cheaper".into()
            }
            None if estimator.is_payback() && value.is_infinite() && low.is_infinite() => {
                "no gain was seen, so it never pays back".into()
            }
            None if is_open && estimator.is_payback() && high.is_infinite() => {
                format!("its gain may be nothing; more {units} would tell")
            }
            None if is_open && estimator.is_an_arrival() && !value.is_finite() => too_short(unit),
            None if is_open && value.is_nan() => NOTHING_TO_MEASURE.into(),
            None if is_open && is_on_a_bound && all_alike => {
                format!(
                    "all {count} {units} lie on the bound; if the rules fix it, check it with `every = true`"
                )
            }
            None if value.is_infinite() && estimator.is_payback() => "no gain was seen".into(),
            None if value.is_infinite() => "too few got there".into(),
            None if !is_open => String::new(),
            None if is_on_a_bound => format!("it lies on the bound, so more {units} may not settle it"),
            None if low.is_finite() && high.is_finite() => {
                format!("it lies so near the bound that more {units} may not settle it")
            }
            None => format!("there are too few {units} for an interval"),
        };
        Self::new(estimate, verdict, needed, note)
    }

    fn of_every(every: &PerRunBounds) -> Self {
        let PerRunBounds { seen, failed, .. } = every;
        let (verdict, note) = match &every.first_failure {
            Some(Failure { place, value, .. }) => (
                Verdict::Fail,
                format!("{failed} of {seen} are outside; the first is {place}, with {}", decimal(*value)),
            ),
            None if *seen == 0 => (Verdict::Unclear, NOTHING_TO_MEASURE.into()),
            None => (Verdict::Pass, format!("holds in all {seen}; the value is the nearest to a bound")),
        };
        let game = every.first_failure.as_ref().and_then(|failure| failure.game);
        Self { game, ..Self::new(Estimate::without_interval(every.worst), verdict, None, note) }
    }
}

fn judge(Estimate { low, high, .. }: Estimate, bounds: Bounds) -> Verdict {
    let (min, max) = ends(bounds);
    if low >= min && high <= max {
        Verdict::Pass
    } else if high < min || low > max {
        Verdict::Fail
    } else {
        Verdict::Unclear
    }
}

fn too_short(unit: SampleUnit) -> String {
    let length = unit.length();
    let (one, count, units) = (length.units().trim_end_matches('s'), length.count(), length.units());
    format!("these careers end after {one} {count}, which is too soon to tell; play more `{units}`")
}

/// Up to two significant digits.
pub(crate) fn round_up(count: f64) -> u64 {
    let count = count.ceil().max(1.0) as u64;
    count.next_multiple_of(10u64.pow(count.ilog10().saturating_sub(1)))
}
