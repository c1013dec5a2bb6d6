//! Running a job into a draft.

use std::{fs, ops::ControlFlow};

use bottomwell_document::{Error, PathText, Result};
use bottomwell_results::{Draft, Kind};

use super::{Finished, Job, Partial};
use crate::{
    audit::{EXPLOITS_FOLDER, is_replay_of_exploit},
    design::Remarks,
    output::{RunTables, ShardFile, is_replay_of, write_recorded, write_replays},
    play::Source,
};

impl Job {
    /// Whether [`Job::write`] may write a file of this name, beside those that its manifest
    /// [expects](bottomwell_results::Manifest::expected_files).
    pub fn may_also_write(&self, name: &str) -> bool {
        self.experiments().any(|experiment| match self.head.shard {
            Some(_) => name == ShardFile::name(experiment),
            None => is_replay_of(experiment, name) || is_replay_of_exploit(experiment, name),
        })
    }

    /// Refuses a draft in whose destination someone else's file has such a name.
    pub fn check_other_files(&self, draft: &Draft) -> Result<()> {
        for experiment in self.experiments() {
            if self.head.shard.is_some() {
                draft.check_free(&ShardFile::name(experiment))?;
            } else if experiment.has_replays() || experiment.kind.is_audit() {
                let folder =
                    experiment.file(if experiment.kind.is_audit() { EXPLOITS_FOLDER } else { "replays" });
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

    /// Runs it, and writes all its files but the report and the manifest. `progress` is told how much
    /// of its [work](Job::work) is done.
    pub fn write(
        &self,
        source: &mut dyn Source,
        draft: &mut Draft,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Finished> {
        let mut tables = Vec::new();
        let mut shard_files = Vec::new();
        for part in &self.parts {
            let has_games = matches!(part.experiment.kind, Kind::Sweep | Kind::Campaign { .. });
            tables.push(has_games.then(|| RunTables::create(&part.experiment, draft)).transpose()?);
            shard_files
                .push(self.head.shard.map(|_| ShardFile::create(&part.experiment, draft)).transpose()?);
        }

        let mut observe = |partial: &Partial<'_>| {
            if let Some(tables) = &mut tables[partial.index] {
                tables.add(partial.batch, draft)?;
            }
            if let Some(file) = &mut shard_files[partial.index] {
                file.add(partial.batch, draft)?;
            } else if partial.experiment().records_externals() {
                write_recorded(partial.experiment(), partial.batch, draft)?;
            }
            progress(partial.runs_done);
            Ok(ControlFlow::Continue(()))
        };
        let mut finished =
            self.run(source, &mut observe)?.ok_or_else(|| Error::new("the run was stopped"))?;

        finished.outcome.manifest.folder = draft.out().as_text();
        for file in shard_files.into_iter().flatten() {
            file.finish(&mut finished.outcome.manifest);
        }
        let mut about_replays = Remarks::default();
        for (experiment, kept) in self.experiments().zip(&finished.kept) {
            about_replays.append(write_replays(experiment, kept, draft)?);
        }
        about_replays.add_to(&mut finished.outcome.manifest);
        finished.remarks.append(about_replays);
        draft.write_outcome(&finished.outcome)?;
        Ok(finished)
    }
}
