//! What a kind of study must provide. Each kind is a folder of `studies`, and no other code asks which kind it has.

use std::{fmt::Debug, sync::Arc};

use bottomwell_document::Result;
use bottomwell_results::{Check, Figures, Kind, Metric, NamedMetric, Question, Table, rows::Context};

use super::{Experiment, Remarks};
use crate::{
    measure::{CheckResult, Estimator},
    play::{Batch, Harness, Lineup, SampleUnit, Variant},
};

/// A kind of study, with its options.
pub(crate) trait Study: Debug + Send + Sync {
    /// How a result stores it.
    fn kind(&self) -> Kind;

    fn terms(&self) -> Terms;

    /// The tables that sum up an experiment.
    fn tables(&self, experiment: &Experiment) -> Vec<Table>;

    /// Refuses a metric that a variant does not have in it, when `unit`s are played.
    fn check_metric(&self, metric: &NamedMetric, variant: &Variant, unit: SampleUnit) -> Result<()> {
        variant.check_metric(metric, unit)
    }

    /// The same study without the work that none of these checks reads. None if it has no such work.
    fn narrowed_to(&self, _checks: &[Check]) -> Option<Arc<dyn Study>> {
        None
    }

    /// The figures that sum a variant up, from the chief one, each with its value.
    fn headlines(&self, _variant: &Variant, _figures: &Figures) -> Vec<(Metric, f64)> {
        Vec::new()
    }

    /// An analysis that has seen nothing yet, or why the experiment cannot have one.
    fn analysis<'a>(&'a self, request: Request<'a>) -> Result<Box<dyn Analysis + 'a>>;
}

/// What a study asks of the experiment that it is made in.
pub(crate) struct Terms {
    /// What is repeated, and how often, unless the user says otherwise.
    pub(crate) unit: SampleUnit,
    pub(crate) count: u64,
    /// What it answers when it stands alone.
    pub(crate) question: Question,
    /// Whether each run gets a row in `games.csv`, and may be kept as a replay.
    pub(crate) lists_games: bool,
    /// Whether variants are compared with a baseline, and not each with itself.
    pub(crate) has_baseline: bool,
    /// Whether `--precision` may choose its count.
    pub(crate) takes_precision: bool,
    /// Whether each member of a crowd is a variant of its own.
    pub(crate) splits_crowds: bool,
    /// Whether it gives the variants their skills itself.
    pub(crate) chooses_loadouts: bool,
    /// Whether its careers value their skills, even if nobody asks for that.
    pub(crate) values_skills: bool,
    /// The contexts in which it can value a skill.
    pub(crate) contexts: &'static [Context],
    /// Whether it is a quick look beside the other experiments. Flags do not resize it, and sketches leave it out.
    pub(crate) is_aside: bool,
    /// About how many more games it plays for each variant when it finishes.
    pub(crate) games_to_finish: u64,
    /// The folder in which it keeps replays of its own, and whether a file's name there could be one.
    pub(crate) own_replays: Option<ReplayFolder>,
}

pub(crate) type ReplayFolder = (&'static str, fn(&str) -> bool);

impl Terms {
    /// Those of a study that repeats some unit, and asks nothing special.
    pub(crate) fn of(unit: SampleUnit) -> Self {
        Self {
            unit,
            count: match unit {
                SampleUnit::Game => 1000,
                SampleUnit::Career(_) => 200,
                SampleUnit::Row { .. } => 10_000,
            },
            question: Question::Measure,
            lists_games: false,
            has_baseline: true,
            takes_precision: true,
            splits_crowds: false,
            chooses_loadouts: false,
            values_skills: false,
            contexts: &[Context::Career],
            is_aside: false,
            games_to_finish: 0,
            own_replays: None,
        }
    }
}

/// How much is wanted of an analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    Whole,
    /// Whatever takes no more games to finish.
    Sketch,
    /// Only what the checks read.
    Checks(Scrutiny),
}

/// How closely some checks are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Scrutiny {
    /// Enough to see a large effect.
    Glance,
    /// Enough to steer a search by.
    Look,
    /// As a run of the plan reads them.
    Whole,
}

/// What an analysis is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) experiment: &'a Experiment,
    pub(crate) checks: &'a [Check],
    pub(crate) detail: Detail,
}

impl Request<'_> {
    /// The experiment's own variants, if checks or a precision watch them. An analysis that plays others puts these first.
    pub(crate) fn own_variants(&self) -> Vec<Variant> {
        let is_watched = !self.checks.is_empty() || self.experiment.has_precision;
        if is_watched { self.experiment.variants.clone() } else { Vec::new() }
    }
}

/// One experiment, as its runs come in.
pub(crate) trait Analysis: Send + Sync {
    /// What is played for it.
    fn variants(&self) -> &[Variant];

    fn add(&mut self, lineup: &Lineup<'_>, batch: &Batch);

    /// The figures of each of the experiment's own variants so far.
    fn figures(&self) -> Vec<Figures>;

    /// What it comes to, once it has seen every unit. It may play more games for that, and remark on what they show.
    fn finish(&self, _harness: &Harness<'_>, _remarks: &mut Remarks) -> Result<Vec<Figures>> {
        Ok(self.figures())
    }

    /// The estimator for a check that needs other variants than the experiment's own.
    fn estimator(&self, _check: &Check) -> Result<Option<Estimator>> {
        Ok(None)
    }

    /// What a check comes to that no estimator can follow, given the conclusions about its variant.
    fn reading(&self, _check: &Check, _figures: &Figures) -> Option<CheckResult> {
        None
    }
}
