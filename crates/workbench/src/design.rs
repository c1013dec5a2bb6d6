//! The design as it is on disk, and with a tab's edits.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use bottomwell_balance::{Balance, Layers};
use bottomwell_document::{Assignment, Diagnostic, Error, Result};
use bottomwell_lab::{BuiltIn, Job, Plan, key_changes};
use bottomwell_results::rows::KeyChange;
use serde::Deserialize;

use crate::locked;

/// Where a design with no files is saved.
pub(crate) const LOCAL_FOLDER: &str = "./balance";
const MOST_EDITS: usize = 2000;

/// What `serve` was started with.
pub struct Project {
    /// Reads the plan afresh, and lays the flags over it.
    pub load: Box<dyn Fn() -> Result<Plan> + Send + Sync>,
    /// The built-in data.
    pub built_in: BuiltIn,
    /// The names and texts that a new folder of balance files starts with.
    pub starter: &'static [(&'static str, &'static str)],
    /// The `run` command that plays the same plan, word by word.
    pub command: Vec<String>,
}

/// What a tab wants to know.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub(crate) struct Question {
    /// Keys with their values as typed, the latest last.
    pub(crate) edits: Vec<(String, String)>,
    /// Empty for the plan's own players.
    pub(crate) player: String,
}

/// The files, as they were at one moment.
pub(crate) struct SavedDesign {
    pub(crate) plan: Plan,
    /// The data of its first experiment.
    layers: Layers,
    pub(crate) balance: Balance,
}

/// A project's files, watched.
pub(crate) struct WatchedFiles {
    pub(crate) project: Project,
    inputs: Vec<PathBuf>,
    latest: Mutex<(String, Result<Arc<SavedDesign>>)>,
}

fn inputs_of(plan: &Plan) -> Vec<PathBuf> {
    let mut inputs: Vec<_> = plan.inputs().cloned().collect();
    let has_local = plan.specs.iter().any(|spec| spec.data.balance.is_empty());
    inputs.extend(has_local.then(|| LOCAL_FOLDER.into()));
    inputs.sort();
    inputs.dedup();
    inputs
}

impl WatchedFiles {
    /// Refuses a project that cannot be played as it stands.
    pub(crate) fn open(project: Project) -> Result<Self> {
        let plan = (project.load)()?;
        Job::new(&plan, &project.built_in, None)?;
        let latest = Mutex::new((String::new(), Err(Error::default())));
        Ok(Self { inputs: inputs_of(&plan), project, latest })
    }

    /// The files as they are now, with a stamp that changes whenever they do.
    pub(crate) fn saved(&self) -> (String, Result<Arc<SavedDesign>>) {
        let mut latest = locked(&self.latest);
        let stamp = self.stamp();
        if latest.0 != stamp {
            *latest = (stamp, self.read().map(Arc::new));
        }
        latest.clone()
    }

    fn stamp(&self) -> String {
        let mut hasher = DefaultHasher::new();
        for file in self.inputs.iter().flat_map(|path| Layers::files(path).unwrap_or_default()) {
            (contents(&file), file).hash(&mut hasher);
        }
        format!("{:x}", hasher.finish())
    }

    fn read(&self) -> Result<SavedDesign> {
        let plan = (self.project.load)()?;
        if let Some(other) = inputs_of(&plan).iter().find(|path| !self.inputs.contains(path)) {
            let new = Diagnostic::new(format!(
                "the plan now names {}, which it did not at the start",
                other.display()
            ));
            return Err(new.help("start `serve` again to use it").into());
        }
        let layers = plan.specs[0].data.layers(&self.project.built_in, None)?;
        Ok(SavedDesign { balance: layers.resolve()?, layers, plan })
    }
}

fn contents(file: &Path) -> Option<Vec<u8>> {
    let is_small =
        fs::metadata(file).is_ok_and(|it| it.is_file() && it.len() <= bottomwell_balance::MAX_FILE_BYTES);
    is_small.then(|| fs::read(file).ok()).flatten()
}

impl Question {
    /// Each has its own key as the name of its place, so that a mistake leads back to its field.
    pub(crate) fn assignments(&self) -> Result<Vec<Assignment>> {
        if self.edits.len() > MOST_EDITS {
            return Err(Error::new(format!("past the limit of {MOST_EDITS} edits")));
        }
        self.edits.iter().map(|(key, value)| Assignment::from_flag(key, &format!("{key}={value}"))).collect()
    }

    /// The flags that ask the same of the command line.
    pub(crate) fn flags(&self) -> Vec<String> {
        let player = (!self.player.is_empty()).then(|| format!("--player={}", self.player));
        player
            .into_iter()
            .chain(self.edits.iter().map(|(key, value)| format!("--set={key}={value}")))
            .collect()
    }
}

impl SavedDesign {
    /// The balance with some edits, and how that differs.
    pub(crate) fn edited(&self, edits: &[Assignment]) -> Result<(Balance, Vec<KeyChange>)> {
        let mut layers = self.layers.clone();
        for edit in edits {
            layers.assign(edit);
        }
        let balance = layers.resolve()?;
        let changes = key_changes(&self.balance, &balance);
        Ok((balance, changes))
    }

    pub(crate) fn plan_for(&self, question: &Question) -> Plan {
        let mut plan = self.plan.clone();
        if !question.player.is_empty() {
            plan.stand_in(std::slice::from_ref(&question.player));
        }
        plan
    }
}
