//! A resolved experiment, and its form in a manifest.

use bottomwell_balance::{Balance, Layers};
use bottomwell_document::{Error, Result};
use bottomwell_results::{self as results, Kind, Rows, Seeds};
use serde_json::{Value as Json, json};

use crate::{MAX_CAMPAIGNS, MAX_GAMES, MAX_RUNS, MAX_VARIANTS, Variant, policy::Policy, study::Unit};

/// One campaign of every variant is in memory at once, and each has a row for each run.
const MOST_VARIANT_RUNS: u64 = 100_000;

/// Variants, and what to do with them.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// Its folder within the result; empty if it is the only one.
    pub name: String,
    pub(crate) kind: Kind,
    pub(crate) seeds: Seeds,
    pub(crate) axes: Vec<String>,
    pub(crate) keep_replays: Option<String>,
    /// Its variants.
    pub variants: Vec<Variant>,
}

pub(crate) fn unit_of(kind: &Kind) -> Unit {
    match *kind {
        Kind::Campaign { runs } | Kind::Sensitivity { runs: Some(runs), .. } => Unit::Career { runs },
        Kind::Rows { from } => Unit::Row { from },
        Kind::Sweep | Kind::Skills { .. } | Kind::Sensitivity { .. } => Unit::Game,
    }
}

pub(crate) fn check_size(kind: &Kind, seeds: &Seeds, variants: usize) -> Result<()> {
    let (unit, count) = (unit_of(kind), seeds.count());
    let within = |what: &str, value: u64, most: u64| match value {
        1.. if value <= most => Ok(()),
        _ => Err(Error::new(format!("the number of {what} is {value}; it must be from 1 to {most}"))),
    };
    within(unit.plural(), count, if unit.is_career() { MAX_CAMPAIGNS } else { MAX_GAMES })?;
    within("runs", unit.runs(), MAX_RUNS)?;
    within("variants", variants as u64, MAX_VARIANTS as u64)?;
    within("variants times runs", variants as u64 * unit.runs(), MOST_VARIANT_RUNS)?;
    if let Kind::Skills { dead_below, runaway_below } = kind
        && ![dead_below, runaway_below].iter().all(|it| (0.0..=1e9).contains(*it))
    {
        return Err(Error::new("`dead_below` and `runaway_below` must be from 0 to 1000000000"));
    }
    if unit != Unit::Game && matches!(seeds, Seeds::Listed { .. }) {
        return Err(Error::new(format!("`seeds` names single games; for {} use `seed`", unit.plural())));
    }
    Ok(())
}

/// A whole balance from its plain data.
pub(crate) fn balance_from(data: &Json) -> Result<Balance> {
    let mut layers = Layers::default();
    layers.text("resolved data.json", &data.to_string());
    Ok(layers.resolve()?)
}

/// The places where `new` differs from `old`, each as deep as their shapes agree.
pub(crate) fn differences(old: &Json, new: &Json, pointer: &str, found: &mut Vec<(String, Json)>) {
    let child = |key: &str| format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
    match (old, new) {
        _ if old == new => {}
        (Json::Object(old), Json::Object(new)) if old.keys().eq(new.keys()) => {
            old.iter()
                .zip(new.values())
                .for_each(|((key, old), new)| differences(old, new, &child(key), found));
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            old.iter()
                .zip(new)
                .enumerate()
                .for_each(|(i, (old, new))| differences(old, new, &child(&i.to_string()), found));
        }
        _ => found.push((pointer.into(), new.clone())),
    }
}

impl Experiment {
    pub(crate) fn unit(&self) -> Unit {
        unit_of(&self.kind)
    }

    /// Its size in words: `2 variants x 1000 games`.
    pub fn size(&self) -> String {
        let runs =
            if self.unit().is_career() { format!(" of {} runs", self.unit().runs()) } else { String::new() };
        let variants =
            format!("{} variant{}", self.variants.len(), if self.variants.len() == 1 { "" } else { "s" });
        format!("{variants} x {} {}{runs}", self.seeds.count(), self.unit().plural())
    }

    pub(crate) fn file(&self, name: &str) -> String {
        results::file_in(&self.name, name)
    }

    /// A table's header: the columns that every table starts with, then its own.
    pub(crate) fn header(&self, columns: impl IntoIterator<Item = impl AsRef<str>>) -> Rows {
        let mut rows = Rows::default();
        rows.text("variant").texts(&self.axes).texts(columns).end();
        rows
    }

    pub(crate) fn to_manifest(&self) -> results::Experiment {
        let data = self.variants[0].balance.data();
        let variant = |variant: &Variant| {
            let mut changes = Vec::new();
            differences(&data, &variant.balance.data(), "", &mut changes);
            let Variant { label, values, baseline, start, .. } = variant;
            results::Variant {
                label: label.clone(),
                values: values.clone(),
                baseline: *baseline,
                start: json!(start),
                changes,
            }
        };
        let Self { name, kind, seeds, axes, keep_replays, .. } = self;
        let (name, kind, seeds, axes, keep_replays) =
            (name.clone(), kind.clone(), seeds.clone(), axes.clone(), keep_replays.clone());
        results::Experiment {
            name,
            kind,
            seeds,
            axes,
            keep_replays,
            variants: self.variants.iter().map(variant).collect(),
            data,
        }
    }

    pub(crate) fn from_manifest(stored: &results::Experiment) -> Result<Self> {
        check_size(&stored.kind, &stored.seeds, stored.variants.len())?;
        let damaged = || Error::new("the manifest is damaged: a variant does not fit its experiment");
        let (first, careers) = (balance_from(&stored.data)?, unit_of(&stored.kind).is_career());
        let variant = |it: &results::Variant| {
            let sound = it.values.len() == stored.axes.len()
                && it.baseline.is_none_or(|index| index < stored.variants.len());
            let start =
                serde_json::from_value(it.start.clone()).ok().filter(|_| sound).ok_or_else(damaged)?;
            let balance = if it.changes.is_empty() {
                first.clone()
            } else {
                balance_from(&stored.data_of(it))?.sharing(&first)
            };
            let policy = if careers {
                Policy::parse(it.values.get(2).ok_or_else(damaged)?, balance.tree())?
            } else {
                Policy::Cheapest
            };
            let mut variant = Variant::new(it.label.clone(), it.values.clone(), balance, start, policy)?;
            variant.baseline = it.baseline;
            Ok(variant)
        };
        let variants = stored.variants.iter().map(variant).collect::<Result<_>>()?;
        let results::Experiment { name, kind, seeds, axes, keep_replays, .. } = stored.clone();
        Ok(Self { name, kind, seeds, axes, keep_replays, variants })
    }
}
