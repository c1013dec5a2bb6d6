//! An experiment as flags or a plan describe it.

use std::path::{Path, PathBuf};

use bottomwell_results::{Kind, Length, Seeds, rows::SkillLimits};
use bottomwell_stack::{Layer, Patch, Stack, Tier};

use itertools::Itertools;

use super::{Axis, Precision, Vary};
use crate::{
    measure::Keep,
    play::{NamedFactory, SampleUnit, seeds},
};

/// One value of an axis that changes the data.
#[derive(Clone, Debug)]
pub struct Design {
    /// What tables call it.
    pub name: String,
    /// What it adds to the experiment's stack.
    pub layers: Vec<Layer>,
}

impl Design {
    /// A design of `--variant`: a balance file or folder if it has one, and some values of its own.
    pub fn of_variant(name: &str, path: Option<&Path>, values: Patch) -> Self {
        let file = path.map(|path| Layer::files(Tier::VariantFile, path));
        Self {
            name: name.into(),
            layers: file.into_iter().chain([Layer::patch(Tier::VariantSet, values)]).collect(),
        }
    }
}

/// An experiment, not yet checked. An empty list stands for the default.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each field is the flag of the same name")]
pub struct Spec {
    pub name: String,
    pub kind: Kind,
    pub seeds: Seeds,
    /// The data that all its variants start from.
    pub stack: Stack,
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
    pub edits: Patch,
}

impl Spec {
    /// The careers of an audit, unless another number is given, and those of a quick one.
    const AUDITED_CAREERS: u64 = 60;
    const QUICKLY_AUDITED_CAREERS: u64 = 3;

    /// Valuing skills, with the usual limits and length of a career unless others are given.
    pub fn skills_kind(
        dead_below_percent: Option<f64>,
        runaway_below: Option<f64>,
        runs: Option<u64>,
    ) -> Kind {
        Kind::Skills {
            dead_below: dead_below_percent.map_or(SkillLimits::USUAL.dead_below, |percent| percent / 100.0),
            runaway_below: runaway_below.unwrap_or(SkillLimits::USUAL.runaway_below),
            runs: runs.or(Some(Length::USUAL.count())),
        }
    }

    /// An audit of careers of the usual length. Its goal is `earned`, unless it is the id of a milestone.
    pub fn audit_kind(goal: Option<&str>, quick: bool) -> Kind {
        let goal = goal.map(str::trim).filter(|goal| *goal != "earned").map(String::from);
        Kind::Audit { length: None, quick, goal }
    }

    /// An experiment of this kind with every default.
    pub fn new(kind: Kind, stack: Stack) -> Self {
        let count = match kind {
            Kind::Audit { quick: true, .. } => Self::QUICKLY_AUDITED_CAREERS,
            Kind::Audit { .. } => Self::AUDITED_CAREERS,
            _ => SampleUnit::of(&kind).usual_count(),
        };
        Self {
            name: String::new(),
            seeds: Seeds::Sample { seed: 0, count },
            kind,
            stack,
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
            edits: Patch::default(),
        }
    }

    /// A quick audit of the same designs, players and sample.
    pub(super) fn quick_audit(&self) -> Self {
        let fresh = Self::new(Self::audit_kind(None, true), self.stack.clone());
        // The loadouts of single games are no start for a career.
        let start = if self.kind.career_length().is_some() { self } else { &fresh };
        Self {
            name: "audit".into(),
            seeds: seeds::another(&self.seeds, 0, fresh.seeds.count()),
            vary: self.vary.clone(),
            designs: self.designs.clone(),
            players: self.who_plays(),
            externals: self.externals.clone(),
            skills: start.skills.clone(),
            broken: start.broken.clone(),
            save: start.save.clone(),
            ..fresh
        }
    }

    /// The files and folders that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let of_designs = self.designs.iter().flat_map(|design| &design.layers).filter_map(Layer::path);
        self.stack.paths().chain(of_designs).chain(self.save.as_deref())
    }

    /// Which data it uses, in words.
    pub fn sources(&self) -> Vec<String> {
        let side = |design: &Design| {
            let is_a_side = design.layers.first()?.tier == Tier::Side;
            is_a_side.then(|| {
                format!("{} ({})", design.layers.iter().map(|it| &it.name).join(" and "), design.name)
            })
        };
        let sides: Vec<_> = self.designs.iter().filter_map(side).collect();
        let mut sources = self.stack.describe();
        if !sides.is_empty() {
            sources.insert(1, sides.join(" or "));
        }
        sources
    }

    /// The axes that change its data, each with its values.
    pub(super) fn data_axes(&self) -> Vec<(Axis, Vec<Design>)> {
        let mut axes: Vec<_> =
            self.vary.iter().map(|vary| (Axis::Key(vary.key.clone()), vary.designs())).collect();
        if !self.designs.is_empty() {
            axes.push((Axis::Design, self.designs.clone()));
        }
        if !self.edits.is_empty() {
            let saved = Design { name: "saved".into(), layers: Vec::new() };
            let edited =
                Design { name: "edited".into(), layers: vec![Layer::patch(Tier::Set, self.edits.clone())] };
            axes.push((Axis::Edits, vec![saved, edited]));
        }
        axes
    }

    /// One stack for each combination of the values of the axes that change its data. The last axis
    /// changes fastest.
    pub fn stacks(&self) -> impl Iterator<Item = Stack> {
        let combinations = self.data_axes().into_iter().map(|(_, designs)| designs).multi_cartesian_product();
        combinations.map(|designs| self.stack.with(designs.into_iter().flat_map(|design| design.layers)))
    }

    /// The metrics that it names itself, rather than in a check.
    pub(crate) fn own_metrics(&self) -> impl Iterator<Item = &String> {
        let watched = if let Kind::Sensitivity { metric, .. } = &self.kind { Some(metric) } else { None };
        self.precision.iter().map(|precision| &precision.metric).chain(watched)
    }

    /// The number of values on the axis `edits`.
    fn sides(&self) -> usize {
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
