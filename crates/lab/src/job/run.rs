//! Running a job: runs from a source, a result as a value.

use std::{ops::ControlFlow, sync::Mutex};

use bottomwell_document::{Error, Result};
use bottomwell_results::{AuditMeasure, Figures, Outcome, rows::Checked};
use rayon::prelude::*;

use super::{Job, JobPart, warnings};
use crate::{
    audit::{self, Evidence, Watch},
    design::{Experiment, Remarks, Warning},
    measure::{Estimator, Kept, SkillTally, Tally, figures_of},
    output::units_of,
    play::{Batch, Source},
    probe::Probe,
};

/// What a job came to.
#[derive(Clone, Debug)]
pub struct Finished {
    /// The result. Its manifest has no command yet.
    pub outcome: Outcome,
    /// What the games showed to be unmeant. The manifest has these too.
    pub remarks: Remarks,
    /// For each experiment and variant, the runs whose replays were asked for.
    pub(super) kept: Vec<Vec<Kept>>,
}

type Observer<'a> = dyn FnMut(&Partial<'_>) -> Result<ControlFlow<()>> + Send + 'a;

/// Where a job stands after one batch.
pub struct Partial<'a> {
    /// The position of the experiment that is being played.
    pub index: usize,
    /// How much of the job's [work](Job::work) is done.
    pub runs_done: u64,
    pub(super) batch: &'a Batch,
    totals: &'a ExperimentTally<'a>,
}

impl Partial<'_> {
    /// The experiment that is being played.
    pub fn experiment(&self) -> &Experiment {
        &self.totals.part.experiment
    }

    /// The figures of each of its variants so far.
    pub fn figures(&self) -> Vec<Figures> {
        self.totals.figures()
    }

    /// What its checks come to so far.
    pub fn checks(&self) -> Vec<Checked> {
        self.totals.checks(None).into_iter().map(|(_, checked)| checked).collect()
    }
}

/// All that is kept of one experiment's runs.
struct ExperimentTally<'a> {
    job: &'a Job,
    index: usize,
    part: &'a JobPart,
    units: u64,
    /// One for each variant, unless it is an audit or a probe is played instead.
    tallies: Vec<Tally>,
    of_audit: Vec<Evidence>,
    of_probe: Vec<Estimator>,
    of_probes_careers: Vec<SkillTally>,
    of_pilot: Vec<Estimator>,
    of_checks: Vec<Estimator>,
}

impl<'a> ExperimentTally<'a> {
    fn new(job: &'a Job, index: usize) -> Result<Self> {
        let part = &job.parts[index];
        let experiment = &part.experiment;
        let tallied =
            if part.probe.is_some() || experiment.kind.is_audit() { 0 } else { experiment.variants.len() };
        let of_checks = job.checks_of(index).map(|(_, check)| part.estimator(check));
        Ok(Self {
            job,
            index,
            part,
            units: 0,
            tallies: (0..tallied)
                .map(|variant| Tally::new(&part.study(), variant, experiment.keep_replays))
                .collect(),
            of_audit: Evidence::for_each_variant(experiment),
            of_probe: part.probe.as_ref().map(|probe| probe.estimators.clone()).unwrap_or_default(),
            of_probes_careers: part
                .probe
                .iter()
                .flat_map(|probe| {
                    probe.careers().iter().map(|&index| SkillTally::new(&probe.variants[index]))
                })
                .collect(),
            of_pilot: part.pilot.as_ref().map(|pilot| pilot.estimators.clone()).unwrap_or_default(),
            of_checks: of_checks.collect::<Result<_>>()?,
        })
    }

    fn add(&mut self, batch: &Batch) {
        let study = self.part.study();
        self.units += batch.units().count() as u64;
        self.tallies.par_iter_mut().for_each(|tally| tally.add(&study, batch));
        self.of_audit.par_iter_mut().for_each(|evidence| evidence.add(&study, batch));
        for (tally, &index) in
            self.of_probes_careers.iter_mut().zip(self.part.probe.iter().flat_map(Probe::careers))
        {
            tally.add_batch(&study, batch, index);
        }
        for estimators in [&mut self.of_probe, &mut self.of_pilot, &mut self.of_checks] {
            Estimator::add_to_all(estimators, &study, batch);
        }
    }

    fn figures(&self) -> Vec<Figures> {
        let figures = match &self.part.probe {
            Some(probe) => probe.figures(&self.part.experiment, &self.of_probe, &self.of_probes_careers),
            None if !self.of_audit.is_empty() => vec![Figures::default(); self.of_audit.len()],
            None => figures_of(&self.part.study(), &self.tallies),
        };
        figures.into_par_iter().map(Figures::rounded).collect()
    }

    /// Each check's row, with its position among all the job's. `audited` is what its searches found.
    fn checks(&self, audited: Option<&[Figures]>) -> Vec<(usize, Checked)> {
        let experiment = &self.part.experiment;
        let mut rows = Vec::new();
        for ((position, check), estimator) in self.job.checks_of(self.index).zip(&self.of_checks) {
            let reading = self.part.reading(check, estimator, self.units, audited);
            rows.push((position, experiment.checked(check, reading)));
        }
        rows
    }

    /// Runs the searches of its audit, and shows their progress to `observe`, counted on from `runs_done`.
    fn search(
        &self,
        runs_done: u64,
        source: &dyn Source,
        observe: &mut Observer<'_>,
    ) -> Result<(Vec<Figures>, Remarks)> {
        let work = self.job.searching_in(self.part);
        let nothing = Batch { first_unit: 0, variants: 1, cells: Vec::new(), runs_made: 0 };
        let observe = Mutex::new(observe);
        let tell = |games: u64| {
            // While another thread is telling of its game, this one can go untold.
            let Ok(mut observe) = observe.try_lock() else { return Ok(()) };
            let partial = Partial {
                index: self.index,
                runs_done: runs_done + games.min(work),
                batch: &nothing,
                totals: self,
            };
            observe(&partial)?.continue_value().ok_or_else(|| Error::new("the run was stopped"))
        };
        audit::search(&self.part.experiment, &self.of_audit, AuditMeasure::ALL, &Watch::new(source, &tell))
    }

    fn remarks(&self, figures: &[Figures]) -> Remarks {
        let experiment = &self.part.experiment;
        let mut remarks = warnings::about_games(experiment, &self.tallies, figures);
        if let Some(miss) = self.part.pilot.as_ref().and_then(|pilot| pilot.miss(experiment, &self.of_pilot))
        {
            remarks.note(miss);
        }
        remarks
    }
}

impl Job {
    /// Takes every run from `source`, and shows each batch to `observe`. None if that stops it.
    pub fn run(&self, source: &mut dyn Source, observe: &mut Observer<'_>) -> Result<Option<Finished>> {
        let mut runs_done = 0;
        let mut all_figures = Vec::new();
        let mut checks = Vec::new();
        let mut kept = Vec::new();
        let mut remarks = Remarks::default();
        for (index, part) in self.parts.iter().enumerate() {
            let study = part.study();
            let mut totals = ExperimentTally::new(self, index)?;
            let mut take = |batch: &Batch| {
                totals.add(batch);
                runs_done += batch.runs_made;
                observe(&Partial { index, runs_done, batch, totals: &totals })
            };
            if study.stream(source, units_of(self.head.shard, study.seeds.count()), &mut take)?.is_break() {
                return Ok(None);
            }

            let mut figures = totals.figures();
            // A shard has seen only part of the evidence, so it judges nothing.
            if self.head.shard.is_none() {
                let is_searched = part.experiment.kind.is_audit() && !self.is_sketch;
                if is_searched {
                    let about_it;
                    (figures, about_it) = totals.search(runs_done, source, observe)?;
                    remarks.append(about_it);
                    runs_done += self.searching_in(part);
                }
                for (figures, tally) in figures.iter_mut().zip(&totals.tallies) {
                    figures.picks = tally.picks(&study);
                    if !self.is_sketch {
                        figures.samples = tally.samples(&study)?;
                    }
                }
                checks.extend(totals.checks(is_searched.then_some(&figures)));
                kept.push(totals.tallies.iter().map(Tally::kept).collect());
                remarks.append_about(study.name, totals.remarks(&figures));
            }
            all_figures.push(figures);
        }

        checks.sort_by_key(|(position, _)| *position);
        let variants = self.experiments().flat_map(|experiment| &experiment.variants);
        for external in variants.flat_map(|variant| variant.mix.externals()) {
            if let Some(text) = external.factory.warning()? {
                remarks.warn(Warning::OfOutsidePlayer(text));
            }
        }
        let mut manifest = self.manifest();
        remarks.add_to(&mut manifest);
        let outcome =
            Outcome::new(manifest, all_figures, checks.into_iter().map(|(_, checked)| checked).collect());
        Ok(Some(Finished { outcome, remarks, kept }))
    }
}
