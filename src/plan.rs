//! Plans for programs: what `run` plays, with a verdict on each check.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use bottomwell_document::{self as document, counted, printable};
use bottomwell_lab as lab;
use bottomwell_report::sentences_of_checks;
use bottomwell_results::{Outcome, rows};
use bottomwell_stack::Patch;

use crate::{Error, Estimate, Results, built_in, play, results::if_known};

/// A file of experiments, and of checks that their figures must meet.
///
/// ```no_run
/// #[test]
/// fn the_design_keeps_its_promises() -> Result<(), bottomwell::Error> {
///     bottomwell::Plan::load("plans/pacing.toml")?.run()?.assert_passed();
///     Ok(())
/// }
/// ```
///
/// It plays the data that `bottomwell run` would. So unless it is given a folder, that is the nearest `balance/` in the
/// working folder or above it. Each method is the flag of the same name, and mistakes in them are reported when it is run.
#[derive(Clone, Debug)]
#[must_use]
pub struct Plan {
    plan: lab::Plan,
    balance: Vec<PathBuf>,
    presets: Vec<String>,
    set: Vec<String>,
    seed: Option<u64>,
}

impl Plan {
    /// Reads a plan's file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let plan = lab::Plan::load_all(&[path.as_ref().into()], &built_in::stack()).map_err(Error)?;
        Ok(Self { plan, balance: Vec::new(), presets: Vec::new(), set: Vec::new(), seed: None })
    }

    /// Adds a balance folder or file.
    pub fn balance(mut self, path: impl Into<PathBuf>) -> Self {
        self.balance.push(path.into());
        self
    }

    /// Adds a preset. Those that are added take the place of the plan's own.
    pub fn preset(mut self, name: &str) -> Self {
        self.presets.push(name.into());
        self
    }

    /// Sets one value, such as `walls.roots.hp`, in every experiment.
    pub fn set(mut self, key: &str, value: impl fmt::Display) -> Self {
        self.set.push(format!("{key}={value}"));
        self
    }

    /// Which sample to play. Another is independent of it.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Plays each experiment until its checks have a verdict: fewer games than it asks for, or up to ten times as many.
    pub fn settle(mut self) -> Self {
        self.plan.set_settling(true);
        self
    }

    /// Plays it on every core, and writes no file. A check that fails is no error: ask the [`Checks`].
    pub fn run(&self) -> Result<Checks, Error> {
        self.with_data().and_then(|plan| play::in_memory(&plan)).map(Checks::of).map_err(Error)
    }

    /// Plays it, and writes its tables and `report.html` to a folder, as the command does.
    pub fn run_into(&self, folder: impl AsRef<Path>) -> Result<Checks, Error> {
        self.with_data()
            .and_then(|plan| play::into_folder(&plan, folder.as_ref()))
            .map(Checks::of)
            .map_err(Error)
    }

    fn with_data(&self) -> document::Result<lab::Plan> {
        let mut plan = self.plan.clone();
        for spec in &mut plan.specs {
            spec.stack.add_choices(&self.balance, &self.presets, Patch::from_flags("set", &self.set)?)?;
            lab::Sampling { seed: self.seed, ..lab::Sampling::default() }.apply(spec);
        }
        Ok(plan)
    }
}

/// Where a check's interval lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Wholly within its bounds.
    Pass,
    /// Wholly outside them.
    Fail,
    /// Across a bound, or not known. More games may settle it.
    Unclear,
}

/// What one check came to for one variant. It prints as a sentence that has its figures and its bounds.
#[derive(Clone, Debug)]
pub struct Check {
    row: rows::Checked,
    sentence: String,
}

impl Check {
    /// Its name in the plan, as in `checks.csv`.
    pub fn name(&self) -> &str {
        &self.row.check
    }

    /// The name of its experiment.
    pub fn experiment(&self) -> &str {
        &self.row.experiment
    }

    /// The label of its variant.
    pub fn variant(&self) -> &str {
        &self.row.variant
    }

    /// What was measured. None if it has no value, as with the time to a wall that too few careers break.
    pub fn estimate(&self) -> Option<Estimate> {
        if_known(self.row.value)
    }

    /// Whether it holds.
    pub fn verdict(&self) -> Verdict {
        match self.row.verdict {
            rows::Verdict::Pass => Verdict::Pass,
            rows::Verdict::Fail => Verdict::Fail,
            rows::Verdict::Unclear => Verdict::Unclear,
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.sentence))
    }
}

/// What a plan came to. It prints how many checks pass, and a line for each that does not.
#[derive(Clone)]
#[must_use = "a check that fails is no error, so ask whether they passed"]
pub struct Checks {
    checks: Vec<Check>,
    outcome: Outcome,
}

impl Checks {
    fn of(outcome: Outcome) -> Self {
        let each = outcome.checks.iter().cloned().zip(sentences_of_checks(&outcome));
        Self { checks: each.map(|(row, sentence)| Check { row, sentence }).collect(), outcome }
    }

    /// Each check, once for each variant that it applies to, as in `checks.csv`.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// Whether the command would exit 0: every check passes. One that is unclear does not.
    pub fn passed(&self) -> bool {
        self.outcome.passed()
    }

    /// Panics unless it has [passed](Checks::passed), with a line for each check that has not.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }

    /// The figures of the experiment that has a name.
    pub fn results(&self, experiment: &str) -> Option<Results> {
        let index = self.outcome.manifest.experiments.iter().position(|it| it.name == experiment)?;
        Some(Results::of(&self.outcome, index))
    }

    /// What looked unmeant.
    pub fn warnings(&self) -> Vec<String> {
        self.outcome.manifest.warnings.iter().map(ToString::to_string).collect()
    }
}

impl fmt::Display for Checks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let manifest = &self.outcome.manifest;
        let others: Vec<_> = self.checks.iter().filter(|check| check.verdict() != Verdict::Pass).collect();
        let (passing, all) = (self.checks.len() - others.len(), counted(self.checks.len(), "check"));
        let head =
            format!("{}: {passing} of {all} passed, under {}", manifest.title, manifest.sources.join(" + "));
        f.write_str(&printable(&head))?;
        others.iter().try_for_each(|check| write!(f, "\n  {check}"))
    }
}

impl fmt::Debug for Checks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
