//! Running a job into a draft.

use std::fs;

use bottomwell_document::{PathText, Result};
use bottomwell_results::Draft;

use super::{Finished, Job, Partial};
use crate::{
    design::{Experiment, Remarks},
    play::Harness,
    store::{ReplayFiles, RunTables, ShardFile, is_replay_of},
};

/// What is written of one experiment while it is played.
struct Streamed<'a> {
    tables: Option<RunTables<'a>>,
    replays: Option<ReplayFiles<'a>>,
    shard: Option<ShardFile>,
}

impl Job {
    /// Whether [`Job::write`] may write a file of this name, beside those that its manifest
    /// [expects](bottomwell_results::Manifest::expected_files).
    pub fn may_also_write(&self, name: &str) -> bool {
        let is_own_replay = |experiment: &Experiment| {
            let (folder, is_own) = experiment.study.terms().own_replays?;
            name.strip_prefix(&experiment.file(&format!("{folder}/"))).map(is_own)
        };
        self.experiments().any(|experiment| match self.head.shard {
            Some(_) => name == ShardFile::name(experiment),
            None => is_replay_of(experiment, name) || is_own_replay(experiment) == Some(true),
        })
    }

    /// Refuses a draft in whose destination someone else's file has such a name.
    pub fn check_other_files(&self, draft: &Draft) -> Result<()> {
        for experiment in self.experiments() {
            let own_folder = experiment.study.terms().own_replays.map(|(folder, _)| folder);
            if self.head.shard.is_some() {
                draft.check_free(&ShardFile::name(experiment))?;
            } else if let Some(folder) = own_folder.or(experiment.has_replays().then_some("replays")) {
                let folder = experiment.file(folder);
                draft.check_free(&format!("{folder}/any"))?;
                for entry in fs::read_dir(draft.out().join(&folder)).into_iter().flatten().flatten() {
                    let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
                    if self.may_also_write(&name) {
                        draft.check_free(&name)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Runs it, and writes the files that are too large for its outcome to hold.
    pub fn write(&self, harness: &Harness<'_>, draft: &mut Draft) -> Result<Finished> {
        let is_shard = self.head.shard.is_some();
        let mut files = Vec::new();
        for experiment in self.experiments() {
            files.push(Streamed {
                tables: experiment
                    .study
                    .terms()
                    .lists_games
                    .then(|| RunTables::create(experiment, draft))
                    .transpose()?,
                replays: (experiment.has_replays() && !is_shard).then(|| ReplayFiles::new(experiment)),
                shard: is_shard.then(|| ShardFile::create(experiment, draft)).transpose()?,
            });
        }
        let write_batch = |&Partial { index, batch, .. }: &Partial<'_>| {
            let Streamed { tables, replays, shard } = &mut files[index];
            tables.iter_mut().try_for_each(|tables| tables.add(batch, draft))?;
            replays.iter_mut().try_for_each(|replays| replays.add(batch, draft))?;
            shard.iter_mut().try_for_each(|shard| shard.add(batch, draft))
        };
        let mut finished = self.run_showing(harness, write_batch)?;

        let manifest = &mut finished.outcome.manifest;
        manifest.folder = draft.out().as_text();
        let mut about_replays = Remarks::default();
        for Streamed { replays, shard, .. } in files {
            shard.into_iter().for_each(|shard| shard.finish(manifest));
            about_replays
                .append(replays.map(|replays| replays.finish(draft)).transpose()?.unwrap_or_default());
        }
        about_replays.add_to(manifest);
        finished.remarks.append(about_replays);
        Ok(finished)
    }
}
