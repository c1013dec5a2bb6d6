//! The design as it is on disk, and with a tab's edits.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    sync::Arc,
};

use bottomwell_balance::Balance;
use bottomwell_document::{Assignment, Error, PathText, Result, bail};
use bottomwell_lab::{Job, Plan, key_changes};
use bottomwell_results::rows::KeyChange;
use bottomwell_stack::{Layer, NEW_FOLDER, Patch, Stack, Tier, files_at};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value as Json;

const MAX_EDITS: usize = 2000;

/// What `serve` was started with.
pub struct Project {
    /// Reads the plan afresh, and lays the flags over it.
    pub load: Box<dyn Fn() -> Result<Plan> + Send + Sync>,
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
    /// The data of its first experiment, which is what the page shows.
    pub(crate) balance: Balance,
}

/// A project's files, watched.
pub(crate) struct WatchedFiles {
    pub(crate) project: Project,
    inputs: Vec<PathBuf>,
    latest: Mutex<(String, Result<Arc<SavedDesign>>)>,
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
        let latest = Mutex::new((String::new(), Err(Error::default())));
        Ok(Self { inputs: inputs_of(&plan), project, latest })
    }

    /// The files as they are now, with a stamp that changes whenever they do.
    pub(crate) fn saved(&self) -> (String, Result<Arc<SavedDesign>>) {
        let mut latest = self.latest.lock();
        let stamp = self.stamp();
        if latest.0 != stamp {
            *latest = (stamp, self.read().map(Arc::new));
        }
        latest.clone()
    }

    fn stamp(&self) -> String {
        let mut hasher = DefaultHasher::new();
        for file in self.inputs.iter().flat_map(|path| files_at(path)) {
            (contents(&file), file).hash(&mut hasher);
        }
        format!("{:x}", hasher.finish())
    }

    fn read(&self) -> Result<SavedDesign> {
        let plan = (self.project.load)()?;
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

impl Question {
    /// Its edits. Each has its own key as the name of its place, so that a mistake leads back to its field.
    pub(crate) fn patch(&self) -> Result<Patch> {
        if self.edits.len() > MAX_EDITS {
            bail!("past the limit of {MAX_EDITS} edits");
        }
        let assignment =
            |(key, value): &(String, String)| Assignment::from_flag(key, &format!("{key}={value}"));
        self.edits.iter().map(assignment).collect::<Result<_>>().map(Patch)
    }

    /// The question in an address's query, and the query's other names and values.
    pub(crate) fn from_query(query: &str) -> (Self, Vec<(String, String)>) {
        let mut question = Self::default();
        let mut others = Vec::new();
        for (name, value) in form_urlencoded::parse(query.as_bytes()).into_owned() {
            match (name.as_str(), value.split_once('=')) {
                ("set", Some((key, value))) => question.edits.push((key.into(), value.into())),
                ("player", _) => question.player = value,
                _ => others.push((name, value)),
            }
        }
        (question, others)
    }

    /// Itself as the query of an address, which then keeps its meaning whatever its tab does next.
    pub(crate) fn to_query(&self) -> String {
        let sets = self.edits.iter().map(|(key, value)| ("set", format!("{key}={value}")));
        form_urlencoded::Serializer::new(String::new())
            .append_pair("player", &self.player)
            .extend_pairs(sets)
            .finish()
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
    /// What some edits change, or the mistakes in them.
    pub(crate) fn changes(&self, edits: &Patch) -> Result<Vec<KeyChange>> {
        Ok(key_changes(&self.balance, &self.edited(edits).resolve()?))
    }

    /// The data of the balance that the page shows, with a tab's edits over it.
    pub(crate) fn data_with(&self, question: &Question) -> Result<Json> {
        Ok(self.edited(&question.patch()?).resolve()?.data())
    }

    /// The plan that answers a question: the saved design beside the edited one.
    pub(crate) fn job_for(&self, question: &Question) -> Result<Job> {
        let edits = question.patch()?;
        let mut plan = self.plan_for(question);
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
