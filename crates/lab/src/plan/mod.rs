//! Plans: experiments that a designer keeps in git, with what must hold.

mod bounds;
mod checks;
mod comparison;
mod experiments;
mod file;
mod players;
mod tune_entry;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_balance::{BY_ID, MAX_FILE_BYTES};
use bottomwell_document::{Assignment, Error, Node, Result, Shape, Source, bail, file_schema, join_key};
use bottomwell_results::{Check, Question, file_name, rows::KeyChange};
use bottomwell_stack::Stack;

pub use comparison::{key_changes, preset_changes, sides_in_words};
pub(crate) use tune_entry::{Opening, TuneEntry};

use self::{
    checks::PlannedCheck,
    experiments::{SECTIONS, check_name},
    file::File,
};
use crate::{
    design::{Experiment, Remarks, Spec},
    studies::add_quick_audit,
};

const VERSION: u32 = 1;
const MAX_EXPERIMENTS: usize = 100;
const MAX_CHECKS: usize = 10_000;

/// A plan, read but not yet resolved.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// A heading for the report.
    pub title: String,
    /// Its experiments.
    pub specs: Vec<Spec>,
    checks: Vec<PlannedCheck>,
    pub(crate) tunable: Vec<TuneEntry>,
    /// What its result is to say was changed.
    pub changes: Vec<KeyChange>,
    /// What its result is to answer.
    pub question: Question,
    /// What is to be said of how it was changed since it was read.
    pub(crate) remarks: Remarks,
    /// If it compares two sides: the layers of each, in words.
    sides: Option<String>,
    /// The files that it was read from.
    files: Vec<PathBuf>,
}

impl Plan {
    /// A plan of one experiment and no checks.
    pub fn of(title: &str, spec: Spec) -> Self {
        Self {
            title: title.into(),
            question: spec.study.terms().question,
            specs: vec![spec],
            ..Self::default()
        }
    }

    /// The JSON Schema of the format, as text.
    pub fn schema() -> String {
        format!("{:#}", file_schema::<File>())
    }

    /// Reads a plan's file. Its data is laid over `base`.
    fn load(path: &Path, base: &Stack) -> Result<Self> {
        let plan =
            Self::parse(&Source::read(path, MAX_FILE_BYTES)?, path.parent().unwrap_or(Path::new("")), base)?;
        Ok(Self { files: vec![path.into()], ..plan })
    }

    /// Reads some files as one plan, whose data is laid over `base`.
    pub fn load_all(paths: &[PathBuf], base: &Stack) -> Result<Self> {
        let mut plan = Self::default();
        for path in paths {
            plan.append(Self::load(path, base)?, &path.file_stem().unwrap_or_default().to_string_lossy());
        }
        Ok(plan)
    }

    /// Reads a plan whose paths are relative to `folder`, and whose data is laid over `base`.
    pub fn parse(source: &Arc<Source>, folder: &Path, base: &Stack) -> Result<Self> {
        let node = Node::parse(source)?;
        node.check_version("plan", VERSION)?;
        let (file, node) = Shape::of::<File>().read::<File>(&node)?;
        let specs = read_specs(&file, &node, folder, base)?;
        if !(1..=MAX_EXPERIMENTS).contains(&specs.len()) || file.check.len() > MAX_CHECKS {
            let size =
                format!("a plan needs 1 to {MAX_EXPERIMENTS} experiments, and at most {MAX_CHECKS} checks");
            return Err(node
                .at
                .says(size)
                .help("an experiment is a [[sweep]], [[campaign]], [[skills]], [[audit]] or [[rows]]")
                .into());
        }

        let mut errors = Error::default();
        let mut checks = Vec::new();
        let name = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy();
        for (entry, node) in file.check.into_iter().zip(node.get("check").into_iter().flat_map(Node::items)) {
            checks.extend(errors.absorb(PlannedCheck::new(entry, node, &specs, &name)));
        }
        let tunable =
            keyed(&node, "tune")?.iter().filter_map(|range| errors.absorb(TuneEntry::new(range))).collect();
        let title = file.title.unwrap_or_else(|| source.name().into());
        errors.or(Self { title, specs, checks, tunable, ..Self::default() })
    }

    /// Adds another plan's experiments and checks. An experiment whose name is taken gets a prefix.
    fn append(&mut self, other: Self, prefix: &str) {
        for mut check in other.checks {
            check.experiment += self.specs.len();
            self.checks.push(check);
        }
        for mut spec in other.specs {
            while self.specs.iter().any(|taken| taken.name.to_lowercase() == spec.name.to_lowercase()) {
                spec.name = format!("{}-{}", file_name(prefix), spec.name);
            }
            self.specs.push(spec);
        }
        self.files.extend(other.files);
        self.tunable.extend(other.tunable);
        self.title =
            if self.title.is_empty() { other.title } else { format!("{}; {}", self.title, other.title) };
    }

    /// Whether it has any check.
    pub fn has_checks(&self) -> bool {
        !self.checks.is_empty()
    }

    /// Has every experiment play until its checks have a verdict, or else play its own count.
    pub fn set_settling(&mut self, settle: bool) {
        self.specs.iter_mut().for_each(|spec| spec.settle = settle);
    }

    /// Adds a quick audit, unless it has an audit already.
    pub fn look_for_exploits(&mut self) {
        add_quick_audit(&mut self.specs);
    }

    /// The files and folders that it and its experiments are read from.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path).chain(self.specs.iter().flat_map(Spec::inputs))
    }

    /// One check for each variant that each `where` matches.
    pub(crate) fn resolve_checks(&self, experiments: &[Experiment]) -> Result<Vec<Check>> {
        let mut checks = Vec::new();
        let mut errors = Error::default();
        for planned in &self.checks {
            checks.extend(
                errors
                    .absorb(planned.resolve(
                        &experiments[planned.experiment],
                        (self.question == Question::Comparison).then_some(comparison::OLD),
                    ))
                    .unwrap_or_default(),
            );
            if checks.len() > MAX_CHECKS {
                bail!(at = planned.node.at, "past the limit of {MAX_CHECKS} checks");
            }
        }
        errors.or(checks)
    }
}

/// The experiments, in the order in which their sections were written.
fn read_specs(file: &File, node: &Node, folder: &Path, base: &Stack) -> Result<Vec<Spec>> {
    let mut stack = base.clone();
    stack.add_paths(file.balance.iter().map(|path| folder.join(path)))?;
    stack.add_presets(&file.preset)?;
    let mut specs = Vec::new();
    let mut errors = Error::default();
    for list in node.entries() {
        let Some(section) = SECTIONS.iter().find(|section| section.key == list.key) else { continue };
        for (entry, node) in (section.entries)(file).iter().zip(list.node.items()).take(MAX_EXPERIMENTS + 1) {
            let Some(spec) = errors.absorb(entry.to_spec(section, node, &stack, folder, file)) else {
                continue;
            };
            if errors.absorb(check_name(&spec.name, &specs, &node.at)).is_some() {
                specs.push(spec);
            }
        }
    }
    errors.or(specs)
}

/// The entries of the table of dotted keys that a node has under `key`.
fn keyed(node: &Node, key: &str) -> Result<Vec<Assignment>> {
    let mut found = Vec::new();
    if let Some(table) = node.get(key) {
        find_assignments(table, "", &mut found)?;
    }
    let mut seen = HashSet::new();
    if let Some(twin) = found.iter().find(|it| !seen.insert(it.identity(&BY_ID))) {
        bail!(at = twin.value.at, "duplicate key `{}`", twin.key);
    }
    Ok(found)
}

/// Nested tables count as dots, unless they are one value.
fn find_assignments(table: &Node, prefix: &str, found: &mut Vec<Assignment>) -> Result<()> {
    for entry in table.entries() {
        let key = if prefix.is_empty() { entry.key.clone() } else { join_key(prefix, &entry.key) };
        if entry.node.entries().is_empty() || entry.node.find("type").is_some() {
            found.push(Assignment::new(&key, entry.node.clone())?);
        } else {
            find_assignments(&entry.node, &key, found)?;
        }
    }
    Ok(())
}
