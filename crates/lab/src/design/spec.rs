//! An experiment as flags or a plan describe it.

use std::{path::PathBuf, sync::Arc};

use bottomwell_balance::Layers;
use bottomwell_document::Assignment;
use bottomwell_results::{Kind, Seeds, rows::SkillLimits};

use super::{Data, Precision, Vary};
use crate::{
    measure::Keep,
    play::{NamedFactory, SampleUnit},
};

/// One named design on the axis of `--variant`.
#[derive(Clone, Debug)]
pub struct Design {
    /// Its name.
    pub name: String,
    /// A balance file or folder, laid over the rest.
    pub path: Option<PathBuf>,
    /// Values of its own.
    pub sets: Vec<Assignment>,
    /// Data that stands in place of the built-in data, under all the rest.
    pub foundation: Option<Arc<Layers>>,
}

impl Design {
    /// The data unchanged.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), path: None, sets: Vec::new(), foundation: None }
    }
}

/// An experiment, not yet checked. An empty list stands for the default.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each field is the flag of the same name")]
pub struct Spec {
    pub name: String,
    pub kind: Kind,
    pub seeds: Seeds,
    pub data: Data,
    /// A plan's `set`, which its variants' own values override.
    pub plan_sets: Vec<Assignment>,
    pub vary: Vec<Vary>,
    pub designs: Vec<Design>,
    pub players: Vec<String>,
    pub skills: Vec<String>,
    /// Each may be a list, which is split once the skills' ids are known.
    pub policies: Vec<String>,
    pub broken: Option<String>,
    pub save: Option<PathBuf>,
    pub baseline: Option<String>,
    pub keep_replays: Option<Keep>,
    pub precision: Option<Precision>,
    pub max_games: Option<u64>,
    pub value_skills: bool,
    /// The players of `--outside`, and a caller's own.
    pub externals: Vec<NamedFactory>,
    /// Values on trial. They make a last axis, `edits`, and are laid as the last `--set`s would be.
    pub edits: Vec<Assignment>,
}

impl Spec {
    /// The runs in a campaign, unless another number is given.
    pub const RUNS: u64 = 30;

    /// Valuing skills, with the usual limits and length of a career unless others are given.
    pub fn skills_kind(
        dead_below_percent: Option<f64>,
        runaway_below: Option<f64>,
        runs: Option<u64>,
    ) -> Kind {
        Kind::Skills {
            dead_below: dead_below_percent.map_or(SkillLimits::USUAL.dead_below, |percent| percent / 100.0),
            runaway_below: runaway_below.unwrap_or(SkillLimits::USUAL.runaway_below),
            runs: runs.or(Some(Self::RUNS)),
        }
    }

    /// An experiment of this kind with every default.
    pub fn new(kind: Kind) -> Self {
        Self {
            name: String::new(),
            seeds: Seeds::Sample { seed: 0, count: SampleUnit::of(&kind).usual_count() },
            kind,
            data: Data::default(),
            plan_sets: Vec::new(),
            vary: Vec::new(),
            designs: Vec::new(),
            players: Vec::new(),
            skills: Vec::new(),
            policies: Vec::new(),
            broken: None,
            save: None,
            baseline: None,
            keep_replays: None,
            precision: None,
            max_games: None,
            value_skills: false,
            externals: Vec::new(),
            edits: Vec::new(),
        }
    }

    /// The files and folders that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let designs = self.designs.iter().filter_map(|design| design.path.as_ref());
        self.data.paths().chain(designs).chain(&self.save)
    }

    /// The metrics that it names itself, rather than in a check.
    pub(crate) fn own_metrics(&self) -> impl Iterator<Item = &String> {
        let watched = if let Kind::Sensitivity { metric, .. } = &self.kind { Some(metric) } else { None };
        self.precision.iter().map(|precision| &precision.metric).chain(watched)
    }

    /// The number of values on the axis `edits`.
    pub(super) fn sides(&self) -> usize {
        if self.edits.is_empty() { 1 } else { 2 }
    }

    /// The number of its variants, which is known without resolving any.
    pub(crate) fn variant_count(&self) -> usize {
        let policies = self.policies.iter().map(|list| list.split(',').count()).sum();
        let fixed = [self.players.len(), self.skills.len(), policies, self.designs.len(), self.sides()];
        let sizes = self.vary.iter().map(|vary| vary.values.len()).chain(fixed);
        sizes.fold(1, |count: usize, size| count.saturating_mul(size.max(1)))
    }
}
