//! A job's checks alone, on other seeds than its own.

use std::collections::BTreeSet;

use bottomwell_document::Result;
use bottomwell_results::Seeds;

use super::Job;
use crate::{
    measure::{CheckResult, is_of_skills, measure},
    play::{Source, Study, Variant},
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
            readings
                .push((position, CheckResult::of(estimator, check.bounds, experiment.unit(), seeds.count())));
        }
        Ok(readings)
    }
}
