//! The moments of a career that designers pace.

use bottomwell_core::SkillTree;

use crate::{Variant, run::Run, stats::Fate};

pub(crate) const GOALS: [&str; 3] = ["first_skill", "all_skills", "all_walls"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Milestone {
    Skill(String),
    Wall(String),
    FirstSkill,
    AllSkills,
    AllWalls,
}

impl Milestone {
    /// Every milestone that a variant has.
    pub(crate) fn all(variant: &Variant) -> Vec<Self> {
        let skills = variant.balance.tree().skills().iter().filter(|skill| skill.id != SkillTree::START);
        let mut all: Vec<_> = skills.map(|skill| Self::Skill(skill.id.clone())).collect();
        let (has_skills, walls) = (!all.is_empty(), &variant.balance.rules().walls);
        all.extend(walls.iter().map(|wall| Self::Wall(wall.id.clone())));
        all.extend([Self::FirstSkill, Self::AllSkills].into_iter().filter(|_| has_skills));
        all.extend((!walls.is_empty()).then_some(Self::AllWalls));
        all
    }

    pub(crate) fn kind_and_id(&self) -> (&'static str, &str) {
        match self {
            Self::Skill(id) => ("skill", id),
            Self::Wall(id) => ("wall", id),
            Self::FirstSkill => ("goal", GOALS[0]),
            Self::AllSkills => ("goal", GOALS[1]),
            Self::AllWalls => ("goal", GOALS[2]),
        }
    }

    /// The number of the run in or after which it was reached, and the time played by the end of
    /// that run. Both are 0 if the career started with it.
    pub(crate) fn reached(&self, variant: &Variant, career: &[Run]) -> Option<(u64, u64)> {
        let (skills, walls) = (variant.balance.tree().skills(), &variant.balance.rules().walls);
        let first = |at_start: bool, reached: &dyn Fn(&Run) -> bool| match at_start {
            true => Some((0, 0)),
            false => career.iter().position(reached).map(|i| (i as u64 + 1, career[i].career.played_ms)),
        };
        match self {
            Self::Skill(id) => {
                first(variant.start.owns(id), &|run| run.career.bought.iter().any(|&i| skills[i].id == *id))
            }
            Self::Wall(id) => first(variant.start.broken_walls.contains(id), &|run| {
                run.meetings.iter().any(|met| met.fate == Fate::Broken && walls[met.wall].id == *id)
            }),
            Self::FirstSkill => first(false, &|run| !run.career.bought.is_empty()),
            Self::AllSkills => {
                let all = skills.iter().filter(|skill| skill.id != SkillTree::START).count() as u64;
                first(variant.skills_at_start() == all, &|run| run.career.skills_owned == all)
            }
            Self::AllWalls => {
                let all = walls.len() as u64;
                first(variant.walls_at_start() == all, &|run| run.career.walls_broken == all)
            }
        }
    }
}
