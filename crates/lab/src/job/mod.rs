//! Everything that one command plays, resolved and checked before any of it is.

mod cost;
mod readings;
mod row_replay;
mod run;
mod sketch;
mod warnings;
mod write;

use bottomwell_bots::PLAYERS_VERSION;
use bottomwell_document::{Assignment, Diagnostic, Error, Result, bail};
use bottomwell_results::{Check, Figures, Manifest, Metric, Shard};
pub use row_replay::replay_of_row;
pub use run::{Finished, Partial};

use crate::{
    audit,
    design::{Experiment, Plan, Remarks, Spec, Warning},
    limits::MAX_VARIANTS_IN_ALL,
    measure::{CheckResult, Estimator, is_of_skills},
    output::Shards,
    play::{Policy, Source, Study},
    probe::{Pilot, Probe},
};

const SHOPS_OTHERWISE: &str = "release 0.2.0 bought in another order under `best_payback`";

/// Resolved experiments and their checks.
#[derive(Clone, Debug)]
pub struct Job {
    /// All of its manifest that is known before any play, but for the experiments.
    head: Manifest,
    parts: Vec<JobPart>,
    /// Whether it goes without sample games, and without the searches of its audits.
    is_sketch: bool,
}

/// One experiment, and what is played for it.
#[derive(Clone, Debug)]
struct JobPart {
    experiment: Experiment,
    probe: Option<Probe>,
    pilot: Option<Pilot>,
}

impl JobPart {
    fn new(experiment: Experiment, is_checked: bool, pilot: Option<Pilot>) -> Result<Self> {
        experiment.check()?;
        audit::check(&experiment)?;
        let probe = Probe::of(&experiment, is_checked || pilot.is_some())?;
        let part = Self { experiment, probe, pilot };
        part.study().check_bounded()?;
        Ok(part)
    }

    /// The estimator for a check, over the variants of its [study](Self::study).
    fn estimator(&self, check: &Check) -> Result<Estimator> {
        let of_probe = self.probe.as_ref().and_then(|probe| probe.estimator(&self.experiment, check));
        of_probe.unwrap_or_else(|| self.experiment.estimator(check, |variant| variant))
    }

    /// What a check comes to, given its estimator, which has seen so many units, and what an audit's searches found.
    fn reading(
        &self,
        check: &Check,
        estimator: &Estimator,
        units: u64,
        audited: Option<&[Figures]>,
    ) -> CheckResult {
        match check.metric.parse() {
            Ok(Metric::Audit(measure)) => {
                audit::read_check(measure, check.bounds, audited.map(|all| &all[check.variant]))
            }
            _ => CheckResult::of(estimator, check.bounds, self.experiment.unit(), units),
        }
    }

    fn study(&self) -> Study<'_> {
        let own = self.experiment.study();
        self.probe.as_ref().map_or(own, |probe| Study { variants: &probe.variants, ..own })
    }
}

/// Says which experiment an error is in, if it has a name.
fn in_experiment(spec: &Spec) -> impl Fn(Error) -> Error {
    |error| if spec.name.is_empty() { error } else { error.within(&format!("in `{}`", spec.name)) }
}

impl Job {
    /// Resolves and checks a plan, and says what looks unmeant in it. No game is played.
    pub fn new(plan: &Plan, shard: Option<Shard>) -> Result<(Self, Remarks)> {
        if shard.is_some() && plan.specs.iter().any(|spec| spec.precision.is_some()) {
            let both = Diagnostic::new(
                "a precision cannot go with --shard: shards must agree on the number of games",
            );
            let help = "run it with --dry-run and no --shard to learn the number, then give that as --games";
            return Err(both.help(help).into());
        }
        let (mut job, mut remarks) = Self::resolve(plan)?;
        remarks.append(plan.remarks.clone());
        remarks.append(Remarks::about_tweaks(plan.specs.iter().flat_map(Spec::stacks)));
        for set in job.idle_sets(plan) {
            remarks.warn(Warning::IdleSet(set));
        }
        for (spec, part) in plan.specs.iter().zip(&job.parts) {
            remarks.append_about(&spec.name, plan.hidden_changes(spec, &part.experiment));
        }
        remarks.append(warnings::about_externals(plan, &job));
        job.head.shard = shard;
        remarks.add_to(&mut job.head);
        Ok((job, remarks))
    }

    /// Resolves and checks a plan, without the slower searches for data that has no effect.
    pub(crate) fn resolve(plan: &Plan) -> Result<(Self, Remarks)> {
        check_before_resolving(plan)?;
        let mut remarks = Remarks::default();
        let mut experiments = Vec::new();
        for spec in &plan.specs {
            let (experiment, about_it) = spec.resolve().map_err(in_experiment(spec))?;
            experiments.push(experiment);
            remarks.append(about_it);
        }
        let checks = plan.resolve_checks(&experiments)?;

        let mut parts = Vec::new();
        for (index, (spec, mut experiment)) in plan.specs.iter().zip(experiments).enumerate() {
            let checked = checks.iter().filter(|check| check.experiment == index).map(|check| &check.metric);
            let is_whole_audit = spec.kind.is_audit() && !spec.kind.is_quick_audit();
            if spec.value_skills
                || is_whole_audit
                || checked.chain(spec.own_metrics()).any(|name| is_of_skills(name))
            {
                experiment.value_skills();
            }
            let pilot =
                spec.precision.as_ref().map(|precision| Pilot::new(precision, spec.max_games, &experiment));
            let is_checked = checks.iter().any(|check| check.experiment == index);
            let part = pilot.transpose().and_then(|pilot| JobPart::new(experiment, is_checked, pilot));
            parts.push(part.map_err(in_experiment(spec))?);
        }
        let mut sources = Vec::new();
        for source in plan.specs.iter().flat_map(Spec::sources) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        let head = Manifest {
            title: plan.title.clone(),
            sources,
            checks,
            changes: plan.changes.clone(),
            is_comparison: plan.is_comparison,
            ..Manifest::default()
        };
        Ok((Self { head, parts, is_sketch: false }, remarks))
    }

    /// The `--set`s that change nothing in any experiment.
    fn idle_sets(&self, plan: &Plan) -> Vec<Assignment> {
        let mut each = plan.specs.iter().zip(self.experiments()).map(|(spec, it)| spec.idle_sets(it));
        let mut idle = each.next().unwrap_or_default();
        while !idle.is_empty()
            && let Some(also_idle) = each.next()
        {
            idle.retain(|set| also_idle.iter().any(|other| other.key == set.key));
        }
        idle
    }

    /// The job that some shards are the parts of.
    pub fn of_shards(shards: &Shards) -> Result<Self> {
        let stored = &shards.manifest;
        if stored.players_version != PLAYERS_VERSION {
            let version = &stored.program_version;
            bail!("these shards' players are those of version {version}; merge them with that");
        }
        let mut parts = Vec::new();
        for (index, experiment) in stored.experiments.iter().enumerate() {
            let is_checked = stored.checks.iter().any(|check| check.experiment == index);
            parts.push(JobPart::new(Experiment::from_manifest(experiment)?, is_checked, None)?);
        }
        let mut head = Manifest {
            title: stored.title.clone(),
            sources: stored.sources.clone(),
            checks: stored.checks.clone(),
            changes: stored.changes.clone(),
            is_comparison: stored.is_comparison,
            notes: stored.notes.clone(),
            ..Manifest::default()
        };
        head.add_warnings(&stored.typed_warnings().collect::<Vec<_>>());
        let is_ranked = |part: &JobPart| {
            part.experiment.variants.iter().any(|it| it.choice.policy == Policy::BestPayback)
        };
        let is_sketch = stored.version < 3 && parts.iter().any(is_ranked);
        if is_sketch {
            head.notes.push(format!("the tables are whole, but no game is played again for the report or for replays/: {SHOPS_OTHERWISE}"));
            parts.iter_mut().for_each(|part| part.experiment.keep_replays = None);
        }
        Ok(Self { head, parts, is_sketch })
    }

    /// Plays the pilot of each experiment that asks for a precision, and sets its number of games.
    pub fn choose_counts(&mut self, source: &mut dyn Source) -> Result<Remarks> {
        let mut remarks = Remarks::default();
        for JobPart { experiment, pilot, .. } in &mut self.parts {
            let Some(pilot) = pilot else { continue };
            if let Some(warning) = pilot.choose_count(experiment, source)? {
                remarks.warn(warning);
            }
            experiment.check()?;
        }
        remarks.add_to(&mut self.head);
        Ok(remarks)
    }

    /// Its experiments.
    pub fn experiments(&self) -> impl Iterator<Item = &Experiment> {
        self.parts.iter().map(|part| &part.experiment)
    }

    pub(crate) fn experiment(&self, index: usize) -> &Experiment {
        &self.parts[index].experiment
    }

    /// Its checks, each of one variant.
    pub fn checks(&self) -> &[Check] {
        &self.head.checks
    }

    /// The checks of one experiment, each with its position among all.
    pub(crate) fn checks_of(&self, experiment: usize) -> impl Iterator<Item = (usize, &Check)> {
        self.checks().iter().enumerate().filter(move |(_, check)| check.experiment == experiment)
    }

    /// Which data is used, in words.
    pub fn sources(&self) -> &[String] {
        &self.head.sources
    }

    /// Whatever decides its games besides its manifest.
    pub fn settings(&self) -> Vec<String> {
        self.parts.iter().map(|part| part.pilot.as_ref().map(Pilot::aim).unwrap_or_default()).collect()
    }

    /// Its manifest so far.
    pub fn manifest(&self) -> Manifest {
        Self::signed(Manifest {
            experiments: self.experiments().map(Experiment::to_manifest).collect(),
            ..self.head.clone()
        })
    }

    /// A manifest with the versions of its layout, of this program and of its players.
    pub fn signed(manifest: Manifest) -> Manifest {
        Manifest {
            version: Manifest::VERSION,
            program_version: env!("CARGO_PKG_VERSION").into(),
            players_version: PLAYERS_VERSION,
            ..manifest
        }
    }
}

fn check_before_resolving(plan: &Plan) -> Result<()> {
    for spec in &plan.specs {
        spec.check().map_err(in_experiment(spec))?;
    }
    let count: usize = plan.specs.iter().map(Spec::variant_count).sum();
    if count > MAX_VARIANTS_IN_ALL {
        bail!("there are {count} variants: past the limit of {MAX_VARIANTS_IN_ALL} variants in all");
    }
    Ok(())
}
