//! The policy `best_payback`: the order in which a player does best to buy.
//!
//! One career on seeds of its own makes a list. It always saves up for the skill which, with the prerequisites
//! that it still lacks, will soonest have been afforded and have paid for itself. The list then races `cheapest`,
//! and is followed only from the purchase on at which it no longer falls behind.

use bottomwell_core::Skill;
use bottomwell_document::Result;
use bottomwell_results::runs::Totals;
use rayon::prelude::*;

use super::{
    ActivePlayer, Career, Moment, Number, Policy, RandomStream, Run, RunCache, RunningTotal, Variant,
};
use crate::stats::{Mean, Stratum};

/// The games that each loadout is judged by.
const GAMES: u64 = 128;
const GAMES_A_TASK: usize = 8;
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
    /// The policy that is asked for or, if none is, a member's own.
    pub(crate) fn policy_asked_of(&self, member: usize) -> &Policy {
        if self.choice.policy == Policy::Own { &self.mix.members[member].policy } else { &self.choice.policy }
    }

    /// The members who are to buy by `best_payback`.
    pub(crate) fn list_makers(&self) -> impl Iterator<Item = usize> {
        (0..self.mix.members.len()).filter(|&member| *self.policy_asked_of(member) == Policy::BestPayback)
    }

    /// How a member of its mix of players shops. Threads that ask at once would each work that out, so
    /// [`Lineup::prepare`](super::Lineup::prepare) asks first.
    pub(crate) fn policy_of(&self, member: usize, cache: &RunCache) -> Result<&Policy> {
        if *self.policy_asked_of(member) != Policy::BestPayback {
            return Ok(self.policy_asked_of(member));
        }
        let work_out = || {
            let mut shopper = Shopper::new(self, member, cache)?;
            let list = shopper.list()?;
            self.race(member, &list, MAX_RUNS - shopper.run_seeds.len() as u64 + 1, cache)
        };
        // No thread may wait here for another, which could be waiting for its share of the work.
        let known = &self.shopping_lists[member];
        let policy = known.get().unwrap_or_else(|| {
            let policy = work_out();
            known.get_or_init(|| policy)
        });
        policy.as_ref().map_err(Clone::clone)
    }

    /// The policy that follows most of a list without being behind `cheapest` at any time in its first `runs`.
    fn race(&self, member: usize, list: &[String], runs: u64, cache: &RunCache) -> Result<Policy> {
        let career = |nth: u64, policy: &Policy, is_over: &dyn Fn(&[Run]) -> bool| {
            let seeds = RandomStream::Appraising.seeds(u64::MAX - 2 - nth, 4 * runs);
            self.career_of(&mut self.new_player(member, cache)?, policy, seeds, is_over)
        };
        let standings = |nth| {
            let career = career(nth, &Policy::Cheapest, &|played| played.len() as u64 == runs)?;
            let standing = |run: usize| (Moment::after(&career[..=run]).ms, career[run].career.earned as f64);
            Ok((0..career.len()).map(standing).collect::<Vec<_>>())
        };
        let of_cheapest: Vec<_> = (0..RACES).into_par_iter().map(standings).collect::<Result<_>>()?;
        for cheap_first in [0, list.len() / 4, list.len() / 2] {
            let policy =
                Policy::Ranked { ids: list.into(), from_owned: self.start.unlocked.len() + cheap_first };
            let leads_in = |(nth, standings): (usize, &Vec<(u64, f64)>)| {
                let end = standings.last().map_or(0, |&(ms, _)| ms);
                let own = career(nth as u64, &policy, &|played| Moment::after(played).ms >= end)?;
                let earned = RunningTotal::of(&own, |run| run.numbers[Number::Money]);
                Ok(standings.iter().map(|&(ms, other)| earned.by(ms) - other).collect::<Vec<_>>())
            };
            let mut leads = vec![Mean::default(); runs as usize];
            for of_race in of_cheapest.par_iter().enumerate().map(leads_in).collect::<Result<Vec<_>>>()? {
                leads.iter_mut().zip(of_race).for_each(|(mean, lead)| mean.add(Stratum::ALL, lead));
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
    member: usize,
    cache: &'a RunCache,
    player: ActivePlayer,
    career: Career,
    trial_seeds: Vec<u64>,
    run_seeds: Vec<u64>,
}

impl<'a> Shopper<'a> {
    fn new(variant: &'a Variant, member: usize, cache: &'a RunCache) -> Result<Self> {
        Ok(Self {
            variant,
            member,
            cache,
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

    fn income_with(&self, skills: &[&Skill]) -> Result<f64> {
        let mut progress = self.career.state.progress().clone();
        progress.buffs.clear();
        progress.unlocked.extend(skills.iter().map(|skill| skill.id.clone()));
        let Self { variant, member, cache, .. } = *self;
        let setup = variant.setup_with(&progress);
        let play = |seeds: &[u64]| {
            let mut player = variant.new_player(member, cache)?;
            seeds.iter().map(|&seed| player.play(setup.with_seed(seed))).collect::<Result<Vec<_>>>()
        };
        let runs: Vec<_> = self.trial_seeds.par_chunks(GAMES_A_TASK).map(play).collect::<Result<_>>()?;
        let mut totals = Totals::default();
        runs.iter().flatten().for_each(|run| totals.add(run));
        Ok(totals.income())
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
