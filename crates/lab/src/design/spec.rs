//! An experiment as flags or a plan describe it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_results::{Length, Seeds};
use bottomwell_stack::{Layer, Patch, Stack, Tier};
use itertools::Itertools;

use super::{Axis, Keep, Precision, Study, Vary};
use crate::play::{NamedFactory, SampleUnit};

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
    pub(crate) study: Arc<dyn Study>,
    /// What it repeats.
    pub unit: SampleUnit,
    pub(crate) is_length_given: bool,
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
    pub settle: bool,
    pub robustness: bool,
    pub value_skills: bool,
    /// The players of `--outside`, and a caller's own.
    pub externals: Vec<NamedFactory>,
    /// Values on trial. They make a last axis, `edits`, and are laid as the last `--set`s would be.
    pub edits: Patch,
}

impl Spec {
    /// An experiment of some study, with every default.
    pub(crate) fn of_study(study: Arc<dyn Study>, stack: Stack) -> Self {
        let terms = study.terms();
        Self {
            name: String::new(),
            study,
            unit: terms.unit,
            is_length_given: false,
            seeds: Seeds::Sample { seed: 0, count: terms.count },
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
            settle: false,
            robustness: false,
            value_skills: false,
            externals: Vec::new(),
            edits: Patch::default(),
        }
    }

    /// Has it play careers of some length.
    #[must_use]
    pub fn lasting(self, length: Length) -> Self {
        Self { unit: SampleUnit::Career(length), is_length_given: true, ..self }
    }

    /// Has it repeat another unit than its study's own, as many times as is usual for that.
    #[must_use]
    pub fn repeating(self, unit: SampleUnit) -> Self {
        Self { unit, seeds: Seeds::Sample { seed: 0, count: super::Terms::of(unit).count }, ..self }
    }

    /// Whether each of its runs gets a row in `games.csv`, and may be kept as a replay.
    pub fn lists_games(&self) -> bool {
        self.study.terms().lists_games
    }

    /// Whether it plays careers, and lists their runs.
    pub fn lists_careers(&self) -> bool {
        self.lists_games() && self.unit.is_career()
    }

    /// The files and folders that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let of_designs = self.designs.iter().flat_map(|design| &design.layers).filter_map(Layer::path);
        self.stack.paths().chain(of_designs).chain(self.save.as_deref())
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
