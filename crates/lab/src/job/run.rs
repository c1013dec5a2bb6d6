//! Playing a job, or merging its shards, into a result.

use std::io::Write;

use bottomwell_document::{Diagnostic, Result};
use bottomwell_results::{Draft, Kind, Manifest, Results};
use rayon::prelude::*;

use super::{Job, Outcome, Probes, Table, distinct};
use crate::{
    Experiment, Variant,
    check::{self, Reading, Verdict},
    keep::{Keep, Keeper, write_replays},
    run::Run,
    sensitivity, shard, skills,
    study::{Batch, Progress, Study, Unit},
    tally::{self, Streams, Tally},
    watch::Watch,
};

impl Job {
    /// Plays everything, or reads it from `shards` if there are any, and writes the tables.
    pub fn run(&self, draft: &mut Draft, shards: &[Results], progress: Progress<'_>) -> Result<Outcome> {
        let (mut doubts, mut readings) = (Vec::new(), vec![None; self.checks.len()]);
        for (index, experiment) in self.experiments.iter().enumerate() {
            let own = self.checks_of(index);
            let mut watches: Vec<_> = own
                .iter()
                .map(|(_, check)| check::watch(check, experiment, |it| it))
                .collect::<Result<_>>()?;
            let found = self.run_experiment(index, &mut watches, draft, shards, progress)?;
            doubts.extend(found.into_iter().map(|it| {
                if experiment.name.is_empty() { it } else { it.within(&format!("in `{}`", experiment.name)) }
            }));
            for ((slot, check), watch) in own.into_iter().zip(&watches) {
                readings[slot] = Some(Reading::of(watch, check.bounds, experiment));
            }
        }
        // A shard has seen only part of the evidence.
        let readings: Vec<_> = readings.into_iter().flatten().filter(|_| self.shard.is_none()).collect();
        if self.shard.is_none() && self.experiments.iter().any(|it| !it.name.is_empty()) {
            draft.write("checks.csv", check::table(&self.experiments, &self.checks, &readings).bytes())?;
        }
        let doubts = distinct(doubts);
        let manifest = Manifest {
            program_version: env!("CARGO_PKG_VERSION").into(),
            players_version: bottomwell_bots::PLAYERS_VERSION,
            title: self.title.clone(),
            sources: self.sources.clone(),
            shard: self.shard,
            experiments: self.experiments.iter().map(Experiment::to_manifest).collect(),
            checks: self.checks.clone(),
            warnings: [&self.doubts[..], &doubts].concat(),
            ..Manifest::default()
        };
        Ok(Outcome {
            manifest,
            doubts,
            passed: readings.iter().all(|reading| reading.verdict == Verdict::Pass),
        })
    }

    fn run_experiment(
        &self,
        index: usize,
        checks: &mut [Watch],
        draft: &mut Draft,
        shards: &[Results],
        progress: Progress<'_>,
    ) -> Result<Vec<Diagnostic>> {
        let experiment = &self.experiments[index];
        let Probes { variants, mut watches, table } = self.probes_at(index)?;
        let study = Study { variants: &variants, unit: experiment.unit(), seeds: &experiment.seeds };
        let (keep, summed) = (Keep::of(experiment)?, matches!(table, Table::None));
        let played = summed && study.unit.is_played();
        let tallied = 0..if summed { variants.len() } else { 0 };
        let mut tallies: Vec<_> =
            tallied.map(|i| Tally::new(&study, i, Keeper::new(keep, experiment, i))).collect();

        let shard_file = experiment.file(shard::FILE);
        let mut streams = played.then(|| Streams::open(experiment, draft)).transpose()?;
        let mut stored = self.shard.map(|_| draft.create(&shard_file)).transpose()?;
        let mut reader = shard::Reader::new(shards, &shard_file, study.seeds.count(), variants.len())?;
        let make = |units: std::ops::Range<u64>| match shards {
            [] => study.play(units, progress),
            _ => {
                progress(variants.len() as u64 * (units.end - units.start) * study.unit.runs());
                units
                    .flat_map(|_| &variants)
                    .map(|variant| reader.next(|runs| fits(runs, variant, study.unit)))
                    .collect()
            }
        };
        let consume = |batch: &Batch| {
            tallies.par_iter_mut().for_each(|tally| tally.add(&study, batch));
            watches.par_iter_mut().chain(&mut *checks).for_each(|watch| watch.add(&study, batch));
            if let Some(file) = &mut stored {
                shard::encode(batch)
                    .and_then(|bytes| file.write_all(&bytes))
                    .map_err(|cause| draft.failed(&shard_file, cause))?;
            }
            streams.as_mut().map_or(Ok(()), |streams| streams.add(batch, draft))
        };
        study.stream(self.units(experiment), make, consume)?;

        match (table, &experiment.kind) {
            (Table::Skills(valuations), &Kind::Skills { dead_below, runaway_below }) => {
                draft.write(
                    &experiment.file("skills.csv"),
                    skills::table(experiment, &valuations, &watches, dead_below, runaway_below).bytes(),
                )?;
            }
            (Table::Sensitivity(nudges), Kind::Sensitivity { metric, .. }) => {
                draft.write(
                    &experiment.file("sensitivity.csv"),
                    sensitivity::table(experiment, metric, &nudges, &watches).bytes(),
                )?;
            }
            _ => tally::write_tables(experiment, &tallies, draft)?,
        }
        if self.shard.is_some() || !summed {
            return Ok(Vec::new());
        }
        let kept = if played { write_replays(experiment, &tallies, draft)? } else { Vec::new() };
        Ok([tally::doubts(experiment, &tallies), kept].concat())
    }
}

/// Whether stored runs could be those of this variant.
fn fits(runs: &[Run], variant: &Variant, unit: Unit) -> bool {
    let (walls, skills) = (variant.balance.rules().walls.len(), variant.balance.tree().skills().len());
    let sound = |run: &Run| {
        run.meetings.iter().all(|met| met.wall < walls)
            && run.career.bought.iter().all(|&skill| skill < skills)
    };
    runs.len() as u64 == unit.runs() && runs.iter().all(sound)
}
