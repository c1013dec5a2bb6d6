//! A career's keys and purchases, under another balance.

use std::fmt;

use bottomwell_core::{Ruleset, SkillTree};

use super::{Career, CareerDivergence};
use crate::{Outcome, Replay};

/// A career that was played again with the same keys and purchases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CareerRerun {
    /// The career, with fresh checks and results. It verifies.
    pub career: Career,
    /// The first run, from 1, in which a piece [lands elsewhere](crate::Diff::derailment), and that lock.
    pub derailment: Option<(u64, u64)>,
}

/// Why a career cannot be played again with the same keys and purchases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum RerunError {
    /// It does not verify as it is.
    Before(CareerDivergence),
    /// Under the new balance, one of its purchases cannot be made.
    After(CareerDivergence),
}

impl Career {
    /// Presses its keys and makes its purchases again, with some rules and a tree in place of its
    /// [latest](Career::latest_design). Runs from before its last change of design stay as they are.
    pub fn rerun(&self, rules: &Ruleset, tree: &SkillTree, boards: bool) -> Result<CareerRerun, RerunError> {
        let mut career = self.clone();
        match career.rebalancings.last_mut() {
            Some(latest) => (latest.rules, latest.tree) = (rules.clone(), tree.clone()),
            None => (career.rules, career.tree) = (rules.clone(), tree.clone()),
        }
        let mut state = career.first_state();
        let mut derailment = None;
        for (index, old) in self.replays().enumerate() {
            let old = old.map_err(RerunError::Before)?;
            let new = career.replay(&state, index).refreshed(boards || old.has_boards());
            derailment = derailment.or_else(|| Some((index as u64 + 1, old.diff(&new).derailment?.lock)));
            let run = &mut career.runs[index];
            run.result = Outcome::of(&new.play(&mut ()));
            // A game that keeps no checks has chosen to keep its careers small.
            let Replay { checks, .. } = new;
            run.checks = if boards || run.checks.is_some() { checks } else { None };
            career.follow(&mut state, index).map_err(RerunError::After)?;
        }
        Ok(CareerRerun { career, derailment })
    }
}

impl fmt::Display for RerunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Before(divergence) => write!(f, "it does not verify: {}", divergence.in_short()),
            Self::After(divergence) => f.write_str(&divergence.in_short()),
        }
    }
}

impl std::error::Error for RerunError {}
