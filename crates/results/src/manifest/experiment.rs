//! An experiment, fully resolved.

use bottomwell_balance::Balance;
use bottomwell_core::Progress;
use serde::{Deserialize, Serialize};

use crate::{Axis, Dealing, Kind, SampleUnit, Seeds, Table};

/// One experiment of a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredExperiment {
    /// Its folder within the result; empty if it is the only one.
    pub name: String,
    /// What it is for.
    pub kind: Kind,
    /// What it repeats.
    pub unit: SampleUnit,
    /// Whether the length of its careers was asked for, and is not just the usual one.
    pub is_length_given: bool,
    /// Its seeds.
    pub seeds: Seeds,
    /// Who plays each.
    #[serde(default)]
    pub dealing: Dealing,
    /// The columns that tell its variants apart.
    pub axes: Vec<Axis>,
    /// The tables that sum it up.
    pub tables: Vec<Table>,
    /// `--keep-replays`.
    pub keep_replays: Option<String>,
    /// Whether its careers value each skill that they buy.
    #[serde(default)]
    pub values_skills: bool,
    /// Its variants.
    #[serde(flatten, with = "packed")]
    pub variants: Vec<StoredVariant>,
}

/// The path within a result of a file of the experiment with this name.
pub fn file_in(experiment: &str, name: &str) -> String {
    if experiment.is_empty() { name.into() } else { format!("{experiment}/{name}") }
}

impl StoredExperiment {
    /// The path of one of its files within the result.
    pub fn file(&self, name: &str) -> String {
        file_in(&self.name, name)
    }

    /// Whether it has a table.
    pub fn has(&self, table: Table) -> bool {
        self.tables.contains(&table)
    }

    /// Whether it has a row for each run in `games.csv`, and sample games.
    pub fn lists_games(&self) -> bool {
        self.has(Table::Endings)
    }

    /// A variant's value on an axis.
    pub fn value_on<'a>(&self, axis: &Axis, variant: &'a StoredVariant) -> Option<&'a str> {
        axis.value_among(&self.axes, &variant.values)
    }
}

/// One variant of an experiment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredVariant<Design = Balance> {
    /// Its name in tables.
    pub label: String,
    /// Its value on each axis.
    pub values: Vec<String>,
    /// The index of the variant that it is compared with.
    pub baseline: Option<usize>,
    /// The saved progress that it starts from.
    pub start: Progress,
    /// Its balance. A file has only how that differs from the first variant's.
    #[serde(rename = "changes")]
    pub balance: Design,
    /// If a crowd plays it: each member's name and weight, in the order in which they are drawn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<(String, u64)>,
    /// The names of its players that are not ours, and may not repeat themselves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside: Vec<String>,
}

/// Variants as a file has them: the data of the first, and for each the values that differ, at JSON pointers.
mod packed {
    use bottomwell_balance::{Balance, Layers};
    use bottomwell_document::{paths_to_rewrite, pointer_of, value_at};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
    use serde_json::Value as Json;

    use super::StoredVariant;

    type Changes = Vec<(String, Json)>;

    #[derive(Serialize, Deserialize)]
    struct Packed {
        data: Json,
        variants: Vec<StoredVariant<Changes>>,
    }

    fn with_design<Old, New>(variant: StoredVariant<Old>, balance: New) -> StoredVariant<New> {
        let StoredVariant { label, values, baseline, start, members, outside, .. } = variant;
        StoredVariant { label, values, baseline, start, balance, members, outside }
    }

    pub(super) fn serialize<S: Serializer>(variants: &[StoredVariant], to: S) -> Result<S::Ok, S::Error> {
        let data = variants.first().map(|first| first.balance.data()).unwrap_or_default();
        let pack =
            |variant: &StoredVariant| with_design(variant.clone(), changes(&data, &variant.balance.data()));
        Packed { variants: variants.iter().map(pack).collect(), data }.serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<StoredVariant>, D::Error> {
        let Packed { data, variants } = Packed::deserialize(from)?;
        let first = resolve(data.clone(), &[]).map_err(D::Error::custom)?;
        let unpack = |variant: StoredVariant<Changes>| {
            let balance = match &variant.balance[..] {
                [] => first.clone(),
                changes => resolve(data.clone(), changes).map_err(D::Error::custom)?.sharing(&first),
            };
            Ok(with_design(variant, balance))
        };
        variants.into_iter().map(unpack).collect()
    }

    fn resolve(mut data: Json, changes: &[(String, Json)]) -> Result<Balance, bottomwell_balance::Error> {
        for (pointer, value) in changes {
            if let Some(place) = data.pointer_mut(pointer) {
                *place = value.clone();
            }
        }
        let mut layers = Layers::default();
        layers.text("resolved data.json", &data.to_string());
        layers.resolve()
    }

    /// The values that make `old` into `new`.
    fn changes(old: &Json, new: &Json) -> Changes {
        // A pointer can replace a value, but can neither add one nor move one.
        let has_same_places = |old: &Json, new: &Json| match (old, new) {
            (Json::Object(old), Json::Object(new)) => old.keys().eq(new.keys()),
            (Json::Array(old), Json::Array(new)) => {
                old.iter().map(|it| &it["id"]).eq(new.iter().map(|it| &it["id"]))
            }
            _ => false,
        };
        let paths = paths_to_rewrite(old, new, has_same_places);
        paths.iter().filter_map(|path| Some((pointer_of(path), value_at(new, path)?.clone()))).collect()
    }
}
