//! Answering a question: first from a few games of every experiment, then from ever more.

use bottomwell_document::{Error, Result};
use bottomwell_lab::{Harness, Job, RunCache};
use bottomwell_report::{Panel, panel};
use bottomwell_results::Outcome;

use crate::{caps::capped_edits, design::SavedDesign, question::Question, task::Task};

/// Each sketch plays one seed in this many. None is played twice, so they cost little.
const SKETCHES: [u64; 9] = [1 << 30, 4096, 512, 128, 32, 16, 8, 4, 2];

pub(crate) struct Answer {
    pub(crate) outcome: Outcome,
    pub(crate) panel: Panel,
    /// The runs behind it, and those in the whole plan.
    pub(crate) runs: [u64; 2],
    pub(crate) is_settled: bool,
    /// The key of each edited effect that runs into a cap, with words that say so.
    pub(crate) capped: Vec<(String, String)>,
}

pub(crate) fn work_out(
    saved: &SavedDesign,
    question: &Question,
    cache: &RunCache,
    task: &Task<Answer>,
) -> Result<()> {
    let mut job = saved.job_for(question)?;
    let capped = capped_edits(&saved.balance, &saved.edited(&saved.patch(question)?).resolve()?);
    let play = |played: &Job, whole: u64, is_settled: bool, harness: &Harness<'_>| {
        let outcome = played.run(harness)?.outcome;
        let runs = [played.runs(), whole];
        task.publish(Answer {
            panel: panel(&outcome, is_settled)?,
            outcome,
            runs,
            is_settled,
            capped: capped.clone(),
        });
        Ok::<_, Error>(())
    };
    let answer = |harness: &Harness<'_>| {
        let mut runs_so_far = 0;
        for sketch in SKETCHES.into_iter().map(|one_in| job.sketch(one_in)) {
            if runs_so_far < sketch.runs() && sketch.runs() < job.runs() {
                runs_so_far = sketch.runs();
                play(&sketch, job.runs(), false, harness)?;
            }
        }
        job.choose_counts(harness)?;
        play(&job, job.runs(), true, harness)
    };
    task.in_harness(cache, |_| (), answer)
}
