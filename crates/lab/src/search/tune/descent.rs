//! The search among many keys: Gauss-Newton steps, from coarse to fine.
//!
//! Each round moves the keys both ways along some directions, all on the same seeds, and so learns how
//! every check answers. It then tries the steps that should bring all checks inside their bounds, with
//! a margin for other seeds. Keys of one family move together first, and apart only if that stalls.

use bottomwell_document::Result;

use super::{
    Point, Stage, Tuning,
    directions::{Space, Vector},
    margins::{Aim, Scale},
};
use crate::play::Harness;

const EACH_KEY: usize = usize::MAX;
/// The bends of each family, and how far to probe. The long probes look across plateaus.
const PHASES: [(usize, f64); 9] = [
    (1, 1.0),
    (2, 0.6),
    (4, 0.4),
    (2, 2.5),
    (8, 0.3),
    (EACH_KEY, 0.4),
    (3, 0.12),
    (EACH_KEY, 0.15),
    (EACH_KEY, 2.0),
];
/// A phase goes on while each round leaves at most this share of the loss.
const GOOD_ROUND: f64 = 0.8;
/// How many times its interval's reach a value should keep from a bound. With two, another sample
/// fails it one time in forty.
const FIRST_MARGIN: f64 = 2.2;
/// A candidate that passes, and is this near to all its margins, is worth confirming at once.
const NEAR_ENOUGH: f64 = 0.005;
/// How much a step's length is held against it, from bold to timid.
const DAMPINGS: [f64; 4] = [0.002, 0.03, 0.3, 3.0];

/// A move that was probed, and how far it shifted each check.
struct Slope {
    by: Vector,
    shifts: Vec<f64>,
}

struct Descent<'t, 'a> {
    tuning: &'t mut Tuning<'a>,
    harness: &'t Harness<'t>,
    space: Space,
    scales: Vec<Scale>,
    margin: f64,
}

impl Tuning<'_> {
    pub(super) fn descend(&mut self, harness: &Harness<'_>) -> Result<()> {
        let today = self.play_trial(self.today(), harness)?;
        let scales = self
            .job
            .checks()
            .iter()
            .zip(&today.readings)
            .map(|(check, first)| Scale::new(check.bounds, first));
        let scales = scales.collect();
        self.trials.push(today);
        let space = Space::new(&self.tunables);
        Descent { tuning: self, harness, space, scales, margin: FIRST_MARGIN }.run()
    }
}

impl Descent<'_, '_> {
    fn run(mut self) -> Result<()> {
        loop {
            let trials_before = self.tuning.trials.len();
            for (bends, reach) in PHASES {
                loop {
                    let loss = self.loss(self.best());
                    if loss < NEAR_ENOUGH && self.confirm(self.best())? {
                        return Ok(());
                    }
                    self.round(bends, reach)?;
                    if self.loss(self.best()) >= GOOD_ROUND * loss {
                        break;
                    }
                }
            }
            // The margins may be out of reach, where the bounds themselves are not.
            let passing = (0..self.tuning.trials.len()).filter(|&it| self.is_worth_confirming(it));
            if let Some(trial) = passing.min_by(|&a, &b| self.loss(a).total_cmp(&self.loss(b))) {
                if self.confirm(trial)? {
                    return Ok(());
                }
                if self.tuning.trials.len() < self.tuning.budget {
                    continue;
                }
            }
            if self.tuning.trials.len() == trials_before {
                return Ok(());
            }
        }
    }

    fn loss(&self, trial: usize) -> f64 {
        let trial = &self.tuning.trials[trial];
        if trial.stage != Stage::Played {
            return f64::INFINITY;
        }
        self.scales.iter().zip(&trial.readings).map(|(scale, reading)| scale.loss(reading, self.margin)).sum()
    }

    /// Of equals, the earliest.
    fn best(&self) -> usize {
        (0..self.tuning.trials.len()).min_by(|&a, &b| self.loss(a).total_cmp(&self.loss(b))).unwrap_or(0)
    }

    fn is_worth_confirming(&self, trial: usize) -> bool {
        let trial = &self.tuning.trials[trial];
        trial.stage == Stage::Played && trial.passes_all()
    }

    /// Whether the search is over. One that fails on another sample shows that more margin is needed.
    fn confirm(&mut self, trial: usize) -> Result<bool> {
        if !self.is_worth_confirming(trial) {
            return Ok(false);
        }
        let mut confirmed = self.tuning.run_trial(self.tuning.trials[trial].point.clone(), self.harness)?;
        if confirmed.stage != Stage::Confirmed {
            confirmed.stage = Stage::Unconfirmed;
        }
        let has_room = confirmed.has_room;
        if !has_room {
            self.margin *= 1.2;
        }
        self.tuning.trials[trial] = confirmed;
        Ok(has_room || self.tuning.is_cramped())
    }

    /// The index of a point's trial, which is played if it is new. None if that cannot be.
    fn trial_at(&mut self, point: Point) -> Result<Option<usize>> {
        let trials = &self.tuning.trials;
        let index = trials.iter().position(|trial| trial.point == point).unwrap_or(trials.len());
        if index == trials.len() && index < self.tuning.budget {
            let trial = self.tuning.play_trial(point, self.harness)?;
            self.tuning.trials.push(trial);
            self.tuning.report(self.harness);
        }
        Ok(self.tuning.trials.get(index).filter(|trial| trial.stage != Stage::Invalid).map(|_| index))
    }

    fn round(&mut self, bends: usize, reach: f64) -> Result<()> {
        let centre = self.best();
        let from = self.tuning.trials[centre].point.clone();
        let mut slopes = Vec::new();
        for direction in self.space.directions(bends) {
            let [up, down] = [reach, -reach].map(|times| self.space.probed(&from, &direction, times));
            let up = self.trial_at(up)?.unwrap_or(centre);
            let down = self.trial_at(down)?.unwrap_or(centre);
            slopes.push(self.slope(down, up));
        }
        let readings = self.scales.iter().zip(&self.tuning.trials[centre].readings);
        // Aiming a little past the margin makes it likely that the step gets there.
        let aims: Vec<_> = readings.map(|(scale, reading)| scale.aim(reading, 1.15 * self.margin)).collect();
        for damping in DAMPINGS {
            let step = best_step(&aims, &slopes, damping, from.len());
            for times in [1.0, 0.5] {
                self.trial_at(self.space.moved(&from, &step, times))?;
            }
        }
        Ok(())
    }

    fn slope(&self, from: usize, to: usize) -> Slope {
        let [from, to] = [from, to].map(|trial| &self.tuning.trials[trial]);
        let [start, end] = [from, to].map(|trial| self.space.vector(&trial.point));
        let mut shifts = Vec::new();
        for (scale, (before, after)) in self.scales.iter().zip(from.readings.iter().zip(&to.readings)) {
            let shift = scale.place(after.estimate.value) - scale.place(before.estimate.value);
            shifts.push(if shift.is_nan() { 0.0 } else { shift });
        }
        Slope { by: end.iter().zip(start).map(|(end, start)| end - start).collect(), shifts }
    }
}

/// The mix of the slopes that leaves the least sum of squared misses, if checks answer in proportion.
/// It is found one slope at a time, over and over.
fn best_step(aims: &[Aim], slopes: &[Slope], damping: f64, keys: usize) -> Vector {
    const SWEEPS: usize = 300;
    let mut amounts = vec![0.0; slopes.len()];
    let mut shifts = vec![0.0; aims.len()];
    for _ in 0..SWEEPS {
        for (slope, amount) in slopes.iter().zip(&mut amounts) {
            let misses = aims.iter().zip(&shifts).map(|(aim, &shift)| aim.miss(shift));
            let pulls = misses.zip(&slope.shifts).map(|(miss, shift)| miss * shift);
            let pull = pulls.filter(|pull| pull.is_finite()).sum::<f64>() + damping * *amount;
            let stiffness = slope.shifts.iter().map(|shift| shift * shift).sum::<f64>() + damping;
            *amount -= pull / stiffness;
            for (total, shift) in shifts.iter_mut().zip(&slope.shifts) {
                *total -= pull / stiffness * shift;
            }
        }
    }
    (0..keys)
        .map(|key| slopes.iter().zip(&amounts).map(|(slope, amount)| slope.by[key] * amount).sum())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slope(by: [f64; 2], shifts: [f64; 2]) -> Slope {
        Slope { by: by.into(), shifts: shifts.into() }
    }

    #[test]
    fn the_best_step_solves_checks_that_answer_in_proportion() {
        // The checks move by x + y and by x - y, and must move by 3 and by 1: so x is 2 and y is 1.
        let aims = [Aim { place: 0.0, least: 3.0, most: 3.0 }, Aim { place: 0.0, least: 1.0, most: 1.0 }];
        let slopes = [slope([1.0, 0.0], [1.0, 1.0]), slope([0.0, 0.5], [0.5, -0.5])];
        let step = best_step(&aims, &slopes, 1e-9, 2);
        assert!((step[0] - 2.0).abs() < 1e-6 && (step[1] - 1.0).abs() < 1e-6, "{step:?}");
    }

    #[test]
    fn a_step_goes_no_further_than_a_bound_and_damping_shortens_it() {
        let aims = [Aim { place: 0.0, least: 2.0, most: 9.0 }, Aim { place: 0.0, least: -1.0, most: 1.0 }];
        let slopes = [slope([1.0, 0.0], [1.0, 0.0]), slope([0.0, 1.0], [0.0, 1.0])];
        // The least of (x - 2)² + x² is at 1.
        assert_eq!([0.0, 1.0].map(|damping| best_step(&aims, &slopes, damping, 2)), [[2.0, 0.0], [1.0, 0.0]]);
    }
}
