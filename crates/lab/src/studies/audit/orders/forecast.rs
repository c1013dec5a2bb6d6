//! Careers that are worked out from a model and not played, so that thousands of orders can be tried.

use std::collections::HashMap;

use super::{
    Goal, Race,
    model::{ExpectedRun, Model},
    shop::{Dice, Purchases, Shop, State},
};
use crate::{limits::MAX_RUNS, measure::Milestone};

/// Every order is judged by this many careers, with the same luck.
const CAREERS: usize = 12;
/// A career's luck repeats after this many runs.
const LUCKY_RUNS: usize = 64;

/// Whether the best order is wanted, or the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wanted {
    Best,
    Worst,
}

/// What the careers of one order come to.
pub(super) struct Forecast {
    /// The mean money earned, or the mean time to the goal.
    pub(super) value: f64,
    /// For each run of each career: how many purchases had been made, and how many walls had fallen.
    pub(super) visited: Vec<(usize, usize)>,
    /// The most purchases that any career made.
    pub(super) reach: usize,
}

pub(super) struct Forecaster<'a> {
    shop: &'a Shop<'a>,
    model: &'a Model<'a>,
    race: &'a Race<'a>,
    /// For each career and run: how many times the usual money it pays, and a roll for its walls.
    luck: Vec<Vec<(f64, f64)>>,
    expected: HashMap<State, ExpectedRun>,
}

impl<'a> Forecaster<'a> {
    pub(super) fn new(shop: &'a Shop<'a>, model: &'a Model<'a>, race: &'a Race<'a>, dice: &mut Dice) -> Self {
        let seen = model.luck();
        let mut run = |_| (seen[dice.below(seen.len())], dice.share());
        let luck = (0..CAREERS).map(|_| (0..LUCKY_RUNS).map(&mut run).collect()).collect();
        Self { shop, model, race, luck, expected: HashMap::new() }
    }

    /// How many purchases of an order, and how many walls, make the goal, if it is a milestone.
    fn finish_line(&self, order: &[usize]) -> Option<(usize, usize)> {
        let Goal::Reach(milestone) = self.race.goal else { return None };
        let balance = &self.shop.variant.balance;
        let after = |position: Option<usize>| position.map_or(usize::MAX, |position| position + 1);
        Some(match milestone {
            Milestone::FirstSkill => (1, 0),
            Milestone::AllSkills => (self.shop.cheapest_first.len(), 0),
            Milestone::AllWalls => (0, self.shop.walls.len()),
            Milestone::Skill(id) => {
                (after(order.iter().position(|&it| balance.tree().skills()[it].id == *id)), 0)
            }
            Milestone::Wall(id) => {
                (0, after(self.shop.walls.iter().position(|&it| balance.rules().walls[it].id == *id)))
            }
        })
    }

    fn expected_run(&mut self, bought: &[usize], walls: usize) -> ExpectedRun {
        *self
            .expected
            .entry(self.shop.state(bought, walls))
            .or_insert_with_key(|state| self.model.expected_run(state))
    }

    pub(super) fn forecast(&mut self, order: &[usize]) -> Forecast {
        let (shop, model, horizon) = (self.shop, self.model, self.race.horizon_ms as f64);
        let terms = shop.terms_of(order);
        let finish_line = self.finish_line(order);
        // What a run brings after each number of purchases and of fallen walls, once a career has been there.
        let mut expected = vec![None; (order.len() + 1) * (shop.walls.len() + 1)];
        let mut forecast = Forecast { value: 0.0, visited: Vec::new(), reach: 0 };
        for career in 0..CAREERS {
            let (mut wallet, mut earned, mut ms) = (shop.variant.start.money as f64, 0.0, 0.0);
            let (mut bought, mut walls) = (0, 0);
            for nth in 0..MAX_RUNS as usize {
                let (times, roll) = self.luck[career][nth % LUCKY_RUNS];
                if ms >= horizon || finish_line.is_some_and(|line| bought >= line.0 && walls >= line.1) {
                    break;
                }
                forecast.visited.push((bought, walls));
                let known = &mut expected[bought * (shop.walls.len() + 1) + walls];
                let run = *known.get_or_insert_with(|| self.expected_run(&order[..bought], walls));
                let fallen = shop.walls.len().min(walls + (run.falls + roll) as usize);
                let paid = run.money * times + (walls..fallen).map(|nth| model.reward(nth)).sum::<f64>();
                earned += paid * ((horizon - ms) / run.span_ms).min(1.0);
                wallet += paid;
                ms += run.span_ms;
                walls = fallen;
                // The sums are not exact, so a price that is just met must not be missed by their rounding.
                while let Some(&(cost, Some(awaited))) = terms.get(bought)
                    && awaited <= walls
                    && cost as f64 <= wallet + 0.01
                {
                    wallet -= cost as f64;
                    bought += 1;
                }
            }
            forecast.value += if finish_line.is_some() { ms.min(horizon) } else { earned } / CAREERS as f64;
            forecast.reach = forecast.reach.max(bought);
        }
        forecast
    }

    /// The order that some random `changes` lead to, if each is kept that brings it nearer to what is wanted.
    pub(super) fn improved(
        &mut self,
        mut order: Purchases,
        wanted: Wanted,
        changes: usize,
        dice: &mut Dice,
    ) -> (Purchases, f64) {
        let mut now = self.forecast(&order);
        if order.len() < 2 {
            return (order, now.value);
        }
        for _ in 0..changes {
            let mut other = self.shop.changed(&order, now.reach + 1, dice);
            // Two changes at once can gain where each alone loses.
            if dice.below(3) == 0 {
                other = self.shop.changed(&other, now.reach + 1, dice);
            }
            if other != order {
                let forecast = self.forecast(&other);
                if self.race.goal.merit(forecast.value, wanted) > self.race.goal.merit(now.value, wanted) {
                    (order, now) = (other, forecast);
                }
            }
        }
        (order, now.value)
    }
}
