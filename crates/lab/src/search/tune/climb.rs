//! The search among a few keys, for the smallest change.
//!
//! It explores each key alone and some random mixes, then climbs from the best so far in strides
//! that double, which carries it over plateaus.

use bottomwell_document::Result;

use super::{Point, Stage, Trial, TunableKey, Tuning};
use crate::play::{Harness, RandomStream};

const RANDOM_MIXES: u64 = 24;

impl Tuning<'_> {
    pub(super) fn climb(&mut self, harness: &Harness<'_>) -> Result<()> {
        for point in self.first_points() {
            self.try_point(point, harness)?;
        }
        self.climb_from_best(harness)
    }

    /// Today's numbers, each key alone, and some mixes: the smallest changes first.
    fn first_points(&self) -> Vec<Point> {
        let today = self.today();
        let mut points = vec![today.clone()];
        for (i, tunable) in self.tunables.iter().enumerate() {
            let last = tunable.choices.len() - 1;
            points.extend((0..=4).map(|quarter| moved(&today, i, last * quarter / 4)));
        }
        let mut noise = RandomStream::Tuning.of(0);
        for mix in 0..RANDOM_MIXES {
            let roll = |(i, tunable): (u64, &TunableKey)| {
                noise.rolls(mix << 16 | i, [tunable.choices.len() as u32; 4])[0] as usize
            };
            points.push((0..).zip(&self.tunables).map(roll).collect());
        }
        points.sort_by(|a, b| self.distance(a).total_cmp(&self.distance(b)));
        points.truncate(self.budget.div_ceil(2));
        points
    }

    /// Tries the neighbours of the best few trials, starting again whenever there is a new best.
    fn climb_from_best(&mut self, harness: &Harness<'_>) -> Result<()> {
        loop {
            let starts: Vec<_> = self.ranked().iter().take(4).map(|trial| trial.point.clone()).collect();
            let neighbours: Vec<_> = starts.iter().flat_map(|start| self.neighbours(start)).collect();
            let before = self.trials.len();
            for point in neighbours {
                self.try_point(point, harness)?;
                if self.ranked()[0].point != starts[0] {
                    break;
                }
            }
            if self.trials.len() == before {
                return Ok(());
            }
        }
    }

    fn neighbours(&self, from: &Point) -> Vec<Point> {
        let keys = 0..from.len();
        let steps = |key: usize, stride: usize| {
            [from[key].saturating_sub(stride), (from[key] + stride).min(self.tunables[key].choices.len() - 1)]
        };
        let mut points: Vec<_> = keys.clone().map(|key| moved(from, key, self.tunables[key].today)).collect();
        for stride in [1, 2, 4, 8, 16, 64, 256] {
            points.extend(keys.clone().flat_map(|key| steps(key, stride).map(|to| moved(from, key, to))));
        }
        // Trades: give back some of one key's change, and take some of another's.
        for giver in keys.clone().filter(|&key| from[key] != self.tunables[key].today) {
            let today = self.tunables[giver].today;
            let one_back = if from[giver] > today { from[giver] - 1 } else { from[giver] + 1 };
            for taker in keys.clone().filter(|&key| key != giver) {
                for given_back in [one_back, today].map(|back| moved(from, giver, back)) {
                    let targets = [1, 2, 4].into_iter().flat_map(|stride| steps(taker, stride));
                    points.extend(targets.map(|to| moved(&given_back, taker, to)));
                }
            }
        }
        points
    }

    fn try_point(&mut self, point: Point, harness: &Harness<'_>) -> Result<()> {
        let distance = self.distance(&point);
        let is_good_enough =
            |trial: &Trial| trial.has_room || trial.stage == Stage::Confirmed && self.is_cramped();
        let beats_it = |trial: &Trial| trial.distance <= distance + 1e-9 && is_good_enough(trial);
        if self.trials.iter().any(beats_it)
            || self.trials.len() >= self.budget
            || !self.seen.insert(point.clone())
        {
            return Ok(());
        }
        let trial = self.run_trial(point, harness)?;
        self.trials.push(trial);
        self.report(harness);
        Ok(())
    }
}

fn moved(point: &Point, tunable: usize, to: usize) -> Point {
    let mut point = point.clone();
    point[tunable] = to;
    point
}
