//! The values that one key may take, in order, around today's.

use bottomwell_balance::Balance;
use bottomwell_document::{Assignment, Result, fold, leaves};
use bottomwell_stack::{Layer, Patch, Stack, Tier};

use crate::{design::Vary, plan::Plan, search::proposal::check_changeable};

pub(super) struct Choice {
    pub(super) label: String,
    /// None for today's value.
    pub(super) change: Option<Assignment>,
    /// How big a change it is: a share of the key's range, or 1 for a value that is not a number.
    pub(super) distance: f64,
}

pub(super) struct TunableKey {
    pub(super) key: String,
    pub(super) choices: Vec<Choice>,
    pub(super) today: usize,
}

impl TunableKey {
    pub(super) fn new(range: &Vary, plan: &Plan, stack: &Stack) -> Result<Self> {
        let (_, any_change) = &range.values[0];
        check_changeable(plan, &range.key, "tuned").map_err(|error| error.at(&any_change.value.at))?;
        let mut choices = choices_of(range, stack)?;
        order_by_value(&mut choices);
        let today = choices.iter().position(|choice| choice.change.is_none()).unwrap_or(0);
        Ok(Self { key: range.key.clone(), choices, today })
    }
}

/// Today's value, and then each of the range's that differs from it.
fn choices_of(range: &Vary, stack: &Stack) -> Result<Vec<Choice>> {
    let today = stack.resolve()?;
    let mut choices = vec![Choice { label: value_in(&today, &range.key), change: None, distance: 0.0 }];
    let number = |label: &str| label.parse::<f64>().ok();
    let todays_number = number(&choices[0].label);
    let mut refusals = Vec::new();
    for (nth, (label, change)) in range.values.iter().enumerate() {
        // Once one value is known to be legal, a number need not be tried to be told from today's.
        let is_todays = match todays_number.zip(number(label)) {
            Some((today, number)) if refusals.len() < nth => today == number,
            _ => {
                let changed = stack.with([Layer::patch(Tier::Proposal, Patch(vec![change.clone()]))]);
                changed.resolve().map_err(|error| refusals.push(error)).is_ok_and(|balance| balance == today)
            }
        };
        if !is_todays {
            choices.push(Choice { label: label.clone(), change: Some(change.clone()), distance: 1.0 });
        }
    }
    // A value may only be legal together with another key's change, but one must be legal alone.
    if refusals.len() == range.values.len() {
        return Err(refusals.swap_remove(0));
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
