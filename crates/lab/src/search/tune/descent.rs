//! The course of a search: when it steps, probes, confirms and gives up, and which goals it minds most.

use bottomwell_document::Result;
use itertools::Itertools;

use super::{
    confirm::Confirmation,
    search::Search,
    space::{FEW_KEYS, Point},
    step::Scope,
};

/// The search gives up once it has been stuck this often with no design that is nearer than the nearest before.
const MAX_TIMES_STUCK: usize = 5;
/// No goal counts for more than this many of another.
const MAX_WEIGHT: f64 = 64.0;
const MAX_FIRST_WEIGHT: f64 = 4.0;
/// After this many passing designs without room, there is taken to be none.
const MAX_CRAMPED: usize = 5;
/// A design that passes is confirmed at once if its loss is below this. Otherwise more room is looked for first.
const LOSS_WORTH_CONFIRMING: f64 = 0.8;
/// A few keys are taken not to be enough if a step of theirs leaves more than this loss, and over a third of the first.
const BEYOND_A_FEW_KEYS: f64 = 15.0;

impl Search<'_> {
    /// Steps on until a design has room to spare, or until it gives up. It then stands on the design that passed on most
    /// samples, or else on the nearest miss. Gives what came of each design that it confirmed.
    pub(super) fn descend(&mut self) -> Result<Vec<Confirmation>> {
        let (mut visited, mut confirmations) = (vec![self.base.clone()], Vec::<Confirmation>::new());
        self.put_hard_goals_first();
        let (mut times_stuck, mut nearest) = (0, self.shortfall(&self.base));
        let at_first = nearest;
        let mut last_trial = usize::MAX;
        while confirmations.len() < MAX_CRAMPED {
            if self.trials.all.len() > last_trial && Confirmation::best_of(&confirmations).is_some() {
                break;
            }
            let is_new = |point: &Point| confirmations.iter().all(|it| it.point != *point);
            // As its aims shift, it may come back to where it has been.
            if self.step_on(is_new(&self.base))? && !visited.contains(&self.base) {
                visited.push(self.base.clone());
                self.may_reprice |= self.shortfall(&self.base) > BEYOND_A_FEW_KEYS.max(at_first / 3.0);
            } else if self.passes_all(&self.base) && is_new(&self.base) {
                self.trim()?;
                visited.push(self.base.clone());
                confirmations.push(self.confirm(confirmations.len())?);
                // Room is worth as many trials again as the first design that passed.
                last_trial = last_trial.min(2 * self.trials.all.len());
                if confirmations.last().is_some_and(Confirmation::has_room) {
                    break;
                }
            } else {
                let shortfall = self.shortfall(&self.base);
                times_stuck = if shortfall < 0.8 * nearest { 1 } else { times_stuck + 1 };
                nearest = nearest.min(shortfall);
                if self.trials.has_run_out() || times_stuck > MAX_TIMES_STUCK {
                    break;
                }
                // A few keys have had their chance once they are stuck even after probing, or have all been used.
                self.may_reprice |= times_stuck > 1 || self.space().edits(&self.base).len() >= FEW_KEYS;
                self.insist_on_unmet_goals();
                self.look_around(times_stuck)?;
            }
        }
        match Confirmation::best_of(&confirmations) {
            Some(best) => self.go_back_to(best.point.clone())?,
            None => {
                let nearest =
                    visited.into_iter().min_by(|a, b| self.shortfall(a).total_cmp(&self.shortfall(b)));
                self.go_back_to(nearest.unwrap_or(self.base.clone()))?;
                self.trim()?;
                if self.passes_all(&self.base) && confirmations.iter().all(|it| it.point != self.base) {
                    confirmations.push(self.confirm(confirmations.len())?);
                }
            }
        }
        Ok(confirmations)
    }

    /// Takes a step, unless the design that it stands on `is_unconfirmed` and is worth confirming. A few keys that pass
    /// look for room by themselves, and others join them only once a confirmation has shown that they have too little.
    fn step_on(&mut self, is_unconfirmed: bool) -> Result<bool> {
        let is_to_confirm = is_unconfirmed && self.passes_all(&self.base);
        if self.trials.has_run_out() || is_to_confirm && self.shortfall(&self.base) < LOSS_WORTH_CONFIRMING {
            return Ok(false);
        }
        if self.space().edits(&self.base).len() <= FEW_KEYS && (is_to_confirm || !is_unconfirmed) {
            let has_stepped = self.step(Scope::ChangedKeys)?;
            if has_stepped || is_to_confirm {
                return Ok(has_stepped);
            }
        }
        self.step(Scope::AnyKeys)
    }

    /// Moves to a design that it has stood on, and minds every check alike again, on the plan's own sample.
    fn go_back_to(&mut self, point: Point) -> Result<()> {
        self.goals.iter_mut().for_each(|goal| goal.weight = 1.0);
        self.samples.fill(0);
        self.read_whole(&point)?;
        self.move_to(point, &[]);
        Ok(())
    }

    /// Finds other ways on from where it has been stuck some number of `times`.
    fn look_around(&mut self, times: usize) -> Result<()> {
        if times > 1 && self.space().keys.len() <= FEW_KEYS && self.leap()? {
            return Ok(());
        }
        // Where it has just probed, it first sees what the new weights do.
        if self.probed_at.as_ref() != Some(&self.base) || times % 2 == 1 {
            self.probe(&self.unmet())?;
        }
        Ok(())
    }

    /// The checks of each name.
    fn namesakes(&self) -> Vec<Vec<usize>> {
        let checks = self.trials.job.checks();
        self.checks().into_group_map_by(|&check| &checks[check].name).into_values().sorted().collect()
    }

    /// Gives more weight to the goals that are far off and that few levers help. Those are then met first, each by a change
    /// of its own, and the easy goals are met around them.
    fn put_hard_goals_first(&mut self) {
        let hardness = |checks: &[usize]| {
            let failing = checks.iter().filter(|&&check| !self.passes(&self.base, check));
            let levers = failing.map(|&check| self.likeliest_pulls_for(check, usize::MAX).len()).max()?;
            Some(
                checks.iter().filter_map(|&check| self.loss_in(&self.base, check)).sum::<f64>()
                    / levers.max(1) as f64,
            )
        };
        let unmet = self.namesakes().into_iter().filter_map(|checks| Some((hardness(&checks)?, checks)));
        let unmet = unmet.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        let usual = unmet.get(unmet.len() / 2).map_or(1.0, |(hardness, _)| *hardness);
        for (hardness, checks) in unmet {
            checks.into_iter().for_each(|check| {
                self.goals[check].weight = (hardness / usual).sqrt().clamp(1.0, MAX_FIRST_WEIGHT)
            });
        }
    }

    /// Doubles the weight of each goal that is unmet, and takes most of it from each that is met.
    fn insist_on_unmet_goals(&mut self) {
        for checks in self.namesakes() {
            let times = if checks.iter().all(|&check| self.passes(&self.base, check)) { 0.25 } else { 2.0 };
            for check in checks {
                self.goals[check].weight = (times * self.goals[check].weight).clamp(1.0, MAX_WEIGHT);
            }
        }
    }

    /// What the checks cost a design if each has the same weight, by the best reading that each has had.
    pub(super) fn shortfall(&self, point: &Point) -> f64 {
        let loss = |check: usize| {
            Some(self.goals[check].shortfall(self.trials.best_reading(self.trials.get(point)?, check)?))
        };
        self.checks().map(|check| loss(check).unwrap_or(f64::NAN)).sum()
    }
}
