//! The share of those who reached a wall that have broken it by each time (Aalen and Johansen, 1978).

use bottomwell_results::runs::Fate;

use super::{Counts, Estimate, t_95, wilson};

/// Careers are dealt into this many groups for the jackknife.
const GROUPS: u64 = 32;
/// Times are packed with their fate and group into one key.
const LATEST: u64 = u64::MAX / (4 * GROUPS);

/// With fewer than this still at a wall, the variance of the curve can be far too small.
const FEW_AT_RISK: f64 = 30.0;

/// Times to a fate.
#[derive(Clone, Debug, Default)]
pub struct Incidence {
    keys: Counts,
    clustered: bool,
}

/// The curve from one time on.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The time.
    pub time: u64,
    /// The share broken by then, with a pointwise interval.
    pub share: Estimate,
}

/// Whether a share of the curve is up to a level, allowing for the rounding in the steps that add up to it.
pub(super) fn has_reached(share: f64, level: f64) -> bool {
    share >= level - 1e-9
}

/// The running state of one estimate of the curve.
#[derive(Clone, Copy)]
pub(super) struct Curve {
    at_risk: f64,
    unresolved: f64,
    pub(super) broken: f64,
}

impl Curve {
    pub(super) fn of(at_risk: f64) -> Self {
        Self { at_risk, unresolved: 1.0, broken: 0.0 }
    }

    pub(super) fn step(&mut self, [broke, failed, censored]: [f64; 3]) {
        if self.at_risk > 0.0 {
            self.broken += self.unresolved * broke / self.at_risk;
            self.unresolved *= 1.0 - (broke + failed) / self.at_risk;
            self.at_risk -= broke + failed + censored;
        }
    }
}

impl Incidence {
    /// Adds one encounter. Encounters of one career are not independent, so give its number.
    pub fn add(&mut self, time: u64, fate: Fate, campaign: Option<u64>) {
        self.clustered |= campaign.is_some();
        self.keys.add((time.min(LATEST) * 4 + fate as u64) * GROUPS + campaign.unwrap_or(0) % GROUPS);
    }

    /// The curve, at each time at which a wall broke.
    pub fn curve(&self) -> Vec<Step> {
        let mut steps = self.with_doubts();
        steps.dedup_by(|step, before| step.share.value == before.share.value);
        steps.retain(|step| step.share.value > 0.0);
        steps
    }

    /// The curve, at each time at which it rises or its interval widens. Its variance is the delta method's
    /// (Marubini and Valsecchi, 1995), or for careers a jackknife that leaves out one group of them at a time.
    fn with_doubts(&self) -> Vec<Step> {
        let keys = self.keys.sorted();
        let tally = |keys: &[(u64, u64)], without: Option<u64>| {
            let mut fates = [0.0; 3];
            for (key, n) in keys.iter().filter(|(key, _)| Some(key % GROUPS) != without) {
                fates[(key / GROUPS % 4) as usize] += *n as f64;
            }
            fates
        };
        let start = |without| Curve::of(tally(&keys, without).iter().sum());
        let mut whole = start(None);
        let met = whole.at_risk;
        let groups = if self.clustered { 0..GROUPS } else { 0..0 }.map(|group| (group, start(Some(group))));
        let mut partial: Vec<_> = groups.filter(|(_, curve)| curve.at_risk < met).collect();

        // The variance is a quadratic in the share broken; these are its coefficients so far.
        let [mut square, mut linear, mut constant] = [0.0; 3];
        let mut steps = Vec::new();
        for tied in keys.chunk_by(|a, b| a.0 / (4 * GROUPS) == b.0 / (4 * GROUPS)) {
            let fates = tally(tied, None);
            let before = whole;
            whole.step(fates);
            for (group, curve) in &mut partial {
                curve.step(tally(tied, Some(*group)));
            }
            let [broke, failed, _] = fates;
            let n = before.at_risk;
            let ended = broke + failed;
            let share = whole.broken;
            let greenwood = if ended < n { ended / (n * (n - ended)) } else { 0.0 };
            let cross = before.unresolved * broke / (n * n);
            square += greenwood;
            linear -= 2.0 * (greenwood * share + cross);
            constant += greenwood * share * share
                + 2.0 * cross * share
                + before.unresolved.powi(2) * broke * (n - broke) / n.powi(3);
            let delta = (square * share + linear) * share + constant;
            let (variance, most) = if self.clustered { jackknife(&partial) } else { (delta, met) };
            let trials = if variance > 1e-12 { (share * (1.0 - share) / variance).min(met) } else { most };
            // Peto's effective number, in which those who are left stand for all who ran out of time.
            let effective = n / before.unresolved;
            let rests_on_few = n < FEW_AT_RISK && 2.0 * effective < trials;
            if broke > 0.0 || rests_on_few {
                let trials = if rests_on_few { effective } else { trials };
                steps.push(Step {
                    time: tied[0].0 / (4 * GROUPS),
                    share: wilson(share.min(1.0), trials.max(1.0)),
                });
            }
        }
        steps
    }

    /// The first time by which half have broken the wall. Its interval is where the curve's own
    /// interval holds a half (Brookmeyer and Crowley, 1982).
    pub fn median(&self) -> Estimate {
        self.median_within(1.0)
    }

    /// The same, where the curve's interval is `wider` times the usual.
    pub(crate) fn median_within(&self, wider: f64) -> Estimate {
        let curve = self.with_doubts();
        let keys = self.keys.sorted();
        let Some(last) = keys.last().map(|(key, _)| (key / (4 * GROUPS)) as f64) else {
            return Estimate::UNKNOWN;
        };
        let first = |end: fn(Estimate) -> f64| {
            curve
                .iter()
                .find(|step| has_reached(end(step.share.widened(wider)), 0.5))
                .map(|step| step.time as f64)
        };
        // If the curve stays below a half, all that is known is that the median is past what was seen.
        let value = first(|it| it.value).unwrap_or(f64::INFINITY);
        let high = first(|it| it.low).unwrap_or(f64::INFINITY);
        let unseen = if value.is_finite() { value } else { last };
        let few = keys.iter().map(|key| key.1).sum::<u64>() < 4;
        Estimate { value, low: if few { f64::NAN } else { first(|it| it.high).unwrap_or(unseen) }, high }
    }
}

/// The variance, widened for having few groups, and the number of groups.
fn jackknife(partial: &[(u64, Curve)]) -> (f64, f64) {
    let groups = partial.len() as f64;
    let mean = partial.iter().map(|(_, curve)| curve.broken).sum::<f64>() / groups;
    let spread: f64 = partial.iter().map(|(_, curve)| (curve.broken - mean).powi(2)).sum();
    (spread * (groups - 1.0) / groups * (t_95(groups) / super::Z).powi(2), groups)
}
