//! A plan, played for a program.

use std::path::Path;

use bottomwell_document::Result;
use bottomwell_lab::{Harness, Job, Plan, RunCache};
use bottomwell_results::Outcome;

use crate::result_folder::{self, PathsInUse};

/// A plan's job, with its counts chosen, and a harness to run it in.
pub(crate) fn prepare(plan: &Plan) -> Result<(Job, Harness<'static>)> {
    let (mut job, _) = Job::new(plan, None)?;
    let harness = Harness::new(RunCache::for_one_job(), &|_| ());
    job.choose_counts(&harness)?;
    Ok((job, harness))
}

pub(crate) fn in_memory(plan: &Plan) -> Result<Outcome> {
    let (job, harness) = prepare(plan)?;
    Ok(job.run(&harness)?.outcome)
}

pub(crate) fn into_folder(plan: &Plan, folder: &Path) -> Result<Outcome> {
    let (job, harness) = prepare(plan)?;
    let mut draft = PathsInUse::reading(plan.inputs()).claim(folder, &job, &[])?;
    let mut outcome = job.write(&harness, &mut draft)?.outcome;
    result_folder::commit(draft, &mut outcome)?;
    Ok(outcome)
}
