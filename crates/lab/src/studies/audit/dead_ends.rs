//! Walls and skills that a player can never get.
//!
//! Whatever one career has got can be had. For the rest, some very long careers are played, and what none of those
//! gets either is a dead end.

use bottomwell_core::{Progress, Skill, Wall};
use bottomwell_document::Result;
use bottomwell_results::{
    Number,
    rows::{DeadEnd, DeadEndKind},
};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Audit, Sample};
use crate::{
    play::{Policy, Run, Variant, seeds},
    stats::Fate,
};

const LONG_CAREERS: u64 = 8;
pub(super) const LONG_CAREER_RUNS: usize = 1000;

/// The most that any of some careers has got.
#[derive(Clone, Debug)]
pub(super) struct Attained {
    /// For each skill, its highest rank.
    ranks: Vec<u64>,
    walls: Vec<WallRecord>,
    depth: u64,
    /// The most money that a career has had in all, spent or not.
    money: u64,
}

#[derive(Clone, Copy, Debug)]
struct WallRecord {
    is_broken: bool,
    meetings: u64,
    least_hp: u64,
}

impl Attained {
    pub(super) fn at_start(variant: &Variant) -> Self {
        let record = |wall: &Wall| WallRecord {
            is_broken: variant.start.broken_walls.contains(&wall.id),
            meetings: 0,
            least_hp: wall.hp,
        };
        Self {
            ranks: variant.balance.tree().skills().iter().map(|skill| variant.start.rank(skill)).collect(),
            walls: variant.balance.rules().walls.iter().map(record).collect(),
            depth: 0,
            money: variant.start.money,
        }
    }

    pub(super) fn add(&mut self, variant: &Variant, career: &[Run]) {
        let mut ranks = Self::at_start(variant).ranks;
        for run in career {
            self.depth = self.depth.max(run.numbers[Number::Depth]);
            self.money = self.money.max(variant.start.money.saturating_add(run.career.earned));
            for &skill in &run.career.bought {
                ranks[skill] += 1;
                self.ranks[skill] = self.ranks[skill].max(ranks[skill]);
            }
            for met in &run.encounters {
                let record = &mut self.walls[met.wall];
                record.is_broken |= met.fate == Fate::Broken;
                record.meetings += 1;
                record.least_hp = record.least_hp.min(met.hp_left);
            }
        }
    }

    /// The walls that stand and were never broken, from the shallowest.
    fn unbroken<'a>(&self, variant: &'a Variant) -> Vec<(&'a Wall, WallRecord)> {
        let standing = variant.standing_walls().iter().copied();
        let records = standing.map(|index| (&variant.balance.rules().walls[index], self.walls[index]));
        records.filter(|(_, record)| !record.is_broken).collect()
    }

    /// The skills of which no rank was bought.
    fn unbought<'a>(&self, variant: &'a Variant) -> Vec<&'a Skill> {
        let skills = variant.balance.tree().skills().iter().zip(&self.ranks);
        skills.filter(|(_, rank)| **rank == 0).map(|(skill, _)| skill).collect()
    }

    fn is_everything(&self, variant: &Variant) -> bool {
        self.unbroken(variant).is_empty() && self.unbought(variant).is_empty()
    }

    /// The attacks of a player who has all that was bought, and the buff of each wall that was broken.
    fn attacks(&self, variant: &Variant) -> [u64; 4] {
        let tree = variant.balance.tree();
        let mut progress = Progress::default();
        for (skill, &rank) in tree.skills().iter().zip(&self.ranks) {
            progress.unlocked.extend(std::iter::repeat_n(skill.id.clone(), rank as usize));
        }
        let walls =
            variant.balance.rules().walls.iter().zip(&self.walls).filter(|(_, record)| record.is_broken);
        progress.buffs.extend(walls.flat_map(|(wall, _)| &wall.reward.buff).chain(&variant.start.buffs));
        let setup = variant.setup_with(&progress);
        [1, 2, 3, 4].map(|lines| setup.attack(lines))
    }
}

impl Audit<'_> {
    pub(super) fn dead_ends(&self) -> Result<Vec<DeadEnd>> {
        let variant = self.variant;
        let mut attained = self.evidence.attained.clone();
        for careers in [0..2, 2..LONG_CAREERS] {
            if !attained.is_everything(variant) {
                let played: Vec<_> =
                    careers.into_par_iter().map(|nth| self.long_career(nth, &attained)).collect();
                for career in played {
                    attained.add(variant, &career?);
                }
            }
        }
        let unbroken = attained.unbroken(variant);
        let mut found = Vec::new();
        for &(wall, record) in &unbroken {
            let cause = match unbroken[0].0 {
                first if first.id != wall.id => format!("it lies behind the wall `{}`", first.id),
                _ => wall_cause(wall, record, &attained, variant),
            };
            found.push(DeadEnd { kind: DeadEndKind::Wall, id: wall.id.clone(), cause });
        }
        for skill in attained.unbought(variant) {
            let cause = skill_cause(skill, &attained, variant);
            found.push(DeadEnd { kind: DeadEndKind::Skill, id: skill.id.clone(), cause });
        }
        Ok(found)
    }

    /// A career that goes on until it has got all that earlier ones have not. Every other one buys each skill once
    /// before any second rank, so that a skill of many cheap ranks cannot keep it from the rest.
    fn long_career(&self, nth: u64, earlier: &Attained) -> Result<Vec<Run>> {
        let variant = self.variant;
        let by_cost = || variant.balance.tree().skills().iter().sorted_by_key(|skill| skill.cost);
        let policy = if nth.is_multiple_of(2) {
            Policy::Cheapest
        } else {
            let later_ranks =
                by_cost().flat_map(|skill| std::iter::repeat_n(skill, skill.ranks as usize - 1));
            Policy::Ranked {
                ids: by_cost().chain(later_ranks).map(|skill| skill.id.clone()).collect(),
                from_owned: 0,
            }
        };
        let is_over = |runs: &[Run]| {
            let latest = &runs[runs.len() - 1];
            let has_got_more = !latest.career.bought.is_empty() || latest.numbers[Number::WallsBroken] > 0;
            let has_the_rest = || {
                let mut attained = earlier.clone();
                attained.add(variant, runs);
                attained.is_everything(variant)
            };
            runs.len() >= LONG_CAREER_RUNS || has_got_more && has_the_rest()
        };
        self.career(&policy, seeds::of_career(&self.sample(Sample::Long), nth), is_over)
    }
}

fn not_seen() -> String {
    format!("it was not seen in {LONG_CAREERS} careers of {LONG_CAREER_RUNS} runs")
}

fn wall_cause(wall: &Wall, record: WallRecord, attained: &Attained, variant: &Variant) -> String {
    match wall.why_unbreakable(attained.attacks(variant)) {
        Some(why) => format!("it {why}"),
        None if record.meetings == 0 => {
            format!("{}: its depth is {}, and no run got below {}", not_seen(), wall.depth, attained.depth)
        }
        None => format!(
            "{}: {} runs met it, and none ended with it below {} of its {} HP",
            not_seen(),
            record.meetings,
            record.least_hp,
            wall.hp
        ),
    }
}

fn skill_cause(skill: &Skill, attained: &Attained, variant: &Variant) -> String {
    let rules = variant.balance.rules();
    for id in skill.requires_walls.iter().filter(|id| !variant.start.broken_walls.contains(id)) {
        let why = match rules.walls.iter().position(|wall| wall.id == *id).filter(|_| rules.earth.enabled) {
            None => "these rules have no such wall to break",
            Some(index) if rules.walls[index].returns => {
                "that returns in every run, so it never counts as broken"
            }
            Some(index) if !attained.walls[index].is_broken => "that is a dead end",
            Some(_) => continue,
        };
        return format!("it needs the wall `{id}`, and {why}");
    }
    let unbought = attained.unbought(variant);
    match skill.requires.iter().find(|id| unbought.iter().any(|other| other.id == **id)) {
        Some(id) => format!("it needs the skill `{id}`, and that is a dead end"),
        None => format!(
            "{}: it costs {}, and no career had more than {} in all",
            not_seen(),
            skill.cost,
            attained.money
        ),
    }
}
