//! The moments of a career that designers pace.

use bottomwell_core::SkillTree;
use bottomwell_results::rows::MilestoneKind;

use super::VariantRuns;
use crate::play::{Moment, Run, Variant};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Milestone {
    Skill(String),
    Wall(String),
    FirstSkill,
    AllSkills,
    AllWalls,
}

/// When a milestone was reached. Both are 0 if the career started with it.
#[derive(Clone, Copy, Default)]
pub(super) struct Reached {
    /// The number of the run in or after which it was.
    pub(super) run: u64,
    /// The time by the end of the pause after that run.
    pub(super) ms: u64,
}

impl Reached {
    /// The soonest that a career could have got to what it never did.
    pub(super) fn after(career: VariantRuns<'_>) -> Self {
        let end = career.planned_end();
        Self { run: end.run + 1, ms: end.ms }
    }
}

impl Milestone {
    /// Every milestone that a variant has.
    pub(crate) fn all(variant: &Variant) -> Vec<Self> {
        let skills = variant.balance.tree().skills().iter().filter(|skill| skill.id != SkillTree::START);
        let walls = &variant.balance.rules().walls;
        let mut all: Vec<_> = skills.map(|skill| Self::Skill(skill.id.clone())).collect();
        let has_skills = !all.is_empty();
        all.extend(walls.iter().map(|wall| Self::Wall(wall.id.clone())));
        if has_skills {
            all.extend([Self::FirstSkill, Self::AllSkills]);
        }
        if !walls.is_empty() {
            all.push(Self::AllWalls);
        }
        all
    }

    /// Whether a variant has it.
    pub(super) fn is_in(&self, variant: &Variant) -> bool {
        let walls = &variant.balance.rules().walls;
        match self {
            Self::Skill(id) => variant.balance.tree().get(id).is_some(),
            Self::Wall(id) => walls.iter().any(|wall| wall.id == *id),
            Self::FirstSkill | Self::AllSkills => variant.skills_in_all() > 0,
            Self::AllWalls => !walls.is_empty(),
        }
    }

    pub(super) fn kind(&self) -> MilestoneKind {
        match self {
            Self::Skill(_) => MilestoneKind::Skill,
            Self::Wall(_) => MilestoneKind::Wall,
            Self::FirstSkill | Self::AllSkills | Self::AllWalls => MilestoneKind::Goal,
        }
    }

    pub(crate) fn id(&self) -> &str {
        match self {
            Self::Skill(id) | Self::Wall(id) => id,
            Self::FirstSkill => "first_skill",
            Self::AllSkills => "all_skills",
            Self::AllWalls => "all_walls",
        }
    }

    /// When a career got to the milestone with this id, if it did.
    pub(super) fn with_id_reached(id: &str, career: VariantRuns<'_>) -> Option<Reached> {
        Self::all(career.variant).iter().find(|it| it.id() == id)?.reached(career)
    }

    /// The time at which a career got to it, if it did.
    pub(crate) fn reached_ms(&self, variant: &Variant, runs: &[Run]) -> Option<u64> {
        self.reached(VariantRuns::of_career(variant, runs)).map(|at| at.ms)
    }

    pub(super) fn reached(&self, VariantRuns { variant, runs, .. }: VariantRuns<'_>) -> Option<Reached> {
        let skills = variant.balance.tree().skills();
        let walls = &variant.balance.rules().walls;
        let first = |at_start: bool, reaches: &dyn Fn(&Run) -> bool| {
            if at_start {
                return Some(Reached::default());
            }
            let index = runs.iter().position(reaches)?;
            Some(Reached { run: index as u64 + 1, ms: Moment::after(&runs[..=index]).ms })
        };
        match self {
            Self::Skill(id) => {
                first(variant.start.owns(id), &|run| run.career.bought.iter().any(|&i| skills[i].id == *id))
            }
            Self::Wall(id) => first(variant.start.broken_walls.contains(id), &|run| {
                run.broken_walls().any(|wall| walls[wall].id == *id)
            }),
            Self::FirstSkill => first(false, &|run| !run.career.bought.is_empty()),
            Self::AllSkills => {
                let all = variant.skills_in_all();
                first(variant.standing_at_start().skills_owned == all, &|run| run.career.skills_owned == all)
            }
            Self::AllWalls => {
                let all = walls.len() as u64;
                first(variant.standing_at_start().walls_broken == all, &|run| run.career.walls_broken == all)
            }
        }
    }
}
