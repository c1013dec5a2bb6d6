//! The searches of one variant.

use std::fmt::Debug;

use bottomwell_document::Result;
use bottomwell_results::{AuditMeasure, AuditOptions, Figures, Seeds, rows::SkillLimits};

use super::{Evidence, Goal, exploits::Effort};
use crate::{
    design::{Experiment, Remarks},
    play::{Harness, Policy, Run, Steps, Variant, seeds},
};

pub(super) const NOT_OURS: &str = "it is not one of our players, so it cannot be told what to aim at";

/// The samples that the searches play, counted from the audit's own.
#[derive(Clone, Copy)]
pub(super) enum Sample {
    /// For choosing what to try.
    Search = 1 << 20,
    /// For judging what was chosen.
    Fresh = 2 << 20,
    /// For careers that go on after the audit's own have ended.
    Long = 3 << 20,
}

/// Whether any wall that stands at the start gives a buff.
pub(super) fn has_buffs(variant: &Variant) -> bool {
    variant.standing_walls().iter().any(|&wall| !variant.balance.rules().walls[wall].reward.buff.is_empty())
}

/// The audit of one variant.
pub(super) struct Audit<'a> {
    pub(super) options: &'a AuditOptions,
    pub(super) experiment: &'a Experiment,
    pub(super) index: usize,
    pub(super) variant: &'a Variant,
    pub(super) evidence: &'a Evidence,
    pub(super) harness: &'a Harness<'a>,
}

impl Audit<'_> {
    /// Runs the searches that some measures need.
    pub(super) fn search(&self, wanted: &[AuditMeasure], effort: Effort) -> Result<(Figures, Remarks)> {
        let (mut figures, mut remarks) = (Figures::default(), Remarks::default());
        if wanted.is_empty() {
            return Ok((figures, remarks));
        }
        if let Some(external) = self.variant.mix.externals().next() {
            remarks.note(format!("no exploit was looked for with `{}`: {NOT_OURS}", external.name));
            return Ok((figures, remarks));
        }
        figures.skills = self.evidence.skills.rows(self.variant, SkillLimits::USUAL);
        let values_rewards = wanted.contains(&AuditMeasure::Traps) && has_buffs(self.variant);
        if wanted.contains(&AuditMeasure::Advantage) || values_rewards {
            let stages = self.stages(effort)?;
            if wanted.contains(&AuditMeasure::Advantage) {
                self.find_exploits(&stages, effort, &mut figures, &mut remarks)?;
            }
            if values_rewards {
                figures.rewards = self.value_rewards(&stages)?;
            }
        }
        if wanted.contains(&AuditMeasure::DeadEnds) {
            figures.dead_ends = self.harness.step(("dead ends", self.inputs()), || self.dead_ends())?;
            figures.grinds =
                self.harness.step(("grinds", self.inputs()), || self.grinds(&figures.dead_ends))?;
        }
        if wanted.contains(&AuditMeasure::OrderAdvantage) {
            let goal = Goal::named(self.options.goal.as_deref(), self.variant)?;
            match self.harness.step(("orders", self.inputs()), || self.find_orders(&goal))? {
                Ok(found) => (figures.orders, figures.needed) = found,
                Err(why) => {
                    let label = &self.variant.label;
                    remarks.note(format!("no order of purchases was looked for in `{label}`: {why}"));
                }
            }
        }
        Ok((figures, remarks))
    }

    /// All that its careers and its searches depend on.
    pub(super) fn inputs(&self) -> impl Debug {
        let Variant { balance, start, choice, .. } = self.variant;
        (
            balance.data().to_string(),
            start,
            &choice.player,
            &choice.policy,
            &self.experiment.seeds,
            self.experiment.unit,
            self.options,
        )
    }

    pub(super) fn sample(&self, sample: Sample) -> Seeds {
        seeds::another(&self.experiment.seeds, sample as u64, 0)
    }

    /// Plays the career of its player that starts on a seed, until it `is_over`.
    pub(super) fn career(
        &self,
        policy: &Policy,
        first_seed: u64,
        is_over: impl Fn(&[Run]) -> bool,
    ) -> Result<Vec<Run>> {
        let mut player = self.variant.new_player(0, &self.harness.cache)?;
        let is_done = |runs: &[Run]| self.harness.count(Steps::RUNS).is_err() || is_over(runs);
        let runs = self.variant.career_of(&mut player, policy, seeds::from_first(first_seed), is_done)?;
        self.harness.check_running().map(|()| runs)
    }
}
