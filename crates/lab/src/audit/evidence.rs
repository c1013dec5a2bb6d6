//! What an audit keeps of its own careers.

use bottomwell_core::Progress;
use bottomwell_document::Result;
use bottomwell_results::{Length, Seeds};
use rayon::prelude::*;

use super::dead_ends::Attained;
use crate::{
    design::Experiment,
    limits::MAX_RUNS,
    measure::SkillTally,
    play::{Batch, Run, RunCache, Study, Variant, seeds},
};

/// A typical career is chosen among the first so many.
const MOST_CANDIDATES: usize = 31;

/// What a career has before one of its runs.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    /// The number of that run, from 1.
    pub(super) run: u64,
    pub(super) progress: Progress,
    pub(super) skills_owned: u64,
    pub(super) walls_broken: u64,
}

impl Stage {
    /// That which follows some runs.
    pub(super) fn after(variant: &Variant, runs: &[Run]) -> Self {
        let state = runs.last().map(|run| &run.career);
        Self {
            run: runs.len() as u64 + 1,
            progress: variant.progress_after(runs),
            skills_owned: state.map_or_else(|| variant.skills_at_start(), |it| it.skills_owned),
            walls_broken: state.map_or_else(|| variant.walls_at_start(), |it| it.walls_broken),
        }
    }

    /// The one that is in the middle by its skills and walls.
    fn typical(candidates: &[Self]) -> Self {
        let mut sorted: Vec<_> = candidates.iter().collect();
        sorted.sort_by_key(|stage| (stage.skills_owned + stage.walls_broken, stage.walls_broken));
        sorted[sorted.len() / 2].clone()
    }
}

impl Variant {
    /// What a typical career has before one of its runs, counted from 1.
    pub fn typical_progress(&self, run: u64) -> Result<Progress> {
        if run <= 1 {
            return Ok(self.start.clone());
        }
        self.check_bounded(true)?;
        let sample = Seeds::Sample { seed: 0, count: MOST_CANDIDATES as u64 };
        let stage = |nth| {
            let runs = self.play_career(
                seeds::of_career(&sample, nth),
                Length::Runs(run - 1),
                MAX_RUNS,
                &RunCache::default(),
                |_| (),
            )?;
            Ok(Stage::after(self, &runs))
        };
        let candidates: Vec<_> = (0..sample.count()).into_par_iter().map(stage).collect::<Result<_>>()?;
        Ok(Stage::typical(&candidates).progress)
    }
}

pub(crate) struct Evidence {
    /// The position of its variant.
    index: usize,
    /// Into how many stretches the stages cut a career.
    stretches: usize,
    pub(super) skills: SkillTally,
    pub(super) attained: Attained,
    /// For some runs that are spread over the first career: the runs before each, and what careers have there.
    stages: Vec<(usize, Vec<Stage>)>,
}

impl Evidence {
    /// One for each variant of an experiment, if that is an audit.
    pub(crate) fn for_each_variant(experiment: &Experiment) -> Vec<Self> {
        if !experiment.kind.is_audit() {
            return Vec::new();
        }
        let blank = |(index, variant)| Self {
            index,
            stretches: if experiment.kind.is_quick_audit() { 2 } else { 8 },
            skills: SkillTally::new(variant),
            attained: Attained::at_start(variant),
            stages: Vec::new(),
        };
        experiment.variants.iter().enumerate().map(blank).collect()
    }

    pub(crate) fn add(&mut self, study: &Study<'_>, batch: &Batch) {
        let variant = &study.variants[self.index];
        self.skills.add_batch(study, batch, self.index);
        for (_, cells) in batch.units() {
            let career = &cells[self.index];
            self.attained.add(variant, career);
            if self.stages.is_empty() {
                let spread = (0..=self.stretches).map(|nth| nth * (career.len() - 1) / self.stretches);
                self.stages = spread.map(|runs_before| (runs_before, Vec::new())).collect();
            }
            for (runs_before, candidates) in &mut self.stages {
                if candidates.len() < MOST_CANDIDATES && *runs_before < career.len() {
                    candidates.push(Stage::after(variant, &career[..*runs_before]));
                }
            }
        }
    }

    /// The typical stage at each of its runs.
    pub(super) fn typical_stages(&self) -> Vec<Stage> {
        self.stages.iter().map(|(_, candidates)| Stage::typical(candidates)).collect()
    }
}
