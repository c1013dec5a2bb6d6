//! Values that a search proposes: as a plan to play, and as a balance file.

use bottomwell_document::{Assignment, Result, Value, error};
use bottomwell_results::{Outcome, rows::KeyChange};
use bottomwell_stack::{Layer, NO_PRESET, Patch, Tier};

use crate::{design::Spec, plan::Plan, play::Harness};

/// How the line of a proposal's file begins that names the presets under which it was found.
const PRESET_LINE: &str = "# Found under the preset: ";

/// A search for balance values that has been checked, and is ready to run.
pub trait BalanceSearch {
    /// The name of its proposal's file in a result.
    const FILE: &str;
    /// The name of its own table in a result.
    const TABLE: &str;

    /// Whatever decides its games besides its plan. A search is resumed only if these are unchanged.
    fn settings(&self) -> Vec<String>;

    /// Searches.
    fn run(self, harness: &Harness<'_>) -> Result<Proposal>;
}

/// One key's new value, and its old one in words.
pub(super) struct Edit {
    pub(super) assignment: Assignment,
    pub(super) old: String,
}

/// Refuses a key to which no proposal could give a value, because a later layer gives it in every variant.
/// `changed` says what the search does to a key.
pub(super) fn check_changeable(plan: &Plan, key: &str, changed: &str) -> Result<()> {
    let mut hider = String::new();
    for stack in plan.specs.iter().flat_map(Spec::stacks) {
        match stack.giver(key) {
            Some(layer) if layer.tier > Tier::Proposal => hider.clone_from(&layer.name),
            _ => return Ok(()),
        }
    }
    Err(error!(
        "`{key}` cannot be {changed} while {hider} gives its value",
        help = "to start from another value, put it in a --balance file"
    ))
}

fn patch_of(edits: &[Edit]) -> Patch {
    Patch(edits.iter().map(|edit| edit.assignment.clone()).collect())
}

/// A plan with some edits, which lie where their file will when it is the last `--balance`.
pub(super) fn edited(plan: &Plan, edits: &[Edit]) -> Plan {
    let mut plan = plan.clone();
    for spec in &mut plan.specs {
        spec.stack.add(Layer::patch(Tier::Proposal, patch_of(edits)));
    }
    plan
}

/// What a search proposes.
pub struct Proposal {
    /// The plan with the new values, which it lists as its changes.
    pub plan: Plan,
    /// The values as a balance file.
    pub toml: String,
    /// Adds the search's own table to the result of the plan.
    pub complete: Box<dyn Fn(&mut Outcome)>,
}

impl Proposal {
    /// `heading` is the first line of its file.
    pub(super) fn new(plan: &Plan, edits: &[Edit], heading: &str) -> Self {
        let change = |Edit { assignment, old }: &Edit| KeyChange {
            key: assignment.key.clone(),
            old: old.clone(),
            new: assignment.value.label(),
        };
        let mut plan = edited(plan, edits);
        plan.changes = edits.iter().map(change).collect();

        let mut toml = format!("# {heading}\n");
        let mut presets: Vec<_> =
            plan.specs.iter().map(|spec| spec.stack.presets().last().unwrap_or(NO_PRESET)).collect();
        presets.sort_unstable();
        presets.dedup();
        if presets != [NO_PRESET] {
            toml.extend(presets.iter().map(|name| format!("{PRESET_LINE}{name}\n")));
        }
        let mut values = patch_of(edits);
        values.0.retain(|it| !matches!(it.value.value, Value::Null));
        toml += &values.to_toml();
        Self { plan, toml, complete: Box::new(|_| ()) }
    }

    /// The presets under which the proposal in a file was found: the last of each experiment.
    pub fn presets_in(file: &str) -> Vec<String> {
        file.lines()
            .filter_map(|line| line.strip_prefix(PRESET_LINE))
            .map(|name| name.trim().into())
            .collect()
    }
}
