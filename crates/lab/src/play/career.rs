//! Careers: run, get paid, shop, and again.

use bottomwell_core::{Setup, SkillTree};
use bottomwell_document::Result;
use serde::{Deserialize, Serialize};

use super::{ActivePlayer, Appraisal, Number, Policy, Run, Variant, appraisal::Appraiser};
use crate::stats::Fate;

/// Where a career stands after a run and its shopping.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CareerState {
    /// Indices into the skill tree.
    pub(crate) bought: Vec<usize>,
    pub(crate) wallet: u64,
    pub(crate) earned: u64,
    pub(crate) played_ms: u64,
    pub(crate) skills_owned: u64,
    pub(crate) walls_broken: u64,
    /// What each purchase is worth, if the variant values its skills.
    pub(crate) appraisals: Vec<Appraisal>,
}

impl Variant {
    /// Plays a run on each seed. Each run's setup is shown to `note`.
    pub(crate) fn play_career(&self, seeds: &[u64], note: impl FnMut(&Setup)) -> Result<Vec<Run>> {
        let member = self.mix.draw(seeds[0]);
        let mut player = self.mix.members[member].new_player()?;
        let mut runs = self.career_of(&mut player, self.policy_of(member)?, seeds, note)?;
        if self.values_skills {
            Appraiser::new(self, player, seeds[0]).appraise(&mut runs)?;
        }
        Ok(runs)
    }

    /// The career of one player, who shops in one way.
    pub(super) fn career_of(
        &self,
        player: &mut ActivePlayer,
        policy: &Policy,
        seeds: &[u64],
        mut note: impl FnMut(&Setup),
    ) -> Result<Vec<Run>> {
        let tree = self.balance.tree();
        let mut progress = self.start.clone();
        let mut setup = self.setup(0);
        let mut career = CareerState {
            skills_owned: self.skills_at_start(),
            walls_broken: self.walls_at_start(),
            ..CareerState::default()
        };
        let mut runs = Vec::with_capacity(seeds.len());
        // A wall that returns counts once.
        let mut ever_broken = Vec::new();
        let at_start = career.walls_broken;
        for (number, &seed) in (1..).zip(seeds) {
            setup = setup.with_seed(seed);
            note(&setup);
            let (run, game) = Run::play(setup.clone(), player)?;
            let paid = progress.settle(game).total();
            let bought = policy.shop(&mut progress, tree, number, seed);
            let walls_broken = run.numbers[Number::WallsBroken];
            if !bought.is_empty() || walls_broken > 0 || !setup.loadout().buffs.is_empty() {
                setup = Setup::new(self.balance.rules(), progress.loadout(tree), seed);
            }
            for met in run.encounters.iter().filter(|met| met.fate == Fate::Broken) {
                if !ever_broken.contains(&met.wall) {
                    ever_broken.push(met.wall);
                }
            }
            career = CareerState {
                skills_owned: career.skills_owned + bought.len() as u64,
                walls_broken: at_start + ever_broken.len() as u64,
                played_ms: career.played_ms.saturating_add(run.numbers[Number::Duration]),
                wallet: progress.money,
                earned: career.earned.saturating_add(paid),
                bought,
                appraisals: Vec::new(),
            };
            runs.push(Run { career: career.clone(), ..run });
        }
        Ok(runs)
    }

    /// The skills owned before the first run, not counting `start`.
    pub(crate) fn skills_at_start(&self) -> u64 {
        self.setup(0).loadout().skills.iter().filter(|id| *id != SkillTree::START).count() as u64
    }

    /// The skills owned once there is nothing left to buy, not counting `start`.
    pub(crate) fn skills_in_all(&self) -> u64 {
        let skills = self.balance.tree().skills().iter();
        skills.filter(|skill| skill.id != SkillTree::START).map(|skill| skill.ranks).sum()
    }

    pub(crate) fn walls_at_start(&self) -> u64 {
        let walls = self.balance.rules().walls.iter();
        walls.filter(|wall| self.start.broken_walls.contains(&wall.id)).count() as u64
    }
}
