//! `manifest.json`: enough to make a result again.

use std::{collections::BTreeMap, fmt, path::Path};

use bottomwell_document::{Error, MIB, PathText, Result, Source};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{
    Length, Search,
    rows::{KeyChange, SkillLimits},
};

/// What a result is, and how it was made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// Always [`Manifest::FORMAT`].
    pub format: String,
    /// Which layout its manifest, tables and stored runs have.
    pub version: u32,
    /// The version of the program.
    pub program_version: String,
    /// The version of its players' behaviour.
    pub players_version: u32,
    /// The command, word by word.
    pub command: Vec<String>,
    /// Where it was written, as its command named that.
    pub folder: String,
    /// A heading for the report.
    pub title: String,
    /// Which data was used, in words.
    pub sources: Vec<String>,
    /// Which part of the games this is, if it is only a part.
    pub shard: Option<Shard>,
    /// What was played.
    pub experiments: Vec<StoredExperiment>,
    /// What must hold.
    pub checks: Vec<Check>,
    /// The values that `tune` or `price` chose, or in which the two sides of `compare` differ.
    pub changes: Vec<KeyChange>,
    /// Whether its designs are the two sides of `compare`.
    pub is_comparison: bool,
    /// What a search asked for and came to, if its values are the ones that were played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<Search>,
    /// What looked unmeant.
    pub warnings: Vec<String>,
    /// What each warning is about.
    pub warning_topics: Vec<Topic>,
    /// What may be meant, but is worth knowing.
    pub notes: Vec<String>,
    /// The CRC-32 of each file of a shard's runs.
    pub checksums: BTreeMap<String, u32>,
    /// The number of rows in each table that is read back.
    pub row_counts: BTreeMap<String, usize>,
    /// Each file in the folder that a search proposed, now or earlier, with its CRC-32 if that is known. Only the
    /// same search replaces such a file, and only if it has not been edited.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub proposals: BTreeMap<String, Option<u32>>,
    /// Every other file of the result, relative to it and with `/` between folders.
    pub files: Vec<String>,
}

impl Manifest {
    /// Its name in a result.
    pub const FILE: &'static str = "manifest.json";
    /// What marks it as ours.
    pub const FORMAT: &'static str = "bottomwell-result";
    /// The layout that this release writes. `versions.rs` says when to raise it.
    pub const VERSION: u32 = 4;

    pub(crate) fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            format: String,
            version: u32,
        }
        let source = Source::read(path, 256 * MIB)?;
        let refuse = |why: &dyn fmt::Display| Error::new(format!("{}: {why}", path.as_text()));
        match serde_json::from_str::<Head>(source.text()) {
            Ok(head) if head.format == Self::FORMAT && head.version > Self::VERSION => Err(refuse(&format!(
                "this result has version {}, which is newer than this release reads ({})",
                head.version,
                Self::VERSION
            ))),
            Ok(head) if head.format == Self::FORMAT => {
                let manifest: Self = serde_json::from_str(source.text()).map_err(|error| refuse(&error))?;
                manifest
                    .is_sound()
                    .then(|| manifest.upgraded())
                    .ok_or_else(|| refuse(&"the manifest is damaged"))
            }
            _ => Err(refuse(&"this is not the manifest of a Bottomwell result")),
        }
    }

    /// Whether every index in it leads somewhere.
    fn is_sound(&self) -> bool {
        let fits = |experiment: &StoredExperiment| {
            let count = experiment.variants.len();
            let fits = |variant: &StoredVariant| {
                variant.values.len() == experiment.axes.len() && variant.baseline.is_none_or(|it| it < count)
            };
            count > 0 && experiment.variants.iter().all(fits)
        };
        let leads_somewhere = |check: &Check| {
            let count = self.experiments.get(check.experiment).map_or(0, |it| it.variants.len());
            check.variant < count && check.against.is_none_or(|(other, _)| other < count)
        };
        self.experiments.iter().all(fits) && self.checks.iter().all(leads_somewhere)
    }

    /// A short name for the games of this result, which a result of other games is most unlikely to share.
    pub fn id(&self) -> String {
        format!("{:08x}", crc32fast::hash(&serde_json::to_vec(&self.experiments).unwrap_or_default()))
    }

    /// Adds some warnings.
    pub fn add_warnings(&mut self, warnings: &[Warning]) {
        self.warnings.extend(warnings.iter().map(|warning| warning.text.clone()));
        self.warning_topics.extend(warnings.iter().map(|warning| warning.topic));
    }

    /// Its warnings, with their topics.
    pub fn typed_warnings(&self) -> impl Iterator<Item = Warning> {
        self.warning_topics
            .iter()
            .zip(&self.warnings)
            .map(|(&topic, text)| Warning { topic, text: text.clone() })
    }
}

/// What a warning is about, as far as a report needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// Effects add up to more than their cap.
    CapSwallows,
    /// Anything else.
    #[serde(other)]
    Other,
}

/// Something that looked unmeant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// What it is about.
    pub topic: Topic,
    /// What it says, and where.
    pub text: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// One of `count` equal parts of the games, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Which.
    pub index: u64,
    /// Of how many.
    pub count: u64,
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// What an experiment does with its variants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Kind {
    /// Single runs.
    Sweep,
    /// Careers.
    Campaign {
        /// How long each lasts.
        #[serde(flatten)]
        length: Length,
    },
    /// Searches for the ways in which players would break a design.
    Audit {
        /// How long its careers last. If none is given they are of the usual length, and exploits are also
        /// looked for where a longer career ends.
        #[serde(flatten)]
        length: Option<Length>,
        /// Whether it looks only for exploits, and only briefly.
        quick: bool,
        /// The milestone that an order of purchases should get to soonest. With none, it should earn most.
        goal: Option<String>,
    },
    /// Single runs with and without each skill.
    Skills {
        /// A skill is dead if it surely adds less than this share of `repeat_money`.
        dead_below: f64,
        /// A skill runs away if it surely pays for itself in fewer runs than this.
        runaway_below: f64,
        /// Runs in the careers that value each where it is bought. Release 0.1.0 played none.
        runs: Option<u64>,
    },
    /// Earth rows of one seed, with no play.
    Rows {
        /// The first row.
        from: u64,
    },
    /// Play with each of some numbers nudged.
    Sensitivity {
        /// The metric that is watched.
        metric: String,
        /// The keys that are nudged.
        keys: Vec<String>,
        /// By what share.
        step: f64,
        /// How long each career lasts, if careers are played rather than single runs.
        #[serde(flatten)]
        length: Option<Length>,
    },
}

impl Kind {
    /// Careers of the usual length.
    pub const CAMPAIGN: Self = Self::Campaign { length: Length::USUAL };

    /// How long its careers last, if careers are what it repeats.
    pub fn career_length(&self) -> Option<Length> {
        match *self {
            Self::Campaign { length } => Some(length),
            Self::Audit { length, .. } => length.or(Some(Length::USUAL)),
            Self::Sensitivity { length, .. } => length,
            Self::Sweep | Self::Skills { .. } | Self::Rows { .. } => None,
        }
    }

    /// Whether it is an audit, whole or quick.
    pub fn is_audit(&self) -> bool {
        matches!(self, Self::Audit { .. })
    }

    /// Whether it is an audit that looks only for exploits.
    pub fn is_quick_audit(&self) -> bool {
        matches!(self, Self::Audit { quick: true, .. })
    }
    /// Where its skills get out of line.
    pub fn skill_limits(&self) -> SkillLimits {
        match *self {
            Self::Skills { dead_below, runaway_below, .. } => SkillLimits { dead_below, runaway_below },
            _ => SkillLimits::USUAL,
        }
    }
}

/// The seeds of an experiment's games, campaigns or rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Seeds {
    /// A numbered sample.
    Sample {
        /// `--seed`.
        seed: u64,
        /// How many.
        count: u64,
    },
    /// Named outright.
    Listed {
        /// Ranges, ends included.
        ranges: Vec<(u64, u64)>,
    },
}

impl Seeds {
    /// How many there are.
    pub fn count(&self) -> u64 {
        match self {
            Self::Sample { count, .. } => *count,
            Self::Listed { ranges } => ranges
                .iter()
                .map(|(first, last)| last.saturating_sub(*first).saturating_add(1))
                .fold(0, u64::saturating_add),
        }
    }
}

/// One experiment, fully resolved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredExperiment {
    /// Its folder within the result; empty if it is the only one.
    pub name: String,
    /// What it does.
    pub kind: Kind,
    /// Its seeds.
    pub seeds: Seeds,
    /// The columns that tell its variants apart.
    pub axes: Vec<String>,
    /// `--keep-replays`.
    pub keep_replays: Option<String>,
    /// Whether its careers value each skill that they buy.
    #[serde(default)]
    pub values_skills: bool,
    /// The resolved balance of its first variant.
    pub data: Json,
    /// Its variants.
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

    /// A variant's value on the axis with this name.
    pub fn value_on<'a>(&self, axis: &str, variant: &'a StoredVariant) -> Option<&'a str> {
        variant.values.get(self.axes.iter().position(|it| it == axis)?).map(String::as_str)
    }

    /// The resolved balance of one of its variants.
    pub fn data_of(&self, variant: &StoredVariant) -> Json {
        let mut data = self.data.clone();
        for (pointer, value) in &variant.changes {
            if let Some(place) = data.pointer_mut(pointer) {
                *place = value.clone();
            }
        }
        data
    }
}

/// One variant, fully resolved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredVariant {
    /// Its name in tables.
    pub label: String,
    /// Its value on each axis.
    pub values: Vec<String>,
    /// The index of the variant that it is compared with.
    pub baseline: Option<usize>,
    /// The saved progress that it starts from.
    pub start: Json,
    /// How its balance differs from the experiment's, as values at JSON pointers.
    pub changes: Vec<(String, Json)>,
    /// If a crowd plays it: each member's name and weight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<(String, u64)>,
    /// The names of its players that are not ours, and may not repeat themselves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside: Vec<String>,
    /// Whether its rules have any.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_biomes: bool,
}

/// How a check sets one variant against another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    /// This one over the other.
    Ratio,
    /// This one less the other.
    Difference,
}

impl Relation {
    /// What stands before the other variant's label in `checks.csv`.
    pub fn words(self) -> &'static str {
        match self {
            Self::Ratio => "relative to",
            Self::Difference => "minus",
        }
    }
}

/// What a value must lie within, ends included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The least.
    pub min: Option<f64>,
    /// The most.
    pub max: Option<f64>,
}

/// One check of one variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// Its name in the plan.
    pub name: String,
    /// The index of its experiment.
    pub experiment: usize,
    /// The index of its variant there.
    pub variant: usize,
    /// What it measures.
    pub metric: String,
    /// The variant that it is set against, and how.
    pub against: Option<(usize, Relation)>,
    /// What must hold.
    pub bounds: Bounds,
    /// Whether that must hold in each game rather than on average.
    pub every: bool,
    /// The context of `skills.csv` that it is about, if it names one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
}
