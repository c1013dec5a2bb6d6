//! How many games are enough.

use bottomwell_document::{Diagnostic, Result};

use crate::{
    design::{Experiment, Precision, Remarks},
    limits::max_count,
    measure::{Estimator, measure, round_up},
    play::{Harness, Lineup, seeds},
};

const PILOT_UNITS: u64 = 200;
/// The pilot is a sample of its own, so that the games which are reported were never peeked at.
const PILOT_SAMPLE: u64 = 1 << 32;
/// A variance from 200 normal values is below the truth by more than this one time in ten.
const SAFETY: f64 = 1.15;
/// The most games that are played for a precision, unless another number is given.
const USUAL_MAX_GAMES: u64 = 100_000;

/// A precision that an experiment is to reach.
#[derive(Clone, Debug)]
pub(crate) struct Pilot {
    precision: Precision,
    max_count: u64,
    /// The metric in each variant, not yet measured.
    pub(crate) estimators: Vec<Estimator>,
}

impl Pilot {
    pub(crate) fn new(
        precision: &Precision,
        max_games: Option<u64>,
        experiment: &Experiment,
    ) -> Result<Self> {
        let mut estimators = Vec::new();
        for (index, variant) in experiment.variants.iter().enumerate() {
            estimators.push(Estimator::new(
                variant.ratio_metric(&precision.metric, experiment.unit)?,
                index,
                None,
            ));
        }
        let max_count = max_games.unwrap_or(USUAL_MAX_GAMES).min(max_count(experiment.unit));
        Ok(Self { precision: precision.clone(), max_count, estimators })
    }

    /// What it asks for, in words.
    pub(crate) fn aim(&self) -> String {
        format!("{} within {}", self.precision, self.max_count)
    }

    /// Plays the pilot and sets the experiment's number of games. Warns if that is not enough.
    pub(crate) fn choose_count(
        &self,
        experiment: &mut Experiment,
        harness: &Harness<'_>,
        remarks: &mut Remarks,
    ) -> Result<()> {
        let seeds = seeds::another(&experiment.seeds, PILOT_SAMPLE, PILOT_UNITS);
        let mut estimators = self.estimators.clone();
        measure(&Lineup { seeds: &seeds, ..experiment.lineup() }, harness, &mut estimators)?;

        let needs = |estimator: &Estimator| {
            let estimate = estimator.estimate();
            let needed = SAFETY * PILOT_UNITS as f64 * self.precision.excess(estimate).powi(2);
            // A pilot of all zeros says nothing about how rare the other values are.
            if needed.is_nan() || estimate.value == 0.0 { f64::INFINITY } else { needed }
        };
        let (neediest, needed) = greatest(estimators.iter().map(needs));
        let count = round_up(needed.min(self.max_count as f64)).max(PILOT_UNITS).min(self.max_count);
        experiment.seeds = seeds::another(&experiment.seeds, 0, count);
        if needed > self.max_count as f64 {
            let (metric, variant) = (&self.precision.metric, &experiment.variants[neediest].label);
            let units = experiment.unit.plural();
            let why = if needed.is_finite() {
                format!(
                    "that precision on `{metric}` needs about {} {units} for `{variant}`",
                    round_up(needed.min(1e15))
                )
            } else {
                format!("the pilot saw no `{metric}` above zero in `{variant}`")
            };
            let out_of_reach = Diagnostic::new(format!("{why}, so the maximum of {count} {units} is played"));
            remarks.warn(out_of_reach.help("--max-games raises it"));
        }
        Ok(())
    }

    /// A note if the `count` games themselves, as a copy of its estimators saw them, missed the width.
    pub(crate) fn miss(
        &self,
        experiment: &Experiment,
        count: u64,
        estimators: &[Estimator],
    ) -> Option<Diagnostic> {
        let excesses = estimators.iter().map(|estimator| self.precision.excess(estimator.estimate()));
        let (widest, excess) = greatest(excesses.map(|excess| if excess.is_finite() { excess } else { 0.0 }));
        if excess <= 1.0 {
            return None;
        }
        let metric = &self.precision.metric;
        let variant = &experiment.variants[widest].label;
        let reached = self.precision.width(excess);
        let asked = self.precision.width(1.0);
        let enough = round_up(SAFETY * count as f64 * excess.powi(2));
        let missed =
            format!("the precision was missed: `{metric}` in `{variant}` is within ±{reached}, not ±{asked}");
        Some(
            Diagnostic::new(missed)
                .help(format!("about {enough} {} would meet it", experiment.unit.plural())),
        )
    }
}

/// The index and value of the greatest; of equals, the last.
fn greatest(values: impl Iterator<Item = f64>) -> (usize, f64) {
    values.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0))
}
