//! A job's checks alone, on other seeds than its own.

use std::collections::BTreeSet;

use bottomwell_document::Result;
use bottomwell_results::Seeds;

use super::Job;
use crate::{
    measure::{Metric, Reading, measure},
    play::{Source, Study, Variant},
};

impl Job {
    /// Plays only what the checks of one experiment need. Each reading has its check's position.
    pub(crate) fn read_checks(
        &self,
        index: usize,
        seeds: &Seeds,
        source: &mut dyn Source,
    ) -> Result<Vec<(usize, Reading)>> {
        let part = &self.parts[index];
        let experiment = &part.experiment;
        let checks = || self.checks_of(index).map(|(_, check)| check);
        let used: BTreeSet<_> = checks()
            .flat_map(|check| check.against.map(|(other, _)| other).into_iter().chain([check.variant]))
            .collect();
        let of_skills = checks().any(|check| Metric::is_of_skills(&check.metric));

        let (variants, mut watches): (Vec<Variant>, Vec<_>) = if part.probe.is_some() && of_skills {
            (part.study().variants.into(), checks().map(|check| part.watch(check)).collect::<Result<_>>()?)
        } else {
            let position = |variant: usize| used.range(..variant).count();
            let played = |&variant: &usize| experiment.variants[variant].clone().valuing_skills(of_skills);
            let watches = checks().map(|check| experiment.watch(check, position));
            (used.iter().map(played).collect(), watches.collect::<Result<_>>()?)
        };
        measure(&Study { variants: &variants, seeds, ..experiment.study() }, source, &mut watches)?;

        let mut readings = Vec::new();
        for ((position, check), watch) in self.checks_of(index).zip(&watches) {
            readings.push((position, Reading::of(watch, check.bounds, experiment.unit(), seeds.count())));
        }
        Ok(readings)
    }
}
