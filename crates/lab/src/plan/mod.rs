//! Plans: experiments that a designer keeps in git, with what must hold.

mod checks;
mod experiments;
mod file;

use std::{collections::HashSet, path::Path, sync::Arc};

use bottomwell_document::{Assignment, Error, Node, Origin, Result, Shape, Source, join_key, schema_of};
use bottomwell_results::Check;

use self::{
    experiments::check_name,
    file::{CheckEntry, File},
};
use crate::{Experiment, Spec, Vary};

const VERSION: u32 = 1;
const MOST_EXPERIMENTS: usize = 100;
const MOST_CHECKS: usize = 10_000;

/// A plan, read but not yet resolved.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// A heading for the report.
    pub title: String,
    /// Its experiments.
    pub specs: Vec<Spec>,
    /// Each check, where it was written, and the index of its experiment.
    checks: Vec<(CheckEntry, Node, usize)>,
    pub(crate) tunable: Vec<Vary>,
}

/// The entries of a table of dotted keys. Nested tables count as dots, unless they are one value.
fn assignments(table: Option<&Node>, prefix: &str, found: &mut Vec<Assignment>) -> Result<()> {
    for entry in table.into_iter().flat_map(Node::entries) {
        let key = if prefix.is_empty() { entry.key.clone() } else { join_key(prefix, &entry.key) };
        if entry.node.entries().is_empty() || entry.node.find("type").is_some() {
            found.push(Assignment::new(&key, entry.node.clone())?);
        } else {
            assignments(Some(&entry.node), &key, found)?;
        }
    }
    Ok(())
}

fn keyed(node: &Node, key: &str) -> Result<Vec<Assignment>> {
    let mut found = Vec::new();
    assignments(node.get(key), "", &mut found)?;
    let mut seen = HashSet::new();
    match found.iter().find(|it| !seen.insert(it.identity(&bottomwell_balance::BY_ID))) {
        Some(twin) => Err(twin.value.at.says(format!("duplicate key `{}`", twin.key)).into()),
        None => Ok(found),
    }
}

fn locate(error: Error, at: &Origin) -> Error {
    let mut located = Error::default();
    error.diagnostics().iter().for_each(|it| located.push(it.clone().at(at)));
    located
}

impl Plan {
    /// A plan of one experiment and no checks.
    pub fn of(title: &str, spec: Spec) -> Self {
        Self { title: title.into(), specs: vec![spec], ..Self::default() }
    }

    /// The JSON Schema of the format, as text.
    pub fn schema() -> String {
        format!("{:#}", schema_of::<File>())
    }

    /// Reads a plan's file.
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(
            &Source::read(path, bottomwell_balance::MAX_FILE_BYTES)?,
            path.parent().unwrap_or(Path::new("")),
        )
    }

    /// Reads a plan whose paths are relative to `folder`.
    pub fn parse(source: &Arc<Source>, folder: &Path) -> Result<Self> {
        let node = Node::parse(source)?;
        node.check_version("plan", VERSION)?;
        let (file, node) = Shape::of::<File>().read::<File>(&node)?;
        let mut plan =
            Self { title: file.title.clone().unwrap_or_else(|| source.name().into()), ..Self::default() };
        let mut errors = Error::default();
        for section in node.entries() {
            let lists = [
                ("sweep", &file.sweep),
                ("campaign", &file.campaign),
                ("skills", &file.skills),
                ("rows", &file.rows),
            ];
            let entries =
                lists.into_iter().filter(|(kind, _)| *kind == section.key).flat_map(|(_, entries)| entries);
            for (entry, node) in entries.zip(section.node.items()).take(MOST_EXPERIMENTS + 1) {
                let spec = entry.to_spec(&section.key, node, &file, folder);
                let spec = spec.and_then(|spec| check_name(&spec.name, &plan.specs, &node.at).map(|()| spec));
                plan.specs.extend(errors.absorb(spec));
            }
        }
        errors.or(())?;
        if !(1..=MOST_EXPERIMENTS).contains(&plan.specs.len()) || file.check.len() > MOST_CHECKS {
            let help = "an experiment is a [[sweep]], [[campaign]], [[skills]] or [[rows]]";
            return Err(node
                .at
                .says(format!(
                    "a plan needs 1 to {MOST_EXPERIMENTS} experiments, and at most {MOST_CHECKS} checks"
                ))
                .help(help)
                .into());
        }
        let mut errors = Error::default();
        for (entry, node) in file.check.into_iter().zip(node.get("check").into_iter().flat_map(Node::items)) {
            let experiment = errors.absorb(entry.experiment(node, &plan.specs));
            plan.checks.extend(experiment.map(|experiment| (entry, node.clone(), experiment)));
        }
        plan.tunable =
            keyed(&node, "tune")?.iter().filter_map(|range| errors.absorb(Vary::new(range))).collect();
        errors.or(plan)
    }

    /// Adds another plan's experiments and checks. An experiment whose name is taken gets a prefix.
    pub fn append(&mut self, mut other: Self, prefix: &str) {
        self.checks.extend(
            other.checks.into_iter().map(|(entry, node, index)| (entry, node, index + self.specs.len())),
        );
        for spec in &mut other.specs {
            while self.specs.iter().any(|taken| taken.name.to_lowercase() == spec.name.to_lowercase()) {
                spec.name = format!("{}-{}", bottomwell_results::file_name(prefix), spec.name);
            }
            self.specs.push(spec.clone());
        }
        self.title =
            if self.title.is_empty() { other.title } else { format!("{}; {}", self.title, other.title) };
    }

    /// One check for each variant that each `where` matches.
    pub(crate) fn resolve_checks(&self, experiments: &[Experiment]) -> Result<Vec<Check>> {
        let (mut checks, mut errors) = (Vec::new(), Error::default());
        for (entry, node, index) in &self.checks {
            checks.extend(
                errors.absorb(entry.resolve(node, *index, &experiments[*index])).into_iter().flatten(),
            );
            if checks.len() > MOST_CHECKS {
                return Err(node.at.says(format!("past the limit of {MOST_CHECKS} checks")).into());
            }
        }
        errors.or(checks)
    }
}
