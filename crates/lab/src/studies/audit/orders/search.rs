//! Looking for the best and the worst order.
//!
//! Real careers are too slow and too noisy to compare thousands of orders by. So single games are played in many
//! states, a model is fitted to them, and orders are compared by its forecasts. Each round plays more games near
//! the orders that it has found, where a mistake of the model would matter.

use bottomwell_document::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::{
    Race,
    forecast::{Forecaster, Wanted},
    model::Model,
    shop::{Dice, Purchases, Shop},
};
use crate::{
    play::{RunCache, Steps, seeds},
    studies::audit::{Audit, Sample},
};

const ROUNDS: u64 = 4;
/// A round plays in this many states for each purchase, up to the most, and this many games in each.
const STATES_A_PURCHASE: usize = 100;
const MAX_STATES: usize = 1200;
const GAMES_A_STATE: u64 = 3;
/// One climb tries this many changes for each purchase, up to the most.
const CHANGES_A_PURCHASE: usize = 60;
const MAX_CHANGES: usize = 2000;
/// Each round also climbs from this many random orders.
const RANDOM_STARTS: usize = 2;
/// A random order is by cost, with each cost multiplied or divided by up to this.
const MAX_DISTORTION: f64 = 30.0;

pub(super) struct OrderSearch<'a> {
    audit: &'a Audit<'a>,
    shop: &'a Shop<'a>,
    race: &'a Race<'a>,
    model: Model<'a>,
    dice: Dice,
    games_played: u64,
    /// The best order of each round, and the worst.
    pub(super) best: Vec<Purchases>,
    pub(super) worst: Vec<Purchases>,
}

impl<'a> OrderSearch<'a> {
    pub(super) fn run(audit: &'a Audit<'a>, shop: &'a Shop<'a>, race: &'a Race<'a>) -> Result<Self> {
        let dice = Dice::new(seeds::of_game(&audit.sample(Sample::Search), 0));
        let (best, worst) = (Vec::new(), Vec::new());
        let mut search =
            Self { audit, shop, race, model: Model::new(shop), dice, games_played: 0, best, worst };
        for _ in 0..ROUNDS {
            let states = search.states_to_play();
            search.play(states)?;
            let best = search.climb(Wanted::Best, search.best.last().cloned());
            let worst = search.climb(Wanted::Worst, search.worst.last().cloned());
            search.best.push(best);
            search.worst.push(worst);
        }
        Ok(search)
    }

    fn random_order(&mut self) -> Purchases {
        self.shop.by_cost(|| MAX_DISTORTION.powf(2.0 * self.dice.share() - 1.0))
    }

    /// Each is some purchases, and a number of fallen walls.
    fn states_to_play(&mut self) -> Vec<(Purchases, usize)> {
        let shop = self.shop;
        let all = &shop.cheapest_first;
        let count = (STATES_A_PURCHASE * all.len().max(1)).min(MAX_STATES);
        let (Some(best), Some(worst)) = (self.best.last(), self.worst.last().filter(|_| !all.is_empty()))
        else {
            let anywhere = |_| {
                let mut bought = self.random_order();
                bought.truncate(self.dice.below(all.len() + 1));
                (bought, self.dice.below(shop.walls.len() + 1))
            };
            return (0..count).map(anywhere).collect();
        };
        let dice = &mut self.dice;
        let mut forecaster = Forecaster::new(shop, &self.model, self.race, dice);
        let paths = [best, best, all, worst].map(|order| (order, forecaster.forecast(order).visited));
        let nearby = |nth: usize| {
            let (order, visited) = &paths[nth % paths.len()];
            let (bought, walls) = visited.get(dice.below(visited.len().max(1))).copied().unwrap_or_default();
            let mut order =
                (0..dice.below(4)).fold(order.to_vec(), |order, _| shop.changed(&order, bought + 1, dice));
            order.truncate(bought + dice.below(2));
            // Any skill at all is tried now and then, in case one that no order has got to is worth saving up for.
            if dice.below(3) == 0 {
                order.push(all[dice.below(all.len())]);
            }
            (shop.repaired(&order), walls)
        };
        (0..count).map(nearby).collect()
    }

    fn play(&mut self, states: Vec<(Purchases, usize)>) -> Result<()> {
        let (audit, shop) = (self.audit, self.shop);
        let sample = audit.sample(Sample::Search);
        let play = |(nth, (bought, walls)): (usize, &(Purchases, usize))| {
            let setup = shop.setup(bought, *walls);
            // No other game has these seeds, so none is worth keeping.
            let mut player = audit.variant.new_player(0, &RunCache::default())?;
            let game = |game| {
                audit.harness.count(Steps::RUNS)?;
                let seed = seeds::of_game(&sample, self.games_played + nth as u64 * GAMES_A_STATE + game);
                player.play(setup.with_seed(seed))
            };
            (0..GAMES_A_STATE).map(game).collect::<Result<Vec<_>>>()
        };
        let played = states.par_iter().enumerate().map(play).collect::<Result<Vec<_>>>()?;
        self.games_played += states.len() as u64 * GAMES_A_STATE;
        for ((bought, walls), runs) in states.iter().zip(played) {
            self.model.add(shop.state(bought, *walls), &runs);
        }
        self.model.fit();
        Ok(())
    }

    fn changes(&self) -> usize {
        (CHANGES_A_PURCHASE * self.shop.cheapest_first.len()).min(MAX_CHANGES)
    }

    /// Climbs from some orders, each on a thread of its own and all with the same luck. Gives where each leads, with
    /// its forecast.
    fn climb_from(
        &mut self,
        starts: Vec<Purchases>,
        wanted: Wanted,
        changes: usize,
    ) -> Vec<(Purchases, f64)> {
        let seed = self.dice.below(1 << 30) as u64;
        let climb = |(nth, start)| {
            let mut forecaster = Forecaster::new(self.shop, &self.model, self.race, &mut Dice::new(seed));
            forecaster.improved(start, wanted, changes, &mut Dice::new(seed + 1 + nth as u64))
        };
        starts.into_par_iter().enumerate().map(climb).collect()
    }

    fn climb(&mut self, wanted: Wanted, so_far: Option<Purchases>) -> Purchases {
        let mut starts = so_far.into_iter().chain([self.shop.cheapest_first.clone()]).collect_vec();
        starts.extend((0..RANDOM_STARTS).map(|_| self.random_order()).collect_vec());
        let merit = |value: f64| self.race.goal.merit(value, wanted);
        let found = self.climb_from(starts, wanted, self.changes()).into_iter();
        found.min_by(|a, b| merit(b.1).total_cmp(&merit(a.1))).map(|(order, _)| order).unwrap_or_default()
    }

    /// For each skill that an order gets to in time: the best order without it, and how many times better the
    /// forecast is with it.
    pub(super) fn without_each(&mut self, order: &[usize]) -> Vec<(usize, Purchases, f64)> {
        let reach = Forecaster::new(self.shop, &self.model, self.race, &mut self.dice).forecast(order).reach;
        let skills = order[..reach].iter().copied().unique().collect_vec();
        let without = |&left_out: &usize| {
            order.iter().copied().filter(|&it| !self.shop.depends_on(it, left_out)).collect()
        };
        let starts = [order.to_vec()].into_iter().chain(skills.iter().map(without)).collect();
        let mut found = self.climb_from(starts, Wanted::Best, self.changes() / 2).into_iter();
        let with = found.next().map_or(0.0, |(_, value)| value);
        let judged = |(skill, (order, value))| {
            let [dividend, divisor] = self.race.goal.better_over_worse(with, value);
            (skill, order, dividend / divisor)
        };
        skills.into_iter().zip(found).map(judged).collect()
    }
}
