//! What an audit keeps of its own careers.

use bottomwell_core::Progress;
use bottomwell_document::Result;
use bottomwell_results::{Length, Seeds, runs::Standing};
use rayon::prelude::*;

use super::dead_ends::Attained;
use crate::{
    limits::MAX_RUNS,
    measure::SkillTally,
    play::{Batch, Lineup, Run, RunCache, Variant, seeds},
};

/// A typical career is chosen among this many.
const MAX_CANDIDATES: usize = 31;

/// What a career has before one of its runs.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    /// The number of that run, from 1.
    pub(super) run: u64,
    pub(super) progress: Progress,
    pub(super) skills_owned: u64,
    pub(super) walls_broken: u64,
    pub(super) elapsed_ms: u64,
}

impl Stage {
    /// That which follows some runs.
    pub(super) fn after(variant: &Variant, runs: &[Run]) -> Self {
        let Standing { skills_owned, walls_broken, elapsed_ms, .. } = variant.standing_after(runs);
        Self {
            run: runs.len() as u64 + 1,
            progress: variant.progress_after(runs),
            skills_owned,
            walls_broken,
            elapsed_ms,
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
        let sample = Seeds::Sample { seed: 0, count: MAX_CANDIDATES as u64 };
        let patient = self.with_endless_patience()?;
        let stage = |nth| {
            let career = patient.play_career(
                seeds::of_career(&sample, nth),
                Length::Runs(run - 1),
                MAX_RUNS,
                &RunCache::default(),
            )?;
            Ok(Stage::after(self, &career.runs))
        };
        let candidates: Vec<_> = (0..sample.count()).into_par_iter().map(stage).collect::<Result<_>>()?;
        Ok(Stage::typical(&candidates).progress)
    }
}

pub(super) struct Evidence {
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
    /// That of the variant with this index, before any career.
    pub(super) fn new(index: usize, variant: &Variant, stretches: usize) -> Self {
        Self {
            index,
            stretches,
            skills: SkillTally::new(variant),
            attained: Attained::at_start(variant),
            stages: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, lineup: &Lineup<'_>, batch: &Batch) {
        let variant = &lineup.variants[self.index];
        self.skills.add_batch(lineup, batch, self.index);
        for (_, cells) in batch.units() {
            let career = &cells[self.index].runs;
            self.attained.add(variant, career);
            if self.stages.is_empty() {
                let spread = (0..=self.stretches).map(|nth| nth * (career.len() - 1) / self.stretches);
                self.stages = spread.map(|runs_before| (runs_before, Vec::new())).collect();
            }
            for (runs_before, candidates) in &mut self.stages {
                if candidates.len() < MAX_CANDIDATES && *runs_before < career.len() {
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
