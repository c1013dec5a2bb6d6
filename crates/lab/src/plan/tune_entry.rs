//! The entries of a plan's `[tune]`, which may name many keys, and ranges around today's values.

use bottomwell_balance::{BY_ID, Balance};
use bottomwell_core::SkillTree;
use bottomwell_document::{Assignment, Leaf, Result, Value, bail, leaves};
use bottomwell_results::decimal;

use crate::design::Vary;

const MAX_KEYS: usize = 200;
/// A range around today's value is tried at about this many places, before they are rounded.
const PLACES: u32 = 200;

/// The nearest number that a designer would write: two digits, and from 20 to 100 in fives.
pub(crate) fn round_number(value: f64) -> f64 {
    let unit = match value.abs() {
        0.0 => 1.0,
        20.0..100.0 => 5.0,
        size => 10f64.powf(size.log10().floor() - 1.0),
    };
    (value / unit).round() * unit
}

#[derive(Clone, Debug)]
pub(crate) struct TuneEntry {
    entry: Assignment,
    /// The ends of `xA..xB`.
    factors: Option<(f64, f64)>,
}

impl TuneEntry {
    pub(super) fn new(entry: &Assignment) -> Result<Self> {
        let relative =
            entry.value.text().map(str::trim).filter(|text| text.starts_with('x') && text.contains(".."));
        let Some(text) = relative else {
            return Vary::new(entry).map(|_| Self { entry: entry.clone(), factors: None });
        };
        let factor = |text: &str| {
            text.trim().strip_prefix('x')?.parse::<f64>().ok().filter(|it| (0.0..=1e6).contains(it))
        };
        let factors = text.split_once("..").and_then(|(least, most)| factor(least).zip(factor(most)));
        let wrong = || {
            let found = entry.value.at.says(format!("`{text}` is not a range around today's value"));
            found.help("write two rising factors, such as x0.5..x4")
        };
        Ok(Self {
            entry: entry.clone(),
            factors: Some(factors.filter(|(least, most)| least <= most).ok_or_else(wrong)?),
        })
    }

    fn is_pattern(&self) -> bool {
        self.entry.path.iter().any(|part| part == "*")
    }

    /// Each key with its values. One that is named outright is not also opened by a `*`.
    pub(crate) fn ranges(all: &[Self], today: &Balance) -> Result<Vec<Vary>> {
        let data = today.data();
        let leaves = leaves(&data);
        let mut taken: Vec<_> =
            all.iter().filter(|it| !it.is_pattern()).map(|it| it.entry.identity(&BY_ID)).collect();
        let mut ranges = Vec::new();
        for tunable in all {
            if !tunable.is_pattern() && tunable.factors.is_none() {
                ranges.push(Vary::new(&tunable.entry)?);
                continue;
            }
            for (entry, leaf) in tunable.matches(&leaves)? {
                let identity = entry.identity(&BY_ID);
                if !(tunable.is_pattern() && taken.contains(&identity)) {
                    ranges.push(tunable.range_of(entry, leaf)?);
                    taken.push(identity);
                }
            }
            if ranges.len() > MAX_KEYS {
                bail!(at = tunable.entry.value.at, "past the limit of {MAX_KEYS} keys to tune");
            }
        }
        Ok(ranges)
    }

    /// The entry once for each value that it names. A `*` leaves `start` alone, and free skills free.
    fn matches<'a>(&self, leaves: &'a [Leaf<'a>]) -> Result<Vec<(Assignment, &'a Leaf<'a>)>> {
        let pattern = self.entry.identity(&BY_ID);
        let mut found = Vec::new();
        for leaf in leaves {
            let entry = Assignment::new(&leaf.key, self.entry.value.clone())?;
            let key = entry.identity(&BY_ID);
            let fits = key.len() == pattern.len()
                && key.iter().zip(&pattern).all(|(part, wanted)| wanted == "*" || part == wanted);
            let stays = fits
                && key[0] == "skills"
                && key.len() > 2
                && (key[1] == SkillTree::START || key[2] == "cost" && *leaf.value == 0);
            if fits && !(stays && self.is_pattern()) {
                found.push((entry, leaf));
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
        let Some((least, most)) = self.factors else { return Vary::new(&entry) };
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_round_number_has_two_digits() {
        let rounded = [0.0, 7.04, 13.4, 23.0, 97.6, 134.0, 1251.0, -48.0].map(super::round_number);
        assert_eq!(rounded, [0.0, 7.0, 13.0, 25.0, 100.0, 130.0, 1300.0, -50.0]);
    }
}
