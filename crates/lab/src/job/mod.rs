//! Everything that one command plays, resolved and checked before any of it is.

mod cost;
mod pilot;
mod robustness;
mod row_replay;
mod run;
mod settling;
mod sketch;
mod write;

use std::sync::Arc;

use bottomwell_bots::PLAYERS_VERSION;
use bottomwell_document::{Assignment, Diagnostic, Error, Result, bail};
use bottomwell_results::{Check, Manifest, Metric, Question, Shard, Topic};
use itertools::Itertools;
pub use row_replay::replay_of_row;
pub use run::{Finished, Partial};

use self::{
    pilot::Pilot,
    settling::{Look, Settling},
};
use crate::{
    design::{Detail, Experiment, Remarks, Request, Spec, Study},
    limits::MAX_VARIANTS_IN_ALL,
    plan::Plan,
    play::{Harness, Lineup, NamedFactory, Variant},
    store::Shards,
    studies::{Recordings, study_of},
};

/// Resolved experiments and their checks.
#[derive(Clone, Debug)]
pub struct Job {
    /// All of its manifest that is known before any play, but for the experiments.
    head: Manifest,
    parts: Vec<JobPart>,
    detail: Detail,
}

/// One experiment, and what is played for it.
#[derive(Clone, Debug)]
struct JobPart {
    experiment: Experiment,
    checks: Vec<Check>,
    /// The variants that its analysis asks for.
    played: Vec<Variant>,
    pilot: Option<Pilot>,
    settling: Option<Settling>,
}

impl JobPart {
    /// The part for the experiment with this index, which takes its own of all the `checks`.
    fn new(index: usize, experiment: Experiment, checks: &[Check], pilot: Option<Pilot>) -> Result<Self> {
        experiment.check()?;
        let checks = checks.iter().filter(|check| check.experiment == index).cloned().collect_vec();
        let request = Request { experiment: &experiment, checks: &checks, detail: Detail::Sketch };
        let played = experiment.study.analysis(request)?.variants().into();
        let part = Self { experiment, checks, played, pilot, settling: None };
        part.lineup().check_bounded()?;
        Ok(part)
    }

    /// Has it play until its checks are settled, and leave out the work that none of them reads.
    fn settle(&mut self, max_games: Option<u64>) {
        if !self.checks.is_empty() {
            self.settling = Some(Settling { max_games });
        }
        self.leave_out_unchecked_work();
    }

    /// If it has checks, has it leave out the work that none of them reads.
    fn leave_out_unchecked_work(&mut self) {
        if !self.checks.is_empty() {
            self.experiment.study = self.study_for_its_checks();
        }
    }

    /// Its experiment's study, without the work that none of its checks reads.
    fn study_for_its_checks(&self) -> Arc<dyn Study> {
        let study = &self.experiment.study;
        study.narrowed_to(&self.checks).unwrap_or_else(|| study.clone())
    }

    /// When its checks are looked at. There is at least one look.
    fn looks(&self) -> Vec<Look> {
        let only = || vec![Look::only(self.experiment.seeds.count())];
        self.settling.map_or_else(only, |settling| settling.looks(&self.experiment))
    }

    fn lineup(&self) -> Lineup<'_> {
        Lineup { variants: &self.played, ..self.experiment.lineup() }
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
        let mut settling = plan.specs.iter().zip(&mut job.parts).filter(|(spec, _)| spec.settle).peekable();
        if settling.peek().is_some() {
            if plan.question != Question::Measure {
                remarks.note(Diagnostic::new(
                    "only `run` settles a plan's checks, so each experiment plays its own count",
                ));
            } else if shard.is_some() {
                bail!(
                    "settling cannot go with --shard: shards must agree on the number of games",
                    help = "leave out --settle and the plan's `settle`, or else --shard"
                );
            } else if plan.has_checks() {
                settling.for_each(|(spec, part)| part.settle(spec.max_games));
            } else {
                remarks.warn(Diagnostic::new("settling has no effect: there is no check"));
            }
        }
        if matches!(plan.question, Question::Tune { .. }) {
            job.parts.iter_mut().for_each(JobPart::leave_out_unchecked_work);
        }
        remarks.append(plan.remarks.clone());
        remarks.append(Remarks::about_tweaks(plan.specs.iter().flat_map(Spec::stacks)));
        for set in job.idle_sets(plan) {
            remarks.warn(set.value.at.says(format!("setting `{}` changes nothing in these games", set.key)));
        }
        for (spec, part) in plan.specs.iter().zip(&job.parts) {
            remarks.append_about(&spec.name, plan.hidden_changes(spec, &part.experiment));
        }
        remarks.append(about_externals(plan, &job));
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
            let checked = checks
                .iter()
                .filter(|check| check.experiment == index)
                .map(|check| check.metric.metric.clone());
            let precise = spec.precision.iter().filter_map(|precision| precision.metric.parse().ok());
            experiment.value_skills(
                spec.value_skills || checked.chain(precise).any(|metric: Metric| metric.is_of_skills()),
            );
            let pilot =
                spec.precision.as_ref().map(|precision| Pilot::new(precision, spec.max_games, &experiment));
            let part = pilot.transpose().and_then(|pilot| JobPart::new(index, experiment, &checks, pilot));
            parts.push(part.map_err(in_experiment(spec))?);
        }
        let externals = plan
            .specs
            .iter()
            .flat_map(|spec| &spec.externals)
            .filter(|external| external.factory.is_recorded());
        let outside = externals.map(|external| format!("{}: {}", external.name, external.factory.identity()));
        let head = Manifest {
            title: plan.title.clone(),
            sources: plan.sources(),
            checks,
            changes: plan.changes.clone(),
            question: plan.question.clone(),
            outside_players: outside.sorted().dedup().collect(),
            ..Manifest::default()
        };
        Ok((Self { head, parts, detail: Detail::Whole }, remarks))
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
            let experiment = Experiment::from_stored(experiment, study_of(experiment.kind.clone()))?;
            parts.push(JobPart::new(index, experiment, &stored.checks, None)?);
        }
        let Manifest { title, sources, checks, changes, question, outside_players, warnings, notes, .. } =
            stored.clone();
        let head = Manifest {
            title,
            sources,
            checks,
            changes,
            question,
            outside_players,
            warnings,
            notes,
            ..Manifest::default()
        };
        let mut job = Self { head, parts, detail: Detail::Whole };
        if let Some(change) = stored.change_to_best_payback()
            && job
                .experiments()
                .flat_map(|experiment| &experiment.variants)
                .any(|variant| variant.list_makers().next().is_some())
        {
            job.head.notes.push(format!(
                "the tables are whole, but no game is played again for the report or for replays/: {change}"
            ));
            job.detail = Detail::Sketch;
            job.parts.iter_mut().for_each(|part| part.experiment.keep_replays = None);
        }
        Ok(job)
    }

    /// The job that sets some recordings beside the crowd. `sources` says which data has that crowd.
    pub fn of_recordings(recordings: &Recordings, sources: Vec<String>) -> Self {
        let part = |experiment: &Experiment| JobPart {
            experiment: experiment.clone(),
            checks: Vec::new(),
            played: experiment.variants.clone(),
            pilot: None,
            settling: None,
        };
        let warning = |text: &String| bottomwell_results::Warning { topic: Topic::Other, text: text.clone() };
        let head = Manifest {
            title: "Recorded games".into(),
            sources,
            question: Question::Playtest,
            warnings: recordings.left_out.iter().map(warning).collect(),
            notes: recordings.notes.clone(),
            ..Manifest::default()
        };
        Self { head, parts: recordings.experiment.iter().map(part).collect(), detail: Detail::Whole }
    }

    /// Plays the pilot of each experiment that asks for a precision, and sets its number of games.
    pub fn choose_counts(&mut self, harness: &Harness<'_>) -> Result<Remarks> {
        let mut remarks = Remarks::default();
        for JobPart { experiment, pilot, .. } in &mut self.parts {
            let Some(pilot) = pilot else { continue };
            pilot.choose_count(experiment, harness, &mut remarks)?;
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

    /// Whoever plays in it and is not one of our players.
    pub fn externals(&self) -> impl Iterator<Item = &NamedFactory> {
        self.experiments().flat_map(|it| &it.variants).flat_map(|variant| variant.mix.externals())
    }

    /// Its checks, each of one variant.
    pub fn checks(&self) -> &[Check] {
        &self.head.checks
    }

    /// Which data is used, in words.
    pub fn sources(&self) -> &[String] {
        &self.head.sources
    }

    /// Whatever decides its games besides its manifest.
    pub fn settings(&self) -> Vec<String> {
        let aim = |part: &JobPart| part.pilot.as_ref().map(Pilot::aim).unwrap_or_default();
        let settling = self.parts.iter().filter_map(|part| part.settling).map(|it| format!("{it:?}"));
        self.parts.iter().map(aim).chain(settling).collect()
    }

    /// Whether any of its experiments plays until its checks are settled.
    pub fn settles(&self) -> bool {
        self.parts.iter().any(|part| part.settling.is_some())
    }

    /// Its manifest so far.
    pub fn manifest(&self) -> Manifest {
        Manifest {
            format: Manifest::FORMAT.into(),
            version: Manifest::VERSION,
            program_version: env!("CARGO_PKG_VERSION").into(),
            players_version: PLAYERS_VERSION,
            experiments: self.experiments().map(Experiment::to_stored).collect(),
            ..self.head.clone()
        }
    }
}

/// For each external player: that it is not played, or that its games may not come out the same again.
fn about_externals(plan: &Plan, job: &Job) -> Remarks {
    let mut remarks = Remarks::default();
    for external in
        plan.specs.iter().flat_map(|spec| &spec.externals).filter(|external| external.factory.is_recorded())
    {
        let playing: Vec<_> =
            job.experiments().filter(|experiment| experiment.has_player(external)).collect();
        let name = &external.name;
        if playing.is_empty() {
            remarks.warn(format!("--outside {name} has no effect: no --player names it"));
            continue;
        }
        let kept = if playing.iter().any(|it| it.records_externals()) {
            "; each of its games in games.csv is kept in replays/"
        } else {
            ""
        };
        remarks.note(format!(
            "`{name}` is not one of our players, and may not repeat itself, so this result may not come out the same again{kept}"
        ));
    }
    remarks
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
