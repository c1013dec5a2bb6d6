//! Answering a question: first from a few games of every experiment, then from ever more.

use std::ops::ControlFlow;

use bottomwell_document::{Error, Result};
use bottomwell_lab::{Job, LiveSource, Partial, RunCache};
use bottomwell_report::{Panel, panel};
use bottomwell_results::Outcome;

use crate::{
    design::{Question, SavedDesign},
    task::Task,
};

/// Each sketch plays one in so many of the seeds. None is played twice, so they cost little.
const SKETCHES: [u64; 9] = [1 << 30, 4096, 512, 128, 32, 16, 8, 4, 2];

pub(crate) struct Answer {
    pub(crate) outcome: Outcome,
    pub(crate) panel: Panel,
    /// The runs behind it, and those in the whole plan.
    pub(crate) runs: [u64; 2],
    pub(crate) is_settled: bool,
}

pub(crate) fn work_out(
    saved: &SavedDesign,
    question: &Question,
    cache: &RunCache,
    task: &Task<Answer>,
) -> Result<()> {
    let mut job = saved.job_for(question)?;
    let mut source = task.source(cache);
    let play = |played: &Job, whole: u64, is_settled: bool, source: &mut LiveSource| {
        let mut observe = |_: &Partial<'_>| {
            task.give_up_if_forgotten();
            Ok(ControlFlow::Continue(()))
        };
        let outcome = played.run(source, &mut observe)?.ok_or_else(Error::default)?.outcome;
        let runs = [played.runs(), whole];
        task.publish(Answer { panel: panel(&outcome, is_settled), outcome, runs, is_settled });
        Ok::<_, Error>(())
    };
    let mut runs_so_far = 0;
    for sketch in SKETCHES.into_iter().map(|one_in| job.sketch(one_in)) {
        if runs_so_far < sketch.runs() && sketch.runs() < job.runs() {
            runs_so_far = sketch.runs();
            play(&sketch, job.runs(), false, &mut source)?;
        }
    }
    job.choose_counts(&mut source)?;
    let whole = job.runs();
    play(&job, whole, true, &mut source)
}
