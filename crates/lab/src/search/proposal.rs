//! Values that a search proposes: as a plan to play, as a balance file, and as flags.

use bottomwell_balance::{ADDED_NAMES, BY_ID};
use bottomwell_document::{Assignment, Value};
use bottomwell_results::rows::KeyChange;

use crate::design::{BuiltIn, Plan, Spec, label};

/// How a value will be given to the command that repeats a search's result. It is tried in just that
/// place among the layers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// In the file, as the last `--balance`.
    File,
    /// By `--set`, since the file would not do.
    Flag,
}

impl Route {
    /// For a key that may be given these values.
    pub(super) fn of(changes: &[&Assignment], plan: &Plan, built_in: &BuiltIn) -> Self {
        if file_would_do(plan, built_in, changes) { Self::File } else { Self::Flag }
    }

    fn lay(self, change: &Assignment, spec: &mut Spec) {
        match self {
            Self::File => spec.data.tuned.push(change.clone()),
            Self::Flag => spec.data.sets.push(change.clone()),
        }
    }
}

/// Whether an experiment's `set` or `vary` gives a key its value.
pub(super) fn fixes(spec: &Spec, change: &Assignment) -> bool {
    let varied = spec.vary.iter().map(|vary| &vary.values[0].1);
    let key = change.identity(&BY_ID);
    spec.plan_sets
        .iter()
        .chain(&spec.data.sets)
        .chain(varied)
        .any(|set| key.starts_with(&set.identity(&BY_ID)))
}

fn file_would_do(plan: &Plan, built_in: &BuiltIn, changes: &[&Assignment]) -> bool {
    // Any --balance turns `./balance` off, and naming that would lay it on the other experiments too.
    let uses_local = |spec: &Spec| spec.data.local.is_some();
    if plan.specs.iter().any(uses_local) && !plan.specs.iter().all(uses_local) {
        return false;
    }
    let balances = |spec: &Spec| {
        let (experiment, _) = spec.resolve(built_in).ok()?;
        Some(experiment.variants.into_iter().map(|variant| variant.balance).collect::<Vec<_>>())
    };
    let is_covered = |spec: &Spec, change: &Assignment| {
        let by = |route: Route| {
            let mut spec = spec.clone();
            route.lay(change, &mut spec);
            balances(&spec)
        };
        let lies_over_files =
            spec.data.has_presets() || spec.designs.iter().any(|design| design.path.is_some());
        lies_over_files
            && !fixes(spec, change)
            // A file cannot edit what only a later layer adds.
            && by(Route::File).is_none_or(|as_file| Some(as_file) == balances(spec))
            && by(Route::Flag).is_some_and(|as_flag| Some(as_flag) != balances(spec))
    };
    let ends = || changes.first().into_iter().chain(changes.last());
    !plan.specs.iter().any(|spec| ends().any(|change| is_covered(spec, change)))
}

/// One key's new value.
pub(super) struct Edit {
    pub(super) assignment: Assignment,
    pub(super) old: String,
    pub(super) route: Route,
}

pub(super) fn edited(plan: &Plan, edits: &[Edit]) -> Plan {
    let mut plan = plan.clone();
    for spec in &mut plan.specs {
        for edit in edits {
            edit.route.lay(&edit.assignment, spec);
        }
    }
    plan
}

/// What a search proposes.
pub struct Proposal {
    /// The plan with the new values, which it lists as its changes.
    pub plan: Plan,
    /// The values as a balance file.
    pub toml: String,
    /// The `KEY=VALUE`s that a command needs by `--set`, as the file would not do.
    pub sets: Vec<String>,
    /// Whether a command needs the file for any of them.
    pub needs_file: bool,
}

impl Proposal {
    /// `heading` is the first line of its file.
    pub(super) fn new(plan: &Plan, edits: &[Edit], heading: &str) -> Self {
        let as_flag = |edit: &Edit| {
            let (key, value) = edit.assignment.to_toml();
            format!("{key}={value}")
        };
        let sets: Vec<_> = edits.iter().filter(|edit| edit.route == Route::Flag).map(as_flag).collect();
        let change = |Edit { assignment, old, .. }: &Edit| KeyChange {
            key: assignment.key.clone(),
            old: old.clone(),
            new: label(&assignment.value),
        };
        let mut plan = edited(plan, edits);
        plan.changes = edits.iter().map(change).collect();
        let mut toml = format!("# {heading}\n");
        if !sets.is_empty() {
            toml += "# As --balance this file is not enough, since other data lies over it: use the command that was printed.\n";
        }
        toml += &Self::balance_file(edits.iter().map(|edit| &edit.assignment));
        Self { plan, toml, needs_file: sets.len() < edits.len(), sets }
    }

    /// Some values, one a line, that mean as a file what they would as flags.
    pub fn balance_file<'a>(values: impl Iterator<Item = &'a Assignment> + Clone) -> String {
        let mut text = String::new();
        for value in values.clone().filter(|it| !matches!(it.value.value, Value::Null)) {
            let (key, value) = value.to_toml();
            text += &format!("{key} = {value}\n");
        }
        // Without this, a file's player of such a name would be a new one.
        let is_changed = |name: &&str| {
            values.clone().any(|it| it.identity(&BY_ID).starts_with(&["players".into(), (*name).into()]))
        };
        for name in ADDED_NAMES.into_iter().filter(is_changed) {
            text += &format!("players.{name}.like = \"{name}\"\n");
        }
        text
    }
}
