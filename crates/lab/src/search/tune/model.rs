//! What each lever has been seen to do to each check, from which the effects of other pulls are foretold.

use std::collections::BTreeMap;

use super::space::Pull;
use crate::design::Scrutiny;

/// A lever is trusted to go on as it has for up to this many times as far as it has been pulled.
const TRUSTED_BEYOND: f64 = 2.0;

/// How far a finding is trusted. One that was made from a later design wins, and then one of closer scrutiny.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Trust {
    /// How many steps the search had taken.
    pub(super) step: usize,
    pub(super) scrutiny: Scrutiny,
}

#[derive(Clone, Copy, Debug)]
struct Knot {
    amount: f64,
    shift: f64,
    trust: Trust,
}

/// How one lever shifts one check's level: straight lines through nothing and some knots, which are in order of amount.
#[derive(Clone, Debug, Default)]
struct Curve(Vec<Knot>);

impl Curve {
    fn at(&self, amount: f64) -> f64 {
        let (below, above) = self.0.split_at(self.0.partition_point(|knot| knot.amount < 0.0));
        if amount < 0.0 { along(below.iter().rev(), amount) } else { along(above.iter(), amount) }
    }

    /// It takes the place of the knots up to it that were found from earlier designs, and of rougher ones near it. But one
    /// that lies further out and has shifted further stays, since there may be a cliff between them.
    fn add(&mut self, new: Knot) {
        const NEAR: std::ops::Range<f64> = 0.7..1.4;
        if self.0.iter().any(|knot| knot.amount == new.amount && knot.trust > new.trust) {
            return;
        }
        self.0.retain(|knot| {
            let is_stale = knot.trust.step < new.trust.step && knot.amount / new.amount < NEAR.end;
            let is_beyond = knot.amount / new.amount > 1.0 && knot.shift / new.shift > 2.0;
            let is_outdated = is_stale
                || knot.trust < new.trust && NEAR.contains(&(knot.amount / new.amount)) && !is_beyond;
            knot.amount * new.amount < 0.0 || !is_outdated && knot.amount != new.amount
        });
        self.0.insert(self.0.partition_point(|knot| knot.amount < new.amount), new);
    }

    /// Counts from where an `amount` has led.
    fn recentre(&mut self, amount: f64) {
        let Some(&Knot { trust, .. }) = self.0.first() else { return };
        let shift = self.at(amount);
        self.0.push(Knot { amount: 0.0, shift: 0.0, trust });
        for knot in &mut self.0 {
            (knot.amount, knot.shift) = (knot.amount - amount, knot.shift - shift);
        }
        self.0.retain(|knot| knot.amount.abs() > 1e-9);
        // With nothing known on one side, the lever is taken to go on there as it came.
        let nearest = self.0.iter().copied().min_by(|a, b| a.amount.abs().total_cmp(&b.amount.abs()));
        if let Some(knot) = nearest.filter(|knot| self.0.iter().all(|other| other.amount * knot.amount > 0.0))
        {
            self.0.push(Knot { amount: -knot.amount / 2.0, shift: -knot.shift / 2.0, trust });
        }
        self.0.sort_by(|a, b| a.amount.total_cmp(&b.amount));
    }
}

/// The shift at an amount, from the knots of its side in order outwards.
fn along<'a>(knots: impl Iterator<Item = &'a Knot>, amount: f64) -> f64 {
    let mut outer = (0.0, 0.0);
    for knot in knots {
        let inner = std::mem::replace(&mut outer, (knot.amount, knot.shift));
        if knot.amount.abs() >= amount.abs() {
            return inner.1 + (outer.1 - inner.1) * (amount - inner.0) / (outer.0 - inner.0);
        }
    }
    // Two knots may lie close together, and the slope between them is then mostly noise.
    if outer.0 == 0.0 { 0.0 } else { outer.1 * amount / outer.0 }
}

/// For each lever, its curve for each check that it has been seen with.
pub(super) struct Model(Vec<BTreeMap<usize, Curve>>);

impl Model {
    pub(super) fn new(levers: usize) -> Self {
        Self(vec![BTreeMap::new(); levers])
    }

    /// Takes in how far a pull shifted a check's level.
    pub(super) fn add(&mut self, Pull { lever, amount }: Pull, check: usize, shift: f64, trust: Trust) {
        self.0[lever].entry(check).or_default().add(Knot { amount, shift, trust });
    }

    /// Counts from where a pull has led.
    pub(super) fn recentre(&mut self, pull: Pull) {
        self.0[pull.lever].values_mut().for_each(|curve| curve.recentre(pull.amount));
    }

    /// The least and the most by which a lever may be pulled, for its effects to be foretold.
    pub(super) fn range(&self, lever: usize) -> std::ops::RangeInclusive<f64> {
        let amounts =
            || self.0[lever].values().flat_map(|curve| &curve.0).map(|knot| TRUSTED_BEYOND * knot.amount);
        amounts().fold(0.0, f64::min)..=amounts().fold(0.0, f64::max)
    }

    /// How far a pull should shift each check that its lever has been seen with.
    pub(super) fn shifts(&self, pull: Pull) -> impl Iterator<Item = (usize, f64)> {
        self.0[pull.lever].iter().map(move |(&check, curve)| (check, curve.at(pull.amount)))
    }

    /// How far a pull should shift one check.
    pub(super) fn shift(&self, pull: Pull, check: usize) -> f64 {
        self.0[pull.lever].get(&check).map_or(0.0, |curve| curve.at(pull.amount))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(knots: &[(f64, f64, usize)]) -> Curve {
        let mut curve = Curve::default();
        for &(amount, shift, step) in knots {
            curve.add(Knot { amount, shift, trust: Trust { step, scrutiny: Scrutiny::Look } });
        }
        curve
    }

    #[test]
    fn a_curve_runs_straight_between_its_knots_and_knows_nothing_of_a_side_that_has_none() {
        let curve = curve(&[(2.0, 6.0, 0), (1.0, 1.0, 0)]);
        assert_eq!([-1.0, 0.5, 1.5, 4.0].map(|amount| curve.at(amount)), [0.0, 0.5, 3.5, 12.0]);
    }

    #[test]
    fn a_finding_from_a_later_design_outdates_those_up_to_it() {
        let curve = curve(&[(-1.0, -3.0, 0), (0.5, 4.0, 0), (2.0, 6.0, 0), (1.0, 1.0, 1)]);
        assert_eq!([-1.0, 0.5, 2.0].map(|amount| curve.at(amount)), [-3.0, 0.5, 6.0]);
    }

    #[test]
    fn a_closer_look_at_the_foot_of_a_cliff_does_not_hide_what_a_glance_saw_beyond_it() {
        let after_a_look = |shift_at_a_glance: f64| {
            let trust = Trust { step: 0, scrutiny: Scrutiny::Glance };
            let mut curve = Curve(vec![Knot { amount: 1.25, shift: shift_at_a_glance, trust }]);
            curve.add(Knot { amount: 1.0, shift: 1.0, trust: Trust { scrutiny: Scrutiny::Look, ..trust } });
            curve.at(1.25)
        };
        assert_eq!([6.0, 0.5].map(after_a_look), [6.0, 1.25]);
    }

    #[test]
    fn after_a_pull_a_curve_counts_from_where_that_led() {
        let mut curve = curve(&[(1.0, 1.0, 0), (2.0, 6.0, 0)]);
        curve.recentre(1.0);
        assert_eq!([-1.0, 1.0].map(|amount| curve.at(amount)), [-1.0, 5.0]);
    }
}
