//! The search for a design that meets a plan's checks.
//!
//! It pulls every lever on a few games, and so makes a model of what each does to each check. It then steps from design
//! to design as that model proposes, and probes again whenever it is stuck. A design that passes is trimmed of what it can
//! do without, and is confirmed on fresh samples.

mod account;
mod confirm;
mod descent;
mod goal;
mod guards;
mod keys;
mod levers;
mod model;
mod obstacles;
mod search;
mod space;
mod step;
mod trials;
mod trim;

use bottomwell_document::{Result, bail};
use bottomwell_stack::Tier;

pub use self::levers::Offer;
use self::{keys::Key, search::Search, space::Space, trials::Trials};
use crate::{
    job::Job,
    plan::Plan,
    play::Harness,
    search::{BalanceSearch, Proposal},
};

/// A search that has been checked, and is ready to run.
pub struct Tuning<'a> {
    plan: &'a Plan,
    /// The plan as it stands.
    job: Job,
    space: Space,
    budget: usize,
}

impl<'a> Tuning<'a> {
    /// The most designs that are tried, unless another number is given.
    pub const USUAL_TRIALS: u32 = 4000;

    /// A search that tries at most `budget` designs. `job` is the plan, resolved.
    pub fn new(plan: &'a Plan, job: &Job, budget: u32) -> Result<Self> {
        if job.checks().is_empty() {
            bail!("tuning needs checks to meet", help = "add a [[check]] to the plan");
        }
        // One experiment's `set` says nothing of the values that the others play.
        let today = plan.specs[0].stack.without(|layer| layer.tier == Tier::PlanSet);
        // A limit that is off matters first to whoever plays most pieces.
        let variants = job.experiments().flat_map(|experiment| &experiment.variants);
        let quickest = variants.max_by_key(|variant| variant.max_pieces(false));
        let keys =
            quickest.map(|variant| Key::all_of(plan, &today, variant)).transpose()?.unwrap_or_default();
        if keys.is_empty() {
            bail!(
                "the plan leaves no key open to tuning",
                help = "take a `keep` out of its [tune] table, or a value out of its `set`"
            );
        }
        Ok(Self {
            plan,
            job: job.clone(),
            space: Space::new(keys, &today.resolve()?),
            budget: budget as usize,
        })
    }

    /// The few best single changes for each check of some name that does not pass.
    pub fn levers(self, name: &str, harness: &Harness<'_>) -> Result<Vec<Offer>> {
        self.begin(harness)?.offers(|check| check.name == name)
    }

    fn begin<'h>(mut self, harness: &'h Harness<'h>) -> Result<Search<'h>>
    where
        'a: 'h,
    {
        harness.report(0, self.budget as u64, trials::UNIT);
        self.job.choose_counts(harness)?;
        Search::new(Trials::new(self.plan, self.job, self.space, self.budget, harness))
    }
}

impl BalanceSearch for Tuning<'_> {
    const FILE: &'static str = "tuned.toml";
    const TABLE: &'static str = "trials.csv";

    fn settings(&self) -> Vec<String> {
        let mut settings = self.job.settings();
        settings.push(format!("{} trials", self.budget));
        for key in &self.space.keys {
            let labels: Vec<_> = key.choices.iter().map(|choice| choice.label.as_str()).collect();
            settings.push(format!("{}={}", key.name, labels.join(",")));
        }
        settings
    }

    fn run(self, harness: &Harness<'_>) -> Result<Proposal> {
        let mut search = self.begin(harness)?;
        // Some trials are kept for finding out what each change is for.
        search.trials.reserve = (search.trials.budget / 8).min(100);
        let offers = search.offers(|_| true)?;
        let confirmations = search.descend()?;
        search.conclude(&confirmations, &offers)
    }
}
