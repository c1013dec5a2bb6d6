//! The keys that a search may change, and the values that each may take.

use bottomwell_balance::{Balance, allowed_at};
use bottomwell_document::{
    Allowed, Assignment, Leaf, Node, Origin, Part, Result, Value, bail, fold, leaves, value_at,
};
use bottomwell_results::decimal;
use bottomwell_stack::{Layer, Patch, Stack, Tier};
use serde_json::Value as Json;

use crate::{
    design::{Vary, idle_limit, is_design_key, is_limit, other_settings, value_label},
    plan::{Opening, Plan, TuneEntry},
    play::Variant,
    search::proposal::check_changeable,
};

/// A range of the search's own choosing reaches this many times below today's value, and as many above.
const WIDEST_FACTOR: f64 = 16.0;
/// A number that is 0 today may rise to this, unless it is a chance.
const MOST_FROM_NOTHING: f64 = 50.0;
const CERTAIN_BP: f64 = 10_000.0;

pub(super) struct Choice {
    pub(super) label: String,
    /// None for today's value.
    pub(super) change: Option<Assignment>,
    /// Where it lies on its key's scale. A step of 1 about doubles a number, and leads from one setting to the next.
    pub(super) place: f64,
}

pub(super) struct Key {
    pub(super) name: String,
    /// In order of their places.
    pub(super) choices: Vec<Choice>,
    pub(super) today: usize,
    pub(super) is_number: bool,
    /// Whether its values are of the search's own choosing.
    pub(super) is_auto: bool,
}

impl Key {
    /// All that a plan opens. `today` is its design, and `variant` is one that it plays.
    pub(super) fn all_of(plan: &Plan, today: &Stack, variant: &Variant) -> Result<Vec<Self>> {
        let balance = today.resolve()?;
        let variant =
            variant.altered(balance.clone(), Default::default()).unwrap_or_else(|_| variant.clone());
        let data = balance.data();
        let leaves = leaves(&data);
        let mut keys = Vec::new();
        for opening in TuneEntry::openings(&plan.tunable, &leaves, is_design_key(&variant))? {
            match opening {
                Opening::Given(range) => {
                    check_changeable(plan, &range.key, "tuned")
                        .map_err(|error| error.at(&range.values[0].1.value.at))?;
                    keys.push(Self::of_range(&range, today, &balance, &leaves)?);
                }
                Opening::Auto(leaf, None) => {
                    let is_changeable = check_changeable(plan, &leaf.key, "tuned").is_ok();
                    keys.extend(Self::of_leaf(leaf, &data, &variant)?.filter(|_| is_changeable));
                }
                Opening::Auto(leaf, Some(entry)) => {
                    check_changeable(plan, &leaf.key, "tuned").map_err(|error| error.at(&entry.value.at))?;
                    let Some(key) = Self::of_leaf(leaf, &data, &variant)? else {
                        bail!(
                            at = entry.value.at,
                            "`{}` is neither a number nor a switch, so no values can be chosen for it",
                            leaf.key,
                            help = "give a list of the values to try"
                        );
                    };
                    keys.push(key);
                }
            }
        }
        Ok(keys)
    }

    /// One with the values of a range that differ from today's.
    fn of_range(range: &Vary, stack: &Stack, today: &Balance, leaves: &[Leaf<'_>]) -> Result<Self> {
        let leaf = leaves.iter().find(|leaf| fold(&leaf.key) == fold(&range.key));
        let todays_label = leaf.map_or("as it is".into(), |leaf| value_label(leaf.value));
        let (mut others, mut refusals) = (Vec::new(), Vec::new());
        for (nth, (label, change)) in range.values.iter().enumerate() {
            // Once one value is known to be legal, a number need not be tried to be told from today's.
            let is_todays = match number(&todays_label).zip(number(label)) {
                Some((today, number)) if refusals.len() < nth => today == number,
                _ => {
                    let changed = stack.with([Layer::patch(Tier::Proposal, Patch(vec![change.clone()]))]);
                    changed
                        .resolve()
                        .map_err(|error| refusals.push(error))
                        .is_ok_and(|balance| balance == *today)
                }
            };
            if !is_todays {
                others.push((label.clone(), change.clone()));
            }
        }
        // A value may only be legal together with another key's change, but one must be legal alone.
        if refusals.len() == range.values.len() {
            return Err(refusals.swap_remove(0));
        }
        Ok(Self::new(&range.key, todays_label, others, false))
    }

    /// One with values of the search's own choosing. None if it is neither a number nor a switch.
    fn of_leaf(leaf: &Leaf<'_>, data: &Json, variant: &Variant) -> Result<Option<Self>> {
        let mut labels: Vec<_> = match allowed_at(data, &leaf.path) {
            Allowed::Between(least, most) => {
                let (above, below) = neighbours(leaf, data);
                let mut numbers = numbers_around(leaf, most, variant);
                numbers.retain(|&it| {
                    (least..=most).contains(&it) && above < it && it < below && *leaf.value != it
                });
                numbers.into_iter().map(decimal).collect()
            }
            _ => other_settings(data, leaf, variant).iter().map(value_label).collect(),
        };
        labels.dedup();
        let with_change = |label: String| {
            let value = Node { value: Value::Bare(label.clone()), at: Origin::flag("tune", &leaf.key) };
            Ok((label, Assignment::new(&leaf.key, value)?))
        };
        let others: Vec<_> = labels.into_iter().map(with_change).collect::<Result<_>>()?;
        Ok((!others.is_empty()).then(|| Self::new(&leaf.key, value_label(leaf.value), others, true)))
    }

    fn new(name: &str, today: String, others: Vec<(String, Assignment)>, is_auto: bool) -> Self {
        let others = others.into_iter().map(|(label, change)| (label, Some(change)));
        let choice = |(nth, (label, change))| Choice { label, change, place: f64::from(nth) };
        let mut choices: Vec<_> =
            (0u32..).zip([(today, None)].into_iter().chain(others)).map(choice).collect();
        let numbers: Option<Vec<_>> = choices.iter().map(|choice| number(&choice.label)).collect();
        let is_number = numbers.is_some();
        if let Some(numbers) = numbers {
            choices.iter_mut().zip(places(name, numbers)).for_each(|(choice, place)| choice.place = place);
            choices.sort_by(|a, b| a.place.total_cmp(&b.place));
        }
        let today = choices.iter().position(|choice| choice.change.is_none()).unwrap_or(0);
        Self { name: name.into(), choices, today, is_number, is_auto }
    }

    /// The number that one of its choices is, or else 0.
    pub(super) fn number(&self, choice: usize) -> f64 {
        number(&self.choices[choice].label).unwrap_or_default()
    }

    /// The choice that is nearest to a place.
    pub(super) fn nearest(&self, place: f64) -> usize {
        let above = self.choices.partition_point(|choice| choice.place < place).min(self.choices.len() - 1);
        let below = above.saturating_sub(1);
        if place - self.choices[below].place < self.choices[above].place - place { below } else { above }
    }

    /// How big a change one of its choices is. Any change counts 1, doubling 1.5, and a factor of eight 4.
    pub(super) fn size_of(&self, choice: usize) -> f64 {
        let steps = (self.choices[choice].place - self.choices[self.today].place).abs();
        match (choice == self.today, self.is_number) {
            (true, _) => 0.0,
            (false, true) => 1.0 + steps * (1.0 + steps) / 4.0,
            (false, false) => 1.5,
        }
    }
}

fn number(label: &str) -> Option<f64> {
    label.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The places of a key's numbers, of which today's is the first. The scale is a logarithm, but for near 0.
fn places(key: &str, mut numbers: Vec<f64>) -> Vec<f64> {
    if is_limit(key) {
        let beyond_all = 1.25 * numbers.iter().copied().fold(1.0, f64::max);
        numbers.iter_mut().filter(|number| **number == 0.0).for_each(|off| *off = beyond_all);
    }
    let smallest = numbers.iter().map(|number| number.abs()).filter(|size| *size > 0.0).reduce(f64::min);
    let near_nothing = smallest.unwrap_or(1.0).max(numbers[0].abs() / 4.0);
    numbers.iter().map(|number| (number / near_nothing).asinh() / std::f64::consts::LN_2).collect()
}

/// If a value says how deep a wall, a band or a biome lies: the depths of those next above and below, which it may not pass.
fn neighbours(leaf: &Leaf<'_>, data: &Json) -> (f64, f64) {
    let mut depths = Vec::new();
    if let [list @ .., Part::Item { .. }, Part::Key(name)] = &leaf.path[..]
        && ["depth", "from_row"].contains(&name.as_str())
    {
        let entries = value_at(data, list).and_then(Json::as_array).into_iter().flatten();
        depths.extend(entries.filter_map(|entry| entry[name].as_f64()));
    }
    let own = leaf.value.as_f64().unwrap_or_default();
    let above = depths.iter().copied().filter(|depth| *depth < own).fold(f64::NEG_INFINITY, f64::max);
    (above, depths.into_iter().filter(|depth| *depth > own).fold(f64::INFINITY, f64::min))
}

/// The round numbers that are worth trying for a value which may be at `most` so great.
fn numbers_around(leaf: &Leaf<'_>, most: f64, variant: &Variant) -> Vec<f64> {
    let today = leaf.value.as_f64().unwrap_or_default();
    let (from, to) = match idle_limit(leaf, variant) {
        Some(idle) => (idle / 4.0, idle),
        None if today != 0.0 => (today.abs() / WIDEST_FACTOR, today.abs() * WIDEST_FACTOR),
        None if most == CERTAIN_BP => (CERTAIN_BP / 20.0, CERTAIN_BP),
        None => (1.0, MOST_FROM_NOTHING),
    };
    // A skill that costs nothing, or does nothing, is another kind of thing than a cheap or a weak one.
    let may_be_nothing = leaf.path.first().is_none_or(|part| part.name() != "skills");
    let sizes = round_numbers(from, to).filter(|size| leaf.value.is_f64() || size.fract() == 0.0);
    may_be_nothing.then_some(0.0).into_iter().chain(sizes.map(|size| size.copysign(today))).collect()
}

/// Numbers of two digits, each at most about a tenth above the one before, such as 19, 20, 22, 24, 25 and 40, 45, 50.
fn round_numbers(from: f64, to: f64) -> impl Iterator<Item = f64> {
    let digits =
        (10..100).filter(|digits| digits % 5 == 0 || *digits < 20 || *digits < 40 && digits % 2 == 0);
    let powers = from.log10().floor() as i32 - 1..to.log10().ceil() as i32;
    let all = powers
        .flat_map(move |power| digits.clone().filter_map(move |digits| number(&format!("{digits}e{power}"))));
    all.filter(move |number| (from..=to).contains(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_numbers_lie_closer_where_their_digits_are_low() {
        let numbers: Vec<_> = round_numbers(180.0, 500.0).collect();
        assert_eq!(
            numbers,
            [180, 190, 200, 220, 240, 250, 260, 280, 300, 320, 340, 350, 360, 380, 400, 450, 500]
                .map(f64::from)
        );
    }

    #[test]
    fn a_limit_that_is_off_lies_beyond_its_greatest_value_and_other_zeros_below_the_least() {
        let [limit, pay] = ["timing.piece_limit", "money.ore"].map(|key| places(key, vec![0.0, 40.0, 80.0]));
        assert!(limit[1] < limit[2] && limit[2] < limit[0]);
        assert!(pay[0] < pay[1] && pay[1] < pay[2]);
    }
}
