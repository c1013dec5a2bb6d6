//! Verdicts on a plan's checks.

use bottomwell_document::{Diagnostic, Error, Result};
use bottomwell_results::{Bounds, Check, Relation, Rows, decimal};

use crate::{
    Experiment,
    metric::Metric,
    stats::Estimate,
    watch::{Every, Watch},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Pass,
    Unclear,
    Fail,
}

/// What a check came to.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) estimate: Estimate,
    pub(crate) verdict: Verdict,
    /// About how many units would settle it.
    needed: Option<u64>,
    note: String,
}

/// The watch for a check, with its variants at the positions that `position` gives.
pub(crate) fn watch(
    check: &Check,
    experiment: &Experiment,
    mut position: impl FnMut(usize) -> usize,
) -> Result<Watch> {
    let known = |index: usize| {
        experiment.variants.get(index).ok_or_else(|| Error::new("a check names a variant that is not there"))
    };
    let metric = Metric::parse(&check.metric, known(check.variant)?, experiment.unit())?;
    if let Some((other, _)) = check.against {
        Metric::parse(&check.metric, known(other)?, experiment.unit())?;
    }
    if check.every && !matches!(metric, Metric::Ratio(_)) {
        return Err(Diagnostic::new(format!(
            "`{}` is a percentile of all games, so `every` cannot apply to it",
            check.metric
        ))
        .into());
    }
    let mut watch = Watch::new(
        metric,
        position(check.variant),
        check.against.map(|(other, relation)| (position(other), relation)),
    );
    watch.every = check.every.then(|| Every::new(check.bounds));
    Ok(watch)
}

fn ends(bounds: Bounds) -> (f64, f64) {
    (bounds.min.unwrap_or(f64::NEG_INFINITY), bounds.max.unwrap_or(f64::INFINITY))
}

impl Reading {
    pub(crate) fn of(watch: &Watch, bounds: Bounds, experiment: &Experiment) -> Self {
        if let Some(every) = &watch.every {
            return Self::of_every(every);
        }
        let (estimate, (min, max)) = (watch.estimate(), ends(bounds));
        let Estimate { value, low, high } = estimate;
        let verdict = match () {
            () if low >= min && high <= max => Verdict::Pass,
            () if high < min || low > max => Verdict::Fail,
            () => Verdict::Unclear,
        };
        // Intervals shrink with the root of the count; doubling that gives a four in five chance.
        let bound = if (value - min).abs() < (value - max).abs() { min } else { max };
        let reach = if bound < value { value - low } else { high - value };
        let needed = 2.0 * experiment.seeds.count() as f64 * (reach / (value - bound)).powi(2);
        let needed =
            (verdict == Verdict::Unclear && needed.is_finite() && needed < 1e12).then(|| round_up(needed));
        let units = experiment.unit().plural();
        let note = match (verdict, needed) {
            (Verdict::Unclear, Some(needed)) => format!("about {needed} {units} would settle it"),
            (Verdict::Unclear, None) if value.is_nan() => "there is nothing to measure it on".into(),
            (Verdict::Unclear, None) if value == bound => {
                format!("it lies on the bound, so more {units} may not settle it")
            }
            _ if value.is_infinite() => "too few got there".into(),
            (Verdict::Unclear, None) => format!("there are too few {units} for an interval"),
            _ => String::new(),
        };
        Self { estimate, verdict, needed, note }
    }

    fn of_every(every: &Every) -> Self {
        let estimate = Estimate::without_interval(every.worst.map_or(f64::NAN, |(value, _)| value));
        let (verdict, note) = match &every.first_failure {
            Some((place, value)) => (
                Verdict::Fail,
                format!(
                    "{} of {} are outside; the first is {place}, with {}",
                    every.failed,
                    every.seen,
                    decimal(*value)
                ),
            ),
            None if every.seen == 0 => (Verdict::Unclear, "there is nothing to measure it on".into()),
            None => {
                (Verdict::Pass, format!("holds in all {}; the value is the nearest to a bound", every.seen))
            }
        };
        Self { estimate, verdict, needed: None, note }
    }

    /// How far the check is from passing, as a share of its bound, if its interval were `narrower`
    /// times narrower. 0 if it would pass.
    pub(crate) fn shortfall(&self, bounds: Bounds, narrower: f64) -> f64 {
        let (Estimate { value, low, high }, (min, max)) = (self.estimate, ends(bounds));
        let end = |end: f64| if end.is_finite() { value + (end - value) / narrower } else { value };
        let miss = |by: f64, bound: f64| if by > 0.0 { by / (by + bound.abs().max(1e-3)) } else { 0.0 };
        match self.verdict {
            Verdict::Pass => 0.0,
            _ if !value.is_finite() => 1.0,
            _ => (miss(min - end(low), min) + miss(end(high) - max, max)).max(if narrower == 1.0 {
                1e-6
            } else {
                0.0
            }),
        }
    }

    pub(crate) fn verdict_name(&self) -> &'static str {
        ["pass", "unclear", "fail"][self.verdict as usize]
    }
}

/// Up to two significant digits.
pub(crate) fn round_up(count: f64) -> u64 {
    let count = count.ceil().max(1.0) as u64;
    count.next_multiple_of(10u64.pow(count.ilog10().saturating_sub(1)))
}

/// `checks.csv`. Its axes are those of all the experiments that are checked.
pub(crate) fn table(experiments: &[Experiment], checks: &[Check], readings: &[Reading]) -> Rows {
    let mut axes: Vec<&String> = Vec::new();
    for axis in checks.iter().flat_map(|check| &experiments[check.experiment].axes) {
        if !axes.contains(&axis) {
            axes.push(axis);
        }
    }
    let mut rows = Rows::default();
    let columns = [
        "check",
        "value",
        "ci_low",
        "ci_high",
        "min",
        "max",
        "verdict",
        "experiment",
        "metric",
        "against",
        "games_needed",
        "note",
    ];
    rows.text("variant").texts(&axes).texts(columns).end();
    for (check, reading) in checks.iter().zip(readings) {
        let experiment = &experiments[check.experiment];
        let variant = &experiment.variants[check.variant];
        let value = |axis: &&String| {
            experiment.axes.iter().position(|it| it == *axis).map_or("", |i| variant.values[i].as_str())
        };
        let against = check.against.map(|(other, relation)| {
            format!(
                "{} {}",
                if relation == Relation::Ratio { "relative to" } else { "minus" },
                experiment.variants[other].label
            )
        });
        reading.estimate.write(rows.text(&variant.label).texts(axes.iter().map(value)).text(&check.name));
        rows.number(check.bounds.min).number(check.bounds.max).word(reading.verdict_name());
        rows.texts([&experiment.name, &check.metric, &against.unwrap_or_default()])
            .number(reading.needed.map(|it| it as f64))
            .text(&reading.note)
            .end();
    }
    rows
}
