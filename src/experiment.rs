//! Experiments for programs: what `sweep` and `campaign` play.

use std::{
    fmt,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use bottomwell_bots::Player;
use bottomwell_document::{self as document, Assignment, Node, Origin, Value, error};
use bottomwell_lab::{Partial, Plan, Sampling, Spec, Vary};
use bottomwell_results::{Kind, Length};
use bottomwell_stack::{Layer, Patch, Tier};

use crate::{Results, built_in, own_player::OwnPlayer, play};

document::public_error! {
    /// Why an experiment or a plan could not be run. It prints every mistake, with its place and likely fix.
}

/// Variants of the built-in data, to play on the same seeds.
///
/// Each method is the flag of the same name, with the same default. Unlike the command, it reads
/// a `balance/` folder only if told to. Mistakes are reported when it is run.
#[derive(Clone, Debug)]
#[must_use]
pub struct Experiment {
    spec: Spec,
    /// These are read each time that it is run.
    balance: Vec<PathBuf>,
    sampling: Sampling,
    own: Vec<OwnPlayer>,
    errors: document::Error,
}

type Observer<'a> = dyn FnMut(&Results) -> ControlFlow<()> + Send + 'a;

impl Experiment {
    /// Single runs.
    pub fn sweep() -> Self {
        Self::of(Spec::new(Kind::Sweep, built_in::stack()))
    }

    /// Careers of a number of `runs`.
    pub fn campaign(runs: u64) -> Self {
        Self::of(Spec::new(Kind::Campaign, built_in::stack()).lasting(Length::Runs(runs)))
    }

    /// Careers that end with the run which brings them to a number of `minutes`, pauses included.
    pub fn campaign_of_minutes(minutes: u64) -> Self {
        Self::of(Spec::new(Kind::Campaign, built_in::stack()).lasting(Length::Minutes(minutes)))
    }

    fn of(spec: Spec) -> Self {
        Self {
            spec,
            balance: Vec::new(),
            sampling: Sampling::default(),
            own: Vec::new(),
            errors: document::Error::default(),
        }
    }

    /// Adds a balance folder or file. A folder lies under the presets, and a file over them.
    pub fn balance(mut self, path: impl Into<PathBuf>) -> Self {
        self.balance.push(path.into());
        self
    }

    /// Lays a preset over the balance folder, and over any earlier preset. `none` drops those before it.
    pub fn preset(mut self, name: &str) -> Self {
        self.errors.absorb(self.spec.stack.add_presets(&[name.into()]));
        self
    }

    /// Sets one value, such as `walls.roots.hp`, in every variant.
    pub fn set(mut self, key: &str, value: impl fmt::Display) -> Self {
        let patch = self.errors.absorb(Patch::from_flags("set", &[format!("{key}={value}")]));
        self.spec.stack.add(Layer::patch(Tier::Set, patch.unwrap_or_default()));
        self
    }

    /// Adds an axis. The first value of the last axis is the baseline.
    pub fn vary(mut self, key: &str, values: impl IntoIterator<Item = impl fmt::Display>) -> Self {
        let at = Origin::flag("vary", key);
        let node = |value| Node { value, at: at.clone() };
        let values = values.into_iter().map(|value| node(Value::Bare(value.to_string())));
        let vary = Assignment::new(key, node(Value::List(values.collect()))).and_then(|all| Vary::new(&all));
        self.spec.vary.extend(self.errors.absorb(vary));
        self
    }

    /// Adds a player or a crowd. Several make an axis, and with none `crowd` plays.
    pub fn player(mut self, name: &str) -> Self {
        self.spec.players.push(name.into());
        self
    }

    /// Adds a player of your own to that axis. `make` is called for each game or career, on any thread.
    ///
    /// ```
    /// use bottomwell_bots::{Keys, Player, View};
    /// use bottomwell_core::{Input, Noise};
    ///
    /// struct Dropper;
    /// impl Player for Dropper {
    ///     fn play(&mut self, view: &View<'_>, _: &mut Noise, keys: &mut Keys) {
    ///         keys.press(view.now() + 500, Input::HardDrop);
    ///     }
    /// }
    ///
    /// let results = bottomwell::Experiment::sweep().player("average").own_player("dropper", || Dropper).count(20).run()?;
    /// assert!(results.variant("dropper").unwrap().difference("lines").unwrap().high < 0.0);
    /// # Ok::<(), bottomwell::Error>(())
    /// ```
    pub fn own_player<P: Player + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        self.own.push(OwnPlayer::new(name, make));
        self.player(name)
    }

    /// Adds a loadout: `none`, `all`, or ids joined by commas. Several make an axis.
    pub fn skills(mut self, loadout: &str) -> Self {
        self.spec.skills.push(loadout.into());
        self
    }

    /// Has walls broken before the first run: `all`, or ids joined by commas.
    pub fn broken(mut self, ids: &str) -> Self {
        self.spec.broken = Some(ids.into());
        self
    }

    /// Adds a way to shop in a career: `cheapest`, `best_payback`, `random`, `none`, a branch of the tree, or
    /// `id+id+id`. Several make an axis, and with none the player buys the cheapest skill.
    pub fn policy(mut self, name: &str) -> Self {
        if !self.spec.unit.is_career() {
            self.errors.push(format!("the policy `{name}` needs careers: a sweep buys nothing").into());
        }
        self.sampling.policy.push(name.into());
        self
    }

    /// The number of games, or of careers, for each variant.
    pub fn count(mut self, count: u64) -> Self {
        self.sampling.games = Some(count);
        self.sampling.campaigns = Some(count);
        self
    }

    /// Which sample to play. Another is independent of it.
    pub fn seed(mut self, seed: u64) -> Self {
        self.sampling.seed = Some(seed);
        self
    }

    /// Plays it on every core.
    pub fn run(&self) -> Result<Results, Error> {
        self.play(None)
    }

    /// Plays it, showing the results so far to `observe` about twice a second. If that breaks, those
    /// are what is returned.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let experiment = bottomwell::Experiment::sweep().count(100_000_000);
    /// let results = experiment.run_while(|so_far| match so_far.count() {
    ///     ..100 => ControlFlow::Continue(()),
    ///     _ => ControlFlow::Break(()),
    /// })?;
    /// assert!((100..100_000).contains(&results.count()));
    /// # Ok::<(), bottomwell::Error>(())
    /// ```
    pub fn run_while(
        &self,
        mut observe: impl FnMut(&Results) -> ControlFlow<()> + Send,
    ) -> Result<Results, Error> {
        self.play(Some(&mut observe))
    }

    /// Plays it, and writes its tables and `report.html` to a folder, as the command does. Each game of a player of your
    /// own is kept there as a replay.
    pub fn run_into(&self, folder: impl AsRef<Path>) -> Result<Results, Error> {
        let outcome = play::into_folder(&self.plan(true)?, folder.as_ref()).map_err(Error)?;
        Ok(Results::of(&outcome, 0))
    }

    fn plan(&self, records: bool) -> Result<Plan, Error> {
        let mut spec = self.errors.clone().or(self.spec.clone()).map_err(Error)?;
        spec.stack.add_paths(&self.balance).map_err(Error)?;
        self.sampling.apply(&mut spec);
        spec.externals = self.own.iter().map(|own| own.factory(records)).collect();
        Ok(Plan::of("Experiment", spec))
    }

    fn play(&self, mut observe: Option<&mut Observer<'_>>) -> Result<Results, Error> {
        let (job, harness) = play::prepare(&self.plan(false)?).map_err(Error)?;
        let manifest = job.manifest();

        let mut stopped_at = None;
        let mut after_batch = |partial: &Partial<'_>| {
            let Some(observe) = &mut observe else { return Ok(ControlFlow::Continue(())) };
            let so_far = Results::new(&manifest, 0, partial.figures());
            let next = observe(&so_far);
            stopped_at = next.is_break().then_some(so_far);
            Ok(next)
        };
        let finished = job.run_while(&harness, &mut after_batch).map_err(Error)?;
        let whole = finished.map(|it| Results::of(&it.outcome, 0));
        whole.or(stopped_at).ok_or_else(|| Error(error!("the run was stopped")))
    }
}
