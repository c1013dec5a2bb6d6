//! Which single change mends a check, and what it would break.

use bottomwell_document::Result;
use bottomwell_results::{
    Check, decimal,
    rows::{KeyChange, Lever, Verdict},
};
use itertools::Itertools;

use super::{
    search::Search,
    space::{Point, Pull, worth_of_a_key},
};
use crate::design::{Scrutiny, round_number};

/// How many levers are set and set again for a check, at each scrutiny, as what they do becomes known.
const HEATS: [(usize, Scrutiny); 6] = [
    (8, Scrutiny::Look),
    (5, Scrutiny::Look),
    (4, Scrutiny::Look),
    (3, Scrutiny::Whole),
    (3, Scrutiny::Whole),
    (3, Scrutiny::Whole),
];
/// The most that are offered for one check.
const MAX_OFFERS: usize = 3;
/// A lever helps a check if it leaves at most this share of its loss.
const HELPS: f64 = 0.7;

/// One change that helps a check.
#[derive(Clone, Debug)]
pub struct Offer {
    /// The position of the check among the plan's.
    pub check: usize,
    /// Its row of `levers.csv`.
    pub row: Lever,
    /// The values that it changes.
    pub changes: Vec<KeyChange>,
}

impl Search<'_> {
    /// The few best changes for each check that is wanted and does not pass where it stands.
    pub(super) fn offers(&mut self, is_wanted: impl Fn(&Check) -> bool) -> Result<Vec<Offer>> {
        let mut failing = self.unmet();
        failing
            .retain(|&check| !self.passes(&self.base, check) && is_wanted(&self.trials.job.checks()[check]));
        if failing.is_empty() {
            return Ok(Vec::new());
        }
        self.probe(&failing)?;
        let mut found: Vec<(usize, Pull)> = Vec::new();
        for check in failing {
            // A lever that went too far for one check may suit the next.
            self.closed.clear();
            // What was found for a check of the same name often mends this one too.
            let checks = self.trials.job.checks();
            let of_namesakes = found.iter().filter(|(other, _)| checks[*other].name == checks[check].name);
            let mut pulls = of_namesakes.map(|(_, pull)| *pull).unique_by(|pull| pull.lever).collect_vec();
            pulls.retain(|&pull| self.foretold_loss(pull, check) < HELPS * self.loss_of(check));
            self.try_pulls(&pulls, &[self.sitting(self.trials.group_of(check), Scrutiny::Whole)])?;
            pulls.retain(|&pull| self.passes(&self.pulled(&[pull]), check));
            if pulls.len() < MAX_OFFERS - 1 {
                pulls = self.best_pulls_for(check)?;
            }
            found.extend(pulls.into_iter().take(MAX_OFFERS).map(|pull| (check, pull)));
        }
        let mut offers = Vec::new();
        for (check, pull) in found {
            let broken = self.broken_by(pull)?;
            offers.extend(self.offer(check, pull, &broken).map(|offer| (broken.len(), offer)));
        }
        offers.sort_by_key(|(broken, it)| (it.check, it.row.verdict != Verdict::Pass, *broken));
        Ok(offers.into_iter().map(|(_, offer)| offer).collect())
    }

    fn loss_of(&self, check: usize) -> f64 {
        self.loss_in(&self.base, check).unwrap_or_default()
    }

    fn foretold_loss(&self, pull: Pull, check: usize) -> f64 {
        let goal = &self.goals[check];
        let level =
            self.reading(&self.base, check, Scrutiny::Whole).map_or(0.0, |reading| goal.level(reading));
        goal.loss_at(level + self.model.shift(pull, check))
    }

    /// The pulls that a whole reading shows to help a check most, each of another lever, and none that is not allowed.
    pub(super) fn best_pulls_for(&mut self, check: usize) -> Result<Vec<Pull>> {
        loop {
            let mut best = self.race_pulls_for(check)?;
            let raced = best.len();
            for pull in std::mem::take(&mut best) {
                if self.allows(&self.pulled(&[pull]), &[pull])? {
                    best.push(pull);
                }
            }
            if !best.is_empty() || raced == 0 {
                return Ok(best);
            }
        }
    }

    /// The best of some pulls for a check, given the loss that each leaves it: at most `count`, each of another lever.
    fn best_of(&self, check: usize, pulls: impl Iterator<Item = (Pull, f64)>, count: usize) -> Vec<Pull> {
        let price = worth_of_a_key(self.loss_of(check));
        let scored = pulls.map(|(pull, loss)| {
            let point = self.pulled(&[pull]);
            (loss + price * self.space().size(&point), pull, point)
        });
        let valid = scored.filter(|(.., point)| self.trials.may_be_valid(point));
        let ranked = valid.sorted_by(|a, b| a.0.total_cmp(&b.0)).unique_by(|(_, pull, _)| pull.lever);
        ranked.unique_by(|(.., point)| point.clone()).take(count).map(|(_, pull, _)| pull).collect()
    }

    /// The pulls that should help a check most.
    pub(super) fn likeliest_pulls_for(&self, check: usize, count: usize) -> Vec<Pull> {
        let levers = self.space().levers.iter().positions(|lever| !lever.is_bend);
        let foretold = levers
            .flat_map(|lever| self.trusted_pulls(lever))
            .map(|pull| (pull, self.foretold_loss(pull, check)));
        let enough = HELPS * self.loss_of(check);
        self.best_of(check, foretold.filter(|(_, loss)| *loss < enough), count)
    }

    fn race_pulls_for(&mut self, check: usize) -> Result<Vec<Pull>> {
        let mut tried = Vec::new();
        for (count, scrutiny) in HEATS {
            let pulls = self.likeliest_pulls_for(check, count);
            self.try_pulls(&pulls, &[self.sitting(self.trials.group_of(check), scrutiny)])?;
            tried.extend(pulls);
        }
        let seen =
            tried.into_iter().filter_map(|pull| Some((pull, self.loss_in(&self.pulled(&[pull]), check)?)));
        let helps = |&(pull, loss): &(Pull, f64)| {
            loss < HELPS * self.loss_of(check) || self.passes(&self.pulled(&[pull]), check)
        };
        Ok(self.best_of(check, seen.filter(helps), MAX_OFFERS))
    }

    /// The checks that pass where it stands, and would not after a pull. Each has a look, and a whole reading if that
    /// leaves it in doubt.
    fn broken_by(&mut self, pull: Pull) -> Result<Vec<usize>> {
        let point = self.pulled(&[pull]);
        let at_risk = self.checks().filter(|&check| self.passes(&self.base, check)).collect_vec();
        let levels = self.levels();
        let verdict =
            |search: &Self, check, scrutiny| search.reading(&point, check, scrutiny).map(|it| it.verdict);
        let sittings = |search: &Self, checks: &[usize], scrutiny| {
            checks.iter().map(|&check| search.sitting(search.trials.group_of(check), scrutiny)).collect_vec()
        };
        self.try_pulls(&[pull], &sittings(self, &at_risk, Scrutiny::Look))?;
        let is_in_doubt = |check: &usize| {
            let goal = &self.goals[*check];
            let level = levels[*check] + self.shift(&point, *check, Scrutiny::Look).unwrap_or_default();
            verdict(self, *check, Scrutiny::Look) != Some(Verdict::Fail) && !goal.is_clear(level, 2.0)
        };
        let in_doubt = at_risk.iter().copied().filter(is_in_doubt).collect_vec();
        self.try_pulls(&[pull], &sittings(self, &in_doubt, Scrutiny::Whole))?;
        let is_broken = |check: &usize| match verdict(self, *check, Scrutiny::Whole) {
            Some(whole) => whole != Verdict::Pass,
            None => verdict(self, *check, Scrutiny::Look) == Some(Verdict::Fail),
        };
        Ok(at_risk.into_iter().filter(is_broken).collect())
    }

    /// None if the design turned out not to be allowed.
    fn offer(&self, check: usize, pull: Pull, broken: &[usize]) -> Option<Offer> {
        let names = &self.trials.names;
        let (space, point) = (self.space(), self.pulled(&[pull]));
        let reading = self.reading(&point, check, Scrutiny::Whole)?;
        let keys = (0..point.len()).filter(|&key| point[key] != self.base[key]).collect_vec();
        let labels = |point: &Point| keys.iter().map(|&key| space.label(point, key)).join(", ");
        let sum = |point: &Point| keys.iter().map(|&key| space.keys[key].number(point[key])).sum::<f64>();
        let factor = sum(&point) / sum(&self.base);
        let (key, from, to) = match &space.levers[pull.lever].pattern {
            Some(pattern) if keys.len() > 1 && factor.is_finite() => {
                (pattern.clone(), "x1".into(), format!("x{}", decimal(round_number(factor))))
            }
            _ => {
                (keys.iter().map(|&key| &space.keys[key].name).join(", "), labels(&self.base), labels(&point))
            }
        };
        let breaks = broken.iter().map(|&check| &names[check]).join("; ");
        let change = |&key: &usize| KeyChange {
            key: space.keys[key].name.clone(),
            old: space.label(&self.base, key).into(),
            new: space.label(&point, key).into(),
        };
        Some(Offer {
            check,
            row: Lever {
                check: names[check].clone(),
                key,
                from,
                to,
                value: reading.estimate,
                verdict: reading.verdict,
                breaks,
            },
            changes: keys.iter().map(change).collect(),
        })
    }
}
