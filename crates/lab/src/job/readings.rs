//! A job's checks alone, on other seeds than its own.

use std::{collections::BTreeSet, ops::ControlFlow};

use bottomwell_document::Result;
use bottomwell_results::{Check, Metric, Seeds};

use super::Job;
use crate::{
    audit::{self, Evidence, Watch},
    design::Experiment,
    measure::{CheckResult, Estimator, is_of_skills, measure},
    play::{Batch, Source, Study, Variant},
};

impl Job {
    /// Plays only what the checks of one experiment need. Each reading has its check's position.
    pub(crate) fn read_checks(
        &self,
        index: usize,
        seeds: &Seeds,
        source: &mut dyn Source,
    ) -> Result<Vec<(usize, CheckResult)>> {
        let part = &self.parts[index];
        let experiment = &part.experiment;
        let checks = || self.checks_of(index).map(|(_, check)| check);
        if experiment.kind.is_audit() && checks().next().is_some() {
            return self.read_audit(index, seeds, source);
        }
        let used: BTreeSet<_> = checks()
            .flat_map(|check| check.against.map(|(other, _)| other).into_iter().chain([check.variant]))
            .collect();
        let of_skills = checks().any(|check| is_of_skills(&check.metric));

        let (variants, mut estimators): (Vec<Variant>, Vec<_>) = if part.probe.is_some() && of_skills {
            (
                part.study().variants.into(),
                checks().map(|check| part.estimator(check)).collect::<Result<_>>()?,
            )
        } else {
            let position = |variant: usize| used.range(..variant).count();
            let played = |&variant: &usize| experiment.variants[variant].clone().valuing_skills(of_skills);
            let estimators = checks().map(|check| experiment.estimator(check, position));
            (used.iter().map(played).collect(), estimators.collect::<Result<_>>()?)
        };
        measure(&Study { variants: &variants, seeds, ..experiment.study() }, source, &mut estimators)?;

        let mut readings = Vec::new();
        for ((position, check), estimator) in self.checks_of(index).zip(&estimators) {
            readings.push((position, part.reading(check, estimator, seeds.count(), None)));
        }
        Ok(readings)
    }

    /// Plays an audit's careers, and then only the searches that its checks ask about.
    fn read_audit(
        &self,
        index: usize,
        seeds: &Seeds,
        source: &mut dyn Source,
    ) -> Result<Vec<(usize, CheckResult)>> {
        let part = &self.parts[index];
        let experiment = Experiment { seeds: seeds.clone(), ..part.experiment.clone() };
        let study = experiment.study();
        let mut estimators =
            self.checks_of(index).map(|(_, check)| part.estimator(check)).collect::<Result<Vec<_>>>()?;
        let mut evidence = Evidence::for_each_variant(&experiment);
        let mut take = |batch: &Batch| {
            Estimator::add_to_all(&mut estimators, &study, batch);
            evidence.iter_mut().for_each(|it| it.add(&study, batch));
            Ok(ControlFlow::Continue(()))
        };
        study.stream(source, 0..seeds.count(), &mut take).map(drop)?;

        let measure = |(_, check): (usize, &Check)| match check.metric.parse() {
            Ok(Metric::Audit(measure)) => Some(measure),
            _ => None,
        };
        let wanted: Vec<_> = self.checks_of(index).filter_map(measure).collect();
        let (figures, _) = audit::search(&experiment, &evidence, &wanted, &Watch::new(source, &|_| Ok(())))?;
        let read = |((position, check), estimator)| {
            (position, part.reading(check, estimator, seeds.count(), Some(&figures)))
        };
        Ok(self.checks_of(index).zip(&estimators).map(read).collect())
    }
}
