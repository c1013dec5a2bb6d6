//! The entries of a plan's `[tune]`, which may name many keys, and ranges around today's values.

use std::{cmp::Reverse, collections::HashSet};

use bottomwell_balance::BY_ID;
use bottomwell_core::SkillTree;
use bottomwell_document::{Assignment, Leaf, Result, Value, bail, identity_of, split_key};
use bottomwell_results::decimal;
use itertools::Itertools;

use crate::design::{Vary, round_number};

const MAX_KEYS: usize = 200;
/// A range around today's value is tried at about this many places, before they are rounded.
const PLACES: u32 = 200;

/// One entry of a plan's `[tune]`.
#[derive(Clone, Debug)]
pub(crate) struct TuneEntry {
    entry: Assignment,
    values: Values,
}

/// What an entry says of the values of its keys.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Values {
    /// They stay as they are.
    Keep,
    /// The search chooses a range.
    Auto,
    /// The ends of `xA..xB`.
    Factors(f64, f64),
    /// A list or a range.
    Given,
}

/// A key that a search may change.
pub(crate) enum Opening<'a> {
    /// To one of some values.
    Given(Vary),
    /// To values of its own choosing. An entry that names it outright comes with it.
    Auto(&'a Leaf<'a>, Option<&'a Assignment>),
}

impl TuneEntry {
    pub(super) fn new(entry: &Assignment) -> Result<Self> {
        let values = match entry.value.text().map(str::trim) {
            Some("keep") => Values::Keep,
            Some("auto") => Values::Auto,
            Some(text) if text.starts_with('x') && text.contains("..") => factors(text).ok_or_else(|| {
                let found = entry.value.at.says(format!("`{text}` is not a range around today's value"));
                found.help("write two rising factors, such as x0.5..x4")
            })?,
            _ => Vary::new(entry).map(|_| Values::Given)?,
        };
        Ok(Self { entry: entry.clone(), values })
    }

    fn is_pattern(&self) -> bool {
        self.entry.path.iter().any(|part| part == "*")
    }

    /// The keys that some entries open, among the `leaves` of today's data. A key belongs to the entry that names it most
    /// exactly, and among equals to one that keeps it. If no entry opens any, those are open that `is_open_unasked`.
    pub(crate) fn openings<'a>(
        all: &'a [Self],
        leaves: &'a [Leaf<'a>],
        is_open_unasked: impl Fn(&Leaf<'_>) -> bool,
    ) -> Result<Vec<Opening<'a>>> {
        let exactness =
            |it: &Self| (it.entry.path.iter().filter(|part| *part != "*").count(), it.values == Values::Keep);
        let mut taken = HashSet::new();
        let mut openings = Vec::new();
        for (position, tunable) in all.iter().enumerate().sorted_by_key(|(_, it)| Reverse(exactness(it))) {
            if !tunable.is_pattern() && tunable.values == Values::Given {
                taken.insert(tunable.entry.identity(&BY_ID));
                openings.push((position, Opening::Given(Vary::new(&tunable.entry)?)));
                continue;
            }
            for (entry, leaf) in tunable.matches(leaves)? {
                let is_named_outright = entry.identity(&BY_ID) == tunable.entry.identity(&BY_ID);
                let opening = match tunable.values {
                    _ if !taken.insert(entry.identity(&BY_ID)) => continue,
                    Values::Keep => continue,
                    Values::Auto => Opening::Auto(leaf, is_named_outright.then_some(&tunable.entry)),
                    Values::Factors(..) | Values::Given => Opening::Given(tunable.range_of(entry, leaf)?),
                };
                openings.push((position, opening));
            }
            if openings.iter().filter(|(_, it)| matches!(it, Opening::Given(_))).count() > MAX_KEYS {
                bail!(at = tunable.entry.value.at, "past the limit of {MAX_KEYS} keys with ranges to tune");
            }
        }
        openings.sort_by_key(|(position, _)| *position);
        let mut openings = openings.into_iter().map(|(_, opening)| opening).collect_vec();
        if all.iter().all(|it| it.values == Values::Keep) {
            let is_open = |leaf: &&Leaf<'_>| {
                is_open_unasked(leaf) && !stays_under_a_pattern(leaf) && !taken.contains(&identity(leaf))
            };
            openings.extend(leaves.iter().filter(is_open).map(|leaf| Opening::Auto(leaf, None)));
        }
        Ok(openings)
    }

    /// The entry once for each value that it names. `keep` and `auto` may name a whole table.
    fn matches<'a>(&self, leaves: &'a [Leaf<'a>]) -> Result<Vec<(Assignment, &'a Leaf<'a>)>> {
        let pattern = self.entry.identity(&BY_ID);
        let takes_tables = matches!(self.values, Values::Keep | Values::Auto);
        let mut found = Vec::new();
        for leaf in leaves {
            let key = identity(leaf);
            let fits = (key.len() == pattern.len() || takes_tables && key.len() > pattern.len())
                && key.iter().zip(&pattern).all(|(part, wanted)| wanted == "*" || part == wanted);
            if fits && (key == pattern || !stays_under_a_pattern(leaf)) {
                found.push((Assignment::new(&leaf.key, self.entry.value.clone())?, leaf));
            }
        }
        if found.is_empty() {
            bail!(
                at = self.entry.value.at,
                "`{}` names no value of today's data",
                self.entry.key,
                help = "`bottomwell balance show --origins` lists the keys"
            );
        }
        Ok(found)
    }

    fn range_of(&self, mut entry: Assignment, leaf: &Leaf<'_>) -> Result<Vary> {
        let Values::Factors(least, most) = self.values else { return Vary::new(&entry) };
        let no_number =
            || entry.value.at.says(format!("`{}` is not a number, so it has no multiples", leaf.key));
        let today = leaf.value.as_f64().ok_or_else(no_number)?;
        let within = (today * least).min(today * most)..=(today * least).max(today * most);
        // The places lie closer together at the low end, as round numbers do.
        let place =
            |nth: u32| today * (least + (most - least) * (f64::from(nth) / f64::from(PLACES)).powi(2));
        let rounded =
            |value: f64| if leaf.value.is_f64() { round_number(value) } else { round_number(value).round() };
        let mut values: Vec<_> =
            (0..=PLACES).map(place).map(rounded).filter(|it| within.contains(it)).map(decimal).collect();
        values.dedup();
        if values.is_empty() {
            values.push(decimal(today));
        }
        let nodes = values.into_iter().map(|value| entry.value.with(Value::Bare(value))).collect();
        entry.value = entry.value.with(Value::List(nodes));
        Vary::new(&entry)
    }
}

fn factors(text: &str) -> Option<Values> {
    let factor =
        |text: &str| text.trim().strip_prefix('x')?.parse::<f64>().ok().filter(|it| (0.0..=1e6).contains(it));
    let (least, most) = text.split_once("..")?;
    let (least, most) = (factor(least)?, factor(most)?);
    (least <= most).then_some(Values::Factors(least, most))
}

fn identity(leaf: &Leaf<'_>) -> Vec<String> {
    identity_of(&split_key(&leaf.key), &BY_ID)
}

/// Unless it is named outright, `start` is left alone, and a free skill stays free.
fn stays_under_a_pattern(leaf: &Leaf<'_>) -> bool {
    let key = identity(leaf);
    key[0] == "skills"
        && key.len() > 2
        && (key[1] == SkillTree::START || key[2] == "cost" && *leaf.value == 0)
}
