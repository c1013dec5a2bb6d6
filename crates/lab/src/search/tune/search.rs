//! Where a search stands, and how it learns what lies around there.

use std::collections::HashSet;

use bottomwell_document::{Result, bail};
use bottomwell_results::{Check, Refusal, rows::Verdict};
use itertools::Itertools;

use super::{
    goal::Goal,
    model::{Model, Trust},
    space::{FEW_KEYS, Point, Pull, Space},
    trials::{Reading, Sitting, Trials},
};
use crate::design::Scrutiny;

/// How far each probing from one design pulls the levers, by turns. The long pulls look across plateaus.
const STRIDES: [f64; 5] = [1.3, 0.6, 2.6, 0.25, 6.0];
/// A probing goes on to the next stride until it has about this many pulls.
const ENOUGH_PROBES: usize = 40;
/// For each check, the keys of this many families are probed one by one.
const STRONG_FAMILIES: usize = 3;

pub(super) struct Search<'a> {
    pub(super) trials: Trials<'a>,
    /// One for each check.
    pub(super) goals: Vec<Goal>,
    pub(super) model: Model,
    /// The design that it stands on. Every check has had a whole reading there.
    pub(super) base: Point,
    /// For each group, the sample that it is read on: the last on which a passing design let it down.
    pub(super) samples: Vec<u64>,
    /// How many steps it has taken, and how many strides it has probed by since the last.
    steps: usize,
    strides: usize,
    /// Where it last probed.
    pub(super) probed_at: Option<Point>,
    /// Whether it may change more than a few keys at once.
    pub(super) may_reprice: bool,
    /// The levers that it will not pull again from where it stands, each with whether that is upwards.
    pub(super) closed: HashSet<(usize, bool)>,
    pub(super) refusals: Vec<Refusal>,
    /// For each key, the check that it was last changed for.
    pub(super) purposes: Vec<usize>,
}

impl<'a> Search<'a> {
    /// One that stands on today's design.
    pub(super) fn new(mut trials: Trials<'a>) -> Result<Self> {
        let base = trials.space.today();
        let whole =
            (0..trials.groups.len()).map(|group| Sitting { group, scrutiny: Scrutiny::Whole, sample: 0 });
        trials.play([(base.clone(), whole.collect())])?;
        let goal = |(index, check): (usize, &Check)| {
            Some(Goal::new(check, trials.reading(&base, index, Scrutiny::Whole, 0)?))
        };
        let Some(goals) = trials.job.checks().iter().enumerate().map(goal).collect() else {
            // A run of the plan says why.
            trials.job.run(&trials.harness.apart())?;
            bail!("the plan cannot be played as it stands");
        };
        Ok(Self {
            goals,
            model: Model::new(trials.space.levers.len()),
            samples: vec![0; trials.groups.len()],
            steps: 0,
            strides: 0,
            probed_at: None,
            may_reprice: base.len() <= FEW_KEYS,
            closed: HashSet::new(),
            refusals: Vec::new(),
            purposes: vec![0; base.len()],
            base,
            trials,
        })
    }

    pub(super) fn space(&self) -> &Space {
        &self.trials.space
    }

    pub(super) fn checks(&self) -> std::ops::Range<usize> {
        0..self.goals.len()
    }

    pub(super) fn groups(&self) -> std::ops::Range<usize> {
        0..self.samples.len()
    }

    pub(super) fn sitting(&self, group: usize, scrutiny: Scrutiny) -> Sitting {
        Sitting { group, scrutiny, sample: self.samples[group] }
    }

    pub(super) fn reading(&self, point: &Point, check: usize, scrutiny: Scrutiny) -> Option<&Reading> {
        self.trials.reading(point, check, scrutiny, self.samples[self.trials.group_of(check)])
    }

    /// Whether a whole reading has shown a design to pass a check.
    pub(super) fn passes(&self, point: &Point, check: usize) -> bool {
        self.reading(point, check, Scrutiny::Whole).is_some_and(|reading| reading.verdict == Verdict::Pass)
    }

    pub(super) fn passes_all(&self, point: &Point) -> bool {
        self.checks().all(|check| self.passes(point, check))
    }

    /// What a check costs a design. None without a whole reading.
    pub(super) fn loss_in(&self, point: &Point, check: usize) -> Option<f64> {
        self.reading(point, check, Scrutiny::Whole).map(|reading| self.goals[check].loss(reading))
    }

    /// What all the checks cost a design. It is endless unless each has had a whole reading.
    pub(super) fn loss(&self, point: &Point) -> f64 {
        self.checks().map(|check| self.loss_in(point, check).unwrap_or(f64::INFINITY)).sum()
    }

    /// The level of each check where it stands.
    pub(super) fn levels(&self) -> Vec<f64> {
        let level = |check: usize| {
            self.reading(&self.base, check, Scrutiny::Whole).map(|it| self.goals[check].level(it))
        };
        self.checks().map(|check| level(check).unwrap_or_default()).collect()
    }

    /// The checks that cost anything where it stands, from the dearest.
    pub(super) fn unmet(&self) -> Vec<usize> {
        let losses = self.checks().filter_map(|check| Some((check, self.loss_in(&self.base, check)?)));
        losses
            .filter(|(_, loss)| *loss > 0.0)
            .sorted_by(|a, b| b.1.total_cmp(&a.1))
            .map(|(check, _)| check)
            .collect()
    }

    /// How far a design has been seen to shift a check's level from where the search stands. What is within the noise of
    /// a rough reading is taken to be nothing.
    pub(super) fn shift(&self, point: &Point, check: usize, scrutiny: Scrutiny) -> Option<f64> {
        let goal = &self.goals[check];
        let [from, to] =
            [&self.base, point].map(|it| self.reading(it, check, scrutiny).map(|it| goal.level(it)));
        let shift = to? - from?;
        let noise = match scrutiny {
            Scrutiny::Whole => 0.0,
            _ => goal.reach / 2.0 * self.trials.roughness(self.trials.group_of(check), scrutiny),
        };
        Some(if shift.abs() > noise { shift - noise * noise / shift } else { 0.0 })
    }

    /// Holds some sittings of the designs that some pulls lead to, and of its own beside them. A lone pull teaches the model.
    pub(super) fn try_out(&mut self, requests: Vec<(Point, Option<Pull>, Vec<Sitting>)>) -> Result<()> {
        let own = (self.base.clone(), requests.iter().flat_map(|(.., sittings)| sittings).copied().collect());
        let others = requests.iter().map(|(point, _, sittings)| (point.clone(), sittings.clone()));
        self.trials.play([own].into_iter().chain(others))?;
        for (point, pull, sittings) in requests {
            for Sitting { group, scrutiny, .. } in sittings {
                for &check in &self.trials.groups[group] {
                    if let Some((pull, shift)) = pull.zip(self.shift(&point, check, scrutiny)) {
                        self.model.add(pull, check, shift, Trust { step: self.steps, scrutiny });
                    }
                }
            }
        }
        Ok(())
    }

    /// Holds the same sittings of the design that each of some pulls leads to.
    pub(super) fn try_pulls(&mut self, pulls: &[Pull], sittings: &[Sitting]) -> Result<()> {
        self.try_out(pulls.iter().map(|&pull| (self.pulled(&[pull]), Some(pull), sittings.into())).collect())
    }

    /// Where some pulls lead from where it stands.
    pub(super) fn pulled(&self, pulls: &[Pull]) -> Point {
        self.space().pulled(&self.base, pulls)
    }

    pub(super) fn is_open(&self, pull: Pull) -> bool {
        !self.closed.contains(&pull.way())
    }

    /// Pulls every lever each way, and sees on a few games what that does to some checks. Of those that measure the same
    /// thing against the same bounds, only the first is played, and the others are taken to answer as it does.
    pub(super) fn probe(&mut self, checks: &[usize]) -> Result<()> {
        let likeness = |check: usize| {
            let check = &self.trials.job.checks()[check];
            format!("{:?}", (&check.metric.name, check.bounds, check.against.map(|(_, relation)| relation)))
        };
        let likenesses = self.checks().map(likeness).collect_vec();
        let leaders = checks.iter().copied().unique_by(|&check| &likenesses[check]).collect_vec();
        let mut sittings = Vec::new();
        for &check in &leaders {
            sittings.push(self.sitting_that_shows(check)?);
        }
        let sittings = sittings
            .into_iter()
            .sorted_by_key(|it| std::cmp::Reverse(it.scrutiny))
            .unique_by(|it| it.group)
            .collect_vec();
        let (mut pulls, mut of_members): (Vec<_>, Vec<_>) =
            self.next_probes().into_iter().partition(|pull| self.space().levers[pull.lever].family.is_none());
        self.try_pulls(&pulls, &sittings)?;
        // The keys of a family are tried one by one only if it is among those that move one of the checks most.
        let mut strong = HashSet::new();
        for &check in &leaders {
            let families = pulls.iter().filter(|pull| self.space().is_family(pull.lever));
            let strengths = families
                .map(|&pull| (pull.lever, self.model.shift(pull, check).abs()))
                .filter(|it| it.1 > 0.0);
            let ranked = strengths.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(lever, _)| lever);
            strong.extend(ranked.unique().take(STRONG_FAMILIES));
        }
        if pulls.len() + of_members.len() > 2 * ENOUGH_PROBES {
            of_members
                .retain(|pull| self.space().levers[pull.lever].family.is_some_and(|it| strong.contains(&it)));
        }
        self.try_pulls(&of_members, &sittings)?;
        pulls.extend(of_members);
        self.probed_at = Some(self.base.clone());

        let scrutiny_of = |check: usize| {
            sittings.iter().find(|it| it.group == self.trials.group_of(check)).map(|it| it.scrutiny)
        };
        let leader_of = |check: usize| {
            let mut alike = self.checks().filter(|&other| likenesses[other] == likenesses[check]);
            alike.find_map(|other| Some((other, scrutiny_of(other)?)))
        };
        let followers = self.checks().filter(|&check| scrutiny_of(check).is_none());
        let followers = followers.filter_map(|check| Some((check, leader_of(check)?))).collect_vec();
        for pull in pulls {
            let point = self.pulled(&[pull]);
            for &(check, (leader, scrutiny)) in &followers {
                if let Some(shift) = self.shift(&point, leader, scrutiny) {
                    self.model.add(
                        pull,
                        check,
                        shift,
                        Trust { step: self.steps, scrutiny: Scrutiny::Glance },
                    );
                }
            }
        }
        Ok(())
    }

    /// The roughest sitting in which a check could be seen to get better. What passes by finding nothing may find nothing
    /// in a few games.
    fn sitting_that_shows(&mut self, check: usize) -> Result<Sitting> {
        let group = self.trials.group_of(check);
        if self.trials.job.checks()[check].passes_by_finding_nothing() && !self.passes(&self.base, check) {
            for scrutiny in [Scrutiny::Glance, Scrutiny::Look, Scrutiny::Whole] {
                let sitting = self.sitting(group, scrutiny);
                self.trials.play([(self.base.clone(), vec![sitting])])?;
                if self.reading(&self.base, check, scrutiny).is_some_and(|it| it.verdict != Verdict::Pass) {
                    return Ok(sitting);
                }
            }
        }
        Ok(self.sitting(group, Scrutiny::Glance))
    }

    fn next_probes(&mut self) -> Vec<Pull> {
        let mut pulls = Vec::new();
        for _ in STRIDES {
            let stride = STRIDES[self.strides % STRIDES.len()];
            self.strides += 1;
            let levers = self.space().levers.iter().positions(|lever| self.may_reprice || !lever.is_bend);
            pulls.extend(levers.flat_map(|lever| self.space().probes(lever, &self.base, stride)));
            if pulls.len() >= ENOUGH_PROBES {
                break;
            }
        }
        pulls.retain(|&pull| self.is_open(pull) && self.pulled(&[pull]) != self.base);
        pulls
    }

    /// Moves to a design that has had whole readings, which some pulls lead to.
    pub(super) fn move_to(&mut self, point: Point, pulls: &[Pull]) {
        pulls.iter().for_each(|&pull| self.model.recentre(pull));
        for check in self.checks() {
            if let Some(reading) = self.reading(&point, check, Scrutiny::Whole).cloned() {
                self.goals[check].follow(&reading);
            }
        }
        self.base = point;
        self.closed.clear();
        self.steps += 1;
        self.strides = 0;
    }

    /// Gives a design a whole reading of every check.
    pub(super) fn read_whole(&mut self, point: &Point) -> Result<()> {
        let sittings = self.groups().map(|group| self.sitting(group, Scrutiny::Whole)).collect();
        self.trials.play([(point.clone(), sittings)])
    }
}
