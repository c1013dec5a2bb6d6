//! What must hold.

use serde::{Deserialize, Serialize};

use crate::{AuditMeasure, Metric, NamedMetric, rows::Context};

/// How a check sets one variant against another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    /// This one over the other.
    Ratio,
    /// This one less the other.
    Difference,
}

impl Relation {
    /// What stands before the other variant's label in `checks.csv`.
    pub fn words(self) -> &'static str {
        match self {
            Self::Ratio => "relative to",
            Self::Difference => "minus",
        }
    }
}

/// What a value must lie within, ends included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The least.
    pub min: Option<f64>,
    /// The most.
    pub max: Option<f64>,
}

/// One check of one variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// Its name in the plan.
    pub name: String,
    /// The name of its plan's file, without the extension.
    #[serde(default)]
    pub plan: String,
    /// The index of its experiment.
    pub experiment: usize,
    /// The index of its variant there.
    pub variant: usize,
    /// What it measures.
    pub metric: NamedMetric,
    /// The variant that it is set against, and how.
    pub against: Option<(usize, Relation)>,
    /// What must hold.
    pub bounds: Bounds,
    /// Whether that must hold in each game rather than on average.
    pub every: bool,
    /// The context of `skills.csv` that it is about, if it names one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<Context>,
}

impl Check {
    /// Whether it passes by finding nothing wrong, which is the easier the less is played.
    pub fn passes_by_finding_nothing(&self) -> bool {
        self.every
            || matches!(self.metric.metric, Metric::Audit(AuditMeasure::Traps | AuditMeasure::DeadEnds))
    }

    /// Its variant, and then any that it is set against.
    pub fn variants(&self) -> impl Iterator<Item = usize> {
        [self.variant].into_iter().chain(self.against.map(|(other, _)| other))
    }
}
