//! The values that one key may take, in order, around today's.

use bottomwell_balance::{BY_ID, Balance};
use bottomwell_document::{Assignment, Result, fold, leaves};

use crate::design::{BuiltIn, Plan, Spec, Vary};

pub(super) struct Choice {
    pub(super) label: String,
    /// None for today's value.
    pub(super) change: Option<Assignment>,
    /// How big a change it is: a share of the key's range, or 1 for a value that is not a number.
    pub(super) distance: f64,
}

/// How a tuned value will be given to `run`. It is tried in just that place among the layers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// In `tuned.toml`, as the last `--balance`.
    File,
    /// By `--set`, since the file would not do.
    Flag,
}

impl Route {
    pub(super) fn lay(self, change: &Assignment, spec: &mut Spec) {
        match self {
            Self::File => spec.data.tuned.push(change.clone()),
            Self::Flag => spec.data.sets.push(change.clone()),
        }
    }
}

pub(super) struct Dial {
    pub(super) key: String,
    pub(super) choices: Vec<Choice>,
    pub(super) today: usize,
    pub(super) route: Route,
}

impl Dial {
    pub(super) fn new(range: &Vary, plan: &Plan, built_in: &BuiltIn) -> Result<Self> {
        let (_, any_change) = &range.values[0];
        if plan.specs.iter().all(|spec| fixes(spec, any_change)) {
            let fixed = format!("`{}` cannot be tuned while `set` or `vary` gives its value", range.key);
            let help = "to start from another value, put it in a --balance file";
            return Err(any_change.value.at.says(fixed).help(help).into());
        }
        let mut choices = choices_of(range, plan, built_in)?;
        order_by_value(&mut choices);
        let today = choices.iter().position(|choice| choice.change.is_none()).unwrap_or(0);
        let changes: Vec<_> = choices.iter().filter_map(|choice| choice.change.as_ref()).collect();
        let route = if file_would_do(plan, built_in, &changes) { Route::File } else { Route::Flag };
        Ok(Self { key: range.key.clone(), choices, today, route })
    }
}

/// Whether an experiment's `set` or `vary` gives a key its value.
fn fixes(spec: &Spec, change: &Assignment) -> bool {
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
            !spec.data.presets.is_empty() || spec.designs.iter().any(|design| design.path.is_some());
        lies_over_files
            && !fixes(spec, change)
            // A file cannot edit what only a later layer adds.
            && by(Route::File).is_none_or(|as_file| Some(as_file) == balances(spec))
            && by(Route::Flag).is_some_and(|as_flag| Some(as_flag) != balances(spec))
    };
    let ends = || changes.first().into_iter().chain(changes.last());
    !plan.specs.iter().any(|spec| ends().any(|change| is_covered(spec, change)))
}

/// Today's value, and then each of the range's that differs from it.
fn choices_of(range: &Vary, plan: &Plan, built_in: &BuiltIn) -> Result<Vec<Choice>> {
    let layers = plan.specs[0].data.layers(built_in, None)?;
    let today = layers.resolve()?;
    let mut choices = vec![Choice { label: value_in(&today, &range.key), change: None, distance: 0.0 }];
    let mut refusals = Vec::new();
    for (label, change) in &range.values {
        let mut changed = layers.clone();
        changed.assign(change);
        match changed.resolve() {
            Ok(balance) if balance == today => continue,
            Ok(_) => {}
            Err(error) => refusals.push(error),
        }
        choices.push(Choice { label: label.clone(), change: Some(change.clone()), distance: 1.0 });
    }
    // A value may only be legal together with another key's change, but one must be legal alone.
    if refusals.len() == range.values.len() {
        return Err(refusals.swap_remove(0).into());
    }
    Ok(choices)
}

fn value_in(balance: &Balance, key: &str) -> String {
    let data = balance.data();
    match leaves(&data).into_iter().find(|leaf| fold(&leaf.key) == fold(key)) {
        Some(leaf) => leaf.value.as_str().map_or(leaf.value.to_string(), String::from),
        None => "as it is".into(),
    }
}

/// If the values are all numbers: sorts them, and measures each from today's, which comes first.
fn order_by_value(choices: &mut [Choice]) {
    let number = |choice: &Choice| choice.label.parse::<f64>().ok();
    let Some(numbers) = choices.iter().map(number).collect::<Option<Vec<_>>>() else { return };
    let most = numbers.iter().copied().fold(f64::MIN, f64::max);
    let least = numbers.iter().copied().fold(f64::MAX, f64::min);
    for (choice, value) in choices.iter_mut().zip(&numbers) {
        choice.distance = (value - numbers[0]).abs() / (most - least).max(f64::MIN_POSITIVE);
    }
    choices.sort_by(|a, b| number(a).unwrap_or_default().total_cmp(&number(b).unwrap_or_default()));
}
