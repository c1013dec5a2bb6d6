//! Running a job: runs from a harness, a result as a value.

use std::{collections::BTreeSet, ops::ControlFlow};

use bottomwell_document::Result;
use bottomwell_results::{Check, Figures, Outcome, Seeds};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Job, JobPart};
use crate::{
    design::{Analysis, Detail, Experiment, Remarks, Request},
    measure::{CheckResult, Estimator},
    play::{Batch, Harness, Lineup, Steps},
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
}

impl<'a> Underway<'a> {
    fn new(request: Request<'a>) -> Result<Self> {
        let analysis = request.experiment.study.analysis(request)?;
        let estimator =
            |check| analysis.estimator(check)?.map_or_else(|| request.experiment.estimator(check), Ok);
        Ok(Self { request, estimators: request.checks.iter().map(estimator).try_collect()?, analysis })
    }

    fn add(&mut self, lineup: &Lineup<'_>, batch: &Batch) {
        self.analysis.add(lineup, batch);
        Estimator::add_to_all(&mut self.estimators, lineup, batch);
    }

    /// Its figures, and what each of its checks comes to.
    fn finish(
        self,
        harness: &Harness<'_>,
        remarks: &mut Remarks,
    ) -> Result<(Vec<Figures>, Vec<CheckResult>)> {
        let Request { experiment, checks, .. } = self.request;
        let figures = rounded(self.analysis.finish(harness, remarks)?);
        let read = |(check, estimator): (&Check, _)| {
            let of_estimator =
                || CheckResult::of(estimator, check.bounds, experiment.unit, experiment.seeds.count());
            self.analysis.reading(check, &figures[check.variant]).unwrap_or_else(of_estimator)
        };
        let readings = checks.iter().zip(&self.estimators).map(read).collect();
        Ok((figures, readings))
    }
}

impl Job {
    /// Takes every run from a harness, and shows each batch to `observe`. None if that stops it.
    pub fn run(&self, harness: &Harness<'_>, observe: &mut Observer<'_>) -> Result<Option<Finished>> {
        let (mut done, total) = (0, self.work());
        let mut outcome = Outcome::default();
        let mut remarks = Remarks::default();
        let mut readings = Vec::new();
        for (index, part @ JobPart { experiment, checks, pilot, .. }) in self.parts.iter().enumerate() {
            let lineup = part.lineup();
            let mut underway = Underway::new(Request { experiment, checks, detail: self.detail })?;
            let mut precision = pilot.as_ref().map(|pilot| pilot.estimators.clone()).unwrap_or_default();
            let mut take = |batch: &Batch| {
                underway.add(&lineup, batch);
                Estimator::add_to_all(&mut precision, &lineup, batch);
                done += batch.runs_made;
                harness.report(done, total, Steps::RUNS);
                observe(&Partial { index, batch, analysis: &*underway.analysis })
            };
            if harness.stream(&lineup, units_of(self.head.shard, lineup.seeds.count()), &mut take)?.is_break()
            {
                return Ok(None);
            }
            // A shard has seen only part of the evidence, so it judges nothing.
            if self.head.shard.is_some() {
                outcome.figures.push(rounded(underway.analysis.figures()));
                continue;
            }
            let mut own_remarks = Remarks::default();
            let (figures, own_readings) = underway.finish(harness, &mut own_remarks)?;
            done += self.games_to_finish(part);
            if let Some(miss) = pilot.as_ref().and_then(|pilot| pilot.miss(experiment, &precision)) {
                own_remarks.note(miss);
            }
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
        outcome.manifest = self.manifest();
        remarks.add_to(&mut outcome.manifest);
        outcome.round();
        Ok(Some(Finished { outcome, remarks }))
    }

    /// What each check comes to on other seeds, which are given for each experiment. Only what the checks need is played.
    pub(crate) fn read_checks(&self, seeds: &[Seeds], harness: &Harness<'_>) -> Result<Vec<CheckResult>> {
        let read = |(part, seeds): (&JobPart, &Seeds)| {
            let (experiment, checks) = &part.narrowed_to_checks(seeds);
            let mut underway = Underway::new(Request { experiment, checks, detail: Detail::Checks })?;
            let variants = &underway.analysis.variants().to_vec();
            let lineup = Lineup { variants, ..experiment.lineup() };
            harness.stream_all(&lineup, |batch| underway.add(&lineup, batch))?;
            underway.finish(harness, &mut Remarks::default()).map(|(_, readings)| readings)
        };
        Ok(self.in_order_of_checks(self.parts.iter().zip(seeds).map(read).try_collect()?))
    }

    /// Puts the readings of each experiment together.
    fn in_order_of_checks(&self, readings: Vec<Vec<CheckResult>>) -> Vec<CheckResult> {
        let mut readings = readings.into_iter().map(Vec::into_iter).collect_vec();
        self.checks().iter().filter_map(|check| readings.get_mut(check.experiment)?.next()).collect()
    }
}

impl JobPart {
    /// Its experiment on some seeds, with only the variants that are checked, and its checks of those.
    fn narrowed_to_checks(&self, seeds: &Seeds) -> (Experiment, Vec<Check>) {
        let used: BTreeSet<_> = self.checks.iter().flat_map(Check::variants).collect();
        let variants =
            used.iter().map(|&index| self.experiment.variants[index].clone().placed(Vec::new(), None));
        let mut experiment = Experiment {
            seeds: seeds.clone(),
            axes: Vec::new(),
            variants: variants.collect(),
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
