//! Playing until each check has a verdict, and no longer.
//!
//! Every look at a growing sample is one more chance for a false bound to pass. So each look judges by a wider interval
//! than the usual one, and all of them together take less than the 2.5% that one usual look does.

use bottomwell_results::{Check, Metric, SampleUnit, Seeds, rows::Verdict};

use crate::{
    design::Experiment,
    limits::max_count,
    measure::{CheckResult, Estimator},
    play::seeds,
    stats::times_wider,
};

/// An experiment plays up to so many times its own count, unless another most is given.
const TIMES_ITS_COUNT: u64 = 10;
/// The chance of a false pass that the looks from its own count on share equally. The rest of 2.5% is for
/// the earlier looks, and for skewed values, whose tails are heavier than Student's.
const CHANCE_OF_A_FALSE_PASS: f64 = 0.012;
/// It looks at these parts of its own count first, unless that leaves too few for an interval.
const EARLY_PARTS: [u64; 3] = [8, 4, 2];

/// One look at the checks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Look {
    /// How many units have been played by then.
    pub(super) count: u64,
    /// How many times wider than usual its intervals are.
    pub(super) wider: f64,
}

impl Look {
    /// The looks of an experiment that has its `own` count, and may play the `most`.
    fn all(own: u64, most: u64) -> Vec<Self> {
        let full = own.min(most);
        // The step to the most is at least a doubling.
        let doubled = std::iter::successors(Some(2 * full), |count| Some(2 * count));
        let mut later: Vec<_> =
            [full].into_iter().chain(doubled.take_while(|count| 2 * count <= most)).collect();
        later.extend((most > full).then_some(most));
        let chance = CHANCE_OF_A_FALSE_PASS / later.len() as f64;

        // Small samples of skewed values mislead most, so the interval widens as O'Brien and Fleming's does.
        let early =
            EARLY_PARTS.into_iter().map(|part| full / part).filter(|&count| count >= Estimator::ENOUGH);
        let look = |count: u64| {
            let for_being_early = (full as f64 / count as f64).max(1.0).sqrt();
            let chance = if count < full { chance.min(CHANCE_OF_A_FALSE_PASS / 4.0) } else { chance };
            Self { count, wider: times_wider(chance, count) * for_being_early }
        };
        early.chain(later).map(look).collect()
    }

    /// The only look of an experiment that plays a fixed count.
    pub(super) fn only(count: u64) -> Self {
        Self { count, wider: 1.0 }
    }

    /// Whether it judges any of these checks by a wider interval than usual.
    pub(super) fn widens_any(self, checks: &[Check]) -> bool {
        self.wider != 1.0 && checks.iter().any(|check| !check.every && !is_of_an_audit(check))
    }
}

/// That an experiment is to play until its checks are settled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settling {
    pub(super) max_games: Option<u64>,
}

impl Settling {
    pub(super) fn looks(self, experiment: &Experiment) -> Vec<Look> {
        let own = experiment.seeds.count();
        // Seeds that are named outright are all played, and no others.
        if matches!(experiment.seeds, Seeds::Listed { .. }) {
            return vec![Look::only(own)];
        }
        let mut most = self.max_games.unwrap_or(TIMES_ITS_COUNT * own).min(max_count(experiment.unit));
        let can_keep_replays = |count| {
            Experiment { seeds: seeds::another(&experiment.seeds, 0, count), ..experiment.clone() }
                .check()
                .is_ok()
        };
        while most > own && experiment.has_replays() && !can_keep_replays(most) {
            most = own.max(most / 2);
        }
        let mut looks = Look::all(own, most);
        // A count that was chosen for a precision is needed for that.
        looks.retain(|look| !experiment.has_precision || look.count >= own.min(most));
        if let [only] = &mut looks[..] {
            *only = Look::only(only.count);
        }
        looks
    }
}

/// Whether a check needs no more than `count` units. `full` is its experiment's own count, or the most if that is less.
pub(super) fn is_settled(check: &Check, reading: &CheckResult, count: u64, full: u64) -> bool {
    match reading.verdict {
        // An audit's searches follow its careers, and choose their own numbers of games.
        _ if is_of_an_audit(check) => count >= full,
        Verdict::Pass if check.passes_by_finding_nothing() => count >= full,
        Verdict::Pass | Verdict::Fail => true,
        Verdict::Unclear => reading.needs_longer_careers && count >= full,
    }
}

fn is_of_an_audit(check: &Check) -> bool {
    matches!(check.metric.metric, Metric::Audit(_))
}

/// Takes back the pass of a check that found nothing, if it has not seen its experiment's `own` count.
pub(super) fn doubt_if_cut_short(
    check: &Check,
    reading: &mut CheckResult,
    unit: SampleUnit,
    count: u64,
    own: u64,
) {
    if reading.verdict == Verdict::Pass && check.passes_by_finding_nothing() && count < own {
        (reading.verdict, reading.needed) = (Verdict::Unclear, Some(own));
        reading.note =
            format!("nothing is wrong in {count} {}, but it passes only in all {own}", unit.plural());
    }
}

/// What a result says of how an experiment came to its count.
pub(super) fn account(
    unit: SampleUnit,
    look: Look,
    most: u64,
    checks: &[Check],
    readings: &[CheckResult],
) -> String {
    let (units, count) = (unit.plural(), look.count);
    let played = if count < most {
        format!("settling stopped at {count} {units} of at most {most}")
    } else if readings.iter().any(|reading| reading.verdict == Verdict::Unclear) {
        format!("settling played the most, {count} {units}, and not every check has a verdict")
    } else {
        format!("settling played the most, {count} {units}")
    };
    if !look.widens_any(checks) {
        return played;
    }
    format!(
        "{played}; as it may look more than once, its checks use intervals about {:.1} times the usual width",
        look.wider
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looks_double_up_to_the_most_and_always_take_in_the_own_count() {
        let counts = |own, most| Look::all(own, most).iter().map(|look| look.count).collect::<Vec<_>>();
        assert_eq!(counts(1000, 10_000), [125, 250, 500, 1000, 2000, 4000, 10_000]);
        assert_eq!(counts(100, 150), [50, 100, 150]);
        assert_eq!(counts(1000, 100), [50, 100]);
        assert_eq!(counts(1, 10), [1, 2, 4, 10]);
        // Four looks share 1.2%, and the normal distribution has 0.3% beyond 2.748.
        assert!((Look::all(100_000, 1_000_000)[3].wider - 2.748 / 1.96).abs() < 0.003);
    }
}
