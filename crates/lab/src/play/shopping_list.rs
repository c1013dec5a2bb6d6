//! The policy `best_payback`: the order in which a player does best to buy.
//!
//! One career on seeds of its own makes a list. It always saves up for the skill which, with the prerequisites
//! that it still lacks, will soonest have been afforded and have paid for itself. The list then races `cheapest`,
//! and is followed only from the purchase on at which it no longer falls behind.

use bottomwell_core::Skill;
use bottomwell_document::Result;

use super::{
    ActivePlayer, Career, Moment, Number, Policy, RandomStream, Run, RunCache, RunningTotal, Variant,
};
use crate::stats::{Mean, Stratum};

/// The games that each loadout is judged by.
const GAMES: u64 = 128;
/// After this many runs the career saves up no longer, and its walls stay as they are.
const MAX_RUNS: u64 = 200;
/// This many of the skills that looked best are looked at again after each purchase.
const SECOND_LOOKS: usize = 3;
/// A smaller rise in income than this cannot be told from none in those games.
const LEAST_RISE: f64 = 0.005;
/// An income of nothing is taken as this much a minute, so that a rise from it can be measured.
const LEAST_INCOME: f64 = 0.01;
/// The careers that each policy plays in a race.
const RACES: u64 = 24;

impl Variant {
    /// How a member of its mix of players shops.
    pub(crate) fn policy_of(&self, member: usize, cache: &RunCache) -> Result<&Policy> {
        if self.choice.policy != Policy::BestPayback {
            return Ok(&self.choice.policy);
        }
        let work_out = || {
            let mut shopper = Shopper::new(self, member, cache)?;
            let list = shopper.list()?;
            self.race(member, &list, MAX_RUNS - shopper.run_seeds.len() as u64 + 1, cache)
        };
        self.shopping_lists[member].get_or_init(work_out).as_ref().map_err(Clone::clone)
    }

    /// The policy that follows most of a list without being behind `cheapest` at any time in its first `runs`.
    fn race(&self, member: usize, list: &[String], runs: u64, cache: &RunCache) -> Result<Policy> {
        let career = |nth: u64, policy: &Policy, is_over: &dyn Fn(&[Run]) -> bool| {
            let seeds = RandomStream::Appraising.seeds(u64::MAX - 2 - nth, 4 * runs);
            self.career_of(&mut self.new_player(member, cache)?, policy, seeds, is_over)
        };
        let mut of_cheapest = Vec::new();
        for nth in 0..RACES {
            let career = career(nth, &Policy::Cheapest, &|played| played.len() as u64 == runs)?;
            let standing = |run: usize| (Moment::after(&career[..=run]).ms, career[run].career.earned as f64);
            of_cheapest.push((0..career.len()).map(standing).collect::<Vec<_>>());
        }
        for cheap_first in [0, list.len() / 4, list.len() / 2] {
            let policy =
                Policy::Ranked { ids: list.into(), from_owned: self.start.unlocked.len() + cheap_first };
            let mut leads = vec![Mean::default(); runs as usize];
            for (nth, standings) in (0..).zip(&of_cheapest) {
                let end = standings.last().map_or(0, |&(ms, _)| ms);
                let own = career(nth, &policy, &|played| Moment::after(played).ms >= end)?;
                let earned = RunningTotal::of(&own, |run| run.numbers[Number::Money]);
                for (lead, &(ms, other)) in leads.iter_mut().zip(standings) {
                    lead.add(Stratum::ALL, earned.by(ms) - other);
                }
            }
            let lead = |run: usize| leads[run].estimate(of_cheapest.len() as u64, false);
            if (0..runs as usize).all(|run| lead(run).high >= 0.0) && lead(runs as usize - 1).value > 0.0 {
                return Ok(policy);
            }
        }
        Ok(Policy::Cheapest)
    }
}

struct Shopper<'a> {
    variant: &'a Variant,
    player: ActivePlayer,
    career: Career,
    trial_seeds: Vec<u64>,
    run_seeds: Vec<u64>,
}

impl<'a> Shopper<'a> {
    fn new(variant: &'a Variant, member: usize, cache: &RunCache) -> Result<Self> {
        Ok(Self {
            variant,
            player: variant.new_player(member, cache)?,
            career: Career::new(variant, variant.start.clone()),
            trial_seeds: RandomStream::Appraising.seeds(u64::MAX, GAMES),
            run_seeds: RandomStream::Appraising.seeds(u64::MAX - 1, MAX_RUNS),
        })
    }

    fn list(&mut self) -> Result<Vec<String>> {
        let skills = self.variant.balance.tree().skills();
        // Each skill with the share by which it raised income, when last looked at.
        let mut wishes: Vec<_> = skills.iter().map(|skill| (skill, 0.0)).collect();
        let mut looks = wishes.len();
        let mut list = Vec::new();
        loop {
            wishes.retain(|(skill, _)| self.career.state.progress().rank(skill) < skill.ranks);
            if wishes.is_empty() {
                return Ok(list);
            }
            let income = self.income_with(&[])?.max(LEAST_INCOME);
            for (skill, rise) in wishes.iter_mut().take(looks) {
                *rise = self.income_with(&self.path_to(skill))? / income - 1.0;
            }
            looks = SECOND_LOOKS;
            // The minutes until it has been afforded and has paid for itself are in proportion to this.
            let wait = |&(skill, rise): &(&Skill, f64)| {
                let cost: f64 =
                    self.path_to(skill).iter().map(|it| self.career.state.progress().price(it) as f64).sum();
                (cost * (1.0 + 1.0 / rise.max(LEAST_RISE))) as u64
            };
            wishes.sort_by_cached_key(wait);
            for skill in self.path_to(wishes[0].0) {
                self.save_up_for(skill)?;
                list.push(skill.id.clone());
            }
        }
    }

    /// A skill's next rank, after the prerequisites that are not owned.
    fn path_to(&self, skill: &Skill) -> Vec<&'a Skill> {
        let mut path = self.variant.balance.tree().with_prerequisites([skill.id.as_str()]);
        path.retain(|it| it.id == skill.id || !self.career.state.progress().owns(&it.id));
        path
    }

    fn income_with(&mut self, skills: &[&Skill]) -> Result<f64> {
        let mut progress = self.career.state.progress().clone();
        progress.buffs.clear();
        progress.unlocked.extend(skills.iter().map(|skill| skill.id.clone()));
        let loadout = progress.loadout(self.variant.balance.tree());
        Ok(self.variant.totals(loadout, &self.trial_seeds, &mut self.player)?.income())
    }

    fn save_up_for(&mut self, skill: &Skill) -> Result<()> {
        let price = self.career.state.progress().price(skill);
        while self.career.state.progress().money < price
            && let Some(seed) = self.run_seeds.pop()
        {
            self.career.play(&mut self.player, seed)?;
        }
        self.career.state.give(&skill.id, price);
        Ok(())
    }
}
