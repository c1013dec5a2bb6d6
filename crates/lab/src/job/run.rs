//! Running a job: runs from a harness, a result as a value.

use std::{collections::BTreeSet, ops::ControlFlow};

use bottomwell_document::{ErrorKind, Result, error};
use bottomwell_results::{Check, Figures, Length, Outcome, Seeds};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Job, JobPart, Look, settling};
use crate::{
    design::{Analysis, Detail, Experiment, Remarks, Request, Scrutiny},
    measure::{CheckResult, Estimator},
    play::{Batch, Harness, Lineup, SampleUnit, Steps},
    store::units_of,
};

/// What a job came to.
#[derive(Clone, Debug)]
pub struct Finished {
    /// The result. Its manifest has no command yet.
    pub outcome: Outcome,
    /// What the games showed to be unmeant. The manifest has these too.
    pub remarks: Remarks,
}

type Observer<'a> = dyn FnMut(&Partial<'_>) -> Result<ControlFlow<()>> + Send + 'a;

/// Where a job stands after one batch.
pub struct Partial<'a> {
    /// The position of the experiment that is being played.
    pub(super) index: usize,
    pub(super) batch: &'a Batch,
    analysis: &'a dyn Analysis,
}

impl Partial<'_> {
    /// The figures of each variant of the experiment that is being played, so far.
    pub fn figures(&self) -> Vec<Figures> {
        rounded(self.analysis.figures())
    }
}

fn rounded(figures: Vec<Figures>) -> Vec<Figures> {
    figures.into_par_iter().map(Figures::rounded).collect()
}

/// An experiment's analysis, with an estimator for each of its checks.
struct Underway<'a> {
    request: Request<'a>,
    analysis: Box<dyn Analysis + 'a>,
    estimators: Vec<Estimator>,
    /// If it asks for a precision: that metric in each variant.
    for_precision: Vec<Estimator>,
}

impl<'a> Underway<'a> {
    fn new(request: Request<'a>) -> Result<Self> {
        let analysis = request.experiment.study.analysis(request)?;
        let estimator =
            |check| analysis.estimator(check)?.map_or_else(|| request.experiment.estimator(check), Ok);
        Ok(Self {
            request,
            estimators: request.checks.iter().map(estimator).try_collect()?,
            analysis,
            for_precision: Vec::new(),
        })
    }

    fn add(&mut self, lineup: &Lineup<'_>, batch: &Batch) {
        let Self { analysis, estimators, for_precision, .. } = self;
        rayon::scope(|threads| {
            threads.spawn(|_| Estimator::add_to_all(estimators, lineup, batch));
            threads.spawn(|_| Estimator::add_to_all(for_precision, lineup, batch));
            analysis.add(lineup, batch);
        });
    }

    /// What the check with this index comes to at a look, as far as its estimator can tell.
    fn reading(&self, index: usize, look: Look) -> CheckResult {
        let Request { experiment, checks, .. } = self.request;
        CheckResult::of(
            &self.estimators[index],
            checks[index].bounds,
            experiment.unit,
            look.count,
            look.wider,
        )
    }

    fn is_settled(&self, look: Look, full: u64) -> bool {
        let is_settled =
            |(index, check)| settling::is_settled(check, &self.reading(index, look), look.count, full);
        self.request.checks.par_iter().enumerate().all(is_settled)
    }

    /// Its figures, and what each of its checks comes to at its last look.
    fn finish(
        self,
        look: Look,
        harness: &Harness<'_>,
        remarks: &mut Remarks,
    ) -> Result<(Vec<Figures>, Vec<CheckResult>)> {
        let Request { experiment, checks, .. } = self.request;
        let figures = rounded(self.analysis.finish(harness, remarks)?);
        let read = |(index, check): (usize, &Check)| {
            let found = self.analysis.reading(check, &figures[check.variant]);
            let mut reading = found.unwrap_or_else(|| self.reading(index, look));
            settling::doubt_if_cut_short(
                check,
                &mut reading,
                experiment.unit,
                look.count,
                experiment.seeds.count(),
            );
            reading
        };
        let readings = checks.par_iter().enumerate().map(read).collect();
        Ok((figures, readings))
    }
}

impl Job {
    /// Takes every run from a harness.
    pub fn run(&self, harness: &Harness<'_>) -> Result<Finished> {
        self.run_showing(harness, |_| Ok(()))
    }

    /// Takes every run from a harness, and shows each batch to `show`.
    pub(super) fn run_showing(
        &self,
        harness: &Harness<'_>,
        mut show: impl FnMut(&Partial<'_>) -> Result<()> + Send,
    ) -> Result<Finished> {
        let finished = self.run_while(harness, &mut |partial| show(partial).map(ControlFlow::Continue))?;
        finished.ok_or_else(|| error!("the run was stopped"))
    }

    /// Takes every run from a harness, and shows each batch to `observe`. None if that stops it.
    pub fn run_while(&self, harness: &Harness<'_>, observe: &mut Observer<'_>) -> Result<Option<Finished>> {
        let mut progress = Steps { done: 0, total: self.work(), unit: Steps::RUNS };
        let mut outcome = Outcome { manifest: self.manifest(), ..Outcome::default() };
        let mut remarks = Remarks::default();
        let mut readings = Vec::new();
        for (index, part @ JobPart { experiment, checks, pilot, .. }) in self.parts.iter().enumerate() {
            let mut underway = Underway::new(Request { experiment, checks, detail: self.detail })?;
            let Some(look) = self.play(index, &mut underway, harness, &mut progress, observe)? else {
                return Ok(None);
            };
            // A shard has seen only part of the evidence, so it judges nothing.
            if self.head.shard.is_some() {
                outcome.figures.push(rounded(underway.analysis.figures()));
                continue;
            }
            let miss =
                pilot.as_ref().and_then(|pilot| pilot.miss(experiment, look.count, &underway.for_precision));
            let mut own_remarks = Remarks::default();
            let (mut figures, own_readings) = underway.finish(look, harness, &mut own_remarks)?;
            miss.into_iter().for_each(|miss| own_remarks.note(miss));
            if let (Some(_), Seeds::Sample { count, .. }) =
                (part.settling, &mut outcome.manifest.experiments[index].seeds)
            {
                let most = part.looks().last().map_or(look.count, |last| last.count);
                own_remarks.note(settling::account(experiment.unit, look, most, checks, &own_readings));
                *count = look.count;
                outcome.manifest.has_wider_checks |= look.widens_any(checks);
            }
            if experiment.tries_other_players && self.detail == Detail::Whole {
                let seeds = &outcome.manifest.experiments[index].seeds;
                part.add_robustness(seeds, &mut figures, &own_readings, harness, &mut own_remarks)?;
            }
            progress.done += self.games_to_finish(part);
            remarks.append_about(&experiment.name, own_remarks);
            outcome.figures.push(figures);
            readings.push(own_readings);
        }

        let checked =
            |(check, reading): (&Check, _)| self.experiment(check.experiment).checked(check, reading);
        outcome.checks = self.checks().iter().zip(self.in_order_of_checks(readings)).map(checked).collect();
        let variants = self.experiments().flat_map(|experiment| &experiment.variants);
        for external in variants.flat_map(|variant| variant.mix.externals()) {
            if let Some(text) = external.factory.warning()? {
                remarks.warn(text);
            }
        }
        remarks.add_to(&mut outcome.manifest);
        outcome.round();
        Ok(Some(Finished { outcome, remarks }))
    }

    /// Plays the experiment with this index up to the look that settles it, or else its last. None if `observe` stops it.
    fn play(
        &self,
        index: usize,
        underway: &mut Underway<'_>,
        harness: &Harness<'_>,
        progress: &mut Steps,
        observe: &mut Observer<'_>,
    ) -> Result<Option<Look>> {
        let part = &self.parts[index];
        let (lineup, looks) = (part.lineup(), part.looks());
        let (own, most) = (lineup.seeds.count(), looks.last().map_or(0, |last| last.count));
        let runs_a_unit = lineup.variants.len() as u64 * lineup.unit.size();
        underway.for_precision = part.pilot.iter().flat_map(|pilot| pilot.estimators.clone()).collect();
        let mut played = 0;
        for look in looks {
            progress.total += runs_a_unit * look.count.saturating_sub(own.max(played));
            let mut take = |batch: &Batch| {
                underway.add(&lineup, batch);
                progress.done += batch.runs_made;
                harness.report(progress.done, progress.total, progress.unit);
                observe(&Partial { index, batch, analysis: &*underway.analysis })
            };
            let units = units_of(self.head.shard, look.count);
            if harness.stream(&lineup, units.start.max(played)..units.end, &mut take)?.is_break() {
                return Ok(None);
            }
            played = look.count;
            if played == most || underway.is_settled(look, own.min(most)) {
                progress.total -= runs_a_unit * own.saturating_sub(played);
                return Ok(Some(look));
            }
        }
        Ok(None)
    }

    /// What some checks of one experiment come to on some seeds, in careers of its own length unless another is given.
    /// They may be those of another job of the same plan. None if these games are past a limit.
    pub(crate) fn read_checks(
        &self,
        checks: &[Check],
        seeds: &Seeds,
        length: Option<Length>,
        scrutiny: Scrutiny,
        harness: &Harness<'_>,
    ) -> Result<Option<Vec<CheckResult>>> {
        let mut part = JobPart { checks: checks.into(), ..self.parts[checks[0].experiment].clone() };
        if let Some(length) = length {
            part.experiment.unit = SampleUnit::Career(length);
        }
        part.unless_past_a_limit(part.read_checks(seeds, scrutiny, harness), harness)
    }

    /// Puts the readings of each experiment together.
    fn in_order_of_checks(&self, readings: Vec<Vec<CheckResult>>) -> Vec<CheckResult> {
        let mut readings = readings.into_iter().map(Vec::into_iter).collect_vec();
        self.checks().iter().filter_map(|check| readings.get_mut(check.experiment)?.next()).collect()
    }
}

impl JobPart {
    /// What each of its checks comes to on some seeds. Only what they need is played.
    pub(super) fn read_checks(
        &self,
        seeds: &Seeds,
        scrutiny: Scrutiny,
        harness: &Harness<'_>,
    ) -> Result<Vec<CheckResult>> {
        let (experiment, checks) = &self.narrowed_to_checks(seeds);
        let mut underway = Underway::new(Request { experiment, checks, detail: Detail::Checks(scrutiny) })?;
        let variants = &underway.analysis.variants().to_vec();
        let lineup = Lineup { variants, ..experiment.lineup() };
        harness.stream_all(&lineup, |batch| underway.add(&lineup, batch))?;
        underway
            .finish(Look::only(seeds.count()), harness, &mut Remarks::default())
            .map(|(_, readings)| readings)
    }

    /// What some play came to, or None if it was refused. Our own players fail only where games are past a limit, so any
    /// other error is that of a stop, of a file or of an external player, and is passed on.
    pub(super) fn unless_past_a_limit<T>(
        &self,
        played: Result<T>,
        harness: &Harness<'_>,
    ) -> Result<Option<T>> {
        harness.check_running()?;
        let are_ours = self.experiment.variants.iter().all(|variant| variant.mix.are_all_ours());
        match played {
            Err(error) if are_ours && error.kind() != ErrorKind::Io => Ok(None),
            played => played.map(Some),
        }
    }

    /// Its experiment on some seeds, with only the variants that are checked, and its checks of those.
    fn narrowed_to_checks(&self, seeds: &Seeds) -> (Experiment, Vec<Check>) {
        let used: BTreeSet<_> = self.checks.iter().flat_map(Check::variants).collect();
        let variants =
            used.iter().map(|&index| self.experiment.variants[index].clone().placed(Vec::new(), None));
        let mut experiment = Experiment {
            seeds: seeds.clone(),
            axes: Vec::new(),
            variants: variants.collect(),
            study: self.study_for_its_checks(),
            ..self.experiment.clone()
        };
        experiment.value_skills(self.checks.iter().any(|check| check.metric.metric.is_of_skills()));

        let position = |variant: usize| used.range(..variant).count();
        let moved = |check: &Check| Check {
            variant: position(check.variant),
            against: check.against.map(|(other, relation)| (position(other), relation)),
            ..check.clone()
        };
        (experiment, self.checks.iter().map(moved).collect())
    }
}
