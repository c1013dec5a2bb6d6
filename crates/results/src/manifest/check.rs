//! What must hold.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{AuditMeasure, Manifest, Metric, NamedMetric, rows::Context};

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
        use AuditMeasure::{DeadEnds, DeadSkills, Traps};
        self.every || matches!(self.metric.metric, Metric::Audit(Traps | DeadEnds | DeadSkills))
    }

    /// Its variant, and then any that it is set against.
    pub fn variants(&self) -> impl Iterator<Item = usize> {
        [self.variant].into_iter().chain(self.against.map(|(other, _)| other))
    }
}

impl Manifest {
    /// Each check's name, with whatever tells it from others of that name.
    pub fn check_names(&self) -> Vec<String> {
        let by_name = self.checks.iter().into_group_map_by(|check| &check.name);
        let name = |check: &Check| {
            let namesakes = &by_name[&check.name];
            let mut apart = Vec::new();
            if namesakes.iter().any(|other| other.metric != check.metric) {
                apart.push(check.metric.name.as_str());
            }
            if namesakes.iter().filter(|other| other.metric == check.metric).count() > 1 {
                apart.push(&self.experiments[check.experiment].variants[check.variant].label);
            }
            if apart.is_empty() {
                check.name.clone()
            } else {
                format!("{} [{}]", check.name, apart.join(" in "))
            }
        };
        self.checks.iter().map(name).collect()
    }
}
