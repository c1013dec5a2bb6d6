//! The design as it is on disk, and with a tab's edits.

use std::{
    collections::HashMap,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_balance::Balance;
use bottomwell_document::{PathText, Result, bail};
use bottomwell_lab::{Job, Plan, key_changes};
use bottomwell_results::rows::KeyChange;
use bottomwell_stack::{Layer, NEW_FOLDER, NO_PRESET, Patch, Stack, Tier, files_at};
use itertools::Itertools;
use parking_lot::Mutex;
use serde_json::Value as Json;

use crate::question::Question;

/// What `serve` was started with.
pub struct Project {
    /// Reads the plan afresh, and lays the flags over it.
    pub load: Box<dyn Fn() -> Result<Plan> + Send + Sync>,
    /// The `run` command that plays the same plan, word by word.
    pub command: Vec<String>,
}

/// The files, as they were at one moment.
pub(crate) struct SavedDesign {
    pub(crate) plan: Plan,
    /// The data of its first experiment, which is what the page shows.
    pub(crate) balance: Balance,
}

/// The design that the files hold, or why they hold none.
pub(crate) type Reading = Result<Arc<SavedDesign>>;

/// A project's files, watched.
pub(crate) struct WatchedFiles {
    pub(crate) project: Project,
    inputs: Vec<PathBuf>,
    /// Those that it was started with, in words.
    presets: String,
    /// The stamp of the files, and what they came to under each preset that has been asked for.
    latest: Mutex<(String, HashMap<String, Reading>)>,
}

fn inputs_of(plan: &Plan) -> Vec<PathBuf> {
    let mut inputs: Vec<_> = plan.inputs().map(PathBuf::from).collect();
    if plan.specs.iter().any(|spec| spec.stack.layer_at(Tier::Folder).is_none()) {
        inputs.push(NEW_FOLDER.into());
    }
    inputs.sort();
    inputs.dedup();
    inputs
}

impl WatchedFiles {
    /// Refuses a project that cannot be played as it stands.
    pub(crate) fn open(project: Project) -> Result<Self> {
        let plan = (project.load)()?;
        Job::new(&plan, None)?;
        let presets = plan.specs[0].stack.presets().pad_using(1, |_| NO_PRESET).join(" + ");
        Ok(Self { presets, inputs: inputs_of(&plan), project, latest: Mutex::default() })
    }

    /// What tells the design that a tab edits from any other that may be served in this folder.
    pub(crate) fn name(&self, preset: &str) -> String {
        let presets = if preset.is_empty() { &self.presets } else { preset };
        let here = std::env::current_dir().unwrap_or_default();
        let from_here = |path: &PathBuf| {
            let whole = std::path::absolute(path).unwrap_or_default();
            whole.strip_prefix(&here).unwrap_or(&whole).as_text()
        };
        let files = self.inputs.iter().map(from_here).sorted().dedup().join(" + ");
        if presets == NO_PRESET { files } else { format!("{files} with the preset {presets}") }
    }

    /// The files as they are now, with a stamp that changes whenever they do. `preset` is that of a [`Question`].
    pub(crate) fn saved(&self, preset: &str) -> (String, Reading) {
        let mut latest = self.latest.lock();
        let stamp = self.stamp();
        if latest.0 != stamp {
            *latest = (stamp.clone(), HashMap::new());
        }
        (stamp, latest.1.entry(preset.into()).or_insert_with(|| self.read(preset).map(Arc::new)).clone())
    }

    fn stamp(&self) -> String {
        let mut hasher = DefaultHasher::new();
        for file in self.inputs.iter().flat_map(|path| files_at(path)) {
            (contents(&file), file).hash(&mut hasher);
        }
        format!("{:x}", hasher.finish())
    }

    fn read(&self, preset: &str) -> Result<SavedDesign> {
        let mut plan = (self.project.load)()?;
        if !preset.is_empty() {
            for spec in &mut plan.specs {
                spec.stack.override_presets(&[preset.into()])?;
            }
        }
        if let Some(other) = inputs_of(&plan).iter().find(|path| !self.inputs.contains(path)) {
            bail!(
                "the plan now names {}, which it did not at the start",
                other.as_text(),
                help = "start `serve` again to use it"
            );
        }
        Ok(SavedDesign { balance: plan.specs[0].stack.resolve()?, plan })
    }
}

fn contents(file: &Path) -> Option<Vec<u8>> {
    let is_small =
        fs::metadata(file).is_ok_and(|it| it.is_file() && it.len() <= bottomwell_balance::MAX_FILE_BYTES);
    is_small.then(|| fs::read(file).ok()).flatten()
}

impl SavedDesign {
    /// A tab's edits as they are played and saved.
    pub(crate) fn patch(&self, question: &Question) -> Result<Patch> {
        self.rewired(question).patch()
    }

    /// What some edits change, or the mistakes in them.
    pub(crate) fn changes(&self, edits: &Patch) -> Result<Vec<KeyChange>> {
        Ok(key_changes(&self.balance, &self.edited(edits).resolve()?))
    }

    /// The data of the balance that the page shows, with a tab's edits over it.
    pub(crate) fn data_with(&self, question: &Question) -> Result<Json> {
        Ok(self.edited(&self.patch(question)?).resolve()?.data())
    }

    /// The plan that answers a question: the saved design beside the edited one.
    pub(crate) fn job_for(&self, question: &Question) -> Result<Job> {
        let edits = self.patch(question)?;
        let mut plan = self.plan_for(question);
        // Its figures are compared with each other, so they must all be of the same games.
        plan.set_settling(false);
        plan.try_out(&edits, self.changes(&edits)?);
        Ok(Job::new(&plan, None)?.0)
    }

    /// The stack that the page shows, with some edits over it.
    pub(crate) fn edited(&self, edits: &Patch) -> Stack {
        self.plan.specs[0].stack.with([Layer::patch(Tier::Set, edits.clone())])
    }

    /// The stack of each experiment.
    pub(crate) fn stacks(&self) -> Vec<&Stack> {
        self.plan.specs.iter().map(|spec| &spec.stack).collect()
    }

    pub(crate) fn plan_for(&self, question: &Question) -> Plan {
        let mut plan = self.plan.clone();
        if !question.player.is_empty() {
            plan.stand_in(std::slice::from_ref(&question.player));
        }
        plan
    }
}
