//! One step of a search. The model proposes designs, they race on a part of the games, and the best play them all.

use std::collections::HashSet;

use bottomwell_document::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::{
    search::Search,
    space::{FEW_KEYS, Lever, Point, Pull, worth_of_a_key},
};
use crate::{design::Scrutiny, play::RandomStream};

/// How many lone pulls race at a time, and how often the best are tried again with what that has taught.
const PULLS_A_RACE: usize = 6;
const RACES_OF_PULLS: usize = 3;
/// The most levers that one proposal pulls: some are timid, and some bold.
const LEVERS_AT_ONCE: [usize; 3] = [2, 4, 8];
/// For how many of the unmet checks the pull that mends each best is followed up, whatever it breaks.
const MENDERS: usize = 4;
/// How often a design that has raced is corrected for what it still misses, and by how many more levers.
const CORRECTIONS: usize = 4;
const LEVERS_A_CORRECTION: usize = 3;
/// How many of the best designs may have a whole reading.
const FINALISTS: usize = 3;
/// Any step must be worth this share of the loss.
const WORTH_OF_A_STEP: f64 = 0.02;
/// A loss below this lies within the noise of a look, so designs race on all the games.
const SMALL_LOSS: f64 = 1.0;

/// A design that is proposed.
#[derive(Clone)]
struct Candidate {
    pulls: Vec<Pull>,
    point: Point,
    /// The level of each check, as far as it has been seen, and otherwise as it is foretold.
    levels: Vec<f64>,
}

/// Which keys a step may change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// Only those that differ from today's already.
    ChangedKeys,
    AnyKeys,
}

/// What stays the same through one step.
struct Step {
    /// The levers that it may pull.
    levers: Vec<usize>,
    /// The levels where the search stands.
    levels: Vec<f64>,
    /// What a unit of a design's size costs.
    price: f64,
    /// The score that a design must get below.
    to_beat: f64,
    scrutiny: Scrutiny,
    raced: Vec<Candidate>,
    /// The designs that have been proposed.
    seen: HashSet<Point>,
}

impl Search<'_> {
    /// Moves to a better design, if it finds one.
    pub(super) fn step(&mut self, scope: Scope) -> Result<bool> {
        let mut step = self.begin_step(scope);
        for _ in 0..RACES_OF_PULLS {
            let pulls = self.best_lone_pulls(&step);
            self.race(&mut step, pulls)?;
        }
        let standing = self.candidate(&step, Vec::new());
        let is_mended = |it: &Candidate| self.loss_at(&it.levels) == 0.0;
        if !step.raced.iter().any(is_mended) {
            let mut leads = LEVERS_AT_ONCE.map(|most| self.improved(&step, &standing, most)).to_vec();
            leads.extend(self.menders(&step));
            leads.extend(self.ranked(&step).first().copied().cloned());
            for _ in 0..CORRECTIONS {
                self.race(&mut step, leads.clone())?;
                let as_seen =
                    leads.iter().filter_map(|lead| step.raced.iter().find(|it| it.point == lead.point));
                let corrected = as_seen.map(|it| self.improved(&step, it, LEVERS_A_CORRECTION));
                leads = corrected.filter(|it| self.score(&step, it) < step.to_beat).collect();
            }
            self.race(&mut step, leads)?;
        }
        self.take_the_best(&step)
    }

    /// Tries some mixes of values by lot, for where no key helps without another.
    pub(super) fn leap(&mut self) -> Result<bool> {
        const MIXES: u64 = 24;
        let mut step = self.begin_step(Scope::AnyKeys);
        let mut noise = RandomStream::Tuning.of(self.trials.all.len() as u64);
        let mut mixes = Vec::new();
        for mix in 0..MIXES {
            let keys = (0..).zip(&self.space().keys);
            let point = keys
                .map(|(nth, key)| noise.rolls(mix << 16 | nth, [key.choices.len() as u32; 4])[0] as usize);
            // Each is taken to pass until it has been seen not to.
            mixes.push(Candidate {
                pulls: Vec::new(),
                point: point.collect(),
                levels: vec![f64::NAN; self.goals.len()],
            });
        }
        self.race(&mut step, mixes)?;
        self.take_the_best(&step)
    }

    fn begin_step(&self, scope: Scope) -> Step {
        let is_changed = |&(key, _): &(usize, f64)| self.base[key] != self.space().keys[key].today;
        let may_pull = |lever: &Lever| match scope {
            Scope::ChangedKeys => lever.keys.iter().all(is_changed),
            Scope::AnyKeys => self.may_reprice || !lever.is_wide(),
        };
        let (levels, loss) = (self.levels(), self.loss(&self.base));
        let price = worth_of_a_key(loss);
        Step {
            levers: self.space().levers.iter().positions(may_pull).collect(),
            to_beat: (1.0 - WORTH_OF_A_STEP) * self.loss_at(&levels) + price * self.space().size(&self.base),
            levels,
            price,
            scrutiny: if self.shortfall(&self.base) < SMALL_LOSS { Scrutiny::Whole } else { Scrutiny::Look },
            raced: Vec::new(),
            seen: HashSet::from([self.base.clone()]),
        }
    }

    fn loss_at(&self, levels: &[f64]) -> f64 {
        self.goals.iter().zip(levels).map(|(goal, &level)| goal.loss_at(level)).sum()
    }

    fn score(&self, step: &Step, candidate: &Candidate) -> f64 {
        self.loss_at(&candidate.levels) + step.price * self.space().size(&candidate.point)
    }

    fn candidate(&self, step: &Step, pulls: Vec<Pull>) -> Candidate {
        let mut levels = step.levels.clone();
        for (check, shift) in pulls.iter().flat_map(|&pull| self.model.shifts(pull)) {
            levels[check] += shift;
        }
        Candidate { point: self.pulled(&pulls), pulls, levels }
    }

    /// The amounts of a lever whose effects can be foretold, and that may be tried.
    pub(super) fn trusted_pulls(&self, lever: usize) -> impl Iterator<Item = Pull> {
        let range = self.model.range(lever);
        let amounts =
            self.space().amounts(lever, &self.base).into_iter().filter(move |amount| range.contains(amount));
        amounts.map(move |amount| Pull { lever, amount }).filter(|&pull| self.is_open(pull))
    }

    /// For each lever that helps: a candidate with that lever set where it should do best, and its score.
    fn best_settings(&self, step: &Step, from: &Candidate) -> Vec<(f64, Candidate)> {
        let score_before = self.score(step, from);
        let best_setting = |lever: usize| {
            let (own, others): (Vec<_>, Vec<_>) = from.pulls.iter().partition(|pull| pull.lever == lever);
            let mut without = from.levels.clone();
            own.iter()
                .flat_map(|&pull| self.model.shifts(pull))
                .for_each(|(check, shift)| without[check] -= shift);
            let loss_without = self.loss_at(&without);
            let mut best: Option<(f64, Vec<Pull>, Point, Pull)> = None;
            for pull in self.trusted_pulls(lever) {
                let change = |(check, shift): (usize, f64)| {
                    self.goals[check].loss_at(without[check] + shift)
                        - self.goals[check].loss_at(without[check])
                };
                let loss = loss_without + self.model.shifts(pull).map(change).sum::<f64>();
                let to_beat = best.as_ref().map_or(score_before - 1e-9, |best| best.0);
                if loss >= to_beat {
                    continue;
                }
                let pulls = others.iter().copied().chain([pull]).collect_vec();
                let point = self.pulled(&pulls);
                let score = loss + step.price * self.space().size(&point);
                if score < to_beat && point != from.point && self.may_try(&point) {
                    best = Some((score, pulls, point, pull));
                }
            }
            let (score, pulls, point, pull) = best?;
            self.model.shifts(pull).for_each(|(check, shift)| without[check] += shift);
            Some((score, Candidate { pulls, point, levels: without }))
        };
        let mut settings: Vec<_> = step.levers.par_iter().copied().filter_map(best_setting).collect();
        settings.sort_by(|a, b| a.0.total_cmp(&b.0));
        settings
    }

    fn may_try(&self, point: &Point) -> bool {
        let changed = || self.space().changed_families(point).flatten().count();
        self.trials.may_be_valid(point) && (self.may_reprice || changed() <= FEW_KEYS)
    }

    fn best_lone_pulls(&self, step: &Step) -> Vec<Candidate> {
        let settings = self.best_settings(step, &self.candidate(step, Vec::new()));
        let best = settings.into_iter().take(PULLS_A_RACE).map(|(_, candidate)| candidate);
        best.collect()
    }

    /// A candidate with up to `most` more levers pulled, one at a time, and each set anew as the others join it.
    fn improved(&self, step: &Step, from: &Candidate, most: usize) -> Candidate {
        let (mut best, most) = (from.clone(), from.pulls.len() + most);
        for _ in 0..3 * most {
            let mut settings = self.best_settings(step, &best).into_iter();
            let Some((_, better)) = settings.find(|(_, it)| it.pulls.len() <= most) else { break };
            best = better;
        }
        best
    }

    /// For the unmet checks that cost most: the two pulls that should mend each best, whatever they break.
    fn menders(&self, step: &Step) -> Vec<Candidate> {
        let checks = self.trials.job.checks();
        let unmet = self.unmet().into_iter().unique_by(|&check| &checks[check].metric.name).take(MENDERS);
        let pulls = unmet.flat_map(|check| self.likeliest_pulls_for(check, 2));
        let pulls = pulls.filter(|pull| step.levers.contains(&pull.lever));
        let candidates = pulls.map(|pull| self.candidate(step, vec![pull]));
        candidates.filter(|it| self.may_try(&it.point)).unique_by(|it| it.point.clone()).collect()
    }

    fn ranked<'s>(&self, step: &'s Step) -> Vec<&'s Candidate> {
        step.raced.iter().sorted_by(|a, b| self.score(step, a).total_cmp(&self.score(step, b))).collect()
    }

    /// Plays the new ones among some candidates, as far as each could still be worth a step.
    fn race(&mut self, step: &mut Step, mut candidates: Vec<Candidate>) -> Result<()> {
        candidates.retain(|it| self.trials.may_be_valid(&it.point) && step.seen.insert(it.point.clone()));
        let raced = self.play_while_hopeful(step, candidates, step.scrutiny)?;
        step.raced.extend(raced);
        Ok(())
    }

    /// Plays each candidate's groups, from the one in which it should gain most, until it is seen to gain too little.
    /// Gives them back with the levels that were seen, but for those that cannot be played.
    fn play_while_hopeful(
        &mut self,
        step: &Step,
        candidates: Vec<Candidate>,
        scrutiny: Scrutiny,
    ) -> Result<Vec<Candidate>> {
        let with_groups = |candidate: Candidate| {
            let stake = |group: &usize| {
                let change = |&check: &usize| {
                    let [before, after] =
                        [&step.levels, &candidate.levels].map(|it| self.goals[check].loss_at(it[check]));
                    (before - after).abs()
                };
                self.trials.groups[*group].iter().map(change).sum::<f64>()
            };
            (self.groups().sorted_by(|a, b| stake(a).total_cmp(&stake(b))).collect_vec(), candidate)
        };
        let (mut running, mut done) = (candidates.into_iter().map(with_groups).collect_vec(), Vec::new());
        while !running.is_empty() {
            let request = |(groups, it): &(Vec<usize>, Candidate)| {
                let sittings = groups.last().map(|&group| self.sitting(group, scrutiny));
                (it.point.clone(), it.pulls.iter().copied().exactly_one().ok(), Vec::from_iter(sittings))
            };
            self.try_out(running.iter().map(request).collect())?;
            for (mut groups, mut candidate) in std::mem::take(&mut running) {
                let checks = groups.pop().map_or(&[][..], |group| &self.trials.groups[group]);
                let shift = |&check: &usize| self.shift(&candidate.point, check, scrutiny);
                let Some(shifts) = checks.iter().map(shift).collect::<Option<Vec<_>>>() else { continue };
                for (&check, shift) in checks.iter().zip(shifts) {
                    candidate.levels[check] = step.levels[check] + shift;
                }
                if groups.is_empty() || self.score(step, &candidate) >= step.to_beat {
                    done.push(candidate);
                } else {
                    running.push((groups, candidate));
                }
            }
        }
        Ok(done)
    }

    /// Moves to the first of the best designs that is better on all the games too, and that nothing speaks against.
    fn take_the_best(&mut self, step: &Step) -> Result<bool> {
        let whole_score =
            |search: &Self, point: &Point| search.loss(point) + step.price * search.space().size(point);
        let to_beat = whole_score(self, &self.base) - WORTH_OF_A_STEP * self.loss(&self.base);
        let mut finalists = 0;
        for candidate in self.ranked(step) {
            if finalists == FINALISTS || self.score(step, candidate) >= step.to_beat {
                break;
            }
            if !candidate.pulls.iter().all(|&pull| self.is_open(pull)) {
                continue;
            }
            self.play_while_hopeful(step, vec![candidate.clone()], Scrutiny::Whole)?;
            if whole_score(self, &candidate.point) >= to_beat {
                finalists += 1;
            } else if self.allows(&candidate.point, &candidate.pulls)? {
                self.note_purpose(&candidate.point);
                self.move_to(candidate.point.clone(), &candidate.pulls);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Notes the check that gains most by a step, for each key that the step changes.
    fn note_purpose(&mut self, point: &Point) {
        let gain =
            |check: usize| Some((check, self.loss_in(&self.base, check)? - self.loss_in(point, check)?));
        let purpose =
            self.checks().filter_map(gain).min_by(|a, b| b.1.total_cmp(&a.1)).map_or(0, |(check, _)| check);
        for key in (0..point.len()).filter(|&key| point[key] != self.base[key]) {
            self.purposes[key] = purpose;
        }
    }
}
