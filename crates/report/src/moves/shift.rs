//! How one metric stands against the baseline.

use bottomwell_balance::Balance;
use bottomwell_results::{Estimate, Figures, Metric, Unit, milestone_deed};
use serde::{Serialize, Serializer};

use crate::words::{known, percent, signed, spelt, spelt_apart};

/// What a sample shows of a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It is more than noise.
    Changed,
    /// It is not, and any large change would have been.
    Steady,
    /// The sample is too small to show a change, or to rule out a large one.
    Unsettled,
}

impl Standing {
    /// A change is large from this part of its scale on.
    const LARGE: f64 = 0.1;

    /// That of a difference between some `pairs`, on the `scale` of the baseline's amount or of a whole share.
    pub(crate) fn of(is_change: bool, difference: Estimate, scale: f64, pairs: u64) -> Self {
        let Estimate { low, high, .. } = difference;
        // If all the pairs are alike, three in that many could still differ.
        let is_narrow = low != high || 3.0 / pairs as f64 <= Self::LARGE;
        if is_change {
            Self::Changed
        } else if is_narrow && [low, high].iter().all(|end| end.abs() <= Self::LARGE * scale.abs()) {
            Self::Steady
        } else {
            Self::Unsettled
        }
    }

    /// Why a difference is not to be relied on, if it is not.
    pub(crate) fn doubt(self) -> &'static str {
        match self {
            Self::Changed => "",
            Self::Steady => "within noise",
            Self::Unsettled => "too few to tell",
        }
    }
}

/// The last run or minute of an arrival that every career got to.
fn horizon(metric: &Metric, figures: &Figures) -> f64 {
    let count = if metric.unit() == Unit::Minute {
        figures.common_minutes().len()
    } else {
        figures.common_runs().len()
    };
    count as f64
}

/// A metric's value in words. If the median career never gets to a milestone, it is the share of careers that do.
pub(crate) fn value_in_words(metric: &Metric, figures: &Figures) -> String {
    match (value_of(metric, figures), metric) {
        (Some(value), _) => spelt(metric, value),
        (None, Metric::Milestone(id, _)) => value_of(&Metric::reached_rate(id), figures)
            .map_or("none".into(), |share| format!("{} get there", percent(share))),
        (None, _) => "none".into(),
    }
}

fn value_of(metric: &Metric, figures: &Figures) -> Option<f64> {
    known(figures.compared(metric)?.0.value)
}

/// One metric of a variant, or of one member of its crowd, paired with the baseline's.
///
/// The wait for a milestone is tested by its mean. It is shown by its medians, unless one of them is unknown or they
/// do not move as the mean surely does. So the two values of a shift always differ in the direction that it says.
#[derive(Clone, Debug)]
pub(crate) struct Shift {
    pub(crate) metric: Metric,
    /// Whether its values are the mean waits for a milestone, and not the medians that its metric names.
    pub(crate) is_mean_wait: bool,
    /// The baseline's and the variant's. Either may be unknown.
    pub(crate) values: [f64; 2],
    pub(crate) difference: Estimate,
    pub(crate) standing: Standing,
}

impl Shift {
    pub(crate) fn of(metric: &Metric, [old, new]: [&Figures; 2]) -> Option<Self> {
        let (Estimate { value, .. }, comparison) = new.compared(metric)?;
        let by = comparison.difference.value;
        let scale = match metric.unit() {
            Unit::Share => 1.0,
            // A difference of under one run, or one minute, is never large.
            Unit::Run | Unit::Minute => {
                known(value).unwrap_or(horizon(metric, new)).max(1.0 / Standing::LARGE)
            }
            Unit::Millisecond | Unit::Amount => value - by,
        };
        let standing = Standing::of(comparison.is_change(), comparison.difference, scale, new.units());
        let from = value_of(metric, old).unwrap_or(f64::NAN);
        let shift = Self {
            metric: metric.clone(),
            is_mean_wait: false,
            values: [from, value],
            difference: comparison.difference,
            standing,
        };
        let Metric::Milestone(id, _) = metric else { return Some(shift) };
        let do_medians_tell = if standing == Standing::Changed {
            (value - from) * by > 0.0
        } else {
            (value - from).is_finite()
        };
        Some(if !metric.is_arrival() || by.is_nan() {
            shift
        } else if do_medians_tell {
            Self { difference: Estimate::without_interval(value - from), ..shift }
        } else {
            let row = new.milestones.iter().rfind(|row| row.id == *id)?;
            let mean =
                if metric.unit() == Unit::Minute { row.paired_minutes_mean } else { row.paired_run_mean };
            Self { is_mean_wait: true, values: [mean - by, mean], ..shift }
        })
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.standing == Standing::Changed
    }

    pub(crate) fn is_rise(&self) -> bool {
        self.difference.value > 0.0
    }

    /// Its figures, with the names that a design has for its walls and skills.
    pub(crate) fn figures(&self, design: &Balance) -> ShiftFigures {
        let [from, to] = self.values;
        let Estimate { value: by, low, high } = self.difference;
        let (label, subject) = match &self.metric {
            Metric::Milestone(id, _) if self.is_mean_wait => {
                let label = format!("the mean wait to {}", milestone_deed(design, id));
                (label.clone(), label)
            }
            metric => (metric.label(design), metric.subject(design)),
        };
        // There is no percentage of a baseline that is as good as 0.
        let is_relative =
            matches!(self.metric.unit(), Unit::Amount | Unit::Millisecond) && from.abs() > 1e-5 * by.abs();
        let percent = is_relative.then(|| [by, low, high].map(|it| 100.0 * it / from.abs()));
        let Self { is_mean_wait, .. } = *self;
        ShiftFigures {
            metric: self.metric.clone(),
            label,
            subject,
            is_mean_wait,
            from,
            to,
            by,
            low,
            high,
            percent,
            is_sure: self.is_sure(),
        }
    }
}

/// A shift as claims have it.
#[derive(Clone, Serialize)]
pub(crate) struct ShiftFigures {
    #[serde(serialize_with = "as_its_name")]
    metric: Metric,
    pub(crate) label: String,
    /// Its label as the subject of a sentence.
    #[serde(skip)]
    pub(crate) subject: String,
    is_mean_wait: bool,
    from: f64,
    to: f64,
    by: f64,
    low: f64,
    high: f64,
    /// The last three as percentages of `from`, if they are told so.
    percent: Option<[f64; 3]>,
    pub(crate) is_sure: bool,
}

pub(crate) fn as_its_name<S: Serializer>(metric: &Metric, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(metric)
}

impl ShiftFigures {
    /// The baseline's value and the variant's.
    pub(crate) fn ends(&self) -> [String; 2] {
        let values = [self.from, self.to];
        if self.is_sure && (self.to - self.from).is_finite() {
            spelt_apart(&self.metric, values)
        } else {
            values.map(|value| known(value).map_or("none".into(), |value| spelt(&self.metric, value)))
        }
    }

    /// `raises money a run from 80 to 100`.
    pub(crate) fn clause(&self) -> String {
        let (verb, [from, to]) = (if self.by > 0.0 { "raises" } else { "lowers" }, self.ends());
        if (self.to - self.from).is_finite() {
            format!("{verb} {} from {from} to {to}", self.subject)
        } else {
            format!("{verb} {} ({})", self.subject, self.size().unwrap_or_default())
        }
    }

    /// `+25%`, or for a share `+3 points`.
    pub(crate) fn size(&self) -> Option<String> {
        let ([by, ..], unit) = self.as_told();
        Some(format!("{}{unit}", signed(known(by)?)))
    }

    /// `-12 to +31%`, if that much is known.
    pub(crate) fn range(&self) -> Option<String> {
        let ([_, low, high], unit) = self.as_told();
        (low < high).then(|| format!("{} to {}{unit}", signed(low), signed(high)))
    }

    /// The difference and the ends of its interval, in the unit that they are told in.
    fn as_told(&self) -> ([f64; 3], &'static str) {
        let plainly = [self.by, self.low, self.high];
        match (self.percent, self.metric.unit()) {
            (Some(percent), _) => (percent, "%"),
            (_, Unit::Share) => (plainly.map(|it| 100.0 * it), " points"),
            (_, Unit::Minute) => (plainly, " min"),
            (_, Unit::Run) => (plainly, " runs"),
            (_, Unit::Millisecond) => (plainly, " ms"),
            (_, Unit::Amount) => (plainly, ""),
        }
    }
}
