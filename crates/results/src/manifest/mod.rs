//! `manifest.json`: enough to make a result again.

mod axis;
mod check;
mod experiment;
mod question;
mod seeds;
mod unit;

use std::{collections::BTreeMap, fmt, path::Path};

use bottomwell_document::{MIB, PathText, Result, Source, error};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub use self::{
    axis::Axis,
    check::{Bounds, Check, Relation},
    experiment::{StoredExperiment, StoredVariant, file_in},
    question::{
        AuditOptions, Kind, Objection, Purpose, Question, Reading, Reason, Refusal, SensitivityOptions,
        SkillsOptions, TuneSearch, UnmetCheck,
    },
    seeds::{Dealing, Seeds, Shard},
    unit::{Length, MINUTE_MS, SampleUnit, in_minutes},
};
use crate::{compat, rows::KeyChange};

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
    /// Whether settling judged some of its checks by intervals wider than the usual 95%.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_wider_checks: bool,
    /// The values that `tune` or `price` chose, or in which the two sides of `compare` differ.
    pub changes: Vec<KeyChange>,
    /// What it answers.
    pub question: Question,
    /// What stands behind the names of its outside players, which no data file can give.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outside_players: Vec<String>,
    /// What looked unmeant.
    pub warnings: Vec<Warning>,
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
    /// Its [id](Self::id), if it was read from a file.
    #[serde(skip)]
    pub id_as_read: Option<String>,
}

impl Manifest {
    /// Its name in a result.
    pub const FILE: &'static str = "manifest.json";
    /// What marks it as ours.
    pub const FORMAT: &'static str = "bottomwell-result";
    /// The layout that this release writes. `compat` says when to raise it.
    pub const VERSION: u32 = 5;

    /// Reads a manifest of any version. Without `experiments` it is far quicker, and has only their id.
    pub(crate) fn read(path: &Path, experiments: bool) -> Result<Self> {
        let json = serde_json::from_str(Source::read(path, 256 * MIB)?.text()).unwrap_or_default();
        Self::from_json(json, experiments).map_err(|why| error!("{}: {why}", path.as_text()))
    }

    /// Reads a manifest that has been parsed as JSON.
    pub fn from_json(mut json: Json, experiments: bool) -> Result<Self, String> {
        let Some(version) = json["version"].as_u64().filter(|_| json["format"] == Self::FORMAT) else {
            return Err("this is not the manifest of a Bottomwell result".into());
        };
        if version > Self::VERSION.into() {
            let known = Self::VERSION;
            return Err(format!(
                "this result has version {version}, which is newer than this release reads ({known})"
            ));
        }
        let id_as_read = Some(id_of(&json["experiments"]));
        compat::upgrade_manifest(&mut json);
        if !experiments {
            json["experiments"] = Json::Array(Vec::new());
        }
        let manifest: Self =
            serde_json::from_value(json).map_err(|cause| format!("the manifest is damaged: {cause}"))?;
        if experiments && !manifest.is_sound() {
            return Err("the manifest is damaged".into());
        }
        Ok(Self { id_as_read, ..manifest })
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
        self.id_as_read.clone().unwrap_or_else(|| id_of(&self.experiments))
    }
}

fn id_of(experiments: &impl Serialize) -> String {
    format!("{:08x}", crc32fast::hash(&serde_json::to_vec(experiments).unwrap_or_default()))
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
