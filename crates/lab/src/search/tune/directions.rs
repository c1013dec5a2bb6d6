//! The space that many keys span, and the directions in it that are worth trying.

use bottomwell_document::{fold, split_top_level};

use super::{Point, TunableKey};

/// A place on each key's own scale, or a move along them.
pub(super) type Vector = Vec<f64>;

/// Keys whose values span this factor move by factors, rather than by amounts.
const WIDE: f64 = 4.0;

pub(super) struct Space {
    /// For each key, the place of each of its choices. A step of 1 doubles a value of a wide range,
    /// and moves any other by a quarter of its range.
    places: Vec<Vec<f64>>,
    /// The keys that differ only in an id, such as all costs, each family in order of today's value.
    families: Vec<Vec<usize>>,
}

impl Space {
    pub(super) fn new(tunables: &[TunableKey]) -> Self {
        let family_of = |tunable: &TunableKey| {
            let mut parts: Vec<_> = split_top_level(&tunable.key, '.').into_iter().map(fold).collect();
            if parts.len() > 2 && tunable.numbers().is_some() {
                parts.remove(1);
            }
            parts
        };
        let today = |key: usize| tunables[key].numbers().map_or(0.0, |numbers| numbers[tunables[key].today]);
        let mut families: Vec<Vec<usize>> = Vec::new();
        for (key, tunable) in tunables.iter().enumerate() {
            match families.iter_mut().find(|family| family_of(&tunables[family[0]]) == family_of(tunable)) {
                Some(family) => family.push(key),
                None => families.push(vec![key]),
            }
        }
        for family in &mut families {
            family.sort_by(|&a, &b| today(a).total_cmp(&today(b)));
        }
        Self { places: tunables.iter().map(TunableKey::places).collect(), families }
    }

    pub(super) fn vector(&self, point: &Point) -> Vector {
        self.places.iter().zip(point).map(|(places, &index)| places[index]).collect()
    }

    /// The point that is nearest to a move from another.
    pub(super) fn moved(&self, from: &Point, by: &[f64], times: f64) -> Point {
        let nearest = |((places, &index), by): ((&Vec<f64>, &usize), &f64)| {
            let away = |other: usize| (places[other] - places[index] - by * times).abs();
            (0..places.len()).min_by(|&a, &b| away(a).total_cmp(&away(b))).unwrap_or(index)
        };
        self.places.iter().zip(from).zip(by).map(nearest).collect()
    }

    /// The point that a probe along a direction reaches. The key that leads it moves by a notch at the least.
    pub(super) fn probed(&self, from: &Point, direction: &[f64], times: f64) -> Point {
        let mut point = self.moved(from, direction, times);
        let leader = (0..from.len()).max_by(|&a, &b| direction[a].total_cmp(&direction[b]));
        if let Some(key) = leader
            && point == *from
        {
            point[key] =
                from[key].saturating_add_signed(times.signum() as isize).min(self.places[key].len() - 1);
        }
        point
    }

    /// Directions that give each family a number of `bends`: with one it moves as a whole, with two its
    /// low end and its high end move apart, and with enough each key moves alone.
    pub(super) fn directions(&self, bends: usize) -> Vec<Vector> {
        let mut all = Vec::new();
        for family in &self.families {
            let bends = bends.min(family.len());
            for bend in 0..bends {
                let mut direction = vec![0.0; self.places.len()];
                for (rank, &key) in family.iter().enumerate() {
                    let place = (rank * (bends - 1)) as f64 / (family.len() - 1).max(1) as f64;
                    direction[key] = (1.0 - (place - bend as f64).abs()).max(0.0);
                }
                all.push(direction);
            }
        }
        all
    }
}

impl TunableKey {
    /// Its choices, rising, if they are all numbers.
    fn numbers(&self) -> Option<Vec<f64>> {
        self.choices.iter().map(|choice| choice.label.parse().ok()).collect()
    }

    fn places(&self) -> Vec<f64> {
        let Some(numbers) = self.numbers() else {
            return (0..self.choices.len()).map(|index| index as f64).collect();
        };
        let (least, most) = (numbers[0], numbers[numbers.len() - 1]);
        let place = |number: f64| {
            if least > 0.0 && most >= WIDE * least {
                number.log2()
            } else {
                4.0 * number / (most - least).max(1e-9)
            }
        };
        numbers.into_iter().map(place).collect()
    }
}
